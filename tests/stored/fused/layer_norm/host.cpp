// Shape inference and tiling. common/view_shapes.h explains the signature.
#include "common/view_plans.h"
#include "tiling.h"

static host::Signature LayerNormSignature() {
  host::Signature signature;
  signature.inputs = {{"x", 1}, {"weight", 1}, {"bias", 1, true}};
  signature.outputs = {{1}};
  signature.span_columns = {{0}};
  signature.reduces = true;
  return signature;
}

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  auto& tiling = *context->GetTilingData<LayerNormCustomTiling>();
  tiling.eps = *context->GetAttrs()->GetAttrPointer<float>(0);
  return host::PlanViews(context, LayerNormSignature(), tiling.views);
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
  return host::InferViews(context, LayerNormSignature());
}

}  // namespace ge
