// The row frame, for tensors that broadcast against each other as in numpy. An operator declares kViews, and has a
// View for each input and output, where row_frame.h has an Operand:
//
//   View<T, 0> x;  View<T, 1> bias;  View<T, 2> y;
//   RunViews<T>(op, tiling);
//
//   tile.Load(target, x, part)         whichever of the rows and columns x has. It is never copied in global memory
//   tile.Store(y, source, part)        a tensor may have several parts side by side, each as long as the rows
//   tile.Columns(target)               each element's index in its row
//   rows.Load(value, labels)           also broadcast
//   rows.Store(loss, value)
//
// Besides floats, a View may have bool, int8, uint8 or int32, and one that rows.Load reads int64. What is stored to
// integers must be whole. The tiling comes from host::PlanViews. view_sums.h is for an operator with a GradientView.
#pragma once

#include "common/row_frame.h"

namespace kernels {

template <typename T, uint32_t kPlace>
__aicore__ inline void RequireIndices(const RowValues& rows, View<T, kPlace> indices, float length) {
  for (uint32_t row = 0; row < rows.row_count; ++row) RequireIndex(rows.ElementOf(indices, row), length);
}

// Of computed ones, for which the scalar pipe has to wait.
__aicore__ inline void RequireIndices(const RowValues& rows, const LocalTensor<float>& indices, float length) {
  for (uint32_t row = 0; row < rows.row_count; ++row) RequireIndex(indices.GetValue(row), length);
}

// `Widest` is float unless all tensors of rows have one type of 16 bits.
template <typename Widest, typename Op>
__aicore__ inline void RunViews(const Op& op, const ViewTiling<Op::kViews>& tiling) {
  if (tiling.rows.row_count == 0) return;
  TPipe pipe;
  RowFrame<Widest, Op, 0> frame(pipe, op, tiling.rows, {&tiling.layout, tiling.placements, nullptr});
  frame.Run(ShareOf(tiling.rows.row_count, tiling.rows.granule));
}

}  // namespace kernels
