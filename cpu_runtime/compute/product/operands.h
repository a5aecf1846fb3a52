// The operands of a product, and how their edges are read and written.
#pragma once

#include "base/multiples.h"
#include "compute/elements.h"
#include "simd/integers.h"

namespace mco::compute {

template <typename T>
using SumOf = std::conditional_t<std::is_integral_v<T>, int32_t, float>;

namespace product {

using simd::Floats;
constexpr size_t kLanes = simd::kLanes, kLineBytes = 64;

constexpr size_t Least(size_t a, size_t b) { return a < b ? a : b; }

// Two neighbours along k, for a processor that multiplies both at once. A lane holds their bits in place of a float.
struct BfloatPair {
  Bfloat first, second;
};
template <typename T>
constexpr bool kIsPair = std::is_same_v<T, BfloatPair>;

// `count` lines of `depth` elements: the rows of the left factor, or the columns of the right one.
template <typename T>
struct Factor {
  const char* data;
  size_t pitch_bytes, count, depth;
  bool along_k;  // a line's elements are neighbours in memory

  const char* Address(size_t line, size_t k) const {
    if (along_k) return data + line * pitch_bytes + k * sizeof(T);
    return kIsPair<T> ? data + 2 * k * pitch_bytes + line * sizeof(Bfloat) : data + k * pitch_bytes + line * sizeof(T);
  }
  const T* At(size_t line, size_t k) const { return reinterpret_cast<const T*>(Address(line, k)); }
  Factor Lines(size_t first, size_t most) const {
    return {Address(first, 0), pitch_bytes, Least(count - first, most), depth, along_k};
  }
  Factor Depths(size_t first, size_t most) const {
    return {Address(0, first), pitch_bytes, count, Least(depth - first, most), along_k};
  }
};

// Without the last element, if the depth is odd.
inline Factor<BfloatPair> InPairs(const Factor<Bfloat>& factor) {
  return {factor.data, factor.pitch_bytes, factor.count, factor.depth / 2, factor.along_k};
}

template <typename Sum>
struct Target {
  Sum* data;
  size_t pitch;
  bool accumulates;
};

template <typename T>
MCO_INLINE Floats LoadFloats(const T* source) {
  if constexpr (kIsPair<T>) {
    return simd::Load<Floats>(source);
  } else if constexpr (kIsFloating<T>) {
    return Element<T>::Widen(simd::Load<typename Element<T>::Stored>(source));
  } else {
    return __builtin_convertvector(BitCast<simd::Ints>(simd::LoadBytes(source) << 24) >> 24, Floats);
  }
}

// The lanes from `count` on are zero.
template <typename T>
__attribute__((noinline)) Floats LoadFewFloats(const T* source, size_t count) {
  T elements[kLanes] = {};
  std::memcpy(elements, source, count * sizeof(T));
  return LoadFloats(elements);
}

// `count` elements that are neighbours in memory, from this one on, and zeros. Across k, a pair lies in two places.
template <typename T>
MCO_INLINE Floats LoadNeighbours(const Factor<T>& factor, size_t line, size_t k, size_t count) {
  const auto load = [count](const auto* source) {
    return count == kLanes ? LoadFloats(source) : LoadFewFloats(source, count);
  };
  if (!kIsPair<T> || factor.along_k) return load(factor.At(line, k));
  const auto half = [&](size_t offset) {
    return BitCast<simd::Words>(load(reinterpret_cast<const Bfloat*>(factor.Address(line, k) + offset)));
  };
  return BitCast<Floats>(half(0) >> 16 | half(factor.pitch_bytes));
}

template <bool kPairs>
MCO_INLINE Floats AddProducts(Floats a, Floats b, Floats sums) {
#ifdef MCO_SIMD_MAY_HAVE_BFLOAT_DOTS
  if constexpr (kPairs) return simd::AddBfloatDots(BitCast<simd::Words>(a), BitCast<simd::Words>(b), sums);
#endif
  return simd::MulAdd(a, b, sums);
}

// Integers are added without a sign, so that they wrap around.
template <typename Sum>
using Sums = std::conditional_t<kIsFloating<Sum>, Floats, simd::Words>;

template <typename Sum>
MCO_INLINE void PutSums(Sum* target, Sums<Sum> sums, bool accumulates) {
  simd::Store(target, accumulates ? simd::Load<Sums<Sum>>(target) + sums : sums);
}

template <typename Sum>
__attribute__((noinline)) void PutFewSums(Sum* target, Sums<Sum> sums, size_t count, bool accumulates) {
  Sum elements[kLanes] = {};
  if (accumulates) std::memcpy(elements, target, count * sizeof(Sum));
  PutSums(elements, sums, accumulates);
  std::memcpy(target, elements, count * sizeof(Sum));
}

// This thread's own Room, kept between calls. Pages that are never touched cost nothing.
// Inlined, its address could be kept across a barrier, after which the block may be on another thread.
template <typename Room>
__attribute__((noinline)) Room& RoomOfThread() {
  static thread_local struct Owner {
    Room* room = new Room;
    ~Owner() { delete room; }
  } owner;
  return *owner.room;
}

}  // namespace product
}  // namespace mco::compute
