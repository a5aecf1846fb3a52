// Shape inference for an operator whose tensors broadcast against each other, as in numpy.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "common/host.h"

namespace host {

// What a tensor has of each row. A positive number says that its last axis has so many parts of the rows' length.
enum : int { kNoLastAxis = -1, kLastAxisOfOne = 0 };

struct ViewInput {
  const char* name;
  int parts;
  bool is_optional = false;
};

struct ViewOutput {
  int parts;
  int gradient_of = -1;  // the input whose shape it has. Without that input, it is empty
};

struct Signature {
  std::vector<ViewInput> inputs;
  std::vector<ViewOutput> outputs;
  // Sets of inputs that must not all be broadcast along the last axis, and along any other.
  std::vector<std::vector<size_t>> span_columns, span_rows;
  bool is_elementwise = false;  // the last axis is like any other
  bool reduces = false;         // and so rows may not be empty
  bool counts_columns = false;  // in floats
};

using Sizes = std::vector<int64_t>;  // the innermost first

// The shape that a call's inputs broadcast to.
class CommonShape {
 public:
  struct Input {
    const gert::Shape* shape;  // null if it is absent
    Sizes rows;
    int64_t columns = 1;
  };

  CommonShape(const Signature& signature, const std::vector<const gert::Shape*>& shapes) : signature_(signature) {
    for (const gert::Shape* shape : shapes) inputs.push_back({shape, {}});
    is_known = std::none_of(shapes.begin(), shapes.end(), [](auto* each) { return each && HasUnknownRank(*each); });
    for (size_t at = 0; is_known && at < shapes.size(); ++at) {
      if (shapes[at] != nullptr) Add(at);
    }
    if (!is_known) return;
    for (const auto& set : signature.span_columns) RequireColumns(set);
    for (const auto& set : signature.span_rows) RequireRows(set);
    if (signature.reduces && length == 0) Fail("the last axis is empty, and so cannot be reduced");
    if (signature.counts_columns && length > 1 << 21) Fail("rows that are indexed may have up to 2097152 elements");
  }

  gert::Shape Of(const ViewOutput& output) const {
    if (output.gradient_of >= 0) {
      const gert::Shape* const like = inputs[output.gradient_of].shape;
      return like != nullptr ? *like : gert::Shape({0});
    }
    if (!is_known) return gert::Shape({kUnknownRank});
    gert::Shape shape;
    for (size_t axis = rows.size(); axis-- > 0;) shape.AppendDim(rows[axis]);
    if (output.parts == kLastAxisOfOne) shape.AppendDim(1);
    if (output.parts > 0 && has_last_axis) shape.AppendDim(length == kUnknownSize ? length : length * output.parts);
    return shape;
  }

  std::vector<Input> inputs;
  Sizes rows;
  int64_t length = 1;  // of one part
  bool is_known, has_last_axis = false;
  std::string problem;

 private:
  // While a graph compiles, what is not known yields to any size but 1.
  static bool Broadcast(int64_t& common, int64_t size) {
    if (common == 1 || (common == kUnknownSize && size != 1)) common = size;
    return size == common || size == 1 || size == kUnknownSize;
  }

