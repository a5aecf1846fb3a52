// The element types, and how each is widened for arithmetic and narrowed for storage.
#pragma once

#include <type_traits>

#include "simd/simd.h"

namespace mco {

struct HalfFormat {
  static MCO_INLINE simd::Floats Widen(simd::Halfwords stored) { return simd::FromHalf(stored); }
  static MCO_INLINE simd::Halfwords Narrow(simd::Floats value) { return simd::ToHalf(value); }
};

struct BfloatFormat {
  static MCO_INLINE simd::Floats Widen(simd::Halfwords stored) {
    return BitCast<simd::Floats>(simd::Widen(stored) << 16);
  }
  static MCO_INLINE simd::Halfwords Narrow(simd::Floats value) {
    const simd::Words bits = BitCast<simd::Words>(value);
    const simd::Words nearest_even = bits + 0x7fff + (bits >> 16 & 1);
    return simd::Narrow((value == value ? nearest_even : bits | 0x400000) >> 16);
  }
};

// A 16-bit float. A class, because the compilers' own types are missing from versions still in use.
template <typename Format>
class Float16 {
 public:
  Float16() = default;
  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Float16(Number value) : bits_(Format::Narrow(simd::Splat(static_cast<float>(value)))[0]) {}
  operator float() const { return Format::Widen(simd::Splat(bits_))[0]; }

 private:
  uint16_t bits_;
};

using Half = Float16<HalfFormat>;
using Bfloat = Float16<BfloatFormat>;

// `Stored` is a vector of T as it lies in memory, and `Scalar` the type that its arithmetic is done in.
template <typename T>
struct Element {
  using Scalar = T;
  using Stored = simd::Vector<T>;
  static MCO_INLINE Stored Widen(Stored stored) { return stored; }
  static MCO_INLINE Stored Narrow(Stored value) { return value; }
};

template <typename Format>
struct Element<Float16<Format>> : Format {
  using Scalar = float;
  using Stored = simd::Halfwords;
};

template <typename T>
constexpr bool kIsFloating = std::is_same_v<typename Element<T>::Scalar, float>;

// The unsigned integer as wide as T.
template <typename T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

}  // namespace mco
