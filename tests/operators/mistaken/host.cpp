#include "common/host.h"
#include "tiling.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  MistakenTiling& tiling = *context->GetTilingData<MistakenTiling>();
  tiling.rows = context->GetInputShape(0)->GetStorageShape().GetDim(0);
  tiling.columns = context->GetInputShape(0)->GetStorageShape().GetDim(1);
  tiling.mistake = *context->GetAttrs()->GetAttrPointer<int64_t>(0);
  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(8);
}

}  // namespace optiling
