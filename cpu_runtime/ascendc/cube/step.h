// One instruction of a cube core: its rules, and the bytes that it touches. Only this folder's .cpp files use it.
#pragma once

#include <vector>

#include "ascendc/basic/cube_copies.h"
#include "base/multiples.h"

namespace mco::cube {

// A fractal is 16 rows of one block each. In L0C its rows are 16 sums.
constexpr size_t kBlockBytes = 32, kFractalRows = 16, kFractalBytes = 512, kSumBytes = 4, kSumRowBytes = 64;

constexpr size_t PerBlock(Type type) { return kBlockBytes * 8 / type.bits; }
constexpr size_t BytesIn(Type type, size_t count) { return CountPieces(count * type.bits, 8); }
constexpr bool IsInteger(Type type) { return type.number >= Number::kInt4; }

// For the estimate of a load: a byte takes twice as long to reach L0B.
constexpr size_t SlownessOf(Space target) { return target == Space::kL0B ? 2 : 1; }

inline const char* MemoryOf(const Tensor& tensor) {
  return tensor.is_global ? "global memory" : InfoOf(tensor.space).name;
}

// Garbage moves as data does, so each move runs on the data, and on the checked backend again on its shadow.
struct Plane {
  ptrdiff_t distance = 0;

  bool is_shadow() const { return distance != 0; }
  uint8_t* Of(const uint8_t* data) const {
    return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(data) + distance);
  }
  uint8_t* Of(const Tensor& tensor) const { return Of(tensor.data); }
};

template <typename Move>
void OnEachPlane(Move move) {
  move(Plane());
#ifdef MCO_CHECKED
  move(Plane{checks::shadow_distance});
#endif
}

inline const uint8_t* GarbageOf([[maybe_unused]] const uint8_t* data) {
#ifdef MCO_CHECKED
  return checks::Shadow(data);
#else
  return nullptr;
#endif
}

// `count` pieces that start `pitch` bytes apart.
struct Pieces {
  size_t offset, bytes, count = 1, pitch = 0;
};

class Step {
 public:
  // With a type, the SoC's table is asked for the call.
  Step(Use use, [[maybe_unused]] Pipe pipe, [[maybe_unused]] const char* type = nullptr)
      : use_(use)
#ifdef MCO_CHECKED
        ,
        instruction_(use.name, type, pipe, use.site, checks::Overlap::kAllowed)
#endif
  {
  }

  // A limit of the device alone.
  void Expect([[maybe_unused]] const char* what, [[maybe_unused]] int64_t value, [[maybe_unused]] int64_t least,
              [[maybe_unused]] int64_t most) const {
#ifdef MCO_CHECKED
    instruction_.ExpectWithin(what, value, least, most);
#endif
  }

  // By default, as its memory asks.
  void ExpectAligned([[maybe_unused]] const Tensor& tensor, [[maybe_unused]] size_t bytes = 0) const {
#ifdef MCO_CHECKED
    if (bytes == 0) bytes = tensor.is_global ? 1 : InfoOf(tensor.space).alignment;
    instruction_.RequireAligned({tensor.name, tensor.data, tensor.origin}, bytes);
#endif
  }

  void Read(const Tensor& tensor, Pieces pieces) { Touch(tensor, pieces, false); }
  void Write(const Tensor& tensor, Pieces pieces) { Touch(tensor, pieces, true); }

  // For the estimate.
  void Process([[maybe_unused]] size_t count, [[maybe_unused]] size_t element_bytes, [[maybe_unused]] size_t rows = 0) {
#ifdef MCO_CHECKED
    instruction_.Process(count, element_bytes, rows);
#endif
  }

  // Each of its steps takes a cycle.
  void Multiply(Type type, size_t m, size_t n, size_t k, bool is_hf32) {
    const size_t depth = type.number == Number::kFloat ? (is_hf32 ? 8 : 4) : PerBlock(type);
    Process(
        CountPieces(m, kFractalRows) * CountPieces(n, kFractalRows) * CountPieces(RoundUp(k, PerBlock(type)), depth),
        1);
  }

  void KeepOrder() {
#ifdef MCO_CHECKED
    instruction_.KeepOrder();
#endif
  }

 private:
  void Touch(const Tensor& tensor, Pieces pieces, [[maybe_unused]] bool writes) {
    if (pieces.count == 0 || pieces.bytes == 0) return;
    if (pieces.pitch <= pieces.bytes) pieces = {pieces.offset, (pieces.count - 1) * pieces.pitch + pieces.bytes};
#ifdef MCO_CHECKED
    for (size_t at = 0; at < pieces.count; ++at) {
      const checks::Operand operand{tensor.name, tensor.data + pieces.offset + at * pieces.pitch, tensor.origin};
      if (writes) {
        instruction_.Write(operand, pieces.bytes);
      } else {
        instruction_.Read(operand, pieces.bytes);
      }
    }
#else
    if (tensor.is_global) return;
    const LocalMemory memory = CurrentBlock().memories[tensor.space];
    const size_t start = tensor.data + pieces.offset - memory.data;
    if (start <= memory.bytes && (pieces.count - 1) * pieces.pitch + pieces.bytes <= memory.bytes - start) return;
    Report(use_.site, Kind::kOutOfBounds, "The checked backend says more", "%s takes %s past the end of %s", use_.name,
           tensor.name, MemoryOf(tensor));
#endif
  }

  [[maybe_unused]] Use use_;
#ifdef MCO_CHECKED
  checks::Instruction instruction_;
#endif
};

[[noreturn]] inline void RefuseRoute(Use use, const Tensor& dst, const Tensor& src, const char* fix) {
  Report(use.site, Kind::kUnsupported, fix, "%s has no way from %s to %s", use.name, MemoryOf(src), MemoryOf(dst));
}

// Kept between calls, for each purpose. A call never waits for another core while it uses one.
template <int kPurpose>
uint8_t* Scratch(size_t bytes) {
  static thread_local std::vector<uint8_t> room;
  if (room.size() < bytes) room.resize(bytes);
  return room.data();
}

}  // namespace mco::cube
