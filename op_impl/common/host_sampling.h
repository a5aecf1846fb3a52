// The tiling of top_k_top_p and sample.
#pragma once

#include "common/optional.h"
#include "common/plans.h"
#include "sampling/tiling.h"

namespace host {

inline SettingForm FormOf(gert::TilingContext* context, size_t input) {
  const gert::Shape* const shape = GivenShape(context, input);
  if (shape == nullptr) return kAbsent;
  return shape->GetDimNum() == 0 ? kOneForAllRows : kOneForEachRow;
}

// The logits are the first input, and p follows k.
inline ge::graphStatus PlanSampling(gert::TilingContext* context, SamplingTiling& tiling, size_t k_input) {
  constexpr uint64_t kRepeatLength = 64;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  gert::Shape logits = context->GetRequiredInputShape(0)->GetStorageShape();
  const uint64_t length = logits.GetDim(logits.GetDimNum() - 1);
  logits.SetDim(logits.GetDimNum() - 1, std::max<uint64_t>(length, 1));  // an empty row gets a token too
  const uint64_t blocks = ShareOutRows(context, logits, tiling.rows);
  tiling.rows.length = length;
  tiling.k = FormOf(context, k_input);
  tiling.p = FormOf(context, k_input + 1);
  tiling.temperature = kAbsent;
  const bool filters = tiling.k != kAbsent || tiling.p != kAbsent;
  tiling.list_pitch = filters ? RoundUpTo(length, kRepeatLength) + kRepeatLength : 0;
  context->GetWorkspaceSizes(1)[0] =
      platform.GetLibApiWorkSpaceSize() + blocks * kSamplingLists * tiling.list_pitch * sizeof(float);
  return context->SetBlockDim(blocks);
}

}  // namespace host
