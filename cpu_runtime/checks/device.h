// The state of one checked launch: the device, and each of its cores.
#pragma once

#include <optional>
#include <set>

#include "checks/findings.h"
#include "checks/history.h"
#include "checks/loans.h"
#include "checks/memory.h"
#include "checks/trace.h"
#include "checks/twin_writes.h"
#include "machine/block.h"
#include "machine/soc.h"

namespace mco::checks {

// What is known to have finished of one core.
struct Progress {
  Clock clock = {};
  uint32_t epochs = 0;  // for its scalar accesses
};
using Knowledge = std::map<uint32_t, Progress>;  // by core

class Core;

struct Device {
  const Soc& soc;
  bool strict;  // without the waits that the vendor's compiler adds
  Memory& memory;
  Findings& findings;
  uint64_t instruction_budget;  // for each block
  Trace* trace;
  Group group;
  History global = {};
  // A scalar write takes its whole cache line. The line's start maps to the write, whose epoch is that of its flush.
  std::map<uintptr_t, Access> scalar_lines = {};
  std::map<uint64_t, Knowledge> meetings = {};
  struct SetFlag {
    Place place;
    uint32_t setter, id, waiters_to_come;
  };
  std::map<uint64_t, SetFlag> cross_core_flags = {};  // by meeting, until all have waited for them
  std::map<uint32_t, Core*> matmul_servers = {};      // by block
  uint64_t message_count = 0;
  std::set<std::string> warnings = {};
  std::set<std::pair<const char*, const char*>> supported = {};  // instructions with types, once looked up
  Place last_place = {};
  Loans loans = {};
  TwinWrites twin_writes = {};

  void Warn(const Access& access, const std::string& text);
  std::string NameOf(uint32_t core) const { return CoreName(group, core); }
  // When every block has ended.
  void RequireNoCrossCoreFlagSet();
};

struct Queue {
  struct Slot {
    Buffer* buffer;
    Clock signal = {};  // what the next to take it waits for
    enum { kFree, kHeld, kEnqueued } state = kFree;
    Place since = {};
  };
  Pipe producer, consumer;
  std::vector<Slot> slots;
  uint64_t with_events = 0;  // a bit for each slot that holds an event id, as it does from its first use on
};

class Core {
 public:
  Core(Device& device, const PerSpace<Buffer*>& memories, uint32_t number)
      : device(device), memories(memories), number(number), kind(device.group.KindOf(number)) {}

  // All that `pipe` has been given so far, and all that it waits for.
  Clock Signal(Pipe pipe);
  void Wait(Pipe pipe, const Clock& signal);
  // `waiter` waits for all that `pipe` has been given. With kAll, every pipe waits for every other.
  void Drain(Pipe pipe, Pipe waiter);
  Access Issue(const char* name, Pipe pipe, Place place);

  // Checks an access against the operand's buffer, and against earlier accesses.
  void Touch(const Access& access, const Operand& operand, size_t bytes);
  // Returns only if the bytes can be touched safely. False after a finding that fails the run.
  bool RequireInside(const Access& access, const Operand& operand, size_t bytes) const;
  // When the block has ended.
  void RequireNothingPending();
  // Then too, and at TPipe::Reset.
  void RequireNoFlagSet();
  // Whether an access of another core is known to have finished.
  bool HasFinished(const Access& other) const;

  // "UB bytes 0..4096", or "bytes 0..4096 of y".
  std::string Describe(const Buffer& buffer, uintptr_t begin, uintptr_t end) const;

  Device& device;
  const PerSpace<Buffer*> memories;     // each whole, or null where this kind of core has none
  std::set<uintptr_t> unflushed_lines;  // of its scalar writes, so that a flush visits no others
  const uint32_t number;
  const CoreKind kind;

  Clock issued = {};
  std::array<Clock, kPipeCount> known = {};  // to each pipe
  Knowledge others;
  uint32_t epoch = 0;
  struct Flag {
    Clock signal;
    Place place;
  };
  std::optional<Flag> flags[kPipeCount][kPipeCount][kEventIdCount];

  // The device's compiler reads the kernel's type wherever it stands, so it is judged when the block has ended.
  struct {
    std::optional<bool> by_default, for_key;
  } has_barriers;
  Access first_barrier;
  std::vector<uint32_t> channels_at_end;  // on which it lets its cube core go
  // The cross-core flags that the Matmul API and SyncAll keep for themselves, and those that the kernel sets.
  std::map<uint32_t, const char*> reserved_flags;
  std::map<uint32_t, Place> own_flags;

  // unitFlag's bit for each piece of L0C, by its address.
  struct Unit {
    bool is_full;
    Clock signal;
    Place place;
  };
  std::map<uintptr_t, Unit> units;

  History local;
  std::deque<Buffer> buffers;
  std::deque<Queue> queues;
  PerSpace<size_t> used_bytes;
  PerSpace<bool> is_managed_by_hand;
  Place pipe_destroyed = {};  // its buffers last until another TPipe makes one

  // The instruction that is being described.
  struct Touched {
    const char* operand;
    const Buffer* buffer;
    uintptr_t begin, end;
    int repeat;
    bool accumulates;
  };
  struct {
    Access access;
    Overlap overlap;
    std::vector<Touched> reads, writes;
    uintptr_t lowest[2], highest[2];  // of the reads, and of the writes
    Trace::Work work;
    bool is_skipped;  // it is for the other kind of core
  } current = {};

 private:
  bool IsOrdered(const Access& earlier, const Access& access);
  void CheckCacheLines(const Access& access, const Buffer& buffer, uintptr_t begin, uintptr_t end);
  void ReportRace(const Access& access, const Access& earlier, const Buffer& buffer, uintptr_t begin, uintptr_t end);
  bool ReportUseAfterFree(const Access& access, const Operand& operand, size_t bytes) const;
  bool ReportOutOfBounds(const Access& access, const Operand& operand, size_t bytes) const;
  bool IsInCore(Space space, const void* address, size_t bytes) const;

  uint64_t instruction_count_ = 0;
};

inline Core& CurrentCore() { return *CurrentBlock().checker; }

inline void Join(Clock& own, const Clock& other) {
  for (int pipe = 0; pipe < kPipeCount; ++pipe) own[pipe] = std::max(own[pipe], other[pipe]);
}

std::string EventName(Pipe from, Pipe to);
// "line 33", or with its file if that is not the file of `here`. In a helper, "line 33 (copies.h:20)".
std::string Mention(Place place, Place here);

constexpr uint32_t kNotFlushed = UINT32_MAX;
constexpr uintptr_t kCacheLineBytes = 64;

}  // namespace mco::checks
