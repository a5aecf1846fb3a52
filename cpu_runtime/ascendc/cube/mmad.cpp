#include "ascendc/cube/mmad.h"

#include "ascendc/cube/sums.h"

namespace mco::cube {
namespace {

constexpr size_t kLargestExtent = 4095, kSumFractalBytes = kFractalRows * kSumRowBytes;
// The hardware orders two Mmads on the same sums if the first has this many fractals of them.
constexpr size_t kLeastOrderedFractals = 10;

void RequireIn(Site site, const Tensor& tensor, Space space, const char* position) {
  if (tensor.IsIn(space)) return;
  Report(site, Kind::kUnsupported, "", "Mmad takes %s from %s (TPosition::%s), and got it in %s", tensor.name,
         InfoOf(space).name, position, MemoryOf(tensor));
}

// Copies lines out of their fractals. A line's blocks are `block_pitch` apart, and fractals of lines `fractal_pitch`.
template <int kPurpose>
Lines Gather(const Tensor& tensor, size_t count, size_t blocks, size_t block_pitch, size_t fractal_pitch) {
  const size_t bytes = count * blocks * kBlockBytes;
  uint8_t* const room = Scratch<kPurpose>(2 * bytes);
  OnEachPlane([&](Plane plane) {
    uint8_t* target = room + (plane.is_shadow() ? bytes : 0);
    for (size_t line = 0; line < count; ++line) {
      const uint8_t* source =
          plane.Of(tensor) + line / kFractalRows * fractal_pitch + line % kFractalRows * kBlockBytes;
      for (size_t block = 0; block < blocks; ++block, target += kBlockBytes, source += block_pitch) {
        std::memcpy(target, source, kBlockBytes);
      }
    }
  });
  return {room, room + bytes, blocks * PerBlock(tensor.type), true};
}

// Puts each row of 16 sums into its fractal, on top of the row that `start` gives there, if any.
template <typename Sum>
void Scatter(const Tensor& c, const Sums& sums, size_t m, size_t padded_m, const Tensor& start, size_t start_row_pitch,
             size_t start_column_pitch) {
  for (size_t column = 0; column < sums.pitch; column += kFractalRows) {
    for (size_t row = 0; row < m; ++row) {
      uint8_t* const target = c.data + (column / kFractalRows * padded_m + row) * kSumRowBytes;
      const uint8_t* const base =
          start.name ? start.data + column / kFractalRows * start_column_pitch + row * start_row_pitch : nullptr;
      Sum values[kFractalRows], starts[kFractalRows] = {};
      std::memcpy(values, sums.data + (row * sums.pitch + column) * kSumBytes, kSumRowBytes);
      if (base) std::memcpy(starts, base, kSumRowBytes);
      for (size_t at = 0; at < kFractalRows; ++at) values[at] += starts[at];
      std::memcpy(target, values, kSumRowBytes);
#ifdef MCO_CHECKED
      uint32_t garbage[kFractalRows] = {};
      if (base) std::memcpy(garbage, checks::Shadow(base), kSumRowBytes);
      for (size_t at = 0; at < kFractalRows; ++at)
        garbage[at] = garbage[at] | sums.garbage[row * sums.pitch + column + at] ? ~0u : 0;
      std::memcpy(checks::Shadow(target), garbage, kSumRowBytes);
#endif
    }
  }
}

// Where the sums start from: nothing, a row of the bias table, or L0C.
Tensor StartOf(Site site, const Tensor& c, const Tensor& bias, const AscendC::MmadParams& params) {
  if (params.cmatrixInitVal && !params.isBias) return {};
  if (bias.name && !bias.IsIn(Space::kL0C)) RequireIn(site, bias, Space::kBiasTable, "C2");
  if (bias.name) return bias;
  if (!params.cmatrixSource) return c;
  return Untyped("the bias", AscendC::LocalTensor<uint32_t>(AscendC::TPosition::C2, 0, 0, site));
}

}  // namespace

void Mmad(Site site, const Tensor& given_c, const Tensor& a, const Tensor& b, const Tensor& bias,
          const AscendC::MmadParams& params) {
  const Use use{"Mmad", site};
  const Tensor c = PlaceSums(use, given_c);
  RequireIn(site, a, Space::kL0A, "A2");
  RequireIn(site, b, Space::kL0B, "B2");
  RequireIn(site, c, Space::kL0C, "CO1");
  RequireProductTypes(use, a.type, b.type, c.type);
  if (params.m == 0 || params.n == 0 || params.k == 0) return;
  const size_t padded_m = RoundUp(params.m, kFractalRows), padded_n = RoundUp(params.n, kFractalRows);
  const size_t sum_bytes = padded_m * padded_n * kSumBytes, blocks = CountPieces(params.k, PerBlock(a.type));
  if (params.unitFlag >= 2) MCO_CHECK(AwaitUnits(site, use.name, Pipe::kMatrix, c.data, sum_bytes));

  Step step(use, Pipe::kMatrix, a.type.name);
  if (params.unitFlag != 0) step.Expect("unitFlag", params.unitFlag, 2, 3);
  step.Expect("m", params.m, 0, kLargestExtent);
  step.Expect("n", params.n, 0, kLargestExtent);
  step.Expect("k", params.k, 0, kLargestExtent);
  step.ExpectAligned(a);
  step.ExpectAligned(b);
  step.ExpectAligned(c, kSumFractalBytes);
  if (sum_bytes / kSumFractalBytes >= kLeastOrderedFractals) step.KeepOrder();
  // A single row is read as it is, and not from fractals.
  const bool is_gemv = params.m == 1;
  const size_t a_blocks = params.kDirectionAlign && a.type.bits == 32 ? RoundUp(blocks, 2) : blocks;
  step.Read(a, {0, is_gemv ? blocks * kBlockBytes : padded_m * a_blocks * kBlockBytes});
  step.Read(b, {0, padded_n * blocks * kBlockBytes});
  const Tensor start = StartOf(site, c, bias, params);
  const bool starts_from_row = start.IsIn(Space::kBiasTable);
  if (start.name) {
    step.ExpectAligned(start);
    step.Read(start, {0, starts_from_row ? padded_n * kSumBytes : sum_bytes});
  }
  step.Write(c, {0, sum_bytes});
  const CubeRegisters& registers = CurrentBlock().cube;
  step.Multiply(a.type, params.m, params.n, params.k, registers.rounds_to_hf32);

  // The hardware computes whole fractals, from whatever the padding holds.
  const size_t m = is_gemv ? 1 : padded_m;
  const Lines rows = Gather<0>(a, m, blocks, is_gemv ? kBlockBytes : kFractalBytes, a_blocks * kFractalBytes);
  const Lines columns = Gather<1>(b, padded_n, blocks, padded_n * kBlockBytes, kFractalBytes);
  const Sums sums{Scratch<2>(sum_bytes), Scratch<3>(m * padded_n), padded_n};
  AddProducts(sums, a.type, rows, columns, {m, padded_n, params.k},
              {registers.rounds_to_hf32, registers.hf32_ties_away}, false);
  (IsInteger(c.type) ? Scatter<uint32_t> : Scatter<float>)(c, sums, m, padded_m, start,
                                                           starts_from_row ? 0 : kSumRowBytes,
                                                           starts_from_row ? kSumRowBytes : padded_m * kSumRowBytes);
  if (params.unitFlag == 3) MCO_CHECK(FlipUnits(site, Pipe::kMatrix, c.data, sum_bytes));
}

}  // namespace mco::cube
