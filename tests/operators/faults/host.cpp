#include "common/plans.h"
#include "tiling.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  *context->GetTilingData<FaultsTiling>() = {static_cast<int>(*attributes.GetInt(0)), *attributes.GetBool(1)};
  context->GetWorkspaceSizes(1)[0] = 4096;
  return context->SetBlockDim(*attributes.GetInt(2));
}
}  // namespace optiling

namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context) { return host::InferCommonShape(context, 1); }
}  // namespace ge
