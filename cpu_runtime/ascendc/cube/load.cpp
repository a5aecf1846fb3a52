#include "ascendc/cube/load.h"

#include "ascendc/cube/step.h"

namespace mco::cube {
namespace {

bool IsOperand(const Tensor& tensor) { return tensor.IsIn(Space::kL0A) || tensor.IsIn(Space::kL0B); }

void RequireFromL1ToL0(Use use, const Tensor& dst, const Tensor& src) {
  if (!src.IsIn(Space::kL1) || !IsOperand(dst)) RefuseRoute(use, dst, src, "It goes from A1 to A2, or from B1 to B2");
}

// Element (row, column) of a strip of blocks becomes element (column, row) of the fractals that `fractal_of` gives.
template <typename Bits, typename SourceOf, typename FractalOf>
void TurnElements(size_t side, SourceOf source_of, FractalOf fractal_of) {
  constexpr size_t kPerBlock = kBlockBytes / sizeof(Bits);
  for (size_t column = 0; column < side; ++column) {
    for (size_t row = 0; row < side; ++row) {
      Bits* const target = reinterpret_cast<Bits*>(fractal_of(column / kFractalRows + row / kPerBlock));
      target[column % kFractalRows * kPerBlock + row % kPerBlock] =
          *reinterpret_cast<const Bits*>(source_of(row, column));
    }
  }
}

// A square is one fractal of 16 bits, two side by side of 32, and two or four on top of each other of 8 or 4.
void TurnSquare(uint8_t* target, size_t fractal_pitch, const uint8_t* source, size_t bits) {
  const auto fractal_of = [=](size_t at) { return target + at * fractal_pitch; };
  if (bits == 32) {
    const auto source_of = [=](size_t row, size_t column) {
      return source + column / 8 * kFractalBytes + row * kBlockBytes + column % 8 * 4;
    };
    return TurnElements<uint32_t>(16, source_of, fractal_of);
  }
  const auto source_of = [=](size_t row, size_t column) { return source + row * kBlockBytes + column * bits / 8; };
  if (bits == 16) return TurnElements<uint16_t>(16, source_of, fractal_of);
  if (bits == 8) return TurnElements<uint8_t>(32, source_of, fractal_of);
  for (size_t column = 0; column < 64; ++column) {
    const auto nibble = [&](size_t row) { return *source_of(row, column) >> column % 2 * 4 & 15; };
    uint8_t* const line = fractal_of(column / kFractalRows) + column % kFractalRows * kBlockBytes;
    for (size_t pair = 0; pair < kBlockBytes; ++pair) line[pair] = nibble(2 * pair) | nibble(2 * pair + 1) << 4;
  }
}

}  // namespace

void Load(Site site, const Tensor& dst, const Tensor& src, const AscendC::LoadData2DParams& params) {
  const Use use{"LoadData", site};
  if (!src.is_global || (!dst.IsIn(Space::kL1) && !IsOperand(dst))) RequireFromL1ToL0(use, dst, src);
  Step step(use, src.is_global ? Pipe::kMte2 : Pipe::kMte1, src.type.name);
  if (params.ifTranspose && (src.is_global || src.type.bits != 16)) {
    Report(site, Kind::kUnsupported, "Use LoadDataWithTranspose",
           "LoadData's ifTranspose takes 16-bit types from L1, and got %s from %s", src.type.name, MemoryOf(src));
  }
  step.ExpectAligned(dst);
  step.ExpectAligned(src);
  const size_t count = params.repeatTimes, target_pitch = (1 + params.dstGap) * kFractalBytes;
  const size_t source_pitch = params.srcStride * kFractalBytes, first = params.startIndex * kFractalBytes;
  const bool steps_back = params.addrMode == 1 && count > 0;
  step.Read(src, {steps_back ? first - (count - 1) * source_pitch : first, kFractalBytes, count, source_pitch});
  step.Write(dst, {0, kFractalBytes, count, target_pitch});
  step.Process(count * kFractalBytes, SlownessOf(dst.space), count);
  OnEachPlane([&](Plane plane) {
    for (size_t at = 0; at < count; ++at) {
      uint8_t* const target = plane.Of(dst) + at * target_pitch;
      const uint8_t* const source =
          steps_back ? plane.Of(src) + first - at * source_pitch : plane.Of(src) + first + at * source_pitch;
      if (params.ifTranspose) {
        TurnSquare(target, 0, source, 16);
      } else {
        std::memcpy(target, source, kFractalBytes);
      }
    }
  });
}

void LoadSquares(Site site, const Tensor& dst, const Tensor& src, const AscendC::LoadData2dTransposeParams& params) {
  const Use use{"LoadDataWithTranspose", site};
  RequireFromL1ToL0(use, dst, src);
  Step step(use, Pipe::kMte1, src.type.name);
  if (src.type.bits > 32) Report(site, Kind::kUnsupported, "", "%s does not take %s", use.name, src.type.name);
  step.ExpectAligned(dst);
  step.ExpectAligned(src);
  const size_t fractals = src.type.bits == 16 ? 1 : src.type.bits == 4 ? 4 : 2, square_bytes = fractals * kFractalBytes;
  const size_t fractal_pitch = (1 + params.dstFracGap) * kFractalBytes;
  for (size_t at = 0; at < params.repeatTimes; ++at) {
    const size_t stride = at * params.srcStride, to = at * (1 + params.dstGap) * kFractalBytes;
    const size_t from = (params.addrMode == 1 ? params.startIndex - stride : params.startIndex + stride) * square_bytes;
    step.Read(src, {from, square_bytes});
    step.Write(dst, {to, kFractalBytes, fractals, fractal_pitch});
    OnEachPlane(
        [&](Plane plane) { TurnSquare(plane.Of(dst) + to, fractal_pitch, plane.Of(src) + from, src.type.bits); });
  }
  step.Process(params.repeatTimes * square_bytes, SlownessOf(dst.space));
}

void Fill(Site site, const Tensor& dst, size_t repeats, size_t blocks, size_t gap, const void* value) {
  if (!dst.IsIn(Space::kL1) && !IsOperand(dst)) {
    Report(site, Kind::kUnsupported, "It fills L1, L0A and L0B", "Fill got a tensor in %s", MemoryOf(dst));
  }
  Step step({"Fill", site}, dst.IsIn(Space::kL1) ? Pipe::kMte2 : Pipe::kMte1, dst.type.name);
  step.Expect("repeatTimes", repeats, 0, 32767);
  step.Expect("blockNum", blocks, 0, 32767);
  step.Expect("dstGap", gap, 0, 32767);
  step.ExpectAligned(dst);
  const size_t unit = InfoOf(dst.space).alignment, bytes = blocks * unit, pitch = (blocks + gap) * unit;
  step.Write(dst, {0, bytes, repeats, pitch});
  if (!dst.IsIn(Space::kL1)) step.Process(repeats * bytes, 1);
  const size_t element = BytesIn(dst.type, 1);
  OnEachPlane([&](Plane plane) {
    uint8_t block[kBlockBytes] = {};
    for (size_t at = 0; at < kBlockBytes && !plane.is_shadow(); at += element) std::memcpy(block + at, value, element);
    for (size_t repeat = 0; repeat < repeats; ++repeat) {
      compute::CopyRows(plane.Of(dst) + repeat * pitch, block, {bytes / kBlockBytes, kBlockBytes, kBlockBytes, 0});
    }
  });
}

}  // namespace mco::cube
