// What the host tells the kernel.
#pragma once

#include "kernel_tiling/kernel_tiling.h"

struct ProductCustomTiling {
  AscendC::tiling::TCubeTiling cube;  // the shapes, each core's share, and the blocks in which it works through that
};
