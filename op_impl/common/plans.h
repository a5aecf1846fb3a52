// Shape inference and tiling that many operators share.
#pragma once

#include <algorithm>
#include <numeric>

#include "common/elementwise_tiling.h"
#include "common/host.h"
#include "common/product_tiling.h"
#include "common/row_tiling.h"

namespace host {

// Fills in what `shape` does not know yet, and says whether the two can be equal.
inline bool Unify(gert::Shape& shape, const gert::Shape& other) {
  if (HasUnknownRank(shape)) shape = other;
  if (HasUnknownRank(other)) return true;
  if (shape.GetDimNum() != other.GetDimNum()) return false;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape.GetDim(axis) == kUnknownSize) shape.SetDim(axis, other.GetDim(axis));
    if (other.GetDim(axis) != kUnknownSize && other.GetDim(axis) != shape.GetDim(axis)) return false;
  }
  return true;
}

// Gives every output the one shape that the first `input_count` inputs must have.
inline ge::graphStatus InferCommonShape(gert::InferShapeContext* context, size_t input_count) {
  gert::Shape shape = *context->GetInputShape(0);
  for (size_t input = 1; input < input_count; ++input) {
    if (Unify(shape, *context->GetInputShape(input))) continue;
    return Refuse(context, InputName(context, input) + " has shape " + Text(*context->GetInputShape(input)) + ", but " +
                               InputName(context, 0) + " has shape " + Text(*context->GetInputShape(0)) +
                               "; they must match, with no broadcasting");
  }
  for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output) {
    *context->GetOutputShape(output) = shape;
  }
  return ge::GRAPH_SUCCESS;
}

// Shares the first input's elements out among the cores.
inline ge::graphStatus PlanElements(gert::TilingContext* context, ElementwiseTiling& tiling) {
  // A core's share starts on a 512-byte boundary, and is long enough to be worth starting the core for.
  constexpr uint64_t kShareAlignment = 256, kLeastShare = 2048;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const uint64_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const uint64_t share = std::max(RoundUpTo(CeilDivide(count, platform.GetCoreNumAiv()), kShareAlignment), kLeastShare);
  tiling = {count, share, UsableUbBytes(platform)};
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  return context->SetBlockDim(std::max<uint64_t>(CeilDivide(count, share), 1));
}

// Where CopyOut writes tails as scalars, two cores must not write into one cache line of 64 bytes. So many rows end
// where a line does.
inline uint32_t RowsPerCacheLine(const platform_ascendc::PlatformAscendC& platform, uint64_t row_bytes) {
  return CapabilitiesOf(platform).has_padded_copy ? 1 : 64 / std::gcd<uint64_t, uint64_t>(64, row_bytes);
}

inline uint64_t BlocksForRows(const platform_ascendc::PlatformAscendC& platform, const RowTiling& tiling) {
  return std::clamp<uint64_t>(CeilDivide(tiling.row_count, tiling.granule), 1, platform.GetCoreNumAiv());
}

// Of all groups of rows, in the workspace.
inline uint64_t ColumnSumBytes(const RowTiling& tiling, uint64_t blocks, uint32_t column_sum_count) {
  const uint64_t most_groups = std::min(
      CeilDivide(tiling.row_count, kRowGroupLength) + std::max<uint64_t>(blocks, kLeastRowGroups), tiling.row_count);
  return most_groups * column_sum_count * RoundUpTo(tiling.length, 64) * sizeof(float);
}

// Cuts `shape` into rows, which run along its last dimension, and returns how many blocks share them.
inline uint64_t ShareOutRows(gert::TilingContext* context, const gert::Shape& shape, RowTiling& tiling) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  tiling.length = shape.GetDimNum() == 0 ? 1 : shape.GetDim(shape.GetDimNum() - 1);
  tiling.row_count = tiling.length == 0 ? 0 : shape.GetShapeSize() / tiling.length;
  tiling.ub_bytes = UsableUbBytes(platform);
  tiling.granule = 1;
  const bool writes_scalars = !CapabilitiesOf(platform).has_padded_copy && tiling.row_count > 0;
  for (size_t output = 0; writes_scalars && output < context->GetComputeNodeOutputNum(); ++output) {
    const uint64_t count = context->GetOutputShape(output)->GetStorageShape().GetShapeSize();
    if (count != tiling.row_count && count != tiling.row_count * tiling.length) continue;
    const uint64_t row_bytes =
        count / tiling.row_count * ge::GetSizeByDataType(context->GetOutputDesc(output)->GetDataType());
    tiling.granule = std::max(tiling.granule, RowsPerCacheLine(platform, row_bytes));
  }
  return BlocksForRows(platform, tiling);
}

// Shares the first output's rows out among the cores.
inline ge::graphStatus PlanRows(gert::TilingContext* context, RowTiling& tiling,
                                uint64_t workspace_bytes_per_core = 0) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const uint64_t blocks = ShareOutRows(context, context->GetOutputShape(0)->GetStorageShape(), tiling);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + blocks * workspace_bytes_per_core;
  return context->SetBlockDim(blocks);
}

// For common/row_frame.h and common/column_sums.h. It shares out the first input's rows.
inline ge::graphStatus PlanRowFrame(gert::TilingContext* context, RowTiling& tiling, uint32_t column_sum_count = 0) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const uint64_t blocks = ShareOutRows(context, context->GetInputShape(0)->GetStorageShape(), tiling);
  const uint64_t sums_bytes = ColumnSumBytes(tiling, blocks, column_sum_count);
  context->GetWorkspaceSizes(1)[0] =
      platform.GetLibApiWorkSpaceSize() + (column_sum_count > 0 ? kBarrierFlagBytes + sums_bytes : 0);
  return context->SetBlockDim(blocks);
}

// How many cores the result of a product can keep busy.
inline uint64_t MostProductTiles(uint64_t m, uint64_t n) {
  return CeilDivide(m, kProductTileRows) * CeilDivide(n, kLeastProductTileColumns);
}

// For common/product.h. A block is a cube core with its two vector cores.
inline ge::graphStatus PlanProduct(gert::TilingContext* context, uint64_t most_tiles) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const uint64_t blocks = std::clamp<uint64_t>(most_tiles, 1, platform.GetCoreNumAic());
  context->GetWorkspaceSizes(1)[0] =
      platform.GetLibApiWorkSpaceSize() + blocks * kProductRingSlots * kProductSlotLength * sizeof(float);
  return context->SetBlockDim(blocks);
}

}  // namespace host
