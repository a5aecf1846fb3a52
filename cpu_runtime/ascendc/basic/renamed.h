// The names that CANN 9 gives to older calls. Findings and profiles use the older name.
#pragma once

#include "ascendc/basic/arithmetic.h"
#include "ascendc/basic/compare.h"
#include "ascendc/basic/copy.h"
#include "ascendc/basic/fill.h"
#include "ascendc/basic/fused_cast.h"
#include "ascendc/basic/reduce.h"
#include "ascendc/basic/scalar.h"

namespace AscendC {

template <typename T, typename U>
MCO_INLINE void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T scalar, CMPMODE mode, uint32_t count,
                         MCO_SITE) {
  CompareScalar(dst, src0, scalar, mode, count, site);
}

template <typename T, typename U, bool kSetMask = true>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T scalar, CMPMODE mode, mco::Mask mask,
              int64_t repeats, const UnaryRepeatParams& params, MCO_SITE) {
  CompareScalar<T, U, kSetMask>(dst, src0, scalar, mode, mask, repeats, params, site);
}

inline void DisableDmaAtomic() { SetAtomicNone(); }

template <typename T>
void Arange(const LocalTensor<T>& dst, T first, T step, int32_t count, MCO_SITE) {
  ArithProgression(dst, first, step, count, site);
}

template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, T value, MCO_SITE) {
  InitGlobalMemory(dst, count, value, site);
}

inline float Cast(bfloat16_t value) { return ToFloat(value); }
inline bfloat16_t Cast(float value) { return ToBfloat16(value); }

template <typename From, typename To, RoundMode kMode>
To Cast(From value, MCO_SITE) {
  return ScalarCast<From, To, kMode>(value, site);
}

template <int kBit>
int64_t GetBitCount(uint64_t value) {
  return ScalarGetCountOfValue<kBit>(value);
}

template <int kBit>
int64_t GetSFFValue(uint64_t value) {
  return ScalarGetSFFValue<kBit>(value);
}

inline int64_t CountLeadingZero(uint64_t value) { return ScalarCountLeadingZero(value); }

template <typename T>
void MulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
                MCO_SITE) {
  FusedMulAddRelu(dst, src0, src1, count, site);
}

template <typename T, bool kSetMask = true>
void MulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, mco::Mask mask,
                int64_t repeats, const BinaryRepeatParams& params, MCO_SITE) {
  FusedMulAddRelu<T, kSetMask>(dst, src0, src1, mask, repeats, params, site);
}

template <typename T, typename U, bool kScalePerLane = true, bool kSecondHalf = true>
void CastDequant(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count, MCO_SITE) {
  CastDeq<T, U, kScalePerLane, kSecondHalf>(dst, src, count, site);
}

template <typename T, typename U, bool kSetMask = true, bool kScalePerLane = true, bool kSecondHalf = true>
void CastDequant(const LocalTensor<T>& dst, const LocalTensor<U>& src, mco::Mask mask, int64_t repeats,
                 const UnaryRepeatParams& params, MCO_SITE) {
  CastDeq<T, U, kSetMask, kScalePerLane, kSecondHalf>(dst, src, mask, repeats, params, site);
}

template <typename T>
T GetReduceRepeatSumSpr(MCO_SITE) {
  return GetAccVal<T>(site);
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, MCO_SITE) {
  GetReduceMaxMinCount(value, site);
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, T& index_bits, MCO_SITE) {
  GetReduceMaxMinCount(value, index_bits, site);
}

enum class ReduceType : uint8_t { SUM, MAX, MIN };

// No SoC that is known here reduces into another type.
template <ReduceType kType, typename T, typename U, bool kSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, mco::Mask mask, int32_t repeats,
                  int32_t dst_repeat_stride, int32_t block_stride, int32_t repeat_stride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, MCO_SITE) {
  static_assert(std::is_same_v<T, U>, "ReduceRepeat takes a dst and a src of one type");
  if constexpr (kType == ReduceType::SUM) {
    WholeReduceSum<T, kSetMask>(dst, src, mask, repeats, dst_repeat_stride, block_stride, repeat_stride, order, site);
  } else if constexpr (kType == ReduceType::MAX) {
    WholeReduceMax<T, kSetMask>(dst, src, mask, repeats, dst_repeat_stride, block_stride, repeat_stride, order, site);
  } else {
    WholeReduceMin<T, kSetMask>(dst, src, mask, repeats, dst_repeat_stride, block_stride, repeat_stride, order, site);
  }
}

// These two take the mask before the repeats, where the older calls take it after them.
template <ReduceType kType, typename T, typename U, bool kSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, mco::Mask mask, int32_t repeats,
                     int32_t dst_repeat_stride, int32_t block_stride, int32_t repeat_stride, MCO_SITE) {
  static_assert(std::is_same_v<T, U>, "ReduceDataBlock takes a dst and a src of one type");
  if constexpr (kType == ReduceType::SUM) {
    BlockReduceSum<T, kSetMask>(dst, src, repeats, mask, dst_repeat_stride, block_stride, repeat_stride, site);
  } else if constexpr (kType == ReduceType::MAX) {
    BlockReduceMax<T, kSetMask>(dst, src, repeats, mask, dst_repeat_stride, block_stride, repeat_stride, site);
  } else {
    BlockReduceMin<T, kSetMask>(dst, src, repeats, mask, dst_repeat_stride, block_stride, repeat_stride, site);
  }
}

template <ReduceType kType, typename T, typename U, bool kSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, mco::Mask mask, int32_t repeats,
                    int32_t dst_repeat_stride, int32_t block_stride, int32_t repeat_stride, MCO_SITE) {
  static_assert(std::is_same_v<T, U> && kType == ReduceType::SUM, "ReducePairElem sums, within one type");
  PairReduceSum<T, kSetMask>(dst, src, repeats, mask, dst_repeat_stride, block_stride, repeat_stride, site);
}

}  // namespace AscendC
