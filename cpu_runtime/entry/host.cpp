// Compiled after an operator's host source, with the macros of ms_custom_ops/_toolchain/recipes.py.
#include <type_traits>

#include "backends/mindspore.h"
#include "base/error.h"
#include "entry/variant.h"

#define MCO_PASTE_(a, b) a##b
#define MCO_PASTE(a, b) MCO_PASTE_(a, b)

namespace mco {

namespace {

// An exported model may be taken to another processor, where an unknown instruction would kill the process.
void RunKernelIfSupported(uint8_t* const* arguments) {
  if (!(MCO_CPU_SUPPORTS)) throw Error(Fault::kKernel, "the library needs " MCO_ISA ", which this processor lacks");
  RunKernel(arguments);
}

constexpr Parameter kParameters[] = {MCO_PARAMETERS};
const Operator kOperator = {MCO_NAME,          kParameters,          kVariant.types,
                            MCO_INPUT_COUNT,   MCO_OUTPUT_COUNT,     MCO_ATTRIBUTE_COUNT,
                            MCO_INFER_SHAPE,   optiling::TilingFunc, RunKernelIfSupported,
                            kVariant.soc,      kVariant.strict,      MCO_OUTPUT_COUNT == 0,
                            MCO_IS_PROJECT,    kVariant.waivers,     MCO_TYPE,
                            kVariant.cube_side};

// MindSpore takes a vector from the callbacks for several outputs, and for a list however long it is.
constexpr bool kHasOneResult = MCO_OUTPUT_COUNT == 1 && !kParameters[MCO_INPUT_COUNT + MCO_OUTPUT_COUNT - 1].is_list;
template <typename Result>
using Results = std::conditional_t<kHasOneResult, Result, std::vector<Result>>;

template <typename Result>
Results<Result> AsResults(std::vector<Result> results) {
  if constexpr (kHasOneResult) {
    return results[0];
  } else {
    return results;
  }
}

}  // namespace

extern "C" {

MCO_EXPORT const Operator* mco_operator() { return &kOperator; }

MCO_EXPORT int MCO_AOT_FUNCTION(int tensor_count, void** tensors, int* ranks, int64_t** shapes, const char**, void*,
                                void* extra) {
  RunForMindSpore(kOperator, tensor_count, tensors, ranks, shapes, extra);
  return 0;
}

// MindSpore looks for a C name, and expects a C++ result.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif
#define MCO_CALLBACKS(function)                                                                         \
  MCO_EXPORT Results<Dims> MCO_PASTE(function, InferShape)(int* ranks, int64_t** shapes, void* extra) { \
    return AsResults(InferForMindSpore(kOperator, ranks, shapes, extra));                               \
  }                                                                                                     \
  MCO_EXPORT Results<TypeId> MCO_PASTE(function, InferType)(std::vector<TypeId>, void* extra) {         \
    return AsResults(TypesForMindSpore(extra));                                                         \
  }
MCO_CALLBACKS(MCO_AOT_FUNCTION)
// On an Ascend device the kernel is CANN's to run, and the callbacks are still these.
MCO_CALLBACKS(MCO_ACLNN_FUNCTION)
}

}  // namespace mco
