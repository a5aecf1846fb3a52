// The cpu backend's twin of aicore_kernels/common/row_pipeline.h. It runs a stage on strips of the tensors themselves.
// Only what is kept goes through the Unified Buffer.
#pragma once

#include <algorithm>

#include "common/row_strip.h"

namespace kernels {

class RowValues {
 public:
  static constexpr int32_t count = strips::kShort;
  // Besides the operator's values, the memory has these three.
  static constexpr uint32_t kOwnValues = 3;

  MCO_INLINE RowValues(float* memory, const Views& views, const RowPiece& band)
      : one(memory, count),
        length(memory + count, count),
        mask(reinterpret_cast<uint8_t*>(memory + 2 * count), count),
        row_count(band.row_count),
        views_(views),
        band_(band) {}

  MCO_INLINE LocalTensor<float> operator[](uint32_t value) const {
    return {one.Data() + (kOwnValues + value) * count, count};
  }

  template <typename T>
  void Load(uint32_t value, Operand<T> source) {
    strips::WidenPart((*this)[value].Data(), reinterpret_cast<const T*>(source.address) + band_.row, band_.row_count);
  }

  template <typename T>
  void Store(Operand<T> target, uint32_t value) {
    T narrow[count];
    strips::ForEachVector(count, [&](size_t at) {
      mco::simd::Store(narrow + at, strips::AsStored<T>(strips::Lanes((*this)[value].Data(), at)));
    });
    std::memcpy(reinterpret_cast<T*>(target.address) + band_.row, narrow, band_.row_count * sizeof(T));
  }

  template <typename T, uint32_t kPlace>
  float ElementOf(View<T, kPlace> source, uint32_t row) const {
    const auto* const elements = reinterpret_cast<const typename View<T, kPlace>::Stored*>(source.address);
    return elements[RowIndex(*views_.layout, band_.row + row).In(views_.placements[kPlace])];
  }

  template <typename T, uint32_t kPlace>
  void Load(uint32_t value, View<T, kPlace> source) {
    for (uint32_t row = 0; row < row_count; ++row) (*this)[value].Data()[row] = ElementOf(source, row);
  }

  template <typename T, uint32_t kPlace>
  void Store(View<T, kPlace> target, uint32_t value) {
    Store(Operand<typename View<T, kPlace>::Stored>(target.address), value);
  }

  template <typename T, uint32_t kPlace>
  void Store(GradientView<T, kPlace> target, uint32_t value) {
    const Placement& place = views_.placements[kPlace];
    if (place.spread == Spread::kNone) return Store(Operand<T>(target.address), value);
    Store(Operand<float>(views_.terms + place.terms_at * sizeof(float)), value);
  }

  const LocalTensor<float> one, length;
  const LocalTensor<uint8_t> mask;
  const uint32_t row_count;

 private:
  const Views& views_;
  const RowPiece band_;
};

template <typename Widest, typename Op, uint32_t kColumnSums>
class RowPipeline {
 public:
  RowPipeline(TPipe& pipe, const RowTiling& tiling, const Views& views) : tiling_(tiling), views_(views) {
    const uint64_t length = PaddedLength(tiling);
    const uint32_t most = tiling.ub_bytes / (kAtLeastOne<Op::kKept> * sizeof(float)) / kSegment * kSegment;
    const uint32_t rows = Least<uint64_t>(Least(kBandLength, most) / length, RowValues::count);
    layout_ = {rows > 0 ? rows : 1, length <= most ? static_cast<uint32_t>(length) : Least(kBandLength, most),
               length <= most};
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, Op::kKept * layout_.band_rows * layout_.pitch * sizeof(float));
    kept_ = buffer.Get<float>().Data();
    uint64_t longest = tiling.row_count * tiling.length;
    for (uint32_t i = 0; i != kViewsOf<Op>; ++i) longest = std::max(longest, views.placements[i].count);
    streams_ = longest * sizeof(Widest) >= kLeastStreamedBytes;
    const RowValues values = ValuesOf({});
    Duplicate(values.one, 1.0f, values.count);
    Duplicate(values.length, static_cast<float>(tiling.length), values.count);
  }

  ~RowPipeline() { mco::simd::FinishStreaming(); }

  const RowLayout& layout() const { return layout_; }
  MCO_INLINE RowValues ValuesOf(const RowPiece& band) { return {values_, views_, band}; }
  uint32_t sum_count() const { return kViewsOf<Op> > 0 ? views_.layout->sum_count : kColumnSums; }

