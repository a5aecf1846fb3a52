// One product on a cube core, by each way of loading its factors and of moving its sums out.
#include "kernel_operator.h"

using namespace AscendC;

enum Loads { kFractals, kSquares, kWindows };

struct Plan {
  int32_t type, result, loads, m, n, k, a_is_transposed, b_is_transposed;
  int32_t has_bias, relu, quant, as_nz, adds_again, filter, height, width;
  uint64_t scale;
};

struct Addresses {
  GM_ADDR a;
  GM_ADDR b;
  GM_ADDR bias;
  GM_ADDR scales;
  GM_ADDR c;
};

template <typename T>
GlobalTensor<T> At(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T*>(address));
  return tensor;
}

template <typename T>
constexpr uint16_t kC0 = 256 / GetBitSize<T>();
// The side of what LoadDataWithTranspose turns.
template <typename T>
constexpr uint16_t kSide = kC0<T> > 16 ? kC0<T> : 16;

// Brings `lines` lines of `depth` to L0A or L0B. They lie along k in global memory, or across it.
template <typename T>
void Load(const LocalTensor<T>& l0, bool is_right, GM_ADDR address, uint16_t lines, uint16_t depth, bool along_k,
          Loads loads) {
  constexpr uint16_t kFractal = 16 * kC0<T>, kPerSquare = kSide<T> * kSide<T> / kFractal,
                     kPerByte = GetBitSize<T>() == 4 ? 2 : 1;
  const LocalTensor<T> l1(TPosition::A1, is_right ? 256 << 10 : 0, 0);
  const uint16_t rows = along_k ? lines : depth, columns = along_k ? depth : lines, width = columns / kPerByte;
  const uint16_t height = AlignUp(rows, along_k ? 16 : kSide<T>);
  const uint16_t line_fractals = Ceil(lines, 16), k_fractals = Ceil(depth, kC0<T>);
  DataCopy(l1, At<T>(address), Nd2NzParams(1, rows, width, 0, width, height, 1, 0));
  PipeBarrier<PIPE_ALL>();
  if (loads == kWindows && !(along_k && is_right)) {
    LoadData3DParamsV2<T> window;
    window.l1H = 1;
    window.l1W = window.mExtension = height;
    window.channelSize = window.kExtension = AlignUp(columns, kC0<T>);
    window.enTranspose = !along_k;
    static constexpr IsResetLoad3dConfig kSetsBoth = {true, true};
    return LoadData<T, kSetsBoth>(l0, l1, window);
  }
  if (along_k && is_right) return LoadData(l0, l1, LoadData2DParams(0, line_fractals * k_fractals, 1, 0, 0, false, 0));
  for (uint16_t at = 0; along_k && at < line_fractals; ++at) {
    LoadData(l0[at * k_fractals * kFractal], l1, LoadData2DParams(at, k_fractals, line_fractals, 0, 0, false, 0));
  }
  const uint16_t strips = Ceil(lines, kSide<T>), squares = height / kSide<T>;
  for (uint16_t at = 0; !along_k && at < strips; ++at) {
    const LocalTensor<T> target = l0[at * kPerSquare * (is_right ? 1 : squares) * kFractal];
    const uint16_t gap = is_right ? strips * kPerSquare - 1 : 0;
    if (loads == kFractals) {
      LoadData(target, l1, LoadData2DParams(at * squares, squares, 1, 0, gap, true, 0));
    } else {
      LoadDataWithTranspose(target, l1,
                            LoadData2dTransposeParams(at * squares, squares, 1, gap, is_right ? 0 : squares - 1));
    }
  }
}

// `a` is an image of height x width x channels, with a border of one.
template <typename T>
void Unfold(const LocalTensor<T>& l0, GM_ADDR address, const Plan& plan) {
  const LocalTensor<T> l1(TPosition::A1, 0, 0);
  const uint16_t channels = plan.k / plan.filter / plan.filter, pixels = plan.height * plan.width;
  DataCopy(l1, At<T>(address), Nd2NzParams(1, pixels, channels, 0, channels, pixels, 1, 0));
  PipeBarrier<PIPE_ALL>();
  const uint8_t filter = plan.filter;
  LoadData(l0, l1,
           LoadData3DParamsV2<T>({1, 1, 1, 1}, plan.height, plan.width, channels, plan.k, plan.m, 0, 0, 2, 1, filter,
                                 filter, 1, 2, false, false, T{}));
}

