// Shape inference and tiling for TopK.
#include <algorithm>

#include "common/host.h"
#include "topk/tiling.h"

namespace {

enum Input { kX, kK };
enum Attribute { kDim, kLargest };

// A 0-d tensor counts as one row of one element.
int64_t AxisCount(const gert::Shape& x) { return std::max<int64_t>(x.GetDimNum(), 1); }
size_t Axis(const gert::Shape& x, int64_t dim) { return dim < 0 ? dim + AxisCount(x) : dim; }
int64_t RowLength(const gert::Shape& x, size_t axis) { return x.GetDimNum() == 0 ? 1 : x.GetDim(axis); }

}  // namespace

namespace optiling {

using host::CeilDivide;
using host::RoundUpTo;

static TopKFold PlanFold(uint64_t length, uint64_t k, uint32_t tile_length) {
  // Sorting the maxima and then the survivors costs about as much as sorting 3 k elements.
  constexpr uint32_t kSortLength = 32, kWidestFold = 512;
  if (length <= std::max<uint64_t>(3 * k, kSortLength)) return {0, 0, 0};
  const uint32_t bands = CeilDivide(k + k / 2 + 1, tile_length);
  const uint32_t share = CeilDivide(k, bands);
  const uint32_t groups = std::min<uint64_t>(RoundUpTo(share + share / 2 + 1, kSortLength), tile_length);
  // Wide enough that an instruction has work to do, and narrow enough that halving it down to the groups is cheap.
  uint32_t width = groups;
  while (2 * width <= std::min<uint64_t>(length / 4, kWidestFold)) width *= 2;
  return {bands, groups, width};
}

// How many cores share each row.
static uint32_t CountSegments(const TopKTiling& tiling, uint32_t cores) {
  // A segment has to repay its own k results, and LookUp needs all of a row's results, and 2 k more, in the scratch.
  const uint64_t k = RoundUpTo(std::max(tiling.k, 1u), 8);
  const uint64_t worthwhile = tiling.length / std::max<uint64_t>(16 * k, 8192);
  const uint64_t fitting = std::max<uint64_t>(kTopKScratchTensors * tiling.tile_length / k, 2) - 2;
  return std::max<uint64_t>(std::min({cores / std::max<uint64_t>(tiling.outer, 1), worthwhile, fitting}), 1);
}

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  constexpr uint64_t kRecordBytes = 8, kLongestTile = 3840;  // MrgSort takes lists of up to 4095
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const uint32_t cores = platform.GetCoreNumAiv();
  const gert::Shape& x = context->GetInputShape(kX)->GetStorageShape();
  const size_t axis = Axis(x, *context->GetAttrs()->GetAttrPointer<int64_t>(kDim));
  const uint64_t element_bytes = ge::GetSizeByDataType(context->GetInputDesc(kX)->GetDataType());

  TopKTiling tiling = {};
  tiling.outer = tiling.inner = 1;
  for (size_t other = 0; other < x.GetDimNum(); ++other) {
    if (other != axis) (other < axis ? tiling.outer : tiling.inner) *= x.GetDim(other);
  }
  tiling.length = RowLength(x, axis);
  tiling.k = context->GetInputShape(kK)->GetStorageShape().GetDim(0);
  tiling.largest = *context->GetAttrs()->GetAttrPointer<bool>(kLargest);
  if (tiling.k == 0 || tiling.inner == 0) tiling.outer = 0;
  // A multiple of 256 keeps the mask in whole blocks.
  tiling.tile_length =
      std::min<uint64_t>(host::UsableUbBytes(platform) * 8 / kTopKBitsPerElement / 256 * 256, kLongestTile);
  tiling.segment_count = tiling.inner == 1 ? CountSegments(tiling, cores) : 1;
  tiling.fold = PlanFold(tiling.length / tiling.segment_count, tiling.k, tiling.tile_length);
  // Room for k, and as much again for what arrives between merges. A row within one tile never leaves the core.
  tiling.run_capacity = tiling.length <= tiling.tile_length ? 0 : 2 * RoundUpTo(tiling.k, tiling.tile_length);

