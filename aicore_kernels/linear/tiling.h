// What the host tells the kernels of `linear` and of its gradient.
#pragma once

#include <cstdint>

struct LinearTiling {
  uint64_t m, n, k;  // x is (m, k), and the weight (n, k)
  uint32_t has_bias, has_residual, has_silu;
};
