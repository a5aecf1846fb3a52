// What the host tells a kernel that works on rows.
#pragma once

#include <stdint.h>

struct RowTiling {
  uint64_t row_count, length;
  uint32_t granule;   // cores take rows in multiples of this
  uint32_t ub_bytes;  // the kernel knows its own buffers, and derives the tile length from this
};
