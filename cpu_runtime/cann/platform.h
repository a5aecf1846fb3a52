// What host code may ask about the processor.
#pragma once

#include <cstdint>
#include <string>

#include "base/error.h"
#include "base/export.h"
#include "base/soc.h"

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2102 = 2102,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3004 = 3004,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xffff
};

// Not in CANN: whether the kernel will run with the twins of aicore_kernels/cpu_twins.
#define MCO_IS_CPU(platform) ((platform).McoIsCpu())

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

struct PlatFormInfos {
  mco::Soc soc;

  uint32_t GetCoreNum() const { return soc.vector_cores; }
  uint32_t GetCoreNumByType(const std::string& type) const {
    return type == "VectorCore" ? soc.vector_cores : soc.cube_cores;
  }

  // A memory whose size targets/ does not give has 0.
  void GetLocalMemSize(LocalMemType type, uint64_t& bytes) const {
    const auto& sizes = soc.memory_bytes;
    const uint64_t by_type[] = {sizes.l0_a, sizes.l0_b,   sizes.l0_c,    sizes.l1,        sizes.l2,
                                sizes.ub,   sizes.global, sizes.fixpipe, sizes.bias_table};
    bytes = type < LocalMemType::RESERVED ? by_type[static_cast<int>(type)] : 0;
  }

  // A line of the SoC's configuration file. False for any that is not known here.
  MCO_EXPORT bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }
};

// That of the tiling function that this thread is in.
MCO_EXPORT extern thread_local PlatFormInfos current_platform;

}  // namespace fe

namespace platform_ascendc {

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
using CoreMemType = fe::LocalMemType;
using mco::SocVersion;

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* platform) : platform_(platform) {}

  uint32_t GetCoreNum() const { return platform_->soc.vector_cores; }
  uint32_t GetCoreNumAic() const { return platform_->soc.cube_cores; }
  uint32_t GetCoreNumAiv() const { return platform_->soc.vector_cores; }
  SocVersion GetSocVersion() const { return platform_->soc.version; }
  NpuArch GetCurNpuArch() const { return NpuArch(platform_->soc.npu_arch); }
  // Nothing here runs on a Vector Core apart from the AI Cores, or has vector registers.
  uint32_t GetCoreNumVector() const { return 0; }
  uint32_t GetVecRegLen() const { return 0; }

  void GetCoreMemSize(CoreMemType type, uint64_t& bytes) const {
    platform_->GetLocalMemSize(type, bytes);
    if (type == CoreMemType::UB) bytes -= reserved_bytes_;
  }
  void ReserveLocalMemory(ReservedSize size) { reserved_bytes_ = 8192 << static_cast<int>(size); }
  void GetCoreMemBw(CoreMemType, uint64_t&) const {
    throw mco::Error(mco::Fault::kKernel, "GetCoreMemBw is not supported");
  }

  // Where a kernel uses both kinds of core, a block is a Cube core with its vector cores.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    if (cube_cores == 0 || cube_cores > vector_cores) return slices;
    const uint32_t ratio = vector_cores / cube_cores;
    return (slices + ratio - 1) / ratio;
  }
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

  // The runtime needs no workspace of its own.
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return 0; }
  uint32_t GetResCubeGroupWorkSpaceSize() const { return 0; }
  uint32_t GetLibApiWorkSpaceSize() const { return 0; }
  bool McoIsCpu() const { return std::string(platform_->soc.name) == "cpu"; }
  const mco::MemorySizes& McoMemorySizes() const { return platform_->soc.memory_bytes; }
  const mco::Capabilities& McoCapabilities() const { return platform_->soc.capabilities; }

 private:
  const fe::PlatFormInfos* platform_;
  uint32_t reserved_bytes_ = 0;
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* = nullptr) {
    thread_local PlatformAscendC instance(&fe::current_platform);
    return &instance;
  }
};

}  // namespace platform_ascendc

namespace AscendC {

// The scratch bytes that Concat and Sort need.
inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t bytes) {
  return platform.McoCapabilities().sorts_proposals ? count * 8 * bytes : 0;
}
inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t bytes) {
  return platform.McoCapabilities().sorts_proposals ? count * 8 * bytes : count * 8;
}

}  // namespace AscendC
