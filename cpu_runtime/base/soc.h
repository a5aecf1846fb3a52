// The form in which base/targets.h describes a SoC.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/capabilities.h"

namespace mco {

// Host code names more of them than have a description here.
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND910_93,
  ASCEND950,
  ASCEND910_95,
  ASCEND910_55,
  ASCEND310,
  ASCEND610,
  AS31XM1,
  MC62CM12A,
  KIRINX90,
  KIRIN9030,
  RESERVED_VERSION = 99999
};

// A row of a table, which ends with an empty one. Both are words with spaces between them.
struct Support {
  const char *names, *takes;
};

struct MemorySizes {
  size_t ub, l1, l0_a, l0_b, l0_c, l2, global, fixpipe, bias_table;
};

// What the variants of a SoC share.
struct Architecture {
  int ai_core, npu_arch;  // the numbers by which the vendor's compiler knows it
  SocVersion version;
  const Support *calls, *casts;
  MemorySizes memory_bytes;
  Capabilities capabilities;
};

struct Soc : Architecture {
  const char* name;
  uint32_t vector_cores, cube_cores;
};

}  // namespace mco
