// The Matmul API's formats, types and sources, with a constant tiling. The product is 40 x 96 by 96 x 64.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

enum Form { kNz, kFromUb, kHf32, kOneScale, kScalesOnCubeCore };

constexpr uint32_t kM = 40, kN = 64, kK = 96;
constexpr MatmulConfig kConfig = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{kM, kN, kK, 32, 32, 32});

template <typename T, bool kMayTranspose = false>
using Nd = MatmulType<TPosition::GM, CubeFormat::ND, T, kMayTranspose>;
template <typename T, bool kMayTranspose = false>
using Nz = MatmulType<TPosition::GM, CubeFormat::NZ, T, kMayTranspose>;
template <typename A, typename B, typename C>
constexpr MatmulApiStaticTiling kTiling = GetMatmulApiTiling<A, B, C, C>(kConfig);
template <typename A, typename B, typename C>
using Served = Matmul<A, B, C, C, kTiling<A, B, C>>;

template <typename T>
GlobalTensor<T> At(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T*>(address));
  return tensor;
}

template <typename A, typename B, typename C, typename Prepare>
void Multiply(TPipe& pipe, GM_ADDR a, GM_ADDR b, GM_ADDR c, Prepare prepare) {
  Served<A, B, C> matmul;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul);
  matmul.SetTensorA(At<typename A::T>(a));
  matmul.SetTensorB(At<typename B::T>(b));
  prepare(matmul);
  matmul.IterateAll(At<typename C::T>(c));
  matmul.End();
}

// The vector core's atomic mode is its own, so the product replaces what c holds.
void MultiplyFromUb(TPipe& pipe, GM_ADDR a, GM_ADDR b, GM_ADDR c) {
  using Local = MatmulType<TPosition::VECOUT, CubeFormat::ND, float16_t>;
  Multiply<Local, Nd<half>, Nd<float>>(pipe, a, b, c, [&](auto& matmul) {
    const LocalTensor<half> doubled(TPosition::VECOUT, 0, CeilAlign(kM * kK, 16));
    DataCopy(doubled, At<half>(a), kM * kK);
    PipeBarrier<PIPE_ALL>();
    Add(doubled, doubled, doubled, kM * kK);
    matmul.SetTensorA(doubled);
    SetAtomicAdd<float>();
  });
  SetAtomicNone();
}

// b is stored as its transpose.
void MultiplyOnCubeCore(TPipe& pipe, GM_ADDR a, GM_ADDR b, GM_ADDR scales, GM_ADDR c) {
  if ASCEND_IS_AIV
    return NotifyEvent<PIPE_MTE3>(8);
  WaitEvent(8);
  using A = Nd<int8_t>;
  using B = Nz<int8_t, true>;
  MatmulImpl<A, B, Nd<half>, Nd<int32_t>, kTiling<A, B, Nd<half>>> matmul;
  matmul.Init(nullptr, &pipe);
  matmul.SetTensorA(At<int8_t>(a));
  matmul.SetTensorB(At<int8_t>(b), true);
  matmul.SetQuantVector(At<uint64_t>(scales));
  matmul.IterateAll(At<half>(c));
  matmul.End();
}

extern "C" __global__ __aicore__ void forms(GM_ADDR a, GM_ADDR b, GM_ADDR scales, GM_ADDR c, int form) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
  PRELOAD(2);
  AscendCUtils::SetOverflow(1);
  TPipe pipe;
  const auto as_hf32 = [](auto& matmul) { matmul.SetHF32(true); };
  const auto scaled = [=](auto& matmul) { matmul.SetQuantScalar(At<uint64_t>(scales).GetValue(0)); };
  if (form == kNz) Multiply<Nz<__bf16>, Nz<__bf16>, Nz<float>>(pipe, a, b, c, [](auto&) {});
  if (form == kFromUb) MultiplyFromUb(pipe, a, b, c);
  if (form == kHf32) Multiply<Nd<float>, Nd<float>, Nd<float>>(pipe, a, b, c, as_hf32);
  if (form == kOneScale) Multiply<Nd<int8_t>, Nz<int8_t>, Nd<int8_t>>(pipe, a, b, c, scaled);
  if (form == kScalesOnCubeCore) MultiplyOnCubeCore(pipe, a, b, scales, c);
}
