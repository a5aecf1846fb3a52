// Sums, maxima and minima: of a tensor, of each repeat, of each block, or of each pair.
#pragma once

#include "ascendc/elementwise.h"
#include "compute/reduce.h"

#ifdef MCO_CHECKED
#include "checks/rules/reductions.h"
#endif

namespace AscendC {

enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace mco {

// An index is stored as the bits of an element, or alone as 32 bits.
template <typename T>
constexpr size_t ResultLength(AscendC::ReduceOrder order) {
  using AscendC::ReduceOrder;
  return order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : order == ReduceOrder::ORDER_ONLY_INDEX ? 4 / sizeof(T) : 2;
}

template <typename Reduction, typename T>
void StoreResult(T* target, Reduction& reduction, AscendC::ReduceOrder order) {
  using AscendC::ReduceOrder;
  const T value = reduction.value(), index = BitCast<T>(static_cast<BitsOf<T>>(reduction.index()));
  if (order == ReduceOrder::ORDER_ONLY_INDEX) return simd::Store(target, static_cast<uint32_t>(reduction.index()));
  target[0] = order == ReduceOrder::ORDER_INDEX_VALUE ? index : value;
  if (order != ReduceOrder::ORDER_ONLY_VALUE) target[1] = order == ReduceOrder::ORDER_INDEX_VALUE ? value : index;
}

template <typename Reduction, typename T, typename Extent, typename Source>
MCO_INLINE void ReduceAll([[maybe_unused]] Use use, const AscendC::LocalTensor<T>& dst, const Extent& extent,
                          const Source& src, [[maybe_unused]] const AscendC::LocalTensor<T>& scratch, bool with_index) {
  const auto order = with_index ? AscendC::ReduceOrder::ORDER_VALUE_INDEX : AscendC::ReduceOrder::ORDER_ONLY_VALUE;
  MCO_CHECK(ReduceAll(use, dst, ResultLength<T>(order), extent, src, scratch));
  Reduction reduction(with_index);
  size_t count = 0;
  extent.ForEachRun([&](Run run) {
    reduction.Add(At(src, run), run.count, At(src, run) - At(src, Run{0, 0, 0}));
    count += run.count;
  });
  if (count > 0) StoreResult(dst.Data(), reduction, order);
}

// Each repeat is cut into groups of `group_length`. A group with no element under the mask writes nothing.
template <typename Reduction, typename T>
void ReduceGroups(Use use, bool set_mask, const AscendC::LocalTensor<T>& dst, const Strided<T>& src, Mask mask,
                  int64_t repeat_count, size_t group_length, size_t dst_repeat_stride,
                  AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  const Repeats repeats = RepeatsOf(use, set_mask, mask, repeat_count, src);
  const size_t groups = repeats.per_repeat() / group_length, length = ResultLength<T>(order);
  const auto for_each_piece = [&](auto visit) {
    repeats.ForEachRun([&](Run run) {
      for (size_t at = run.first, end = run.first + run.count; at < end;) {
        const size_t group = at / group_length, count = min(end, (group + 1) * group_length) - at;
        visit(Run{run.repeat, at, count}, dst.Data() + (run.repeat * dst_repeat_stride * groups + group) * length,
              run.repeat * groups + group);
        at += count;
      }
    });
  };
  MCO_CHECK(ReduceGroups(use, dst, length, src, for_each_piece));
  Reduction reduction(order != AscendC::ReduceOrder::ORDER_ONLY_VALUE);
  const Reduction empty = reduction;
  T* target = nullptr;
  size_t current = 0;
  for_each_piece([&](Run piece, T* piece_target, size_t group) {
    if (target != nullptr && group != current) {
      StoreResult(target, reduction, order);
      reduction = empty;
    }
    reduction.Add(At(src, piece), piece.count, piece.first);
    target = piece_target;
    current = group;
  });
  if (target != nullptr) StoreResult(target, reduction, order);
}

}  // namespace mco

namespace AscendC {

#define MCO_REDUCTIONS(Name, Reduction)                                                                              \
  template <typename T, bool kSetMask = true>                                                                        \
  MCO_INLINE void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,  \
                               int32_t count, bool with_index = false, MCO_SITE) {                                   \
    const mco::Use use{"Reduce" #Name, site};                                                                        \
    mco::ReduceAll<mco::compute::Reduction<T>>(use, dst, mco::Count(use, count), src, scratch, with_index);          \
  }                                                                                                                  \
  template <typename T>                                                                                              \
  void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,             \
                    mco::Mask mask, int32_t repeats, int32_t repeat_stride, bool with_index = false, MCO_SITE) {     \
    const mco::Use use{"Reduce" #Name, site};                                                                        \
    const mco::Repeats extent(use, true, mask, repeats, sizeof(T), true, INT32_MAX);                                 \
    mco::ReduceAll<mco::compute::Reduction<T>>(use, dst, extent, mco::WithStrides(src, 1, repeat_stride), scratch,   \
                                               with_index);                                                          \
  }                                                                                                                  \
  template <typename T, bool kSetMask = true>                                                                        \
  void BlockReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, mco::Mask mask,      \
                         int32_t dst_repeat_stride, int32_t block_stride, int32_t repeat_stride, MCO_SITE) {         \
    mco::ReduceGroups<mco::compute::Reduction<T>>({"BlockReduce" #Name, site}, kSetMask, dst,                        \
                                                  mco::WithStrides(src, block_stride, repeat_stride), mask, repeats, \
                                                  ONE_BLK_SIZE / sizeof(T), dst_repeat_stride);                      \
  }                                                                                                                  \
  template <typename T, bool kSetMask = true>                                                                        \
  void WholeReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, mco::Mask mask, int32_t repeats,      \
                         int32_t dst_repeat_stride, int32_t block_stride, int32_t repeat_stride,                     \
                         ReduceOrder order = mco::compute::Reduction<T>::kHasIndex ? ReduceOrder::ORDER_VALUE_INDEX  \
                                                                                   : ReduceOrder::ORDER_ONLY_VALUE,  \
                         MCO_SITE) {                                                                                 \
    mco::ReduceGroups<mco::compute::Reduction<T>>({"WholeReduce" #Name, site}, kSetMask, dst,                        \
                                                  mco::WithStrides(src, block_stride, repeat_stride), mask, repeats, \
                                                  ONE_REPEAT_BYTE_SIZE / sizeof(T), dst_repeat_stride, order);       \
  }

MCO_REDUCTIONS(Sum, Total)
MCO_REDUCTIONS(Max, Largest)
MCO_REDUCTIONS(Min, Smallest)
#undef MCO_REDUCTIONS

template <typename T, bool kSetMask = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, mco::Mask mask,
                   int32_t dst_repeat_stride, int32_t block_stride, int32_t repeat_stride, MCO_SITE) {
  mco::ReduceGroups<mco::compute::Total<T>>({"PairReduceSum", site}, kSetMask, dst,
                                            mco::WithStrides(src, block_stride, repeat_stride), mask, repeats, 2,
                                            dst_repeat_stride);
}

}  // namespace AscendC
