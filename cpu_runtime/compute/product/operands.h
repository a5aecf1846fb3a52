// The operands of a product, and how their edges are read and written.
#pragma once

#include "compute/elements.h"
#include "simd/integers.h"

namespace mco::compute {

template <typename T>
using SumOf = std::conditional_t<kIsFloating<T>, float, int32_t>;

namespace product {

using simd::Floats;
constexpr size_t kLanes = simd::kLanes, kLineBytes = 64;

constexpr size_t Least(size_t a, size_t b) { return a < b ? a : b; }
constexpr size_t CeilDivide(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }

// `count` lines of `depth` elements: the rows of the left factor, or the columns of the right one.
template <typename T>
struct Factor {
  const T* data;
  size_t pitch, count, depth;
  bool along_k;  // a line's elements are neighbours in memory

  const T* At(size_t line, size_t k) const { return data + (along_k ? line * pitch + k : k * pitch + line); }
  Factor Lines(size_t first, size_t most) const {
    return {At(first, 0), pitch, Least(count - first, most), depth, along_k};
  }
  Factor Depths(size_t first, size_t most) const {
    return {At(0, first), pitch, count, Least(depth - first, most), along_k};
  }
};

template <typename Sum>
struct Target {
  Sum* data;
  size_t pitch;
  bool accumulates;
};

template <typename T>
MCO_INLINE Floats LoadFloats(const T* source) {
  if constexpr (kIsFloating<T>) {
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
template <typename Room>
Room& RoomOfThread() {
  static thread_local struct Owner {
    Room* room = new Room;
    ~Owner() { delete room; }
  } owner;
  return *owner.room;
}

}  // namespace product
}  // namespace mco::compute
