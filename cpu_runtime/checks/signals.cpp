// Happens-before between cores: barriers, cross-core flags, and the messages of the Matmul API.
#include <algorithm>
#include <utility>

#include "checks/device.h"

namespace mco::checks {
namespace {

constexpr size_t kHighestFlagCount = 15;
constexpr uint64_t kFirstMessage = uint64_t{1} << 31;  // between the meetings of flags and those of channels

void Learn(Knowledge& own, const Knowledge& other) {
  for (const auto& [number, progress] : other) {
    Progress& known = own[number];
    Join(known.clock, progress.clock);
    known.epochs = std::max(known.epochs, progress.epochs);
  }
}

}  // namespace

void Arrive(const char* name, Place place, uint64_t meeting, Pipe after) {
  Core& core = CurrentCore();
  core.device.twin_writes.SettleLines(core);
  const bool is_hardware = HasWord("SyncAll CrossCoreSetFlag", name);
  if (is_hardware && !core.first_barrier.name) core.first_barrier = {name, place};
  // Only a signal that follows every pipe holds the core up.
  const Pipe pipe = after == Pipe::kAll ? Pipe::kScalar : after;
  if (after == Pipe::kAll) core.Drain(after, pipe);
  {
    const Instruction instruction(name, is_hardware ? "" : nullptr, pipe, place);
    core.current.work.meeting = meeting;
  }
  Progress& own = core.others[core.number];
  Join(own.clock, core.Signal(pipe));
  own.epochs = ++core.epoch;
  Learn(core.device.meetings[meeting], core.others);
  core.others.erase(core.number);  // a signal on another pipe says nothing of this one
}

void Depart(Place place, uint64_t meeting) {
  Core& core = CurrentCore();
  const Instruction instruction("Wait", nullptr, Pipe::kScalar, place);
  core.current.work.meeting = -static_cast<int64_t>(meeting);
  Learn(core.others, core.device.meetings[meeting]);
  // An answer to its own signal also tells the core that what came before that has finished.
  core.Wait(Pipe::kScalar, core.others[core.number].clock);
}

void RequireAllRunning(const char* name, Place place) {
  const Device& device = CurrentCore().device;
  const bool has_cube_cores = device.group.cube_cores > 0;
  const uint32_t cores = has_cube_cores ? device.soc.cube_cores : device.soc.vector_cores;
  if (CurrentBlock().count <= cores) return;
  Report(place, Kind::kHang,
         has_cube_cores ? "Launch no more blocks than GetCoreNumAic gives"
                        : "Launch no more blocks than GetCoreNumAiv gives",
         "%s needs all %u blocks to run at once, and %s has %u cores", name, CurrentBlock().count, device.soc.name,
         cores);
}

void SetCrossCoreFlag(Place place, int mode, Pipe after, uint32_t id, PostedFlag posted) {
  Core& core = CurrentCore();
  const Group group = core.device.group;
  if (mode == 0) RequireAllRunning("CrossCoreSetFlag", place);
  if (after == Pipe::kScalar || after == Pipe::kAll) {
    ReportAndGoOn(place, Kind::kUnsupported, "Name the pipe whose work the waiting core needs",
                  "CrossCoreSetFlag does not take PIPE_S or PIPE_ALL");
  }
  if (!HasPipe(core.kind, after)) {
    ReportAndGoOn(place, Kind::kUnsupported,
                  "A cube core's results leave on PIPE_FIX, and a vector core's on PIPE_MTE3",
                  "CrossCoreSetFlag got PIPE_%s, which a %s core does not have", kPipeNames[Index(after)].in_ascend_c,
                  NameOf(core.kind));
    after = Pipe::kAll;
  }
  if (posted.highest_count > kHighestFlagCount) {
    ReportAndGoOn(
        place, Kind::kHang, "Have the waiting core answer on another id, and wait for that in between",
        "CrossCoreSetFlag can set id %u more than %zu times before it is waited for, which overflows its counter", id,
        kHighestFlagCount);
  }
  const uint32_t peers = group.CountOf(core.kind);
  const uint32_t waiters = mode == 0 ? peers * CurrentBlock().count : mode == 1 ? peers : group.size() - peers;
  core.device.cross_core_flags.insert({posted.meeting, {place, core.number, id, waiters}});
  core.own_flags.insert({id, place});
  Arrive("CrossCoreSetFlag", place, posted.meeting, after);
}

void TakeCrossCoreFlag(Place place, uint64_t meeting) {
  Depart(place, meeting);
  Device& device = CurrentCore().device;
  if (--device.cross_core_flags.at(meeting).waiters_to_come > 0) return;
  device.cross_core_flags.erase(meeting);
  device.meetings.erase(meeting);
}

void ReserveCrossCoreFlags(const char* owner, uint32_t first, uint32_t count) {
  for (uint32_t id = first; id < first + count; ++id) CurrentCore().reserved_flags[id] = owner;
}

void Device::RequireNoCrossCoreFlagSet() {
  for (const auto& [meeting, flag] : std::exchange(cross_core_flags, {})) {
    findings.Add(
        MakeFinding(flag.place, Kind::kHang, "Pair it with a CrossCoreWaitFlag on each core that it reaches",
                    "CrossCoreSetFlag leaves id %u set when the kernel ends, which upsets the next kernel [%s]",
                    flag.id, NameOf(flag.setter).c_str()));
  }
}

void StartServing() { CurrentCore().device.matmul_servers[CurrentBlock().index] = &CurrentCore(); }

void PostAtEnd(uint32_t channel) { CurrentCore().channels_at_end.push_back(channel); }

Request::Request(Place place) : place_(place), client_(&CurrentCore()) {
  Device& device = client_->device;
  if (client_->channels_at_end.empty()) {
    Report(place, Kind::kHang, "Call REGIST_MATMUL_OBJ first", "Matmul waits for ever, since no cube core serves it");
  }
  const uint64_t meeting = kFirstMessage + device.message_count++;
  Arrive("Matmul's request", place, meeting, Pipe::kMte3);
  CurrentBlock().checker = device.matmul_servers.at(CurrentBlock().index);
  Depart(place, meeting);
  device.meetings.erase(meeting);
}

Request::~Request() { CurrentBlock().checker = client_; }

uint64_t Request::Answer() {
  const uint64_t meeting = kFirstMessage + client_->device.message_count++;
  Arrive("Matmul's answer", place_, meeting, Pipe::kFix);
  return meeting;
}

void DeclareKernelType(bool is_for_key, bool has_barriers) {
  auto& declared = CurrentCore().has_barriers;
  (is_for_key ? declared.for_key : declared.by_default) = has_barriers;
}

// The flags are never raised here, so they are zero at each later use too.
void UseFlags(const char* name, Place place, const Operand& global, const Operand& local, size_t bytes) {
  constexpr size_t kFlagBytes = 32;
  const char* const fix = "Pass zeros from the host, or have every block clear all of it first";
  Core& core = CurrentCore();
  Access access{name, place};
  access.writes = true;
  core.RequireInside(access, global, bytes);
  core.RequireInside(access, local, bytes);
  if (local.origin.is_read_only) ReportWriteToTile(place, name + std::string(" writes"));
  MarkGarbage(local.address, bytes, true);
  for (size_t at = 0; at < bytes; at += kFlagBytes) {
    const uint8_t* const flag = static_cast<const uint8_t*>(global.address) + at;
    const auto begin = reinterpret_cast<uintptr_t>(flag), end = begin + kFlagBytes;
    if (!IsZero(flag, kFlagBytes)) {
      ReportAndGoOn(place, Kind::kUninitialised, fix, "%s keeps a flag in %s, which are not zero", name,
                    core.Describe(*global.origin.buffer, begin, end).c_str());
    }
    const Access* unfinished = nullptr;
    bool is_cleared = false;
    core.device.global.ForEachWrite(begin, end, [&](const Access& write) {
      if (write.core != core.number && !core.HasFinished(write)) {
        unfinished = &write;
      } else {
        is_cleared |= write.writes_zeros;
      }
    });
    if (unfinished && !is_cleared) {
      ReportAndGoOn(place, Kind::kRace, fix, "%s keeps a flag in %s, which %s at %s, in %s, may not have cleared yet",
                    name, core.Describe(*global.origin.buffer, begin, end).c_str(), unfinished->name,
                    Mention(unfinished->place, place).c_str(), core.device.NameOf(unfinished->core).c_str());
    }
  }
}

}  // namespace mco::checks
