// The Matmul API.
#pragma once

#include "ascendc/basic/kernel_type.h"
#include "ascendc/basic/pipe.h"
#include "ascendc/library/matmul/engine.h"

// g++ would warn of each class with a Matmul whose MatmulConfig is a constant of the kernel's own.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif

namespace mco::library {

constexpr const MatmulConfig& ConfigOf(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& ConfigOf(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

inline TCubeTiling MergedTiling(const MatmulConfig& config, const TCubeTiling* given) {
  TCubeTiling tiling = *given;
  if (config.iterateOrder != IterateOrder::UNDEF) tiling.iterateOrder = static_cast<int32_t>(config.iterateOrder);
  return tiling;
}

inline TCubeTiling MergedTiling(const MatmulApiStaticTiling& fixed, const TCubeTiling* given) {
  TCubeTiling tiling = given != nullptr ? *given : TCubeTiling();
#define MCO_IF_FIXED(name) \
  if (fixed.name != -1) tiling.name = fixed.name;
  MCO_CUBE_FIELDS(MCO_IF_FIXED)
#undef MCO_IF_FIXED
  if (given != nullptr) {
    // A constant share is the largest that the kernel takes.
    tiling.singleCoreM = min(tiling.singleCoreM, given->singleCoreM);
    tiling.singleCoreN = min(tiling.singleCoreN, given->singleCoreN);
    tiling.singleCoreK = min(tiling.singleCoreK, given->singleCoreK);
  } else {
    tiling.M = tiling.singleCoreM;
    tiling.N = tiling.singleCoreN;
    tiling.Ka = tiling.Kb = tiling.singleCoreK;
  }
  return MergedTiling(fixed.cfg, &tiling);
}

template <typename Matrix>
constexpr cube::MatrixKind kKindOf = {cube::kType<typename Matrix::T>, Matrix::format, Matrix::isTrans};

// Kernels often have their own function of the same name. It wins over one whose arguments need this conversion.
struct AnyCount {
  constexpr AnyCount(uint32_t count) : value(count) {}
  uint32_t value;
};

}  // namespace mco::library

namespace AscendC {

// CANN's header for Matmul brings these along, and kernels count on that.
constexpr uint32_t CeilDiv(mco::library::AnyCount count, mco::library::AnyCount divisor) {
  return divisor.value == 0 ? 0 : DivCeil(count.value, divisor.value);
}
constexpr uint32_t CeilAlign(mco::library::AnyCount count, mco::library::AnyCount multiple) {
  return CeilDiv(count, multiple) * multiple.value;
}

// Only the cores of the kind `kCaller` carry its calls out.
template <mco::CoreKind kCaller, typename A, typename B, typename C, typename Bias, const auto& kTiling,
          typename CallBacks>
class McoMatmul {
  static constexpr MatmulConfig kConfig = mco::library::ConfigOf(kTiling);
  static constexpr bool kRuns = kCaller == mco::kCoreKind;
  static_assert(std::is_same_v<CallBacks, MatmulCallBackFunc<>>, "Matmul's callbacks are not supported");
  static_assert(!kConfig.enableMixDualMaster && !kConfig.intraBlockPartSum && !(A::ibShare && B::ibShare),
                "one Matmul for both vector cores is not supported: enableMixDualMaster, intraBlockPartSum, or ibShare "
                "on A and B");
  using Input = mco::cube::Input;
  using Result = typename C::T;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;

  void Init(const TCubeTiling* tiling, TPipe* = nullptr, MCO_SITE) {
    using namespace mco::library;
    static_cast<void>(&mco::kMultipliesMatrices<A>);
    if (!kRuns && kCaller == mco::CoreKind::kCube) mco::RequireCubeCores(site, "", "Matmul");
    const bool has_tiling = tiling != nullptr || std::is_same_v<std::decay_t<decltype(kTiling)>, MatmulApiStaticTiling>;
    if (!kRuns || !has_tiling) return;
    const mco::cube::MatmulKind kind{kKindOf<A>, kKindOf<B>, kKindOf<C>, kConfig.doMultiDataLoad,
                                     kConfig.intrinsicsCheck};
    engine_.Init(site, kind, MergedTiling(kTiling, tiling));
  }

  void SetOrgShape(int m, int n, int k, MCO_SITE) { SetOrgShape(m, n, k, k, 0, site); }
  void SetOrgShape(int m, int n, int ka, int kb, int kc = 0, MCO_SITE) {
    if (kRuns) engine_.SetOrgShape(site, m, n, ka, kb, kc);
  }
  void SetSingleShape(int m, int n, int k, MCO_SITE) {
    if (kRuns) engine_.SetSingleShape(site, m, n, k);
  }
  void SetTail(int m = -1, int n = -1, int k = -1, MCO_SITE) { SetSingleShape(m, n, k, site); }

  void SetTensorA(const GlobalTensor<typename A::T>& a, bool transposed = false, MCO_SITE) {
    Set(site, Input::kA, "A", a, transposed);
  }
  void SetTensorA(const LocalTensor<typename A::T>& a, bool transposed = false, MCO_SITE) {
    Set(site, Input::kA, "A", a, transposed);
  }
  void SetTensorB(const GlobalTensor<typename B::T>& b, bool transposed = false, MCO_SITE) {
    Set(site, Input::kB, "B", b, transposed);
  }
  void SetTensorB(const LocalTensor<typename B::T>& b, bool transposed = false, MCO_SITE) {
    Set(site, Input::kB, "B", b, transposed);
  }
  void SetBias(const GlobalTensor<typename Bias::T>& bias, MCO_SITE) { Set(site, Input::kBias, "the bias", bias); }
  void SetBias(const LocalTensor<typename Bias::T>& bias, MCO_SITE) { Set(site, Input::kBias, "the bias", bias); }
  void DisableBias(MCO_SITE) {
    if (kRuns) engine_.Set(site, Input::kBias, {});
  }
  void ClearBias(MCO_SITE) { DisableBias(site); }

  void SetQuantScalar(uint64_t scale, MCO_SITE) {
    if (kRuns) engine_.SetScale(site, scale);
  }
  void SetQuantVector(const GlobalTensor<uint64_t>& scales, MCO_SITE) {
    Set(site, Input::kScales, "the scales", scales);
  }
  void SetHF32(bool is_on = false, int32_t ties_away = 0, MCO_SITE) {
    if (kRuns) engine_.SetHf32(site, is_on, ties_away != 0);
  }

  // For the results of an Iterate that does not wait. Here each tile is computed when it is asked for.
  template <typename T>
  void SetWorkspace(const GlobalTensor<T>&) {}
  void SetWorkspace(const void*, int) {}
  void SetLocalWorkspace(const LocalTensor<uint8_t>&) {}
  void SetSubBlockIdx(uint8_t) {}

  template <bool kWaits = true>
  bool Iterate(bool adds = false, MCO_SITE) {
    return kRuns && engine_.Iterate(site, kWaits, adds);
  }

  template <bool kWaits = true>
  void GetTensorC(const GlobalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false, MCO_SITE) {
    if (kRuns) engine_.GetTile(site, {mco::cube::Untyped("C", c), atomic, is_sequential, kWaits});
  }

  // The form that does not wait brings each tile to the start of `c`, whatever it is told.
  template <bool kWaits = true>
  void GetTensorC(const LocalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false, MCO_SITE) {
    if (kRuns) engine_.GetTile(site, {mco::cube::Untyped("C", c), atomic, is_sequential || !kWaits, true});
  }

  template <bool kWaits = true>
  void IterateAll(const GlobalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false, bool = false,
                  bool is_idle = false, MCO_SITE) {
    if (kRuns && !is_idle) engine_.IterateAll(site, {mco::cube::Untyped("C", c), atomic, is_sequential, kWaits});
  }

  template <bool kWaits = true>
  void IterateAll(const LocalTensor<Result>& c, uint8_t atomic = 0, MCO_SITE) {
    if (kRuns) engine_.IterateAll(site, {mco::cube::Untyped("C", c), atomic, false, true});
  }

  void WaitIterateAll(MCO_SITE) {
    if (kRuns) engine_.Wait(site);
  }
  void WaitGetTensorC(MCO_SITE) { WaitIterateAll(site); }
  void End() { engine_.End(); }

 private:
  template <typename Tensor>
  void Set(mco::Site site, Input input, const char* name, const Tensor& tensor, bool transposed = false) {
    size_t local_bytes = 0;
    if constexpr (!Tensor::kIsGlobal) local_bytes = tensor.GetLength();
    if (kRuns) engine_.Set(site, input, mco::cube::Untyped(name, tensor), local_bytes, transposed);
  }

  mco::cube::MatmulEngine engine_;
};

// The cube core makes the calls itself.
template <typename A, typename B, typename C, typename Bias = C, const auto& kTiling = CFG_NORM,
          typename CallBacks = MatmulCallBackFunc<>>
class MatmulImpl : public McoMatmul<mco::CoreKind::kCube, A, B, C, Bias, kTiling, CallBacks> {};

#ifdef ASCENDC_CUBE_ONLY
#define MCO_MATMUL_CALLER mco::CoreKind::kCube
#else
#define MCO_MATMUL_CALLER mco::CoreKind::kVector
#endif

template <typename A, typename B, typename C, typename Bias = C, const auto& kTiling = CFG_NORM,
          typename CallBacks = MatmulCallBackFunc<>>
using Matmul = McoMatmul<MCO_MATMUL_CALLER, A, B, C, Bias, kTiling, CallBacks>;

}  // namespace AscendC

namespace mco::library {

inline void InitMatmuls(Site) {}

template <typename Matmul>
void InitMatmuls(Site site, Matmul& only) {
  only.Init(nullptr, nullptr, site);
}

template <typename Matmul, typename... Rest>
void InitMatmuls(Site site, Matmul& first, const TCubeTiling* tiling, Rest&&... rest) {
  first.Init(tiling, nullptr, site);
  InitMatmuls(site, rest...);
}

template <CoreKind kCaller, typename... Arguments>
void RegisterMatmuls(Site site, Arguments&&... matmuls_and_tilings) {
  if (kCaller == CoreKind::kVector) cube::ConnectMatmul(site, (sizeof...(Arguments) + 1) / 2);
  InitMatmuls(site, matmuls_and_tilings...);
}

}  // namespace mco::library

// Unless the cube core makes the calls itself, it serves the vector cores here, and then leaves the kernel.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                     \
  static_cast<void>(pipe), static_cast<void>(workspace);                            \
  mco::library::RegisterMatmuls<MCO_MATMUL_CALLER>(mco::Site::Here(), __VA_ARGS__); \
  if (mco::kCoreKind != MCO_MATMUL_CALLER && mco::kIsCubeCore) return
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ

namespace matmul {
using namespace AscendC;
}
