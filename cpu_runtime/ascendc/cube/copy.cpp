// DataCopy on a cube core.
#include "ascendc/basic/copy_layout.h"
#include "ascendc/cube/step.h"

namespace mco::cube {
namespace {

constexpr size_t kMostBursts = 4095;

bool IsForVectorCore(Use use, const Tensor& dst, const Tensor& src) {
  if (!dst.IsIn(Space::kUb) && !src.IsIn(Space::kUb)) return false;
  if (!dst.is_global && !src.is_global && dst.space != src.space)
    RefuseRoute(use, dst, src, "Go through global memory");
  Skip({"DataCopy with the Unified Buffer", use.site});
  return true;
}

Pipe PipeOfCopy(Use use, const Tensor& dst, const Tensor& src) {
  if (std::strcmp(use.name, "DataCopy") == 0) {
    if (src.is_global && dst.IsIn(Space::kL1)) return Pipe::kMte2;
    if (src.IsIn(Space::kL1) && dst.is_global) return Pipe::kMte3;
    if (src.IsIn(Space::kL1) && dst.IsIn(Space::kBiasTable)) return Pipe::kMte1;
    if (src.IsIn(Space::kL1) && dst.IsIn(Space::kFixpipeBuffer)) return Pipe::kFix;
  }
  RefuseRoute(use, dst, src, "DataCopy fills L1, LoadData L0A and L0B, and Fixpipe empties L0C");
}

void WidenBias(Plane plane, uint8_t* target, const uint8_t* source, size_t count) {
  for (size_t at = 0; at < count; ++at, target += sizeof(float), source += sizeof(Half)) {
    if (plane.is_shadow()) {
      std::memset(target, simd::Load<uint16_t>(source) != 0 ? 0xff : 0, sizeof(float));
    } else {
      simd::Store(target, static_cast<float>(simd::Load<Half>(source)));
    }
  }
}

}  // namespace

void CopyRows(Use use, const Tensor& dst, const Tensor& src, compute::Rows rows, bool is_in_blocks) {
  if (IsForVectorCore(use, dst, src)) return;
  Step step(use, PipeOfCopy(use, dst, src));
  const size_t widening = dst.IsIn(Space::kBiasTable) && src.type.bits == 16 ? 2 : 1;
  if (dst.IsIn(Space::kBiasTable) && (dst.type.bits != 32 || src.type.number == Number::kBfloat)) {
    Report(use.site, Kind::kUnsupported, "Cast the bias to float first",
           "the bias table holds float or int32_t, from those or from half, and DataCopy got %s from %s", dst.type.name,
           src.type.name);
  }
  if (!dst.is_global && dst.space != Space::kL1) {
    // Lengths, and the target's gaps, count that memory's own blocks.
    const size_t unit = InfoOf(dst.space).alignment, scale = is_in_blocks ? unit / kBlockBytes : 1;
    const size_t source_gap = rows.source_pitch - rows.bytes;
    rows.bytes = (is_in_blocks ? rows.bytes * scale : RoundUp(rows.bytes * widening, unit)) / widening;
    rows.target_pitch *= scale;
    rows.source_pitch = rows.bytes + source_gap;
  }
  step.Expect("blockCount", rows.count, 0, kMostBursts);
  step.ExpectAligned(dst);
  step.ExpectAligned(src);
  step.Read(src, {0, rows.bytes, rows.count, rows.source_pitch});
  step.Write(dst, {0, rows.bytes * widening, rows.count, rows.target_pitch});
  step.Process(rows.count * rows.bytes, 1, rows.count);
  OnEachPlane([&](Plane plane) {
    if (widening == 1) return compute::CopyRows(plane.Of(dst), plane.Of(src), rows);
    for (size_t row = 0; row < rows.count; ++row) {
      WidenBias(plane, plane.Of(dst) + row * rows.target_pitch, plane.Of(src) + row * rows.source_pitch,
                rows.bytes / sizeof(Half));
    }
  });
}

void CopyAsNz(Use use, const Tensor& dst, const Tensor& src, const AscendC::Nd2NzParams& params) {
  if (IsForVectorCore(use, dst, src)) return;
  Step step(use, PipeOfCopy(use, dst, src));
  if (params.ndNum == 0 || params.nValue == 0 || params.dValue == 0) return;
  step.Expect("ndNum", params.ndNum, 0, kMostBursts);
  step.Expect("nValue", params.nValue, 0, 16384);
  step.Expect("srcDValue", params.srcDValue, 1, 65535);
  step.Expect("dstNzC0Stride", params.dstNzC0Stride, 1, 16384);
  step.Expect("dstNzNStride", params.dstNzNStride, 1, 16384);
  step.ExpectAligned(dst);
  const size_t element = BytesIn(src.type, 1);  // int4b_t is described as bytes
  const size_t row_bytes = params.dValue * element, source_pitch = params.srcDValue * element;
  const size_t column_pitch = params.dstNzC0Stride * kBlockBytes, row_pitch = params.dstNzNStride * kBlockBytes;
  const size_t whole = row_bytes / kBlockBytes, rest = row_bytes % kBlockBytes, blocks = whole + (rest > 0);
  for (size_t matrix = 0; matrix < params.ndNum; ++matrix) {
    const size_t from = matrix * params.srcNdMatrixStride * element, to = matrix * params.dstNzMatrixStride * element;
    step.Read(src, {from, row_bytes, params.nValue, source_pitch});
    for (size_t block = 0; block < blocks; ++block) {
      step.Write(dst, {to + block * column_pitch, kBlockBytes, params.nValue, row_pitch});
    }
    step.Process(params.nValue * row_bytes, 1, params.nValue);
    OnEachPlane([&](Plane plane) {
      for (size_t row = 0; row < params.nValue; ++row) {
        uint8_t* target = plane.Of(dst) + to + row * row_pitch;
        const uint8_t* source = plane.Of(src) + from + row * source_pitch;
        for (size_t block = 0; block < whole; ++block, target += column_pitch, source += kBlockBytes) {
          std::memcpy(target, source, kBlockBytes);
        }
        if (rest == 0) continue;
        std::memset(target, 0, kBlockBytes);
        std::memcpy(target, source, rest);
      }
    });
  }
}

}  // namespace mco::cube
