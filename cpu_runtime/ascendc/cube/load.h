// Loading the Cube unit's operands.
#pragma once

#include "ascendc/basic/copy.h"

namespace AscendC {

// All in fractals.
struct LoadData2DParams {
  LoadData2DParams() = default;
  LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t src_stride, uint8_t stream, uint16_t dst_gap,
                   bool transposes, uint8_t address_mode)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(src_stride),
        sid(stream),
        dstGap(dst_gap),
        ifTranspose(transposes),
        addrMode(address_mode) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// The source is counted in squares of elements, and the gaps in fractals.
struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                            uint16_t fractal_gap, uint8_t address_mode = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(fractal_gap),
        addrMode(address_mode) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
  uint8_t addrMode = 0;
};

}  // namespace AscendC

namespace mco::cube {

// A struct as a template's argument. g++ 12 crashes on a reference to a constant that is local to a template.
#if __cpp_nontype_template_args >= 201911
template <typename Config>
using Constant = Config;
#else
template <typename Config>
using Constant = const Config&;
#endif

// A part of the matrix that has a row for each place of a filter on an image, and a column for each of its taps.
struct Window {
  uint8_t padList[4] = {};  // left, right, top, bottom
  uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

// As the register holds it.
struct FeatureMap {
  uint16_t width, height;
  uint8_t left, right, top, bottom;
};

MCO_EXPORT void Load(Site site, const Tensor& dst, const Tensor& src, const AscendC::LoadData2DParams& params);
MCO_EXPORT void LoadSquares(Site site, const Tensor& dst, const Tensor& src,
                            const AscendC::LoadData2dTransposeParams& params);
MCO_EXPORT void LoadWindow(Site site, const Tensor& dst, const Tensor& src, const Window& window);
MCO_EXPORT void Fill(Site site, const Tensor& dst, size_t repeats, size_t blocks, size_t gap, const void* value);

template <typename T>
uint64_t BitsOfValue(const T& value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  return bits;
}

}  // namespace mco::cube

// A vector core skips the call, and so needs nothing of the Cube unit's library.
#define MCO_ON_CUBE(name, ...)                            \
  using mco::cube::Untyped;                               \
  if constexpr (mco::kIsCubeCore) mco::cube::__VA_ARGS__; \
  if constexpr (!mco::kIsCubeCore) mco::cube::Skip({name, site})

namespace AscendC {

template <typename T>
struct LoadData3DParamsV2 : mco::cube::Window {
  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t (&pads)[4], uint16_t height, uint16_t width, uint16_t channels, uint16_t k_length,
                     uint16_t m_length, uint16_t k_start, uint16_t m_start, uint8_t stride_w, uint8_t stride_h,
                     uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool transposes,
                     bool small_k, T padding, bool wide_filter = false, bool tall_filter = false,
                     bool right_map = false)
      : Window{{pads[0], pads[1], pads[2], pads[3]},
               height,
               width,
               channels,
               k_length,
               m_length,
               k_start,
               m_start,
               stride_w,
               stride_h,
               filter_w,
               filter_h,
               dilation_w,
               dilation_h,
               transposes,
               small_k,
               wide_filter,
               tall_filter,
               right_map},
        padValue(padding) {}

  T padValue = T();
};

// extConfig packs kExtension, mExtension, kStartPt and mStartPt, and filterConfig the strides, sizes and dilations.
struct LoadData3DParamsV2Pro {
  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0, filterConfig = 0x10101010101;
};

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true, isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[4],
                       FmatrixMode = FmatrixMode::FMATRIX_LEFT) {
  const mco::cube::FeatureMap map{width, height, pads[0], pads[1], pads[2], pads[3]};
  mco::CurrentBlock().cube.feature_map = {mco::cube::BitsOfValue(map), true};
}

template <typename T>
void SetLoadDataPaddingValue(T value) {
  mco::CurrentBlock().cube.padding = {mco::cube::BitsOfValue(value), true};
}

inline void SetLoadDataBoundary(uint32_t boundary, MCO_SITE) {
  if (boundary == 0) return;
  mco::Report(site, mco::Kind::kUnsupported, "Only 0 runs here", "SetLoadDataBoundary got %u", boundary);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params, MCO_SITE) {
  MCO_ON_CUBE("LoadData", Load(site, Untyped("dst", dst), Untyped("src", src), params));
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params, MCO_SITE) {
  MCO_ON_CUBE("LoadData", Load(site, Untyped("dst", dst), Untyped("src", src), params));
}

template <typename T, mco::cube::Constant<IsResetLoad3dConfig> kSets = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params, MCO_SITE) {
  if (kSets.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList);
  if (kSets.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  MCO_ON_CUBE("LoadData", LoadWindow(site, Untyped("dst", dst), Untyped("src", src), params));
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params, MCO_SITE) {
  const auto part = [&](int at) { return static_cast<uint16_t>(params.extConfig >> 16 * at); };
  const auto filter = [&](int at) { return static_cast<uint8_t>(params.filterConfig >> 8 * at); };
  const mco::cube::Window window{{},
                                 0,
                                 0,
                                 params.channelSize,
                                 part(0),
                                 part(1),
                                 part(2),
                                 part(3),
                                 filter(0),
                                 filter(1),
                                 filter(2),
                                 filter(3),
                                 filter(4),
                                 filter(5),
                                 params.enTranspose,
                                 params.enSmallK,
                                 params.filterSizeW,
                                 params.filterSizeH,
                                 params.fMatrixCtrl};
  MCO_ON_CUBE("LoadData", LoadWindow(site, Untyped("dst", dst), Untyped("src", src), window));
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, MCO_SITE) {
  MCO_ON_CUBE("LoadDataWithTranspose", LoadSquares(site, Untyped("dst", dst), Untyped("src", src), params));
}

// A bias of half is widened on its way to the bias table.
template <typename T, typename U, typename = std::enable_if_t<std::is_same_v<T, float> && std::is_same_v<U, half>>>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params, MCO_SITE) {
  MCO_ON_CUBE("DataCopy that widens",
              CopyRows({"DataCopy", site}, Untyped("dst", dst), Untyped("src", src), mco::RowsOfBlocks(params), true));
}

// In blocks of 32 bytes in L1, and of 512 in L0A and L0B.
template <typename T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue = T();
};

template <typename T, typename U = T>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params, MCO_SITE) {
  static_assert(std::is_same_v<T, U>, "Fill's value must have the tensor's type");
  MCO_ON_CUBE("Fill",
              Fill(site, Untyped("dst", dst), params.repeatTimes, params.blockNum, params.dstGap, &params.initValue));
}

template <typename T, typename U = T>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params, MCO_SITE) {
  Fill(dst, params, site);
}

}  // namespace AscendC
