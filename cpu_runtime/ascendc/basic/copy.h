// Copies between global memory and a core's own, and within those.
#pragma once

#include "ascendc/basic/cube_copies.h"
#include "ascendc/basic/elementwise.h"
#include "compute/rows.h"

#ifdef MCO_CHECKED
#include "ascendc/basic/copy_rules.h"
#include "checks/shortfalls.h"
#endif

enum pad_t { PAD_NONE };

namespace AscendC {

// For DataCopy, lengths and gaps are in blocks. For DataCopyPad, they are as in DataCopyExtParams.
struct DataCopyParams {
  DataCopyParams() = default;
  DataCopyParams(uint16_t count, uint16_t length, uint16_t source_gap, uint16_t target_gap)
      : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(target_gap) {}

  uint16_t blockCount = 1, blockLen = 0;
  union {
    uint16_t srcStride = 0, srcGap;
  };
  union {
    uint16_t dstStride = 0, dstGap;
  };
};

// A row's length is in bytes. The gaps between rows are in bytes in global memory, and in blocks in the Unified Buffer.
struct DataCopyExtParams {
  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t length, uint32_t source_gap, uint32_t target_gap, uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(target_gap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0, srcStride = 0, dstStride = 0, rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool is_pad, uint8_t left, uint8_t right, T value)
      : isPad(is_pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue = T();
};

// Its value is the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// Nothing in it applies to the cores that run here.
struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  DataCopyEnhancedParams(BlockMode mode, DeqScale scale = DeqScale::DEQ_NONE, uint64_t factor = 0,
                         uint8_t store_mode = 0, bool relu = false, pad_t pad_mode = PAD_NONE, uint64_t padding = 0)
      : blockMode(mode),
        deqScale(scale),
        deqValue(factor),
        sidStoreMode(store_mode),
        isRelu(relu),
        padMode(pad_mode),
        padValue(padding) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = PAD_NONE;
  uint64_t padValue = 0;
};

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
      : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}

  uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
};

}  // namespace AscendC

