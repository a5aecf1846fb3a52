// The Cube unit's product.
#pragma once

#include "ascendc/basic/kernel_type.h"
#include "ascendc/cube/load.h"

namespace AscendC {

struct MmadParams {
  MmadParams() = default;
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_bias_table, bool from_zero)
      : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_bias_table), cmatrixInitVal(from_zero) {}
  // The older form. Its isBias adds to what L0C holds.
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool adds, int32_t, bool, bool, bool)
      : m(rows), n(columns), k(depth), isBias(adds) {}

  uint16_t m = 0, n = 0, k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true, disableGemv = false;
};

}  // namespace AscendC

namespace mco::cube {

MCO_EXPORT void Mmad(Site site, const Tensor& c, const Tensor& a, const Tensor& b, const Tensor& bias,
                     const AscendC::MmadParams& params);

}  // namespace mco::cube

namespace AscendC {

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params,
          MCO_SITE) {
  static_cast<void>(&mco::kMultipliesMatrices<T>);
  MCO_ON_CUBE("Mmad", Mmad(site, Untyped("c", c), Untyped("a", a), Untyped("b", b), {}, params));
}

template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
          const MmadParams& params, MCO_SITE) {
  static_cast<void>(&mco::kMultipliesMatrices<T>);
  MCO_ON_CUBE("Mmad", Mmad(site, Untyped("c", c), Untyped("a", a), Untyped("b", b), Untyped("bias", bias), params));
}

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

// Mmad then rounds floats to a shorter form first.
template <typename Mode>
void SetHF32Mode(Mode mode) {
  mco::CurrentBlock().cube.rounds_to_hf32 = static_cast<bool>(mode);
}

template <typename Mode>
void SetHF32TransMode(Mode mode) {
  mco::CurrentBlock().cube.hf32_ties_away = static_cast<bool>(mode);
}

// The order in which Mmad visits its fractals, which changes no result.
inline void SetMMLayoutTransform(bool) {}
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}

}  // namespace AscendC
