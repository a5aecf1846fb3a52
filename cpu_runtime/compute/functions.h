// What each arithmetic instruction does to a vector.
#pragma once

#include "compute/elements.h"

namespace mco::compute {

struct Identity {
  template <typename V>
  MCO_INLINE V operator()(V x) const {
    return x;
  }
};

#define MCO_BINARY_FUNCTION(Name, expression) \
  struct Name {                               \
    template <typename V>                     \
    MCO_INLINE V operator()(V a, V b) const { \
      return expression;                      \
    }                                         \
  }

template <typename V>
MCO_INLINE V Larger(V a, V b) {
  return a > b ? a : b;
}
template <typename V>
MCO_INLINE V Smaller(V a, V b) {
  return a < b ? a : b;
}
MCO_INLINE simd::Floats Larger(simd::Floats a, simd::Floats b) { return simd::Max(a, b); }
MCO_INLINE simd::Floats Smaller(simd::Floats a, simd::Floats b) { return simd::Min(a, b); }

MCO_BINARY_FUNCTION(Add, (a + b));
MCO_BINARY_FUNCTION(Sub, (a - b));
MCO_BINARY_FUNCTION(Mul, (a * b));
MCO_BINARY_FUNCTION(Div, (a / b));
MCO_BINARY_FUNCTION(And, (a & b));
MCO_BINARY_FUNCTION(Or, (a | b));
MCO_BINARY_FUNCTION(Max, Larger(b, a));
MCO_BINARY_FUNCTION(Min, Smaller(b, a));
#undef MCO_BINARY_FUNCTION

struct MulAdd {
  MCO_INLINE simd::Floats operator()(simd::Floats a, simd::Floats b, simd::Floats c) const {
    return simd::MulAdd(a, b, c);
  }
};

struct Abs {
  MCO_INLINE simd::Floats operator()(simd::Floats x) const {
    return BitCast<simd::Floats>(BitCast<simd::Words>(x) & 0x7fffffff);
  }
};

struct Reciprocal {
  MCO_INLINE simd::Floats operator()(simd::Floats x) const { return simd::ReciprocalEstimate(x); }
};

// Within about 1 ULP, with gradual underflow. e^x = 2^n * e^r, where |r| <= ln(2) / 2.
struct Exp {
  MCO_INLINE simd::Floats operator()(simd::Floats x) const {
    using simd::MulAdd, simd::Splat;
    constexpr float kRounder = 0x1.8p23f;  // adding it leaves no fraction
    x = simd::Clamp(x, Splat(-104.0f), Splat(89.0f));
    const simd::Floats n = MulAdd(x, Splat(0x1.715476p0f), Splat(kRounder)) - kRounder;
    // ln(2) in two parts, the first short enough that its product with n is exact.
    const simd::Floats r = MulAdd(n, Splat(-0x1.7f7d1cp-20f), MulAdd(n, Splat(-0x1.62e4p-1f), x));
    // A minimax polynomial for relative error, which is 4.4e-9 before rounding.
    simd::Floats sum = MulAdd(Splat(0x1.6a2352p-10f), r, Splat(0x1.123a6cp-7f));
    sum = MulAdd(sum, r, Splat(0x1.5558f4p-5f));
    sum = MulAdd(sum, r, Splat(0x1.55549p-3f));
    sum = MulAdd(sum, r, Splat(0x1.fffffcp-2f));
    sum = MulAdd(sum, r, Splat(1.0f));
    sum = MulAdd(sum, r, Splat(1.0f));
    return simd::ScaleByPowerOfTwo(sum, n);
  }
};

}  // namespace mco::compute
