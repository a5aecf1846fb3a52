// Copies between global memory and the Unified Buffer.
#pragma once

#include "ascendc/tensor.h"
#include "compute/map.h"

namespace AscendC {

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

}  // namespace AscendC

namespace mco {

// As on the device, what does not fill a block is left out.
template <typename T>
MCO_INLINE void CopyWholeBlocks(T* target, const T* source, uint32_t count) {
  std::memmove(target, source, count * sizeof(T) / AscendC::ONE_BLK_SIZE * AscendC::ONE_BLK_SIZE);
}

}  // namespace mco

namespace AscendC {

template <typename T>
MCO_INLINE void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count) {
  mco::CopyWholeBlocks(dst.Data(), src.Data(), count);
}

template <typename T>
MCO_INLINE void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  mco::CopyWholeBlocks(dst.Data(), src.Data(), count);
}

template <typename T>
MCO_INLINE void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  mco::CopyWholeBlocks(dst.Data(), src.Data(), count);
}

template <typename T>
MCO_INLINE void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& rows,
                            const DataCopyPadExtParams<T>& padding) {
  const size_t length = rows.blockLen / sizeof(T), left = padding.leftPadding;
  const size_t padded = mco::WholeBlockBytes((left + length + padding.rightPadding) * sizeof(T)) / sizeof(T);
  const bool has_padding = left + padding.rightPadding > 0;
  T* target = dst.Data();
  const auto* source = reinterpret_cast<const uint8_t*>(src.Data());
  for (uint32_t row = 0; row < rows.blockCount && length > 0; ++row) {
    if (padded != length && (padding.isPad || !has_padding)) {
      const T filler = has_padding ? padding.paddingValue : mco::simd::Load<T>(source);
      mco::compute::Fill(target, left, filler);
      mco::compute::Fill(target + left + length, padded - left - length, filler);
    }
    std::memcpy(static_cast<void*>(target + left), source, rows.blockLen);
    target += padded + size_t{rows.dstStride} * ONE_BLK_SIZE / sizeof(T);
    source += size_t{rows.blockLen} + rows.srcStride;
  }
}

template <typename T>
MCO_INLINE void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& rows) {
  auto* target = reinterpret_cast<uint8_t*>(dst.Data());
  const auto* source = reinterpret_cast<const uint8_t*>(src.Data());
  for (uint32_t row = 0; row < rows.blockCount; ++row) {
    std::memcpy(target, source, rows.blockLen);
    target += size_t{rows.blockLen} + rows.dstStride;
    source += mco::WholeBlockBytes(rows.blockLen) + size_t{rows.srcStride} * ONE_BLK_SIZE;
  }
}

}  // namespace AscendC
