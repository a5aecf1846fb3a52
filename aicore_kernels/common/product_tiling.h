// What host code and common/product.h agree on.
#pragma once

#include <cstdint>

// A tile of float sums fills L0C.
constexpr uint32_t kProductTileRows = 128, kProductTileColumns = 256;
// Where there are too few tiles for all cores, they get as narrow as this.
constexpr uint32_t kLeastProductTileColumns = 32;
// Tiles go from a cube core to its vector cores through a ring in the workspace.
constexpr uint32_t kProductRingSlots = 2, kProductSlotLength = kProductTileRows * kProductTileColumns;
