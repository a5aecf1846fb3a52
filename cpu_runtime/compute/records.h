// The 8-byte records that sort instructions work on.
#pragma once

#include "compute/map.h"

namespace mco::compute {

struct Record {
  uint32_t score;  // the bits of a float, or of a half in the low two bytes
  uint32_t index;
};

// Maps scores to signed integers of the same order, and back again. Like the device, this promises no place to NaN and
// no order between the two zeros.
template <typename Integer>
MCO_INLINE Integer Ordered(Integer score) {
  return score ^ (score >> 31 & 0x7fffffff);
}

template <typename T>
constexpr int kScoreShift = 32 - 8 * sizeof(T);

template <typename T>
MCO_INLINE int32_t OrderedScore(uint32_t score) {
  return Ordered(static_cast<int32_t>(score << kScoreShift<T>));
}

template <typename T>
void SplitRecords(T* __restrict scores, uint32_t* __restrict indices, const Record* __restrict records, size_t count) {
  for (size_t at = 0; at < count; ++at) {
    scores[at] = BitCast<T>(static_cast<BitsOf<T>>(records[at].score));
    indices[at] = records[at].index;
  }
}

}  // namespace mco::compute
