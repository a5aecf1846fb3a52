// The frame of view_frame.h, for an operator that computes gradients. A stage stores a term for every element:
//
//   GradientView<T, 3> dx;  GradientView<T, 4> dweight;
//   KERNEL_WITH_SYNC_ALL();
//   RunViews<T>(op, tiling, workspace, op.dx, op.dweight);
//
// The terms of an input that is not broadcast are its gradient. Those of a row that all share go into column sums, and
// any others into the workspace. Then the cores meet and add them up, in a fixed order.
#pragma once

#include "common/column_sums.h"
#include "common/pairwise_sum.h"
#include "common/tile_sum.h"
#include "common/view_frame.h"

namespace kernels {

// The rows of terms that add up to one row of a kGeneral gradient.
struct SpreadTerms {
  const ViewLayout& layout;
  uint32_t axes;
  GlobalTensor<float> first;
  uint64_t row_pitch, own_row, count;

  __aicore__ inline void CopyTo(const LocalTensor<float>& batch, uint64_t term, uint32_t rows, uint32_t columns) const {
    for (uint32_t at = 0; at < rows; ++at) {
      CopyIn(batch[at * RoundUpTo(columns, kRepeatLength)], first[RowOf(term + at) * row_pitch], columns);
    }
  }

  __aicore__ inline uint64_t RowOf(uint64_t term) const {
    uint64_t row = 0, own = own_row, step = 1;
    for (uint32_t axis = 0; axis < layout.rank; step *= layout.sizes[axis++]) {
      uint64_t& rest = axes >> axis & 1 ? own : term;
      row += rest % layout.sizes[axis] * step;
      rest /= layout.sizes[axis];
    }
    return row;
  }
};

class GradientAdder {
 public:
  __aicore__ inline GradientAdder(TPipe& pipe, const RowTiling& tiling, const Views& views, GM_ADDR groups,
                                  uint64_t group_count)
      : tiling_(tiling), views_(views), groups_(groups), group_count_(group_count), adder_(pipe) {}

  template <typename T, uint32_t kPlace>
  __aicore__ inline void Run(GradientView<T, kPlace> gradient) {
    const Placement& place = views_.placements[kPlace];
    if (place.spread == Spread::kNone) return;
    const uint64_t length = tiling_.length, width = RowWidth(place, length);
    const Range own = ShareOf(place.count, kRepeatLength);
    for (uint64_t at = own.first; at < own.end;) {
      const uint32_t columns =
          place.has_columns ? PieceLength(at % length, length, PieceLength(at, own.end, GroupAdder::kMostColumns)) : 1;
      const LocalTensor<float> sums =
          place.has_columns ? SumsOf(place, at / width, at % width / length, at % length, columns) : TotalOf(place, at);
      adder_.Write(GlobalAt<T>(gradient.address, place.count)[at], sums, columns);
      at += columns;
    }
  }

 private:
  __aicore__ inline LocalTensor<float> SumsOf(const Placement& place, uint64_t own_row, uint32_t part, uint64_t column,
                                              uint32_t columns) {
    const ViewLayout& layout = *views_.layout;
    const uint64_t pitch = PaddedLength(tiling_);
    if (place.spread == Spread::kOneRow) {
      const uint64_t group_pitch = layout.sum_count * pitch;
      const GlobalTensor<float> all = GlobalAt<float>(groups_, group_count_ * group_pitch);
      return adder_.SumsOf(GroupSums{all[(place.slot + part) * pitch + column], group_pitch, group_count_}, columns);
    }
    uint64_t count = tiling_.row_count == 0 ? 0 : 1;
    for (uint32_t axis = 0; axis < layout.rank; ++axis) count *= place.axes >> axis & 1 ? 1 : layout.sizes[axis];
    const GlobalTensor<float> first =
        GlobalAt<float>(views_.terms, layout.term_count)[TermsAt(place, tiling_, part, 0) + column];
    return adder_.SumsOf(SpreadTerms{layout, place.axes, first, place.parts == 0 ? 1 : pitch, own_row, count}, columns);
  }

  // For an element that stands for a whole row.
  __aicore__ inline LocalTensor<float> TotalOf(const Placement& place, uint64_t own_row) {
    if (place.parts == 0) return SumsOf(place, own_row, 0, 0, 1);
    PairwiseSum total;
    for (uint32_t part = 0; part < place.parts; ++part) {
      for (uint64_t column = 0; column < tiling_.length; column += GroupAdder::kMostColumns) {
        const uint32_t columns = PieceLength(column, tiling_.length, GroupAdder::kMostColumns);
        total.Add(SumOf(SumsOf(place, own_row, part, column, columns), columns));
      }
    }
    Duplicate(adder_.sums(), total.Total(), 1);
    return adder_.sums();
  }

  const RowTiling& tiling_;
  const Views views_;
  GM_ADDR groups_;
  const uint64_t group_count_;
  GroupAdder adder_;
};

template <typename Widest, typename Op, typename... Gradients>
__aicore__ inline void RunViews(const Op& op, const ViewTiling<Op::kViews>& tiling, GM_ADDR workspace,
                                Gradients... gradients) {
  TPipe pipe;
  GM_ADDR flags = GetUserWorkspace(workspace);
  const Views views = {&tiling.layout, tiling.placements, flags + kBarrierFlagBytes};
  GM_ADDR groups = views.terms + tiling.layout.term_count * sizeof(float);
  CoreMeeting meeting(flags);
  const uint64_t group_count = SumGroups<Widest, kMostSharedParts>(pipe, op, tiling.rows, groups, views);
  if (!tiling.layout.adds_up) return;
  pipe.Reset();
  meeting.Attend(pipe);
  GradientAdder adder(pipe, tiling.rows, views, groups, group_count);
  (adder.Run(gradients), ...);
}

}  // namespace kernels
