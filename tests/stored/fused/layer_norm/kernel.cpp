// LayerNorm along the last axis.
#include "common/view_frame.h"
#include "tiling.h"

namespace kernels {

// The stages see floats, whatever their type in memory. common/row_frame.h and view_frame.h say what they can do.
struct LayerNormOp {
  static constexpr uint32_t kStages = 3, kKept = 1, kScratch = 2, kValues = 3, kShared = 0;
  static constexpr uint32_t kViews = 4;
  enum { kSum, kScale, kWork0 };
  View<DTYPE_X, 0> x;
  View<DTYPE_WEIGHT, 1> weight;
  View<DTYPE_BIAS, 2> bias;
  View<DTYPE_Y, 3> y;
  float eps;
  float length;  // of a part of a row

  template <typename Tile>
  __aicore__ inline void PerElement(Stage<0>, Tile& tile) const {
    const LocalTensor<float>& t0 = tile.scratch[0];
    // centred = x - x.mean(-1, keepdims=True)
    tile.Load(t0, x);
    tile.Sum(kSum, t0);
  }

  __aicore__ inline void PerRow(Stage<1>, RowValues& rows) const {
    const int32_t count = rows.count;
    // centred = x - x.mean(-1, keepdims=True)
    Duplicate(rows[kWork0], length, count);
    Div(rows[kSum], rows[kSum], rows[kWork0], count);
  }

  template <typename Tile>
  __aicore__ inline void PerElement(Stage<1>, Tile& tile) const {
    const LocalTensor<float>& centred = tile.kept[0];
    const LocalTensor<float>& t0 = tile.scratch[0];
    const LocalTensor<float>& t1 = tile.scratch[1];
    const int32_t count = tile.count;
    // centred = x - x.mean(-1, keepdims=True)
    tile.Load(t0, x);
    tile.Broadcast(t1, kSum);
    Sub(centred, t0, t1, count);
    // scale = 1 / np.sqrt((centred * centred).mean(-1, keepdims=True) + eps)
    Mul(t1, centred, centred, count);
    tile.Sum(kScale, t1);
  }

  __aicore__ inline void PerRow(Stage<2>, RowValues& rows) const {
    const int32_t count = rows.count;
    // scale = 1 / np.sqrt((centred * centred).mean(-1, keepdims=True) + eps)
    Duplicate(rows[kWork0], length, count);
    Div(rows[kScale], rows[kScale], rows[kWork0], count);
    Adds(rows[kScale], rows[kScale], eps, count);
    Sqrt(rows[kScale], rows[kScale], count);
    Duplicate(rows[kWork0], 1.0f, count);
    Div(rows[kScale], rows[kWork0], rows[kScale], count);
  }

  template <typename Tile>
  __aicore__ inline void PerElement(Stage<2>, Tile& tile) const {
    const LocalTensor<float>& centred = tile.kept[0];
    const LocalTensor<float>& t0 = tile.scratch[0];
    const LocalTensor<float>& t1 = tile.scratch[1];
    const int32_t count = tile.count;
    // y = centred * scale * weight
    tile.Broadcast(t1, kScale);
    Mul(t1, centred, t1, count);
    tile.Load(t0, weight);
    Mul(t1, t1, t0, count);
    if (bias.IsGiven()) {
      // return y if bias is None else y + bias
      tile.Load(t0, bias);
      Add(t1, t1, t0, count);
    }
    tile.Store(y, t1);
  }
};

}  // namespace kernels

extern "C" __global__ __aicore__ void layer_norm_custom(
    GM_ADDR x, GM_ADDR weight, GM_ADDR bias, GM_ADDR y, [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(LayerNormCustomTiling);
  GET_TILING_DATA(plan, tiling);
  const kernels::LayerNormOp op{x, weight, bias, y, plan.eps, plan.views.length};
  kernels::RunViews<DTYPE_X>(op, plan.views);
}
