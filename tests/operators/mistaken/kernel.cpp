// y = (a - b) * 3, a row at a time on eight blocks. tests/test_explanations.py knows the mistakes by their order.
#include "common/copies.h"
#include "tiling.h"

using namespace kernels;

enum Mistake { kNone, kTail, kOffset, kSwap, kHalf, kLastTile, kClamp, kFactor, kNoWait };

extern "C" __global__ __aicore__ void mistaken_custom(GM_ADDR a, GM_ADDR b, GM_ADDR y,
                                                      [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(MistakenTiling);
  GET_TILING_DATA(plan, tiling);
  const uint32_t columns = plan.columns, count = plan.rows * columns, mistake = plan.mistake;
  TPipe pipe;
  TBuf<> memory;
  pipe.InitBuffer(memory, 3 * 256 * sizeof(float));
  const LocalTensor<float> left = memory.Get<float>(), right = left[256];
  const LocalTensor<half> narrow = left[512].ReinterpretCast<half>();
  const Range own = ShareOf(plan.rows);
  for (uint64_t row = own.first; row < own.end; ++row) {
    const uint64_t from = (mistake == kOffset && GetBlockIdx() == 3 ? row - 1 : row) * columns;
    CopyIn(left, GlobalAt<float>(a, count)[from], columns);
    CopyIn(right, GlobalAt<float>(b, count)[from], columns);
    PipeBarrier<PIPE_ALL>();
    if (mistake == kClamp) Mins(left, left, 5.0f, columns);
    if (mistake == kLastTile && row + 1 == own.end) Duplicate(right, 0.0f, columns);
    Sub(left, mistake == kSwap ? right : left, mistake == kSwap ? left : right, columns);
    Muls(left, left, mistake == kFactor ? 3.03f : 3.0f, mistake == kTail ? columns / 64 * 64 : columns);
    if (mistake == kHalf) Narrow(narrow, left, columns), Widen(left, narrow, columns);
    if (mistake != kNoWait) PipeBarrier<PIPE_ALL>();
    CopyOut(GlobalAt<float>(y, count)[row * columns], left, columns);
    PipeBarrier<PIPE_ALL>();
  }
}
