// The row frame, for an operator that also sums over all rows, as the gradient of a weight does. A stage calls
// tile.AddToColumns(i, terms), and the ith of RunRows's last arguments gets the sums:
//
//   KERNEL_WITH_SYNC_ALL();
//   RunRows<T>(op, tiling, workspace, Operand<T>(dweight));
//
// Each core sums its groups of rows into the workspace. Then the cores meet, and each adds up the groups for its share
// of the columns. The order is fixed, and on the cpu backend it does not depend on the number of threads.
#pragma once

#include "common/row_frame.h"
#include "common/row_queues.h"
#include "common/row_reducer.h"

namespace kernels {

// One meeting of all cores, after which each sees what the others have copied out.
class CoreMeeting {
 public:
  __aicore__ inline explicit CoreMeeting(GM_ADDR flags)
      : flags_(GlobalAt<int32_t>(flags, GetBlockNum() * kBlockLength)) {
#if !SOC_HAS_BARRIER && SOC_HAS_SOFT_BARRIER  // a SoC with neither has one core
    if (GetBlockNum() > 1) InitGlobalMemory(flags_, GetBlockNum() * kBlockLength, 0);
#endif
  }

  __aicore__ inline void Attend([[maybe_unused]] TPipe& pipe) {
    PipeBarrier<PIPE_ALL>();
    if (GetBlockNum() == 1) return;
#if SOC_HAS_BARRIER
    AwaitAllCores();
#elif SOC_HAS_SOFT_BARRIER
    TBuf<TPosition::VECCALC> own_flags;
    pipe.InitBuffer(own_flags, kBarrierFlagBytes);
    SyncAll(flags_, own_flags.Get<int32_t>());
#endif
  }

 private:
  GlobalTensor<int32_t> flags_;
};

// One row of terms for each group.
struct GroupSums {
  GlobalTensor<float> first;
  uint64_t pitch, count;

  __aicore__ inline void CopyTo(const LocalTensor<float>& batch, uint64_t group, uint32_t rows,
                                uint32_t columns) const {
    CopyRowsIn(batch, RoundUpTo(columns, kRepeatLength), first[group * pitch], pitch, rows, columns);
  }
};

// Adds up rows of terms, pairwise.
class GroupAdder {
 public:
  static constexpr uint32_t kMostColumns = 512;

  __aicore__ inline explicit GroupAdder(TPipe& pipe) {
    pipe.InitBuffer(batches_, 2, kBatchLength * sizeof(float));
    pipe.InitBuffer(results_, 1, kMostColumns * sizeof(float));
    pipe.InitBuffer(work_, (1 + kLevels) * kMostColumns * sizeof(float));
  }

  // This core's share of the columns.
  template <typename T>
  __aicore__ inline void Run(Operand<T> target, uint64_t length, const GroupSums& groups) {
    const Range own = ShareOf(length, kRepeatLength);
    for (uint64_t column = own.first; column < own.end; column += kMostColumns) {
      const uint32_t columns = PieceLength(column, own.end, kMostColumns);
      const GroupSums terms = {groups.first[column], groups.pitch, groups.count};
      Write(GlobalAt<T>(target.address, length)[column], SumsOf(terms, columns), columns);
    }
  }

  __aicore__ inline LocalTensor<float> sums() { return work_.Get<float>(); }

  template <typename Terms>
  __aicore__ inline LocalTensor<float> SumsOf(const Terms& terms, uint32_t columns) {
    const uint32_t pitch = RoundUpTo(columns, kRepeatLength);
    if (terms.count == 0) Duplicate(sums(), 0.0f, pitch);
    for (uint64_t term = 0; term < terms.count; term += kBatchRows) {
      const uint32_t rows = PieceLength(term, terms.count, kBatchRows);
      LocalTensor<float> batch = batches_.AllocTensor<float>();
      terms.CopyTo(batch, term, rows, columns);
      batches_.EnQue(batch);
      batch = batches_.DeQue<float>();
      FoldRows(batch, rows, pitch);
      Widen(sums(), batch, pitch);
      batches_.FreeTensor(batch);
      const bool is_last = term + rows == terms.count;
      CombinePairwise<Reduction::kSum>(sums(), sums()[kMostColumns], pitch, term / kBatchRows, is_last);
    }
    return sums();
  }

  template <typename T>
  __aicore__ inline void Write(const GlobalTensor<T>& target, const LocalTensor<float>& source, uint32_t columns) {
    LocalTensor<T> result = results_.AllocTensor<T>();
    Narrow(result, source, columns);
    results_.EnQue(result);
    result = results_.DeQue<T>();
    CopyOut(target, result, columns);
    results_.FreeTensor(result);
  }

 private:
  static constexpr uint32_t kBatchRows = 16, kBatchLength = kBatchRows * kMostColumns, kLevels = 32;

  TQue<TPosition::VECIN, 1> batches_;
  TQue<TPosition::VECOUT, 1> results_;
  TBuf<TPosition::VECCALC> work_;
};

// Sums this core's groups of rows into `groups`, and returns how many groups all cores have.
template <typename Widest, uint32_t kColumnSums, typename Op>
__aicore__ inline uint64_t SumGroups(TPipe& pipe, const Op& op, const RowTiling& tiling, GM_ADDR groups,
                                     const Views& views = {}) {
  if (tiling.row_count == 0) return 0;
  RowFrame<Widest, Op, kColumnSums> frame(pipe, op, tiling, views);
  const uint64_t count = frame.pipeline().GroupCount(), pitch = frame.pipeline().sum_count() * PaddedLength(tiling);
  const uint64_t granules = CeilDivide(tiling.row_count, tiling.granule);
  const Range own = ShareOf(count);
  for (uint64_t group = own.first; group < own.end; ++group) {
    const Range rows = {group * granules / count * tiling.granule,
                        Least((group + 1) * granules / count * tiling.granule, tiling.row_count)};
    frame.pipeline().StartGroup(GlobalAt<float>(groups, count * pitch)[group * pitch], rows);
    frame.Run(rows);
    frame.pipeline().FinishGroup();
  }
  return count;
}

// The tiling comes from host::PlanRowFrame, which has been told how many sums there are.
template <typename Widest, typename Op, typename... Types>
__aicore__ inline void RunRows(const Op& op, const RowTiling& tiling, GM_ADDR workspace, Operand<Types>... sums) {
  TPipe pipe;
  GM_ADDR flags = GetUserWorkspace(workspace);
  GM_ADDR groups = flags + kBarrierFlagBytes;
  CoreMeeting meeting(flags);
  const uint64_t count = SumGroups<Widest, sizeof...(sums)>(pipe, op, tiling, groups);
  pipe.Reset();
  meeting.Attend(pipe);
  const uint64_t pitch = sizeof...(sums) * PaddedLength(tiling);
  const GlobalTensor<float> all = GlobalAt<float>(groups, count * pitch);
  GroupAdder adder(pipe);
  uint32_t i = 0;
  (adder.Run(sums, tiling.length, {all[i++ * PaddedLength(tiling)], pitch, count}), ...);
}

}  // namespace kernels
