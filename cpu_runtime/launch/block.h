// What a running kernel knows of the block that it is.
#pragma once

#include <cstddef>
#include <cstdint>

#include "launch/export.h"

namespace AscendC {
class TPipe;
}

namespace mco {

struct Block {
  uint32_t index = 0, count = 0;
  uint64_t tiling_key = 0;
  uint8_t* ub = nullptr;
  size_t ub_bytes = 0;
  AscendC::TPipe* pipe = nullptr;
  uint16_t merged_counts[4] = {};  // for GetMrgSortResult
};

MCO_EXPORT Block& CurrentBlock();

// Ends the launch with a message in printf's format.
[[noreturn]] MCO_EXPORT void FailBlock(const char* format, ...) __attribute__((format(printf, 1, 2), cold));

// Suspends this block until every block has called it.
MCO_EXPORT void WaitForAllBlocks();

}  // namespace mco
