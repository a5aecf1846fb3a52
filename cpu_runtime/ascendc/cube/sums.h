// What Mmad, Fixpipe and the Matmul API share: summing products, and converting the sums.
#pragma once

#include "ascendc/cube/step.h"

namespace mco::cube {

// The rows of a, or the columns of b. Element k of line i is at i * pitch + k, or at k * pitch + i if not `along_k`.
struct Lines {
  const uint8_t *data, *garbage;  // the second is null on the cpu backend
  size_t pitch;
  bool along_k;
};

// float or int32_t, in rows. A sum's garbage is one byte.
struct Sums {
  uint8_t *data, *garbage;
  size_t pitch;
};

struct Extent {
  size_t m, n, k;
};

struct Precision {
  bool is_hf32 = false, ties_away = false;
};

// A LocalTensor that was never given a buffer has the address 0 on a device, and public kernels keep sums in one.
Tensor PlaceSums(Use use, const Tensor& sums);

void RequireProductTypes(Use use, Type a, Type b, Type sum);
void AddProducts(const Sums& sums, Type type, Lines a, Lines b, Extent extent, Precision precision, bool accumulates);

struct Conversion {
  Type sum, result;
  bool relu = false;
  const uint8_t* scales = nullptr;  // as deqScalar
  size_t scale_pitch = 0;           // from one column to the next
};

// Writes `count` sums, from column `first` on. It combines them with global memory if copies are atomic.
// `garbage` has `garbage_pitch` bytes for each.
void StoreSums(const Conversion& conversion, const Tensor& dst, size_t offset, const uint8_t* sums,
               const uint8_t* garbage, size_t garbage_pitch, size_t first, size_t count);

}  // namespace mco::cube
