// Tiling, which the Matmul API works out. The shapes are in op.yaml.
#include "common/host.h"
#include "tiling.h"
#include "tiling/tiling_api.h"

namespace optiling {

static matmul_tiling::DataType MatmulTypeOf(ge::DataType type) {
  if (type == ge::DT_FLOAT16) return matmul_tiling::DataType::DT_FLOAT16;
  if (type == ge::DT_BF16) return matmul_tiling::DataType::DT_BF16;
  return matmul_tiling::DataType::DT_FLOAT;
}

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  using matmul_tiling::CubeFormat, matmul_tiling::TPosition;
  const gert::Shape& a = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& b = context->GetInputShape(1)->GetStorageShape();
  const int32_t m = a.GetDim(0), k = a.GetDim(1), n = b.GetDim(1);
  const matmul_tiling::DataType type = MatmulTypeOf(context->GetInputDesc(0)->GetDataType());
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());

  // The three operands are described as in the kernel.
  matmul_tiling::MultiCoreMatmulTiling planner(platform);
  planner.SetAType(TPosition::GM, CubeFormat::ND, type);
  planner.SetBType(TPosition::GM, CubeFormat::ND, type);
  planner.SetCType(TPosition::GM, CubeFormat::ND, type);
  planner.EnableBias(false);
  planner.SetOrgShape(m, n, k);  // as the matrices lie in memory
  planner.SetShape(m, n, k);     // the part of them to multiply
  planner.SetDim(platform.GetCoreNumAic());
  planner.SetBufferSpace(-1, -1, -1);  // all of L1, L0C and the Unified Buffer

  AscendC::tiling::TCubeTiling& cube = context->GetTilingData<ProductCustomTiling>()->cube;
  if (planner.GetTiling(cube) == -1) return host::Refuse(context, "the Matmul API has no tiling for these shapes");
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  return context->SetBlockDim(cube.usedCoreNum);
}

}  // namespace optiling
