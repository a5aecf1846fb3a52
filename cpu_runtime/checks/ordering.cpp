// Happens-before within a core: flags and barriers between its pipes.
#include <algorithm>

#include "checks/device.h"

namespace mco::checks {
namespace {

constexpr uintptr_t kUnitBytes = 512;

std::optional<Core::Flag>& FlagOf(Place place, Pipe from, Pipe to, int id) {
  if (id < 0 || id >= kEventIdCount || from == Pipe::kAll || to == Pipe::kAll) {
    Report(place, Kind::kLimit, "Take the id from FetchEventID",
           "the event id is %d, and must be 0 to 7, between two pipes", id);
  }
  return CurrentCore().flags[Index(from)][Index(to)][id];
}

}  // namespace

Clock Core::Signal(Pipe pipe) {
  // The scalar pipe hands out every instruction, so what it has waited for has finished before they start.
  Clock signal = known[Index(pipe)];
  Join(signal, known[Index(Pipe::kScalar)]);
  if (pipe != Pipe::kScalar) signal[Index(Pipe::kScalar)] = known[Index(pipe)][Index(Pipe::kScalar)];
  known[Index(pipe)] = signal;
  signal[Index(pipe)] = issued[Index(pipe)];
  return signal;
}

void Core::Wait(Pipe pipe, const Clock& signal) { Join(known[Index(pipe)], signal); }

void Core::Drain(Pipe pipe, Pipe waiter) {
  if (pipe == Pipe::kAll) {
    known.fill(issued);
  } else {
    Wait(waiter, Signal(pipe));
  }
}

Access Core::Issue(const char* name, Pipe pipe, Place place) {
  if (++instruction_count_ > device.instruction_budget) {
    Report(place, Kind::kHang, "Check the loop's condition. To wait for another core, use SyncAll or IBWait",
           "the block is still running after %llu instructions",
           static_cast<unsigned long long>(device.instruction_budget));
  }
  if (device.twin_writes.has_suspicions()) device.twin_writes.Settle(device.findings);
  Signal(pipe);
  device.last_place = place;
  return {name, place, ++issued[Index(pipe)], number, epoch, pipe};
}

void Core::RequireNothingPending() {
  RequireNoFlagSet();
  device.loans.EndAll(number, device.last_place);
  for (const auto& [address, unit] : units) {
    if (!unit.is_full) continue;
    ReportAndGoOn(unit.place, Kind::kHang, "Read all of it with a Fixpipe whose unitFlag is 3",
                  "Mmad's unitFlag leaves %s marked as full, so the next kernel's Mmad waits for ever",
                  Describe(*memories[Space::kL0C], address, address + kUnitBytes).c_str());
    break;
  }
  for (const auto& [id, place] : own_flags) {
    if (reserved_flags.count(id) == 0) continue;
    ReportAndGoOn(place, Kind::kHang, "Take another id",
                  "CrossCoreSetFlag sets id %u, which %s in this kernel uses too", id, reserved_flags[id]);
  }
  if (first_barrier.name && device.group.size() == 1 &&
      !has_barriers.for_key.value_or(has_barriers.by_default.value_or(true))) {
    ReportAndGoOn(first_barrier.place, Kind::kHang,
                  kind == CoreKind::kCube ? "Declare KERNEL_TYPE_MIX_AIC_1_0"
                                          : "Declare KERNEL_TYPE_MIX_AIV_1_0, as KERNEL_WITH_SYNC_ALL() does",
                  "%s needs the hardware's scheduler, which is off for a kernel of type AIV_ONLY or AIC_ONLY",
                  first_barrier.name);
  }
}

void Core::RequireNoFlagSet() {
  for (int at = 0; at < kPipeCount * kPipeCount * kEventIdCount; ++at) {
    const int from = at / kEventIdCount / kPipeCount, to = at / kEventIdCount % kPipeCount, id = at % kEventIdCount;
    if (!flags[from][to][id]) continue;
    ReportAndGoOn(flags[from][to][id]->place, Kind::kHang, "Pair each SetFlag with a WaitFlag",
                  "SetFlag leaves %s id %d set when the kernel ends, which upsets the next kernel",
                  EventName(Pipe(from), Pipe(to)).c_str(), id);
    flags[from][to][id].reset();
  }
  for (const Queue& queue : queues) {
    for (const Queue::Slot& slot : queue.slots) {
      if (slot.state != Queue::Slot::kEnqueued || queue.producer == queue.consumer) continue;
      ReportAndGoOn(slot.since, Kind::kHang, "Pair each EnQue with a DeQue",
                    "EnQue leaves a flag set when the kernel ends, which upsets the next kernel");
    }
  }
}

void SetFlag(Place place, Pipe from, Pipe to, int id) {
  std::optional<Core::Flag>& flag = FlagOf(place, from, to, id);
  if (flag) {
    ReportAndGoOn(place, Kind::kHang, "Wait for it first, or take another id from AllocEventID",
                  "SetFlag sets %s id %d, which is still set from %s, so one of the two waits may never end",
                  EventName(from, to).c_str(), id, Mention(flag->place, place).c_str());
  }
  flag = {CurrentCore().Signal(from), place};
}

void WaitFlag(Place place, Pipe from, Pipe to, int id) {
  std::optional<Core::Flag>& flag = FlagOf(place, from, to, id);
  if (!flag) {
    ReportAndGoOn(place, Kind::kHang, "Call SetFlag first, with the same event and id",
                  "WaitFlag waits for ever, since nothing has set %s id %d", EventName(from, to).c_str(), id);
  }
  CurrentCore().Wait(to, flag ? flag->signal : CurrentCore().Signal(from));
  flag.reset();
}

void PipeBarrier(Place place, Pipe pipe) {
  Core& core = CurrentCore();
  if (pipe == Pipe::kScalar) {
    ReportAndGoOn(place, Kind::kUnsupported, "The scalar pipe keeps its order by itself",
                  "PipeBarrier does not take PIPE_S");
  }
  core.Drain(pipe, pipe);
}

Clock SignalOf(Pipe pipe) { return CurrentCore().Signal(pipe); }

void WaitFor(Pipe pipe, const Clock& signal) { CurrentCore().Wait(pipe, signal); }

void AwaitUnits(Place place, const char* name, Pipe pipe, const void* address, size_t bytes) {
  Core& core = CurrentCore();
  const auto begin = reinterpret_cast<uintptr_t>(address);
  for (uintptr_t at = begin / kUnitBytes * kUnitBytes; at < begin + bytes; at += kUnitBytes) {
    Core::Unit& unit = core.units[at];
    core.Wait(pipe, unit.signal);
    if (unit.is_full == (pipe == Pipe::kFix)) continue;
    const std::string where = core.Describe(*core.memories[Space::kL0C], at, at + kUnitBytes);
    if (unit.is_full) {
      ReportAndGoOn(place, Kind::kHang, "Pass 2 to all but the last Mmad of a sum, and 3 to its Fixpipe",
                    "%s waits for ever, since the unitFlag of Mmad at %s has marked %s as full", name,
                    Mention(unit.place, place).c_str(), where.c_str());
    } else {
      ReportAndGoOn(place, Kind::kHang, "Pass 3 to the last Mmad of a sum, and give both the same area",
                    "%s waits for ever, since no Mmad's unitFlag has marked %s as full", name, where.c_str());
    }
    core.Drain(unit.is_full ? Pipe::kFix : Pipe::kMatrix, pipe);
    unit.is_full = !unit.is_full;
  }
}

void FlipUnits(Place place, Pipe pipe, const void* address, size_t bytes) {
  Core& core = CurrentCore();
  const Core::Unit flipped{pipe == Pipe::kMatrix, core.Signal(pipe), place};
  const auto begin = reinterpret_cast<uintptr_t>(address);
  for (uintptr_t at = begin / kUnitBytes * kUnitBytes; at < begin + bytes; at += kUnitBytes) core.units[at] = flipped;
}

void ClearUnits() { CurrentCore().units.clear(); }

}  // namespace mco::checks
