// What a Matmul is told at compile time.
#pragma once

#include "ascendc/basic/language.h"
#include "ascendc/library/global_tilings.h"
#include "ascendc/library/matmul/buffers.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t { ITERATE_MODE_NORMAL = 1, ITERATE_MODE_ALL = 2, ITERATE_MODE_DEFAULT = 0xff };

// Most fields only tune the device's code. The options that would change a result, and do not run here, are left out.
struct MatmulConfig {
  bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
  bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0,
           singleCoreMN = 0;
  bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false,
       enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true;
  bool enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, enableMixDualMaster = false;
  bool isA2B2Shared = false, enableKdimReorderLoad = false;
};

constexpr MatmulConfig GetNormalConfig(bool checks_pitch = false, bool is_batch = false, bool = false,
                                       BatchMode = BatchMode::BATCH_LESS_THAN_L1, bool = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType = ScheduleType::INNER_PRODUCT, bool = true,
                                       bool has_two_masters = false) {
  MatmulConfig config;
  config.doNorm = true;
  config.intrinsicsCheck = checks_pitch;
  config.isNBatch = is_batch;
  config.iterateOrder = order;
  config.enableMixDualMaster = has_two_masters;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool checks_pitch = false, bool = false, uint32_t = 0, bool = false, bool = false,
                                    bool = false, bool = false, bool = true, bool = true, bool = false,
                                    bool has_two_masters = false, bool = false) {
  MatmulConfig config;
  config.doMultiDataLoad = true;
  config.intrinsicsCheck = checks_pitch;
  config.enableMixDualMaster = has_two_masters;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool checks_pitch = false, bool = false, uint32_t = 0, bool = false,
                                           bool = false, bool = false) {
  return GetMDLConfig(checks_pitch);
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool checks_pitch = false, bool = false,
                                      BatchMode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = GetNormalConfig(checks_pitch);
  config.basicM = m;
  config.basicN = n;
  config.basicK = k;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool checks_pitch = false, bool = false, bool = false,
                                            BatchMode = BatchMode::BATCH_LESS_THAN_L1, bool = false, bool = true) {
  return GetNormalConfig(checks_pitch);
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig(),
                              CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
};
struct MatmulQuantParams {
  bool isPerTensor = false, hasAntiQuantOffset = false;
};
struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::NONE;
  bool isBiasBatch = true;
};
struct MatmulFuncParams {
  bool intrinsicsLimit = false, enVecND2NZ = false, enableDoubleCache = false, enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true, enableUBReuse = false, isPartialOutput = false, isA2B2Shared = false,
       isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
};

namespace mco::library {

constexpr void Configure(MatmulConfig& config, const MatmulShapeParams& shape) {
  config.singleCoreM = shape.singleCoreM;
  config.singleCoreN = shape.singleCoreN;
  config.singleCoreK = shape.singleCoreK;
  config.basicM = shape.basicM;
  config.basicN = shape.basicN;
  config.basicK = shape.basicK;
}

// Not constexpr, so that the compiler's error has its name.
void PartialOutputAndChannelSplitAreNotSupported();

constexpr void Configure(MatmulConfig& config, const MatmulFuncParams& options) {
  if (options.isPartialOutput || options.isEnableChannelSplit) PartialOutputAndChannelSplitAreNotSupported();
  config.intrinsicsCheck = options.intrinsicsLimit;
  config.iterateOrder = options.iterateOrder;
}

constexpr void Configure(MatmulConfig&, const MatmulQuantParams&) {}
constexpr void Configure(MatmulConfig&, const MatmulBatchParams&) {}

}  // namespace mco::library

template <MatmulConfigMode kMode, typename... Parts>
constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
  const bool loads_many = kMode == MatmulConfigMode::CONFIG_MDL || kMode == MatmulConfigMode::CONFIG_SPECIALMDL;
  MatmulConfig config = loads_many ? CFG_MDL : CFG_NORM;
  (mco::library::Configure(config, parts), ...);
  return config;
}

// A tiling that is known at compile time. What is -1 here comes from the TCubeTiling.
struct MatmulApiStaticTiling {
#define MCO_UNKNOWN(name) int32_t name = -1;
  MCO_CUBE_FIELDS(MCO_UNKNOWN)
#undef MCO_UNKNOWN
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

using ::BatchMode, ::CubeFormat, ::IterateOrder, ::LayoutMode, ::MatmulApiStaticTiling, ::MatmulConfig, ::TCubeTiling;

template <TPosition kPosition, CubeFormat kFormat, typename Element, bool kMayTranspose = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kIsShared = false, TPosition kSource = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = kPosition, srcPos = kSource;
  static constexpr CubeFormat format = kFormat;
  static constexpr bool isTrans = kMayTranspose, ibShare = kIsShared;
  static constexpr LayoutMode layout = kLayout;
};

template <auto kCopyOut = nullptr, auto kCopyA = nullptr, auto kCopyB = nullptr>
struct MatmulCallBackFunc {};

template <typename A, typename B, typename C, typename Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_bytes = TOTAL_L1_SIZE) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.singleCoreM > 0) {
    tiling.singleCoreM = config.singleCoreM;
    tiling.singleCoreN = config.singleCoreN;
    tiling.singleCoreK = config.singleCoreK;
  }
  if (config.basicM == 0) return tiling;
  tiling.baseM = config.basicM;
  tiling.baseN = config.basicN;
  tiling.baseK = config.basicK;
  tiling.isBias = config.enableSetBias;
  mco::MemorySizes bytes = mco::kArchitecture.memory_bytes;
  bytes.l1 = l1_bytes;
  mco::library::PlanCubeBuffers(tiling, mco::kBitsOf<typename A::T>, bytes);
  return tiling;
}

}  // namespace AscendC
