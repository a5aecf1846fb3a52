// What kernels call on the checked backend. Each function reports a finding before the fault can do any harm.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "machine/positions.h"

namespace mco::checks {

// Like Report, for a fault that is safe to carry out. It returns if the finding is waived, or if all of a run's
// findings are wanted. The result says whether the finding fails the run.
MCO_EXPORT bool ReportAndGoOn(Place place, Kind kind, const char* fix, const char* format, ...)
    __attribute__((format(printf, 4, 5), cold));

// The same number whenever the same chain of calls is running.
MCO_EXPORT uint32_t NumberCallers();

// For each pipe, the last of its instructions that is known to have finished.
using Clock = std::array<uint64_t, kPipeCount>;

struct Buffer;
struct Queue;

// Which buffer a tensor was cut from, and after which AllocTensor.
struct Origin {
  Buffer* buffer = nullptr;
  uint32_t lease = 0;
  bool is_read_only = false;
};

struct Operand {
  const char* name;
  const void* address;
  Origin origin;
};

// Each bit of memory has a shadow this far away, which is 1 while the bit holds garbage.
MCO_EXPORT extern ptrdiff_t shadow_distance;

template <typename T>
T* Shadow(const T* address) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(address) + shadow_distance);
}

MCO_EXPORT bool IsGarbage(const void* address, size_t bytes);
MCO_EXPORT void MarkGarbage(const void* address, size_t bytes, bool is_garbage);

// For certain: garbage is not zero, whatever it holds here.
inline bool IsZero(const void* address, size_t bytes) {
  for (size_t at = 0; at < bytes; ++at) {
    if (static_cast<const uint8_t*>(address)[at] != 0) return false;
  }
  return !IsGarbage(address, bytes);
}

enum class Overlap : uint8_t {
  kForbidden,
  kInPlace,  // in each repeat the same elements or none, and no repeat reads what an earlier one wrote
  kAllowed,
};

// One instruction on one pipe. Construct it, and then name all that it touches.
class MCO_EXPORT Instruction {
 public:
  static constexpr int kAllRepeats = -1;

  // `type` is looked up with the name in the SoC's table, unless it is null.
  Instruction(const char* name, const char* type, Pipe pipe, Place place, Overlap overlap = Overlap::kForbidden);
  ~Instruction();
  Instruction(const Instruction&) = delete;

  void RequireAligned(const Operand& operand, size_t bytes = 32) const;
  // The first ends the run. The second is for a limit of the device alone, past which our own code is still safe.
  void RequireWithin(const char* what, int64_t value, int64_t least, int64_t most) const;
  void ExpectWithin(const char* what, int64_t value, int64_t least, int64_t most) const;
  void RequireDefined(const Operand& operand, size_t bytes) const;
  // `accumulates` is for the one source that may read what earlier repeats wrote.
  void Read(const Operand& operand, size_t bytes, int repeat = kAllRepeats, bool accumulates = false);
  void Write(const Operand& operand, size_t bytes, int repeat = kAllRepeats);
  // A write of nothing but zeros, which needs no order with another such write.
  void Clear(const Operand& operand, size_t bytes);
  // For cost estimates, in elements of this many bytes. A cube core's copies also say in how many rows.
  void Process(size_t count, size_t element_bytes, size_t rows = 0);
  // The hardware ends it before the later instructions of its pipe touch the same bytes.
  void KeepOrder();

  void RequireCast(const char* from, const char* to, int mode) const;
  // That the end of the Unified Buffer is free, since Select and Brcb may take it as scratch.
  void RequireUbScratch() const;
  void Warn(const char* text) const;
};

// That the SoC has a call, and for this type or option.
MCO_EXPORT void RequireSupport(Place place, const char* name, const char* type = "",
                               const char* fix = "Cast to a type that it takes");

// For a call that only the other kind of core carries out.
MCO_EXPORT void SkipOnThisCore(Place place, const char* name);

// What no buffer has of the Unified Buffer.
MCO_EXPORT size_t SpareUbBytes();

MCO_EXPORT void ReadScalar(Place place, const Operand& operand, size_t bytes);
MCO_EXPORT void WriteScalar(Place place, const Operand& operand, size_t bytes);
MCO_EXPORT void ReferToScalar(Place place, const Operand& operand, size_t bytes);
MCO_EXPORT void Peek(Place place, const Operand& operand, size_t bytes);
MCO_EXPORT void ReadVectorResult(Place place, const char* name);
MCO_EXPORT void CleanCache(const void* line_or_null);

