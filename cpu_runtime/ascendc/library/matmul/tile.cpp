// Computes one tile of a Matmul with the fast product.
#include <algorithm>

#include "ascendc/library/matmul/state.h"

namespace mco::cube {
namespace {

template <int kPurpose>
Lines LinesOf(Site site, const Factor& factor, size_t line, size_t lines, size_t depth) {
  const Rectangle part = factor.PartOf(line, lines, 0, depth);
  const Pieces pieces = factor.PiecesOf(part);
  const auto [data, garbage] = BytesOfSource(site, factor.source, pieces);
  if (!factor.is_nz) return {data, garbage, factor.columns, factor.along_k};
  const size_t row_bytes = pieces.count * kBlockBytes, bytes = part.rows * row_bytes;
  uint8_t* const room = Scratch<kPurpose>(2 * bytes);
  for (size_t strip = 0; strip < pieces.count; ++strip) {
    const compute::Rows rows{part.rows, kBlockBytes, row_bytes, kBlockBytes};
    compute::CopyRows(room + strip * kBlockBytes, data + strip * pieces.pitch, rows);
    if (kChecked) compute::CopyRows(room + bytes + strip * kBlockBytes, garbage + strip * pieces.pitch, rows);
  }
  const uint8_t* const first = room + BytesIn(factor.type(), part.column % PerBlock(factor.type()));
  return {first, first + bytes, pieces.count * PerBlock(factor.type()), factor.along_k};
}

void StartFromBias(Site site, MatmulState& state) {
  const Rectangle tile = state.tile;
  const Type type = state.bias.tensor.type;
  const size_t element = BytesIn(type, 1);
  const auto [bias, garbage] = BytesOfSource(site, state.bias, {tile.column * element, tile.columns * element});
  for (size_t at = 0; at < tile.columns; ++at) {
    uint8_t* const sum = state.sums.data() + at * kSumBytes;
    if (type.number == Number::kHalf) {
      simd::Store(sum, static_cast<float>(simd::Load<Half>(bias + at * element)));
    } else {
      std::memcpy(sum, bias + at * element, kSumBytes);
    }
    if (kChecked) state.garbage[at] = *std::max_element(garbage + at * element, garbage + (at + 1) * element);
  }
  const size_t row_bytes = tile.columns * kSumBytes;
  compute::CopyRows(state.sums.data(), state.sums.data(), {tile.rows, row_bytes, row_bytes, 0});
  if (kChecked)
    compute::CopyRows(state.garbage.data(), state.garbage.data(), {tile.rows, tile.columns, tile.columns, 0});
}

}  // namespace

std::pair<const uint8_t*, const uint8_t*> BytesOfSource(Site site, const Source& source, Pieces pieces) {
  if (source.tensor.is_global)
    return {source.tensor.data + pieces.offset, GarbageOf(source.tensor.data + pieces.offset)};
  const size_t end = pieces.offset + (pieces.count - 1) * pieces.pitch + pieces.bytes;
  if (end > source.copy.size()) {
    Report(site, Kind::kOutOfBounds, "Check SetOrgShape, which gives the length of its rows",
           "Matmul reads %zu bytes of %s, a LocalTensor of %zu", end, source.tensor.name, source.copy.size());
  }
  return {source.copy.data() + pieces.offset, kChecked ? source.copied_garbage.data() + pieces.offset : nullptr};
}

void ComputeTile(Site site, MatmulState& state, bool adds) {
  for (const Source* source : {&state.a, &state.b}) {
    if (source->tensor.name) continue;
    Report(site, Kind::kUninitialised, "Call SetTensorA and SetTensorB first", "Matmul has no %s",
           source == &state.a ? "A" : "B");
  }
  const Rectangle tile = state.tile;
  if (adds && (state.next_tile > 1 || state.sums.size() != tile.rows * tile.columns * kSumBytes)) {
    Report(site, Kind::kLimit, "Make the share one base block, and start with enPartialSum false",
           "Iterate adds to the sums in L0C, which are not this tile's");
  }
  IssueTile(site, state);
  state.sums.resize(tile.rows * tile.columns * kSumBytes);
  if (kChecked) state.garbage.resize(tile.rows * tile.columns);
  const bool has_bias = !adds && state.bias.tensor.name;
  if (has_bias) StartFromBias(site, state);
  const size_t k = state.share.k;
  AddProducts({state.sums.data(), state.garbage.data(), tile.columns}, state.kind.a.type,
              LinesOf<20>(site, state.Left(), tile.row, tile.rows, k),
              LinesOf<21>(site, state.Right(), tile.column, tile.columns, k), {tile.rows, tile.columns, k},
              state.precision, adds || has_bias);
  state.has_tile = true;
}

}  // namespace mco::cube
