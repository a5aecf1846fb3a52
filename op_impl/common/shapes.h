// Shape inference from the shapes that op.yaml states. The code that calls this is written from op.yaml, and
// ms_custom_ops/_spec/inference.py does the same in Python.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "common/optional.h"

namespace host {

// A whole number that is computed from sizes. While a graph compiles it may be unknown, and so is all that it goes
// into.
struct Size {
  enum State { kKnown, kUnknown, kDividedByZero, kTooLarge };
  Size(int64_t value) : value(value) {}
  Size(State state = kUnknown) : state(state) {}
  static Size OfAxis(int64_t size) { return size == kUnknownSize ? Size() : Size(size); }

  int64_t value = 0;
  State state = kKnown;
};

// With Python's meaning, and 1 or 0 for a comparison.
inline Size Apply(const std::string& symbol, Size first, Size second) {
  if (first.state != Size::kKnown || second.state != Size::kKnown) return std::max(first.state, second.state);
  const int64_t a = first.value, b = second.value;
  int64_t result = 0;
  if (symbol == "+") return __builtin_add_overflow(a, b, &result) ? Size(Size::kTooLarge) : result;
  if (symbol == "-") return __builtin_sub_overflow(a, b, &result) ? Size(Size::kTooLarge) : result;
  if (symbol == "*") return __builtin_mul_overflow(a, b, &result) ? Size(Size::kTooLarge) : result;
  if (symbol == "min" || symbol == "max") return symbol == "min" ? std::min(a, b) : std::max(a, b);
  if (symbol == "//" || symbol == "%") {
    if (b == 0 || a == INT64_MIN) return b == 0 ? Size::kDividedByZero : Size::kTooLarge;
    const int64_t floor = a / b - (a % b != 0 && (a < 0) != (b < 0));
    return symbol == "//" ? floor : a % b + (a / b - floor) * b;
  }
  if (symbol == "!=") return int64_t{a != b};
  return int64_t{a == b ? symbol.back() == '=' : symbol[0] == (a < b ? '<' : '>')};
}

// One entry of a stated shape.
struct Term {
  enum Kind { kName, kAxes, kComputed };
  Kind kind;
  const char* text;
  Size computed = {};
};

class Shapes {
 public:
  explicit Shapes(gert::InferShapeContext* context) : context_(context) {}

  // How many tensors the call has for an input of the definition.
  size_t Count(size_t input) const {
    size_t count = 0;
    while (context_->GetDynamicInputShape(input, count) != nullptr) ++count;
    return count;
  }

  // Names that end in _i are those of this item of a list, from here on.
  void SelectItem(size_t item) { item_ = item; }

  void Let(const char* name, Size size) { Find(name).size = size; }
  // A size input is the shape of an empty tensor: (k, 0), or (0, -k) if it is negative.
  void LetSize(const char* name, const gert::Shape& carrier) {
    if (carrier.GetDimNum() != 2) return;
    if (carrier.GetDim(1) > 0) Fail(name + (" = -" + std::to_string(carrier.GetDim(1))) + " is negative");
    Let(name, Size::OfAxis(carrier.GetDim(0)));
  }
  Size operator[](const char* name) { return Find(name).size; }

  Size Sum(const std::string& name) const {
    Size sum = int64_t{0};
    for (const Name& each : names_) {
      if (each.text == name) sum = Apply("+", sum, each.size);
    }
    return sum;
  }

  // Gives the names that stand alone their values, and holds the shape to all else. It may be null.
  void Match(const std::string& name, const gert::Shape* shape, std::initializer_list<Term> terms) {
    if (shape == nullptr) return;
    for (const Term& term : terms) {
      if (term.kind == Term::kName) Find(term.text);  // which Sum has to count, even if it stays unknown
      if (term.computed.state > Size::kUnknown) Fail(term);
    }
    if (HasUnknownRank(*shape)) return;
    const size_t rank = shape->GetDimNum();
    const bool has_axes = std::any_of(terms.begin(), terms.end(), [](Term term) { return term.kind == Term::kAxes; });
    const std::vector<Name> before = names_;
    bool fits = has_axes ? rank + 1 >= terms.size() : rank == terms.size();
    size_t axis = 0;
    for (const Term* term = terms.begin(); fits && term != terms.end(); ++term) {
      Size computed = term->computed;
      if (term->kind != Term::kAxes) {
        fits = Agree(term->kind == Term::kName ? Find(term->text).size : computed, shape->GetDim(axis++));
        continue;
      }
      Name& axes = Find(term->text);
      if (!axes.has_rank) axes.axes.resize(rank + 1 - terms.size());
      axes.has_rank = true;
      fits = axes.axes.size() == rank + 1 - terms.size();
      for (Size& size : axes.axes) fits = fits && Agree(size, shape->GetDim(axis++));
    }
    if (fits) return;
    names_ = before;
    std::string pattern;
    for (const Term& term : terms) pattern += (pattern.empty() ? "" : ", ") + std::string(term.text);
    Fail(name + " has shape " + Text(*shape) + ", but must have [" + pattern + "]" + Where(pattern));
  }

