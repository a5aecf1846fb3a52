#include "common/basics.h"
#include "lib/matmul_intf.h"
#include "tiling.h"

using namespace kernels;

using Factor = MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_A, true>;
using Result = MatmulType<TPosition::GM, CubeFormat::ND, half>;

template <typename Product>
__aicore__ inline void MultiplyShare(Product& product, const ProductTiling& plan, GM_ADDR a, GM_ADDR b, GM_ADDR c) {
  constexpr uint64_t kScaleOfOne = 0x3f800000;
  const TCubeTiling& tiling = plan.cube;
  const uint64_t m = tiling.M, n = tiling.N, k = tiling.Ka, shares_down = CeilDivide(m, tiling.singleCoreM);
  const uint64_t row = GetBlockIdx() % shares_down * tiling.singleCoreM,
                 column = GetBlockIdx() / shares_down * tiling.singleCoreN;
  product.SetTensorA(GlobalAt<DTYPE_A>(a, m * k)[row * k]);
  product.SetTensorB(GlobalAt<DTYPE_A>(b, n * k)[plan.b_lies_along_k ? column * k : column], plan.b_lies_along_k);
  product.SetTail(PieceLength(row, m, tiling.singleCoreM), PieceLength(column, n, tiling.singleCoreN));
  product.SetQuantScalar(kScaleOfOne);
  product.IterateAll(GlobalAt<half>(c, m * n)[row * n + column]);
  product.End();
}

extern "C" __global__ __aicore__ void tiled_product(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
  KERNEL_TASK_TYPE(kFromVectorCores, KERNEL_TYPE_MIX_AIC_1_2);
  GET_TILING_DATA_WITH_STRUCT(ProductTiling, plan, tiling);
  TPipe pipe;
  if (TILING_KEY_IS(kNorm)) {
    MatmulImpl<Factor, Factor, Result> product;
    product.Init(&plan.cube, &pipe);
    MultiplyShare(product, plan, a, b, c);
  } else if (TILING_KEY_IS(kMdl)) {
    MatmulImpl<Factor, Factor, Result, Result, CFG_MDL> product;
    product.Init(&plan.cube, &pipe);
    MultiplyShare(product, plan, a, b, c);
  } else {
    Matmul<Factor, Factor, Result> product;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &plan.cube);
    MultiplyShare(product, plan, a, b, c);
  }
}
