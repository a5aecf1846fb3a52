// The keywords, types and macros that the device's compiler has built in.
#pragma once

#include "compute/elements.h"
#include "launch/block.h"

#define __global__
#define __aicore__
#define __gm__
#define __ubuf__
#define GM_ADDR uint8_t*

using half = mco::Half;
using bfloat16_t = mco::Bfloat;

#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(0)
#define REGISTER_TILING_DEFAULT(Struct) using McoTilingData = Struct
#define GET_TILING_DATA(name, address) McoTilingData name = mco::simd::Load<McoTilingData>(address)
#define TILING_KEY_IS(key) (mco::CurrentBlock().tiling_key == (key))

namespace AscendC {

constexpr uint32_t ONE_BLK_SIZE = 32;
constexpr uint32_t ONE_REPEAT_BYTE_SIZE = 256;

inline int64_t GetBlockIdx() { return mco::CurrentBlock().index; }
inline int64_t GetBlockNum() { return mco::CurrentBlock().count; }

template <typename A, typename B>
using IsSameType = std::is_same<A, B>;

}  // namespace AscendC

namespace mco {

constexpr size_t WholeBlockBytes(size_t bytes) {
  return (bytes + AscendC::ONE_BLK_SIZE - 1) / AscendC::ONE_BLK_SIZE * AscendC::ONE_BLK_SIZE;
}

}  // namespace mco
