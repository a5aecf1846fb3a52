// What differs between an operator's libraries. It is compiled with the kernel, so that they can share the host code.
#pragma once

#include <cstdint>

#include "base/finding.h"
#include "machine/group.h"

namespace mco {

struct Variant {
  const int* types;  // the ge::DataType of each input, and then of each output
  const char* soc;
  bool strict;
  const Waiver* waivers;
  const CubeSide* cube_side;
};

extern const Variant kVariant;

void RunKernel(uint8_t* const* arguments);

}  // namespace mco
