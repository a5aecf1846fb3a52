// The core's caches.
#pragma once

#include "ascendc/basic/tensor.h"

namespace AscendC {

// Scalar writes to global memory stay in the core's cache until this, or until the kernel ends.
enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine kLines, DcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid([[maybe_unused]] const GlobalTensor<T>& tensor) {
  MCO_CHECK(CleanCache(kLines == CacheLine::SINGLE_CACHE_LINE ? tensor.Data() : nullptr));
}

// The Unified Buffer has no cache here.
template <typename T, CacheLine, DcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>&) {}

template <typename T>
T ReadGmByPassDCache(const T* address, MCO_SITE) {
  return mco::GlobalAt<T>(address).GetValue(0, site);
}

template <typename T>
void WriteGmByPassDCache(T* address, T value, MCO_SITE) {
  mco::GlobalAt<T>(address).SetValue(0, value, site);
  MCO_CHECK(CleanCache(address));
}

// Hints, which change no result.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T) {}
inline void ICachePreLoad(int64_t) {}
#define PRELOAD(length) AscendC::ICachePreLoad(length)
inline int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC
