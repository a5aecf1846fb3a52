// The gradients of `linear`. With z = x weight^T + bias, which is computed again:
// dz = dy * activation'(z), dx = dz weight, and dweight = dz^T x.
#include "linear/frame.h"

extern "C" __global__ __aicore__ void linear_backward_custom(GM_ADDR x, GM_ADDR weight, GM_ADDR dy, GM_ADDR bias,
                                                             GM_ADDR dx, GM_ADDR dweight, GM_ADDR dz, GM_ADDR workspace,
                                                             GM_ADDR tiling) {
  KERNEL_WITH_PRODUCT();
  REGISTER_TILING_DEFAULT(LinearTiling);
  GET_TILING_DATA(plan, tiling);
  AscendC::TPipe pipe;
  kernels::LinearPipeline<DTYPE_X> pipeline(pipe, workspace);
  if (plan.has_silu) {
    pipeline.Run(kernels::FusedSiluGradOp<DTYPE_X>(),
                 {dz, {x, false}, {weight, true}, plan.m, plan.n, plan.k, plan.has_bias ? bias : nullptr, dy});
  } else {  // an empty sum, plus dy
    pipeline.Run(kernels::AddOp(), {dz, {x, false}, {weight, true}, plan.m, plan.n, 0, nullptr, dy});
  }
  pipeline.AwaitResults();
  pipeline.Run(kernels::AddOp(), {dx, {dz, false}, {weight, false}, plan.m, plan.k, plan.n});
  pipeline.Run(kernels::AddOp(), {dweight, {dz, true}, {x, false}, plan.n, plan.k, plan.m});
}
