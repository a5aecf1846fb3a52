// What common/product.h is asked to compute.
#pragma once

#include "common/tile.h"

namespace kernels {

// A dense matrix in global memory. If it is transposed, a is stored as (k, m), and b as (n, k).
struct Factor {
  GM_ADDR address;
  bool transposed;
};

// y = op(a b + bias, other). y and `other` are (m, n), a is (m, k), b is (k, n) and bias is (n). All have one type, and
// the bias and `other` may be null, which counts as zeros.
//
// The op is as for common/elementwise.h, with those two inputs and one output. It gets the sums as floats.
struct ProductJob {
  GM_ADDR y;
  Factor a, b;
  uint64_t m, n, k;
  GM_ADDR bias = nullptr;
  GM_ADDR other = nullptr;
};

// The op of a plain product.
struct AddOp {
  static constexpr uint32_t kInputs = 2, kOutputs = 1, kScratch = 0;

  __aicore__ inline void Compute(const Tile<AddOp>& tile) const {
    Add(tile.out[0], tile.in[0], tile.in[1], tile.count);
  }
};

// A part of y.
struct ProductTile {
  uint64_t row, column;
  uint32_t rows, columns;
};

}  // namespace kernels
