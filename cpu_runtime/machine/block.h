// What a running kernel knows of its block, and of the core that it is on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/export.h"
#include "compute/atomic.h"
#include "machine/spaces.h"

namespace AscendC {
class TPipe;
}

namespace mco {

namespace checks {
class Core;
}

namespace compute {
struct Rows;
}

struct LocalMemory {
  uint8_t* data = nullptr;
  size_t bytes = 0;
};

// On a device, it holds whatever the last kernel left there until it is set.
struct OptionalRegister {
  uint64_t bits = 0;
  bool is_set = false;
};

// What a cube core's Set calls leave for later instructions.
struct CubeRegisters {
  OptionalRegister feature_map, padding, batch, scale;
  const uint8_t* scales = nullptr;  // one for each column, in the Fixpipe buffer
  bool rounds_to_hf32 = false, hf32_ties_away = false;
};

struct Block {
  uint32_t index = 0, count = 0;
  uint64_t tiling_key = 0;
  const Soc* soc = nullptr;
  Group group;
  uint32_t number = 0;  // of the core, in the whole launch
  CoreKind core = CoreKind::kVector;
  PerSpace<LocalMemory> memories;
  // Kept for the layers that know what they are.
  AscendC::TPipe* pipe = nullptr;
  checks::Core* checker = nullptr;
  const void* stack_top = nullptr;  // above the kernel's frames
  uint8_t* workspace = nullptr;
  bool takes_only_counts = false;  // while a twin lends tensors that may be shorter than a repeat
  // The core's registers.
  uint16_t merged_counts[4] = {};
  uint64_t mask[2] = {~uint64_t{0}, ~uint64_t{0}};
  bool mask_counts_elements = false;
  uint8_t compare_mask[16] = {}, compare_garbage[16] = {};
  uint32_t last_sum = 0, last_extreme = 0, last_extreme_index = 0;  // as the bits of an element
  OptionalRegister deq_scale = {}, pad_value = {};
  CubeRegisters cube = {};
  Atomic atomic = Atomic::kNone;
  // In the type that was set with `atomic`, whatever the type of the tensors.
  void (*combine)(void* target, const void* source, const compute::Rows& rows) = nullptr;
};

MCO_EXPORT Block& CurrentBlock();

// Cores signal each other on channels. A core's nth Await on a channel waits for the nth Post of `posters` cores.
// Both return a number for that meeting, but Await returns 0 if it would wait for ever.
MCO_EXPORT uint64_t Post(uint32_t channel);
MCO_EXPORT uint64_t Await(uint32_t channel, uint32_t posters);

// The same for a flag of machine/cross_core_flags.h, whose waiter does not say who sets it.
struct PostedFlag {
  uint64_t meeting;
  size_t highest_count;  // of the counters that it has raised
};
MCO_EXPORT PostedFlag PostFlag(int mode, uint32_t id);
MCO_EXPORT uint64_t AwaitFlag(uint32_t id);

// Gives the other cores a turn.
MCO_EXPORT void Yield();

// Since some time in the past.
MCO_EXPORT int64_t Nanoseconds();

// Held around an atomic copy.
MCO_EXPORT void LockGlobalMemory();
MCO_EXPORT void UnlockGlobalMemory();

}  // namespace mco