template <typename Result, typename Sum>
void MoveOut(const LocalTensor<Sum>& sums, const Addresses& addresses, const Plan& plan) {
  const uint16_t height = AlignUp(plan.m, 16);
  FixpipeParamsV220 params(plan.n, plan.m, height, plan.n, plan.relu, QuantMode_t(plan.quant), plan.scale);
  const LocalTensor<uint64_t> scales(TPosition::C1, 500 << 10, plan.n);
  DataCopy(scales, At<uint64_t>(addresses.scales), AlignUp(plan.n, 4));
  PipeBarrier<PIPE_ALL>();
  if (!plan.as_nz) return Fixpipe(At<Result>(addresses.c), sums, scales, params);
  params.dstStride = plan.m * (sizeof(Result) == 4 ? 2 : 1);
  // The other way to give the scales.
  const LocalTensor<uint64_t> loaded_scales(TPosition::C2PIPE2GM, 0, plan.n);
  DataCopy(loaded_scales, scales, DataCopyParams(1, Ceil(plan.n, 16), 0, 0));
  SetFixPipeConfig(loaded_scales);
  PipeBarrier<PIPE_FIX>();
  Fixpipe<Result, Sum, CFG_NZ>(At<Result>(addresses.c), sums, params);
}

template <typename T, typename Sum>
void Multiply(const Addresses& addresses, const Plan& plan) {
  const LocalTensor<T> a(TPosition::A2, 0, 0), b(TPosition::B2, 0, 0);
  const LocalTensor<Sum> sums(TPosition::CO1, 0, 0), bias(TPosition::C2, 0, 0), bias_in_l1(TPosition::C1, 510 << 10, 0);
  if (plan.filter > 0) {
    Unfold(a, addresses.a, plan);
  } else if (plan.m == 1) {
    LoadData(a, At<T>(addresses.a), LoadData2DParams(0, 1, 1, 0, 0, false, 0));
  } else {
    Load(a, false, addresses.a, plan.m, plan.k, !plan.a_is_transposed, Loads(plan.loads));
  }
  Load(b, true, addresses.b, plan.n, plan.k, plan.b_is_transposed, Loads(plan.loads));
  DataCopy(bias_in_l1, At<Sum>(addresses.bias), AlignUp(plan.n, 16));
  PipeBarrier<PIPE_ALL>();
  DataCopy(bias, bias_in_l1, DataCopyParams(1, Ceil(plan.n, 16), 0, 0));
  PipeBarrier<PIPE_ALL>();
  MmadParams params(plan.m, plan.b_is_transposed ? plan.n : AlignUp(plan.n, kSide<T>), plan.k, 0, plan.has_bias,
                    !plan.has_bias);
  params.kDirectionAlign = plan.a_is_transposed;
  Mmad(sums, a, b, params);
  PipeBarrier<PIPE_ALL>();
  params.cmatrixInitVal = params.cmatrixSource = false;
  if (plan.adds_again) Mmad(sums, a, b, params);
  if (plan.result == 0) MoveOut<Sum>(sums, addresses, plan);
  if (plan.result == 1) MoveOut<half>(sums, addresses, plan);
  if (plan.result == 2) MoveOut<bfloat16_t>(sums, addresses, plan);
  if (plan.result == 3) MoveOut<int8_t>(sums, addresses, plan);
}

// No type is declared, so it is a cube core's.
extern "C" __global__ __aicore__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR scales, GM_ADDR c,
                                              Plan plan) {
  const Addresses addresses{a, b, bias, scales, c};
  if (plan.type == 0) Multiply<half, float>(addresses, plan);
  if (plan.type == 1) Multiply<bfloat16_t, float>(addresses, plan);
  if (plan.type == 2) Multiply<float, float>(addresses, plan);
  if (plan.type == 3) Multiply<int8_t, int32_t>(addresses, plan);
  if (plan.type == 4) Multiply<int4b_t, int32_t>(addresses, plan);
}
