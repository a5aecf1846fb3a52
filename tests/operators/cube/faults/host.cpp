#include "common/plans.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  *context->GetTilingData<int64_t>() = *attributes.GetInt(0) * 2 + *attributes.GetBool(1);
  context->GetWorkspaceSizes(1)[0] = 1 << 16;
  context->SetTilingKey(*attributes.GetInt(3));
  return context->SetBlockDim(*attributes.GetInt(2));
}
}  // namespace optiling

namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context) { return host::InferCommonShape(context, 1); }
}  // namespace ge
