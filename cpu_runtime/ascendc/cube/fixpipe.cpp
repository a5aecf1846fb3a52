#include "ascendc/cube/fixpipe.h"

#include <algorithm>

#include "ascendc/cube/sums.h"

namespace mco::cube {
namespace {

enum class Scales { kNone, kOne, kEachColumn };

struct QuantMode {
  const char* name;
  Number sum, result;
  Scales scales;
};

// In the order of QuantMode_t. kInt8 stands for both types of 8 bits, and kOther for "as the sums".
constexpr QuantMode kModes[] = {
    {"NoQuant", Number::kOther, Number::kOther, Scales::kNone},
    {"F322F16", Number::kFloat, Number::kHalf, Scales::kNone},
    {"F322BF16", Number::kFloat, Number::kBfloat, Scales::kNone},
    {"DEQF16", Number::kInt32, Number::kHalf, Scales::kOne},
    {"VDEQF16", Number::kInt32, Number::kHalf, Scales::kEachColumn},
    {"QF322B8_PRE", Number::kFloat, Number::kInt8, Scales::kOne},
    {"VQF322B8_PRE", Number::kFloat, Number::kInt8, Scales::kEachColumn},
    {"REQ8", Number::kInt32, Number::kInt8, Scales::kOne},
    {"VREQ8", Number::kInt32, Number::kInt8, Scales::kEachColumn},
};

bool Converts(const QuantMode& mode, Type sum, Type result) {
  if (mode.sum == Number::kOther) return sum.number == result.number && sum.bits == 32;
  return sum.number == mode.sum && (result.number == Number::kUint8 ? Number::kInt8 : result.number) == mode.result;
}

const QuantMode& RequireMode(Use use, QuantMode_t given, Type sum, Type result) {
  if (Converts(kModes[given], sum, result)) return kModes[given];
  const QuantMode* fitting = std::find_if(std::begin(kModes), std::end(kModes),
                                          [&](const QuantMode& mode) { return Converts(mode, sum, result); });
  if (fitting == std::end(kModes)) {
    Report(use.site, Kind::kUnsupported, "Convert it on a vector core", "%s cannot make %s of %s", use.name,
           result.name, sum.name);
  }
  Report(use.site, Kind::kUnsupported, "quantPre is never deduced from the types",
         "%s makes %s of %s with the quantPre %s, and got %s", use.name, result.name, sum.name, fitting->name,
         kModes[given].name);
}

// In NZ, each strip of this many columns lies together. Pairs of fractals merge for 8 bits, and floats may be split.
size_t StripWidth(Type result, const AscendC::FixpipeParamsV220& params, size_t column) {
  if (params.isChannelSplit) return kFractalRows / 2;
  const bool is_in_pair = column / (2 * kFractalRows) < params.nSize / (2 * kFractalRows);
  return result.bits == 8 && is_in_pair ? 2 * kFractalRows : kFractalRows;
}

// Those that SetFixPipeConfig has named, if any.
Tensor ConfiguredScales(Site site) {
  const Block& block = CurrentBlock();
  if (block.cube.scales == nullptr) return {};
  const uint32_t address = block.cube.scales - block.memories[Space::kFixpipeBuffer].data;
  return Untyped("the scales", AscendC::LocalTensor<uint64_t>(AscendC::TPosition::C2PIPE2GM, address, 0, site));
}

void ExpectLimits(const Step& step, const AscendC::FixpipeParamsV220& params, bool as_rows) {
  step.Expect("nSize", params.nSize, 0, 4095);
  step.Expect("dstStride", params.dstStride, 1, UINT32_MAX);
  if (params.unitFlag != 0) step.Expect("unitFlag", params.unitFlag, 2, 3);
  if (as_rows) {
    step.Expect("mSize", params.mSize, 0, 8192);
    if (params.ndNum > 1) step.Expect("srcNdStride", params.srcNdStride, 1, 512);
  } else {
    const size_t width = params.isChannelSplit ? kFractalRows / 2 : kFractalRows;
    step.Expect("the remainder of nSize over whole fractals", params.nSize % width, 0, 0);
  }
}

}  // namespace

void Fixpipe(Use use, const Tensor& dst, const Tensor& given_src, const Tensor& given_scales,
             const AscendC::FixpipeParamsV220& params, bool as_rows) {
  const Tensor src = PlaceSums(use, given_src);
  const Tensor scales = given_scales.name ? given_scales : ConfiguredScales(use.site);
  if (!src.IsIn(Space::kL0C) || (!dst.is_global && dst.space != Space::kL1)) {
    RefuseRoute(use, dst, src, "It goes from CO1 to global memory or L1. A vector core reads it from global memory");
  }
  const QuantMode& mode = RequireMode(use, params.quantPre, src.type, dst.type);
  if (mode.scales == Scales::kEachColumn && !scales.name) {
    Report(use.site, Kind::kUninitialised, "Pass them to Fixpipe, or call SetFixPipeConfig",
           "%s needs a scale for each column with %s", use.name, mode.name);
  }
  as_rows = as_rows && dst.is_global;  // L1 takes only NZ
  const size_t m = params.mSize, n = params.nSize, matrices = as_rows ? params.ndNum : 1;
  if (m == 0 || n == 0 || matrices == 0) return;
  const size_t strips = CountPieces(n, kFractalRows), strip_pitch = params.srcStride * kSumRowBytes;
  const size_t matrix_pitch = params.srcNdStride * kFractalRows * kSumRowBytes, element = BytesIn(dst.type, 1);
  [[maybe_unused]] const auto for_each_strip = [&](auto visit) {
    for (size_t at = 0; at < matrices * strips; ++at) {
      visit(src.data + at / strips * matrix_pitch + at % strips * strip_pitch, RoundUp(m, kFractalRows) * kSumRowBytes);
    }
  };
#ifdef MCO_CHECKED
  if (params.unitFlag >= 2) {
    for_each_strip(
        [&](const void* strip, size_t bytes) { checks::AwaitUnits(use.site, use.name, Pipe::kFix, strip, bytes); });
  }
#endif

  Step step(use, Pipe::kFix);
  ExpectLimits(step, params, as_rows);
  step.ExpectAligned(src);
  step.ExpectAligned(dst, as_rows ? 1 : kBlockBytes);
  Conversion conversion{src.type, dst.type, params.reluEn};
  if (mode.scales == Scales::kOne) conversion.scales = reinterpret_cast<const uint8_t*>(&params.deqScalar);
  if (mode.scales == Scales::kEachColumn) {
    step.Read(scales, {0, n * sizeof(uint64_t)});
    conversion.scales = scales.data;
    conversion.scale_pitch = sizeof(uint64_t);
  }
  for (size_t matrix = 0; matrix < matrices; ++matrix) {
    const size_t from = matrix * matrix_pitch, to = matrix * params.dstNdStride * element;
    step.Read(src, {from, m * kSumRowBytes, strips, strip_pitch});
    if (as_rows) step.Write(dst, {to, n * element, m, params.dstStride * element});
    for (size_t column = 0, count; column < n; column += count) {
      const size_t width = as_rows ? kFractalRows : StripWidth(dst.type, params, column);
      count = std::min({width, kFractalRows, n - column});
      const size_t strip = column / (dst.type.bits == 8 ? 2 * kFractalRows : width) * params.dstStride * kBlockBytes;
      const size_t first = as_rows ? to + column * element : strip + column % width * element;
      const size_t row_pitch = (as_rows ? params.dstStride : width) * element;
      if (!as_rows && column % width == 0) step.Write(dst, {strip, m * row_pitch});
      const uint8_t* sums = src.data + from + column / kFractalRows * strip_pitch + column % kFractalRows * kSumBytes;
      for (size_t row = 0; row < m; ++row, sums += kSumRowBytes) {
        StoreSums(conversion, dst, first + row * row_pitch, sums, GarbageOf(sums), kSumBytes, column, count);
      }
    }
  }
  step.Process(matrices * m * n * element, 1, matrices * m);
#ifdef MCO_CHECKED
  if (params.unitFlag == 3) {
    for_each_strip([&](const void* strip, size_t bytes) { checks::FlipUnits(use.site, Pipe::kFix, strip, bytes); });
  }
#endif
}

void CopySums(Site site, const Tensor& dst, const Tensor& src, const AscendC::DataCopyCO12DstParams& params) {
  const CubeRegisters& registers = CurrentBlock().cube;
  const auto require_set = [&](const OptionalRegister& value, const char* fix) {
    if (!value.is_set) Report(site, Kind::kUninitialised, fix, "DataCopy depends on a register that is not set");
  };
  if (params.nz2ndEn) require_set(registers.batch, "Call SetFixpipeNz2ndFlag first");
  if (kModes[params.quantPre].scales == Scales::kOne) require_set(registers.scale, "Call SetFixpipePreQuantFlag first");
  AscendC::FixpipeParamsV220 move(params.nSize, params.mSize, params.srcStride, params.dstStride, params.reluPre != 0,
                                  params.quantPre, registers.scale.bits, registers.batch.bits,
                                  registers.batch.bits >> 16, registers.batch.bits >> 32, params.unitFlag);
  move.isChannelSplit = params.channelSplit;
  Fixpipe({"DataCopy", site}, dst, src, {}, move, params.nz2ndEn);
}

}  // namespace mco::cube
