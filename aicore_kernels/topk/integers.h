// TopK of integers. The sort unit takes only floats, which hold 16 bits exactly. So a row goes through one stable
// sort for each 16-bit digit in which its elements differ, the lowest first. The scalar unit cuts the digits.
#pragma once

#include "topk/selector.h"

namespace kernels {

template <typename T>
constexpr bool kIsInteger =
    sizeof(T) == 2 ? IsSameType<T, int16_t>::value || IsSameType<T, uint16_t>::value : !kIsFloat<T>;

template <typename T>
class IntegerTopK {
 public:
  __aicore__ inline IntegerTopK(TPipe& pipe, const TopKBuffers& buffers, const TopKTiling& tiling, GM_ADDR workspace)
      : tiling_(tiling), selector_(pipe, buffers, tiling, workspace + GetBlockIdx() * tiling.core_workspace_bytes) {
    GM_ADDR memory = workspace + GetBlockIdx() * tiling.core_workspace_bytes + Selector<float>::WorkspaceBytes(tiling);
    const uint64_t bytes = RoundUpTo<uint64_t>(tiling.length, kRepeatLength) * sizeof(float);
    digits_ = GlobalAt<float>(memory, tiling.length);
    sorted_digits_ = GlobalAt<float>(memory + bytes, tiling.length);
    order_ = GlobalAt<int32_t>(memory + 2 * bytes, tiling.length);
    places_ = GlobalAt<int32_t>(memory + 3 * bytes, tiling.length);
  }

  __aicore__ inline void Run(GM_ADDR x, GM_ADDR values_address, GM_ADDR indices_address) {
    const uint64_t inner = tiling_.inner, rows = tiling_.outer * inner;
    GlobalTensor<T> values = GlobalAt<T>(values_address, rows * tiling_.k);
    GlobalTensor<int32_t> indices = GlobalAt<int32_t>(indices_address, rows * tiling_.k);
    const Range own = ShareOf(rows, tiling_.granule);
    for (uint64_t row = own.first; row < own.end; ++row) {
      row_ = GlobalAt<T>(x, rows * tiling_.length)[row / inner * tiling_.length * inner + row % inner];
      SortRow();
      for (uint32_t rank = 0; rank < tiling_.k; ++rank) {
        const uint64_t target = (row / inner * tiling_.k + rank) * inner + row % inner;
        indices.SetValue(target, order_.GetValue(rank));
        values.SetValue(target, At(order_.GetValue(rank)));
      }
    }
    FlushScalarCache(values);
  }

 private:
  static constexpr uint32_t kDigitBits = 16;
  static constexpr uint64_t kDigitMask = 0xffff;

  __aicore__ inline T At(uint32_t index) { return row_.GetValue(index * tiling_.inner); }

  // Counted from the type's lowest number, which orders negative numbers too.
  __aicore__ inline uint64_t RankOf(uint32_t index) {
    constexpr uint64_t kZero = static_cast<T>(-1) < static_cast<T>(1) ? uint64_t{1} << (8 * sizeof(T) - 1) : 0;
    return static_cast<uint64_t>(At(index)) + kZero;
  }

  __aicore__ inline void SortRow() {
    uint64_t differences = 0;
    for (uint32_t at = 0; at < tiling_.length; ++at) {
      differences |= RankOf(at) ^ RankOf(0);
      order_.SetValue(at, static_cast<int32_t>(at));
    }
    for (uint32_t shift = 0; differences != 0; shift += kDigitBits, differences >>= kDigitBits) {
      if ((differences & kDigitMask) != 0) SortByDigit(shift, differences <= kDigitMask);
    }
  }

  // Only the last pass may stop at k.
  __aicore__ inline void SortByDigit(uint32_t shift, bool is_last) {
    const uint32_t count = is_last ? tiling_.k : tiling_.length;
    for (uint32_t at = 0; at < tiling_.length; ++at) {
      digits_.SetValue(at, static_cast<float>(static_cast<int32_t>(RankOf(order_.GetValue(at)) >> shift & kDigitMask)));
    }
    FlushScalarCache(digits_);
    selector_.row().Open(digits_);
    selector_.row().MoveTo(0, tiling_.length, false);
    selector_.Run(count, is_last ? tiling_.fold : TopKFold{0, 0, 0}, sorted_digits_, places_, 0);
    selector_.row().Close();
    FlushScalarCache(places_);
    for (uint32_t at = 0; at < count; ++at) places_.SetValue(at, order_.GetValue(places_.GetValue(at)));
    const GlobalTensor<int32_t> before = order_;
    order_ = places_;
    places_ = before;
  }

  const TopKTiling& tiling_;
  Selector<float> selector_;
  GlobalTensor<T> row_;
  GlobalTensor<float> digits_, sorted_digits_;
  GlobalTensor<int32_t> order_, places_;
};

}  // namespace kernels
