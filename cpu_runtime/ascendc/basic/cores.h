// Synchronisation between cores.
#pragma once

#include "ascendc/basic/copy.h"
#include "ascendc/basic/kernel_type.h"
#include "ascendc/basic/sync.h"

namespace mco {

enum class Channel : uint32_t {
  kSyncAll = 1,
  kSyncAllKinds,
  kSoftSyncAll,
  kBetweenTwo,
  kNextBlock,
  kMatmulStart,
  kMatmulEnd
};

constexpr uint32_t kCrossCoreFlagCount = 16;

inline uint32_t VectorCoreCount() { return CurrentBlock().count * CurrentBlock().group.vector_cores; }

constexpr uint32_t ChannelNumber(Channel kind, uint32_t id = 0) { return static_cast<uint32_t>(kind) << 28 | id; }

inline void Signal([[maybe_unused]] Use use, uint32_t channel) {
  MCO_CHECK(RequireAllRunning(use.name, use.site));
  [[maybe_unused]] const uint64_t meeting = Post(channel);
  MCO_CHECK(Arrive(use.name, use.site, meeting, Pipe::kAll));
}

inline void WaitForSignals(Use use, uint32_t channel, uint32_t posters) {
  const uint64_t meeting = Await(channel, posters);
  if (meeting == 0) {
    Report(use.site, Kind::kHang, "Look for a return or a branch that some blocks take and others do not",
           "%s waits for ever, since not every block that it waits for gets there", use.name);
  }
  MCO_CHECK(Depart(use.site, meeting));
}

inline void RequireFlagId(Use use, uint32_t id) {
  if (id < kCrossCoreFlagCount) return;
  Report(use.site, Kind::kLimit, "", "%s got the id %u, and takes 0 to %u", use.name, id, kCrossCoreFlagCount - 1);
}

inline void SetCrossCoreFlag(Site site, int mode, [[maybe_unused]] pipe_t after, uint32_t id) {
  RequireFlagId({"CrossCoreSetFlag", site}, id);
  const Group group = CurrentBlock().group;
  if (mode > 2) Report(site, Kind::kUnsupported, "Use 0, 1 or 2", "CrossCoreSetFlag got the mode %d", mode);
  if (mode == 1 && kIsCubeCore) {
    Report(site, Kind::kUnsupported, "Put it under ASCEND_IS_AIV", "CrossCoreSetFlag's mode 1 is among vector cores");
  }
  if (mode == 2 && group.size() == 1) {
    Report(site, Kind::kUnsupported, "Declare KERNEL_TYPE_MIX_AIC_1_1 or KERNEL_TYPE_MIX_AIC_1_2",
           "CrossCoreSetFlag's mode 2 is between a block's cube core and its vector cores, and here it is one %s core",
           NameOf(kCoreKind));
  }
  [[maybe_unused]] const PostedFlag posted = PostFlag(mode, id);
  MCO_CHECK(SetCrossCoreFlag(site, mode, Pipe(after), id, posted));
}

inline void WaitForCrossCoreFlag(Site site, uint32_t id) {
  RequireFlagId({"CrossCoreWaitFlag", site}, id);
  const uint64_t meeting = AwaitFlag(id);
  if (meeting == 0) {
    const bool has_two_setters = kIsCubeCore && CurrentBlock().group.vector_cores > 1;
    Report(site, Kind::kHang,
           has_two_setters ? "In mode 2, both vector cores have to set it, also one that has no work"
                           : "Look for another id, another count of turns, or a return that some cores take",
           "CrossCoreWaitFlag waits for ever, since not every core that it waits for sets id %u", id);
  }
  MCO_CHECK(TakeCrossCoreFlag(site, meeting));
}

// The device passes a flag of one block for each core through two workspaces. Here only the checks look at them.
inline void UseFlags([[maybe_unused]] Use use, [[maybe_unused]] const AscendC::GlobalTensor<int32_t>& global,
                     [[maybe_unused]] const AscendC::LocalTensor<int32_t>& local, [[maybe_unused]] size_t count) {
  MCO_CHECK(UseFlags(use.name, use.site, {"gmWorkspace", global.Data(), global.origin()},
                     {"ubWorkspace", local.Data(), local.origin()}, count * AscendC::ONE_BLK_SIZE));
}

// IBSet and IBWait have a flag for each event and block.
inline uint32_t ChannelBetweenTwo(Use use, const AscendC::GlobalTensor<int32_t>& global,
                                  const AscendC::LocalTensor<int32_t>& local, int32_t block, int32_t event) {
  MCO_CHECK(RequireSupport(use.site, use.name));
  UseFlags(use, global[(event * VectorCoreCount() + block) * AscendC::ONE_BLK_SIZE / sizeof(int32_t)], local, 1);
  return ChannelNumber(Channel::kBetweenTwo, event << 16 | block);
}

}  // namespace mco

