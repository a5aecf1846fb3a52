// Views of global memory and of a core's own.
#pragma once

#include "ascendc/basic/shape_info.h"
#include "ascendc/basic/site.h"

namespace mco {

// What the two kinds of tensor share. Data and origin are not in Ascend C: they are how the runtime reaches elements.
template <typename T, typename Size>
class View {
 public:
  using PrimType = T;
  static constexpr bool kIsGlobal = std::is_same_v<Size, uint64_t>;

  View() = default;
  MCO_INLINE View(T* data, Size size, Origin origin) : data_(data), size_(size), origin_(origin) {}
  MCO_INLINE T* Data() const { return data_; }
  MCO_INLINE Origin origin() const { return origin_; }

  MCO_INLINE Size GetSize() const { return size_; }
  MCO_INLINE void SetSize(Size size) { size_ = size; }

  MCO_INLINE T GetValue(Size index, MCO_SITE) const {
    MCO_CHECK(ReadScalar(site, {"the tensor", data_ + index, origin_}, sizeof(T)));
    return data_[index];
  }

  template <typename Value>
  MCO_INLINE void SetValue(Size index, Value value, MCO_SITE) const {
    MCO_CHECK(WriteScalar(site, {"the tensor", data_ + index, origin_}, sizeof(T)));
    data_[index] = static_cast<T>(value);
  }

  MCO_INLINE T& operator()(Size index, MCO_SITE) const {
    MCO_CHECK(ReferToScalar(site, {"the tensor", data_ + index, origin_}, sizeof(T)));
    return data_[index];
  }

  void SetShapeInfo(const AscendC::ShapeInfo& info) { shape_ = Interned(info); }
  AscendC::ShapeInfo GetShapeInfo() const { return shape_ != nullptr ? *shape_ : AscendC::ShapeInfo(); }

 protected:
  T* data_ = nullptr;
  const AscendC::ShapeInfo* shape_ = nullptr;
  Size size_ = 0;
  [[no_unique_address]] Origin origin_ = {};
};

// What `src0 + src1` is until it is assigned to a tensor.
template <typename Store>
struct Expression {
  Store store;
};

}  // namespace mco

namespace AscendC {

using TTagType = int32_t;

template <typename T>
class LocalTensor : public mco::View<T, uint32_t> {
 public:
  LocalTensor() = default;
  MCO_INLINE LocalTensor(T* data, uint32_t size, mco::Origin origin = {}, TPosition position = TPosition::VECCALC)
      : mco::View<T, uint32_t>(data, size, origin), address_{{position}} {}

  // At an address that the kernel manages itself.
  LocalTensor(TPosition position, uint32_t address, uint32_t size, MCO_SITE) : address_{{position}} {
    mco::RequireLocal(site, position);
    InitBuffer(address, size);
  }

  // The older way to do so: this, and then an assignment to address_.logicPos.
  void InitBuffer(uint32_t address, uint32_t size) {
    this->data_ = reinterpret_cast<T*>(mco::CurrentBlock().memories[McoSpace()].data + address);
    this->size_ = size;
    MCO_CHECK(ViewWholeSpace(this->origin_, McoSpace()));
  }

  MCO_INLINE mco::Space McoSpace() const { return mco::InfoOf(position()).space; }
  MCO_INLINE bool McoIsInUb() const { return position() >= TPosition::VECIN && position() <= TPosition::VECCALC; }

  MCO_INLINE LocalTensor operator[](uint32_t offset) const {
    return {mco::Advance(this->data_, offset), this->size_ - offset, this->origin_, position()};
  }

  template <typename U>
  MCO_INLINE LocalTensor<U> ReinterpretCast() const {
    return {reinterpret_cast<U*>(this->data_), mco::CountIn<U>(mco::BytesOf<T>(this->size_)), this->origin_,
            position()};
  }

  template <typename Store>
  void operator=(const mco::Expression<Store>& expression) const {
    expression.store(*this);
  }

  template <typename U>
  void SetAddrWithOffset(const LocalTensor<U>& base, uint32_t offset) {
    *this = base[offset].template ReinterpretCast<T>();
  }

