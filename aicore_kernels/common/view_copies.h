// How the row pipeline brings a View into the Unified Buffer.
#pragma once

#include "common/copies.h"
#include "common/view.h"

namespace kernels {

// The one element that stands for a row. The scalar unit converts neither bfloat16 nor unsigned numbers.
template <typename T, uint32_t kPlace>
__aicore__ inline float ElementOfRow(View<T, kPlace> source, const Views& views, uint64_t row) {
  using Stored = typename View<T, kPlace>::Stored;
  const Placement& place = views.placements[kPlace];
  const uint64_t at = RowIndex(*views.layout, row).In(place);
  if constexpr (kIsFloat<T> || IsSameType<T, half>::value) {
    return static_cast<float>(GlobalAt<T>(source.address, place.count).GetValue(at));
  } else if constexpr (sizeof(T) == 2) {
    union {
      uint32_t bits;
      float value;
    } wide = {static_cast<uint32_t>(GlobalAt<uint16_t>(source.address, place.count).GetValue(at)) << 16};
    return wide.value;
  } else {
    return static_cast<float>(static_cast<int64_t>(GlobalAt<Stored>(source.address, place.count).GetValue(at)));
  }
}

// How many of a piece's rows, from the one after `done`, adjoin in a tensor or are all the same row of it.
__aicore__ inline uint32_t RunLength(const ViewLayout& layout, const Placement& place, const RowPiece& piece,
                                     uint32_t done) {
  const uint32_t left = piece.row_count - done;
  return place.spread == Spread::kNone ? left : Least<uint64_t>(RowIndex(layout, piece.row + done).RunLength(), left);
}

// `source` starts at the piece's part and column, in the tensor's first row. A row that repeats is copied only once.
template <typename T>
__aicore__ inline void CopyPieceIn(const LocalTensor<T>& target, uint32_t pitch, const GlobalTensor<T>& source,
                                   uint64_t width, const ViewLayout& layout, const Placement& place,
                                   const RowPiece& piece) {
  for (uint32_t done = 0, run = 0; done < piece.row_count; done += run) {
    run = RunLength(layout, place, piece, done);
    const GlobalTensor<T> first = source[RowIndex(layout, piece.row + done).In(place) * width];
    CopyRowsIn(target[done * pitch], pitch, first, width, place.axes & 1 ? run : 1, piece.column_count);
  }
}

}  // namespace kernels
