// The host code of any operator whose inputs and outputs all have one shape, and that has no attributes.
#include "common/plans.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  return host::PlanElements(context, *context->GetTilingData<ElementwiseTiling>());
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
  return host::InferCommonShape(context, context->GetComputeNodeInputNum());
}

}  // namespace ge
