// Ends the library that holds an operator's kernel as it is compiled for cube cores, in place of entry/variant.cpp.
#include "base/export.h"
#include "entry/groups.h"
#include "entry/variant.h"

#define MCO_TEXT_(...) #__VA_ARGS__
#define MCO_TEXT(...) MCO_TEXT_(__VA_ARGS__)

namespace mco {

extern "C" MCO_EXPORT const CubeSide MCO_CUBE_SIDE = {
    RunKernel, [](uint64_t tiling_key) { return GroupOf(MCO_TEXT(MCO_KERNEL_ENTRY), tiling_key); }};

}  // namespace mco
