// Sums, maxima and minima: of a tensor, of each repeat, of each block, or of each pair.
#pragma once

#include "ascendc/basic/elementwise.h"
#include "compute/reduce.h"

#ifdef MCO_CHECKED
#include "ascendc/basic/reduce_rules.h"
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
void StoreResult(T* target, const Reduction& reduction, AscendC::ReduceOrder order) {
  using AscendC::ReduceOrder;
  const T value = reduction.value(), index = BitCast<T>(static_cast<BitsOf<T>>(reduction.index()));
  if (order == ReduceOrder::ORDER_ONLY_INDEX) return simd::Store(target, static_cast<uint32_t>(reduction.index()));
  target[0] = order == ReduceOrder::ORDER_INDEX_VALUE ? index : value;
  if (order != ReduceOrder::ORDER_ONLY_VALUE) target[1] = order == ReduceOrder::ORDER_INDEX_VALUE ? value : index;
}

// What GetAccVal and GetReduceMaxMinCount read.
template <bool kIsExtreme, typename Reduction>
void KeepInRegister(const Reduction& reduction) {
  const auto bits = BitCast<BitsOf<decltype(reduction.value())>>(reduction.value());
  Block& block = CurrentBlock();
  if (kIsExtreme) {
    block.last_extreme = bits;
    block.last_extreme_index = reduction.index();
  } else {
    block.last_sum = bits;
  }
}

// Cuts each repeat into groups of `length`, and calls visit(piece, elements, group) for the parts of runs in them.
// The group is a Run too.
template <typename Extent, typename Source, typename Visit>
void ForEachPiece(const Extent& extent, const Source& src, size_t length, Visit visit) {
  extent.ForEachRun([&](Run run) {
    for (size_t at = run.first, end = run.first + run.count; at < end;) {
      const Run group{run.repeat, at / length * length, length};
      const size_t count = min(end, group.first + length) - at;
      visit(Run{run.repeat, at, count}, At(src, run) + (at - run.first), group);
      at += count;
    }
  });
}

// Calls finish(reduction, group) for each group that has an element under the mask.
template <typename Reduction, typename Extent, typename Source, typename Finish>
void ReduceEachGroup(const Extent& extent, const Source& src, size_t length, bool with_index, Finish finish) {
  Reduction reduction(with_index);
  Run current{0, 0, 0};
  ForEachPiece(extent, src, length, [&](Run piece, const auto* elements, Run group) {
    if (current.count != 0 && (group.repeat != current.repeat || group.first != current.first)) {
      finish(reduction, current);
      reduction.Restart();
    }
    reduction.Add(elements, piece.count, piece.first - group.first);
    current = group;
  });
  if (current.count != 0) finish(reduction, current);
}

// Each repeat has a Reduction, and Whole joins them.
template <typename Reduction, typename Whole = Reduction, typename T, typename Extent, typename Source>
MCO_INLINE void ReduceAll([[maybe_unused]] Use use, const AscendC::LocalTensor<T>& dst, const Extent& extent,
                          const Source& src, [[maybe_unused]] const AscendC::LocalTensor<T>& scratch, bool with_index) {
  const auto order = with_index ? AscendC::ReduceOrder::ORDER_VALUE_INDEX : AscendC::ReduceOrder::ORDER_ONLY_VALUE;
  // Extremes leave a value and an index for each repeat in the scratch, even when no index is asked for.
  [[maybe_unused]] constexpr size_t kScratchPerRepeat = !std::is_same_v<Whole, Reduction> ? 0
                                                        : Reduction::kHasIndex            ? 2
                                                                                          : 1;
  MCO_CHECK(ReduceAll(use, dst, ResultLength<T>(order), extent, src, scratch, kScratchPerRepeat));
  const auto index_of = [&](Run run) { return At(src, run) - At(src, Run{0, 0, 0}); };
  std::conditional_t<Reduction::kTakesAnyRuns, Reduction, Whole> whole(with_index);
  bool is_empty = true;
  if constexpr (Reduction::kTakesAnyRuns) {
    extent.ForEachRun([&](Run run) {
      whole.Add(At(src, run), run.count, index_of(run));
      is_empty &= run.count == 0;
    });
  } else {
    ReduceEachGroup<Reduction>(extent, src, AscendC::ONE_REPEAT_BYTE_SIZE / sizeof(T), with_index,
                               [&](const Reduction& repeat, Run group) {
                                 whole.Join(repeat, index_of(Run{group.repeat, 0, 0}) + group.first);
                                 is_empty = false;
                               });
  }
  if (!is_empty) StoreResult(dst.Data(), whole, order);
  if (registers_are_read) KeepInRegister<Reduction::kHasIndex>(whole);
}

