// Compiled after the kernel, with the macros of ms_custom_ops/_toolchain/recipes.py.
#include "entry/variant.h"

#include "base/export.h"

namespace mco {

#ifdef MCO_CUBE_SIDE
extern "C" MCO_EXPORT const CubeSide MCO_CUBE_SIDE;  // entry/cube_side.cpp, in another library
static constexpr const CubeSide* kCubeSide = &MCO_CUBE_SIDE;
#else
static constexpr const CubeSide* kCubeSide = nullptr;
#endif

static constexpr int kElementTypes[] = {MCO_ELEMENT_TYPES};
static constexpr Waiver kWaivers[] = {MCO_WAIVERS{}};
const Variant kVariant = {kElementTypes, MCO_SOC, MCO_STRICT, kWaivers, kCubeSide};

}  // namespace mco
