// Synchronisation. Within a block there is nothing to wait for, since each call has finished when it returns.
#pragma once

#include "ascendc/language.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

enum class HardEvent : uint8_t {
  MTE2_V,
  V_MTE2,
  MTE3_V,
  V_MTE3,
  MTE2_MTE3,
  MTE3_MTE2,
  S_V,
  V_S,
  S_MTE2,
  MTE2_S,
  S_MTE3,
  MTE3_S,
};
using TEventID = int8_t;

template <HardEvent kEvent>
MCO_INLINE void SetFlag(int32_t) {}

template <HardEvent kEvent>
MCO_INLINE void WaitFlag(int32_t) {}

template <pipe_t kPipe>
MCO_INLINE void PipeBarrier() {}

template <bool kVectorCoresOnly = true>
inline void SyncAll() {
  mco::WaitForAllBlocks();
}

}  // namespace AscendC
