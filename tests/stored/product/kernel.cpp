// c = a b, with the Matmul API. The tiling cuts c into a grid of shares, one for each cube core. The API takes a share
// through L1 and L0 block by block, and orders the pipes.
#define ASCENDC_CUBE_ONLY  // there is no vector work, so the cube cores make the calls themselves
#include "common/basics.h"
#include "lib/matmul_intf.h"
#include "tiling.h"

namespace kernels {

template <typename T>
__aicore__ inline void RunProduct(const AscendC::tiling::TCubeTiling& tiling, GM_ADDR a, GM_ADDR b, GM_ADDR c) {
  using Operand = MatmulType<TPosition::GM, CubeFormat::ND, T>;   // rows in global memory
  using Bias = MatmulType<TPosition::GM, CubeFormat::ND, float>;  // there is none, but it has to have a valid type
  TPipe pipe;
  Matmul<Operand, Operand, Operand, Bias> product;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &tiling);

  // This core's share starts here in c.
  const uint64_t m = tiling.M, n = tiling.N, k = tiling.Ka, shares_down = CeilDivide(m, tiling.singleCoreM);
  const uint64_t row = GetBlockIdx() % shares_down * tiling.singleCoreM;
  const uint64_t column = GetBlockIdx() / shares_down * tiling.singleCoreN;
  if (column >= n) return;

  product.SetTensorA(GlobalAt<T>(a, m * k)[row * k]);
  product.SetTensorB(GlobalAt<T>(b, k * n)[column]);
  // At c's edges a share is smaller. Take this line out to see what `check` says.
  product.SetTail(PieceLength(row, m, tiling.singleCoreM), PieceLength(column, n, tiling.singleCoreN));
  product.IterateAll(GlobalAt<T>(c, m * n)[row * n + column]);
  product.End();
}

}  // namespace kernels

extern "C" __global__ __aicore__ void product_custom(GM_ADDR a, GM_ADDR b, GM_ADDR c, [[maybe_unused]] GM_ADDR workspace,
                                                   GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
  REGISTER_TILING_DEFAULT(ProductCustomTiling);
  GET_TILING_DATA(plan, tiling);
  kernels::RunProduct<DTYPE_A>(plan.cube, a, b, c);
}
