// Runs a stage of a row kernel on a tile in the Unified Buffer. row_frame.h says what an operator sees of it.
//
// The cpu backend has a twin of this file, which runs the stage on strips that stay in registers.
#pragma once

#include "common/row_queues.h"
#include "common/row_reducer.h"
#include "common/view_copies.h"

namespace kernels {

class RowValues {
 public:
  static constexpr uint32_t kLength = RowReducer::kMostRows;
  // Besides the operator's values, the memory has these three.
  static constexpr uint32_t kOwnValues = 3;

  __aicore__ inline RowValues(const LocalTensor<float>& memory, RowQueues& queues, const RowTiling& tiling,
                              const Views& views, const RowPiece& band)
      : one(memory),
        length(memory[kLength]),
        mask(memory[2 * kLength].ReinterpretCast<uint8_t>()),
        count(RoundUpTo(band.row_count, kRepeatLength)),
        row_count(band.row_count),
        queues_(queues),
        tiling_(tiling),
        views_(views),
        band_(band) {}

  __aicore__ inline LocalTensor<float> operator[](uint32_t value) const { return one[(kOwnValues + value) * kLength]; }

  template <typename T>
  __aicore__ inline void Load(uint32_t value, Operand<T> source) {
    queues_.Load((*this)[value], GlobalAt<T>(source.address, tiling_.row_count)[band_.row], Shape());
  }

  template <typename T>
  __aicore__ inline void Store(Operand<T> target, uint32_t value) {
    queues_.Store(GlobalAt<T>(target.address, tiling_.row_count)[band_.row], (*this)[value], Shape());
  }

  template <typename T, uint32_t kPlace>
  __aicore__ inline float ElementOf(View<T, kPlace> source, uint32_t row) const {
    return ElementOfRow(source, views_, band_.row + row);
  }

  // Each value goes as an instruction's operand, so that the scalar pipe need not wait for the vector pipe.
  template <typename T, uint32_t kPlace>
  __aicore__ inline void Load(uint32_t value, View<T, kPlace> source) {
    for (uint32_t row = 0; row < row_count; ++row) {
      uint64_t lane[] = {uint64_t{1} << row % kBlockLength, 0};
      const LocalTensor<float> block = (*this)[value][row / kBlockLength * kBlockLength];
      Duplicate(block, ElementOf(source, row), lane, 1, 1, 0);
    }
  }

  template <typename T, uint32_t kPlace>
  __aicore__ inline void Store(View<T, kPlace> target, uint32_t value) {
    Store(Operand<typename View<T, kPlace>::Stored>(target.address), value);
  }

  template <typename T, uint32_t kPlace>
  __aicore__ inline void Store(GradientView<T, kPlace> target, uint32_t value) {
    const Placement& place = views_.placements[kPlace];
    if (place.spread == Spread::kNone) return Store(Operand<T>(target.address), value);
    Store(Operand<float>(views_.terms + place.terms_at * sizeof(float)), value);
  }

  const LocalTensor<float> one, length;
  const LocalTensor<uint8_t> mask;
  const int32_t count;
  const uint32_t row_count;  // the count, before it was rounded up

 private:
  __aicore__ inline TileShape Shape() const { return {1, band_.row_count, band_.row_count}; }

  RowQueues& queues_;
  const RowTiling& tiling_;
  const Views& views_;
  const RowPiece band_;
};

template <typename Widest, typename Op, uint32_t kColumnSums>
class RowPipeline {
 public:
  // For the frame.

  __aicore__ inline RowPipeline(TPipe& pipe, const RowTiling& tiling, const Views& views)
      : tiling_(tiling), views_(views) {
    const uint32_t spare_bytes = ChooseLayout();
    const uint32_t tile_length = layout_.band_rows * layout_.pitch;
    const uint32_t band_length = layout_.band_rows * PaddedLength(tiling);
    queues_.Init(pipe, tile_length * sizeof(Widest), spare_bytes);
    reducer_.Init(pipe, layout_);
    Allocate(pipe, scratch, Op::kScratch, tile_length);
    Allocate(pipe, kept_, Op::kKept, layout_.keeps_rows ? band_length : tile_length);
    Allocate(pipe, shared_, shared_count(), keeps_columns_ ? band_length : tile_length);
    Allocate(pipe, column_sums_, keeps_columns_ ? sum_count() : 0, band_length);
    Allocate(pipe, pending_, Op::kValues, kPendingLength);
    Allocate(pipe, &values_, 1, kValuesLength);
    LocalTensor<float> bits;
    Allocate(pipe, &bits, 1, tile_length / 32);
    mask = bits.ReinterpretCast<uint8_t>();
    Duplicate(values_, 1.0f, RowValues::kLength);
    Duplicate(values_[RowValues::kLength], static_cast<float>(static_cast<int64_t>(tiling.length)), RowValues::kLength);
  }

