// Tiling for the Matmul API. The vendor's search is not documented, so this gives valid tilings, but other ones.
#pragma once

#include <algorithm>
#include <array>
#include <tuple>

#include "ascendc/library/matmul/buffers.h"
#include "cann/library/answers.h"

namespace matmul_tiling {

// clang-format off
enum class TPosition { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, SPM, TSCM, MAX, LCM = VECCALC, SHM = SPM };
#define MCO_ENUMERATOR(name, number, bits) DT_##name = number,
enum class DataType { MCO_DATA_TYPES(MCO_ENUMERATOR) DT_BFLOAT16 = DT_BF16 };
#undef MCO_ENUMERATOR
// clang-format on
enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType { NORMAL, HF32 };
enum class DequantType { SCALAR, TENSOR };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
  int32_t mmConfigType = 1;
  bool enableL1CacheUB = false;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  MatrixTraverse traverse = MatrixTraverse::NOSET;
  bool enVecND2NZ = false;
};

// For one core. Its setters return 0.
class MatmulApiTiling {
 public:
  MatmulApiTiling() = default;
  explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC& platform) : bytes_(platform.McoMemorySizes()) {}
  explicit MatmulApiTiling(const PlatformInfo& info) {
    bytes_.l0_a = info.l0ASize;
    bytes_.l0_b = info.l0BSize;
    SetBufferSpace(info.l1Size, info.l0CSize, info.ubSize);
  }

  int32_t SetAType(TPosition, CubeFormat, DataType type, bool = false) { return Keep(element_bits_, BitsOf(type)); }
  int32_t SetBType(TPosition, CubeFormat, DataType, bool = false) { return 0; }
  int32_t SetCType(TPosition position, CubeFormat, DataType type) {
    return Keep(local_result_bytes_, position == TPosition::GM ? 0 : BitsOf(type) / 8);
  }
  int32_t SetBiasType(TPosition, CubeFormat, DataType) { return 0; }
  int32_t EnableBias(bool has_bias = false) { return Keep(has_bias_, has_bias); }
  int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return Keep(shape_, {m, n, k}); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    whole_kb_ = kb;
    return Keep(whole_, {m, n, ka});
  }
  // -1 leaves a size to the search.
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return Keep(fixed_base_, {m, n, k}); }
  int32_t SetSplitRange(int32_t m = -1, int32_t n = -1, int32_t k = -1, int32_t = -1, int32_t = -1, int32_t = -1) {
    return Keep(largest_base_, {m, n, k});
  }
  int32_t SetTraverse(MatrixTraverse traverse) { return Keep(traverse_, traverse); }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0_c = -1, int32_t ub = -1, int32_t = -1) {
    if (l1 >= 0) bytes_.l1 = l1;
    if (l0_c >= 0) bytes_.l0_c = l0_c;
    if (ub >= 0) bytes_.ub = ub;
    return 0;
  }

  // These change nothing in the search.
  int32_t SetDequantType(DequantType) { return 0; }
  int32_t SetMadType(MatrixMadType) { return 0; }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  void SetMatmulConfigParams(int32_t = 1, bool = false, ScheduleType = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse traverse = MatrixTraverse::NOSET, bool = false) {
    if (traverse != MatrixTraverse::NOSET) traverse_ = traverse;
  }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    SetMatmulConfigParams(1, false, params.scheduleType, params.traverse);
  }

  // -1 if there is none.
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    Sizes shape = shape_;
    for (int axis : {kM, kN, kK}) {
      if (shape[axis] < 0) shape[axis] = whole_[axis];
      if (shape[axis] <= 0) return -1;
    }
    const Sizes share = ShareOf(shape), base = BaseOf(share);
    const auto whole = [&](int axis) { return whole_[axis] > 0 ? whole_[axis] : shape[axis]; };
    tiling_ = {std::min(CountShares(shape, share), core_count_),
               whole(kM),
               whole(kN),
               whole(kK),
               whole_kb_ > 0 ? whole_kb_ : whole(kK),
               share[kM],
               share[kN],
               share[kK],
               base[kM],
               base[kN],
               base[kK]};
    tiling_.isBias = has_bias_;
    tiling_.iterateOrder = traverse_ == MatrixTraverse::FIRSTN;
    tiling_.batchM = tiling_.batchN = tiling_.singleBatchM = tiling_.singleBatchN = 1;
    if (base[kM] % kFractal != 0 || base[kN] % kFractal != 0 ||
        !mco::library::PlanCubeBuffers(tiling_, element_bits_, bytes_))
      return -1;
    tiling = tiling_;
    return 0;
  }

  int32_t GetBaseM() const { return tiling_.baseM; }
  int32_t GetBaseN() const { return tiling_.baseN; }
  int32_t GetBaseK() const { return tiling_.baseK; }

 protected:
  using Sizes = std::array<int32_t, 3>;
  enum Axis { kM, kN, kK };
  static constexpr int32_t kFractal = 16;

  template <typename T>
  static int32_t Keep(T& setting, std::common_type_t<T> value) {
    setting = value;
    return 0;
  }
  static int32_t Pieces(int64_t length, int64_t piece) { return static_cast<int32_t>((length + piece - 1) / piece); }
  static int32_t CountShares(Sizes shape, Sizes share) {
    return Pieces(shape[kM], share[kM]) * Pieces(shape[kN], share[kN]) * Pieces(shape[kK], share[kK]);
  }

  AscendC::tiling::TCubeTiling tiling_;
  Sizes shape_ = {-1, -1, -1}, fixed_share_ = {-1, -1, -1}, share_multiple_ = {-1, -1, -1};
  int32_t core_count_ = 1;
  bool splits_k_ = false;

 private:
  static int32_t BitsOf(DataType type) {
    return type == DataType::DT_INT4 ? 4 : 8 * ge::GetSizeByDataType(ge::DataType(type));
  }
  int32_t MultipleOf(int axis) const { return axis == kK ? std::max(kFractal, 256 / element_bits_) : kFractal; }

  // The split that leaves a core the least work, and then the least to load.
  Sizes ShareOf(Sizes shape) const {
    const auto cut = [&](int axis, int32_t count) {
      if (fixed_share_[axis] > 0) return std::min(fixed_share_[axis], shape[axis]);
      const int32_t multiple = std::max({share_multiple_[axis], fixed_base_[axis], MultipleOf(axis)});
      return std::min(Pieces(Pieces(shape[axis], count), multiple) * multiple, shape[axis]);
    };
    const auto cost = [&](Sizes share) {
      const Sizes base = BaseOf(share);
      const double loaded =
          double(share[kM]) * Pieces(share[kN], base[kN]) + double(share[kN]) * Pieces(share[kM], base[kM]);
      const double work = double(Pieces(share[kM], kFractal)) * Pieces(share[kN], kFractal);
      // A cube core loads about 40 elements in the time of one fractal's step along 16 of k.
      return std::tuple(CountShares(shape, share) > core_count_, std::max(work, loaded * kFractal / 40) * share[kK],
                        work * share[kK], loaded);
    };
    Sizes best = {cut(kM, 1), cut(kN, 1), cut(kK, 1)};
    for (int32_t deep = splits_k_ ? core_count_ : 1; deep >= 1; --deep) {
      for (int32_t down = 1; down * deep <= core_count_; ++down) {
        const Sizes share = {cut(kM, down), cut(kN, core_count_ / deep / down), cut(kK, deep)};
        // Of equal splits, public kernels count on that of the rows, unless they fix the base block's width.
        if (fixed_base_[kN] > 0 ? cost(share) < cost(best) : cost(share) <= cost(best)) best = share;
      }
    }
    return best;
  }

  // Up to 128 x 256, which fills L0C, and as deep as two of each factor fit L0A and L0B.
  Sizes BaseOf(Sizes share) const {
    size_t sums = bytes_.l0_c / sizeof(float);
    if (local_result_bytes_ > 0) sums = std::min(sums, bytes_.ub / local_result_bytes_);
    const auto choose = [&](int axis, size_t room) {
      if (fixed_base_[axis] > 0) return fixed_base_[axis];
      if (largest_base_[axis] > 0) room = std::min<size_t>(room, largest_base_[axis]);
      const int32_t multiple = MultipleOf(axis);
      return std::clamp(static_cast<int32_t>(room) / multiple, 1, Pieces(share[axis], multiple)) * multiple;
    };
    const int32_t n = choose(kN, std::min<size_t>(256, sums / choose(kM, 128)));
    const int32_t m = choose(kM, std::min<size_t>(256, sums / n));
    return {m, n,
            choose(kK, std::min({bytes_.l0_a / m, bytes_.l0_b / n, bytes_.l1 / (m + n)}) * 8 / element_bits_ / 2)};
  }

  mco::MemorySizes bytes_ = fe::current_platform.soc.memory_bytes;
  Sizes whole_ = {-1, -1, -1}, fixed_base_ = {-1, -1, -1}, largest_base_ = {-1, -1, -1};
  int32_t whole_kb_ = -1, element_bits_ = 16, local_result_bytes_ = 0;
  bool has_bias_ = false;
  MatrixTraverse traverse_ = MatrixTraverse::NOSET;
};

// For several cores, which take a share each.
class MultiCoreMatmulTiling : public MatmulApiTiling {
 public:
  using MatmulApiTiling::MatmulApiTiling;

  int32_t SetDim(int32_t core_count) { return core_count > 0 ? Keep(core_count_, core_count) : -1; }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return Keep(fixed_share_, {m, n, k}); }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return Keep(share_multiple_, {m, n, k}); }
  void EnableMultiCoreSplitK(bool splits) { splits_k_ = splits; }
  void SetSplitK(bool splits) { splits_k_ = splits; }

  // Both after GetTiling.
  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    std::tie(m, n, k) = std::tie(tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK);
    return 0;
  }
  int32_t GetCoreNum(int32_t& count, int32_t& down, int32_t& across) const {
    if (tiling_.usedCoreNum == 0) return -1;
    count = tiling_.usedCoreNum;
    down = Pieces(tiling_.M, tiling_.singleCoreM);
    across = Pieces(tiling_.N, tiling_.singleCoreN);
    return 0;
  }
};

}  // namespace matmul_tiling
