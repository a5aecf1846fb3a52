// y = x * sigmoid(x) + residual, in one pass over memory and rounded once.
#include "common/elementwise.h"
#include "fused_silu/ops.h"

extern "C" __global__ __aicore__ void fused_silu(GM_ADDR x, GM_ADDR residual, GM_ADDR y,
                                                 [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(ElementwiseTiling);
  GET_TILING_DATA(plan, tiling);
  kernels::RunElementwise<DTYPE_X>(kernels::FusedSiluOp<DTYPE_X>(), plan, x, residual, y);
}
