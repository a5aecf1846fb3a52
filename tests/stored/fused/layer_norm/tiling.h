// What the host tells the kernel.
#pragma once

#include "common/view_tiling.h"

struct LayerNormCustomTiling {
  ViewTiling<4> views;
  float eps;
};
