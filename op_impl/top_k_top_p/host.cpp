// Tiling. The shapes are in op.yaml.
#include "common/host_sampling.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  return host::PlanSampling(context, *context->GetTilingData<SamplingTiling>(), 1);
}

}  // namespace optiling
