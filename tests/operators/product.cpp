// The CPU runtime's matrix product, called directly. ELEMENT is its type.
#include "compute/product.h"

#include "kernel_operator.h"

using Sum = mco::compute::SumOf<ELEMENT>;

// `sizes` has m, n and k, the three pitches, whether a and b are transposed, and whether to accumulate.
extern "C" __global__ __aicore__ void product(GM_ADDR c, GM_ADDR a, GM_ADDR b, GM_ADDR sizes) {
  const auto* const size = reinterpret_cast<const uint64_t*>(sizes);
  mco::compute::Product<ELEMENT>(
      reinterpret_cast<Sum*>(c), size[3], {reinterpret_cast<ELEMENT*>(a), size[4], size[6] != 0},
      {reinterpret_cast<ELEMENT*>(b), size[5], size[7] != 0}, {size[0], size[1], size[2]}, size[8] != 0);
}