namespace AscendC {

template <bool kVectorCoresOnly = true>
void SyncAll(MCO_SITE) {
  const mco::Group group = mco::CurrentBlock().group;
  MCO_CHECK(ReserveCrossCoreFlags("SyncAll", kVectorCoresOnly ? 14 : 11, kVectorCoresOnly ? 1 : 3));
  if (kVectorCoresOnly && mco::kIsCubeCore) return;
  const uint32_t channel = mco::ChannelNumber(kVectorCoresOnly ? mco::Channel::kSyncAll : mco::Channel::kSyncAllKinds);
  mco::Signal({"SyncAll", site}, channel);
  mco::WaitForSignals({"SyncAll", site}, channel,
                      kVectorCoresOnly ? mco::VectorCoreCount() : GetBlockNum() * group.size());
}

template <bool kVectorCoresOnly = true>
void SyncAll(const GlobalTensor<int32_t>& global, const LocalTensor<int32_t>& local, int32_t cores = 0, MCO_SITE) {
  const mco::Use use{"SyncAll with workspaces", site};
  MCO_CHECK(RequireSupport(site, "SyncAll(with-workspaces)"));
  if (mco::kIsCubeCore) return;
  if (cores <= 0) cores = mco::VectorCoreCount();
  mco::UseFlags(use, global, local, cores);
  mco::Signal(use, mco::ChannelNumber(mco::Channel::kSoftSyncAll));
  mco::WaitForSignals(use, mco::ChannelNumber(mco::Channel::kSoftSyncAll), cores);
}

template <bool kVectorCoresOnly = true>
void IBSet(const GlobalTensor<int32_t>& global, const LocalTensor<int32_t>& local, int32_t block, int32_t event,
           MCO_SITE) {
  const mco::Use use{"IBSet", site};
  mco::Signal(use, mco::ChannelBetweenTwo(use, global, local, block, event));
}

template <bool kVectorCoresOnly = true>
void IBWait(const GlobalTensor<int32_t>& global, const LocalTensor<int32_t>& local, int32_t block, int32_t event,
            MCO_SITE) {
  const mco::Use use{"IBWait", site};
  mco::WaitForSignals(use, mco::ChannelBetweenTwo(use, global, local, block, event), 1);
}

template <uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(uint16_t flag, MCO_SITE) {
  mco::SetCrossCoreFlag(site, kMode, kPipe, flag);
}

template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flag, MCO_SITE) {
  mco::WaitForCrossCoreFlag(site, flag);
}

// Their older forms, between a block's cube core and its vector cores.
template <pipe_t kPipe>
void NotifyEvent(uint16_t flag, MCO_SITE) {
  CrossCoreSetFlag<2, kPipe>(flag, site);
}
inline void WaitEvent(uint16_t flag, MCO_SITE) { CrossCoreWaitFlag(flag, site); }

// Where the device keeps those flags.
inline void SetSyncBaseAddr(uint64_t) {}

// After this, what lies between WaitPreBlock and NotifyNextBlock runs in the order of the blocks.
template <typename T>
void InitDetermineComputeWorkspace(const GlobalTensor<T>& global, const LocalTensor<T>& local, MCO_SITE) {
  if (mco::kIsCubeCore) return;
  const mco::Use use{"InitDetermineComputeWorkspace", site};
  constexpr uint32_t kPerFlag = ONE_BLK_SIZE / sizeof(T);
  InitGlobalMemory(global[GetBlockIdx() * kPerFlag], kPerFlag, T(0), site);
  mco::Signal(use, mco::ChannelNumber(mco::Channel::kSoftSyncAll));
  mco::WaitForSignals(use, mco::ChannelNumber(mco::Channel::kSoftSyncAll), mco::VectorCoreCount());
  mco::UseFlags(use, global, local, mco::VectorCoreCount());
}

template <typename T>
void WaitPreBlock(const GlobalTensor<T>& global, const LocalTensor<T>& local, MCO_SITE) {
  if (mco::kIsCubeCore) return;
  const mco::Use use{"WaitPreBlock", site};
  mco::UseFlags(use, global, local, mco::VectorCoreCount());
  if (GetBlockIdx() > 0) mco::WaitForSignals(use, mco::ChannelNumber(mco::Channel::kNextBlock, GetBlockIdx()), 1);
}

template <typename T>
void NotifyNextBlock(const GlobalTensor<T>& global, const LocalTensor<T>& local, MCO_SITE) {
  if (mco::kIsCubeCore) return;
  const mco::Use use{"NotifyNextBlock", site};
  mco::UseFlags(use, global, local, mco::VectorCoreCount());
  mco::Signal(use, mco::ChannelNumber(mco::Channel::kNextBlock, GetBlockIdx() + 1));
}

}  // namespace AscendC

namespace mco::builtins {

// The compiler's own forms of CrossCoreSetFlag and CrossCoreWaitFlag.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config, MCO_SITE) {
  SetCrossCoreFlag(site, config >> 4 & 3, pipe, config >> 8 & 15);
}
inline void wait_flag_dev(int64_t id, MCO_SITE) { WaitForCrossCoreFlag(site, id); }
inline void set_ffts_base_addr(uint64_t) {}

}  // namespace mco::builtins