  __aicore__ inline const RowLayout& layout() const { return layout_; }
  __aicore__ inline RowValues ValuesOf(const RowPiece& band) { return {values_, queues_, tiling_, views_, band}; }
  __aicore__ inline uint32_t sum_count() const { return kHasViews ? views_.layout->sum_count : kColumnSums; }

  template <typename S>
  __aicore__ inline void Run(const Op& op, S stage, const RowPiece& piece) {
    piece_ = piece;
    shape_ = {piece.row_count, piece.column_count, RoundUpTo(piece.column_count, kRepeatLength)};
    count = shape_.rows * shape_.pitch;
    for (uint32_t i = 0; i != Op::kKept; ++i) kept[i] = kept_[i][layout_.keeps_rows ? piece.column : 0];
    op.PerElement(stage, *this);
  }

  // Equally many for each core.
  __aicore__ inline uint64_t GroupCount() const {
    const uint32_t cores = GetBlockNum();
    const uint64_t groups = cores * CeilDivide(tiling_.row_count, cores * kRowGroupLength * layout_.band_rows);
    return Least(groups, CeilDivide(tiling_.row_count, tiling_.granule));
  }

  // `sums` has a padded row for each column sum.
  __aicore__ inline void StartGroup(const GlobalTensor<float>& sums, Range rows) {
    group_sums_ = sums;
    group_ = rows;
    if (!keeps_columns_) return;
    const uint32_t band_length = layout_.band_rows * PaddedLength(tiling_);
    for (uint32_t i = 0; i != sum_count(); ++i) Duplicate(column_sums_[i], 0.0f, band_length);
  }

  __aicore__ inline void FinishGroup() {
    if (!keeps_columns_) return;
    const uint32_t pitch = PaddedLength(tiling_);
    for (uint32_t i = 0; i != sum_count(); ++i) {
      FoldRows(column_sums_[i], layout_.band_rows, pitch);
      queues_.StoreFloats(group_sums_[i * pitch], column_sums_[i], pitch);
    }
  }

  // For the operator.

  LocalTensor<float> kept[kAtLeastOne<Op::kKept>], scratch[kAtLeastOne<Op::kScratch>];
  LocalTensor<uint8_t> mask;
  int32_t count;

  template <typename T>
  __aicore__ inline void Load(const LocalTensor<float>& target, Operand<T> source) {
    queues_.Load(target, PieceOf(source), shape_);
  }

  template <typename T>
  __aicore__ inline void Store(Operand<T> target, const LocalTensor<float>& source) {
    if (!piece_.is_replay) queues_.Store(PieceOf(target), source, shape_);
  }

  template <typename T, uint32_t kPlace>
  __aicore__ inline void Load(const LocalTensor<float>& target, View<T, kPlace> source, uint32_t part = 0) {
    using Stored = typename View<T, kPlace>::Stored;
    const Placement& place = views_.placements[kPlace];
    if (!place.has_columns) {
      for (uint32_t row = 0; row < shape_.rows; ++row) {
        Duplicate(target[row * shape_.pitch], ElementOfRow(source, views_, piece_.row + row), shape_.pitch);
      }
    } else if (place.spread == Spread::kOneRow) {
      const Operand<Stored> row(source.address + part * tiling_.length * sizeof(T));
      Widen(target, Shared(Op::kShared + place.slot + part, row), count);
    } else {
      const LocalTensor<Stored> buffer = queues_.template StartLoad<Stored>();
      CopyPieceIn(buffer, shape_.pitch, ColumnsOf(source, part), place.parts * tiling_.length, *views_.layout, place,
                  piece_);
      queues_.FinishLoad(target, buffer, count);
      for (uint32_t done = 0, run = 0; !(place.axes & 1) && done < shape_.rows; done += run) {
        run = RunLength(*views_.layout, place, piece_, done);
        RepeatFirstRow(target[done * shape_.pitch], run);
      }
    }
  }