  template <uint32_t kStage>
  __attribute__((flatten, noinline)) void Run(const Op& given, Stage<kStage>, const RowPiece piece) {
    // Copies, since a store to a tensor might change anything that is reached through a pointer.
    const Op op = given;
    const RowValues values = ValuesOf(piece);
    strips::Row<Op> row;
    row.length = tiling_.length;
    row.padded_length = PaddedLength(tiling_);
    row.tensor_end = tiling_.row_count * row.length;
    row.own_end = (piece.row + piece.row_count) * row.length;
    row.is_replay = piece.is_replay;
    row.streams = streams_;
    row.column_sums = group_sums_;
    row.shared_ends = shared_ends_;
    row.has_shared_end = has_shared_end_;
    row.tiling = &tiling_;
    row.terms = reinterpret_cast<float*>(views_.terms);
    const uint64_t end = piece.column + piece.column_count;
    uint64_t run_end = piece.row;
    constexpr bool kFetchesAhead = kViewsOf<Op> > 0 && kStage == 1;
    const NextBand next = kFetchesAhead ? NextBandOf(piece) : NextBand();
    for (uint32_t number = 0; number < piece.row_count; ++number) {
      row.number = piece.row + number;
      row.start = row.number * row.length;
      if constexpr (kViewsOf<Op> > 0) MoveCursors(row, run_end);
#pragma GCC unroll 64
      for (uint32_t i = 0; i != Op::kValues; ++i) row.values[i] = values[i].Data()[number];
      float* kept = kept_ + number * Op::kKept * layout_.pitch;
      for (uint64_t column = piece.column; column < end;) {
        const uint64_t segment = column / kSegment, segment_end = Least(column + kSegment, end);
        strips::Totals<Op> totals;
        for (; column + strips::kLong <= segment_end; column += strips::kLong, kept += Op::kKept * strips::kLong) {
          if constexpr (kFetchesAhead) next.Fetch(row.start + column);
          RunStrip<kStage>(op, strips::Strip<Op, strips::kLong>(row, totals, column), kept);
        }
        for (; column < segment_end; column += strips::kShort, kept += Op::kKept * strips::kShort) {
          RunStrip<kStage>(op, strips::Strip<Op, strips::kShort>(row, totals, column), kept);
        }
        if (piece.is_replay) continue;
        Carry(totals.sums, values, number, segment, segment_end == row.length);
        Carry(totals.maxima, values, number, segment, segment_end == row.length);
        Carry(totals.minima, values, number, segment, segment_end == row.length);
      }
    }
#pragma GCC unroll 32
    for (uint32_t i = 0; i != kViewsOf<Op>; ++i) {
      if (row.sources[i].element_bytes != 0) sources_[i] = row.sources[i];
    }
  }

  // From the shape alone, so that the threads change no bit.
  uint64_t GroupCount() const {
    const uint64_t groups = CeilDivide(tiling_.row_count, kRowGroupLength);
    return groups > kLeastRowGroups ? groups : Least<uint64_t>(tiling_.row_count, kLeastRowGroups);
  }

  void StartGroup(const GlobalTensor<float>& sums, Range) {
    group_sums_ = sums.Data();
    std::memset(group_sums_, 0, sum_count() * PaddedLength(tiling_) * sizeof(float));
  }

  void FinishGroup() {}

 private:
  // A reduction takes this many elements in sequence, and then goes on pairwise.
  static constexpr uint32_t kSegment = 16 * strips::kLong;
  // What is kept of a band of this length stays in the first-level cache.
  static constexpr uint32_t kBandLength = 2048;
  // Tensors this large will not stay in a cache, so their lines need not be fetched before they are overwritten.
  static constexpr size_t kLeastStreamedBytes = 8 << 20;

  template <uint32_t kCount, int32_t kLength>
  struct Registers {
    alignas(64) float floats[kCount][kLength];

    void Lend(LocalTensor<float> (&tensors)[kCount]) {
#pragma GCC unroll 64
      for (uint32_t i = 0; i < kCount; ++i) tensors[i] = {floats[i], kLength};
    }
  };

  // The second stage mostly computes on what the first has brought into the cache. Meanwhile the memory can deliver
  // the next band of two inputs.
  struct NextBand {
    strips::Source sources[2];

    MCO_INLINE void Fetch(uint64_t element) const {
#pragma GCC unroll 2
      for (const strips::Source& source : sources) {
        if (source.element_bytes == 0) return;
#pragma GCC unroll 4
        for (uint32_t at = 0; at < strips::kLong; at += 16) {
          __builtin_prefetch(source.address + (element + at) * source.element_bytes, 0, 2);
        }
      }
    }
  };

