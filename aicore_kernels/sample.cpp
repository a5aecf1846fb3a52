// Draws a token from each row's softmax, after the temperature, top-k and top-p.
#include "sampling/draw.h"
#include "sampling/filter.h"

namespace kernels {

template <typename T>
class Sampler {
 public:
  __aicore__ inline Sampler(TPipe& pipe, const SamplingTiling& tiling, GM_ADDR logits, GM_ADDR workspace)
      : lists_(pipe, tiling, logits, workspace),
        weights_(pipe),
        filter_(lists_, weights_),
        draw_(pipe, lists_, weights_) {}

  __aicore__ inline int32_t Token(uint64_t row, float uniform, int64_t k, float p, float temperature) {
    if (!(temperature >= 0.0f) || uniform != uniform) return kNoToken;
    const bool is_greedy = temperature == 0.0f;
    filter_.Survey(row, is_greedy ? 1 : k);
    const float top = filter_.top();
    if (!(top >= -kLargestFloat && top <= kLargestFloat)) return kNoToken;
    // It and its inverse are then normal numbers.
    temperature = temperature < 1e-37f ? 1e-37f : Least(temperature, 1e37f);
    Cut cut = filter_.FindCut(p, temperature);
    // Below this the weights are too high, and even a uniform of 0 should not pick what a mask has set to -1e9.
    const float reach = Weights::kLeastExponent * temperature;
    float weightless = top + reach;
    if (weightless - top < reach) weightless = FloatAt(OrdinalOf(weightless) + 1);  // it was rounded down
    if (cut.lowest < weightless) cut.lowest = weightless;
    return draw_.Token(filter_.row(), cut, top, is_greedy ? 0.0f : uniform);
  }

  __aicore__ inline void Close() { lists_.Close(); }

 private:
  Lists<T> lists_;
  Weights weights_;
  Filter<T> filter_;
  Draw<T> draw_;
};

}  // namespace kernels

extern "C" __global__ __aicore__ void sample_custom(GM_ADDR logits, GM_ADDR uniform, GM_ADDR k, GM_ADDR p,
                                                    GM_ADDR temperature, GM_ADDR tokens, GM_ADDR workspace,
                                                    GM_ADDR tiling) {
  using namespace kernels;
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(SamplingTiling);
  GET_TILING_DATA(plan, tiling);
  TPipe pipe;
  Sampler<DTYPE_LOGITS> sampler(pipe, plan, logits, workspace);
  TileWriter<int32_t> writer;
  writer.Init(pipe, kRepeatLength);
  const Range rows = ShareOf(plan.rows.row_count, plan.rows.granule);
  for (uint64_t row = rows.first; row < rows.end; ++row) {
    const int32_t token =
        sampler.Token(row, SettingOf(uniform, kOneForEachRow, row, 0.0f), SettingOf<DTYPE_K>(k, plan.k, row, 0),
                      SettingOf(p, plan.p, row, 1.0f), SettingOf(temperature, plan.temperature, row, 1.0f));
    Duplicate(writer.Start(GlobalAt<int32_t>(tokens, plan.rows.row_count)[row], 1), token, 1);
    writer.Finish();
  }
  sampler.Close();
}
