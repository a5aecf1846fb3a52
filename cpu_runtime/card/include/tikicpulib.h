// The CPU-debug form of a launch.
#pragma once

#include "card/launch.h"
#include "kernel_operator.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE };

namespace AscendC {

inline void* GmAlloc(size_t bytes) { return mco::card::AllocateShared(bytes); }
inline void GmFree(void* address) { mco::card::FreeShared(address); }
inline void SetKernelMode(KernelMode mode) {
  mco::card::SetDebugGroup(
      {mode != KernelMode::AIV_MODE, mode == KernelMode::MIX_MODE ? 2u : mode == KernelMode::AIV_MODE});
}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) mco::card::SetDebugTilingKey(key)
#define ICPU_RUN_KF(kernel, blocks, ...) MCO_LAUNCHER(true, kernel).On(blocks)(__VA_ARGS__)
