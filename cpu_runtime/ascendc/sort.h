// Sorting and merging, in the 910B's layout of 8-byte records. Always descending, and ties keep their order.
#pragma once

#include "ascendc/tensor.h"
#include "compute/merge.h"
#include "compute/sort.h"

namespace mco {

constexpr size_t kRecordsPerRepeat = 32;

template <typename T>
MCO_INLINE compute::Record* Records(const AscendC::LocalTensor<T>& tensor) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, half>, "scores are half or float");
  return reinterpret_cast<compute::Record*>(tensor.Data());
}

}  // namespace mco

namespace AscendC {

// Sorts each run of 32 on its own.
template <typename T>
inline void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                   int32_t repeats) {
  for (int32_t repeat = 0; repeat < repeats; ++repeat) {
    const size_t at = repeat * mco::kRecordsPerRepeat;
    mco::compute::Sort(mco::Records(dst) + at, scores.Data() + at, indices.Data() + at, mco::kRecordsPerRepeat,
                       nullptr);
  }
}

// The 910B sorts plain scores, so there is nothing to prepare.
template <typename T>
MCO_INLINE void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t) {
  concat = src;
}

template <typename T, bool kFullSort>
MCO_INLINE void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& indices,
                     LocalTensor<T>& tmp, int32_t repeats) {
  if constexpr (kFullSort) {
    const size_t count = repeats > 0 ? repeats * mco::kRecordsPerRepeat : 0;
    mco::compute::Sort(mco::Records(dst), concat.Data(), indices.Data(), count, mco::Records(tmp));
  } else {
    Sort32(dst, concat, indices, repeats);
  }
}

template <typename T>
MCO_INLINE void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                        const LocalTensor<T>& sorted, int32_t repeats) {
  const size_t count = repeats > 0 ? repeats * mco::kRecordsPerRepeat : 0;
  mco::compute::SplitRecords(scores.Data(), indices.Data(), mco::Records(sorted), count);
}

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t lengths[4], bool stop_early, uint16_t valid_bits, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stop_early),
        validBit(valid_bits),
        repeatTimes(repeats) {}

  uint16_t elementLengths[4] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0, repeatTimes = 1;
};

template <typename T>
inline void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  uint16_t lengths[4];
  size_t total = 0;
  for (int list = 0; list < 4; ++list) {
    lengths[list] = params.validBit >> list & 1 ? params.elementLengths[list] : 0;
    total += lengths[list];
  }
  for (size_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    const size_t at = repeat * total;
    const mco::compute::Record* const lists[4] = {mco::Records(src.src1) + at, mco::Records(src.src2) + at,
                                                  mco::Records(src.src3) + at, mco::Records(src.src4) + at};
    mco::compute::Merge<T>(mco::Records(dst) + at, lists, lengths, params.ifExhaustedSuspension,
                           mco::CurrentBlock().merged_counts);
  }
}

// How many records each list gave to the last MrgSort.
inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
  const uint16_t* counts = mco::CurrentBlock().merged_counts;
  first = counts[0];
  second = counts[1];
  third = counts[2];
  fourth = counts[3];
}

}  // namespace AscendC