namespace mco {

// Whether any block of this library has asked for atomic copies. Kernels that never do pay one test.
inline bool uses_atomics = false;

inline void SetAtomic(Atomic atomic) {
  __atomic_store_n(&uses_atomics, true, __ATOMIC_RELAXED);
  CurrentBlock().atomic = atomic;
}

template <typename T>
void CombineAtomically(void* target, const void* source, const compute::Rows& rows) {
  LockGlobalMemory();
  compute::CombineRows(static_cast<T*>(target), static_cast<const T*>(source), rows, CurrentBlock().atomic);
  UnlockGlobalMemory();
}

template <typename T>
void SetAtomicType([[maybe_unused]] Use use) {
  MCO_CHECK(RequireSupport(use.site, use.name, kTypeName<T>));
  CurrentBlock().combine = CombineAtomically<T>;
}

template <typename T>
void SetAtomic(Use use, Atomic atomic) {
  SetAtomicType<T>(use);
  SetAtomic(atomic);
}

template <typename T>
MCO_INLINE void CopyRows([[maybe_unused]] Use use, const AscendC::LocalTensor<T>& dst,
                         const AscendC::GlobalTensor<T>& src, compute::Rows rows, bool is_in_blocks = false) {
  if (cube::TakesCopy(use, dst, src, rows, is_in_blocks)) return;
  MCO_CHECK(CopyRows(use, Pipe::kMte2, dst, src, rows));
  compute::CopyRows(dst.Data(), src.Data(), rows);
}

template <typename T>
MCO_INLINE void CopyRows([[maybe_unused]] Use use, const AscendC::LocalTensor<T>& dst,
                         const AscendC::LocalTensor<T>& src, compute::Rows rows, bool is_in_blocks = false) {
  if (cube::TakesCopy(use, dst, src, rows, is_in_blocks)) return;
  MCO_CHECK(RequireSupport(use.site, "DataCopy(UB-to-UB)", kTypeName<T>));
  MCO_CHECK(CopyRows(use, Pipe::kVector, dst, src, rows));
  compute::CopyRows(dst.Data(), src.Data(), rows);
}

template <typename T>
MCO_INLINE void CopyRows([[maybe_unused]] Use use, const AscendC::GlobalTensor<T>& dst,
                         const AscendC::LocalTensor<T>& src, compute::Rows rows, bool is_in_blocks = false) {
  if (cube::TakesCopy(use, dst, src, rows, is_in_blocks)) return;
  MCO_CHECK(CopyRows(use, Pipe::kMte3, dst, src, rows));
  if (__atomic_load_n(&uses_atomics, __ATOMIC_RELAXED) && CurrentBlock().atomic != Atomic::kNone) {
    if (CurrentBlock().combine == nullptr) {
      Report(use.site, Kind::kUninitialised, "Call SetAtomicType", "%s is atomic, in a type that is not set", use.name);
    }
    return CurrentBlock().combine(dst.Data(), src.Data(), rows);
  }
  compute::CopyRows(dst.Data(), src.Data(), rows);
}

template <typename T, typename Params>
MCO_INLINE void CopyInPadded([[maybe_unused]] Site site, const AscendC::LocalTensor<T>& dst,
                             const AscendC::GlobalTensor<T>& src, const Params& params,
                             AscendC::DataCopyPadExtParams<T> padding) {
  if (cube::TakesCopy({"DataCopyPad", site}, dst, src, {})) return;
  if (registers_are_read && !padding.isPad && CurrentBlock().pad_value.is_set) {
    padding = {true, padding.leftPadding, padding.rightPadding, simd::Load<T>(&CurrentBlock().pad_value.bits)};
  }
  const size_t length = params.blockLen / sizeof(T), left = padding.leftPadding;
  const size_t padded = WholeBlockBytes((left + length + padding.rightPadding) * sizeof(T)) / sizeof(T);
  const compute::Rows rows{params.blockLen == 0 ? 0u : params.blockCount, params.blockLen,
                           padded * sizeof(T) + size_t{params.dstStride} * AscendC::ONE_BLK_SIZE,
                           size_t{params.blockLen} + params.srcStride};
  const bool has_padding = left + padding.rightPadding > 0;
  MCO_CHECK(CopyInPadded(site, dst, src, rows, padding, padded));
  for (size_t row = 0; row < rows.count && padded != length && (padding.isPad || !has_padding); ++row) {
    T* const target = dst.Data() + row * rows.target_pitch / sizeof(T);
    const auto* source = reinterpret_cast<const uint8_t*>(src.Data()) + row * rows.source_pitch;
    const T filler = has_padding ? padding.paddingValue : simd::Load<T>(source);
    compute::Fill(target, left, filler);
    compute::Fill(target + left + length, padded - left - length, filler);
  }
  compute::CopyRows(dst.Data() + left, src.Data(), rows);
}

MCO_INLINE compute::Rows RowsOfBlocks(const AscendC::DataCopyParams& params) {
  const size_t block = AscendC::ONE_BLK_SIZE, bytes = params.blockLen * block;
  return {params.blockCount, bytes, bytes + params.dstStride * block, bytes + params.srcStride * block};
}

template <typename Params>
MCO_INLINE compute::Rows RowsOut(const Params& params) {
  return {params.blockCount, params.blockLen, size_t{params.blockLen} + params.dstStride,
          WholeBlockBytes(params.blockLen) + size_t{params.srcStride} * AscendC::ONE_BLK_SIZE};
}

}  // namespace mco

namespace AscendC {

// With a count, what does not fill a block is left out, as on the device, and an int4b_t counts as a byte.
#define MCO_DATA_COPY(Target, Source)                                                                        \
  template <typename T>                                                                                      \
  MCO_INLINE void DataCopy(const Target<T>& dst, const Source<T>& src, uint32_t count, MCO_SITE) {           \
    MCO_CHECK(NoteShortfall(site, dst.Data(), count * sizeof(T)));                                           \
    mco::CopyRows({"DataCopy", site}, dst, src, {1, count * sizeof(T) / ONE_BLK_SIZE * ONE_BLK_SIZE, 0, 0}); \
  }                                                                                                          \
  template <typename T>                                                                                      \
  void DataCopy(const Target<T>& dst, const Source<T>& src, const DataCopyParams& params,                    \
                const DataCopyEnhancedParams& = {}, MCO_SITE) {                                              \
    mco::CopyRows({"DataCopy", site}, dst, src, mco::RowsOfBlocks(params), true);                            \
  }

MCO_DATA_COPY(LocalTensor, GlobalTensor)
MCO_DATA_COPY(GlobalTensor, LocalTensor)
MCO_DATA_COPY(LocalTensor, LocalTensor)
#undef MCO_DATA_COPY

// For a DataCopyPad that has padding, and whose isPad is false.
template <typename T, TPosition = TPosition::MAX>
void SetPadValue(T value, MCO_SITE) {
  MCO_CHECK(RequireSupport(site, "SetPadValue"));
  mco::Registers<T>().pad_value = {mco::BitCast<mco::BitsOf<T>>(value), true};
}

template <typename T>
MCO_INLINE void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                            const DataCopyPadExtParams<T>& padding, MCO_SITE) {
  mco::CopyInPadded(site, dst, src, params, padding);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& padding, MCO_SITE) {
  const T value = mco::simd::Load<T>(&padding.paddingValue);
  mco::CopyInPadded(site, dst, src, params, {padding.isPad, padding.leftPadding, padding.rightPadding, value});
}

template <typename T>
MCO_INLINE void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                            MCO_SITE) {
  mco::CopyRows({"DataCopyPad", site}, dst, src, mco::RowsOut(params));
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, MCO_SITE) {
  mco::CopyRows({"DataCopyPad", site}, dst, src, mco::RowsOut(params));
}

template <typename T, bool kSetMask = true>
void Copy(const LocalTensor<T>& target, const LocalTensor<T>& source, mco::Mask mask, int64_t count,
          const CopyRepeatParams& params, MCO_SITE) {
  const mco::Strided<T> dst{target, params.dstStride, params.dstRepeatSize};
  const mco::Strided<T> src{source, params.srcStride, params.srcRepeatSize};
  const mco::Repeats repeats = mco::RepeatsOf({"Copy", site}, mco::SetsMask<kSetMask>(), mask, count, dst, src);
  MCO_CHECK(Elementwise({"Copy", site}, repeats, dst, src));
  repeats.ForEachRun([&](mco::Run run) {
    std::memmove(static_cast<void*>(mco::At(dst, run)), mco::At(src, run), run.count * sizeof(T));
  });
}

// Later copies to global memory combine with what is there.
template <typename T>
void SetAtomicAdd(MCO_SITE) {
  mco::SetAtomic<T>({"SetAtomicAdd", site}, mco::Atomic::kAdd);
}

template <typename T>
void SetAtomicMax(MCO_SITE) {
  mco::SetAtomic<T>({"SetAtomicMax", site}, mco::Atomic::kMax);
}

template <typename T>
void SetAtomicMin(MCO_SITE) {
  mco::SetAtomic<T>({"SetAtomicMin", site}, mco::Atomic::kMin);
}

template <typename T>
void SetAtomicType(MCO_SITE) {
  mco::SetAtomicType<T>({"SetAtomicType", site});
}

inline void SetAtomicNone() { mco::CurrentBlock().atomic = mco::Atomic::kNone; }

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, T value, MCO_SITE) {
  if (mco::kIsCubeCore) return mco::cube::Skip({"InitGlobalMemory", site});
  MCO_CHECK(FillGlobal(site, dst, count, value));
  for (uint64_t at = 0; at < count; ++at) dst.Data()[at] = value;
}

template <typename T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t count, std::common_type_t<T> value = 0, MCO_SITE) {
  InitGlobalMemory(dst, count, value, site);
}

}  // namespace AscendC