  NextBand NextBandOf(const RowPiece& band) const {
    NextBand next;
    for (uint32_t i = 0, count = 0; i != kViewsOf<Op> && count < 2 && layout_.keeps_rows; ++i) {
      const auto [address, element_bytes] = sources_[i];
      const Placement& place = views_.placements[i];
      if (element_bytes == 0 || place.spread != Spread::kNone) continue;
      const uint64_t step = place.parts * element_bytes;
      next.sources[count++] = {address + band.row_count * tiling_.length * step, step};
    }
    return next;
  }

  // Up to `run_end` the rows lie along the innermost axis, and each is one step after the last.
  MCO_INLINE void MoveCursors(strips::Row<Op>& row, uint64_t& run_end) const {
    if (row.number < run_end) {
#pragma GCC unroll 32
      for (strips::Cursor& cursor : row.cursors) cursor.start += cursor.step;
      return;
    }
    const RowIndex index(*views_.layout, row.number);
    run_end += index.RunLength();
#pragma GCC unroll 32
    for (uint32_t i = 0; i < kViewsOf<Op>; ++i) {
      const Placement& place = views_.placements[i];
      const uint64_t width = RowWidth(place, row.length);
      row.cursors[i] = {place, index.In(place) * width, place.axes & 1 ? width : 0};
    }
  }

  template <uint32_t kStage, typename Strip>
  static MCO_INLINE void RunStrip(const Op& op, Strip strip, float* kept) {
    Registers<kAtLeastOne<Op::kKept>, Strip::count> kept_registers;
    Registers<kAtLeastOne<Op::kScratch>, Strip::count> scratch;
    Registers<kAtLeastOne<Op::kShared>, Strip::count> shared;
    alignas(64) uint8_t mask[ONE_BLK_SIZE];
    kept_registers.Lend(strip.kept);
    scratch.Lend(strip.scratch);
    shared.Lend(strip.shared);
    strip.mask = {mask, sizeof(mask)};
#pragma GCC unroll 16
    for (uint32_t i = 0; i != Op::kKept; ++i) Strip::Read(strip.kept[i], kept + i * Strip::count);
    op.PerElement(Stage<kStage>(), strip);
    if constexpr (kStage + 1 < Op::kStages) {
#pragma GCC unroll 16
      for (uint32_t i = 0; i != Op::kKept; ++i)
        Strip::Read({kept + i * Strip::count, Strip::count}, strip.kept[i].Data());
    }
  }

  // As CombinePairwise, and then across the lanes.
  template <Reduction kReduction, uint32_t kValues>
  MCO_INLINE void Carry(const strips::Accumulators<kReduction, kValues>& totals, const RowValues& values, uint32_t row,
                        uint64_t index, bool is_last) {
#pragma GCC unroll 64
    for (uint32_t i = 0; i < kValues; ++i) {
      if (!totals.is_used[i]) continue;
      strips::Floats term = totals.lanes[i];
      uint32_t level = 0;
      for (; is_last ? index >> level != 0 : (index >> level & 1) != 0; ++level) {
        if (index >> level & 1) term = strips::Combine<kReduction>(term, pending_[i][level]);
      }
      if (is_last) {
        values[i].Data()[row] = AcrossLanes<kReduction>(term);
      } else {
        pending_[i][level] = term;
      }
    }
  }

  template <Reduction kReduction>
  static MCO_INLINE float AcrossLanes(strips::Floats lanes) {
#pragma GCC unroll 4
    for (int width = strips::kLanes / 2; width > 0; width /= 2) {
      strips::Floats swapped = lanes;
#pragma GCC unroll 16
      for (int lane = 0; lane < strips::kLanes; ++lane) swapped[lane] = lanes[lane ^ width];
      lanes = strips::Combine<kReduction>(lanes, swapped);
    }
    return lanes[0];
  }

  const RowTiling& tiling_;
  const Views views_;
  RowLayout layout_;
  bool streams_;
  strips::Source sources_[kAtLeastOne<kViewsOf<Op>>];
  float *kept_, *group_sums_ = nullptr;
  alignas(64) float values_[(RowValues::kOwnValues + Op::kValues) * RowValues::count] = {};
  strips::Floats pending_[kAtLeastOne<Op::kValues>][48];
  float shared_ends_[kAtLeastOne<Op::kShared>][strips::kShort];
  bool has_shared_end_[kAtLeastOne<Op::kShared>] = {};
};

}  // namespace kernels
