// The tile that a row kernel sees on the cpu backend: a few vectors of one row. With a constant count and everything
// inlined, the compiler keeps a whole stage in registers, and its reductions too.
#pragma once

#include "common/view.h"

namespace kernels::strips {

using mco::compute::ForEachVector, mco::compute::Lanes;
using mco::simd::Floats, mco::simd::kLanes;

// Two inputs and their temporaries fill the sixteen registers. A short strip ends a row, and fills a byte of a mask.
constexpr uint32_t kLong = 4 * kLanes, kShort = kLanes < 8 ? 8 : kLanes;

template <Reduction kReduction>
MCO_INLINE Floats Combine(Floats a, Floats b) {
  if constexpr (kReduction == Reduction::kMax) return mco::simd::Max(a, b);
  if constexpr (kReduction == Reduction::kMin) return mco::simd::Min(a, b);
  return a + b;
}

// A stage's reductions into one kind of result. Those that it never uses cost no register.
template <Reduction kReduction, uint32_t kValues>
struct Accumulators {
  Floats lanes[kValues];
  bool is_used[kValues] = {};

  MCO_INLINE Accumulators() {
#pragma GCC unroll 64
    for (uint32_t i = 0; i < kValues; ++i) lanes[i] = mco::simd::Splat(kIdentityOf<kReduction>);
  }
};

// Between floats and the type in memory. The compiler vectorises only conversions that double or halve the width.
template <typename T>
MCO_INLINE Floats AsFloats(typename mco::Element<T>::Stored stored) {
  if constexpr (mco::kIsFloating<T>) {
    return mco::Element<T>::Widen(stored);
  } else if constexpr (sizeof(T) == 1) {
    const auto wider = __builtin_convertvector(stored, mco::simd::Vector<int16_t>);
    return AsFloats<int32_t>(__builtin_convertvector(wider, mco::simd::Ints));
  } else {
    return __builtin_convertvector(stored, Floats);
  }
}

// What an integer cannot hold saturates, as on the device.
template <typename T>
MCO_INLINE typename mco::Element<T>::Stored AsStored(Floats x) {
  if constexpr (mco::kIsFloating<T>) {
    return mco::Element<T>::Narrow(x);
  } else {
    using mco::simd::Splat, mco::simd::Vector;
    constexpr float kLeast = std::numeric_limits<T>::min();
    constexpr float kMost = sizeof(T) == 4 ? 0x1.fffffep30f : static_cast<float>(std::numeric_limits<T>::max());
    const Floats inside = mco::simd::Clamp(x == x ? x : Floats{}, Splat(kLeast), Splat(kMost));
    const mco::simd::Ints whole = __builtin_convertvector(inside, mco::simd::Ints);
    if constexpr (sizeof(T) == 4) {
      return x > kMost ? Splat(std::numeric_limits<T>::max()) : whole;
    } else {
      return __builtin_convertvector(__builtin_convertvector(whole, Vector<int16_t>), Vector<T>);
    }
  }
}

template <typename T>
MCO_INLINE void ReadAsFloats(float* target, const T* source, size_t count) {
  using Stored = typename mco::Element<T>::Stored;
  mco::compute::Generate(target, count, [=](size_t at) { return AsFloats<T>(mco::simd::Load<Stored>(source + at)); });
}

// An input that some stage has loaded.
struct Source {
  const uint8_t* address = nullptr;
  uint64_t element_bytes = 0;
};

// Where a View has the row.
struct Cursor {
  Placement place;
  uint64_t start, step;
};

// What the strips of a row have in common.
template <typename Op>
struct Row {
  static constexpr uint32_t kValues = kAtLeastOne<Op::kValues>;

  uint64_t number, start, length, padded_length;
  uint64_t tensor_end, own_end;  // how far a short strip may read, and write
  bool is_replay, streams;
  float* column_sums;
  float (*shared_ends)[kShort];  // the last strip of each shared operand
  bool* has_shared_end;
  float values[kValues];
  Cursor cursors[kAtLeastOne<kViewsOf<Op>>];
  mutable Source sources[kAtLeastOne<kViewsOf<Op>>];
  const RowTiling* tiling;
  float* terms;
};

template <typename Op>
struct Totals {
  Accumulators<Reduction::kSum, Row<Op>::kValues> sums;
  Accumulators<Reduction::kMax, Row<Op>::kValues> maxima;
  Accumulators<Reduction::kMin, Row<Op>::kValues> minima;
};

template <typename T>
__attribute__((noinline)) void WidenPart(float* target, const T* source, size_t count) {
  T copy[kShort] = {};
  std::memcpy(copy, source, count * sizeof(T));
  ReadAsFloats(target, copy, kShort);
}

template <typename Op, uint32_t kCount>
class Strip {
 public:
  static constexpr int32_t count = kCount;
  LocalTensor<float> kept[kAtLeastOne<Op::kKept>], scratch[kAtLeastOne<Op::kScratch>], shared[kAtLeastOne<Op::kShared>];
  LocalTensor<uint8_t> mask;

