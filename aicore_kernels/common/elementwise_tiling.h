// What the host tells an elementwise kernel.
#pragma once

#include <stdint.h>

struct ElementwiseTiling {
  uint64_t element_count;
  uint64_t elements_per_core;
  uint32_t ub_bytes;  // the kernel knows its own buffers, and derives the tile length from this
};
