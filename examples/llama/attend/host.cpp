// Tiling. The shapes are in op.yaml.
#include <cmath>

#include "common/plans.h"
#include "tiling.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const gert::Shape& heads = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& cache = context->GetInputShape(1)->GetStorageShape();
  AttendCustomTiling& tiling = *context->GetTilingData<AttendCustomTiling>();
  tiling.token_count = heads.GetDim(0);
  tiling.head_size = *context->GetAttrs()->GetInt(0);
  tiling.query_heads = heads.GetDim(1) / tiling.head_size - cache.GetDim(0);
  tiling.key_heads = cache.GetDim(0) / 2;
  tiling.context = cache.GetDim(1);
  tiling.pitch = cache.GetDim(2);
  tiling.scale = 1 / std::sqrt(static_cast<double>(tiling.head_size));
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  return context->SetBlockDim(std::min(tiling.key_heads, platform.GetCoreNumAiv()));
}

}  // namespace optiling
