// Fills memory past the cache, a little at a time, so that the stores overlap with another loop's work.
//
// Memory takes such stores only half as fast as a loop can read. So the second half is filled at once, in the cache.
#pragma once

#include <algorithm>

#include "base/multiples.h"
#include "compute/map.h"

namespace mco::compute {

class StreamedFill {
 public:
  StreamedFill() = default;  // fills nothing

  template <typename T>
  StreamedFill(T* target, size_t count, T value)
      : begin_(Address(target)), end_(Address(target + count)), step_(kStripLength * sizeof(T) / 2) {
    static_assert(kStripLength * sizeof(T) / 2 % kLineBytes == 0);
    for (size_t at = 0; at < sizeof(pattern_); at += sizeof(T)) simd::Store(pattern_ + at, value);
    next_ = std::min(RoundUp(begin_, kLineBytes), end_);
    const size_t lines = (end_ - next_) / kLineBytes;
    last_ = next_ + lines / 2 * kLineBytes;
    const uintptr_t tail = next_ + lines * kLineBytes;
    std::fill(target, reinterpret_cast<T*>(next_), value);
    simd::FillLines(reinterpret_cast<void*>(last_), simd::Load<uint64_t>(pattern_), tail - last_);
    std::fill(reinterpret_cast<T*>(tail), target + count, value);
  }

  // Once there has been a call for each strip of the elements, and FinishStreaming, all are written.
  MCO_INLINE void WriteStrip() {
    const auto pattern = simd::Load<simd::Words>(pattern_);
    for (const uintptr_t stop = std::min(next_ + step_, last_); next_ < stop; next_ += sizeof(pattern)) {
      simd::StoreStreaming(reinterpret_cast<void*>(next_), pattern);
    }
  }

  bool Covers(const void* element) const { return begin_ <= Address(element) && Address(element) < end_; }

 private:
  static constexpr size_t kLineBytes = 64;

  static uintptr_t Address(const void* element) { return reinterpret_cast<uintptr_t>(element); }

  uintptr_t begin_ = 0, end_ = 0, step_ = 0, next_ = 0, last_ = 0;
  uint8_t pattern_[sizeof(simd::Words)] = {};
};

}  // namespace mco::compute
