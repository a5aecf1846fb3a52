// Sets to -inf the logits that top-k and then top-p rule out.
#include "sampling/filter.h"

namespace kernels {

template <typename T, typename K>
__aicore__ inline void RunTopKTopP(const SamplingTiling& tiling, GM_ADDR logits, GM_ADDR k, GM_ADDR p, GM_ADDR filtered,
                                   GM_ADDR workspace) {
  TPipe pipe;
  Lists<T> lists(pipe, tiling, logits, workspace);
  Weights weights(pipe);
  Filter<T> filter(lists, weights);
  TileWriter<T> writer;
  writer.Init(pipe, kSamplingTileLength);
  const GlobalTensor<T> target = GlobalAt<T>(filtered, tiling.rows.row_count * tiling.rows.length);

  const Range rows = ShareOf(tiling.rows.row_count, tiling.rows.granule);
  for (uint64_t row = rows.first; row < rows.end; ++row) {
    const uint64_t start = row * tiling.rows.length;
    const K row_k = SettingOf<K>(k, tiling.k, row, 0);
    lists.thresholds().AnnounceTarget(target, start, row_k);
    filter.Survey(row, row_k);
    const bool has_nan = filter.top() != filter.top();
    const float cut = has_nan ? Filter<T>::kNoCut : filter.FindCut(SettingOf(p, tiling.p, row, 1.0f), 1.0f).lowest;
    for (uint32_t at = 0; at < tiling.rows.length; at += kSamplingTileLength) {
      const uint32_t count = filter.row().TileLength(at);
      const LocalTensor<T> x = lists.Elements(filter.row(), at);
      const LocalTensor<T> y = writer.Start(target[start + at], count);
      if (cut > Filter<T>::kNoCut) {
        lists.thresholds().DropBelow(y, x, at, cut, RoundUpTo(count, kRepeatLength));
      } else {
        CopyWithin(y, x, RoundUpTo(count, kRepeatLength));
      }
      writer.Finish();
    }
  }
  lists.Close();
}

}  // namespace kernels

extern "C" __global__ __aicore__ void top_k_top_p_custom(GM_ADDR logits, GM_ADDR k, GM_ADDR p, GM_ADDR filtered,
                                                         GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_OF_INDEPENDENT_CORES();
  REGISTER_TILING_DEFAULT(SamplingTiling);
  GET_TILING_DATA(plan, tiling);
  kernels::RunTopKTopP<DTYPE_LOGITS, DTYPE_K>(plan, logits, k, p, filtered, workspace);
}