  void Add(size_t at) {
    Input& input = inputs[at];
    const int parts = signature_.inputs[at].parts;
    size_t rank = input.shape->GetDimNum();
    has_last_axis |= rank > 0 || parts == kNoLastAxis;
    if (parts != kNoLastAxis && rank > 0) input.columns = input.shape->GetDim(--rank);
    while (rank > 0) input.rows.push_back(input.shape->GetDim(--rank));
    rows.resize(std::max(rows.size(), input.rows.size()), 1);
    bool fits = true;
    for (size_t axis = 0; axis < input.rows.size(); ++axis) fits &= Broadcast(rows[axis], input.rows[axis]);
    if (input.columns == kUnknownSize) {
      if (parts > 0) Broadcast(length, kUnknownSize);
    } else if (input.columns != 1) {
      if (parts == kLastAxisOfOne) return Fail(Described(at) + ", but its last axis must have the size 1");
      if (input.columns % parts != 0) {
        return Fail(Described(at) + ", but its last axis must split into " + std::to_string(parts) + " equal parts");
      }
      const int64_t own = input.columns / parts;
      fits &= !is_length_fixed_ || own == length;
      length = own;
      is_length_fixed_ = true;
    }
    if (fits) return;
    std::string others;
    for (size_t other = 0; other < at; ++other) {
      if (inputs[other].shape != nullptr) others += (others.empty() ? "" : " and ") + Described(other);
    }
    Fail(Described(at) + ", which does not broadcast where " + others + ". The function takes " + Pattern());
  }

  void RequireColumns(const std::vector<size_t>& set) {
    bool is_given = false, is_spanned = !has_last_axis && signature_.is_elementwise;
    for (size_t at : set) {
      const Input& input = inputs[at];
      is_given |= input.shape != nullptr;
      if (input.shape == nullptr || input.shape->GetDimNum() == 0) continue;
      is_spanned |= length == kUnknownSize || input.columns == kUnknownSize ||
                    input.columns == length * signature_.inputs[at].parts;
    }
    if (!is_given || is_spanned) return;
    Fail(Described(set) + ", but the function needs the whole last axis there. It takes " + Pattern() +
         ", where n = " + std::to_string(length));
  }

  void RequireRows(const std::vector<size_t>& set) {
    Sizes own;
    bool is_given = false;
    for (size_t at : set) {
      const Sizes& sizes = inputs[at].rows;
      is_given |= inputs[at].shape != nullptr;
      own.resize(std::max(own.size(), sizes.size()), 1);
      for (size_t axis = 0; axis < sizes.size(); ++axis) Broadcast(own[axis], sizes[axis]);
    }
    const auto may_be_equal = [](int64_t a, int64_t b) { return a == b || a == kUnknownSize || b == kUnknownSize; };
    if (!is_given || std::equal(own.begin(), own.end(), rows.begin(), rows.end(), may_be_equal)) return;
    Fail(Described(set) + ", but other inputs have more rows, and all results must have the same rows");
  }

  std::string Described(size_t at) const {
    return signature_.inputs[at].name + (" has shape " + Text(*inputs[at].shape));
  }

  std::string Described(const std::vector<size_t>& set) const {
    std::string text;
    for (size_t at : set) {
      if (inputs[at].shape != nullptr) text += (text.empty() ? "" : " and ") + Described(at);
    }
    return text;
  }

  std::string Pattern() const {
    std::string text;
    for (const ViewInput& input : signature_.inputs) {
      const std::string last = input.parts == kNoLastAxis      ? ""
                               : input.parts == kLastAxisOfOne ? ", 1"
                               : input.parts == 1              ? ", n"
                                                               : ", " + std::to_string(input.parts) + " * n";
      text += (text.empty() ? "" : ", ") + std::string(input.name) + " as [..." + last + "]";
    }
    return text;
  }

  void Fail(const std::string& reason) {
    if (problem.empty()) problem = reason;
  }

  const Signature& signature_;
  bool is_length_fixed_ = false;
};

inline ge::graphStatus InferViews(gert::InferShapeContext* context, const Signature& signature) {
  std::vector<const gert::Shape*> shapes;
  for (size_t at = 0; at < signature.inputs.size(); ++at) {
    const bool is_optional = signature.inputs[at].is_optional;
    shapes.push_back(is_optional ? context->GetOptionalInputShape(at) : context->GetRequiredInputShape(at));
  }
  const CommonShape common(signature, shapes);
  if (!common.problem.empty()) return Refuse(context, common.problem);
  for (size_t at = 0; at < signature.outputs.size(); ++at) {
    *context->GetOutputShape(at) = common.Of(signature.outputs[at]);
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace host
