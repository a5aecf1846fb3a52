// y = activation(x weight^T + bias) + residual, summed in float32 and rounded once.
#include "linear/frame.h"

extern "C" __global__ __aicore__ void linear_custom(GM_ADDR x, GM_ADDR weight, GM_ADDR bias, GM_ADDR residual,
                                                    GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_WITH_PRODUCT();
  REGISTER_TILING_DEFAULT(LinearTiling);
  GET_TILING_DATA(plan, tiling);
  AscendC::TPipe pipe;
  kernels::LinearPipeline<DTYPE_X> pipeline(pipe, workspace);
  kernels::ProductJob job = {y, {x, false}, {weight, true}, plan.m, plan.n, plan.k};
  if (plan.has_bias) job.bias = bias;
  if (plan.has_residual) job.other = residual;
  if (plan.has_silu) {
    pipeline.Run(kernels::FusedSiluOp<DTYPE_X>(), job);
  } else {
    pipeline.Run(kernels::AddOp(), job);
  }
}
