// The matrix product, on one thread. Unlike the rest of this folder, it touches nothing outside its operands.
//
// Floats are summed in float32, in an order that depends only on m, k, the layouts and the processor. So cutting a
// product along n changes no bit of it. Where the processor has dot products of bfloat16, those take subnormals as
// zero. int8 is exact, and wraps around at 32 bits.
#pragma once

#include "compute/product/few_rows.h"
#include "compute/product/panels.h"

namespace mco::compute {

// Element (row, column) is data[row * pitch + column], or data[column * pitch + row] if it is stored transposed.
template <typename T>
struct Matrix {
  const T* data;
  size_t pitch;
  bool transposed = false;
};

struct ProductShape {
  size_t m, n, k;
};

namespace product {

template <typename T>
void Multiply(const Target<SumOf<T>>& target, const Factor<T>& left, const Factor<T>& right) {
  if constexpr (!std::is_integral_v<T>) {
    const bool are_dots = left.along_k && right.along_k;
    if (are_dots && AreFewRows(left.count, left.depth)) return MultiplyFewRows(target, left, right);
  }
  // The factor in the lanes is the one that is transposed, if it lies along k. That should not be a large weight.
  const bool swaps = right.along_k && (left.count < right.count || !left.along_k);
  MultiplyPanels(target, swaps ? right : left, swaps ? left : right, swaps);
}

}  // namespace product

// c (m, n) = a (m, k) times b (k, n), or with `accumulate` c += that. T is float, Half, Bfloat or int8_t.
template <typename T>
void Product(SumOf<T>* c, size_t c_pitch, Matrix<T> a, Matrix<T> b, ProductShape shape, bool accumulate = false) {
  using namespace product;
  if (shape.m == 0 || shape.n == 0) return;
  if (shape.k == 0) {
    for (size_t row = 0; row < shape.m && !accumulate; ++row) std::memset(c + row * c_pitch, 0, shape.n * sizeof(*c));
    return;
  }
  const Factor<T> left = {reinterpret_cast<const char*>(a.data), a.pitch * sizeof(T), shape.m, shape.k, !a.transposed};
  const Factor<T> right = {reinterpret_cast<const char*>(b.data), b.pitch * sizeof(T), shape.n, shape.k, b.transposed};
#ifdef MCO_SIMD_MAY_HAVE_BFLOAT_DOTS
  if constexpr (std::is_same_v<T, Bfloat>) {
    if (shape.k > 1 && simd::HasBfloatDots()) {
      Multiply<BfloatPair>({c, c_pitch, accumulate}, InPairs(left), InPairs(right));
      if (shape.k % 2 == 1) Multiply({c, c_pitch, true}, left.Depths(shape.k - 1, 1), right.Depths(shape.k - 1, 1));
      return;
    }
  }
#endif
  Multiply({c, c_pitch, accumulate}, left, right);
}

}  // namespace mco::compute
