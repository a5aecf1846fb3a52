// The frame of a kernel that reduces along the last dimension. An operator supplies only its arithmetic, in stages.
// What one stage reduces, the next can use:
//
//   template <typename T>
//   struct Centre {  // y = x - mean(x)
//     static constexpr uint32_t kStages = 2, kKept = 1, kScratch = 1, kValues = 1, kShared = 0;
//     enum { kMean };
//     Operand<T> x, y;
//
//     template <typename Tile>
//     __aicore__ inline void PerElement(Stage<0>, Tile& tile) const {
//       tile.Load(tile.kept[0], x);
//       tile.Sum(kMean, tile.kept[0]);
//     }
//     __aicore__ inline void PerRow(Stage<1>, RowValues& rows) const {
//       Div(rows[kMean], rows[kMean], rows.length, rows.count);
//     }
//     template <typename Tile>
//     __aicore__ inline void PerElement(Stage<1>, Tile& tile) const {
//       tile.Broadcast(tile.scratch[0], kMean);
//       Sub(tile.kept[0], tile.kept[0], tile.scratch[0], tile.count);
//       tile.Store(y, tile.kept[0]);
//     }
//   };
//   RunRows<T>(Centre<T>{x, y}, tiling);
//
// A tile is several short rows or a piece of a long one, as floats, with lanes between them that are thrown away.
//
//   tile.kept[i]                       lasts from stage to stage
//   tile.scratch[i], tile.mask         last for one stage
//   tile.Load(target, x)               from a tensor of rows
//   tile.Store(y, source)              to one, which no stage may load
//   tile.Shared(i, weight)             one row that all share, read-only; each such operand has its own i < kShared
//   tile.Sum(value, source)            pairwise along each row, for later stages; also Max and Min
//   tile.Broadcast(target, value)      each row's value, in all its elements
//   tile.AddToColumns(i, source)       see column_sums.h
//
// PerRow(Stage<s>) is optional. It runs before stage s, or with s = kStages after the last, on one value for each row:
//
//   rows[value]                        for value < kValues
//   rows.one, rows.length, rows.mask   the first two are read-only
//   rows.Load(value, labels)           from a tensor with one element for each row
//   rows.Store(loss, value)            to one
//
// Where a row is too long to be kept, the earlier stages run again, without their stores and reductions. So a value
// must not change once a stage has broadcast it.
#pragma once

#include "common/row_pipeline.h"

namespace kernels {

// As std::declval, which device code lacks.
template <typename T>
__aicore__ T& Declared();

template <typename Op, typename S, typename = void>
constexpr bool kHasPerRow = false;
template <typename Op, typename S>
constexpr bool kHasPerRow<Op, S, decltype(Declared<Op>().PerRow(S(), Declared<RowValues>()))> = true;

// Takes bands of rows through the stages. A band is as many rows as a tile holds, or one long row.
template <typename Widest, typename Op, uint32_t kColumnSums>
class RowFrame {
 public:
  __aicore__ inline RowFrame(TPipe& pipe, const Op& op, const RowTiling& tiling, const Views& views = {})
      : op_(op), tiling_(tiling), pipeline_(pipe, tiling, views) {}

  __aicore__ inline RowPipeline<Widest, Op, kColumnSums>& pipeline() { return pipeline_; }

  __aicore__ inline void Run(Range rows) {
    const uint32_t band_rows = pipeline_.layout().band_rows;
    for (uint64_t row = rows.first; row < rows.end; row += band_rows) {
      RunFrom<0>({row, 0, PieceLength(row, rows.end, band_rows), 0, false});
    }
  }

 private:
  template <uint32_t kStage>
  __aicore__ inline void RunFrom(RowPiece piece) {
    if constexpr (kHasPerRow<Op, Stage<kStage>>) {
      RowValues values = pipeline_.ValuesOf(piece);
      op_.PerRow(Stage<kStage>(), values);
    }
    if constexpr (kStage < Op::kStages) {
      const RowLayout& layout = pipeline_.layout();
      for (piece.column = 0; piece.column < tiling_.length; piece.column += layout.pitch) {
        piece.column_count = PieceLength(piece.column, tiling_.length, layout.pitch);
        if (!layout.keeps_rows) ReplayBefore<kStage>(piece);
        pipeline_.Run(op_, Stage<kStage>(), piece);
      }
      RunFrom<kStage + 1>(piece);
    }
  }

  template <uint32_t kStage>
  __aicore__ inline void ReplayBefore([[maybe_unused]] RowPiece piece) {
    if constexpr (kStage > 0 && Op::kKept > 0) {
      piece.is_replay = true;
      ReplayBefore<kStage - 1>(piece);
      pipeline_.Run(op_, Stage<kStage - 1>(), piece);
    }
  }

  Op op_;
  const RowTiling& tiling_;
  RowPipeline<Widest, Op, kColumnSums> pipeline_;
};

// No operand's elements are wider than `Widest`. The tiling comes from host::PlanRowFrame.
template <typename Widest, typename Op>
__aicore__ inline void RunRows(const Op& op, const RowTiling& tiling) {
  if (tiling.row_count == 0) return;
  TPipe pipe;
  RowFrame<Widest, Op, 0>(pipe, op, tiling).Run(ShareOf(tiling.row_count, tiling.granule));
}

}  // namespace kernels
