// Divides a tile at thresholds: it sums what reaches each, keeps what lies between two, or drops what is below one.
//
// The cpu backend has a twin of this file, which does each in one pass, with no mask. It also remembers from Fold which
// repeats of a row are too low to be read again. Only for that does a call say where in the row its tile is.
#pragma once

#include "common/tile_sum.h"

namespace kernels {

// The functions may read their tiles up to a whole repeat. A NaN key reaches no threshold.
//
// `at` is where a tile starts in its row, a multiple of 1024. All tiles of a row go through Fold first, in their order,
// and later calls with that `at` get the same elements. For any other tile it is kNotInRow.
class Thresholds {
 public:
  static constexpr uint32_t kNotInRow = ~0u;

  __aicore__ inline void Init(TPipe& pipe, uint32_t tile_length, uint32_t /* row_length */) {
    pipe.InitBuffer(memory_, tile_length * sizeof(float) + tile_length / kRepeatLength * ONE_BLK_SIZE);
    work_ = memory_.Get<float>();
    mask_ = work_[tile_length].ReinterpretCast<uint8_t>();
  }

  // Before a row is folded, this says where DropBelow's results will go, and that at most about k stay, if k is above
  // 0. From then on that part of the target may change, so it must lie apart from the row. Only the twin makes use of
  // it.
  template <typename T>
  __aicore__ inline void AnnounceTarget(const GlobalTensor<T>& /* target */, uint64_t /* start */, int64_t /* k */) {}

  // maxima[i] = max(maxima[i], keys[i]), which keeps NaN. Thresholds are found from such maxima.
  __aicore__ inline void Fold(const LocalTensor<float>& maxima, const LocalTensor<float>& keys, uint32_t /* at */,
                              uint32_t count) const {
    Max(maxima, maxima, keys, count);
  }

  // sums[i] is that of the weights whose keys are at least thresholds[i]. All are added in one order, so a higher
  // threshold never has a higher sum of positive weights.
  template <uint32_t kCount>
  __aicore__ inline void SumFrom(float (&sums)[kCount], const float (&thresholds)[kCount],
                                 const LocalTensor<float>& keys, const LocalTensor<float>& weights,
                                 uint32_t count) const {
    for (uint32_t i = 0; i < kCount; ++i) {
      CompareScalar(mask_, keys, thresholds[i], CMPMODE::GE, RoundUpTo(count, kRepeatLength));
      Select(work_, mask_, weights, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
      sums[i] = SumOf(work_, count);
    }
  }

  // Writes the keys from `low` to `high`, both included, in their order, and returns how many. It may overwrite a
  // repeat of `target` beyond them.
  __aicore__ inline uint32_t KeepBetween(const LocalTensor<float>& target, const LocalTensor<float>& keys,
                                         uint32_t /* at */, float low, float high, uint32_t count) const {
    const uint32_t repeats = CeilDivide(count, kRepeatLength);
    Maxs(work_, keys, low, repeats * kRepeatLength);
    Mins(work_, work_, high, repeats * kRepeatLength);
    GatherMaskParams layout = {1, 1, 0, 0};
    if constexpr (SOC_GATHER_MASK_COUNTS_ALL_REPEATS) {
      layout = {1, static_cast<uint16_t>(repeats), 8, 1};
      for (uint32_t repeat = 0, at = 0; repeat < repeats; ++repeat, at += kRepeatLength) {
        Compare(mask_[repeat * ONE_BLK_SIZE], keys[at], work_[at], CMPMODE::EQ, kRepeatLength);
      }
    } else {
      Compare(mask_, keys, work_, CMPMODE::EQ, repeats * kRepeatLength);
    }
    uint64_t kept = 0;
    GatherMask(target, keys, mask_.ReinterpretCast<uint32_t>(), true, count, layout, kept);
    return static_cast<uint32_t>(kept);
  }

  // Copies whole repeats of elements, with -inf for those below the threshold.
  template <typename T>
  __aicore__ inline void DropBelow(const LocalTensor<T>& target, const LocalTensor<T>& elements, uint32_t /* at */,
                                   float threshold, uint32_t count) const {
    if constexpr (kIsFloat<T>) {
      CompareScalar(mask_, elements, threshold, CMPMODE::GE, count);
      Select(target, mask_, elements, -__builtin_inff(), SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
    } else {
      Widen(work_, elements, count);
      CompareScalar(mask_, work_, threshold, CMPMODE::GE, count);
      Select(work_, mask_, work_, kLowest, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
      Narrow(target, work_, count);
      if constexpr (kSaturates) {
        // No Cast gives an infinity there. As an integer, -inf is one more than the lowest finite number.
        const LocalTensor<half> steps = work_.ReinterpretCast<half>();
        const LocalTensor<int16_t> bits = target.template ReinterpretCast<int16_t>();
        Duplicate(steps, static_cast<half>(0.0f), count);
        Select(steps, mask_, steps, static_cast<half>(0x1p-24f), SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
        Add(bits, bits, steps.ReinterpretCast<int16_t>(), count);
      }
    }
  }

 private:
  TBuf<TPosition::VECCALC> memory_;
  LocalTensor<float> work_;
  LocalTensor<uint8_t> mask_;
};

}  // namespace kernels
