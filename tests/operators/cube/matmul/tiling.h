#pragma once

#include "kernel_tiling/kernel_tiling.h"

enum Way { kAllAtOnce, kTileByTile, kThroughUb, kWithoutWaiting, kSplitAlongK };

struct ProductsTiling {
  AscendC::tiling::TCubeTiling cube;
  int way;
  bool a_is_transposed, b_is_transposed;
};
