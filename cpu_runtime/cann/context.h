// What shape inference and tiling functions are handed.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "cann/platform.h"
#include "cann/shape.h"
#include "cann/types.h"

namespace gert {

class CompileTimeTensorDesc {
 public:
  explicit CompileTimeTensorDesc(ge::DataType type) : type_(type) {}
  ge::DataType GetDataType() const { return type_; }

 private:
  ge::DataType type_;
};

// Each attribute lies at the start of a word, as an int64_t, a float or a bool.
class RuntimeAttrs {
 public:
  RuntimeAttrs(const int64_t* words, size_t count) : words_(words), count_(count) {}

  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return index < count_ ? reinterpret_cast<const T*>(words_ + index) : nullptr;
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  size_t GetAttrNum() const { return count_; }

 private:
  const int64_t* words_;
  size_t count_;
};

}  // namespace gert

namespace mco {

struct Tensor {
  const char* name;
  gert::CompileTimeTensorDesc description;
  gert::StorageShape shape;
  void* data;

  size_t bytes() const {
    return shape.GetStorageShape().GetShapeSize() * ge::GetSizeByDataType(description.GetDataType());
  }
};

// One call of an operator.
struct Call {
  const char* operator_name;
  std::vector<Tensor> inputs, outputs;
  gert::RuntimeAttrs attributes;
  std::string refusal;   // why host code failed, if it said
  std::string warnings;  // of the checks, a line each
};

// What a tiling function decides.
struct Tiling {
  static constexpr size_t kMostBytes = 2048;
  uint32_t block_count = 0;
  uint64_t key = 0;
  size_t workspace_bytes = 0;
  size_t data_bytes = 0;
  alignas(8) uint8_t data[kMostBytes] = {};
};

}  // namespace mco

// Not in CANN, where a reason can only be logged: they let a refusal reach the caller. See op_impl/common/host.h.
#define MCO_SET_REFUSAL(context, text) ((context)->call().refusal = (text))
#define MCO_INPUT_NAME(context, index) ((context)->call().inputs[index].name)

namespace gert {

class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(mco::Call& call) : call_(call) {}
  mco::Call& call() const { return call_; }

  const char* GetNodeName() const { return call_.operator_name; }
  size_t GetComputeNodeInputNum() const { return call_.inputs.size(); }
  size_t GetComputeNodeOutputNum() const { return call_.outputs.size(); }
  const RuntimeAttrs* GetAttrs() const { return &call_.attributes; }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const {
    return index < call_.inputs.size() ? &call_.inputs[index].description : nullptr;
  }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const {
    return index < call_.outputs.size() ? &call_.outputs[index].description : nullptr;
  }

 protected:
  mco::Call& call_;
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const {
    return index < call_.inputs.size() ? &call_.inputs[index].shape.GetOriginShape() : nullptr;
  }
  Shape* GetOutputShape(size_t index) {
    return index < call_.outputs.size() ? &call_.outputs[index].shape.MutableOriginShape() : nullptr;
  }
};

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(mco::Call& call, fe::PlatFormInfos& platform, mco::Tiling& tiling)
      : ExtendedKernelContext(call), platform_(platform), tiling_(tiling) {}

  const StorageShape* GetInputShape(size_t index) const {
    return index < call_.inputs.size() ? &call_.inputs[index].shape : nullptr;
  }
  const StorageShape* GetOutputShape(size_t index) const {
    return index < call_.outputs.size() ? &call_.outputs[index].shape : nullptr;
  }
  fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }

  template <typename T>
  T* GetTilingData() {
    static_assert(sizeof(T) <= mco::Tiling::kMostBytes, "tiling data is limited to 2048 bytes");
    tiling_.data_bytes = sizeof(T);
    return reinterpret_cast<T*>(tiling_.data);
  }

  size_t* GetWorkspaceSizes(size_t count) { return count == 1 ? &tiling_.workspace_bytes : nullptr; }

  ge::graphStatus SetBlockDim(uint32_t count) {
    tiling_.block_count = count;
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus SetTilingKey(uint64_t key) {
    tiling_.key = key;
    return ge::GRAPH_SUCCESS;
  }
  // Mode 1 starts all blocks together, for SyncAll. The scheduler here needs no notice of that.
  ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }

 private:
  fe::PlatFormInfos& platform_;
  mco::Tiling& tiling_;
};

}  // namespace gert
