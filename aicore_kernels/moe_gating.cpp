// Routes each row to its k best experts, and weighs those.
//
// Without a bias the logits are in the order of their scores, and choose for them. Then only k of a row are scored.
#include "moe_gating/choice.h"
#include "moe_gating/scores.h"

namespace kernels {

template <typename T>
class Gating {
 public:
  __aicore__ inline Gating(TPipe& pipe, const GatingTiling& tiling, GM_ADDR bias)
      : choice_(pipe, tiling),
        tiling_(tiling),
        length_(tiling.rows.length),
        pitch_(choice_.pitch()),
        has_bias_(tiling.has_bias),
        needs_softmax_(!tiling.is_sigmoid && (has_bias_ || !tiling.renormalizes)) {
    const uint32_t tile_length = tiling.best_k.tile_length;
    reader_.Init(pipe, tile_length);
    logits_.Init(pipe, tile_length);
    scores_.Init(pipe, tile_length);
    sigmoids_.Init(pipe, tile_length);
    softmaxes_.Init(pipe, choice_.MostRows());
    weights_writer_.Init(pipe, kMostChosen);
    experts_writer_.Init(pipe, kMostChosen);
    if (!has_bias_) return;
    bias_.Init(pipe, length_);
    CopyIn(bias_, GlobalAt<float>(bias, length_), length_);
    Await<HardEvent::MTE2_V>();
  }

  __aicore__ inline void Run(GM_ADDR logits, GM_ADDR weights, GM_ADDR experts) {
    const uint64_t row_count = tiling_.rows.row_count, k = tiling_.k;
    const Range share = ShareOf(row_count, tiling_.rows.granule);
    const uint32_t batch = choice_.MostRows();
    reader_.Open(GlobalAt<T>(logits, row_count * length_));
    for (uint64_t first = share.first, next = first + batch; first < share.end; first = next, next += batch) {
      const uint32_t rows = PieceLength(first, share.end, batch), count = rows * k;
      const LocalTensor<T> tile = reader_.Read(first * length_, rows * length_);
      if (next < share.end) reader_.Prefetch(next * length_, PieceLength(next, share.end, batch) * length_);
      const LocalTensor<float> batch_logits = Spread(tile, rows);
      Score(batch_logits, rows);
      const LocalTensor<int32_t>& chosen = choice_.Run(has_bias_ ? scores_ : batch_logits, rows);
      Write(experts_writer_, GlobalAt<int32_t>(experts, row_count * k)[first * k], chosen, count);
      Weigh(choice_.spare_results(), batch_logits, chosen, rows);
      Write(weights_writer_, GlobalAt<float>(weights, row_count * k)[first * k], choice_.spare_results(), count);
    }
    reader_.Close();
  }

 private:
  // As floats, and a pitch apart.
  __aicore__ inline LocalTensor<float> Spread(const LocalTensor<T>& tile, uint32_t rows) const {
    LocalTensor<float> adjoining = pitch_ == length_ ? logits_ : scores_;
    if constexpr (kIsFloat<T>) {
      adjoining = tile;
    } else {
      Widen(adjoining, tile, rows * length_);
    }
    if (pitch_ == length_) return adjoining;
    for (uint32_t row = 0; row < rows; ++row) choice_.Align(logits_[row * pitch_], adjoining, row * length_, length_);
    return logits_;
  }

  // With a bias, it leaves the biased scores in scores_.
  __aicore__ inline void Score(const LocalTensor<float>& logits, uint32_t rows) const {
    if (has_bias_ && tiling_.is_sigmoid) sigmoids_.Run(scores_, logits, rows * pitch_);
    for (uint32_t row = 0; (has_bias_ || needs_softmax_) && row < rows; ++row) {
      const LocalTensor<float> scores = scores_[row * pitch_];
      if (needs_softmax_) {
        const Softmax softmax = SoftmaxOf(scores, logits[row * pitch_], choice_.spare(), length_);
        softmaxes_.SetValue(2 * row, softmax.top);
        softmaxes_.SetValue(2 * row + 1, softmax.sum);
        if (has_bias_) Muls(scores, scores, 1.0f / softmax.sum, length_);
      }
      if (has_bias_) Add(scores, scores, bias_, length_);
    }
  }

