// Comparisons, which write bit masks, and Select, which reads them.
#pragma once

#include "ascendc/tensor.h"
#include "compute/masks.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace mco {

template <typename U, typename T, typename Second>
MCO_INLINE void Compare(const AscendC::LocalTensor<U>& dst, const AscendC::LocalTensor<T>& src0, const Second& src1,
                        AscendC::CMPMODE mode, uint32_t count) {
  static_assert(kIsFloating<T>, "the CPU runtime compares half and float only");
  using AscendC::CMPMODE, simd::Relation;
  constexpr uint32_t kPerRepeat = AscendC::ONE_REPEAT_BYTE_SIZE / sizeof(T);
  const size_t whole = count / kPerRepeat * kPerRepeat;  // the device skips what does not fill a repeat
  auto* const mask = reinterpret_cast<uint8_t*>(dst.Data());
  const auto a = Operand(src0);
  const auto b = Operand(src1);
  switch (mode) {
    case CMPMODE::LT:
      return compute::Compare<Relation::kLess>(mask, whole, a, b);
    case CMPMODE::GT:
      return compute::Compare<Relation::kGreater>(mask, whole, a, b);
    case CMPMODE::EQ:
      return compute::Compare<Relation::kEqual>(mask, whole, a, b);
    case CMPMODE::LE:
      return compute::Compare<Relation::kLessEqual>(mask, whole, a, b);
    case CMPMODE::GE:
      return compute::Compare<Relation::kGreaterEqual>(mask, whole, a, b);
    case CMPMODE::NE:
      return compute::Compare<Relation::kNotEqual>(mask, whole, a, b);
  }
}

template <typename T, typename U, typename Second>
MCO_INLINE void Select(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& mask,
                       const AscendC::LocalTensor<T>& src0, const Second& src1, AscendC::SELMODE mode, uint32_t count) {
  static_assert(kIsFloating<T>, "Select takes half and float only");
  const bool reuses_first_repeat = mode == AscendC::SELMODE::VSEL_CMPMASK_SPR;
  const size_t wrap = reuses_first_repeat ? AscendC::ONE_REPEAT_BYTE_SIZE / sizeof(T) - 1 : SIZE_MAX;
  compute::Select(dst.Data(), count, reinterpret_cast<const uint8_t*>(mask.Data()), wrap, Operand(src0), Operand(src1));
}

}  // namespace mco

namespace AscendC {

template <typename T, typename U>
MCO_INLINE void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
                        uint32_t count) {
  mco::Compare(dst, src0, src1, mode, count);
}

template <typename T, typename U>
MCO_INLINE void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T scalar, CMPMODE mode,
                              uint32_t count) {
  mco::Compare(dst, src0, scalar, mode, count);
}

template <typename T, typename U>
MCO_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& mask, const LocalTensor<T>& src0,
                       const LocalTensor<T>& src1, SELMODE mode, uint32_t count) {
  mco::Select(dst, mask, src0, src1, mode, count);
}

template <typename T, typename U>
MCO_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& mask, const LocalTensor<T>& src0, T scalar,
                       SELMODE mode, uint32_t count) {
  mco::Select(dst, mask, src0, scalar, mode, count);
}

}  // namespace AscendC
