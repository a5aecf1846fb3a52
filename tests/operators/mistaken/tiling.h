#pragma once

#include <stdint.h>

struct MistakenTiling {
  uint32_t rows, columns, mistake;
};
