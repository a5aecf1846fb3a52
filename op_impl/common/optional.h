// Whether a call has an optional input.
#pragma once

#include "common/host.h"

namespace host {

// MindSpore cannot leave out an input of an aclnn function. If op.yaml says `stand_in`, it passes a tensor with so many
// dimensions of size 0 instead (ms_custom_ops/_mindspore/aclnn.py). The kernel's pointer may then not be null.
constexpr size_t kStandInRank = 8;

inline const gert::Shape* UnlessStandIn(const gert::Shape* shape) {
  if (shape == nullptr || shape->GetDimNum() != kStandInRank) return shape;
  for (size_t axis = 0; axis < kStandInRank; ++axis) {
    if (shape->GetDim(axis) != 0) return shape;
  }
  return nullptr;
}

// For an input that may also be one number, whatever shape is stated for it.
inline const gert::Shape* UnlessNumber(const gert::Shape* shape) {
  return shape != nullptr && shape->GetDimNum() == 0 ? nullptr : shape;
}

// Null if the input is absent, or a stand-in.
inline const gert::Shape* GivenShape(gert::TilingContext* context, size_t input) {
  const gert::StorageShape* const shape = context->GetOptionalInputShape(input);
  return shape == nullptr ? nullptr : UnlessStandIn(&shape->GetStorageShape());
}

}  // namespace host
