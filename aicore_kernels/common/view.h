// A row kernel's argument that broadcasts, and where its rows are. view_frame.h says how an operator uses it.
#pragma once

#include "common/row_piece.h"
#include "common/view_tiling.h"

namespace kernels {

// kPlace counts the inputs and then the outputs.
template <typename T, uint32_t kPlace>
struct View {
  using Stored = typename Conditional<IsSameType<T, bool>::value, uint8_t, T>::type;

  __aicore__ inline View(GM_ADDR given) : address(given) {}
  __aicore__ inline bool IsGiven() const { return address != nullptr; }

  GM_ADDR address;
};

// An output with an input's shape. Where that input is broadcast, it gets the sum of what is stored to it.
template <typename T, uint32_t kPlace>
struct GradientView : View<T, kPlace> {
  __aicore__ inline GradientView(GM_ADDR given) : View<T, kPlace>(given) {}
};

template <typename Op, typename = const uint32_t>
constexpr uint32_t kViewsOf = 0;
template <typename Op>
constexpr uint32_t kViewsOf<Op, decltype(Op::kViews)> = Op::kViews;

// The operator's tensors that are Views. Most operators have none.
struct Views {
  const ViewLayout* layout = nullptr;
  const Placement* placements = nullptr;
  GM_ADDR terms = nullptr;
};

__aicore__ inline uint64_t RowWidth(const Placement& place, uint64_t length) {
  return place.has_columns ? place.parts * length : 1;
}

// A row's index along each axis.
class RowIndex {
 public:
  __aicore__ inline RowIndex(const ViewLayout& layout, uint64_t row) : layout_(layout) {
    uint32_t axis = 0;
    for (; axis + 1 < layout.rank; row /= layout.sizes[axis++]) at_[axis] = row % layout.sizes[axis];
    at_[axis] = row;
  }

  // How many rows there are, from this one to the end of the innermost axis.
  __aicore__ inline uint64_t RunLength() const { return layout_.sizes[0] - at_[0]; }

  // Which of the tensor's own rows stands for it.
  __aicore__ inline uint64_t In(const Placement& place) const {
    uint64_t row = 0;
    for (uint32_t axis = layout_.rank; axis-- > 0;) {
      if (place.axes >> axis & 1) row = row * layout_.sizes[axis] + at_[axis];
    }
    return row;
  }

 private:
  const ViewLayout& layout_;
  uint64_t at_[kMostRowAxes];
};

// Each part of a kGeneral gradient has a padded row of terms for every row.
__aicore__ inline uint64_t TermsAt(const Placement& place, const RowTiling& tiling, uint32_t part, uint64_t row) {
  return place.terms_at + (place.parts == 0 ? row : (part * tiling.row_count + row) * PaddedLength(tiling));
}

// An index may count from the end, as in numpy.
__aicore__ inline void RequireIndex([[maybe_unused]] float index, [[maybe_unused]] float length) {
  ascendc_assert(index >= -length && index < length, "the index %ld is out of range for rows of %ld elements",
                 static_cast<int64_t>(index), static_cast<int64_t>(length));
}

}  // namespace kernels
