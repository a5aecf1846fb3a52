// What the host tells the kernel.
#pragma once

#include "common/row_tiling.h"

struct MyOpTiling {
  RowTiling rows;  // of the output
  uint32_t source_length;
};
