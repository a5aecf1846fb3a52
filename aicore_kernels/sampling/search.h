// Finds the highest cut at which the weights of all that stays reach a goal. For top-k each logit weighs 1, and for
// top-p its share of the softmax.
//
// A round sums the weights above eight pivots, and keeps only what lies between the two around the goal: about a
// seventh. So a search costs little more than its first round, whatever the goal.
#pragma once

#include "common/pairwise_sum.h"
#include "sampling/weights.h"

namespace kernels {

// Floats that are not NaN, numbered in their order. Both zeros are number 0.
__aicore__ inline int32_t OrdinalOf(float value) {
  const union {
    float value;
    int32_t bits;
  } number = {value};
  return number.bits < 0 ? -(number.bits & 0x7fffffff) : number.bits;
}

__aicore__ inline float FloatAt(int32_t ordinal) {
  const union {
    int32_t bits;
    float value;
  } size = {ordinal < 0 ? -ordinal : ordinal};
  return ordinal < 0 ? -size.value : size.value;
}

struct Cut {
  static constexpr float kNotWeighed = 0.0f;
  float lowest;  // the lowest logit that stays
  float weight;  // of all that stay, if the search had to find out
};

template <typename T>
class CutSearch {
 public:
  // It overwrites the workspace's lists 0 and 1.
  __aicore__ inline CutSearch(Lists<T>& lists, const Weights& weights) : lists_(lists), weights_(weights) {}

  // Both return a cut from `floor` to `top`, which is the list's highest element. Nothing below the floor counts.
  __aicore__ inline float ForCount(const List& list, float floor, float top, uint32_t count) {
    weights_.WeighAllAsOne(list.TileLength(0));
    return Find(list, floor, top, static_cast<float>(static_cast<int32_t>(count)), false).lowest;
  }
  __aicore__ inline Cut ForShare(const List& list, float floor, float top, float share) {
    return Find(list, floor, top, share, true);
  }

 private:
  static constexpr uint32_t kPivots = 8;

  // The cut lies from `low` to `high`. After the first round the list has just the elements above `low` and up to
  // `high`, so that all ties with a pivot leave it at once. What is higher still weighs `above`.
  __aicore__ inline Cut Find(List list, float floor, float top, float goal, bool is_share) {
    int32_t low = OrdinalOf(floor), high = OrdinalOf(top);
    float above = 0.0f, from_low = Cut::kNotWeighed;
    for (uint32_t round = 0; low < high; ++round) {
      if (round > 0) list = lists_.Keep(list, FloatAt(low + 1), FloatAt(high), round % 2);
      if (list.length == 0) break;
      float pivots[kPivots], sums[kPivots];
      ChoosePivots(pivots, list.samples, low, high);
      Measure(sums, pivots, list, is_share);
      if (round == 0) from_low = sums[0];
      if (is_share && round == 0) goal *= sums[0];
      const float beyond_list = above;
      for (uint32_t i = 0; i < kPivots; ++i) {
        const int32_t pivot = OrdinalOf(pivots[i]);
        if (beyond_list + sums[i] >= goal) {
          if (pivot <= low) continue;
          low = pivot;
          from_low = beyond_list + sums[i];
        } else if (pivot <= high) {
          high = pivot - 1;
          above = beyond_list + sums[i];
        }
      }
    }
    return {FloatAt(low), from_low};
  }

  // The first gives the list's total. The second halves the range, so that no order of the logits takes over 32 rounds.
  // The others are quantiles of the samples.
  __aicore__ inline static void ChoosePivots(float (&pivots)[kPivots], const Samples& samples, int32_t low,
                                             int32_t high) {
    pivots[0] = FloatAt(low);
    pivots[1] = FloatAt(static_cast<int32_t>(low + (int64_t{high} - low + 1) / 2));
    float sorted[Samples::kMost];
    const uint32_t count = samples.SortBetween(sorted, pivots[0], FloatAt(high));
    for (uint32_t i = 2; i < kPivots; ++i) pivots[i] = count > 0 ? sorted[(i - 1) * count / (kPivots - 1)] : pivots[1];
  }

  __aicore__ inline void Measure(float (&sums)[kPivots], const float (&pivots)[kPivots], const List& list,
                                 bool weighs) {
    PairwiseSum totals[kPivots];
    for (uint32_t at = 0; at < list.length; at += kSamplingTileLength) {
      const LocalTensor<float> keys = lists_.Keys(list, at);
      if (weighs) weights_.Weigh(keys, list.TileLength(at));
      lists_.thresholds().SumFrom(sums, pivots, keys, weights_.values(), list.TileLength(at));
      for (uint32_t i = 0; i < kPivots; ++i) totals[i].Add(sums[i]);
    }
    for (uint32_t i = 0; i < kPivots; ++i) sums[i] = totals[i].Total();
  }

  Lists<T>& lists_;
  const Weights& weights_;
};

}  // namespace kernels
