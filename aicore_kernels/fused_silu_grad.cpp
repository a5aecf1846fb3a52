// dx = dy * (sigmoid(x) + x * sigmoid'(x))
#include "common/elementwise.h"
#include "fused_silu/ops.h"

extern "C" __global__ __aicore__ void fused_silu_grad(GM_ADDR x, GM_ADDR dy, GM_ADDR dx,
                                                      [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(ElementwiseTiling);
  GET_TILING_DATA(plan, tiling);
  kernels::RunElementwise<DTYPE_X>(kernels::FusedSiluGradOp<DTYPE_X>(), plan, x, dy, dx);
}
