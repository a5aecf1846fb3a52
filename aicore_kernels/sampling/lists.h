// Reads a row of logits, and the ever shorter lists in the workspace that a search keeps of it.
#pragma once

#include "common/thresholds.h"
#include "common/tiles.h"
#include "sampling/samples.h"
#include "sampling/tiling.h"

namespace kernels {

// The same on every SoC and for any number of cores, since it decides in which order sums are added.
constexpr uint32_t kSamplingTileLength = 4096;

struct List {
  static constexpr uint32_t kRow = kSamplingLists;
  uint32_t place;  // kRow, or which of the workspace's lists
  uint32_t length;
  Samples samples;

  __aicore__ inline uint32_t TileLength(uint32_t at) const { return PieceLength(at, length, kSamplingTileLength); }
};

template <typename T>
class Lists {
 public:
  __aicore__ inline Lists(TPipe& pipe, const SamplingTiling& tiling, GM_ADDR logits, GM_ADDR workspace)
      : length_(tiling.rows.length), pitch_(tiling.list_pitch) {
    const uint64_t core_length = uint64_t{kSamplingLists} * pitch_;
    logits_ = GlobalAt<T>(logits, tiling.rows.row_count * length_);
    workspace_ = GlobalAt<float>(workspace + GetBlockIdx() * core_length * sizeof(float), core_length);
    row_reader_.Init(pipe, kSamplingTileLength);
    row_reader_.Open(logits_);
    list_reader_.Init(pipe, kSamplingTileLength);
    list_reader_.Open(workspace_);
    if constexpr (!kIsFloat<T>) widened_.Init(pipe, kSamplingTileLength);
    thresholds_.Init(pipe, kSamplingTileLength, length_);
    kept_.Init(pipe, kSamplingTileLength + kRepeatLength);
  }

  __aicore__ inline List MoveTo(uint64_t row) {
    start_ = row * length_;
    prefetches_backwards_ = false;
    return {List::kRow, length_, Samples(length_)};
  }

  // A tile of the row, as it is stored. It is read-only, and lasts until another is asked for.
  __aicore__ inline LocalTensor<T> Elements(const List& row, uint32_t at) {
    return ReadAhead(row_reader_, start_, row, at);
  }

  // The same for any list, and as floats.
  __aicore__ inline LocalTensor<float> Keys(const List& list, uint32_t at) {
    if (list.place != List::kRow) return ReadAhead(list_reader_, uint64_t{list.place} * pitch_, list, at);
    if constexpr (kIsFloat<T>) {
      return Elements(list, at);
    } else {
      Widen(widened_, Elements(list, at), RoundUpTo(list.TileLength(at), kRepeatLength));
      return widened_;
    }
  }

  // Leaves a tile's keys from `low` to `high` in kept(), and returns how many.
  __aicore__ inline uint32_t KeepOfTile(const List& list, uint32_t at, float low, float high) {
    const uint32_t in_row = list.place == List::kRow ? at : Thresholds::kNotInRow;
    return thresholds_.KeepBetween(kept_, Keys(list, at), in_row, low, high, list.TileLength(at));
  }

  // Makes a new list of those of all tiles, in a place other than the source's.
  __aicore__ inline List Keep(const List& source, float low, float high, uint32_t place) {
    List list = {place, 0, Samples()};
    list_reader_.Close();  // it may still hold a tile of the list that was there
    for (uint32_t at = 0; at < source.length; at += kSamplingTileLength) {
      const uint32_t count = KeepOfTile(source, at, low, high);
      if (count == 0) continue;
      Await<HardEvent::V_MTE3>();
      // In whole blocks. The next copy overwrites what is too much.
      DataCopy(workspace_[uint64_t{place} * pitch_ + list.length], kept_, RoundUpTo(count, kBlockLength));
      list.samples.Take(kept_, list.length, count);
      list.length += count;
      Await<HardEvent::MTE3_V>();
    }
    Await<HardEvent::MTE3_MTE2>();
    return list;
  }

  __aicore__ inline void PrefetchBackwards(bool backwards) { prefetches_backwards_ = backwards; }  // until MoveTo
  __aicore__ inline Thresholds& thresholds() { return thresholds_; }
  __aicore__ inline const LocalTensor<float>& kept() const { return kept_; }

  __aicore__ inline void Close() {
    row_reader_.Close();
    list_reader_.Close();
  }

 private:
  template <typename Element>
  __aicore__ inline LocalTensor<Element> ReadAhead(TileReader<Element>& reader, uint64_t start, const List& list,
                                                   uint32_t at) {
    const LocalTensor<Element> tile = reader.Read(start + at, list.TileLength(at));
    const uint32_t next = prefetches_backwards_ ? at - kSamplingTileLength : at + kSamplingTileLength;  // may wrap
    if (next < list.length) reader.Prefetch(start + next, list.TileLength(next));
    return tile;
  }

  const uint32_t length_, pitch_;
  uint64_t start_ = 0;
  bool prefetches_backwards_ = false;
  GlobalTensor<T> logits_;
  GlobalTensor<float> workspace_;
  TileReader<T> row_reader_;
  TileReader<float> list_reader_;
  Scratch<float> widened_, kept_;
  Thresholds thresholds_;
};

}  // namespace kernels
