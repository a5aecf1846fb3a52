// Synchronisation between cores.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/tensor.h"

namespace mco {

enum class Channel : uint32_t { kSyncAll = 1, kSoftSyncAll, kFlag, kBetweenTwo };

constexpr uint32_t ChannelNumber(Channel kind, uint32_t id = 0) { return static_cast<uint32_t>(kind) << 28 | id; }

inline void Signal([[maybe_unused]] Use use, uint32_t channel, [[maybe_unused]] pipe_t after = PIPE_ALL) {
  [[maybe_unused]] const uint64_t meeting = Post(channel);
  MCO_CHECK(Arrive(use.name, use.site, meeting, checks::Pipe(after)));
}

inline void WaitForSignals(Use use, uint32_t channel, uint32_t posters) {
  const uint64_t meeting = Await(channel, posters);
  if (meeting == 0) {
    Report(use.site, Kind::kHang, "Look for a return or a branch that some blocks take and others do not",
           "%s waits for ever, since not every block that it waits for gets there", use.name);
  }
  MCO_CHECK(Depart(use.site, meeting));
}

}  // namespace mco

namespace AscendC {

template <bool kVectorCoresOnly = true>
void SyncAll(MCO_SITE) {
  mco::Signal({"SyncAll", site}, mco::ChannelNumber(mco::Channel::kSyncAll));
  mco::WaitForSignals({"SyncAll", site}, mco::ChannelNumber(mco::Channel::kSyncAll), GetBlockNum());
}

// The device does these three through flags in the two workspaces, which are not touched here.
template <bool kVectorCoresOnly = true>
void SyncAll(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, int32_t cores = 0, MCO_SITE) {
  const mco::Use use{"SyncAll with workspaces", site};
  mco::Signal(use, mco::ChannelNumber(mco::Channel::kSoftSyncAll));
  mco::WaitForSignals(use, mco::ChannelNumber(mco::Channel::kSoftSyncAll), cores > 0 ? cores : GetBlockNum());
}

template <bool kVectorCoresOnly = true>
void IBSet(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, int32_t block, int32_t event, MCO_SITE) {
  mco::Signal({"IBSet", site}, mco::ChannelNumber(mco::Channel::kBetweenTwo, event << 16 | block));
}

template <bool kVectorCoresOnly = true>
void IBWait(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, int32_t block, int32_t event, MCO_SITE) {
  mco::WaitForSignals({"IBWait", site}, mco::ChannelNumber(mco::Channel::kBetweenTwo, event << 16 | block), 1);
}

template <uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(uint16_t flag, MCO_SITE) {
  static_assert(kMode == 0, "CrossCoreSetFlag is supported in mode 0 only, between all vector cores");
  mco::Signal({"CrossCoreSetFlag", site}, mco::ChannelNumber(mco::Channel::kFlag, flag), kPipe);
}

template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flag, MCO_SITE) {
  mco::WaitForSignals({"CrossCoreWaitFlag", site}, mco::ChannelNumber(mco::Channel::kFlag, flag), GetBlockNum());
}

}  // namespace AscendC