// What joins the repeats in the count form. On some SoCs ReduceSum adds them in sequence, and needs no scratch.
template <typename Reduction>
struct CountForm {
  using Whole = Reduction;
};

template <typename T>
struct CountForm<compute::Total<T>> {
  using Whole = std::conditional_t<kCapabilities.reduce_sum_is_sequential, compute::RunningTotal<T>, compute::Total<T>>;
};

// Calls visit(group) for each block or pair that has no element under the mask, if the SoC gives those a result.
template <typename T, typename Visit>
void ForEachFilledGroup(const Repeats& repeats, const Strided<T>& src, size_t length, Visit visit) {
  if (!kCapabilities.fills_masked_groups || length == repeats.per_repeat()) return;
  size_t next = 0;
  const auto visit_until = [&](size_t end) {
    for (; next < end; next += length) {
      visit(Run{static_cast<int32_t>(next / repeats.per_repeat()), next % repeats.per_repeat(), length});
    }
  };
  ForEachPiece(repeats, src, length, [&](Run, const T*, Run group) {
    const size_t first = group.repeat * repeats.per_repeat() + group.first;
    visit_until(first);
    next = first + length;
  });
  visit_until(repeats.count() * repeats.per_repeat());
}

template <typename Reduction, typename T>
T FillerOf() {
  if (!Reduction::kHasIndex) return T(0);
  const float highest = sizeof(T) == 2 ? 65504.0f : __builtin_inff();
  return T(std::is_same_v<Reduction, compute::Largest<T>> ? -highest : highest);
}

// Each repeat is cut into groups of `group_length`.
template <typename Reduction, typename T>
void ReduceGroups(Use use, bool set_mask, const AscendC::LocalTensor<T>& dst, const Strided<T>& src, Mask mask,
                  int64_t repeat_count, size_t group_length, size_t dst_repeat_stride,
                  AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  using AscendC::ReduceOrder;
  if (!Reduction::kHasIndex) order = ReduceOrder::ORDER_ONLY_VALUE;
  const Repeats repeats = RepeatsOf(use, set_mask, mask, repeat_count, src);
  const size_t groups = repeats.per_repeat() / group_length, length = ResultLength<T>(order);
  const auto target_of = [&](Run group) {
    return dst.Data() + (group.repeat * dst_repeat_stride * groups + group.first / group_length) * length;
  };
  if (Reduction::kHasIndex && groups == 1) {
    MCO_CHECK(RequireOrder(use, static_cast<int>(order)));
  }
  MCO_CHECK(ReduceGroups(use, dst, length, groups, src, [&](auto visit) {
    ForEachPiece(repeats, src, group_length, [&](Run piece, const T*, Run group) {
      visit(piece, target_of(group), group.repeat * repeats.per_repeat() + group.first);
    });
    ForEachFilledGroup(repeats, src, group_length, [&](Run group) {
      visit(Run{0, 0, 0}, target_of(group), group.repeat * repeats.per_repeat() + group.first);
    });
  }));
  if constexpr (Reduction::kHasIndex) {
    if (registers_are_read && groups == 1) {
      Reduction whole(true);
      repeats.ForEachRun([&](Run run) { whole.Add(At(src, run), run.count, run.repeat * group_length + run.first); });
      KeepInRegister<true>(whole);
    }
  }
  ReduceEachGroup<Reduction>(
      repeats, src, group_length, order != ReduceOrder::ORDER_ONLY_VALUE,
      [&](const Reduction& reduction, Run group) { StoreResult(target_of(group), reduction, order); });
  ForEachFilledGroup(repeats, src, group_length, [&](Run group) { *target_of(group) = FillerOf<Reduction, T>(); });
}

}  // namespace mco

