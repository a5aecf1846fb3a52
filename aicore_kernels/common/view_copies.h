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

// `source` starts at the piece's part and column, in the tensor's first row.
template <typename T>
__aicore__ inline void CopyPieceIn(const LocalTensor<T>& target, uint32_t pitch, const GlobalTensor<T>& source,
                                   uint64_t width, const ViewLayout& layout, const Placement& place,
                                   const RowPiece& piece) {
  for (uint32_t done = 0, run = 1; done < piece.row_count; done += run) {
    const RowIndex index(layout, piece.row + done);
    const uint64_t adjoining = place.spread == Spread::kNone ? piece.row_count : index.RunLength();
    if (place.spread == Spread::kNone || place.axes & 1) run = Least<uint64_t>(adjoining, piece.row_count - done);
    CopyRowsIn(target[done * pitch], pitch, source[index.In(place) * width], width, run, piece.column_count);
  }
}

}  // namespace kernels
