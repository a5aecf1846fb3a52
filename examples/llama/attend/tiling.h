// What the host tells the kernel.
#pragma once

#include <cstdint>

struct AttendCustomTiling {
  uint32_t token_count, query_heads, key_heads, head_size;
  uint32_t context, pitch;  // the cache's rows for each head, and their length
  float scale;
};
