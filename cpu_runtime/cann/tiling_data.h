// Tiling data that is defined by macros. CANN's build derives the kernel's struct from these, and so does ours: each
// macro also adds its line to that struct's source (entry/definition.cpp).
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <string>

namespace mco {

struct TilingDeclarations {
  std::string source;
  std::map<std::string, std::string> struct_of_operator;

  static TilingDeclarations& All() {
    static TilingDeclarations all;
    return all;
  }
  static bool Add(const std::string& line) { return !(All().source += line + "\n").empty(); }
};

}  // namespace mco

namespace optiling {

// In CANN it is the base of all tiling data. Here that has to keep the kernel's bytes, and so converts to this view.
struct TilingDef {
  const void* data;
  size_t bytes;

  size_t GetDataSize() const { return (bytes + 7) / 8 * 8; }
  void SaveToBuffer(void* buffer, size_t capacity) const {
    if (bytes <= capacity) std::memcpy(buffer, data, bytes);
  }
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Name)                                                                 \
  struct Name {                                                                                     \
    inline static const bool mco_begin = mco::TilingDeclarations::Add("struct " #Name " {");        \
    operator ::optiling::TilingDef&() const {                                                       \
      static thread_local ::optiling::TilingDef view;                                               \
      return view = {this, sizeof(*this)};                                                          \
    }                                                                                               \
    size_t GetDataSize() const { return ::optiling::TilingDef{this, sizeof(*this)}.GetDataSize(); } \
    void SaveToBuffer(void* buffer, size_t capacity) const {                                        \
      ::optiling::TilingDef{this, sizeof(*this)}.SaveToBuffer(buffer, capacity);                    \
    }

#define TILING_DATA_FIELD_DEF(Type, name)                                                        \
  inline static const bool mco_field_##name = mco::TilingDeclarations::Add(#Type " " #name ";"); \
  Type name##_ = {};                                                                             \
  void set_##name(Type value) { name##_ = value; }                                               \
  Type get_##name() const { return name##_; }

#define TILING_DATA_FIELD_DEF_ARR(Type, length, name)                                     \
  inline static const bool mco_field_##name =                                             \
      mco::TilingDeclarations::Add(#Type " " #name "[" + std::to_string(length) + "];");  \
  Type name##_[length] = {};                                                              \
  void set_##name(const Type* values) { std::memmove(name##_, values, sizeof(name##_)); } \
  Type* get_##name() { return name##_; }

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name)                                                 \
  inline static const bool mco_field_##name = mco::TilingDeclarations::Add(#Type " " #name ";"); \
  Type name = {};

#define END_TILING_DATA_DEF                                              \
  inline static const bool mco_end = mco::TilingDeclarations::Add("};"); \
  }                                                                      \
  ;

#define REGISTER_TILING_DATA_CLASS(Operator, Name)  \
  inline const bool mco_tiling_data_of_##Operator = \
      mco::TilingDeclarations::All().struct_of_operator.emplace(#Operator, #Name).second;
