// Constants that kernels take from CANN's headers. Most are on no page of its reference.
#pragma once

#include <cstdint>

#include "base/compiled_soc.h"

namespace AscendC {

constexpr uint32_t ONE_BLK_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint32_t TOTAL_UB_SIZE = mco::kArchitecture.memory_bytes.ub;
constexpr uint32_t TMP_UB_SIZE = 8 << 10, TOTAL_VEC_LOCAL_SIZE = TOTAL_UB_SIZE - TMP_UB_SIZE;

constexpr uint32_t TOTAL_L1_SIZE = mco::kArchitecture.memory_bytes.l1,
                   TOTAL_L0C_SIZE = mco::kArchitecture.memory_bytes.l0_c;
constexpr uint32_t TOTAL_L0A_SIZE = mco::kArchitecture.memory_bytes.l0_a,
                   TOTAL_L0B_SIZE = mco::kArchitecture.memory_bytes.l0_b;

constexpr uint8_t MAX_REPEAT_TIMES = 255;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLOCK_SIZE = 256, DEFAULT_C0_SIZE = 32;
constexpr uint8_t DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint64_t FULL_MASK = ~uint64_t{0}, MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {};

constexpr int32_t ONE_BYTE_BIT_SIZE = 8, B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr int32_t B8_DATA_NUM_PER_BLOCK = 32, B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B8_DATA_NUM_PER_REPEAT = 256, B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr int32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8, ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64;

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16, K_MAX_DIM = 8, BRCB_BROADCAST_NUMBER = 8;

constexpr uint32_t F32_INF = 0x7f800000, F32_NEG_INF = 0xff800000, F32_NAN = 0x7fc00000;
constexpr float PI = 3.14159265358979323846f;

}  // namespace AscendC
