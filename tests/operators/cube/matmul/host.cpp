#include "register/op_def_registry.h"
#include "tiling.h"
#include "tiling/tiling_api.h"

template <typename Context>
static std::array<int, 3> SizesOf(const Context* context, const gert::Shape& a, const gert::Shape& b) {
  const bool a_is_transposed = *context->GetAttrs()->GetBool(1), b_is_transposed = *context->GetAttrs()->GetBool(2);
  return {int(a[a_is_transposed]), int(b[!b_is_transposed]), int(a[!a_is_transposed])};
}

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  namespace mt = matmul_tiling;
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  ProductsTiling& plan = *context->GetTilingData<ProductsTiling>();
  plan = {{}, int(*attributes.GetInt(0)), *attributes.GetBool(1), *attributes.GetBool(2)};
  const auto [m, n, k] =
      SizesOf(context, context->GetInputShape(0)->GetStorageShape(), context->GetInputShape(1)->GetStorageShape());
  mt::MultiCoreMatmulTiling search{platform_ascendc::PlatformAscendC(context->GetPlatformInfo())};
  search.SetAType(mt::TPosition::GM, mt::CubeFormat::ND, mt::DataType::DT_FLOAT16, plan.a_is_transposed);
  search.SetBType(mt::TPosition::GM, mt::CubeFormat::ND, mt::DataType::DT_FLOAT16, plan.b_is_transposed);
  search.SetCType(mt::TPosition::GM, mt::CubeFormat::ND, mt::DataType::DT_FLOAT);
  search.EnableBias(*attributes.GetBool(3));
  search.SetOrgShape(m, n, k);
  search.SetShape(m, n, k);
  search.SetDim(*attributes.GetInt(4));
  search.SetFixSplit(*attributes.GetInt(5), *attributes.GetInt(5), *attributes.GetInt(5));
  search.SetTraverse(mt::MatrixTraverse::FIRSTN);
  if (plan.way == kSplitAlongK) search.SetSingleShape(m, n, 48);
  if (search.GetTiling(plan.cube) == -1) return ge::GRAPH_FAILED;
  return context->SetBlockDim((plan.cube.usedCoreNum + 1) / 2);
}
}  // namespace optiling

namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context) {
  const auto [m, n, k] = SizesOf(context, *context->GetInputShape(0), *context->GetInputShape(1));
  *context->GetOutputShape(0) = {m, n};
  return GRAPH_SUCCESS;
}
}  // namespace ge
