// y = x * sigmoid(x)
#include "common/elementwise.h"
#include "common/logistic.h"

namespace kernels {

template <typename T>
struct SiluOp {
  static constexpr uint32_t kInputs = 1, kOutputs = 1, kScratch = kLogisticScratch;
  static constexpr ComputeForm kComputeForm = ComputeForm::kTwoStages;

  __aicore__ inline void Prepare(const Tile<SiluOp>& tile) const {
    LogisticPower<kExpBits<T>>(tile.scratch[0], tile.in[0], tile.count);
  }

  __aicore__ inline void Compute(const Tile<SiluOp>& tile) const {
    const LocalTensor<float>&x = tile.in[0], &y = tile.out[0];
    SiluFactorsOfPower<T>(y, x, tile.scratch, tile.count);
    Mul(y, y, x, tile.count);
  }
};

}  // namespace kernels

extern "C" __global__ __aicore__ void silu_custom(GM_ADDR x, GM_ADDR y, [[maybe_unused]] GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(ElementwiseTiling);
  GET_TILING_DATA(plan, tiling);
  kernels::RunElementwise<DTYPE_X>(kernels::SiluOp<DTYPE_X>(), plan, x, y);
}
