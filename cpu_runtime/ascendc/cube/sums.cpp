#include "ascendc/cube/sums.h"

#include <algorithm>

#include "compute/product.h"

namespace mco::cube {
namespace {

template <typename T>
void Multiply(const Sums& sums, const Lines& a, const Lines& b, Extent extent, bool accumulates) {
  compute::Product<T>(reinterpret_cast<compute::SumOf<T>*>(sums.data), sums.pitch,
                      {reinterpret_cast<const T*>(a.data), a.pitch, !a.along_k},
                      {reinterpret_cast<const T*>(b.data), b.pitch, b.along_k}, {extent.m, extent.n, extent.k},
                      accumulates);
}

size_t IndexOf(const Lines& lines, size_t line, size_t k) {
  return lines.along_k ? line * lines.pitch + k : k * lines.pitch + line;
}

// A copy along k, whose elements are what `read` makes of each index in the data or the garbage.
template <typename T, int kPurpose, typename Read>
Lines Converted(const Lines& lines, size_t count, size_t depth, Read read) {
  T* const data = reinterpret_cast<T*>(Scratch<kPurpose>(2 * count * depth * sizeof(T)));
  T* const garbage = kChecked ? data + count * depth : nullptr;
  for (size_t line = 0; line < count; ++line) {
    for (size_t k = 0; k < depth; ++k) {
      data[line * depth + k] = read(lines.data, IndexOf(lines, line, k), false);
      if (kChecked) garbage[line * depth + k] = read(lines.garbage, IndexOf(lines, line, k), true);
    }
  }
  return {reinterpret_cast<uint8_t*>(data), reinterpret_cast<uint8_t*>(garbage), depth, true};
}

bool HasSetBit(const uint8_t* bytes, size_t count) {
  uint8_t any = 0;
  for (size_t at = 0; at < count; ++at) any |= bytes[at];
  return any != 0;
}

std::vector<bool> LinesWithGarbage(const Lines& lines, size_t count, size_t depth, size_t element) {
  std::vector<bool> found(count);
  for (size_t outer = 0; outer < (lines.along_k ? count : depth); ++outer) {
    const uint8_t* const run = lines.garbage + outer * lines.pitch * element;
    if (!HasSetBit(run, (lines.along_k ? depth : count) * element)) continue;
    if (lines.along_k) found[outer] = true;
    for (size_t line = 0; line < count && !lines.along_k; ++line) {
      if (HasSetBit(run + line * element, element)) found[line] = true;
    }
  }
  return found;
}

// Garbage times zero is zero for integers. A float's garbage may be NaN.
bool IsSpoiled(const Lines& a, size_t row, const Lines& b, size_t column, size_t depth) {
  for (size_t k = 0; k < depth; ++k) {
    const size_t left = IndexOf(a, row, k), right = IndexOf(b, column, k);
    if ((a.garbage[left] && (b.garbage[right] || b.data[right])) || (b.garbage[right] && a.data[left])) return true;
  }
  return false;
}

void SpreadGarbage(const Sums& sums, Type type, const Lines& a, const Lines& b, Extent extent, bool accumulates) {
  const std::vector<bool> rows = LinesWithGarbage(a, extent.m, extent.k, BytesIn(type, 1));
  const std::vector<bool> columns = LinesWithGarbage(b, extent.n, extent.k, BytesIn(type, 1));
  const bool has_clean_columns = std::find(columns.begin(), columns.end(), true) == columns.end();
  for (size_t row = 0; row < extent.m; ++row) {
    uint8_t* const garbage = sums.garbage + row * sums.pitch;
    if (!accumulates) std::memset(garbage, 0, extent.n);
    if (!rows[row] && has_clean_columns) continue;
    for (size_t column = 0; column < extent.n; ++column) {
      if (garbage[column] || (!rows[row] && !columns[column])) continue;
      if (!IsInteger(type) || IsSpoiled(a, row, b, column, extent.k)) garbage[column] = 0xff;
    }
  }
}

float Scaled(const Conversion& conversion, const uint8_t* sum, uint64_t scale) {
  float value = simd::Load<float>(sum);
  if (IsInteger(conversion.sum)) {
    const int32_t whole = simd::Load<int32_t>(sum);
    value = scale >> 36 & 1 ? std::clamp(whole >> ((scale >> 32 & 15) + 1), INT16_MIN, INT16_MAX) : whole;
  }
  // The hardware's scale has ten bits of fraction.
  return conversion.relu && value < 0 ? 0 : value * BitCast<float>(static_cast<uint32_t>(scale) & 0xffffe000);
}

uint8_t Quantised(float value, uint64_t scale) {
  const int offset = static_cast<int16_t>((scale >> 37 & 0x1ff) << 7) >> 7;
  const int whole =
      value == value ? static_cast<int>(__builtin_rintf(std::clamp(value, -256.0f, 255.0f))) + offset : offset;
  return scale >> 46 & 1 ? std::clamp(whole, -128, 127) : std::clamp(whole, 0, 255);
}

template <typename T>
void Narrow(uint8_t* target, const uint8_t* sums, size_t count, bool relu) {
  for (size_t at = 0; at < count; at += simd::kLanes) {
    const size_t length = std::min<size_t>(count - at, simd::kLanes);
    simd::Floats values = {};
    std::memcpy(&values, sums + at * kSumBytes, length * kSumBytes);
    const auto stored = Element<T>::Narrow(relu ? (values < 0 ? simd::Floats{} : values) : values);
    std::memcpy(target + at * sizeof(T), &stored, length * sizeof(T));
  }
}

void Convert(const Conversion& conversion, uint8_t* target, const uint8_t* sums, size_t first, size_t count) {
  const Number result = conversion.result.number;
  if (conversion.scales != nullptr) {
    for (size_t at = 0; at < count; ++at) {
      const uint64_t scale = simd::Load<uint64_t>(conversion.scales + (first + at) * conversion.scale_pitch);
      const float value = Scaled(conversion, sums + at * kSumBytes, scale);
      if (result == Number::kHalf) {
        simd::Store(target + at * sizeof(Half), Half(value));
      } else {
        target[at] = Quantised(value, scale);
      }
    }
  } else if (result == Number::kHalf) {
    Narrow<Half>(target, sums, count, conversion.relu);
  } else if (result == Number::kBfloat) {
    Narrow<Bfloat>(target, sums, count, conversion.relu);
  } else if (!conversion.relu) {
    std::memcpy(target, sums, count * kSumBytes);
  } else if (result == Number::kFloat) {
    Narrow<float>(target, sums, count, true);
  } else {
    for (size_t at = 0; at < count * kSumBytes; at += kSumBytes)
      simd::Store(target + at, std::max(simd::Load<int32_t>(sums + at), 0));
  }
}

}  // namespace

Tensor PlaceSums(Use use, const Tensor& sums) {
  const auto address = reinterpret_cast<uintptr_t>(sums.data);
  if (address >= CurrentBlock().memories[Space::kL0C].bytes) return sums;
  MCO_CHECK(ReportAndGoOn(use.site, Kind::kUninitialised, "Give it one at TPosition::CO1",
                          "%s got as %s a LocalTensor that was never given a buffer", use.name, sums.name));
  Tensor placed = Untyped(sums.name, AscendC::LocalTensor<uint32_t>(AscendC::TPosition::CO1, address, 0, use.site));
  placed.type = sums.type;
  return placed;
}

void RequireProductTypes(Use use, Type a, Type b, Type sum) {
  if (a.number == b.number && a.number <= Number::kInt8 &&
      sum.number == (IsInteger(a) ? Number::kInt32 : Number::kFloat))
    return;
  Report(use.site, Kind::kUnsupported, "half, bfloat16_t and float give float, and int8_t and int4b_t give int32_t",
         "%s does not make %s of %s times %s", use.name, sum.name, a.name, b.name);
}

void AddProducts(const Sums& sums, Type type, Lines a, Lines b, Extent extent, Precision precision, bool accumulates) {
  if (type.number == Number::kInt4) {
    const auto widen = [](const uint8_t* pairs, size_t at, bool) {
      return int8_t(pairs[at / 2] << (at % 2 ? 0 : 4)) >> 4;
    };
    a = Converted<int8_t, 10>(a, extent.m, extent.k, widen);
    b = Converted<int8_t, 11>(b, extent.n, extent.k, widen);
  } else if (type.number == Number::kFloat && precision.is_hf32) {
    // HF32 is taken to have 11 bits of fraction.
    const auto round = [&](const uint8_t* floats, size_t at, bool is_garbage) {
      const uint32_t bits = simd::Load<uint32_t>(floats + at * sizeof(float));
      if (is_garbage || (bits & 0x7f800000) == 0x7f800000) return bits;
      return (bits + 0x7ff + (precision.ties_away || (bits >> 12 & 1))) & ~0xfffu;
    };
    a = Converted<uint32_t, 10>(a, extent.m, extent.k, round);
    b = Converted<uint32_t, 11>(b, extent.n, extent.k, round);
  }
  if (kChecked) SpreadGarbage(sums, type, a, b, extent, accumulates);
  if (type.number == Number::kHalf) return Multiply<Half>(sums, a, b, extent, accumulates);
  if (type.number == Number::kBfloat) return Multiply<Bfloat>(sums, a, b, extent, accumulates);
  if (type.number == Number::kFloat) return Multiply<float>(sums, a, b, extent, accumulates);
  Multiply<int8_t>(sums, a, b, extent, accumulates);
}

void StoreSums(const Conversion& conversion, const Tensor& dst, size_t offset, const uint8_t* sums,
               [[maybe_unused]] const uint8_t* garbage, [[maybe_unused]] size_t garbage_pitch, size_t first,
               size_t count) {
  const Block& block = CurrentBlock();
  const size_t element = BytesIn(conversion.result, 1);
  uint8_t* const target = dst.data + offset;
  const bool is_atomic = dst.is_global && block.atomic != Atomic::kNone && block.combine != nullptr;
  uint8_t* const results = is_atomic ? Scratch<12>(count * element) : target;
  Convert(conversion, results, sums, first, count);
  if (is_atomic) block.combine(target, results, {1, count * element, 0, 0});
#ifdef MCO_CHECKED
  if (!is_atomic) checks::MarkGarbage(target, count * element, false);
  if (!HasSetBit(garbage, count * garbage_pitch)) return;
  for (size_t at = 0; at < count; ++at) {
    if (HasSetBit(garbage + at * garbage_pitch, garbage_pitch))
      checks::MarkGarbage(target + at * element, element, true);
  }
#endif
}

}  // namespace mco::cube
