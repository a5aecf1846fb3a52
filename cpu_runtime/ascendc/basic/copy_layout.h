// Copies that change the layout. On a vector core they are loops over plain copies, on the device too.
#pragma once

#include "ascendc/basic/copy.h"

namespace AscendC {

// Strides in the source, and between matrices, are in elements. The others are in blocks.
struct Nd2NzParams {
  Nd2NzParams() = default;
  Nd2NzParams(uint16_t count, uint16_t rows, uint16_t columns, uint16_t src_matrix, uint16_t src_row,
              uint16_t dst_column, uint16_t dst_row, uint16_t dst_matrix)
      : ndNum(count),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix),
        srcDValue(src_row),
        dstNzC0Stride(dst_column),
        dstNzNStride(dst_row),
        dstNzMatrixStride(dst_matrix) {}

  uint16_t ndNum = 0, nValue = 0, dValue = 0, srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;
};

// Each row is cut into blocks, and the last is filled up with zeros.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params, MCO_SITE) {
  constexpr uint32_t kPerBlock = ONE_BLK_SIZE / sizeof(T);
  const mco::Use use{"DataCopy", site};
  if constexpr (mco::kIsCubeCore) {
    return mco::cube::CopyAsNz(use, mco::cube::Untyped("dst", dst), mco::cube::Untyped("src", src), params);
  }
  if (mco::cube::TakesCopy(use, dst, src, {})) return;
  MCO_CHECK(RequireSupport(site, "DataCopy(ND-to-NZ)", mco::kTypeName<T>));
  MCO_CHECK(RequireWithin(use, "ndNum", params.ndNum, 0, 4095));
  MCO_CHECK(RequireWithin(use, "nValue", params.nValue, 0, 16384));
  MCO_CHECK(RequireWithin(use, "dstNzC0Stride", params.dstNzC0Stride, 1, 16384));
  MCO_CHECK(RequireWithin(use, "dstNzNStride", params.dstNzNStride, 1, 16384));
  const uint32_t blocks = params.dValue / kPerBlock, rest = params.dValue % kPerBlock;
  for (uint32_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (uint32_t row = 0; row < params.nValue; ++row) {
      const LocalTensor<T> to = dst[matrix * params.dstNzMatrixStride + row * params.dstNzNStride * kPerBlock];
      const GlobalTensor<T> from = src[matrix * params.srcNdMatrixStride + row * params.srcDValue];
      mco::CopyRows(use, to, from, {blocks, ONE_BLK_SIZE, params.dstNzC0Stride * ONE_BLK_SIZE, ONE_BLK_SIZE});
      if (rest == 0) continue;
      DataCopyPad(to[blocks * params.dstNzC0Stride * kPerBlock], from[blocks * kPerBlock],
                  DataCopyExtParams(1, rest * sizeof(T), 0, 0, 0),
                  DataCopyPadExtParams<T>(true, 0, kPerBlock - rest, T()), site);
    }
  }
}

// Strides in the source are in 256 elements between matrices, and in 16 between columns. The others are in elements.
struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  Nz2NdParamsFull(uint16_t count, uint16_t rows, uint16_t columns, uint16_t src_matrix, uint16_t src_column,
                  uint16_t dst_row, uint16_t dst_matrix)
      : ndNum(count),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix),
        srcNStride(src_column),
        dstDStride(dst_row),
        dstNdMatrixStride(dst_matrix) {}

  uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0;
  uint16_t dstDStride = 0, dstNdMatrixStride = 1;
};

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params, MCO_SITE) {
  constexpr uint32_t kWidth = 16, kBytes = kWidth * sizeof(T);
  const mco::Use use{"DataCopy", site};
  MCO_CHECK(RequireSupport(site, "DataCopy(NZ-to-ND)", mco::kTypeName<T>));
  MCO_CHECK(RequireWithin(use, "ndNum", params.ndNum, 0, 4095));
  MCO_CHECK(RequireWithin(use, "nValue", params.nValue, 1, 8192));
  MCO_CHECK(RequireWithin(use, "dValue", params.dValue, 1, 8192));
  MCO_CHECK(RequireWithin(use, "the remainder of dValue over 16", params.dValue % kWidth, 0, 0));
  for (uint32_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (uint32_t row = 0; row < params.nValue; ++row) {
      mco::CopyRows(use, dst[matrix * params.dstNdMatrixStride + row * params.dstDStride],
                    src[(matrix * params.srcNdMatrixStride * kWidth + row) * kWidth],
                    {params.dValue / kWidth, kBytes, kBytes, params.srcNStride * kBytes});
    }
  }
}

