// Chooses the experts of a batch of rows: first the best groups, and then the best experts in those.
#pragma once

#include "common/best_k.h"
#include "common/tiles.h"
#include "moe_gating/tiling.h"

namespace kernels {

class Choice {
 public:
  __aicore__ inline Choice(TPipe& pipe, const GatingTiling& tiling)
      : best_(pipe, tiling.best_k, true),
        tiling_(tiling),
        length_(tiling.rows.length),
        pitch_(best_.Pitch(length_, tiling.k)),
        group_length_(length_ / tiling.group_count),
        group_terms_(tiling.has_bias && group_length_ > 1 ? 2 : 1),
        groups_pitch_(best_.Pitch(tiling.group_count, tiling.group_k)) {
    spare_.Init(pipe, tiling.best_k.tile_length);
    group_scores_.Init(pipe, tiling.best_k.tile_length);
    offsets_.Init(pipe, length_);
    values_.Init(pipe, kMostChosen);
    places_.Init(pipe, kMostChosen);
    CreateVecIndex(offsets_, 0, length_);
    Muls(offsets_, offsets_, static_cast<int32_t>(sizeof(float)), length_);
  }

  // How far apart the rows of a batch lie, and how many it has.
  __aicore__ inline uint32_t pitch() const { return pitch_; }
  __aicore__ inline uint32_t MostRows() const {
    constexpr uint32_t kLanes = 16;  // a CPU takes so many rows at once
    uint32_t rows = MostRows(length_, tiling_.k);
    if (HasGroups()) rows = Least(rows, MostRows(tiling_.group_count, tiling_.group_k));
    return rows < kLanes ? rows : rows / kLanes * kLanes;
  }

  // Copies `length` floats from any place to the start of a block.
  __aicore__ inline void Align(const LocalTensor<float>& target, const LocalTensor<float>& source, uint32_t from,
                               uint32_t length) const {
    Gather(target, source, offsets_.ReinterpretCast<uint32_t>(), from * sizeof(float), length);
  }

  // Returns k experts for each row, with no gaps. They last until the next call.
  __aicore__ inline const LocalTensor<int32_t>& Run(const LocalTensor<float>& keys, uint32_t rows) {
    if (HasGroups()) {
      ScoreGroups(keys, rows);
      Find(group_scores_, rows, tiling_.group_count, tiling_.group_k);
      KeepBestGroups(keys, rows);
    }
    Find(HasGroups() ? spare_ : keys, rows, length_, tiling_.k);
    return places_;
  }

  // Free between calls: a tile, and room for a batch's results.
  __aicore__ inline const LocalTensor<float>& spare() const { return spare_; }
  __aicore__ inline const LocalTensor<float>& spare_results() const { return values_; }

 private:
  // An expert of a chosen group has at least this key, and so beats those of the others.
  static constexpr float kLowestCompeting = -3.4e38f;

  __aicore__ inline bool HasGroups() const { return tiling_.group_k < tiling_.group_count; }

  __aicore__ inline uint32_t MostRows(uint32_t length, uint32_t k) const {
    const uint32_t fitting = tiling_.best_k.tile_length / best_.Pitch(length, k);
    return Least(best_.MostRows(length, k), Least(fitting, kMostChosen / k));
  }

  __aicore__ inline void Find(const LocalTensor<float>& keys, uint32_t rows, uint32_t length, uint32_t k) {
    best_.Find(values_, places_, keys, rows, length, k);
  }

  // Each group is a row to BestK.
  __aicore__ inline void ScoreGroups(const LocalTensor<float>& keys, uint32_t rows) {
    const uint32_t groups = tiling_.group_count, pitch = best_.Pitch(group_length_, group_terms_);
    const uint32_t most = MostRows(group_length_, group_terms_);
    const bool lie_right = pitch == group_length_ && pitch_ == length_;
    for (uint32_t first = 0, row = 0, group = 0; first < rows * groups; first += most) {
      const uint32_t count = PieceLength(first, rows * groups, most);
      for (uint32_t at = first; !lie_right && at < first + count; ++at) {
        Align(spare_[(at - first) * pitch], keys, at / groups * pitch_ + at % groups * group_length_, group_length_);
      }
      Find(lie_right ? keys[first * pitch] : spare_, count, group_length_, group_terms_);
      for (uint32_t at = 0; at < count; ++at) {
        const float best = values_.GetValue(at * group_terms_);
        group_scores_.SetValue(row * groups_pitch_ + group,
                               group_terms_ == 2 ? best + values_.GetValue(2 * at + 1) : best);
        if (++group < groups) continue;
        group = 0;
        ++row;
      }
    }
  }

  // Copies the groups that were just found to spare_, in their places.
  __aicore__ inline void KeepBestGroups(const LocalTensor<float>& keys, uint32_t rows) const {
    Duplicate(spare_, kLowest, rows * pitch_);
    for (uint32_t row = 0; row < rows; ++row) {
      for (uint32_t rank = 0; rank < tiling_.group_k; ++rank) {
        uint32_t at = row * pitch_ + places_.GetValue(row * tiling_.group_k + rank) * group_length_;
        const uint32_t end = at + group_length_;
        for (; at % kBlockLength != 0 && at < end; ++at) {
          const float key = keys.GetValue(at);
          spare_.SetValue(at, key < kLowestCompeting ? kLowestCompeting : key);
        }
        if (at < end) Maxs(spare_[at], keys[at], kLowestCompeting, end - at);
      }
    }
  }

  BestK<float> best_;
  const GatingTiling& tiling_;
  const uint32_t length_, pitch_, group_length_, group_terms_, groups_pitch_;
  Scratch<float> spare_, group_scores_, values_;
  Scratch<int32_t> offsets_, places_;
};

}  // namespace kernels