MCO_EXPORT void ViewGlobal(Origin& origin, const void* address);
MCO_EXPORT void ViewWholeSpace(Origin& origin, Space space);
MCO_EXPORT void ViewBuffer(Place place, Origin origin, size_t offset, size_t bytes);
MCO_EXPORT void Escape(Place place, Origin origin);
MCO_EXPORT void InitBuffer(Place place, Origin& origin, Space space, uint8_t* data, size_t bytes);
MCO_EXPORT void ResetBuffers(Place place);
MCO_EXPORT void DestroyPipe(Place place);

MCO_EXPORT Queue* InitQueue(Place place, Route route, uint8_t* data, size_t bytes, int count);
MCO_EXPORT void ViewSlot(Origin& origin, Queue* queue, int slot);
MCO_EXPORT void Allocate(Place place, Queue* queue, int slot);
MCO_EXPORT void EnQue(Place place, Queue* queue, int slot, Origin origin, int waiting, int depth);
MCO_EXPORT void DeQue(Place place, Queue* queue, int slot);
MCO_EXPORT void Free(Place place, Queue* queue, int slot, Origin origin);
MCO_EXPORT void FreeEvents(Queue* queue);
MCO_EXPORT void Reroute(Queue* queue, Route route);
// The pool's buffers stay, but their contents and their events are gone.
MCO_EXPORT void ResetPool(uint8_t* data, size_t bytes);

// What aicore_kernels/common/loans.h lends. On cpu it is a view of other memory, so here it is held to what a view
// allows.
enum class Lent : uint8_t { kToRead, kToFill, kAsScratch };

// Returns the origin of the tile's first `bytes`, which stand for `global_bytes` at `global`.
MCO_EXPORT Origin Lend(Place place, Lent purpose, const Operand& tile, size_t bytes, const void* global,
                       size_t global_bytes);
MCO_EXPORT void TakeBack(Place place, const void* tile);

MCO_EXPORT void SetFlag(Place place, Pipe from, Pipe to, int id);
MCO_EXPORT void WaitFlag(Place place, Pipe from, Pipe to, int id);
MCO_EXPORT void PipeBarrier(Place place, Pipe pipe);
// What those do, for a library that keeps its own flags.
MCO_EXPORT Clock SignalOf(Pipe pipe);
MCO_EXPORT void WaitFor(Pipe pipe, const Clock& signal);

// unitFlag on these bytes of L0C. The first goes before the instruction, and the second after one whose flag is 3.
MCO_EXPORT void AwaitUnits(Place place, const char* name, Pipe pipe, const void* address, size_t bytes);
MCO_EXPORT void FlipUnits(Place place, Pipe pipe, const void* address, size_t bytes);
MCO_EXPORT void ClearUnits();

// Between cores. What arrives is all that `after` has been given, and all that the core knows of others.
MCO_EXPORT void Arrive(const char* name, Place place, uint64_t meeting, Pipe after);
MCO_EXPORT void Depart(Place place, uint64_t meeting);
// For a meeting of all blocks.
MCO_EXPORT void RequireAllRunning(const char* name, Place place);
MCO_EXPORT void SetCrossCoreFlag(Place place, int mode, Pipe after, uint32_t id, PostedFlag posted);
MCO_EXPORT void TakeCrossCoreFlag(Place place, uint64_t meeting);
MCO_EXPORT void ReserveCrossCoreFlags(const char* owner, uint32_t first, uint32_t count);

// A cube core that serves the Matmul API waits, and its vector cores issue its instructions.
MCO_EXPORT void StartServing();
MCO_EXPORT void PostAtEnd(uint32_t channel);
class MCO_EXPORT Request {
 public:
  // From here on the instructions are the cube core's, and follow this core's copies out.
  explicit Request(Place place);
  ~Request();
  Request(const Request&) = delete;
  // Returns the meeting at which the vector core learns that they have finished.
  uint64_t Answer();

 private:
  Place place_;
  Core* client_;
};

// The type that is declared for the running tiling key overrides the default.
MCO_EXPORT void DeclareKernelType(bool is_for_key, bool has_barriers);
// The workspaces through which the software barriers pass `bytes` of flags.
MCO_EXPORT void UseFlags(const char* name, Place place, const Operand& global, const Operand& local, size_t bytes);

}  // namespace mco::checks
