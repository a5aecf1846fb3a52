// Finds where a row's running softmax passes a given share: first the tile, then the repeat, then the element.
#pragma once

#include "common/pairwise_sum.h"
#include "sampling/search.h"

namespace kernels {

constexpr int32_t kNoToken = -1;

template <typename T>
class Draw {
 public:
  __aicore__ inline Draw(TPipe& pipe, Lists<T>& lists, const Weights& weights) : lists_(lists), weights_(weights) {
    sums_.Init(pipe, kMostTiles);
    mask_.Init(pipe, kSamplingTileLength / 8);
  }

  // Among the logits from the cut to `top`. A share below 0 gives the first of them, and one from 1 on the last.
  __aicore__ inline int32_t Token(const List& row, Cut cut, float top, float share) {
    uint32_t start = 0;
    float rest = 0.0f;
    if (!FindTile(row, cut, top, share, start, rest)) return kNoToken;
    const uint32_t count = row.TileLength(start);

    const LocalTensor<float>& weights = weights_.values();
    const LocalTensor<float>&staying = lists_.kept(), keys = lists_.Keys(row, start);
    weights_.Weigh(keys, count);
    CompareScalar(mask_, keys, cut.lowest, CMPMODE::GE, RoundUpTo(count, kRepeatLength));
    Select(staying, mask_, weights, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
    Widen(weights, staying, count);  // SumOf overwrites its terms
    for (uint32_t at = 0; at < count; at += kRepeatLength) {
      sums_.SetValue(at / kRepeatLength, SumOf(weights[at], PieceLength(at, count, kRepeatLength)));
    }
    const uint32_t repeat = Locate(sums_, CeilDivide(count, kRepeatLength), rest) * kRepeatLength;
    return start + repeat + Locate(staying[repeat], PieceLength(repeat, count, kRepeatLength), rest);
  }

 private:
  static constexpr uint32_t kMostTiles = kSamplingLongestRow / kSamplingTileLength;

  __aicore__ inline float WeightOfTile(const List& row, uint32_t tile, float lowest, float top) {
    const uint32_t kept = lists_.KeepOfTile(row, tile * kSamplingTileLength, lowest, top);
    if (kept == 0) return 0.0f;
    weights_.Weigh(lists_.kept(), kept);
    return SumOf(weights_.values(), kept);
  }

  // Leaves each tile's weight in sums_, and returns their total.
  __aicore__ inline float WeighTiles(const List& row, uint32_t tile_count, float lowest, float top) {
    PairwiseSum total;
    for (uint32_t tile = 0; tile < tile_count; ++tile) {
      const float weight = WeightOfTile(row, tile, lowest, top);
      sums_.SetValue(tile, weight);
      total.Add(weight);
    }
    return total.Total();
  }

  // Gives the tile's start, and how much of its weight lies before the share. It walks from the nearer end, so with a
  // cut that knows its weight it weighs a quarter of the row on average. False only if the row weighs nothing.
  __aicore__ inline bool FindTile(const List& row, Cut cut, float top, float share, uint32_t& start, float& rest) {
    const uint32_t tile_count = CeilDivide(row.length, kSamplingTileLength);
    const bool is_weighed = cut.weight != Cut::kNotWeighed, goes_backwards = share > 0.5f;
    const float total = is_weighed ? cut.weight : WeighTiles(row, tile_count, cut.lowest, top);
    const float goal = (goes_backwards ? 1.0f - share : share) * total;
    lists_.PrefetchBackwards(goes_backwards);
    PairwiseSum passed;
    for (uint32_t step = 0; step < tile_count; ++step) {
      const uint32_t tile = goes_backwards ? tile_count - 1 - step : step;
      const float weight = is_weighed ? WeightOfTile(row, tile, cut.lowest, top) : sums_.GetValue(tile);
      if (!(weight > 0.0f)) continue;
      const float before = passed.Total();
      passed.Add(weight);
      const float after = passed.Total();
      if (goes_backwards ? after < goal : after <= goal) continue;
      start = tile * kSamplingTileLength;
      rest = goes_backwards ? after - goal : goal - before;
      if (share >= 1.0f) rest = kLargestFloat;
      return true;
    }
    return false;
  }

  // The first term that takes the running sum past `rest`, from which those before it are taken off. If rounding leaves
  // none, it is the last. It is never one that weighs nothing.
  __aicore__ inline static uint32_t Locate(const LocalTensor<float>& terms, uint32_t count, float& rest) {
    uint32_t last = 0;
    float lost = 0.0f;  // Kahan's compensation
    for (uint32_t at = 0; at < count; ++at) {
      const float term = terms.GetValue(at);
      if (!(term > 0.0f)) continue;
      const float taken = term + lost, left = rest - taken;
      if (left < 0.0f) {
        rest -= lost;
        return at;
      }
      lost = taken - (rest - left);
      rest = left;
      last = at;
    }
    rest = kLargestFloat;
    return last;
  }

  Lists<T>& lists_;
  const Weights& weights_;
  Scratch<float> sums_;
  Scratch<uint8_t> mask_;
};

}  // namespace kernels
