// The matrix product, on one thread. Unlike the rest of this folder, it touches nothing outside its operands.
//
// Floats are summed in float32, in an order that depends only on k, on the instruction set and on whether the product
// has few rows. So cutting a product along n changes no bit of it. int8 is exact, and wraps around at 32 bits.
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

// c (m, n) = a (m, k) times b (k, n), or with `accumulate` c += that. T is float, Half, Bfloat or int8_t.
template <typename T>
void Product(SumOf<T>* c, size_t c_pitch, Matrix<T> a, Matrix<T> b, ProductShape shape, bool accumulate = false) {
  using namespace product;
  if (shape.m == 0 || shape.n == 0) return;
  const Factor<T> left = {a.data, a.pitch, shape.m, shape.k, !a.transposed};
  const Factor<T> right = {b.data, b.pitch, shape.n, shape.k, b.transposed};
  const Target<SumOf<T>> target = {c, c_pitch, accumulate};
  if (shape.k == 0) {
    for (size_t row = 0; row < shape.m && !accumulate; ++row) std::memset(c + row * c_pitch, 0, shape.n * sizeof(*c));
    return;
  }
  if constexpr (kIsFloating<T>) {
    if (shape.m <= kFewRows && left.along_k && right.along_k) return MultiplyFewRows(target, left, right);
  }
  // The factor in the lanes is the one that is transposed, if it lies along k. That should not be a large weight.
  const bool swaps = right.along_k && (shape.m < shape.n || !left.along_k);
  MultiplyPanels(target, swaps ? right : left, swaps ? left : right, swaps);
}

}  // namespace mco::compute
