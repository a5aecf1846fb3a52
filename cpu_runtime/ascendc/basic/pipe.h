// TPipe hands out a core's memory, and the ids of events.
#pragma once

#include "ascendc/basic/arena.h"
#include "ascendc/basic/copy.h"
#include "ascendc/basic/sync.h"

namespace AscendC {

// All that no buffer has taken, but for the end that some calls keep for themselves.
template <typename T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor, MCO_SITE);

class TPipe : public mco::Arena {
 public:
  TPipe() { Init(); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;

  // The lowest id that is not reserved.
  TEventID FetchEventID(HardEvent event, MCO_SITE) const {
    MCO_CHECK(RequireSupport(site, "FetchEventID"));
    return __builtin_ctz(~unsigned{reserved_[static_cast<int>(event)]});
  }

  template <HardEvent kEvent>
  TEventID FetchEventID(MCO_SITE) const {
    return FetchEventID(kEvent, site);
  }

  template <HardEvent kEvent>
  TEventID AllocEventID(MCO_SITE) {
    MCO_CHECK(RequireSupport(site, "AllocEventID"));
    const TEventID id = FetchEventID(kEvent, site);
    if (id > EVENT_ID7)
      mco::Report(site, mco::Kind::kLimit, "Call ReleaseEventID", "AllocEventID has no id left of its 8");
    reserved_[static_cast<int>(kEvent)] |= 1 << id;
    return id;
  }

  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id) {
    reserved_[static_cast<int>(kEvent)] &= ~(1 << id);
  }

  void Init() {
    mco::Block& block = mco::CurrentBlock();
    block.pipe = this;
    for (const mco::SpaceInfo& info : mco::kSpaces) shares_[info.space].memory = block.memories[info.space];
  }

  // Every buffer is gone, and its memory can be shared out anew.
  void Reset(MCO_SITE) {
    MCO_CHECK(ResetBuffers(site));
    for (Share& share : shares_.items) share.used_bytes = 0;
  }

  // The same, but its tensors may be used until the memory is shared out again.
  void Destroy(MCO_SITE) {
    MCO_CHECK(DestroyPipe(site));
    for (Share& share : shares_.items) share.used_bytes = 0;
  }
  void DestroyWithoutPipeAll(MCO_SITE) { Destroy(site); }

  // A place in global memory for what does not fit. Sizes of copies are in elements, and offsets in bytes.
  template <typename T>
  void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t) {
    spill_ = reinterpret_cast<uint8_t*>(workspace.Data());
  }

  template <typename T, typename Extent>
  void WriteSpmBuffer(const LocalTensor<T>& src, const Extent& extent, int32_t offset = 0, MCO_SITE) {
    Spill(site, mco::GlobalAt<T>(spill_ + offset), src, extent);
  }

  template <typename T, typename Extent>
  void ReadSpmBuffer(const LocalTensor<T>& dst, const Extent& extent, int32_t offset = 0, MCO_SITE) {
    Spill(site, dst, mco::GlobalAt<T>(spill_ + offset), extent);
  }

 private:
  template <typename T, TPosition kPosition>
  friend bool PopStackBuffer(LocalTensor<T>&, mco::Site);

  template <typename Target, typename Source, typename Extent>
  void Spill(mco::Site site, const Target& dst, const Source& src, const Extent& extent) const {
    if (spill_ == nullptr) mco::Report(site, mco::Kind::kOutOfBounds, "Call InitSpmBuffer", "there is no SPM buffer");
    PipeBarrier<PIPE_ALL>(site);
    if constexpr (std::is_integral_v<Extent>) {
      DataCopy(dst, src, extent, site);
    } else {
      DataCopy(dst, src, extent, {}, site);
    }
    PipeBarrier<PIPE_ALL>(site);
  }

  uint8_t* spill_ = nullptr;
  uint8_t reserved_[mco::kEventStride * mco::kEventStride] = {};  // a bit for each id of each HardEvent
};

inline TPipe* GetTPipePtr() { return mco::CurrentBlock().pipe; }

template <typename T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor, mco::Site site) {
  constexpr mco::Space kSpace = mco::InfoOf(kPosition).space;
  const size_t used = GetTPipePtr() != nullptr ? GetTPipePtr()->shares_[kSpace].used_bytes : 0;
  const size_t end =
      max<size_t>(used, mco::CurrentBlock().memories[kSpace].bytes - (kSpace == mco::Space::kUb ? TMP_UB_SIZE : 0));
  tensor = LocalTensor<T>(kPosition, used, mco::CountIn<T>(end - used), site);
  return end > used;
}

template <TPosition kPosition, uint32_t kMostBuffers = 4>
class TBufPool : public mco::Arena {
 public:
  static constexpr TPosition kPoolPosition = kPosition;

  // Its buffers can be used again, or be made anew.
  void Reset() {
    Share& share = shares_[mco::InfoOf(kPosition).space];
    MCO_CHECK(ResetPool(share.memory.data, share.memory.bytes));
    share.used_bytes = 0;
  }
};

// For kernels that do without a TPipe.
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

template <Hardware kHardware = Hardware::UB>
class LocalMemAllocator {
  static_assert(kHardware != Hardware::GM && kHardware != Hardware::MAX,
                "LocalMemAllocator needs a memory of the core");
  static constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                             TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};

 public:
  template <TPosition kPosition, typename T>
  LocalTensor<T> Alloc(uint32_t size, MCO_SITE) {
    const LocalTensor<T> tensor(kPosition, used_bytes_, size, site);
    used_bytes_ += mco::WholeBlockBytes(mco::BytesOf<T>(size));
    return tensor;
  }

  template <typename T>
  LocalTensor<T> Alloc(uint32_t size, MCO_SITE) {
    return Alloc<kPositions[static_cast<int>(kHardware)], T>(size, site);
  }

  template <typename T, uint32_t kSize>
  LocalTensor<T> Alloc(MCO_SITE) {
    return Alloc<T>(kSize, site);
  }

  template <TPosition kPosition, typename T, uint32_t kSize>
  LocalTensor<T> Alloc(MCO_SITE) {
    return Alloc<kPosition, T>(kSize, site);
  }

  uint32_t GetCurAddr() const { return used_bytes_; }

 private:
  uint32_t used_bytes_ = 0;
};

inline void InitSocState() {
  SetAtomicNone();
  SetMaskNorm();
  ResetMask();
  mco::CurrentBlock().deq_scale = {mco::BitCast<uint16_t>(half(1)), true};
}

}  // namespace AscendC

using AscendC::GetTPipePtr;
