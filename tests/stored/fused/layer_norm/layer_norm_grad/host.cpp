// Shape inference and tiling. common/view_shapes.h explains the signature.
#include "common/view_plans.h"
#include "tiling.h"

static host::Signature LayerNormGradSignature() {
  host::Signature signature;
  signature.inputs = {{"x", 1}, {"weight", 1}, {"bias", 1, true}, {"dy", 1}};
  signature.outputs = {{1, 0}, {1, 1}, {1, 2}};
  signature.span_columns = {{0}, {3}};
  signature.span_rows = {{3}};
  signature.reduces = true;
  return signature;
}

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  auto& tiling = *context->GetTilingData<LayerNormGradCustomTiling>();
  tiling.eps = *context->GetAttrs()->GetAttrPointer<float>(0);
  return host::PlanViews(context, LayerNormGradSignature(), tiling.views);
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
  return host::InferViews(context, LayerNormGradSignature());
}

}  // namespace ge
