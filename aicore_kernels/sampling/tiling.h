// What the host tells top_k_top_p and sample.
#pragma once

#include "common/row_tiling.h"

// How k, p or the temperature is given.
enum SettingForm : uint32_t { kAbsent, kOneForAllRows, kOneForEachRow };

struct SamplingTiling {
  RowTiling rows;
  uint32_t list_pitch;  // in floats
  SettingForm k, p, temperature;
};

// Each core has this many lists of logits in the workspace (sampling/lists.h).
constexpr uint32_t kSamplingLists = 3;
// Logits are counted in floats, which are exact up to here. op.yaml refuses more.
constexpr uint32_t kSamplingLongestRow = 1 << 24;