// One dimension, the innermost first. From startIndex to endIndex, bursts alternate with gaps of `stride` elements.
// A burst is burstLen blocks in the innermost dimension, and one element in the others.
struct SliceInfo {
  SliceInfo() = default;
  SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t burst, uint32_t size = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(burst), shapeValue(size) {}

  uint32_t startIndex = 0, endIndex = ONE_BLK_SIZE - 1, stride = 0, burstLen = ONE_BLK_SIZE, shapeValue = 0;
};

}  // namespace AscendC

namespace mco {

class Slices {
 public:
  template <typename T, typename Size>
  Slices(Site site, const View<T, Size>& tensor, const AscendC::SliceInfo* infos, uint32_t rank) : rank_(rank) {
    if (rank < 1 || rank > AscendC::K_MAX_DIM) {
      Report(site, Kind::kLimit, "", "DataCopy got slices of %u dimensions, and takes 1 to 8", rank);
    }
    size_t pitch = 1;
    for (uint32_t axis = 0; axis < rank; ++axis) {
      const AscendC::SliceInfo& info = infos[axis];
      const size_t burst = axis == 0 ? CountIn<T>(size_t{info.burstLen} * AscendC::ONE_BLK_SIZE) : info.burstLen;
      const size_t period = burst + info.stride, span = size_t{info.endIndex} - info.startIndex + 1 + info.stride;
      if (burst == 0 || (axis > 0 && burst != 1) || info.endIndex < info.startIndex || span % period != 0) {
        Report(site, Kind::kLimit, "End it with a whole burst, whose length is 1 beyond the first dimension",
               "DataCopy got a slice that is not whole bursts in dimension %u", axis);
      }
      axes_[axis] = {span / period, period * pitch};
      start_ += info.startIndex * pitch;
      count_ *= span / period;
      // Older kernels give the sizes with SetShapeInfo.
      pitch *= info.shapeValue != 0 ? info.shapeValue : tensor.GetShapeInfo().shape[axis];
    }
  }

  size_t count() const { return count_; }

  size_t OffsetOf(size_t burst) const {
    size_t offset = start_;
    for (uint32_t axis = 0; axis < rank_; burst /= axes_[axis++].count) {
      offset += burst % axes_[axis].count * axes_[axis].pitch;
    }
    return offset;
  }

 private:
  struct {
    size_t count, pitch;
  } axes_[AscendC::K_MAX_DIM];
  size_t rank_, start_ = 0, count_ = 1;
};

template <typename Target, typename Source>
void CopySlices(Site site, const Target& dst, const Source& src, const AscendC::SliceInfo* dst_infos,
                const AscendC::SliceInfo* src_infos, uint32_t rank) {
  MCO_CHECK(RequireSupport(site, "DataCopy(slices)", kTypeName<typename Target::PrimType>));
  const Slices to(site, dst, dst_infos, rank), from(site, src, src_infos, rank);
  if (to.count() != from.count() || dst_infos[0].burstLen != src_infos[0].burstLen) {
    Report(site, Kind::kLimit, "", "DataCopy got slices of dst and src whose bursts differ in number or in length");
  }
  for (size_t burst = 0; burst < from.count(); ++burst) {
    CopyRows({"DataCopy", site}, dst[to.OffsetOf(burst)], src[from.OffsetOf(burst)],
             {1, size_t{src_infos[0].burstLen} * AscendC::ONE_BLK_SIZE, 0, 0});
  }
}

}  // namespace mco

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo* dst_slices,
              const SliceInfo* src_slices, uint32_t rank = 1, MCO_SITE) {
  mco::CopySlices(site, dst, src, dst_slices, src_slices, rank);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo* dst_slices,
              const SliceInfo* src_slices, uint32_t rank = 1, MCO_SITE) {
  mco::CopySlices(site, dst, src, dst_slices, src_slices, rank);
}

}  // namespace AscendC