  // A sigmoid is e^min(x, 0) times that of |x|. So either score has a power, from whose exponent a row's highest can be
  // taken off. Then scores that would underflow still have their right shares of the sum.
  __aicore__ inline void Weigh(const LocalTensor<float>& weights, const LocalTensor<float>& logits,
                               const LocalTensor<int32_t>& chosen, uint32_t rows) const {
    const uint32_t k = tiling_.k, count = rows * k;
    const LocalTensor<float>&factors = choice_.spare(), &spread = scores_;
    for (uint32_t row = 0; row < rows; ++row) {
      float top = kLowest;
      for (uint32_t at = row * k; at < (row + 1) * k; ++at) {
        const float logit = logits.GetValue(row * pitch_ + chosen.GetValue(at));
        weights.SetValue(at, logit);
        top = logit > top ? logit : top;
      }
      if (!tiling_.renormalizes) top = tiling_.is_sigmoid ? 0.0f : softmaxes_.GetValue(2 * row);
      SetRow(spread, row, tiling_.is_sigmoid ? Least(top, 0.0f) : top);
    }
    if (tiling_.is_sigmoid) {
      Abs(factors, weights, count);
      sigmoids_.Run(factors, factors, count);
      Mins(weights, weights, 0.0f, count);
    }
    Sub(weights, weights, spread, count);
    BoundedExp<0, 24>(weights, weights, count);
    if (tiling_.is_sigmoid) Mul(weights, weights, factors, count);

    for (uint32_t row = 0; row < rows; ++row) {
      const float row_sum = needs_softmax_ ? softmaxes_.GetValue(2 * row + 1) : 1.0f;
      SetRow(spread, row, tiling_.renormalizes && row_sum == row_sum ? SumOfRow(weights, row) : row_sum);
    }
    Div(weights, weights, spread, count);
    Muls(weights, weights, tiling_.scale, count);
  }

  // Rows of k results do not start on blocks, so these two are scalar.
  __aicore__ inline void SetRow(const LocalTensor<float>& results, uint32_t row, float value) const {
    for (uint32_t at = row * tiling_.k; at < (row + 1) * tiling_.k; ++at) results.SetValue(at, value);
  }

  // From the last, which is mostly the smallest, and in pieces.
  __aicore__ inline float SumOfRow(const LocalTensor<float>& results, uint32_t row) const {
    constexpr uint32_t kPiece = 16;
    float sum = 0.0f, piece = 0.0f;
    for (uint32_t rank = tiling_.k; rank-- > 0;) {
      piece += results.GetValue(row * tiling_.k + rank);
      if (rank % kPiece != 0) continue;
      sum += piece;
      piece = 0.0f;
    }
    return sum;
  }

  template <typename Result>
  __aicore__ inline static void Write(TileWriter<Result>& writer, const GlobalTensor<Result>& target,
                                      const LocalTensor<Result>& source, uint32_t count) {
    CopyWithin(writer.Start(target, count), source, RoundUpTo(count, kBlockLength));
    writer.Finish();
  }

  Choice choice_;
  const GatingTiling& tiling_;
  const uint32_t length_, pitch_;
  const bool has_bias_, needs_softmax_;
  TileReader<T> reader_;
  Scratch<float> logits_, scores_, bias_;
  Scratch<float, 2> softmaxes_;
  Sigmoids sigmoids_;
  TileWriter<float> weights_writer_;
  TileWriter<int32_t> experts_writer_;
};

}  // namespace kernels

// k is an empty tensor: only its shape counts, and the host has read that.
extern "C" __global__ __aicore__ void moe_gating_custom(GM_ADDR logits, [[maybe_unused]] GM_ADDR k, GM_ADDR bias,
                                                        GM_ADDR weights, GM_ADDR experts,
                                                        [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(GatingTiling);
  GET_TILING_DATA(plan, tiling);
  AscendC::TPipe pipe;
  kernels::Gating<DTYPE_LOGITS>(pipe, plan, bias).Run(logits, weights, experts);
}
