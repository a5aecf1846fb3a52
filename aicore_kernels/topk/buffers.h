// TopK's tensors in the Unified Buffer, apart from its queues.
#pragma once

#include "common/records.h"
#include "topk/tiling.h"

namespace kernels {

struct TopKBuffers {
  uint32_t tile_length;
  // Constant.
  LocalTensor<int32_t> positions;  // 0, 1, 2, ...
  LocalTensor<int32_t> sign_bits;  // only the top bit set
  // For one tile.
  LocalTensor<float> tile_keys;
  LocalTensor<uint8_t> mask;
  // Two tiles long each, and all of `scratch` together.
  LocalTensor<float> keys, records, spare;
  LocalTensor<int32_t> indices;
  LocalTensor<uint8_t> scratch;
  uint32_t scratch_bytes;

  __aicore__ inline void Init(TPipe& pipe, const TopKTiling& tiling) {
    const uint32_t length = tile_length = tiling.tile_length;
    scratch_bytes = kTopKScratchTensors * length * sizeof(float);
    pipe.InitBuffer(memory_, (3 + kTopKScratchTensors) * length * sizeof(float) + length / 8);
    const LocalTensor<float> floats = memory_.Get<float>();
    positions = floats.ReinterpretCast<int32_t>();
    sign_bits = positions[length];
    tile_keys = floats[2 * length];
    keys = floats[3 * length];
    indices = positions[5 * length];
    records = floats[7 * length];
    spare = floats[9 * length];
    scratch = keys.ReinterpretCast<uint8_t>();
    mask = floats[11 * length].ReinterpretCast<uint8_t>();

    const uint32_t used = Least(RoundUpTo(tiling.length, kRepeatLength), length);
    CreateVecIndex(positions, 0, used);
    Duplicate(sign_bits, static_cast<int32_t>(0x80000000), used);
  }

 private:
  TBuf<TPosition::VECCALC> memory_;
};

}  // namespace kernels
