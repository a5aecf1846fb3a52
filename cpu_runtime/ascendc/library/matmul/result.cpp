// Converts a tile's sums, and puts them where the output's format wants them.
#include <algorithm>

#include "ascendc/basic/cores.h"
#include "ascendc/library/matmul/state.h"

namespace mco::cube {
namespace {

// The tile's rows, or in NZ its strips.
Pieces PlaceOfTile(const MatmulState& state, const Output& output, size_t width) {
  const Rectangle tile = state.tile;
  const size_t element = BytesIn(state.kind.c.type, 1);
  Rectangle whole = {tile.row, tile.column, state.org_m, state.ResultColumns()};
  if (!output.tensor.is_global) whole = {tile.row, tile.column, state.share.m, state.share.n};
  if (output.is_sequential) whole = {0, 0, tile.rows, tile.columns};
  if (state.kind.c.format == CubeFormat::NZ) {
    const size_t strip_bytes = RoundUp(whole.rows, kFractalRows) * width * element;
    return {whole.column / width * strip_bytes + whole.row * width * element, tile.rows * width * element,
            CountPieces(tile.columns, width), strip_bytes};
  }
  const size_t pitch = RoundUp(whole.columns * element, state.kind.c.format == CubeFormat::ND_ALIGN ? kBlockBytes : 1);
  return {whole.row * pitch + whole.column * element, tile.columns * element, tile.rows, pitch};
}

std::vector<uint64_t> ScalesOfTile(Site site, const MatmulState& state) {
  const Type result = state.kind.c.type;
  if (result.bits == 32 || (result.bits == 16 && !IsInteger(state.kind.a.type))) return {};
  std::vector<uint64_t> scales(state.tile.columns, state.scale.bits);
  const Pieces pieces{state.tile.column * sizeof(uint64_t), scales.size() * sizeof(uint64_t)};
  if (state.scales.tensor.name) {
    std::memcpy(scales.data(), BytesOfSource(site, state.scales, pieces).first, pieces.bytes);
  } else if (!state.scale.is_set) {
    Report(site, Kind::kUninitialised, "Call SetQuantScalar or SetQuantVector", "Matmul needs a scale to make %s of %s",
           result.name, SumTypeOf(state.kind).name);
  }
  for (uint64_t& scale : scales) scale |= uint64_t{result.number == Number::kInt8} << 46;
  return scales;
}

// While it lasts, results are combined with global memory as the output asks.
class Atomics {
 public:
  Atomics(Site site, const Output& output, Number number)
      : atomic_(CurrentBlock().atomic), combine_(CurrentBlock().combine) {
    constexpr Atomic kModes[] = {Atomic::kNone, Atomic::kAdd, Atomic::kMax, Atomic::kMin};
    if (output.atomic >= std::size(kModes)) {
      Report(site, Kind::kLimit, "1 adds, 2 keeps the larger and 3 the smaller", "Matmul got %d as enAtomic",
             output.atomic);
    }
    // A vector core's own SetAtomicAdd does not reach the cube core that serves it.
    if (output.atomic == 0 && !IsServed()) return;
    CurrentBlock().atomic = kModes[output.atomic];
    CurrentBlock().combine = number == Number::kHalf     ? CombineAtomically<Half>
                             : number == Number::kBfloat ? CombineAtomically<Bfloat>
                             : number == Number::kFloat  ? CombineAtomically<float>
                             : number == Number::kInt32  ? CombineAtomically<int32_t>
                                                         : CombineAtomically<int8_t>;
  }
  ~Atomics() {
    CurrentBlock().atomic = atomic_;
    CurrentBlock().combine = combine_;
  }

 private:
  Atomic atomic_;
  decltype(Block::combine) combine_;
};

size_t StripWidthOf(const MatmulState& state) { return state.kind.c.type.bits == 8 ? 2 * kFractalRows : kFractalRows; }

}  // namespace

void StoreTile(Site site, MatmulState& state, const Output& output, Pieces pieces) {
  const Rectangle tile = state.tile;
  const std::vector<uint64_t> scales = ScalesOfTile(site, state);
  const Conversion conversion{SumTypeOf(state.kind), state.kind.c.type, false,
                              scales.empty() ? nullptr : reinterpret_cast<const uint8_t*>(scales.data()),
                              sizeof(uint64_t)};
  const bool is_nz = state.kind.c.format == CubeFormat::NZ;
  const size_t width = is_nz ? StripWidthOf(state) : tile.columns,
               row_pitch = is_nz ? BytesIn(conversion.result, width) : pieces.pitch;
  for (size_t column = 0; column < tile.columns; column += width) {
    for (size_t row = 0; row < tile.rows; ++row) {
      const size_t at = row * tile.columns + column;
      StoreSums(conversion, output.tensor, pieces.offset + column / width * pieces.pitch + row * row_pitch,
                &state.sums[at * kSumBytes], kChecked ? &state.garbage[at] : nullptr, 1, column,
                std::min(width, tile.columns - column));
    }
  }
}

Pieces PutTile(Site site, MatmulState& state, const Output& output, size_t offset) {
  if (!output.tensor.is_global && (!IsServed() || output.tensor.space != Space::kUb)) {
    Report(site, Kind::kUnsupported, "Give it a GlobalTensor", "a Matmul on a %s core does not write to %s",
           NameOf(CurrentBlock().core), MemoryOf(output.tensor));
  }
  Pieces pieces = PlaceOfTile(state, output, StripWidthOf(state));
  pieces.offset += offset;
  const Atomics atomics(site, output, state.kind.c.type.number);
  IssueResult(site, state, output.tensor, pieces);
  if (output.tensor.is_global) StoreTile(site, state, output, pieces);
  state.has_tile = false;
  return pieces;
}

}  // namespace mco::cube