  uint64_t blocks = std::min<uint64_t>(tiling.outer, cores), panel_bytes = 0, shared_bytes = 0;
  if (tiling.inner > 1) {
    tiling.layout = kColumns;
    // Two cache lines of each row of x, or more of short rows. Fewer where that would leave cores idle.
    const uint64_t widest = std::max<uint64_t>(128 / element_bytes, 8192 / RoundUpTo(tiling.length + 1, 32) / 32 * 32);
    tiling.panel_width =
        std::clamp<uint64_t>(CeilDivide(tiling.outer * tiling.inner, cores), 1, std::min(widest, tiling.inner));
    blocks = std::min<uint64_t>(tiling.outer * CeilDivide(tiling.inner, tiling.panel_width), cores);
    panel_bytes = tiling.panel_width * (tiling.length * element_bytes + tiling.k * (element_bytes + sizeof(int32_t)));
  } else if (tiling.segment_count > 1 && tiling.outer > 0) {
    tiling.layout = kSplitRows;
    tiling.final_fold = PlanFold(tiling.segment_count * tiling.k, tiling.k, tiling.tile_length);
    blocks = tiling.outer * tiling.segment_count;
    shared_bytes = blocks * tiling.k * (element_bytes + sizeof(int32_t));
    context->SetScheduleMode(1);  // SyncAll needs every block on a core at once
  }
  tiling.core_workspace_bytes = RoundUpTo(2 * tiling.run_capacity * kRecordBytes + panel_bytes, 512);

  *context->GetTilingData<TopKTiling>() = tiling;
  context->GetWorkspaceSizes(1)[0] =
      platform.GetLibApiWorkSpaceSize() + blocks * tiling.core_workspace_bytes + shared_bytes;
  return context->SetBlockDim(std::max<uint64_t>(blocks, 1));
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
  using host::Refuse, host::Text, std::to_string;
  const gert::Shape &x = *context->GetInputShape(kX), &carrier = *context->GetInputShape(kK);
  const int64_t dim = *context->GetAttrs()->GetAttrPointer<int64_t>(kDim);
  // Shape inference sees no values, so k is the shape of an empty tensor: (k, 0), or (0, -k) if it is negative.
  const int64_t k = carrier.GetDimNum() == 2 ? carrier.GetDim(0) : host::kUnknownSize;
  if (carrier.GetDimNum() == 2 && carrier.GetDim(1) > 0) {
    return Refuse(context, "k = -" + to_string(carrier.GetDim(1)) + " is negative");
  }
  gert::Shape result = x;
  if (!host::HasUnknownRank(x)) {
    if (dim < -AxisCount(x) || dim >= AxisCount(x)) {
      return Refuse(context, "dim = " + to_string(dim) + " is out of range for x of shape " + Text(x) +
                                 "; it must be from " + to_string(-AxisCount(x)) + " to " +
                                 to_string(AxisCount(x) - 1));
    }
    const size_t axis = Axis(x, dim);
    const int64_t length = RowLength(x, axis);
    const auto row = [&] {
      return "dimension " + to_string(axis) + " of x, which has " + to_string(length) +
             (length == 1 ? " element" : " elements") + " (shape " + Text(x) + ")";
    };
    if (length > INT32_MAX) return Refuse(context, "int32 indices cannot count along " + row());
    if (length != host::kUnknownSize && k > length) {
      return Refuse(context, "k = " + to_string(k) + " is larger than " + row());
    }
    if (x.GetDimNum() > 0) {
      result.SetDim(axis, k);
    } else if (k != 1) {
      result = k == 0 ? gert::Shape({0}) : gert::Shape({host::kUnknownRank});
    }
  }
  *context->GetOutputShape(0) = *context->GetOutputShape(1) = result;
  return GRAPH_SUCCESS;
}

}  // namespace ge