  void Require(const Term& condition) {
    if (condition.computed.state > Size::kUnknown) Fail(condition);
    if (condition.computed.state != Size::kKnown || condition.computed.value != 0) return;
    Fail(std::string(condition.text) + " must hold" + Where(condition.text));
  }

  // Of the call's next output.
  void SetOutput(std::initializer_list<Term> terms) {
    gert::Shape& shape = *context_->GetOutputShape(output_++) = gert::Shape();
    std::vector<Size> sizes;
    for (const Term& term : terms) {
      const Name* const name = term.kind == Term::kComputed ? nullptr : &Find(term.text);
      if (term.kind == Term::kAxes) {
        if (!name->has_rank) return static_cast<void>(shape.AppendDim(kUnknownRank));
        sizes.insert(sizes.end(), name->axes.begin(), name->axes.end());
        continue;
      }
      sizes.push_back(name ? name->size : term.computed);
      if (sizes.back().state > Size::kUnknown || sizes.back().value < 0) Fail({term.kind, term.text, sizes.back()});
    }
    if (sizes.size() > gert::Shape::kMaxDimNum) Fail("an output would have more than the limit of dimensions");
    for (const Size& size : sizes) shape.AppendDim(size.state == Size::kKnown ? size.value : kUnknownSize);
  }

  // For an output that is this input, or that host code gives a shape.
  void CopyToOutput(const gert::Shape* input) { *context_->GetOutputShape(output_++) = *input; }
  void SkipOutput() { ++output_; }

  ge::graphStatus Finish() const { return problem_.empty() ? ge::GRAPH_SUCCESS : Refuse(context_, problem_); }

 private:
  struct Name {
    std::string text;
    size_t item;
    Size size = {};
    bool has_rank = false;  // for ...
    std::vector<Size> axes = {};
  };

  static bool IsByItem(const std::string& text) {
    const std::string name = text.substr(0, text.find('.'));
    return name.size() > 2 && name.compare(name.size() - 2, 2, "_i") == 0;
  }

  Name& Find(const std::string& text) {
    const size_t item = IsByItem(text) ? item_ : 0;
    for (Name& name : names_) {
      if (name.text == text && name.item == item) return name;
    }
    return names_.emplace_back(Name{text, item});
  }

  static bool Agree(Size& size, int64_t actual) {
    if (size.state != Size::kKnown) size = Size::OfAxis(actual);
    return actual == kUnknownSize || size.value == actual;
  }

  // The values of the names in a text, as far as they are known.
  std::string Where(const std::string& text) {
    constexpr char kLetters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    std::string values;
    for (size_t at = 0, end; (at = text.find_first_of(kLetters, at)) != std::string::npos; at = end) {
      end = text.find_first_not_of(kLetters, at);
      const Name name = Find(text.substr(at, end - at));
      gert::Shape axes;
      for (const Size& size : name.axes) axes.AppendDim(size.state == Size::kKnown ? size.value : kUnknownSize);
      const std::string value =
          " " + name.text + " = " + (name.has_rank ? Text(axes) : std::to_string(name.size.value));
      if ((name.has_rank || name.size.state == Size::kKnown) && values.find(value) == std::string::npos) {
        values += (values.empty() ? ", where" : ",") + value;
      }
    }
    return values;
  }

  void Fail(const Term& term) {
    const Size::State state = term.computed.state;
    const char* const problem = state == Size::kKnown      ? " is negative"
                                : state == Size::kTooLarge ? " is too large"
                                                           : " divides by 0";
    Fail(term.text + std::string(problem) + Where(term.text));
  }

  void Fail(const std::string& problem) {
    if (problem_.empty()) problem_ = problem;
  }

  gert::InferShapeContext* context_;
  std::vector<Name> names_;
  size_t item_ = 0, output_ = 0;
  std::string problem_;
};

}  // namespace host
