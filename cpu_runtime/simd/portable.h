// Any processor: the compiler lowers four lanes to whatever it has.
#pragma once

#define MCO_SIMD_LANES 4
#include "simd/generic.h"

namespace mco::simd {
using namespace generic;
}
