// Elementwise arithmetic and casts on the first `count` elements.
#pragma once

#include "ascendc/tensor.h"
#include "compute/functions.h"
#include "compute/map.h"

namespace mco {

template <typename Function, typename T, typename... Sources>
MCO_INLINE void Elementwise(const AscendC::LocalTensor<T>& dst, int32_t count, const Sources&... sources) {
  if (count < 0) FailBlock("a vector instruction got the negative count %d", count);
  compute::Map(dst.Data(), count, Function(), Operand(sources)...);
}

}  // namespace mco

namespace AscendC {

#define MCO_UNARY(Name)                                                                       \
  template <typename T>                                                                       \
  MCO_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) { \
    mco::Elementwise<mco::compute::Name>(dst, count, src);                                    \
  }

#define MCO_BINARY(Name)                                                                                  \
  template <typename T>                                                                                   \
  MCO_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                       int32_t count) {                                                                   \
    mco::Elementwise<mco::compute::Name>(dst, count, src0, src1);                                         \
  }

#define MCO_WITH_SCALAR(Name, Function)                                                                        \
  template <typename T, bool kSetMask = true>                                                                  \
  MCO_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int32_t count) { \
    mco::Elementwise<mco::compute::Function>(dst, count, src, scalar);                                         \
  }

MCO_UNARY(Abs)
MCO_UNARY(Exp)
MCO_UNARY(Reciprocal)
MCO_BINARY(Add)
MCO_BINARY(Sub)
MCO_BINARY(Mul)
MCO_BINARY(Div)
MCO_BINARY(Max)
MCO_BINARY(Min)
MCO_BINARY(And)
MCO_BINARY(Or)
MCO_WITH_SCALAR(Adds, Add)
MCO_WITH_SCALAR(Muls, Mul)
MCO_WITH_SCALAR(Maxs, Max)
MCO_WITH_SCALAR(Mins, Min)

#undef MCO_UNARY
#undef MCO_BINARY
#undef MCO_WITH_SCALAR

// dst = src0 * dst + src1
template <typename T>
MCO_INLINE void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                            int32_t count) {
  mco::Elementwise<mco::compute::MulAdd>(dst, count, src0, dst, src1);
}

enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

template <typename To, typename From>
MCO_INLINE void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode, uint32_t count) {
  static_assert(mco::kIsFloating<To> && mco::kIsFloating<From> && sizeof(To) != sizeof(From),
                "the CPU runtime implements Cast between float and half or bfloat16_t only");
  if (sizeof(To) < sizeof(From) && mode != RoundMode::CAST_NONE && mode != RoundMode::CAST_RINT) {
    mco::FailBlock("the CPU runtime implements a narrowing Cast for CAST_NONE and CAST_RINT only");
  }
  mco::Elementwise<mco::compute::Identity>(dst, count, src);
}

}  // namespace AscendC
