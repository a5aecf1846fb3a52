// Elements of any type as signed integers, of which the highest is the best. All NaNs get one key, and so do both
// zeros.
#pragma once

#include <limits>

#include "base/multiples.h"
#include "compute/elements.h"
#include "simd/integers.h"

namespace mco::compute::selection {

using simd::kLanesOf;
using simd::Register;

template <typename T>
using KeyOf = std::conditional_t<sizeof(T) == 8, int64_t, int32_t>;

template <typename Key>
constexpr Key kLowestKey = std::numeric_limits<Key>::min();

template <typename Key>
MCO_INLINE Register<Key> Repeated(Key key) {
  return key - Register<Key>{};
}

template <typename V>
MCO_INLINE V Higher(V a, V b) {
  return a > b ? a : b;
}

template <typename V>
MCO_INLINE V Lower(V a, V b) {
  return a < b ? a : b;
}

// How far long rows are prefetched, into the second cache. With 2048 they took a quarter longer on Zen 4.
constexpr size_t kBytesAhead = 8192;

// At least 1.
constexpr int BitsIn(uint64_t number) { return 64 - __builtin_clzll(number | 1); }

// Of elements that lie in the top bits of their lanes. `flip` is all ones to find the smallest, and else zero.
template <typename T, typename Lane>
MCO_INLINE Register<Lane> KeysOfBits(Register<Lane> bits, Register<Lane> flip) {
  if constexpr (kIsFloating<T>) {
    constexpr int kExponentBits = std::is_same_v<T, Half> ? 5 : 8;
    constexpr Lane kNanCount = Lane{1} << (8 * sizeof(Lane) - 1 - kExponentBits), kTop = ~kLowestKey<Lane>;
    constexpr Lane kInfinity = kTop - kNanCount - kNanCount + 1, kStep = Lane{1} << 8 * (sizeof(Lane) - sizeof(T));
    // This takes -inf to the lowest integer. Negative NaNs wrap round, and join the others above +inf.
    const Register<Lane> shifted = simd::WithSignOf(bits & kTop, bits) - kNanCount;
    return Lower(shifted, Repeated<Lane>(kInfinity + kStep)) ^ flip;
  } else {
    return bits ^ (std::is_signed_v<T> ? flip : flip ^ kLowestKey<Lane>);
  }
}

template <typename T>
MCO_INLINE Register<KeyOf<T>> LoadKeys(const T* elements, Register<KeyOf<T>> flip) {
  using Keys = Register<KeyOf<T>>;
  if constexpr (sizeof(T) == 1) {
    return KeysOfBits<T, int32_t>(BitCast<Keys>(simd::LoadBytes(elements) << 24), flip);
  } else if constexpr (sizeof(T) == 2) {
    return KeysOfBits<T, int32_t>(BitCast<Keys>(simd::Widen(simd::Load<simd::Halfwords>(elements)) << 16), flip);
  } else {
    return KeysOfBits<T, KeyOf<T>>(simd::Load<Keys>(elements), flip);
  }
}

// The keys of as many columns, from `first` on, as a register has lanes. Each lane has a row of the group. The group
// after it is prefetched at the same pace.
template <typename Keys, typename T, typename KeysAt>
MCO_INLINE void LoadSquare(Keys* columns, const T* group, size_t length, size_t first, KeysAt keys_at) {
  constexpr size_t kWidth = kLanesOf<KeyOf<T>>;
  const char* const ahead = reinterpret_cast<const char*>(group + (length + first) * kWidth);
#pragma GCC unroll 16
  for (size_t byte = 0; byte < kWidth * kWidth * sizeof(T); byte += 64) __builtin_prefetch(ahead + byte, 0, 2);
  Keys square[kWidth];
#pragma GCC unroll 16
  for (size_t row = 0; row < kWidth; ++row) square[row] = keys_at(group + row * length + first);
  simd::Transpose(square);
#pragma GCC unroll 16
  for (size_t column = 0; column < kWidth; ++column) columns[column] = square[column];
}

// Rows that adjoin, and where the best k of each and their places go.
template <typename T>
struct Rows {
  const T* elements;
  size_t count, length, k;
  bool largest;
  T* values;
  int32_t* places;

  MCO_INLINE Register<KeyOf<T>> flip() const { return Repeated<KeyOf<T>>(largest ? 0 : -1); }

  MCO_INLINE void Write(size_t row, size_t rank, size_t place) const {
    places[row * k + rank] = static_cast<int32_t>(place);
    std::memcpy(static_cast<void*>(values + row * k + rank), elements + row * length + place, sizeof(T));
  }

  // Of rows from `first` on, with one in each lane, and a register for each rank.
  MCO_INLINE void WriteLanes(size_t first, size_t lane_count, const Register<KeyOf<T>>* ranked_places) const {
    for (size_t rank = 0; rank < k; ++rank) {
#pragma GCC unroll 8
      for (size_t lane = 0; lane < lane_count; ++lane) Write(first + lane, rank, ranked_places[rank][lane]);
    }
  }

  MCO_INLINE Rows Part(size_t first, size_t row_count) const {
    return {elements + first * length, row_count, length, k, largest, values + first * k, places + first * k};
  }
};

}  // namespace mco::compute::selection
