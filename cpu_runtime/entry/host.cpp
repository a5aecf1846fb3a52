// Compiled after an operator's host source, with the macros of ms_custom_ops/_toolchain/recipes.py.
#include "launch/error.h"
#include "launch/mindspore.h"

#define MCO_PASTE_(a, b) a##b
#define MCO_PASTE(a, b) MCO_PASTE_(a, b)

namespace mco {

void RunKernel(uint8_t* const* arguments);

namespace {

// An exported model may be taken to another processor, where an unknown instruction would kill the process.
void RunKernelIfSupported(uint8_t* const* arguments) {
  if (!(MCO_CPU_SUPPORTS)) throw Error(Fault::kKernel, "the library needs " MCO_ISA ", which this processor lacks");
  RunKernel(arguments);
}

constexpr Parameter kParameters[] = {MCO_PARAMETERS};
constexpr Operator kOperator = {
    MCO_NAME,       kParameters,          MCO_INPUT_COUNT,      MCO_OUTPUT_COUNT, MCO_ATTRIBUTE_COUNT,
    ge::InferShape, optiling::TilingFunc, RunKernelIfSupported, MCO_SOC,          MCO_STRICT};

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
#if MCO_OUTPUT_COUNT == 1
MCO_EXPORT Dims MCO_PASTE(MCO_AOT_FUNCTION, InferShape)(int* ranks, int64_t** shapes, void* extra) {
  return InferForMindSpore(kOperator, ranks, shapes, extra)[0];
}
MCO_EXPORT TypeId MCO_PASTE(MCO_AOT_FUNCTION, InferType)(std::vector<TypeId>, void* extra) {
  return TypesForMindSpore(extra)[0];
}
#else
MCO_EXPORT std::vector<TypeId> MCO_PASTE(MCO_AOT_FUNCTION, InferType)(std::vector<TypeId>, void* extra) {
  return TypesForMindSpore(extra);
}
MCO_EXPORT std::vector<Dims> MCO_PASTE(MCO_AOT_FUNCTION, InferShape)(int* ranks, int64_t** shapes, void* extra) {
  return InferForMindSpore(kOperator, ranks, shapes, extra);
}
#endif
}

}  // namespace mco