  template <typename T, uint32_t kPlace>
  __aicore__ inline void Store(View<T, kPlace> target, const LocalTensor<float>& source, uint32_t part = 0) {
    if (piece_.is_replay) return;
    const uint64_t width = views_.placements[kPlace].parts * tiling_.length;
    queues_.Store(ColumnsOf(target, part)[piece_.row * width], source, shape_, width - shape_.columns);
  }

  template <typename T, uint32_t kPlace>
  __aicore__ inline void Store(GradientView<T, kPlace> target, const LocalTensor<float>& source, uint32_t part = 0) {
    const Placement& place = views_.placements[kPlace];
    if (place.spread == Spread::kNone) return Store(View<T, kPlace>(target.address), source, part);
    if (place.spread == Spread::kOneRow) return AddToColumns(place.slot + part, source);
    if (piece_.is_replay) return;
    const GlobalTensor<float> terms = GlobalAt<float>(views_.terms, views_.layout->term_count);
    queues_.StoreFloats(terms[TermsAt(place, tiling_, part, piece_.row) + piece_.column], source, count);
  }

  __aicore__ inline void Columns(const LocalTensor<float>& target) {
    CreateVecIndex(target, static_cast<float>(static_cast<int64_t>(piece_.column)), shape_.pitch);
    RepeatFirstRow(target, shape_.rows);
  }

  template <typename T>
  __aicore__ inline LocalTensor<float> Shared(uint32_t i, Operand<T> source) {
    const LocalTensor<float> rows = shared_[i][keeps_columns_ ? piece_.column : 0];
    if (keeps_columns_ && piece_.column < shared_columns_[i]) return rows;
    queues_.Load(rows, Global(source, tiling_.length)[piece_.column], {1, shape_.columns, shape_.pitch});
    RepeatFirstRow(rows, layout_.band_rows);
    shared_columns_[i] = piece_.column + shape_.columns;
    return rows;
  }

  __aicore__ inline void Sum(uint32_t value, const LocalTensor<float>& source) {
    Reduce<Reduction::kSum>(value, source);
  }
  __aicore__ inline void Max(uint32_t value, const LocalTensor<float>& source) {
    Reduce<Reduction::kMax>(value, source);
  }
  __aicore__ inline void Min(uint32_t value, const LocalTensor<float>& source) {
    Reduce<Reduction::kMin>(value, source);
  }

  __aicore__ inline void Broadcast(const LocalTensor<float>& target, uint32_t value) {
    reducer_.Broadcast(target, ValuesOf(piece_)[value], shape_.rows, shape_.pitch);
  }

  __aicore__ inline void AddToColumns(uint32_t i, const LocalTensor<float>& source) {
    if (piece_.is_replay) return;
    if (keeps_columns_) return Add(column_sums_[i][piece_.column], column_sums_[i][piece_.column], source, count);
    if (piece_.row != group_.first) {
      PipeBarrier<PIPE_MTE3>();  // after the row before
      SetAtomicAdd<float>();
    }
    queues_.StoreFloats(group_sums_[i * PaddedLength(tiling_) + piece_.column], source, count);
    SetAtomicNone();
  }

 private:
  // Below the first, starting instructions costs more than reading a row again. Above the second, little is gained.
  static constexpr uint32_t kLeastTileLength = 2048, kMostTileLength = RowReducer::kMostRows * kRepeatLength;
  static constexpr uint32_t kValuesLength = (RowValues::kOwnValues + Op::kValues) * RowValues::kLength;
  static constexpr uint32_t kPendingLength = 32 * kBlockLength;  // for rows of up to 2^32 tiles

  static constexpr bool kHasViews = kViewsOf<Op> > 0;
  static constexpr uint32_t kMostShared = kAtLeastOne<Op::kShared + (kHasViews ? kMostSharedParts : 0)>;

  __aicore__ inline uint32_t shared_count() const {
    return Op::kShared + (kHasViews ? views_.layout->shared_count : 0);
  }

