// The gradient of moe_gating's logits. With w the weights and D the sum of w dw, a chosen expert gets w dw, or with
// renormalize w (dw - D / scale). A sigmoid then multiplies that by sigmoid(-x). A softmax that is not renormalized
// takes D softmax(x) off every expert.
#include "common/pairwise_sum.h"
#include "moe_gating/scores.h"
#include "moe_gating/tiling.h"

namespace kernels {

template <typename T>
class GatingGradient {
 public:
  __aicore__ inline GatingGradient(TPipe& pipe, const GatingTiling& tiling, GM_ADDR weights, GM_ADDR experts,
                                   GM_ADDR dweights)
      : tiling_(tiling),
        length_(tiling.rows.length),
        weights_(GlobalAt<float>(weights, tiling.rows.row_count * tiling.k)),
        dweights_(GlobalAt<float>(dweights, tiling.rows.row_count * tiling.k)),
        experts_(GlobalAt<int32_t>(experts, tiling.rows.row_count * tiling.k)) {
    reader_.Init(pipe, kMostExperts);
    writer_.Init(pipe, kMostExperts);
    sigmoids_.Init(pipe, kMostExperts);
    gradient_.Init(pipe, kMostExperts);
    scores_.Init(pipe, kMostExperts);
    scratch_.Init(pipe, kRepeatLength);
  }

  __aicore__ inline void Run(GM_ADDR logits, GM_ADDR dlogits) {
    const uint64_t total = tiling_.rows.row_count * length_;
    const Range rows = ShareOf(tiling_.rows.row_count, tiling_.rows.granule);
    const bool reads_logits = tiling_.is_sigmoid || !tiling_.renormalizes;
    reader_.Open(GlobalAt<T>(logits, total));
    for (uint64_t row = rows.first; row < rows.end; ++row) {
      const float dot = Scatter(row * tiling_.k);
      if (reads_logits) {
        Widen(scores_, reader_.Read(row * length_, length_), length_);
        if (row + 1 < rows.end) reader_.Prefetch((row + 1) * length_, length_);
        PassThroughScores(dot);
      }
      Narrow(writer_.Start(GlobalAt<T>(dlogits, total)[row * length_], length_), gradient_, length_);
      writer_.Finish();
    }
    reader_.Close();
  }

 private:
  // Writes the chosen experts' terms among zeros, and returns D. An expert that is out of range gets nothing.
  __aicore__ inline float Scatter(uint64_t first) const {
    PairwiseSum products;
    for (uint64_t at = first; at < first + tiling_.k; ++at)
      products.Add(weights_.GetValue(at) * dweights_.GetValue(at));
    const float dot = products.Total(), mean = tiling_.renormalizes && tiling_.scale != 0 ? dot / tiling_.scale : 0.0f;
    Duplicate(gradient_, 0.0f, length_);
    for (uint64_t at = first; at < first + tiling_.k; ++at) {
      const uint32_t expert = experts_.GetValue(at);
      if (expert >= length_) continue;
      gradient_.SetValue(expert, gradient_.GetValue(expert) + weights_.GetValue(at) * (dweights_.GetValue(at) - mean));
    }
    return dot;
  }

  __aicore__ inline void PassThroughScores(float dot) const {
    if (tiling_.is_sigmoid) {
      Muls(scores_, scores_, -1.0f, length_);
      sigmoids_.Run(scores_, scores_, length_);
      Mul(gradient_, gradient_, scores_, length_);
    } else {
      Axpy(gradient_, scores_, -dot / SoftmaxOf(scores_, scores_, scratch_, length_).sum, length_);
    }
  }

  const GatingTiling& tiling_;
  const uint32_t length_;
  const GlobalTensor<float> weights_, dweights_;
  const GlobalTensor<int32_t> experts_;
  TileReader<T> reader_;
  TileWriter<T> writer_;
  Sigmoids sigmoids_;
  Scratch<float> gradient_, scores_, scratch_;
};

}  // namespace kernels

extern "C" __global__ __aicore__ void moe_gating_grad_custom(GM_ADDR logits, GM_ADDR weights, GM_ADDR experts,
                                                             GM_ADDR dweights, GM_ADDR dlogits,
                                                             [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(GatingTiling);
  GET_TILING_DATA(plan, tiling);
  AscendC::TPipe pipe;
  kernels::GatingGradient<DTYPE_LOGITS>(pipe, plan, weights, experts, dweights).Run(logits, dlogits);
}
