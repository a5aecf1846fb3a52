// What the host tells AddRmsNorm and its gradient.
#pragma once

#include "common/row_tiling.h"

struct AddRmsNormTiling {
  RowTiling rows;
  float eps;
};
