// The loop behind every elementwise call.
//
// Functions in this folder work on the Unified Buffer, which belongs to one block and ends in spare bytes. So they may
// read a whole vector past an operand's end, and may rewrite bytes there with the values they already hold.
#pragma once

#include <cstddef>

#include "compute/elements.h"

namespace mco::compute {

// Elements in one repeat of float, which is also one word of a bit mask.
constexpr size_t kStripLength = 64;

// An operand is a pointer to elements, or one scalar for all of them.
template <typename T>
MCO_INLINE auto Lanes(const T* elements, size_t at) {
  return Element<T>::Widen(simd::Load<typename Element<T>::Stored>(elements + at));
}

template <typename T, typename = std::enable_if_t<!std::is_pointer_v<T>>>
MCO_INLINE auto Lanes(T scalar, size_t) {
  return simd::Splat<typename Element<T>::Scalar>(scalar);
}

// Calls step(at) for each vector of the first `count` elements. A constant count leaves no loop, which lets the
// compiler keep a chain of calls in registers.
template <typename Step>
MCO_INLINE void ForEachVector(size_t count, Step step) {
  if (__builtin_constant_p(count) && count <= 2 * kStripLength) {
#pragma GCC unroll 32
    for (size_t at = 0; at < count; at += simd::kLanes) step(at);
  } else {
#pragma GCC unroll 2
    for (size_t at = 0; at < count; at += simd::kLanes) step(at);
  }
}

// target[at, at + kLanes) = produce(at), for exactly `count` elements.
template <typename T, typename Produce>
MCO_INLINE void Generate(T* target, size_t count, Produce produce) {
  const size_t whole = count / simd::kLanes * simd::kLanes;
  ForEachVector(whole, [=](size_t at) { simd::Store(target + at, Element<T>::Narrow(produce(at))); });
  if (whole == count) return;
  using Bits = simd::Vector<BitsOf<T>>;
  const auto inside = simd::LaneIndices<BitsOf<T>>() < static_cast<BitsOf<T>>(count - whole);
  const Bits produced = BitCast<Bits>(Element<T>::Narrow(produce(whole)));
  simd::Store(target + whole, inside ? produced : simd::Load<Bits>(target + whole));
}

// target[i] = function(operands[i]...)
template <typename T, typename Function, typename... Operands>
MCO_INLINE void Map(T* target, size_t count, Function function, Operands... operands) {
  Generate(target, count, [=](size_t at) { return function(Lanes(operands, at)...); });
}

// target[i] = value, bit for bit.
template <typename T>
MCO_INLINE void Fill(T* target, size_t count, T value) {
  const auto lanes = simd::Splat(BitCast<BitsOf<T>>(value));
  Generate(reinterpret_cast<BitsOf<T>*>(target), count, [=](size_t) { return lanes; });
}

template <typename T>
MCO_INLINE T ElementAt(T* elements, size_t at) {
  return elements[at];
}

template <typename T>
MCO_INLINE T ElementAt(T scalar, size_t) {
  return scalar;
}

}  // namespace mco::compute
