// Runs the blocks of one launch, of which there may be more than threads.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/function_ref.h"
#include "machine/spaces.h"

namespace mco {

struct Grid {
  uint32_t block_count;
  uint64_t tiling_key;
  const Soc& soc;
  Group group;
  PerSpace<size_t> local_bytes;
  // A mixed block's cores wait for each other, and so hold their memories. Further blocks start when these have ended.
  uint32_t most_mixed_blocks = 64;
};

// Calls `kernel` once for each core of each block, which it finds in CurrentBlock(). Throws what the first failing core
// threw.
void RunBlocks(const Grid& grid, int threads, FunctionRef kernel);

// Whether this thread is running one.
bool InsideBlock();

}  // namespace mco
