// Tiling. The shapes are in op.yaml.
#include "common/host_best_k.h"
#include "common/host_gating.h"
#include "common/optional.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  GatingTiling& tiling = *context->GetTilingData<GatingTiling>();
  const ge::graphStatus status = host::PlanGating(context, tiling, context->GetOutputShape(0)->GetStorageShape());
  tiling.has_bias = host::GivenShape(context, 2) != nullptr;
  tiling.group_count = *context->GetAttrs()->GetInt(2);
  tiling.group_k = *context->GetAttrs()->GetInt(3);
  // The twins need less of the Unified Buffer, which leaves room for 16 rows of 256 experts.
  const uint32_t sort_length = host::BestKPlanner(platform, sizeof(float)).sort_length();
  tiling.best_k = {host::IsCpu(platform) ? 2 * kMostExperts : kMostExperts, sort_length, sort_length};
  return status;
}

}  // namespace optiling