  MCO_INLINE Strip(const Row<Op>& row, Totals<Op>& totals, uint64_t column)
      : row_(row),
        totals_(totals),
        column_(column),
        inside_(kIsLong ? kCount : PieceLength(column, row.length, kCount)) {}

  template <typename T>
  MCO_INLINE void Load(const LocalTensor<float>& target, Operand<T> source) {
    LoadAt(target, reinterpret_cast<const T*>(source.address), row_.start + column_, row_.tensor_end);
  }

  template <typename T, uint32_t kPlace>
  MCO_INLINE void Load(const LocalTensor<float>& target, View<T, kPlace> source, uint32_t part = 0) {
    const Cursor& cursor = row_.cursors[kPlace];
    const auto* const elements = reinterpret_cast<const typename View<T, kPlace>::Stored*>(source.address);
    row_.sources[kPlace] = {source.address, sizeof(T)};
    if (__builtin_expect(cursor.place.has_columns, true)) {
      return LoadAt(target, elements, cursor.start + part * row_.length + column_, cursor.place.count);
    }
    mco::compute::Map(target.Data(), kCount, mco::compute::Identity(), static_cast<float>(elements[cursor.start]));
  }

  template <typename T>
  MCO_INLINE void Store(Operand<T> target, const LocalTensor<float>& source) {
    StoreAt(reinterpret_cast<T*>(target.address), row_.start + column_, row_.own_end, source);
  }

  template <typename T, uint32_t kPlace>
  MCO_INLINE void Store(View<T, kPlace> target, const LocalTensor<float>& source, uint32_t part = 0) {
    const Cursor& cursor = row_.cursors[kPlace];
    const uint64_t at = cursor.start + part * row_.length + column_;
    const uint64_t end = cursor.place.parts == 1 ? row_.own_end : at + inside_;
    StoreAt(reinterpret_cast<typename View<T, kPlace>::Stored*>(target.address), at, end, source);
  }

  template <typename T, uint32_t kPlace>
  MCO_INLINE void Store(GradientView<T, kPlace> target, const LocalTensor<float>& source, uint32_t part = 0) {
    const Placement& place = row_.cursors[kPlace].place;
    if (place.spread == Spread::kNone) return Store(View<T, kPlace>(target.address), source, part);
    if (place.spread == Spread::kOneRow) return AddToColumns(place.slot + part, source);
    if (row_.is_replay) return;
    Read({row_.terms + TermsAt(place, *row_.tiling, part, row_.number) + column_, kCount}, source.Data());
  }

  MCO_INLINE void Columns(const LocalTensor<float>& target) {
    mco::compute::Generate(target.Data(), kCount, [&](size_t at) {
      return AsFloats<int32_t>(mco::simd::LaneIndices<int32_t>() + static_cast<int32_t>(column_ + at));
    });
  }

  template <typename T>
  MCO_INLINE LocalTensor<float> Shared(uint32_t i, Operand<T> source) {
    const T* const elements = reinterpret_cast<const T*>(source.address) + column_;
    if (inside_ == kCount) {
      Read(shared[i], elements);
    } else {
      if (!row_.has_shared_end[i]) WidenPart(row_.shared_ends[i], elements, inside_);
      row_.has_shared_end[i] = true;
      Read(shared[i], row_.shared_ends[i]);
    }
    return shared[i];
  }

  MCO_INLINE void Sum(uint32_t value, const LocalTensor<float>& source) { Reduce(totals_.sums, value, source); }
  MCO_INLINE void Max(uint32_t value, const LocalTensor<float>& source) { Reduce(totals_.maxima, value, source); }
  MCO_INLINE void Min(uint32_t value, const LocalTensor<float>& source) { Reduce(totals_.minima, value, source); }

