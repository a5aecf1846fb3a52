// An operator's definition in a CANN project, and the registry that OP_ADD and IMPL_OP fill.
#pragma once

#include <deque>
#include <map>

#include "cann/context.h"
#include "cann/tiling_data.h"

// A setting that means nothing on a CPU.
#define MCO_IGNORED(Class, Name)  \
  template <typename... Values>   \
  Class& Name(const Values&...) { \
    return *this;                 \
  }

namespace mco {

// An operator's host functions, as IMPL_OP and its relatives register them.
struct HostFunctions {
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  std::shared_ptr<void> (*make_compile_info)() = nullptr;

  static HostFunctions& Of(const std::string& type) {
    static std::map<std::string, HostFunctions> all;
    return all[type];
  }

  HostFunctions& InferShape(decltype(infer_shape) function) { return infer_shape = function, *this; }
  HostFunctions& Tiling(decltype(tile) function, size_t = 0) { return tile = function, *this; }
  template <typename CompileInfo>
  HostFunctions& TilingParse(decltype(parse) function) {
    make_compile_info = []() -> std::shared_ptr<void> { return std::make_shared<CompileInfo>(); };
    return parse = function, *this;
  }
  HostFunctions& InputsDataDependency(std::initializer_list<int32_t>) { return *this; }
  HostFunctions& TilingInputsDataDependency(std::initializer_list<int32_t>) { return *this; }
  MCO_IGNORED(HostFunctions, InferDataType)
};

}  // namespace mco

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC };

struct OpParamDef {
  std::string name;
  Option option = REQUIRED;
  std::vector<ge::DataType> types = {};

  OpParamDef& ParamType(Option value) { return option = value, *this; }
  OpParamDef& DataType(std::vector<ge::DataType> values) { return types = std::move(values), *this; }
  OpParamDef& Format(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& FormatList(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
  MCO_IGNORED(OpParamDef, AutoContiguous)
  MCO_IGNORED(OpParamDef, IgnoreContiguous)
  MCO_IGNORED(OpParamDef, ValueDepend)
};

struct OpAttrDef {
  std::string name;
  const char* type = "";
  bool is_required = true, has_default = false;
  int64_t whole = 0;
  float real = 0;

  OpAttrDef& AttrType(Option value) { return is_required = value == REQUIRED, *this; }
  OpAttrDef& Int() { return type = "int", *this; }
  OpAttrDef& Bool() { return type = "bool", *this; }
  OpAttrDef& Float() { return type = "float", *this; }
  OpAttrDef& Int(int64_t value) { return whole = value, has_default = true, Int(); }
  OpAttrDef& Bool(bool value) { return whole = value, has_default = true, Bool(); }
  OpAttrDef& Float(float value) { return real = value, has_default = true, Float(); }
  // These are refused by name when the operator is loaded.
  OpAttrDef& String(const char* = "") { return type = "String", *this; }
  OpAttrDef& ListInt(const std::vector<int64_t>& = {}) { return type = "ListInt", *this; }
  OpAttrDef& ListFloat(const std::vector<float>& = {}) { return type = "ListFloat", *this; }
  OpAttrDef& ListBool(const std::vector<bool>& = {}) { return type = "ListBool", *this; }
};

struct OpAICoreConfig {
  OpAICoreConfig(const char* = "") {}
  MCO_IGNORED(OpAICoreConfig, DynamicCompileStaticFlag)
  MCO_IGNORED(OpAICoreConfig, DynamicFormatFlag)
  MCO_IGNORED(OpAICoreConfig, DynamicRankSupportFlag)
  MCO_IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
  MCO_IGNORED(OpAICoreConfig, ExtendCfgInfo)
  MCO_IGNORED(OpAICoreConfig, NeedCheckSupportFlag)
  MCO_IGNORED(OpAICoreConfig, PrecisionReduceFlag)
};

struct OpAICoreDef {
  mco::HostFunctions& functions;

  OpAICoreDef& SetTiling(decltype(functions.tile) function) { return functions.Tiling(function), *this; }
  OpAICoreDef& AddConfig(const char*, const OpAICoreConfig& = {}) { return *this; }
};

class OpDef {
 public:
  explicit OpDef(const char* type) : core_{mco::HostFunctions::Of(type)} {}

  OpParamDef& Input(const char* name) { return Named(mco_inputs, name); }
  OpParamDef& Output(const char* name) { return Named(mco_outputs, name); }
  OpAttrDef& Attr(const char* name) { return Named(mco_attributes, name); }
  OpDef& SetInferShape(decltype(mco::HostFunctions::infer_shape) function) {
    return core_.functions.InferShape(function), *this;
  }
  // The lists of types say it already.
  OpDef& SetInferDataType(ge::graphStatus (*)(gert::InferDataTypeContext*)) { return *this; }
  OpAICoreDef& AICore() { return core_; }

  static std::map<std::string, OpDef>& McoAll() {
    static std::map<std::string, OpDef> all;
    return all;
  }

  std::deque<OpParamDef> mco_inputs, mco_outputs;
  std::deque<OpAttrDef> mco_attributes;

 private:
  template <typename Definition>
  static Definition& Named(std::deque<Definition>& all, const char* name) {
    for (Definition& each : all) {
      if (each.name == name) return each;
    }
    return all.emplace_back(Definition{name});
  }

  OpAICoreDef core_;
};

}  // namespace ops

#undef MCO_IGNORED

#define OP_ADD(Type, ...) \
  [[maybe_unused]] static const bool mco_added_##Type = ops::OpDef::McoAll().emplace(#Type, Type(#Type)).second
#define MCO_IMPLEMENT(kind, Type) \
  [[maybe_unused]] static mco::HostFunctions& mco_##kind##_of_##Type = mco::HostFunctions::Of(#Type)
#define IMPL_OP(Type) MCO_IMPLEMENT(functions, Type)
#define IMPL_OP_INFERSHAPE(Type) MCO_IMPLEMENT(inference, Type)
#define IMPL_OP_OPTILING(Type) MCO_IMPLEMENT(tiling, Type)
