// TPipe hands out the Unified Buffer, as plain buffers (TBuf) and as queues of buffers (TQue).
#pragma once

#include "ascendc/sync.h"
#include "ascendc/tensor.h"

namespace AscendC {

enum class TPosition : uint8_t { GM, VECIN, VECOUT, VECCALC };
using QuePosition = TPosition;

template <TPosition kPosition = TPosition::VECCALC>
class TBuf {
 public:
  template <typename T>
  MCO_INLINE LocalTensor<T> Get() const {
    return bytes_.ReinterpretCast<T>();
  }

  template <typename T>
  MCO_INLINE LocalTensor<T> Get(uint32_t size) const {
    return GetWithOffset<T>(size, 0);
  }

  template <typename T>
  MCO_INLINE LocalTensor<T> GetWithOffset(uint32_t size, uint32_t offset_bytes) const {
    return {reinterpret_cast<T*>(bytes_.Data() + offset_bytes), size};
  }

 private:
  friend class TPipe;
  LocalTensor<uint8_t> bytes_;
};

// Each call has finished when it returns, so a queue only keeps track of its buffers.
template <TPosition kPosition, int32_t kDepth>
class TQue {
 public:
  template <typename T>
  MCO_INLINE LocalTensor<T> AllocTensor() {
    if (free_ == 0) mco::FailBlock("AllocTensor would hang: every buffer of the queue is in use");
    const int slot = __builtin_ctzll(free_);
    free_ &= free_ - 1;
    return View<T>(first_ + size_t{buffer_bytes_} * slot);
  }

  template <typename T>
  MCO_INLINE bool EnQue(const LocalTensor<T>& tensor) {
    if (enqueued_ - dequeued_ == kMostBuffers) mco::FailBlock("EnQue on a full queue");
    waiting_[enqueued_++ % kMostBuffers] = reinterpret_cast<uint8_t*>(tensor.Data());
    return true;
  }

  template <typename T>
  MCO_INLINE LocalTensor<T> DeQue() {
    if (enqueued_ == dequeued_) mco::FailBlock("DeQue would hang: the queue is empty");
    return View<T>(waiting_[dequeued_++ % kMostBuffers]);
  }

  template <typename T>
  MCO_INLINE void FreeTensor(const LocalTensor<T>& tensor) {
    for (uint32_t slot = 0; slot < buffer_count_; ++slot) {
      if (first_ + size_t{buffer_bytes_} * slot != reinterpret_cast<uint8_t*>(tensor.Data())) continue;
      free_ |= uint64_t{1} << slot;
      return;
    }
    mco::FailBlock("FreeTensor of a tensor that this queue did not allocate");
  }

 private:
  friend class TPipe;
  static constexpr uint32_t kMostBuffers = 64;

  template <typename T>
  MCO_INLINE LocalTensor<T> View(uint8_t* buffer) const {
    return {reinterpret_cast<T*>(buffer), static_cast<uint32_t>(buffer_bytes_ / sizeof(T))};
  }

  uint8_t* first_ = nullptr;
  uint32_t buffer_bytes_ = 0, buffer_count_ = 0;
  uint64_t free_ = 0;  // a bit for each buffer
  uint8_t* waiting_[kMostBuffers];
  uint32_t enqueued_ = 0, dequeued_ = 0;
};

class TPipe {
 public:
  TPipe() { mco::CurrentBlock().pipe = this; }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;

  template <TPosition kPosition, int32_t kDepth>
  bool InitBuffer(TQue<kPosition, kDepth>& queue, uint8_t count, uint32_t bytes) {
    if (count == 0 || count > queue.kMostBuffers) mco::FailBlock("InitBuffer takes 1 to 64 buffers, not %u", count);
    queue.first_ = Take(count * mco::WholeBlockBytes(bytes));
    queue.buffer_bytes_ = static_cast<uint32_t>(mco::WholeBlockBytes(bytes));
    queue.buffer_count_ = count;
    queue.free_ = ~uint64_t{0} >> (64 - count);
    queue.enqueued_ = queue.dequeued_ = 0;
    return true;
  }

  template <TPosition kPosition>
  bool InitBuffer(TBuf<kPosition>& buffer, uint32_t bytes) {
    buffer.bytes_ = {Take(mco::WholeBlockBytes(bytes)), static_cast<uint32_t>(mco::WholeBlockBytes(bytes))};
    return true;
  }

  TEventID FetchEventID(HardEvent) const { return 0; }

 private:
  uint8_t* Take(size_t bytes) {
    const mco::Block& block = mco::CurrentBlock();
    if (bytes > block.ub_bytes - used_bytes_) {
      mco::FailBlock("InitBuffer asks for %zu bytes, but only %zu of the Unified Buffer's %zu are left", bytes,
                     block.ub_bytes - used_bytes_, block.ub_bytes);
    }
    used_bytes_ += bytes;
    return block.ub + used_bytes_ - bytes;
  }

  size_t used_bytes_ = 0;
};

inline TPipe* GetTPipePtr() { return mco::CurrentBlock().pipe; }

}  // namespace AscendC

using AscendC::GetTPipePtr;
