#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "tiling.h"

using namespace AscendC;

using Factor = MatmulType<TPosition::GM, CubeFormat::ND, half, true>;
using Result = MatmulType<TPosition::GM, CubeFormat::ND, float>;

template <typename T>
GlobalTensor<T> At(GM_ADDR address, int offset) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T*>(address) + offset);
  return tensor;
}

// No type is declared, so it is mixed.
extern "C" __global__ __aicore__ void products(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(ProductsTiling, plan, tiling);
  const TCubeTiling& cube = plan.cube;
  TPipe pipe;
  Matmul<Factor, Factor, Result, Result, CFG_MDL> matmul;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &cube);
  const int core = GetBlockIdx(), down = Ceil(cube.M, cube.singleCoreM), across = Ceil(cube.N, cube.singleCoreN);
  if (core >= cube.usedCoreNum) return;
  const int row = core % down * cube.singleCoreM, column = core / down % across * cube.singleCoreN,
            k = core / down / across * cube.singleCoreK;
  const int rows = min(cube.singleCoreM, cube.M - row), columns = min(cube.singleCoreN, cube.N - column);
  matmul.SetTail(rows, columns, min(cube.singleCoreK, cube.Ka - k));
  matmul.SetTensorA(At<half>(a, plan.a_is_transposed ? k * cube.M + row : row * cube.Ka + k), plan.a_is_transposed);
  matmul.SetTensorB(At<half>(b, plan.b_is_transposed ? column * cube.Kb + k : k * cube.N + column),
                    plan.b_is_transposed);
  if (cube.isBias && k == 0) matmul.SetBias(At<float>(bias, column));
  const GlobalTensor<float> share = At<float>(c, row * cube.N + column);
  if (plan.way == kAllAtOnce || plan.way == kSplitAlongK) matmul.IterateAll(share, plan.way == kSplitAlongK);
  while (plan.way == kTileByTile && matmul.Iterate()) matmul.GetTensorC(share);
  if (plan.way != kThroughUb && plan.way != kWithoutWaiting) return matmul.End();

  TQue<TPosition::VECOUT, 1> tiles;
  pipe.InitBuffer(tiles, 2, cube.baseM * cube.baseN * sizeof(float));
  if (plan.way == kWithoutWaiting) matmul.Iterate<false>();
  for (int y = 0; y < rows; y += cube.baseM) {
    for (int x = 0; x < columns; x += cube.baseN) {
      LocalTensor<float> tile = tiles.AllocTensor<float>();
      if (plan.way == kThroughUb) {
        matmul.Iterate();
        matmul.GetTensorC(tile, 0, true);
      } else {
        matmul.GetTensorC<false>(tile);
      }
      tiles.EnQue(tile);
      tile = tiles.DeQue<float>();
      const uint32_t bytes = min(cube.baseN, columns - x) * sizeof(float);
      DataCopyPad(share[y * cube.N + x], tile,
                  DataCopyExtParams(min(cube.baseM, rows - y), bytes, 0, cube.N * sizeof(float) - bytes, 0));
      tiles.FreeTensor(tile);
    }
  }
  matmul.End();
}
