// Reductions. Add takes a run of elements, the first of which has the index `first`. Join takes the reduction of one
// repeat, whose indices start at `first`. Where kTakesAnyRuns, Add may be given all the repeats, and Join is not
// needed.
#pragma once

#include "compute/across_lanes.h"
#include "compute/functions.h"
#include "compute/map.h"

namespace mco::compute {

// A binary tree of additions, each rounded to T, as on the device. The cpu backend adds floats in vectors first.
template <typename T>
class Total {
 public:
  static constexpr bool kHasIndex = false;
#ifdef MCO_CHECKED
  static constexpr bool kTakesAnyRuns = false;
#else
  static constexpr bool kTakesAnyRuns = std::is_same_v<T, float>;
#endif
  explicit Total(bool) {}
  void Restart() { pushed_ = depth_ = 0; }

  MCO_INLINE void Add(const T* elements, size_t count, [[maybe_unused]] size_t first) {
    size_t at = 0;
    if constexpr (kTakesAnyRuns) {
      for (size_t length; (length = (count - at < kPiece ? count - at : kPiece) / kStripLength * kStripLength);
           at += length) {
        Push(SumOfStrips(elements + at, length));
      }
    } else {
      while (pushed_ < first) Push(T(-0.0f));  // what the mask leaves out keeps its place in the tree
    }
    for (; at < count; ++at) Push(elements[at]);
  }

  void Join(const Total& repeat, size_t) { Push(repeat.value()); }

  T value() const {
    T sum = depth_ > 0 ? Stored<T>(partial_[depth_ - 1]) : T(0);
    for (int level = depth_ - 2; level >= 0; --level) sum = Stored<T>(partial_[level] + sum);
    return sum;
  }
  size_t index() const { return 0; }

 private:
  static constexpr size_t kPiece = 16 * kStripLength;

  static MCO_INLINE float SumOfStrips(const float* elements, size_t count) {
    constexpr size_t kVectors = kStripLength / simd::kLanes;
    simd::Floats sums[kVectors];
    ForEachVector(kStripLength, [&](size_t at) { sums[at / simd::kLanes] = Lanes(elements, at); });
    for (size_t strip = kStripLength; strip < count; strip += kStripLength) {
      ForEachVector(kStripLength, [&](size_t at) { sums[at / simd::kLanes] += Lanes(elements, strip + at); });
    }
#pragma GCC unroll 4
    for (size_t width = kVectors / 2; width > 0; width /= 2) {
#pragma GCC unroll 8
      for (size_t at = 0; at < width; ++at) sums[at] += sums[at + width];
    }
    return SumsOfLanes<1>(sums)[0];
  }

  void Push(T value) {
    for (size_t pushed = pushed_++; pushed & 1; pushed >>= 1) value = Stored<T>(partial_[--depth_] + value);
    partial_[depth_++] = value;
  }

  T partial_[40] = {};
  int depth_ = 0;
  size_t pushed_ = 0;
};

// A tree for each repeat, and then one repeat after another. Its error grows with the count.
template <typename T>
class RunningTotal {
 public:
  explicit RunningTotal(bool) {}

  void Join(const Total<T>& repeat, size_t) { sum_ = Stored<T>(sum_ + repeat.value()); }

  T value() const { return sum_; }
  size_t index() const { return 0; }

 private:
  T sum_ = T(-0.0f);
};

// NaN wins, and a tie goes to the first.
template <typename T, bool kLargest>
class Extreme {
 public:
  static constexpr bool kHasIndex = true;
  static constexpr bool kTakesAnyRuns = !kSaturates;  // a repeat with NaN gives 0, which another repeat may beat
  explicit Extreme(bool with_index) : with_index_(with_index) {}
  void Restart() { *this = Extreme(with_index_); }

  MCO_INLINE void Add(const T* elements, size_t count, size_t first) {
    size_t at = 0;
    if constexpr (kIsFloating<T>) {
      if (!with_index_ && count >= kStripLength) {
        simd::Floats best = Lanes(elements, 0);
        for (; at + simd::kLanes <= count; at += simd::kLanes) {
          best = kLargest ? Larger(Lanes(elements, at), best) : Smaller(Lanes(elements, at), best);
        }
        for (int lane = 0; lane < simd::kLanes; ++lane) Offer(best[lane], 0);
      }
    }
    for (; at < count; ++at) Offer(elements[at], first + at);
  }

  void Join(const Extreme& repeat, size_t first) { Offer(repeat.value(), first + repeat.index()); }

  T value() const { return Stored<T>(best_); }
  size_t index() const { return index_; }

 private:
  using Scalar = typename Element<T>::Scalar;

  void Offer(Scalar value, size_t index) {
    if (!empty_ && (best_ != best_ || (kLargest ? value <= best_ : value >= best_))) return;
    best_ = value;
    index_ = index;
    empty_ = false;
  }

  Scalar best_ = 0;
  size_t index_ = 0;
  bool with_index_, empty_ = true;
};

template <typename T>
using Largest = Extreme<T, true>;
template <typename T>
using Smallest = Extreme<T, false>;

}  // namespace mco::compute
