// Exponentials, logarithms and what is made of them.
#pragma once

#include "compute/convert.h"
#include "compute/functions.h"

namespace mco::compute {

// Within about 1 ULP, with gradual underflow. e^x = 2^n * e^r, where |r| <= ln(2) / 2.
struct Exp : OnFloats {
  MCO_INLINE simd::Floats operator()(simd::Floats x) const {
    using simd::Splat;
    const bool is_moderate = simd::Compare<simd::Relation::kLess>(Magnitude(x), Splat(86.0f)) == simd::kAllLanes;
    if (!simd::kBranchBeatsScaling || __builtin_expect(!is_moderate, 0)) return AtAnySize(x);
    // Where every result is a normal number, n can simply be added to its exponent. That gives the same bits.
    const simd::Floats shifted = simd::MulAdd(x, Splat(kLog2E), Splat(kLeavesWhole));
    const simd::Words bits = BitCast<simd::Words>(OfRest(x, shifted - kLeavesWhole));
    return BitCast<simd::Floats>(bits + (BitCast<simd::Words>(shifted) << 23));
  }

 private:
  static constexpr float kLog2E = 0x1.715476p0f, kLeavesWhole = 0x1.8p23f;

  static MCO_INLINE simd::Floats AtAnySize(simd::Floats x) {
    using simd::Splat;
    x = simd::Clamp(x, Splat(-104.0f), Splat(89.0f));
    const simd::Floats shifted = simd::MulAdd(x, Splat(kLog2E), Splat(simd::kShift));
    return simd::ScaleByPowerOfTwo(OfRest(x, shifted - simd::kShift), shifted);
  }

  // e^r
  static MCO_INLINE simd::Floats OfRest(simd::Floats x, simd::Floats n) {
    using simd::MulAdd, simd::Splat;
    // ln(2) in two parts, the first short enough that its product with n is exact.
    const simd::Floats r = MulAdd(n, Splat(-0x1.7f7d1cp-20f), MulAdd(n, Splat(-0x1.62e4p-1f), x));
    // A minimax polynomial for relative error, which is 4.4e-9 before rounding.
    simd::Floats sum = MulAdd(Splat(0x1.6a2352p-10f), r, Splat(0x1.123a6cp-7f));
    sum = MulAdd(sum, r, Splat(0x1.5558f4p-5f));
    sum = MulAdd(sum, r, Splat(0x1.55549p-3f));
    sum = MulAdd(sum, r, Splat(0x1.fffffcp-2f));
    sum = MulAdd(sum, r, Splat(1.0f));
    return MulAdd(sum, r, Splat(1.0f));
  }
};

// Within about 2 ULP. x = 2^n * m with m in [sqrt(1/2), sqrt(2)), and ln(m) = 2 atanh(s) for s = (m - 1) / (m + 1).
struct Ln : OnFloats {
  MCO_INLINE simd::Floats operator()(simd::Floats x) const {
    using simd::Floats, simd::Ints, simd::MulAdd, simd::Splat;
    constexpr int32_t kRootOfHalf = 0x3f3504f3;
    const Ints is_subnormal = x < 0x1p-126f;
    const Ints shifted = BitCast<Ints>(BitCast<simd::Words>(is_subnormal ? x * 0x1p24f : x) - kRootOfHalf);
    const Floats n = __builtin_convertvector((shifted >> 23) - (is_subnormal & 24), Floats);
    const Floats f = BitCast<Floats>((shifted & 0x7fffff) + kRootOfHalf) - 1.0f, s = f / (f + 2.0f), z = s * s;
    Floats series = MulAdd(Splat(2.0f / 9), z, Splat(2.0f / 7));
    series = MulAdd(series, z, Splat(2.0f / 5));
    series = MulAdd(series, z, Splat(2.0f / 3));
    // 2 s = f - s f, which keeps the leading term exact.
    const Floats logarithm = MulAdd(n, Splat(0x1.62e4p-1f), f + MulAdd(s, series * z - f, n * 0x1.7f7d1cp-20f));
    const Floats special = x == 0 ? Splat(-__builtin_inff()) : x > 0 ? x : Splat(__builtin_nanf(""));
    return ((x > 0) & (x < __builtin_inff())) ? logarithm : special;
  }
};

MCO_FUNCTION(Sigmoid, OnFloats, (V x), (1.0f / (1.0f + Exp()(-x))));
MCO_FUNCTION(SwiGlu, OnFloats, (V a, V b, V beta), (a * b * Sigmoid()(b * beta)));
MCO_FUNCTION(Round, OnFloats, (V x), ToWhole(x, Rounding::kNearestEven));
MCO_FUNCTION(Sin, OnFloats, (V x), LaneByLane(x, [](float lane) { return __builtin_sinf(lane); }));
MCO_FUNCTION(Cos, OnFloats, (V x), LaneByLane(x, [](float lane) { return __builtin_cosf(lane); }));

// Within about 3 ULP. Near 0, where 1 - e^-2x would cancel, it is the Taylor series.
struct Tanh : OnFloats {
  MCO_INLINE simd::Floats operator()(simd::Floats x) const {
    constexpr float kSeries[] = {21844.0f / 6081075, -1382.0f / 155925, 62.0f / 2835,
                                 -17.0f / 315,       2.0f / 15,         -1.0f / 3};
    const simd::Floats size = Magnitude(x), square = x * x, decay = Exp()(size * -2.0f);
    simd::Floats sum = simd::Splat(-929569.0f / 638512875.0f);
#pragma GCC unroll 8
    for (const float term : kSeries) sum = simd::MulAdd(sum, square, simd::Splat(term));
    const simd::Floats result = size < 0.5f ? simd::MulAdd(sum * square, size, size) : (1.0f - decay) / (1.0f + decay);
    return BitCast<simd::Floats>(BitCast<simd::Words>(result) | (BitCast<simd::Words>(x) & 0x80000000));
  }
};

}  // namespace mco::compute
