// Writes out its template arguments, its key and its tiling data. With the flag, a block has two vector cores.
#include "kernel_operator.h"
#include "keys.h"

using report::Extra, report::Plan;

template <bool kFlag, typename Wide, int kTiles, class Own>
__global__ __aicore__ void report_entry(GM_ADDR, GM_ADDR, __gm__ int32_t* y, GM_ADDR, GM_ADDR tiling) {
  if (AscendC::g_coreType == AscendC::AIC || AscendC::GetSubBlockIdx() > 0) return;
  REGISTER_TILING_DEFAULT(Plan);
  REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1", Extra);
  GET_TILING_DATA_MEMBER(Plan, pair, member, tiling);
  GET_TILING_DATA_PTR_WITH_STRUCT(Plan, plan, tiling);
  COPY_TILING_WITH_ARRAY(int32_t, 2, plan->pair, pair);
  COPY_TILING_WITH_STRUCT(Extra, plan->extra, extra);
  const int32_t values[] = {kFlag * static_cast<int32_t>(AscendC::GetSubBlockNum()),
                            sizeof(Wide),
                            kTiles,
                            sizeof(Own),
                            static_cast<int32_t>(TILING_KEY_VAR),
                            member[0],
                            (*pair)[1],
                            extra->number,
                            TILING_KEY_LIST(1026, 1)};
  AscendC::GlobalTensor<int32_t> out;
  out.SetGlobalBuffer(y);
  for (int at = 0; at < 9; ++at) out.SetValue(at, values[at]);
}
