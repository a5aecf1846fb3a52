// Finds where a row's running softmax passes a given share: first the tile, then the repeat, then the element.
#pragma once

#include "common/pairwise_sum.h"
#include "sampling/weights.h"

namespace kernels {

constexpr int32_t kNoToken = -1;

template <typename T>
class Draw {
 public:
  __aicore__ inline Draw(TPipe& pipe, Lists<T>& lists, const Weights& weights) : lists_(lists), weights_(weights) {
    sums_.Init(pipe, kMostTiles);
    mask_.Init(pipe, kSamplingTileLength / 8);
  }

  // Among the logits from `cut` to `top`. A share below 0 gives the first of them, and one from 1 on the last.
  __aicore__ inline int32_t Token(const List& row, float cut, float top, float share) {
    const LocalTensor<float>& weights = weights_.values();
    PairwiseSum total;
    uint32_t tile_count = 0;
    for (uint32_t at = 0; at < row.length; at += kSamplingTileLength) {
      const uint32_t kept = lists_.KeepOfTile(row, at, cut, top);
      if (kept > 0) weights_.Weigh(lists_.kept(), kept);
      const float sum = kept > 0 ? SumOf(weights, kept) : 0.0f;
      sums_.SetValue(tile_count++, sum);
      total.Add(sum);
    }
    if (!(total.Total() > 0.0f)) return kNoToken;
    float rest = share < 1.0f ? share * total.Total() : kLargestFloat;
    const uint32_t start = Locate(sums_, tile_count, rest) * kSamplingTileLength, count = row.TileLength(start);

    const LocalTensor<float>&staying = lists_.kept(), keys = lists_.Keys(row, start);
    weights_.Weigh(keys, count);
    CompareScalar(mask_, keys, cut, CMPMODE::GE, RoundUpTo(count, kRepeatLength));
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
