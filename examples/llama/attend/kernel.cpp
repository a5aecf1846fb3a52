// Grouped-query attention on the vector unit. A key head belongs to one core, which stores its new keys and values and
// then serves its queries. So no core waits for another.
#include "common/bounded_exp.h"
#include "common/tiles.h"
#include "tiling.h"

namespace kernels {

template <typename T>
class Attention {
 public:
  __aicore__ inline Attention(TPipe& pipe, const AttendCustomTiling& tiling, GM_ADDR heads, GM_ADDR cache,
                              GM_ADDR mixed)
      : tiling_(tiling),
        half_(tiling.head_size / 2),
        pitch_(tiling.pitch),
        heads_per_token_(tiling.query_heads + 2 * tiling.key_heads),
        cache_(GlobalAt<float>(cache, CacheOffset(2 * tiling.key_heads, 0))),
        results_(GlobalAt<T>(mixed, uint64_t{tiling.token_count} * tiling.query_heads * 2 * half_)) {
    heads_.Init(pipe, pitch_);
    heads_.Open(GlobalAt<T>(heads, uint64_t{tiling.token_count} * heads_per_token_ * 2 * half_));
    cache_reader_.Init(pipe, kTileLength);
    cache_writer_.Init(pipe, pitch_);
    result_writer_.Init(pipe, pitch_);
    products_.Init(pipe, kTileLength);
    scores_.Init(pipe, 2 * kRepeatLength);
    query_.Init(pipe, pitch_);
    mixed_.Init(pipe, pitch_);
  }

  __aicore__ inline void Run(uint32_t start) {
    const Range share = ShareOf(tiling_.key_heads);
    for (uint32_t key_head = share.first; key_head < share.end; ++key_head) {
      Store(key_head, start);
      Store(tiling_.key_heads + key_head, start);
    }
    Await<HardEvent::MTE3_MTE2>();
    cache_reader_.Open(cache_);
    const uint32_t group = tiling_.query_heads / tiling_.key_heads;
    for (uint32_t head = share.first * group; head < share.end * group; ++head) {
      for (uint32_t token = 0; token < tiling_.token_count; ++token) {
        ReadHead(query_, token, head);
        Attend(head / group, start + token + 1);
        WriteResult(token, head);
      }
    }
    heads_.Close();
    cache_reader_.Close();
  }

 private:
  static constexpr uint32_t kTileLength = kRepeatLength * kRepeatLength;

  __aicore__ inline uint64_t CacheOffset(uint64_t cache_head, uint32_t position) const {
    return (cache_head * tiling_.context + position) * pitch_;
  }

  __aicore__ inline void ReadHead(const LocalTensor<float>& target, uint64_t token, uint32_t head) {
    Duplicate(target, 0.0f, pitch_);
    for (uint32_t part = 0; part < 2; ++part) {
      const uint64_t offset = ((2 * token + part) * heads_per_token_ + head) * half_;
      Widen(target[part * pitch_ / 2], heads_.Read(offset, half_), half_);
    }
  }

  __aicore__ inline void WriteResult(uint64_t token, uint32_t head) {
    for (uint32_t part = 0; part < 2; ++part) {
      const uint64_t offset = (2 * (token * tiling_.query_heads + head) + part) * half_;
      Narrow(result_writer_.Start(results_[offset], half_), mixed_[part * pitch_ / 2], half_);
      result_writer_.Finish();
    }
  }

  __aicore__ inline void Store(uint32_t cache_head, uint32_t start) {
    for (uint32_t token = 0; token < tiling_.token_count; ++token) {
      const GlobalTensor<float> row = cache_[CacheOffset(cache_head, start + token)];
      ReadHead(cache_writer_.Start(row, pitch_), token, tiling_.query_heads + cache_head);
      cache_writer_.Finish();
    }
  }

  // The softmax runs along with the tiles: when its maximum rises, what has been summed shrinks.
  __aicore__ inline void Attend(uint32_t key_head, uint32_t position_count) {
    const uint32_t tile_rows = kTileLength / pitch_;
    float top = -kLargestFloat, total = 0.0f;
    Muls(query_, query_, tiling_.scale, pitch_);
    Duplicate(mixed_, 0.0f, pitch_);
    for (uint32_t first = 0; first < position_count; first += tile_rows) {
      const uint32_t rows = PieceLength(first, position_count, tile_rows);
      Score(cache_reader_.Read(CacheOffset(key_head, first), rows * pitch_), rows);
      scores_.SetValue(rows, top);  // which then becomes the factor by which they shrink
      ReduceMax(products_, scores_, products_, rows + 1);
      top = products_.GetValue(0);
      Adds(scores_, scores_, -top, rows + 1);
      BoundedExp<0, 24>(scores_, scores_, rows + 1);
      const float shrinking = scores_.GetValue(rows);
      Muls(mixed_, mixed_, shrinking, pitch_);
      const LocalTensor<float> values =
          cache_reader_.Read(CacheOffset(tiling_.key_heads + key_head, first), rows * pitch_);
      for (uint32_t piece = 0; piece < pitch_; piece += kRepeatLength) {
        for (uint32_t row = 0; row < rows; ++row) {
          Axpy(mixed_[piece], values[row * pitch_ + piece], scores_.GetValue(row), kRepeatLength);
        }
      }
      total = total * shrinking + SumOf(scores_, rows);
    }
    Muls(mixed_, mixed_, 1.0f / total, pitch_);
  }

  __aicore__ inline void Score(const LocalTensor<float>& keys, uint32_t rows) const {
    for (uint32_t row = 0; row < rows; ++row) {
      const LocalTensor<float> products = products_[row * kRepeatLength];
      Mul(products, keys[row * pitch_], query_, kRepeatLength);
      for (uint32_t piece = kRepeatLength; piece < pitch_; piece += kRepeatLength) {
        MulAddDst(products, keys[row * pitch_ + piece], query_[piece], kRepeatLength);
      }
    }
    WholeReduceSum(scores_, products_, kRepeatLength, rows, 1, 1, kRepeatLength / kBlockLength);
  }

  const AttendCustomTiling& tiling_;
  const uint32_t half_, pitch_, heads_per_token_;
  const GlobalTensor<float> cache_;
  const GlobalTensor<T> results_;
  TileReader<T> heads_;
  TileReader<float> cache_reader_;
  TileWriter<float> cache_writer_;
  TileWriter<T> result_writer_;
  Scratch<float> products_, scores_, query_, mixed_;
};

}  // namespace kernels

// An output that is in place has the address of its input.
extern "C" __global__ __aicore__ void attend_custom(GM_ADDR heads, [[maybe_unused]] GM_ADDR cache, GM_ADDR start,
                                                    GM_ADDR mixed, GM_ADDR updated, [[maybe_unused]] GM_ADDR workspace,
                                                    GM_ADDR tiling) {
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(AttendCustomTiling);
  GET_TILING_DATA(plan, tiling);
  const int32_t first = kernels::GlobalAt<int32_t>(start, 1).GetValue(0);
  const bool fits = static_cast<uint32_t>(first) <= plan.context - plan.token_count;
  ascendc_assert(fits, "the tokens from position %d on do not fit in the cache", first);
  if (!fits) return;
  AscendC::TPipe pipe;
  kernels::Attention<DTYPE_HEADS>(pipe, plan, heads, updated, mixed).Run(first);
}
