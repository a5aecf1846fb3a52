// Shape inference and tiling for any operator whose inputs and outputs all have one shape.
#include <algorithm>

#include "common/elementwise_tiling.h"
#include "common/host.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  // A core's share starts on a 512-byte boundary, and is long enough to be worth starting the core for.
  constexpr uint64_t kShareAlignment = 256, kLeastShare = 2048;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const uint64_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const uint64_t share =
      std::max(host::RoundUpTo(host::CeilDivide(count, platform.GetCoreNumAiv()), kShareAlignment), kLeastShare);
  *context->GetTilingData<ElementwiseTiling>() = {count, share, host::UsableUbBytes(platform)};
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  return context->SetBlockDim(std::max<uint64_t>(host::CeilDivide(count, share), 1));
}

}  // namespace optiling

namespace ge {

// Fills in what `shape` does not know yet, and says whether the two can be equal.
static bool Unify(gert::Shape& shape, const gert::Shape& other) {
  if (host::HasUnknownRank(shape)) shape = other;
  if (host::HasUnknownRank(other)) return true;
  if (shape.GetDimNum() != other.GetDimNum()) return false;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape.GetDim(axis) == host::kUnknownSize) shape.SetDim(axis, other.GetDim(axis));
    if (other.GetDim(axis) != host::kUnknownSize && other.GetDim(axis) != shape.GetDim(axis)) return false;
  }
  return true;
}

static graphStatus InferShape(gert::InferShapeContext* context) {
  gert::Shape shape = *context->GetInputShape(0);
  for (size_t input = 1; input < context->GetComputeNodeInputNum(); ++input) {
    if (Unify(shape, *context->GetInputShape(input))) continue;
    return host::Refuse(
        context, host::InputName(context, input) + " has shape " + host::Text(*context->GetInputShape(input)) +
                     ", but " + host::InputName(context, 0) + " has shape " + host::Text(*context->GetInputShape(0)) +
                     "; they must match, with no broadcasting");
  }
  for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output) {
    *context->GetOutputShape(output) = shape;
  }
  return GRAPH_SUCCESS;
}

}  // namespace ge
