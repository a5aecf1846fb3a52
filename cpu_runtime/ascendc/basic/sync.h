// Synchronisation between a core's pipes. Here each call has finished when it returns, so only the checks listen.
#pragma once

#include "ascendc/basic/language.h"
#include "ascendc/basic/site.h"

// In the order of mco::Pipe.
#define MCO_PIPE_T(enumerator, name, ...) PIPE_##name,
enum pipe_t { MCO_PIPES(MCO_PIPE_T, MCO_SKIP) PIPE_ALL };
#undef MCO_PIPE_T

enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace mco {

// An event's number is its first pipe times this, plus its second.
constexpr int kEventStride = kPipeCount;

// A flag or a barrier does nothing on a core that lacks its pipe.
MCO_INLINE bool CoreHas(Site site, pipe_t pipe) {
  if (HasPipe(kCoreKind, Pipe(pipe))) return true;
  if (!kIsCubeCore) RequireCubeCores(site, "PIPE_", kPipeNames[pipe].in_ascend_c);
  return false;
}

}  // namespace mco

MCO_INLINE void set_flag(pipe_t from, pipe_t to, [[maybe_unused]] int32_t id, MCO_SITE) {
  if (mco::CoreHas(site, from) && mco::CoreHas(site, to)) MCO_CHECK(SetFlag(site, mco::Pipe(from), mco::Pipe(to), id));
}

MCO_INLINE void wait_flag(pipe_t from, pipe_t to, [[maybe_unused]] int32_t id, MCO_SITE) {
  if (mco::CoreHas(site, from) && mco::CoreHas(site, to)) MCO_CHECK(WaitFlag(site, mco::Pipe(from), mco::Pipe(to), id));
}

MCO_INLINE void pipe_barrier(pipe_t pipe, MCO_SITE) {
  if (mco::CoreHas(site, pipe)) MCO_CHECK(PipeBarrier(site, mco::Pipe(pipe)));
}

namespace AscendC {

// The pipe that sets the flag, and then the one that waits.
#define MCO_HARD_EVENT(from, to) from##_##to = PIPE_##from * mco::kEventStride + PIPE_##to,
enum class HardEvent : uint8_t { MCO_PIPES(MCO_SKIP, MCO_HARD_EVENT) MAX };
#undef MCO_HARD_EVENT

using TEventID = int8_t;

template <HardEvent kEvent>
MCO_INLINE void SetFlag(int32_t id, MCO_SITE) {
  MCO_CHECK(RequireSupport(site, "SetFlag"));
  set_flag(pipe_t(static_cast<int>(kEvent) / mco::kEventStride), pipe_t(static_cast<int>(kEvent) % mco::kEventStride),
           id, site);
}

template <HardEvent kEvent>
MCO_INLINE void WaitFlag(int32_t id, MCO_SITE) {
  wait_flag(pipe_t(static_cast<int>(kEvent) / mco::kEventStride), pipe_t(static_cast<int>(kEvent) % mco::kEventStride),
            id, site);
}

// The same flags, in a form that every SoC has.
template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
 public:
  void SetFlag(TEventID id, MCO_SITE) { set_flag(kFrom, kTo, id, site); }
  void WaitFlag(TEventID id, MCO_SITE) { wait_flag(kFrom, kTo, id, site); }
};

template <pipe_t kPipe>
MCO_INLINE void PipeBarrier(MCO_SITE) {
  pipe_barrier(kPipe, site);
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

// Scalar accesses keep their order here anyway.
template <MemDsbT>
void DataSyncBarrier() {}

// Kernels never overlap here.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
void SetNextTaskStart() {}
template <bool = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
