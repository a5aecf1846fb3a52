// The gradient of x, weight, bias
#include "common/view_sums.h"
#include "tiling.h"

namespace kernels {

// The stages see floats, whatever their type in memory. common/row_frame.h and view_frame.h say what they can do.
struct LayerNormGradOp {
  static constexpr uint32_t kStages = 4, kKept = 2, kScratch = 3, kValues = 6, kShared = 0;
  static constexpr uint32_t kViews = 7;
  enum { kSum, kSum1, kSum2, kScale, kSum4, kWork0 };
  View<DTYPE_X, 0> x;
  View<DTYPE_WEIGHT, 1> weight;
  View<DTYPE_BIAS, 2> bias;
  View<DTYPE_DY, 3> dy;
  GradientView<DTYPE_X_GRAD, 4> x_grad;
  GradientView<DTYPE_WEIGHT_GRAD, 5> weight_grad;
  GradientView<DTYPE_BIAS_GRAD, 6> bias_grad;
  float eps;
  float length;  // of a part of a row

  template <typename Tile>
  __aicore__ inline void PerElement(Stage<0>, Tile& tile) const {
    const LocalTensor<float>& t0 = tile.scratch[0];
    tile.Load(t0, x);
    tile.Sum(kSum, t0);
    if (bias.IsGiven()) {
      tile.Load(t0, dy);
      tile.Store(bias_grad, t0);
    }
  }

  __aicore__ inline void PerRow(Stage<1>, RowValues& rows) const {
    const int32_t count = rows.count;
    Duplicate(rows[kWork0], length, count);
    Div(rows[kSum], rows[kSum], rows[kWork0], count);
  }

  template <typename Tile>
  __aicore__ inline void PerElement(Stage<1>, Tile& tile) const {
    const LocalTensor<float>& centred = tile.kept[0];
    const LocalTensor<float>& kept1 = tile.kept[1];
    const LocalTensor<float>& t0 = tile.scratch[0];
    const LocalTensor<float>& t1 = tile.scratch[1];
    const int32_t count = tile.count;
    tile.Load(t0, x);
    tile.Broadcast(t1, kSum);
    Sub(centred, t0, t1, count);
    Mul(t1, centred, centred, count);
    tile.Sum(kSum1, t1);
    tile.Load(t1, dy);
    tile.Load(t0, weight);
    Mul(kept1, t1, t0, count);
    Mul(t0, kept1, centred, count);
    tile.Sum(kSum2, t0);
  }

  __aicore__ inline void PerRow(Stage<2>, RowValues& rows) const {
    const int32_t count = rows.count;
    Duplicate(rows[kWork0], length, count);
    Div(rows[kSum1], rows[kSum1], rows[kWork0], count);
    Adds(rows[kSum1], rows[kSum1], eps, count);
    Sqrt(rows[kSum1], rows[kSum1], count);
    Duplicate(rows[kWork0], 1.0f, count);
    Div(rows[kScale], rows[kWork0], rows[kSum1], count);
    Div(rows[kSum2], rows[kSum2], rows[kSum1], count);
    Mul(rows[kSum2], rows[kSum2], rows[kScale], count);
    Muls(rows[kSum2], rows[kSum2], -1.0f, count);
    Muls(rows[kSum2], rows[kSum2], 0.5f, count);
    Div(rows[kSum2], rows[kSum2], rows[kSum1], count);
    Duplicate(rows[kWork0], length, count);
    Div(rows[kSum2], rows[kSum2], rows[kWork0], count);
  }

  template <typename Tile>
  __aicore__ inline void PerElement(Stage<2>, Tile& tile) const {
    const LocalTensor<float>& centred = tile.kept[0];
    const LocalTensor<float>& kept1 = tile.kept[1];
    const LocalTensor<float>& t0 = tile.scratch[0];
    const LocalTensor<float>& t1 = tile.scratch[1];
    const LocalTensor<float>& t2 = tile.scratch[2];
    const int32_t count = tile.count;
    tile.Broadcast(t0, kScale);
    Mul(t1, kept1, t0, count);
    tile.Broadcast(t2, kSum2);
    Mul(t2, t2, centred, count);
    Add(t1, t1, t2, count);
    Add(kept1, t1, t2, count);
    tile.Sum(kSum4, kept1);
    tile.Load(t2, dy);
    Mul(t0, centred, t0, count);
    Mul(t2, t2, t0, count);
    tile.Store(weight_grad, t2);
  }

  __aicore__ inline void PerRow(Stage<3>, RowValues& rows) const {
    const int32_t count = rows.count;
    Muls(rows[kSum4], rows[kSum4], -1.0f, count);
    Duplicate(rows[kWork0], length, count);
    Div(rows[kSum4], rows[kSum4], rows[kWork0], count);
  }

  template <typename Tile>
  __aicore__ inline void PerElement(Stage<3>, Tile& tile) const {
    const LocalTensor<float>& kept1 = tile.kept[1];
    const LocalTensor<float>& t2 = tile.scratch[2];
    const int32_t count = tile.count;
    tile.Broadcast(t2, kSum4);
    Add(t2, kept1, t2, count);
    tile.Store(x_grad, t2);
  }
};

}  // namespace kernels

extern "C" __global__ __aicore__ void layer_norm_grad_custom(
    GM_ADDR x, GM_ADDR weight, GM_ADDR bias, GM_ADDR dy, GM_ADDR x_grad, GM_ADDR weight_grad, GM_ADDR bias_grad,
    GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_WITH_SYNC_ALL();
  REGISTER_TILING_DEFAULT(LayerNormGradCustomTiling);
  GET_TILING_DATA(plan, tiling);
  const kernels::LayerNormGradOp op{x, weight, bias, dy, x_grad, weight_grad, bias_grad, plan.eps, plan.views.length};
  kernels::RunViews<DTYPE_X>(op, plan.views, workspace, op.x_grad, op.weight_grad, op.bias_grad);
}
