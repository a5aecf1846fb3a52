// Tiling. The shapes are in op.yaml.
#include "common/host_sampling.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  SamplingTiling& tiling = *context->GetTilingData<SamplingTiling>();
  const ge::graphStatus status = host::PlanSampling(context, tiling, 2);
  tiling.temperature = host::FormOf(context, 4);
  return status;
}

}  // namespace optiling
