// Buffers in a core's memories: plain ones (TBuf), and queues of them (TQue) that also order two pipes.
#pragma once

#include "ascendc/basic/tensor.h"

namespace mco {
class Arena;
}

namespace AscendC {

// Hints for the device's compiler.
struct TQueConfig {
  bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
  uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition kPosition = TPosition::VECCALC>
class TBuf {
 public:
  template <typename T>
  MCO_INLINE LocalTensor<T> Get() const {
    return bytes_.template ReinterpretCast<T>();
  }

  template <typename T>
  MCO_INLINE LocalTensor<T> Get(uint32_t size, MCO_SITE) const {
    return GetWithOffset<T>(size, 0, site);
  }

  template <typename T>
  MCO_INLINE LocalTensor<T> GetWithOffset(uint32_t size, uint32_t offset_bytes, MCO_SITE) const {
    MCO_CHECK(ViewBuffer(site, bytes_.origin(), offset_bytes, mco::BytesOf<T>(size)));
    return {reinterpret_cast<T*>(bytes_.Data() + offset_bytes), size, bytes_.origin(), kPosition};
  }

  // These are a queue's, and order nothing here.
  template <typename T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <typename T>
  void FreeTensor(const LocalTensor<T>&) const {}

 private:
  friend class mco::Arena;
  LocalTensor<uint8_t> bytes_;
};

// Each call has finished when it returns, so a queue only keeps track of its buffers.
template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto = 0>
class TQueBind {
 public:
  template <typename T>
  MCO_INLINE LocalTensor<T> AllocTensor(MCO_SITE) {
    if (free_ == 0) {
      mco::Report(site, mco::Kind::kHang, "Call FreeTensor on an earlier one, or give InitBuffer more buffers",
                  "AllocTensor waits for ever, since all %u of the queue's buffers are in use", buffer_count_);
    }
    const int slot = __builtin_ctzll(free_ >> next_ != 0 ? free_ >> next_ << next_ : free_);
    free_ &= ~(uint64_t{1} << slot);
    if constexpr (mco::kChecked) next_ = (slot + 1) % buffer_count_;  // as on the device; a CPU's cache likes reuse
    MCO_CHECK(Allocate(site, queue_, slot));
    return View<T>(slot);
  }

  template <typename T>
  MCO_INLINE void AllocTensor(LocalTensor<T>& tensor, MCO_SITE) {
    tensor = AllocTensor<T>(site);
  }

  template <typename T>
  MCO_INLINE bool EnQue(const LocalTensor<T>& tensor, MCO_SITE) {
    const int slot = SlotOf({"EnQue", site}, tensor.Data());
    MCO_CHECK(EnQue(site, queue_, slot, tensor.origin(), enqueued_ - dequeued_, kDepth > 0 ? kDepth : buffer_count_));
    if (enqueued_ - dequeued_ == kMostBuffers) mco::Report(site, mco::Kind::kLimit, "", "EnQue on a full queue");
    waiting_[enqueued_++ % kMostBuffers] = slot;
    tags_[slot] = tensor.GetUserTag();
    return true;
  }

  template <typename T>
  MCO_INLINE LocalTensor<T> DeQue(MCO_SITE) {
    if (enqueued_ == dequeued_) {
      mco::Report(site, mco::Kind::kHang, "Each DeQue needs an EnQue before it",
                  "DeQue waits for ever, since the queue is empty");
    }
    const int slot = waiting_[dequeued_++ % kMostBuffers];
    MCO_CHECK(DeQue(site, queue_, slot));
    LocalTensor<T> tensor = View<T>(slot);
    tensor.SetUserTag(tags_[slot]);
    return tensor;
  }

  template <typename T>
  MCO_INLINE void DeQue(LocalTensor<T>& tensor, MCO_SITE) {
    tensor = DeQue<T>(site);
  }

  // These two order the pipes of another route, for a buffer that is copied in, computed on and copied out.
  template <TPosition kSource, TPosition kTarget, typename T>
  bool EnQue(const LocalTensor<T>& tensor, MCO_SITE) {
    MCO_CHECK(Reroute(queue_, mco::RouteOf(kSource, kTarget)));
    EnQue(tensor, site);
    MCO_CHECK(Reroute(queue_, mco::RouteOf(kFrom, kTo)));
    return true;
  }

  template <TPosition kSource, TPosition kTarget, typename T>
  LocalTensor<T> DeQue(MCO_SITE) {
    MCO_CHECK(Reroute(queue_, mco::RouteOf(kSource, kTarget)));
    const LocalTensor<T> tensor = DeQue<T>(site);
    MCO_CHECK(Reroute(queue_, mco::RouteOf(kFrom, kTo)));
    return tensor;
  }

  template <typename T>
  MCO_INLINE void FreeTensor(const LocalTensor<T>& tensor, MCO_SITE) {
    const int slot = SlotOf({"FreeTensor", site}, tensor.Data());
    MCO_CHECK(Free(site, queue_, slot, tensor.origin()));
    free_ |= uint64_t{1} << slot;
  }

  bool HasTensorInQue() const { return enqueued_ != dequeued_; }
  bool VacantInQue() const { return static_cast<int32_t>(enqueued_ - dequeued_) < kDepth; }
  bool HasIdleBuffer() const { return free_ != 0; }
  int32_t GetTensorCountInQue() const { return enqueued_ - dequeued_; }
  void FreeAllEvent() { MCO_CHECK(FreeEvents(queue_)); }

 private:
  friend class mco::Arena;
  static constexpr uint32_t kMostBuffers = 64;
  static constexpr TPosition kBufferPosition = mco::BufferPositionOf(kFrom, kTo);

  template <typename T>
  MCO_INLINE LocalTensor<T> View(int slot) const {
    mco::Origin origin = {};
    MCO_CHECK(ViewSlot(origin, queue_, slot));
    return {reinterpret_cast<T*>(first_ + size_t{buffer_bytes_} * slot), mco::CountIn<T>(buffer_bytes_), origin,
            kBufferPosition};
  }

  MCO_INLINE int SlotOf(mco::Use use, const void* data) const {
    const size_t offset = static_cast<const uint8_t*>(data) - first_;
    for (uint32_t slot = 0; slot < buffer_count_; ++slot) {
      if (offset < max<size_t>(buffer_bytes_, 1) * (slot + 1)) return slot;
    }
    mco::Report(use.site, mco::Kind::kOutOfBounds, "Hand a tensor back to the queue that it came from",
                "%s got a tensor that is not one of this queue's", use.name);
  }

  uint8_t* first_ = nullptr;
  uint32_t buffer_bytes_ = 0, buffer_count_ = 0, next_ = 0;
  uint64_t free_ = 0;  // a bit for each buffer
  uint8_t waiting_[kMostBuffers];
  TTagType tags_[kMostBuffers];
  uint32_t enqueued_ = 0, dequeued_ = 0;
#ifdef MCO_CHECKED
  mco::checks::Queue* queue_ = nullptr;
#endif
};

template <TPosition kPosition, int32_t kDepth, auto kMask = 0>
class TQue : public TQueBind<mco::InfoOf(kPosition).from, mco::InfoOf(kPosition).to, kDepth, kMask> {};

}  // namespace AscendC
