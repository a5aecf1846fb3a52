// What the host tells moe_gating and its gradient.
#pragma once

#include "common/best_k_plan.h"
#include "common/row_tiling.h"

struct GatingTiling {
  RowTiling rows;
  BestKPlan best_k;
  uint32_t k, group_count, group_k;
  uint32_t has_bias, is_sigmoid, renormalizes;
  float scale;
};

// op.yaml refuses more. They are what one call of common/best_k.h takes on every SoC.
constexpr uint32_t kMostExperts = 2048, kMostChosen = 512;
