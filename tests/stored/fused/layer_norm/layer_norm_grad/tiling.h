// What the host tells the kernel.
#pragma once

#include "common/view_tiling.h"

struct LayerNormGradCustomTiling {
  ViewTiling<7> views;
  float eps;
};