  MCO_INLINE void Broadcast(const LocalTensor<float>& target, uint32_t value) {
    mco::compute::Map(target.Data(), kCount, mco::compute::Identity(), row_.values[value]);
  }

  MCO_INLINE void AddToColumns(uint32_t i, const LocalTensor<float>& source) {
    if (row_.is_replay) return;
    const LocalTensor<float> sums(row_.column_sums + i * row_.padded_length + column_, kCount);
    Add(sums, sums, source, kCount);
  }

  template <typename T>
  static MCO_INLINE void Read(const LocalTensor<float>& target, const T* elements) {
    ReadAsFloats(target.Data(), elements, kCount);
  }

 private:
  static constexpr bool kIsLong = kCount == kLong;
  static constexpr size_t kPrefetchedBytes = 1024;

  // A short strip may read, and write, as far as `end`.
  template <typename T>
  MCO_INLINE void LoadAt(const LocalTensor<float>& target, const T* tensor, uint64_t start, uint64_t end) {
    const T* const elements = tensor + start;
    if (kIsLong || start + kCount <= end) {
      for (size_t byte = 0; byte < kCount * sizeof(T); byte += 64) {
        __builtin_prefetch(reinterpret_cast<const char*>(elements) + byte + kPrefetchedBytes);
      }
      return Read(target, elements);
    }
    float part[kShort];
    WidenPart(part, elements, inside_);
    Read(target, part);
  }

  template <typename T>
  MCO_INLINE void StoreAt(T* tensor, uint64_t start, uint64_t end, const LocalTensor<float>& source) {
    if (row_.is_replay) return;
    T* const elements = tensor + start;
    const uintptr_t alignment = reinterpret_cast<uintptr_t>(tensor) | row_.length * sizeof(T);
    typename mco::Element<T>::Stored stored[kCount / kLanes];
    ForEachVector(kCount, [&](size_t at) { stored[at / kLanes] = AsStored<T>(Lanes(source.Data(), at)); });
    if (sizeof(T) > 1 && row_.streams && alignment % 16 == 0) {
      ForEachVector(kCount, [&](size_t at) { Stream(elements, at, stored[at / kLanes]); });
    } else if (kIsLong || start + kCount <= end) {  // what passes the row's end is overwritten
      ForEachVector(kCount, [&](size_t at) { mco::simd::Store(elements + at, stored[at / kLanes]); });
    } else {
      T part[kCount];
      ForEachVector(kCount, [&](size_t at) { mco::simd::Store(part + at, stored[at / kLanes]); });
      std::memcpy(elements, part, inside_ * sizeof(T));
    }
  }

  // In pieces of 16 bytes, since large arrays are seldom aligned to more.
  template <typename T, typename Stored>
  MCO_INLINE void Stream(T* elements, size_t at, Stored stored) const {
    constexpr size_t kBytes = sizeof(Stored) < 16 ? sizeof(Stored) : 16, kPerPiece = kBytes / sizeof(T);
    typedef uint32_t Piece __attribute__((vector_size(kBytes)));
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kLanes; lane += kPerPiece) {
      const Piece piece = mco::simd::Load<Piece>(reinterpret_cast<const T*>(&stored) + lane);
      if (at + lane < inside_) mco::simd::StoreStreaming(elements + at + lane, piece);
    }
  }

  template <Reduction kReduction, uint32_t kValues>
  MCO_INLINE void Reduce(Accumulators<kReduction, kValues>& totals, uint32_t value, const LocalTensor<float>& source) {
    const auto vector = [&](size_t number) {
      const Floats lanes = Lanes(source.Data(), number * kLanes);
      if (kIsLong) return lanes;
      const auto is_inside = mco::simd::LaneIndices<int32_t>() < static_cast<int32_t>(inside_ - number * kLanes);
      return is_inside ? lanes : mco::simd::Splat(kIdentityOf<kReduction>);
    };
    Floats all = vector(0);
    if constexpr (kCount > kLanes) all = Combine<kReduction>(all, vector(1));
    if constexpr (kIsLong) all = Combine<kReduction>(all, Combine<kReduction>(vector(2), vector(3)));
    totals.lanes[value] = Combine<kReduction>(totals.lanes[value], all);
    totals.is_used[value] = true;
  }

  const Row<Op>& row_;
  Totals<Op>& totals_;
  const uint64_t column_;
  const uint32_t inside_;  // how many of the elements lie in the row
};

}  // namespace kernels::strips
