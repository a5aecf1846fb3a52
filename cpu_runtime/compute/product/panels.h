// The general product. One factor is packed into a block that stays in the second-level cache, with its lines across
// the lanes. The other passes by in thin panels, whose elements are broadcast. Both are widened to float on the way.
#pragma once

#include "compute/product/operands.h"

namespace mco::compute::product {

// A tile of sums takes three quarters of the registers.
constexpr size_t kPanelLines = kLanes == 16 ? 12 : 6, kTileVectors = 2, kTileWidth = kTileVectors * kLanes;
// Up to a depth of 1024, a sum of int8 products is exact in a float.
constexpr size_t kBlockDepth = 256, kBlockLines = 256;
// A block is packed once for this many lines of the other factor.
constexpr size_t kPassLines = 1536;

struct alignas(kLineBytes) PanelRoom {
  float panel[kBlockDepth / kLanes][kPanelLines][kLanes];
  float block[kBlockLines / kTileWidth][kBlockDepth][kTileWidth];
  float sums[kBlockLines / kTileWidth][kPassLines][kTileWidth];  // or int32
};

// Reads up to kLanes lines by kLanes depths, with zeros around them. Each vector is a line if `along_k`, else a depth.
template <typename T>
MCO_INLINE void ReadSquare(simd::Ints (&square)[kLanes], const Factor<T>& factor, size_t line, size_t k, bool along_k) {
  const size_t lines = line < factor.count ? Least(factor.count - line, kLanes) : 0;
  const size_t depths = Least(factor.depth - k, kLanes);
  const size_t vectors = factor.along_k ? lines : depths, length = factor.along_k ? depths : lines;
#pragma GCC unroll 16
  for (size_t at = 0; at < kLanes; ++at) {
    const size_t own_line = factor.along_k ? line + at : line, own_k = factor.along_k ? k : k + at;
    const bool is_inside = at < vectors && lines > 0;
    square[at] = BitCast<simd::Ints>(is_inside ? LoadNeighbours(factor, own_line, own_k, length) : Floats{});
  }
  if (factor.along_k != along_k) simd::Transpose(square);
}

template <typename T>
__attribute__((noinline, flatten)) void PackBlock(PanelRoom& room, const Factor<T> factor) {
  for (size_t line = 0; line < factor.count; line += kLanes) {
    for (size_t k = 0; k < factor.depth; k += kLanes) {
      simd::Ints square[kLanes];
      ReadSquare(square, factor, line, k, false);
#pragma GCC unroll 16
      for (size_t at = 0; at < kLanes; ++at) {
        simd::Store(&room.block[line / kTileWidth][k + at][line % kTileWidth], square[at]);
      }
    }
  }
}

template <typename T>
__attribute__((noinline, flatten)) void PackPanel(PanelRoom& room, const Factor<T> factor) {
  size_t k = 0;
  if (factor.along_k && factor.count == kPanelLines) {
    for (; k + kLanes <= factor.depth; k += kLanes) {
#pragma GCC unroll 16
      for (size_t line = 0; line < kPanelLines; ++line) {
        simd::Store(room.panel[k / kLanes][line], LoadFloats(factor.At(line, k)));
      }
    }
  }
  for (; k < factor.depth; k += kLanes) {
    for (size_t line = 0; line < kPanelLines; line += kLanes) {
      simd::Ints square[kLanes];
      ReadSquare(square, factor, line, k, true);
      std::memcpy(room.panel[k / kLanes][line], square, Least(kPanelLines - line, kLanes) * sizeof(Floats));
    }
  }
}

// What a tile prefetches of the next panel: for each kLanes of depth, `count` addresses that are `pitch` bytes apart.
struct Lookahead {
  const char* first;
  size_t count, pitch, step;
};

template <size_t kVectors, bool kPairs, typename Sum>
__attribute__((noinline, flatten)) void MultiplyTile(Sum* target, bool accumulates, const float* panel,
                                                     const float* block, size_t depth, Lookahead ahead) {
  Floats sums[kPanelLines][kVectors] = {};
  for (size_t k = 0; k < depth; k += kLanes, panel += kPanelLines * kLanes, ahead.first += ahead.step) {
    for (size_t at = 0; at < ahead.count; ++at) __builtin_prefetch(ahead.first + at * ahead.pitch, 0, 2);
#pragma GCC unroll 2
    for (size_t step = 0; step < kLanes; ++step, block += kTileWidth) {
#pragma GCC unroll 16
      for (size_t line = 0; line < kPanelLines; ++line) {
        const Floats scalar = BitCast<Floats>(simd::Splat(BitCast<uint32_t>(panel[line * kLanes + step])));
#pragma GCC unroll 4
        for (size_t at = 0; at < kVectors; ++at) {
          sums[line][at] = AddProducts<kPairs>(scalar, simd::Load<Floats>(block + at * kLanes), sums[line][at]);
        }
      }
    }
  }
#pragma GCC unroll 16
  for (size_t line = 0; line < kPanelLines; ++line) {
#pragma GCC unroll 4
    for (size_t at = 0; at < kVectors; ++at) {
      const auto converted = __builtin_convertvector(sums[line][at], simd::Vector<Sum>);
      PutSums(target + line * kTileWidth + at * kLanes, BitCast<Sums<Sum>>(converted), accumulates);
    }
  }
}

// Multiplies each panel of `passing` by the block, which has `width` lines.
template <typename T>
void PassPanels(PanelRoom& room, const Factor<T>& passing, size_t width, bool accumulates) {
  const size_t tiles = CountPieces(width, kTileWidth), pitch = passing.pitch_bytes;
  constexpr size_t kStoredRows = kIsPair<T> ? 2 * kLanes : kLanes;  // for each kLanes of depth, across k
  const size_t share = CountPieces(passing.along_k ? kPanelLines : kStoredRows, tiles);
  for (size_t line = 0; line < passing.count; line += kPanelLines) {
    PackPanel(room, passing.Lines(line, kPanelLines));
    const Factor<T> next = passing.Lines(Least(line + kPanelLines, passing.count - 1), kPanelLines);
    const size_t addresses = next.along_k ? next.count : kStoredRows;
    for (size_t tile = 0; tile < tiles; ++tile) {
      const size_t first = Least(tile * share, addresses);
      const Lookahead ahead = {next.data + first * pitch, Least(share, addresses - first), pitch,
                               next.along_k ? kLanes * sizeof(T) : kStoredRows * pitch};
      const auto multiply = width - tile * kTileWidth > kLanes ? MultiplyTile<kTileVectors, kIsPair<T>, SumOf<T>>
                                                               : MultiplyTile<1, kIsPair<T>, SumOf<T>>;
      multiply(reinterpret_cast<SumOf<T>*>(room.sums[tile][line]), accumulates, room.panel[0][0], room.block[tile][0],
               passing.depth, ahead);
    }
  }
}

// The sums are `height` lines of the passing factor by `width` of the block's. The target is the same, or `swapped`.
template <typename Sum>
__attribute__((noinline, flatten)) void WriteSums(const Target<Sum> target, const PanelRoom& room, size_t height,
                                                  size_t width, bool swapped) {
  const size_t rows = swapped ? width : height, columns = swapped ? height : width;
  for (size_t row = 0; row < rows; row += kLanes) {
    for (size_t column = 0; column < columns; column += kLanes) {
      const size_t line = swapped ? column : row, lane = swapped ? row : column;
      simd::Ints square[kLanes];
#pragma GCC unroll 16
      for (size_t at = 0; at < kLanes; ++at) {
        square[at] = simd::Load<simd::Ints>(&room.sums[lane / kTileWidth][line + at][lane % kTileWidth]);
      }
      if (swapped) simd::Transpose(square);
      for (size_t at = 0; at < Least(rows - row, kLanes); ++at) {
        Sum* const place = target.data + (row + at) * target.pitch + column;
        if (column + kLanes <= columns) {
          PutSums(place, BitCast<Sums<Sum>>(square[at]), target.accumulates);
        } else {
          PutFewSums(place, BitCast<Sums<Sum>>(square[at]), columns - column, target.accumulates);
        }
      }
    }
  }
}

// The lines of `passing` are the target's rows, or if `swapped` its columns.
template <typename T>
void MultiplyPanels(const Target<SumOf<T>>& target, const Factor<T>& passing, const Factor<T>& held, bool swapped) {
  PanelRoom& room = RoomOfThread<PanelRoom>();
  for (size_t line = 0; line < passing.count; line += kPassLines) {
    for (size_t lane = 0; lane < held.count; lane += kBlockLines) {
      const Factor<T> pass = passing.Lines(line, kPassLines), block = held.Lines(lane, kBlockLines);
      for (size_t k = 0; k < held.depth; k += kBlockDepth) {
        PackBlock(room, block.Depths(k, kBlockDepth));
        PassPanels(room, pass.Depths(k, kBlockDepth), block.count, k > 0);
      }
      Target<SumOf<T>> part = target;
      part.data += swapped ? lane * target.pitch + line : line * target.pitch + lane;
      WriteSums(part, room, pass.count, block.count, swapped);
    }
  }
}

}  // namespace mco::compute::product
