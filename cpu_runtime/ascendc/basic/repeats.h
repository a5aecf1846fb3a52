// Which elements a vector instruction works on: the first `count`, or those that a mask picks from strided repeats.
// Either way they come as runs, which are contiguous in every operand.
#pragma once

#include "ascendc/basic/tensor.h"

namespace AscendC {

// Strides are in blocks, from start to start.
struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat, bool = false)
      : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat), srcRepStride(src_repeat) {}

  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat,
                     uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

}  // namespace AscendC

namespace mco {

// Calls leave things in the core's registers that few kernels look at. Keeping those up to date would slow all the
// others, so a call that reads one says so when it is instantiated. Otherwise the compiler sees that this stays false.
[[maybe_unused]] static bool registers_are_read = false;

template <typename>
static const bool kReadsRegisters = registers_are_read = true;

template <typename Dependent>
Block& Registers() {
  static_cast<void>(kReadsRegisters<Dependent>);
  return CurrentBlock();
}

template <bool kSetMask>
MCO_INLINE bool SetsMask() {
  if constexpr (!kSetMask) Registers<std::bool_constant<kSetMask>>();
  return kSetMask;
}

// What the count form leaves behind.
MCO_INLINE void RestoreMask() {
  if (!registers_are_read) return;
  Block& block = CurrentBlock();
  block.mask[0] = block.mask[1] = AscendC::FULL_MASK;
  block.mask_counts_elements = false;
}

// A leading count, or two words of bits with the low one first.
struct Mask {
  template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
  Mask(Integer count) : words{static_cast<uint64_t>(count), 0}, is_count(true) {}
  Mask(const uint64_t* bits) : words{bits[0], bits[1]}, is_count(false) {}

  // Into the core's register.
  void Set() const {
    Block& block = CurrentBlock();
    const auto leading = [](int64_t n) { return n <= 0 ? 0 : n >= 64 ? ~uint64_t{0} : (uint64_t{1} << n) - 1; };
    const bool as_it_is = !is_count || block.mask_counts_elements;
    block.mask[0] = as_it_is ? words[0] : leading(words[0]);
    block.mask[1] = as_it_is ? words[1] : leading(words[0] - 64);
  }

  uint64_t words[2];
  bool is_count;
};

struct Run {
  static constexpr int32_t kAllRepeats = -1;
  int32_t repeat;
  size_t first, count;  // within the repeat
};

template <typename T>
struct Strided {
  AscendC::LocalTensor<T> tensor;
  uint32_t block_stride, repeat_stride;
};

template <typename T>
MCO_INLINE Strided<T> WithStrides(const AscendC::LocalTensor<T>& tensor, uint32_t block, uint32_t repeat) {
  return {tensor, block, repeat};
}

// Where a run starts in an operand. A scalar is the same everywhere.
template <typename T>
MCO_INLINE T* At(const AscendC::LocalTensor<T>& tensor, Run) {
  return tensor.Data();
}

template <typename T>
MCO_INLINE T* At(const Strided<T>& operand, Run run) {
  constexpr size_t kPerBlock = CountIn<T>(AscendC::ONE_BLK_SIZE);
  const size_t block = run.repeat * size_t{operand.repeat_stride} + run.first / kPerBlock * operand.block_stride;
  return Advance(operand.tensor.Data(), block * kPerBlock + run.first % kPerBlock);
}

template <typename T>
MCO_INLINE T At(const T& scalar, Run) {
  return scalar;
}

class Count {
 public:
  MCO_INLINE Count(Use use, int32_t count, bool set_mask = true) : count_(count) {
    if (count < 0) Report(use.site, Kind::kLimit, "", "%s got the negative count %d", use.name, count);
    if (set_mask) RestoreMask();
  }

  // A call that is not to set the mask takes its count from there, in counter mode.
  template <bool kSetMask>
  static MCO_INLINE Count Of(Use use, int32_t count) {
    if (!SetsMask<kSetMask>() && CurrentBlock().mask_counts_elements) count = CurrentBlock().mask[0];
    return Count(use, count, kSetMask);
  }

  template <typename Visit>
  MCO_INLINE void ForEachRun(Visit visit) const {
    visit(Run{Run::kAllRepeats, 0, static_cast<size_t>(count_)});
  }

 private:
  int32_t count_;
};

class Repeats {
 public:
  // The device's parameter has 8 bits. It is wider here, so that a count that would wrap around can be reported.
  static constexpr int64_t kMost = 255;