  uint32_t GetLength() const { return mco::BytesOf<T>(this->size_); }
  void SetBufferLen(uint32_t size) { this->size_ = size; }
  int32_t GetPosition() const { return static_cast<int32_t>(position()); }
  MCO_INLINE TTagType GetUserTag() const { return tag_; }
  MCO_INLINE void SetUserTag(TTagType tag) { tag_ = tag; }

  // For debugging on a CPU. It is defined beside DumpTensor.
  void Print(uint32_t count = UINT32_MAX, MCO_SITE) const;

  // What happens through the address is hidden from the checks.
  uint64_t GetPhyAddr(uint32_t offset = 0, MCO_SITE) const {
    MCO_CHECK(Escape(site, this->origin_));
    return reinterpret_cast<uint64_t>(mco::Advance(this->data_, offset));
  }

  struct {
    struct Position {
      TPosition value = TPosition::VECCALC;
      operator uint8_t() const { return static_cast<uint8_t>(value); }
      void operator=(uint8_t position) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
        reinterpret_cast<LocalTensor*>(reinterpret_cast<char*>(this) - offsetof(LocalTensor, address_))
            ->MoveTo(TPosition(position));
#pragma GCC diagnostic pop
      }
    } logicPos;
  } address_;

 private:
  MCO_INLINE TPosition position() const { return address_.logicPos.value; }

  // Kernels give themselves a tensor in every memory, also in those that their core lacks.
  void MoveTo(TPosition target) {
    const auto& memories = mco::CurrentBlock().memories;
    const size_t address = reinterpret_cast<const uint8_t*>(this->data_) - memories[McoSpace()].data;
    address_.logicPos.value = target;
    if (this->data_ != nullptr && memories[McoSpace()].data != nullptr) InitBuffer(address, this->size_);
  }

  TTagType tag_ = 0;
};

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode : uint8_t { READ = 1, WRITE, RW };

template <typename T>
class GlobalTensor : public mco::View<T, uint64_t> {
 public:
  MCO_INLINE GlobalTensor() { this->size_ = kNoLength; }

  MCO_INLINE void SetGlobalBuffer(T* buffer, uint64_t size = kNoLength) {
    this->data_ = buffer;
    this->size_ = size;
    MCO_CHECK(ViewGlobal(this->origin_, buffer));
  }

  MCO_INLINE GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.data_ = mco::Advance(this->data_, offset);
    if (this->size_ != kNoLength) rest.size_ = this->size_ > offset ? this->size_ - offset : 0;
    return rest;
  }

  MCO_INLINE uint64_t GetSize(MCO_SITE) const {
    if (mco::kChecked && this->size_ == kNoLength) {
      MCO_CHECK(ReportAndGoOn(
          site, mco::Kind::kUninitialised, "Pass the length to SetGlobalBuffer",
          "GetSize got a GlobalTensor that was given no length, for which a device may return any number"));
      return 0;
    }
    return this->size_;
  }

  T* GetPhyAddr(uint64_t offset = 0) const { return mco::Advance(this->data_, offset); }

  static constexpr bool McoIsInUb() { return false; }

  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode) {}

 private:
  static constexpr uint64_t kNoLength = mco::kChecked ? UINT64_MAX : 0;
};

}  // namespace AscendC

namespace mco {

// The tensor at what GetPhyAddr gave, or at a plain offset. Only the Unified Buffer as a whole bounds it.
template <typename T>
AscendC::LocalTensor<T> LocalAt(Site site, uint64_t address) {
  const LocalMemory& memory = CurrentBlock().memories[Space::kUb];
  const uint64_t offset = address < memory.bytes ? address : address - reinterpret_cast<uint64_t>(memory.data);
  if (offset > memory.bytes) {
    Report(site, Kind::kOutOfBounds, "Take it from GetPhyAddr", "an address is not in the Unified Buffer");
  }
  return {AscendC::TPosition::VECCALC, static_cast<uint32_t>(offset), CountIn<T>(memory.bytes - offset), site};
}

template <typename T>
AscendC::LocalTensor<std::remove_cv_t<T>> LocalAt(Site site, T* address) {
  return LocalAt<std::remove_cv_t<T>>(site, reinterpret_cast<uint64_t>(address));
}

template <typename T>
AscendC::GlobalTensor<T> GlobalAt(const volatile void* address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(static_cast<T*>(const_cast<void*>(address)));
  return tensor;
}

}  // namespace mco
