// Cutting buffers from local memories. TPipe does so from all of them, and TBufPool from a part of one.
#pragma once

#include "ascendc/basic/queue.h"

namespace mco {

class Arena {
 public:
  template <AscendC::TPosition kFrom, AscendC::TPosition kTo, int32_t kDepth, auto kMask>
  bool InitBuffer(AscendC::TQueBind<kFrom, kTo, kDepth, kMask>& queue, uint8_t count, uint32_t bytes, MCO_SITE) {
    if (count == 0 || count > queue.kMostBuffers) {
      Report(site, Kind::kLimit, "", "InitBuffer takes 1 to 64 buffers, not %u", count);
    }
    RequireLocal(site, queue.kBufferPosition);
    if (kTo != AscendC::TPosition::GM && kTo != AscendC::TPosition::CO2) RequireLocal(site, kTo);
    queue.first_ = Take(site, InfoOf(queue.kBufferPosition).space, count * WholeBlockBytes(bytes));
    queue.buffer_bytes_ = static_cast<uint32_t>(WholeBlockBytes(bytes));
    queue.buffer_count_ = count;
    queue.free_ = ~uint64_t{0} >> (64 - count);
    queue.enqueued_ = queue.dequeued_ = queue.next_ = 0;
#ifdef MCO_CHECKED
    queue.queue_ = checks::InitQueue(site, RouteOf(kFrom, kTo), queue.first_, queue.buffer_bytes_, count);
#endif
    return true;
  }

  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, uint32_t bytes, MCO_SITE) {
    RequireLocal(site, kPosition);
    const size_t whole = WholeBlockBytes(bytes);
    uint8_t* const data = Take(site, InfoOf(kPosition).space, whole);
    Origin origin = {};
    MCO_CHECK(InitBuffer(site, origin, InfoOf(kPosition).space, data, whole));
    buffer.bytes_ = {data, static_cast<uint32_t>(whole), origin, kPosition};
    return true;
  }

  template <typename Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, MCO_SITE) {
    AscendC::TBuf<Pool::kPoolPosition> whole;
    InitBuffer(whole, bytes, site);
    static_cast<Arena&>(pool).shares_[InfoOf(Pool::kPoolPosition).space] = {
        {whole.bytes_.Data(), whole.bytes_.GetSize()}};
    return true;
  }

  // In the memory of another pool.
  template <typename Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, const Arena& shared, MCO_SITE) {
    constexpr Space kSpace = InfoOf(Pool::kPoolPosition).space;
    const LocalMemory memory = shared.shares_[kSpace].memory;
    if (bytes > memory.bytes) {
      Report(site, Kind::kLimit, "", "InitBufPool asks for %u bytes of a pool of %zu", bytes, memory.bytes);
    }
    static_cast<Arena&>(pool).shares_[kSpace] = {memory};
    return true;
  }

 protected:
  struct Share {
    LocalMemory memory;
    size_t used_bytes = 0;
  };
  PerSpace<Share> shares_;

 private:
  uint8_t* Take(Site site, Space space, size_t bytes) {
    auto& [memory, used_bytes] = shares_[space];
    if (bytes > memory.bytes - used_bytes) {
      const bool is_pool = memory.bytes != CurrentBlock().memories[space].bytes;
      Report(site, InfoOf(space).when_full,
             is_pool ? "Give InitBufPool more bytes" : "Derive the tile length from GetCoreMemSize",
             "InitBuffer asks for %zu bytes, but only %zu of %s's %zu are left", bytes, memory.bytes - used_bytes,
             is_pool ? "the pool" : InfoOf(space).name, memory.bytes);
    }
    used_bytes += bytes;
    return memory.data + used_bytes - bytes;
  }
};

}  // namespace mco