  // The widest operand decides how many elements a repeat has.
  Repeats(Use use, bool set_mask, Mask mask, int64_t count, size_t widest_bytes, bool blocks_adjoin,
          int64_t most = kMost)
      : per_repeat_(AscendC::ONE_REPEAT_BYTE_SIZE / widest_bytes), blocks_adjoin_(blocks_adjoin) {
    const Block& block = CurrentBlock();
    if (block.takes_only_counts) {
      Report(use.site, Kind::kUnsupported, "Use its count form, or remove kComputeForm",
             "%s got a mask and repeats, in an operator whose ComputeForm promises counts", use.name);
    }
    if (set_mask) mask.Set();
    if (block.mask_counts_elements) {
      total_ = block.mask[0];
      return;
    }
    if (count < 0 || count > most) {
      Report(use.site, Kind::kLimit, "Split the call, or use the form that takes a count",
             "%s got %lld repeats, and takes 0 to %lld", use.name, static_cast<long long>(count),
             static_cast<long long>(most));
    }
    if (kChecked && set_mask && mask.is_count && mask.words[0] > per_repeat_) {
      Report(use.site, Kind::kLimit, "The mask is for one repeat of 256 bytes",
             "%s got the mask %llu, and takes up to %zu", use.name, static_cast<unsigned long long>(mask.words[0]),
             per_repeat_);
    }
    total_ = count * per_repeat_;
    bits_[0] = block.mask[0];
    bits_[1] = block.mask[1];
  }

  // For a call that neither obeys the mask nor changes it.
  static Repeats Whole(Use use, int64_t count, size_t widest_bytes, bool blocks_adjoin) {
    return Repeats(use, false, 0, count, widest_bytes, blocks_adjoin).Unmasked();
  }

  Repeats Unmasked() const {
    Repeats whole = *this;
    whole.bits_[0] = whole.bits_[1] = ~uint64_t{0};
    return whole;
  }

  size_t per_repeat() const { return per_repeat_; }
  size_t count() const { return (total_ + per_repeat_ - 1) / per_repeat_; }

  template <typename Visit>
  void ForEachRun(Visit visit) const {
    const size_t granule = blocks_adjoin_ ? per_repeat_ : per_repeat_ / 8;
    for (size_t first = 0, repeat = 0; first < total_; first += per_repeat_, ++repeat) {
      const size_t length = total_ - first < per_repeat_ ? total_ - first : per_repeat_;
      for (size_t at = Next(0, true); at < length;) {
        const size_t end = min(min(Next(at, false), length), (at / granule + 1) * granule);
        visit(Run{static_cast<int32_t>(repeat), at, end - at});
        at = Next(end, true);
      }
    }
  }

 private:
  // The first element from `at` on whose bit is `set`. 8-bit types have no bits of their own past 128.
  size_t Next(size_t at, bool set) const {
    for (; at < per_repeat_; at = (at | 63) + 1) {
      const uint64_t word = bits_[at / 64 % 2], rest = (set ? word : ~word) >> at % 64;
      if (rest != 0) return at + __builtin_ctzll(rest);
    }
    return per_repeat_;
  }

  size_t per_repeat_, total_;
  uint64_t bits_[2] = {~uint64_t{0}, ~uint64_t{0}};
  bool blocks_adjoin_;
};

}  // namespace mco

namespace AscendC {

template <typename Dependent = void>
void SetMaskCount() {
  mco::Registers<Dependent>().mask_counts_elements = true;
}

inline void SetMaskNorm() { mco::CurrentBlock().mask_counts_elements = false; }

template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low) {
  const uint64_t words[] = {low, high};
  mco::Mask(words).Set();
}

template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int32_t count) {
  if (kMode == MaskMode::COUNTER) return SetVectorMask<T>(0, count);
  mco::Mask(count).Set();
}

inline void ResetMask() { SetVectorMask<float>(FULL_MASK, FULL_MASK); }

// CANN's own helpers, which kernels call too.
struct AscendCUtils {
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return DEFAULT_C0_SIZE / element_bytes; }
  static void ResetMask() { AscendC::ResetMask(); }

  // 0 makes floats saturate, and 1 lets them become infinite.
  static void SetOverflow(uint64_t mode, MCO_SITE) {
    constexpr int kOwnMode = !mco::kCapabilities.saturates;
    if (mode == kOwnMode) return;
    mco::Report(site, mco::Kind::kUnsupported, "", "SetOverflow runs here only with this SoC's default, %d", kOwnMode);
  }

  template <typename T, bool kSetMask = true, typename... Words>
  static void SetMask(Words... words) {
    if (kSetMask) SetVectorMask<T>(words...);
  }
};

}  // namespace AscendC
