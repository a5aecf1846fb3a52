// Tiling for aicore_kernels/common/view_frame.h and view_sums.h.
#pragma once

#include "common/plans.h"
#include "common/view_shapes.h"
#include "common/view_tiling.h"

namespace host {

// An axis of the common shape, with a bit for each input that is not broadcast along it.
struct Axis {
  uint64_t size, inputs;
};

// The columns, and then the rows' axes from the innermost. Neighbours that all inputs treat alike become one.
inline std::vector<Axis> MergedAxes(const Signature& signature, const CommonShape& common) {
  std::vector<Axis> axes = {{static_cast<uint64_t>(common.length), 0}};
  for (size_t at = 0; at < common.inputs.size(); ++at) {
    const int parts = signature.inputs[at].parts;
    if (parts > 0 && common.inputs[at].columns == common.length * parts) axes[0].inputs |= 1ull << at;
  }
  if (signature.is_elementwise && common.length == 1) axes.clear();
  for (size_t axis = 0; axis < common.rows.size(); ++axis) {
    Axis next = {static_cast<uint64_t>(common.rows[axis]), 0};
    if (next.size == 1) continue;
    for (size_t at = 0; at < common.inputs.size(); ++at) {
      const Sizes& own = common.inputs[at].rows;
      const bool has_it = axis < own.size() && own[axis] != 1;
      next.inputs |= uint64_t{has_it} << at;
    }
    const size_t fixed = signature.is_elementwise ? 0 : 1;
    if (axes.size() > fixed && axes.back().inputs == next.inputs) {
      axes.back().size *= next.size;
    } else {
      axes.push_back(next);
    }
  }
  if (axes.empty()) axes.push_back({1, ~0ull});
  return axes;
}

// Cores share out rows, so a few long ones are cut into more. It depends on the shape alone, as the order of sums does.
inline void CutLongRows(std::vector<Axis>& axes) {
  constexpr uint64_t kEnoughRows = 32, kLeastLength = 2048, kMostPieces = 4096;
  uint64_t row_count = 1;
  for (size_t axis = 1; axis < axes.size(); ++axis) row_count *= axes[axis].size;
  uint64_t pieces = row_count < kEnoughRows ? std::min(axes[0].size / kLeastLength, kMostPieces) : 1;
  while (pieces > 1 && axes[0].size % pieces != 0) --pieces;
  if (pieces <= 1) return;
  axes[0].size /= pieces;
  axes.insert(axes.begin() + 1, {pieces, axes[0].inputs});
}

// Of a tensor with the shape of the input `like`, or with all elements if that is negative.
inline Placement PlacementOf(const std::vector<Axis>& axes, int like, int parts, const gert::Shape& shape) {
  Placement place = {};
  place.count = shape.GetShapeSize();
  place.parts = std::max(parts, 0);
  bool has_all_rows = true;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const bool has_it = like < 0 || axes[axis].inputs >> like & 1;
    if (axis == 0) place.has_columns = has_it && parts > 0;
    if (axis > 0) place.axes |= uint32_t{has_it} << (axis - 1);
    has_all_rows &= has_it || axis == 0;
  }
  const bool has_all_columns = parts > 0 ? place.has_columns : axes[0].size > 0;
  place.spread = has_all_rows && has_all_columns ? Spread::kNone : Spread::kGeneral;
  return place;
}

inline void ShareIfOneRow(Placement& place, uint32_t& slot_count) {
  if (place.spread == Spread::kNone || place.axes != 0 || place.parts == 0) return;
  if (slot_count + place.parts > kMostSharedParts) return;
  place.spread = Spread::kOneRow;
  place.slot = slot_count;
  slot_count += place.parts;
}

inline ge::graphStatus PlanViews(gert::TilingContext* context, const Signature& signature, RowTiling& rows,
                                 ViewLayout& layout, Placement* placements) {
  std::vector<const gert::Shape*> shapes;
  for (size_t at = 0; at < signature.inputs.size(); ++at) {
    const bool is_optional = signature.inputs[at].is_optional;
    const auto* shape = is_optional ? context->GetOptionalInputShape(at) : context->GetRequiredInputShape(at);
    shapes.push_back(shape != nullptr ? &shape->GetStorageShape() : nullptr);
  }
  const CommonShape common(signature, shapes);
  if (!common.problem.empty()) return Refuse(context, common.problem);
  std::vector<Axis> axes = MergedAxes(signature, common);
  if (signature.is_elementwise) CutLongRows(axes);
  if (axes.size() == 1) axes.push_back({1, ~0ull});
  if (axes.size() > kMostRowAxes + 1) return Refuse(context, "the inputs broadcast along too many separate axes");

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  layout = {};
  rows = {axes[0].size > 0, axes[0].size, 1, UsableUbBytes(platform)};
  for (size_t axis = 1; axis < axes.size(); ++axis) rows.row_count *= layout.sizes[layout.rank++] = axes[axis].size;
  const uint64_t padded_length = RoundUpTo(rows.length, 64);
  for (size_t at = 0; at < shapes.size(); ++at) {
    Placement& place = *placements++ = {};
    if (shapes[at] != nullptr) place = PlacementOf(axes, at, signature.inputs[at].parts, *shapes[at]);
    if (place.has_columns) ShareIfOneRow(place, layout.shared_count);
  }
  for (size_t at = 0; at < signature.outputs.size(); ++at) {
    const ViewOutput& output = signature.outputs[at];
    Placement& place = *placements++ = {};
    if (output.gradient_of >= 0 && shapes[output.gradient_of] == nullptr) continue;
    place = PlacementOf(axes, output.gradient_of, output.parts, common.Of(output));
    ShareIfOneRow(place, layout.sum_count);
    layout.adds_up |= place.spread != Spread::kNone;
    uint64_t row_bytes = ge::GetSizeByDataType(context->GetOutputDesc(at)->GetDataType());
    row_bytes *= place.parts > 0 ? place.parts * rows.length : 1;
    if (place.spread == Spread::kGeneral) {
      place.terms_at = layout.term_count;
      layout.term_count += RoundUpTo(rows.row_count * std::max<uint64_t>(place.parts * padded_length, 1), 64);
    }
    if (place.spread != Spread::kNone) row_bytes = place.parts > 0 ? 64 : sizeof(float);
    rows.granule = std::max(rows.granule, RowsPerCacheLine(platform, row_bytes));
  }
  const uint64_t blocks = BlocksForRows(platform, rows);
  const uint64_t sums_bytes = layout.term_count * sizeof(float) + ColumnSumBytes(rows, blocks, layout.sum_count);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + kBarrierFlagBytes + sums_bytes;
  return context->SetBlockDim(blocks);
}

template <uint32_t kViews>
ge::graphStatus PlanViews(gert::TilingContext* context, const Signature& signature, ViewTiling<kViews>& tiling) {
  if (signature.inputs.size() + signature.outputs.size() != kViews) {
    return Refuse(context, "the ViewTiling must have a placement for each input and output of the Signature");
  }
  const ge::graphStatus status = PlanViews(context, signature, tiling.rows, tiling.layout, tiling.placements);
  tiling.length = tiling.rows.length;
  return status;
}

}  // namespace host
