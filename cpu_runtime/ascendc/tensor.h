// Views of global memory and of the Unified Buffer.
#pragma once

#include "ascendc/language.h"

namespace AscendC {

template <typename T>
class LocalTensor {
 public:
  LocalTensor() = default;
  // Not in Ascend C: how the runtime makes a tensor, and reaches its elements.
  MCO_INLINE LocalTensor(T* data, uint32_t size) : data_(data), size_(size) {}
  MCO_INLINE T* Data() const { return data_; }

  MCO_INLINE LocalTensor operator[](uint32_t offset) const { return {data_ + offset, size_ - offset}; }
  MCO_INLINE uint32_t GetSize() const { return size_; }
  MCO_INLINE T GetValue(uint32_t index) const { return data_[index]; }

  template <typename Value>
  MCO_INLINE void SetValue(uint32_t index, Value value) const {
    data_[index] = static_cast<T>(value);
  }

  template <typename U>
  MCO_INLINE LocalTensor<U> ReinterpretCast() const {
    return {reinterpret_cast<U*>(data_), static_cast<uint32_t>(size_ * sizeof(T) / sizeof(U))};
  }

 private:
  T* data_ = nullptr;
  uint32_t size_ = 0;
};

template <typename T>
class GlobalTensor {
 public:
  // Not in Ascend C: how the runtime reaches the elements.
  MCO_INLINE T* Data() const { return data_; }

  MCO_INLINE void SetGlobalBuffer(T* buffer, uint64_t size = 0) {
    data_ = buffer;
    size_ = size;
  }

  MCO_INLINE GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest;
    rest.SetGlobalBuffer(data_ + offset, size_ > offset ? size_ - offset : 0);
    return rest;
  }

  MCO_INLINE uint64_t GetSize() const { return size_; }
  MCO_INLINE T GetValue(uint64_t offset) const { return data_[offset]; }
  MCO_INLINE void SetValue(uint64_t offset, T value) const { data_[offset] = value; }

 private:
  T* data_ = nullptr;
  uint64_t size_ = 0;
};

}  // namespace AscendC

namespace mco {

// An operand as the functions of compute/ take it: a pointer to const elements, or a scalar.
template <typename T>
MCO_INLINE const T* Operand(const AscendC::LocalTensor<T>& tensor) {
  return tensor.Data();
}

template <typename T>
MCO_INLINE T Operand(const T& scalar) {
  return scalar;
}

}  // namespace mco
