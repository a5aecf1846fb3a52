// Top-k and then top-p of one row, as one number: the lowest logit that stays.
#pragma once

#include "sampling/search.h"

namespace kernels {

template <typename T>
__aicore__ inline T SettingOf(GM_ADDR tensor, SettingForm form, uint64_t row, T if_absent) {
  const uint64_t at = form == kOneForEachRow ? row : 0;
  return form == kAbsent ? if_absent : GlobalAt<T>(tensor, at + 1).GetValue(at);
}

template <typename T>
class Filter {
 public:
  static constexpr float kNoCut = -kLargestFloat;  // which only -inf is below

  __aicore__ inline Filter(Lists<T>& lists, Weights& weights) : lists_(lists), weights_(weights) {}

  // Reads the row for the first time. A k that is not from 1 to its length filters nothing.
  __aicore__ inline void Survey(uint64_t row, int64_t k) {
    row_ = lists_.MoveTo(row);
    k_ = k > 0 && k < row_.length ? static_cast<uint32_t>(k) : 0;
    const LocalTensor<float>& maxima = weights_.values();
    uint32_t groups = PowerOfTwoFor(row_.TileLength(0));
    Duplicate(maxima, kLowest, groups);
    for (uint32_t at = 0; at < row_.length; at += kSamplingTileLength) {
      const LocalTensor<float> keys = lists_.Keys(row_, at);
      lists_.thresholds().Fold(maxima, keys, at, row_.TileLength(at));
      row_.samples.Take(keys, at, row_.TileLength(at));
    }
    // The lowest maximum of k or more groups is reached by k logits, and by about k ln k in all.
    const uint32_t bounding = PowerOfTwoFor(k_);
    const bool is_worthwhile = k_ > 1 && bounding <= Least(groups, row_.length / kLengthPerGroup);
    for (; groups > (is_worthwhile ? bounding : kRepeatLength); groups /= 2) {
      Max(maxima, maxima, maxima[groups / 2], groups / 2);
    }
    bound_ = kNoCut;
    if (is_worthwhile) {
      ReduceMin(lists_.kept(), maxima, lists_.kept(), groups);
      bound_ = lists_.kept().GetValue(0);
    }
    top_ = LargestOf(maxima, groups);
  }

  __aicore__ inline const List& row() const { return row_; }
  __aicore__ inline float top() const { return top_; }  // NaN if the row has one

  // For a row without NaN. A p that is not below 1 filters nothing.
  __aicore__ inline Cut FindCut(float p, float temperature) {
    weights_.SetRow(top_, temperature);
    if (k_ == 1 || p <= 0.0f || (p < 1.0f && top_ > kLargestFloat)) return {top_, Cut::kNotWeighed};
    CutSearch<T> search(lists_, weights_);
    float lowest = bound_ > kNoCut ? bound_ : kNoCut;
    const List list = lowest > kNoCut ? lists_.Keep(row_, lowest, top_, kShortList) : row_;
    if (k_ > 0) lowest = search.ForCount(list, lowest, top_, k_);
    return p < 1.0f ? search.ForShare(list, lowest, top_, p) : Cut{lowest, Cut::kNotWeighed};
  }

 private:
  static constexpr uint32_t kShortList = 2;
  static constexpr uint32_t kLengthPerGroup = 32;  // with fewer, the bound would keep over a quarter of the row

  __aicore__ inline static uint32_t PowerOfTwoFor(uint32_t count) {
    uint32_t power = kRepeatLength;
    while (power < count) power *= 2;
    return power;
  }

  Lists<T>& lists_;
  Weights& weights_;
  List row_ = {List::kRow, 0, Samples()};
  uint32_t k_ = 0;
  float top_ = 0.0f, bound_ = 0.0f;
};

}  // namespace kernels
