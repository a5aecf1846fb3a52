// The keywords, types and macros that the device's compiler has built in.
#pragma once

#include <stdint.h>

#include "ascendc/basic/constants.h"
#include "ascendc/basic/half_literal.h"
#include "ascendc/basic/tiling.h"
#include "compute/elements.h"
#include "machine/block.h"
#include "machine/positions.h"

// The toolchain has its own for an entry that is named like a function of the C library.
#ifndef __global__
#define __global__
#endif
#define __aicore__
#define __gm__
#define __ubuf__
#define __local_mem__
#define __vector__
#define __cube__
#define __kfc_workspace__
#define __mix__(cube_cores, vector_cores)
#define __host__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __forceinline__ inline
#define GM_ADDR uint8_t*

using half = mco::Half;
using bfloat16_t = mco::Bfloat;
using float32_t = float;
#define __bf16 bfloat16_t  // newer compilers have a type of their own by this name

namespace mco {

// A kernel that uses cube cores is compiled once for each kind of core.
#ifdef __DAV_C220_CUBE__
constexpr CoreKind kCoreKind = CoreKind::kCube;
#else
constexpr CoreKind kCoreKind = CoreKind::kVector;
#endif
constexpr bool kIsCubeCore = kCoreKind == CoreKind::kCube;

}  // namespace mco

#define ASCEND_IS_AIV constexpr(!mco::kIsCubeCore)
#define ASCEND_IS_AIC constexpr(mco::kIsCubeCore)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

// What ORIG_DTYPE_X is compared with, also in #if.
#ifndef MCO_HAS_HOST_TYPES
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_BF16 27
#define DT_INT4 29
#endif

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

// What the toolchain leaves of kernel<<<...>>>(arguments) in a launcher, which is never run.
#define McoLaunch(...) static_cast<void>(0)

// In a namespace, so that an entry may have one of these names.
namespace mco::builtins {

using float16_t = half;

inline int64_t get_block_idx() { return CurrentBlock().index; }
inline int64_t get_block_num() { return CurrentBlock().count; }
inline int64_t get_subblockid() { return CurrentBlock().group.PlaceOf(CurrentBlock().number); }
inline int64_t get_subblockdim() { return CurrentBlock().group.CountOf(kCoreKind); }

// A variable of the compiler's. Kernels also give these names to their own, so they cannot be macros.
template <int64_t (*kRead)()>
struct Variable {
  operator int64_t() const { return kRead(); }
};
inline constexpr Variable<get_block_idx> block_idx;
inline constexpr Variable<get_block_num> block_num;

// Templates, so that <cmath> may be included too.
template <typename T, typename = std::enable_if_t<kIsFloating<T> || std::is_same_v<T, double>>>
T sqrt(T x) {
  if constexpr (kIsFloating<T>) return __builtin_sqrtf(x);
  return __builtin_sqrt(x);
}

template <typename T, typename = std::enable_if_t<kIsFloating<T> || std::is_arithmetic_v<T>>>
T abs(T x) {
  return x <= T(0) ? T(T(0) - x) : x;
}

}  // namespace mco::builtins

using namespace mco::builtins;

template <typename T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <typename T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}

namespace AscendC {

using int4b_t = mco::Int4;

constexpr int32_t MIX = 0, AIC = 1, AIV = 2, g_coreType = mco::kIsCubeCore ? AIC : AIV;

// It counts the cores of this kind.
inline int64_t GetBlockIdx() {
  const mco::Block& block = mco::CurrentBlock();
  return block.group.size() == 1 ? block.index : block.index * get_subblockdim() + get_subblockid();
}
inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

// The runtime needs no workspace of its own.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return workspace; }
inline void SetSysWorkspace(uint8_t* workspace) { mco::CurrentBlock().workspace = workspace; }
inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkspace(workspace); }

// Never null, since kernels take that for a failure and return.
inline uint8_t* GetSysWorkSpacePtr() {
  static uint8_t no_workspace;
  uint8_t* const workspace = mco::CurrentBlock().workspace;
  return workspace != nullptr ? workspace : &no_workspace;
}

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType kEngine, auto kFunction, typename... Arguments>
void Async([[maybe_unused]] Arguments... arguments) {
  if constexpr (static_cast<int32_t>(kEngine) == g_coreType) kFunction(arguments...);
}

constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple) { return DivCeil(value, multiple) * multiple; }

template <typename T>
constexpr int32_t GetBitSize() {
  return mco::kBitsOf<T>;
}

inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }

}  // namespace AscendC

namespace tik2 = AscendC;
using AscendC::GetSysWorkSpacePtr;

namespace mco {

constexpr size_t WholeBlockBytes(size_t bytes) {
  return (bytes + AscendC::ONE_BLK_SIZE - 1) / AscendC::ONE_BLK_SIZE * AscendC::ONE_BLK_SIZE;
}

}  // namespace mco
