#include "register/op_def_registry.h"
#include "tiling.h"
#include "tiling/tiling_api.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  using matmul_tiling::CubeFormat, matmul_tiling::DataType, matmul_tiling::TPosition;
  enum { kCores, kShareM, kShareN, kBaseM, kBaseN, kStepA, kStepB, kAlongK, kWay };
  const auto setting = [&](int at) { return static_cast<int32_t>(*context->GetAttrs()->GetInt(at)); };
  const gert::Shape &a = context->GetInputShape(0)->GetStorageShape(),
                    &b = context->GetInputShape(1)->GetStorageShape();
  const bool is_int8 = context->GetInputDesc(0)->GetDataType() == ge::DT_INT8;
  matmul_tiling::MultiCoreMatmulTiling search{platform_ascendc::PlatformAscendC(context->GetPlatformInfo())};
  search.SetAType(TPosition::GM, CubeFormat::ND, is_int8 ? DataType::DT_INT8 : DataType::DT_FLOAT16);
  search.SetOrgShape(a[0], b[0], a[1]);
  search.SetDim(setting(kCores));
  search.SetSingleShape(setting(kShareM), setting(kShareN));
  search.SetFixSplit(setting(kBaseM), setting(kBaseN), is_int8 ? -1 : 64);
  ProductTiling& plan = *context->GetTilingData<ProductTiling>();
  if (search.GetTiling(plan.cube) == -1) return ge::GRAPH_FAILED;
  plan.b_lies_along_k = *context->GetAttrs()->GetBool(kAlongK);
  if (setting(kStepA) > 0) {
    const int32_t buffers = setting(kStepA) > 1 ? 2 : 1;
    plan.cube.stepKa = setting(kStepA);
    plan.cube.stepKb = setting(kStepB);
    plan.cube.depthA1 = plan.cube.stepKa * buffers;
    plan.cube.depthB1 = plan.cube.stepKb * buffers;
  }
  context->SetTilingKey(setting(kWay));
  return context->SetBlockDim(setting(kWay) == kFromVectorCores ? plan.cube.usedCoreNum / 2 : plan.cube.usedCoreNum);
}

}  // namespace optiling
