// What the tilings of moe_gating and its gradient share.
#pragma once

#include <cstring>

#include "common/plans.h"
#include "moe_gating/tiling.h"

namespace host {

// The logits are the first input. The attributes start with scoring and renormalize, and end with scale.
inline ge::graphStatus PlanGating(gert::TilingContext* context, GatingTiling& tiling, const gert::Shape& weights) {
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  const gert::Shape& logits = context->GetRequiredInputShape(0)->GetStorageShape();
  tiling = {};
  const ge::graphStatus status = PlanRows(context, tiling.rows);
  tiling.rows.length = logits.GetDim(logits.GetDimNum() - 1);
  tiling.k = weights.GetDim(weights.GetDimNum() - 1);
  tiling.is_sigmoid = std::strcmp(attributes.GetStr(0), "sigmoid") == 0;
  tiling.renormalizes = *attributes.GetBool(1);
  tiling.scale = *attributes.GetFloat(attributes.GetAttrNum() - 1);
  return status;
}

}  // namespace host
