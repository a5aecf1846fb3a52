// Moving sums out of the Cube unit.
#pragma once

#include "ascendc/cube/load.h"

enum QuantMode_t { NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8 };

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ}, CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};

// srcStride is in rows of 16 sums, and srcNdStride in fractals. dstStride is in elements for rows, and in blocks for
// NZ.
struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride, bool relu,
                    QuantMode_t mode = NoQuant, uint64_t scale = 0, uint16_t matrices = 1, uint16_t src_matrix = 0,
                    uint16_t dst_matrix = 0, uint8_t unit_flag = 0)
      : nSize(columns),
        mSize(rows),
        srcStride(src_stride),
        dstStride(dst_stride),
        quantPre(mode),
        deqScalar(scale),
        ndNum(matrices),
        srcNdStride(src_matrix),
        dstNdStride(dst_matrix),
        reluEn(relu),
        unitFlag(unit_flag) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

// The same move, with the batch and the scales in registers.
struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride, QuantMode_t mode,
                        uint8_t relu, bool splits, bool as_rows)
      : nSize(columns),
        mSize(rows),
        dstStride(dst_stride),
        srcStride(src_stride),
        quantPre(mode),
        reluPre(relu),
        channelSplit(splits),
        nz2ndEn(as_rows) {}

  uint16_t nSize = 0, mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
  uint8_t sid = 0, unitFlag = 0;
};

// An older form, which no page describes. Libraries mention it, so it compiles, but Fixpipe refuses it.
template <typename T>
struct FixpipeParams {
  FixpipeParams(uint16_t = 0, uint16_t = 0, uint16_t = 0, uint32_t = 0) {}

  struct {
    bool nz2ndEn;
    uint16_t ndNum, srcNdStride, dstNdStride, originalNSize;
  } nz2ndParams = {};
  struct {
    QuantMode_t quantPre;
    uint64_t deqScalar = 0;
  } quantParams = {};
};

}  // namespace AscendC

namespace mco::cube {

[[noreturn]] inline void RefuseOlderFixpipe(Site site) {
  Report(site, Kind::kUnsupported, "Use FixpipeParamsV220", "Fixpipe with FixpipeParams does not run here");
}

MCO_EXPORT void Fixpipe(Use use, const Tensor& dst, const Tensor& src, const Tensor& scales,
                        const AscendC::FixpipeParamsV220& params, bool as_rows);
MCO_EXPORT void CopySums(Site site, const Tensor& dst, const Tensor& src, const AscendC::DataCopyCO12DstParams& params);

}  // namespace mco::cube

namespace AscendC {

#define MCO_MOVES_OUT(Target)                                                                                          \
  template <typename T, typename U, mco::cube::Constant<FixpipeConfig> kConfig = CFG_ROW_MAJOR>                        \
  void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params, MCO_SITE) {           \
    MCO_ON_CUBE("Fixpipe", Fixpipe({"Fixpipe", site}, Untyped("dst", dst), Untyped("src", src), {}, params,            \
                                   kConfig.format == CO2Layout::ROW_MAJOR));                                           \
  }                                                                                                                    \
  template <typename T, typename U, mco::cube::Constant<FixpipeConfig> kConfig = CFG_ROW_MAJOR, typename S = uint64_t> \
  void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales,                          \
               const FixpipeParamsV220& params, MCO_SITE) {                                                            \
    MCO_ON_CUBE("Fixpipe", Fixpipe({"Fixpipe", site}, Untyped("dst", dst), Untyped("src", src),                        \
                                   Untyped("the scales", scales), params, kConfig.format == CO2Layout::ROW_MAJOR));    \
  }                                                                                                                    \
  template <typename T, typename U>                                                                                    \
  void DataCopy(const Target<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params, MCO_SITE) {      \
    MCO_ON_CUBE("DataCopy from L0C", CopySums(site, Untyped("dst", dst), Untyped("src", src), params));                \
  }

MCO_MOVES_OUT(GlobalTensor)
MCO_MOVES_OUT(LocalTensor)
#undef MCO_MOVES_OUT

template <typename Target, typename U>
void Fixpipe(const Target&, const LocalTensor<U>&, const FixpipeParams<U>&, MCO_SITE) {
  mco::cube::RefuseOlderFixpipe(site);
}

template <typename Target, typename U>
void Fixpipe(const Target&, const LocalTensor<U>&, const LocalTensor<uint64_t>&, const FixpipeParams<U>&, MCO_SITE) {
  mco::cube::RefuseOlderFixpipe(site);
}

// How older SoCs move sums to the Unified Buffer.
template <typename T, typename U, typename = std::enable_if_t<!std::is_same_v<T, U>>>
void DataCopy(const LocalTensor<T>&, const LocalTensor<U>&, const DataCopyParams&, const DataCopyEnhancedParams&,
              MCO_SITE) {
  mco::Report(site, mco::Kind::kUnsupported, "Use Fixpipe, and go through global memory",
              "DataCopy does not make %s of %s on this SoC", mco::kTypeName<T>, mco::kTypeName<U>);
}

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t src_stride, uint16_t dst_stride) {
  mco::CurrentBlock().cube.batch = {matrices | uint64_t{src_stride} << 16 | uint64_t{dst_stride} << 32, true};
}

inline void SetFixpipePreQuantFlag(uint64_t scale) { mco::CurrentBlock().cube.scale = {scale, true}; }

template <typename T, bool kSetsRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& scales, bool clears_units = false) {
  if (scales.McoSpace() == mco::Space::kFixpipeBuffer) {
    mco::CurrentBlock().cube.scales = reinterpret_cast<const uint8_t*>(scales.Data());
  }
  if (clears_units) MCO_CHECK(ClearUnits());
}

template <typename T>
void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& scales, bool clears_units = false) {
  SetFixPipeConfig(scales, clears_units);
}

}  // namespace AscendC