  // Holds as much of a row as fits: all of a band, or else what is kept and shared, or what is kept, or one tile.
  // Returns how many bytes that leaves.
  __aicore__ inline uint32_t ChooseLayout() {
    // In bytes for each element, of which the mask takes less than one.
    constexpr uint32_t kQueued = (RowQueues::kInputBuffers + RowQueues::kOutputBuffers) * sizeof(Widest);
    constexpr uint32_t kTile = kQueued + Op::kScratch * sizeof(float) + RowReducer::kBytesPerElement + 1;
    constexpr uint32_t kRows = Op::kKept * sizeof(float);
    const uint32_t shared = shared_count() * sizeof(float), columns = shared + sum_count() * sizeof(float);
    constexpr uint32_t kFixed =
        RowReducer::kFixedBytes + (kValuesLength + Op::kValues * kPendingLength) * sizeof(float);
    const uint64_t bytes = tiling_.ub_bytes - kFixed, length = PaddedLength(tiling_);

    const uint32_t rows = Least<uint64_t>(bytes / (kTile + kRows + columns), kMostTileLength) / length;
    keeps_columns_ = true;
    layout_ = {rows, static_cast<uint32_t>(length), true};
    if (rows > 0) return bytes - rows * length * (kTile + kRows + columns);

    keeps_columns_ = length * (kRows + columns) + kLeastTileLength * kTile <= bytes;
    const bool keeps_rows = keeps_columns_ || length * kRows + kLeastTileLength * (kTile + shared) <= bytes;
    const uint64_t held = length * ((keeps_rows ? kRows : 0) + (keeps_columns_ ? columns : 0));
    const uint32_t passing = kTile + (keeps_rows ? 0 : kRows) + (keeps_columns_ ? 0 : shared);
    // Equal tiles, in multiples of 512 elements, which two BlockReduce calls take down to whole blocks.
    const uint32_t most = Least<uint64_t>((bytes - held) / passing, kMostTileLength) / 512 * 512;
    const uint64_t tiles = CeilDivide(length, most);
    layout_ = {1, static_cast<uint32_t>(RoundUpTo((length + tiles - 1) / tiles, 512)), keeps_rows};
    return bytes - held - layout_.pitch * passing;
  }

  __aicore__ inline static void Allocate(TPipe& pipe, LocalTensor<float>* tensors, uint32_t count, uint32_t length) {
    if (count == 0) return;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, count * length * sizeof(float));
    for (uint32_t i = 0; i < count; ++i) tensors[i] = buffer.Get<float>()[i * length];
  }

  template <typename T>
  __aicore__ inline static GlobalTensor<T> Global(Operand<T> operand, uint64_t size) {
    static_assert(sizeof(T) <= sizeof(Widest), "give RunRows the widest type of any operand");
    return GlobalAt<T>(operand.address, size);
  }

  template <typename T>
  __aicore__ inline GlobalTensor<T> PieceOf(Operand<T> operand) const {
    return Global(operand, tiling_.row_count * tiling_.length)[piece_.row * tiling_.length + piece_.column];
  }

  // In the tensor's first row.
  template <typename T, uint32_t kPlace>
  __aicore__ inline auto ColumnsOf(View<T, kPlace> view, uint32_t part) const {
    const Operand<typename View<T, kPlace>::Stored> all(view.address);
    return Global(all, views_.placements[kPlace].count)[part * tiling_.length + piece_.column];
  }

  __aicore__ inline void RepeatFirstRow(const LocalTensor<float>& rows, uint32_t row_count) const {
    for (uint32_t done = 1; done < row_count; done *= 2) {
      Widen(rows[done * shape_.pitch], rows, Least(done, row_count - done) * shape_.pitch);
    }
  }

  template <Reduction kReduction>
  __aicore__ inline void Reduce(uint32_t value, const LocalTensor<float>& source) {
    if (piece_.is_replay) return;
    const LocalTensor<float> values = ValuesOf(piece_)[value];
    reducer_.Reduce<kReduction>(values, source, shape_.rows, shape_.columns);
    const bool is_last = piece_.column + shape_.columns == tiling_.length;
    CombinePairwise<kReduction>(values, pending_[value], kBlockLength, piece_.column / layout_.pitch, is_last);
  }

  const RowTiling& tiling_;
  const Views views_;
  RowLayout layout_;
  bool keeps_columns_;  // the shared operands and the column sums are held whole
  RowQueues queues_;
  RowReducer reducer_;
  LocalTensor<float> kept_[kAtLeastOne<Op::kKept>], shared_[kMostShared];
  LocalTensor<float> column_sums_[kAtLeastOne<kColumnSums>], pending_[kAtLeastOne<Op::kValues>], values_;
  uint64_t shared_columns_[kMostShared] = {};  // how many have been loaded
  RowPiece piece_;
  TileShape shape_;
  GlobalTensor<float> group_sums_;
  Range group_;
};

}  // namespace kernels
