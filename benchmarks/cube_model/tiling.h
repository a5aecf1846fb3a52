#pragma once

#include "kernel_tiling/kernel_tiling.h"

enum Way { kNorm, kMdl, kFromVectorCores };  // the tiling key

struct ProductTiling {
  AscendC::tiling::TCubeTiling cube;
  bool b_lies_along_k;
};
