// Tiling. The shapes are in op.yaml.
#include "common/host_gating.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::Shape& weights = context->GetRequiredInputShape(1)->GetStorageShape();
  return host::PlanGating(context, *context->GetTilingData<GatingTiling>(), weights);
}

}  // namespace optiling
