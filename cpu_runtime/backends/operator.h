// All that the runtime knows of an operator. Each operator's library holds one (entry/host.cpp).
#pragma once

#include "base/finding.h"
#include "cann/context.h"
#include "machine/group.h"

namespace mco {

struct Parameter {
  const char* name;
  bool is_optional, is_list;
  bool is_zeroed, is_partial;  // an output that starts as zeros, and one that may be left partly unwritten
};

struct Operator {
  const char* name;
  const Parameter* parameters;  // of the inputs, and then of the outputs
  const int* types;             // their ge::DataType
  size_t input_count, output_count, attribute_count;
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*);
  ge::graphStatus (*tile)(gert::TilingContext*);
  void (*kernel)(uint8_t* const* arguments);  // inputs, outputs, workspace, tiling
  const char* soc;                            // for the checked backend, and for a project
  bool strict;                                // for the checked backend
  bool writes_inputs;                         // a kernel with no host code, all of whose arrays count as inputs
  bool is_project;                            // a CANN project or a described launch, and so written for the SoC alone
  const Waiver* waivers;
  const char* type;  // its name in CANN
  const CubeSide* cube_side = nullptr;
  bool is_on_card = false;  // the simulated one, whose allocations are padded already

  Group GroupFor(uint64_t tiling_key) const { return cube_side ? cube_side->group_for(tiling_key) : Group(); }
  auto KernelOn(CoreKind core) const { return core == CoreKind::kCube ? cube_side->kernel : kernel; }

  // Whether it may touch a little more than its tensors, as it could with CANN's allocations.
  bool needs_padding() const {
    if (is_on_card) return false;
    for (const Waiver* waiver = waivers; waiver->place.file; ++waiver) {
      if (waiver->kind == Kind::kOutOfBounds) return true;
    }
    return is_project || writes_inputs;
  }

  // Then each call says how many tensors it has for each parameter.
  bool is_variadic() const {
    for (size_t at = 0; at < input_count + output_count; ++at) {
      if (parameters[at].is_optional || parameters[at].is_list) return true;
    }
    return false;
  }
};

}  // namespace mco
