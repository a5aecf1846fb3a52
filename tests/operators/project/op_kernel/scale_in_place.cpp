#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void scale_in_place(GM_ADDR x, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR tiling) {
  static_assert((ORIG_DTYPE_X == DT_FLOAT) == (sizeof(DTYPE_X) == 4));
  GET_TILING_DATA(plan, tiling);
  TPipe pipe;
  TBuf<> buffer;
  GlobalTensor<DTYPE_X> own;
  own.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x) + GetBlockIdx() * plan.share.length);
  pipe.InitBuffer(buffer, plan.share.length * sizeof(DTYPE_X));
  const LocalTensor<DTYPE_X> local = buffer.Get<DTYPE_X>();
  DataCopy(local, own, plan.share.length);
  pipe_barrier(PIPE_ALL);
  Muls(local, local, DTYPE_X(plan.terms[0]), plan.share.length);
  if (TILING_KEY_IS(1)) Adds(local, local, DTYPE_X(plan.terms[1]), plan.share.length);
  pipe_barrier(PIPE_ALL);
  DataCopy(own, local, plan.share.length);
}
