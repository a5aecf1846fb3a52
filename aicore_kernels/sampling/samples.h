// A few evenly spaced elements of a list, taken while it passes through the Unified Buffer.
#pragma once

#include "common/basics.h"

namespace kernels {

class Samples {
 public:
  static constexpr uint32_t kMost = 32;

  // The list will have at least `length` elements.
  __aicore__ inline explicit Samples(uint32_t length = 0) : step_(length / kMost | 1) {}

  // The tile holds the list's elements from `first` on. As the list grows, every other sample makes room.
  __aicore__ inline void Take(const LocalTensor<float>& tile, uint32_t first, uint32_t count) {
    for (; first + count > kMost * step_; step_ *= 2) {
      count_ = CeilDivide(count_, 2);
      for (uint32_t i = 1; i < count_; ++i) values_[i] = values_[2 * i];
    }
    for (; count_ * step_ < first + count; ++count_) values_[count_] = tile.GetValue(count_ * step_ - first);
  }

  // Writes those above `low` and up to `high` in rising order, and returns how many.
  __aicore__ inline uint32_t SortBetween(float (&sorted)[kMost], float low, float high) const {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count_; ++i) {
      if (!(values_[i] > low && values_[i] <= high)) continue;
      uint32_t at = found++;
      for (; at > 0 && sorted[at - 1] > values_[i]; --at) sorted[at] = sorted[at - 1];
      sorted[at] = values_[i];
    }
    return found;
  }

 private:
  float values_[kMost] = {};
  uint32_t count_ = 0, step_;
};

}  // namespace kernels
