// Tiling for `linear` and its gradient. The shapes are in op.yaml.
#include "common/optional.h"
#include "common/plans.h"
#include "linear/tiling.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& weight = context->GetInputShape(1)->GetStorageShape();
  const std::string activation = context->GetAttrs()->GetStr(0);
  if (activation != "none" && activation != "silu") return host::Refuse(context, "activation must be none or silu");
  LinearTiling& tiling = *context->GetTilingData<LinearTiling>();
  tiling.m = 1;
  for (size_t axis = 0; axis + 1 < x.GetDimNum(); ++axis) tiling.m *= x.GetDim(axis);
  tiling.n = weight.GetDim(0);
  tiling.k = weight.GetDim(1);
  const bool is_gradient = context->GetComputeNodeOutputNum() > 1;
  tiling.has_bias = host::GivenShape(context, is_gradient ? 3 : 2) != nullptr;
  tiling.has_residual = !is_gradient && host::GivenShape(context, 3) != nullptr;
  tiling.has_silu = activation == "silu";
  uint64_t tiles = host::MostProductTiles(tiling.m, tiling.n);
  if (is_gradient) tiles = std::max(tiles, host::MostProductTiles(std::max(tiling.m, tiling.n), tiling.k));
  return host::PlanProduct(context, tiles);
}

}  // namespace optiling
