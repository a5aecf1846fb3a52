// A kernel's type says which cores a block has.
#pragma once

#include "ascendc/basic/language.h"
#include "ascendc/basic/site.h"

enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

namespace mco {

constexpr Group GroupOf(KernelMetaType type) {
  if (type == KERNEL_TYPE_AIC_ONLY || type == KERNEL_TYPE_MIX_AIC_1_0) return {1, 0};
  if (type == KERNEL_TYPE_MIX_AIC_1_1) return {1, 1};
  return type == KERNEL_TYPE_MIX_AIC_1_2 ? Group{1, 2} : Group();
}

// The launch has to know the cores before the kernel runs. So a cube side collects these as it is loaded, and
// entry/groups.h reads them.
struct TypeDeclaration {
  const char* function;
  bool is_for_key;
  uint64_t key;
  KernelMetaType type;
  const TypeDeclaration* next = nullptr;
};
inline const TypeDeclaration* type_declarations = nullptr;
inline bool multiplies_matrices = false;

inline bool Declare(TypeDeclaration& declaration) {
  declaration.next = type_declarations;
  type_declarations = &declaration;
  return true;
}

template <typename Source>
inline const bool kDeclaresType = [] {
  static TypeDeclaration declaration = Source::Declaration();
  return Declare(declaration);
}();

// A template that multiplies matrices mentions this.
template <typename>
inline const bool kMultipliesMatrices = multiplies_matrices = true;

MCO_INLINE void DeclareKernelType([[maybe_unused]] bool is_for_key, [[maybe_unused]] uint64_t key,
                                  [[maybe_unused]] KernelMetaType type, MCO_SITE) {
  MCO_CHECK(RequireSupport(site, "KERNEL_TASK_TYPE"));
  if (!kChecked || (is_for_key && !TILING_KEY_IS(key))) return;
  MCO_CHECK(DeclareKernelType(is_for_key, type != KERNEL_TYPE_AIV_ONLY && type != KERNEL_TYPE_AIC_ONLY));
}

}  // namespace mco

#ifdef __DAV_C220_CUBE__
#define MCO_KERNEL_TYPE(...)                                                                   \
  do {                                                                                         \
    static constexpr const char* kFunction = __func__;                                         \
    struct Source {                                                                            \
      static constexpr mco::TypeDeclaration Declaration() { return {kFunction, __VA_ARGS__}; } \
    };                                                                                         \
    static_cast<void>(&mco::kDeclaresType<Source>);                                            \
    mco::DeclareKernelType(__VA_ARGS__);                                                       \
  } while (false)
#else
#define MCO_KERNEL_TYPE(...) mco::DeclareKernelType(__VA_ARGS__)
#endif

#define KERNEL_TASK_TYPE_DEFAULT(type) MCO_KERNEL_TYPE(false, 0, type)
#define KERNEL_TASK_TYPE(key, type) MCO_KERNEL_TYPE(true, key, type)