namespace AscendC {

#define MCO_REDUCTIONS(Name, Reduction)                                                                              \
  template <typename T, bool kSetMask = true>                                                                        \
  MCO_INLINE void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,  \
                               int32_t count, bool with_index = false, MCO_SITE) {                                   \
    const mco::Use use{"Reduce" #Name, site};                                                                        \
    using Whole = typename mco::CountForm<mco::compute::Reduction<T>>::Whole;                                        \
    mco::ReduceAll<mco::compute::Reduction<T>, Whole>(use, dst, mco::Count::Of<kSetMask>(use, count), src, scratch,  \
                                                      with_index);                                                   \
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
    mco::ReduceGroups<mco::compute::Reduction<T>>({"BlockReduce" #Name, site}, mco::SetsMask<kSetMask>(), dst,       \
                                                  mco::WithStrides(src, block_stride, repeat_stride), mask, repeats, \
                                                  ONE_BLK_SIZE / sizeof(T), dst_repeat_stride);                      \
  }                                                                                                                  \
  template <typename T, bool kSetMask = true>                                                                        \
  void WholeReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, mco::Mask mask, int32_t repeats,      \
                         int32_t dst_repeat_stride, int32_t block_stride, int32_t repeat_stride,                     \
                         ReduceOrder order = mco::compute::Reduction<T>::kHasIndex ? ReduceOrder::ORDER_VALUE_INDEX  \
                                                                                   : ReduceOrder::ORDER_ONLY_VALUE,  \
                         MCO_SITE) {                                                                                 \
    mco::ReduceGroups<mco::compute::Reduction<T>>({"WholeReduce" #Name, site}, mco::SetsMask<kSetMask>(), dst,       \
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
  mco::ReduceGroups<mco::compute::Total<T>>({"PairReduceSum", site}, mco::SetsMask<kSetMask>(), dst,
                                            mco::WithStrides(src, block_stride, repeat_stride), mask, repeats, 2,
                                            dst_repeat_stride);
}

// WholeReduceSum, with its arguments in another order and one that means nothing.
template <typename T, bool kSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t mask, int32_t,
                     int32_t block_stride, int32_t dst_repeat_stride, int32_t repeat_stride, MCO_SITE) {
  WholeReduceSum<T, kSetMask>(dst, src, mask, repeats, dst_repeat_stride, block_stride, repeat_stride,
                              ReduceOrder::ORDER_ONLY_VALUE, site);
}

// The result of the last ReduceSum with a count.
template <typename T>
T GetAccVal(MCO_SITE) {
  MCO_CHECK(RequireSupport(site, "GetAccVal", mco::kTypeName<T>));
  MCO_CHECK(ReadVectorResult(site, "GetAccVal"));
  return mco::BitCast<T>(static_cast<mco::BitsOf<T>>(mco::Registers<T>().last_sum));
}

// The extreme of all the repeats of the last WholeReduceMax, ReduceMax or their minima.
template <typename T>
void GetReduceMaxMinCount(T& value, MCO_SITE) {
  MCO_CHECK(RequireSupport(site, "GetReduceMaxMinCount", mco::kTypeName<T>));
  MCO_CHECK(ReadVectorResult(site, "GetReduceMaxMinCount"));
  value = mco::BitCast<T>(static_cast<mco::BitsOf<T>>(mco::Registers<T>().last_extreme));
}

template <typename T>
void GetReduceMaxMinCount(T& value, T& index_bits, MCO_SITE) {
  GetReduceMaxMinCount(value, site);
  index_bits = mco::BitCast<T>(static_cast<mco::BitsOf<T>>(mco::CurrentBlock().last_extreme_index));
}

}  // namespace AscendC
