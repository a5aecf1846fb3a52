// Bounds and races: what is asked of every access to memory.
#include <algorithm>
#include <cstring>

#include "base/pages.h"
#include "checks/callers.h"
#include "checks/device.h"

namespace mco::checks {
namespace {

constexpr size_t kMostPadding = 31;  // what rounding a copy up to whole blocks can add

bool IsWithin(const void* address, size_t bytes, const uint8_t* data, size_t size) {
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(data);
  return bytes <= size && offset <= size - bytes;
}

std::pair<const uint8_t*, const uint8_t*> PartInside(const Buffer& buffer, const uint8_t* begin, const uint8_t* end) {
  return {std::clamp<const uint8_t*>(buffer.data, begin, end),
          std::clamp<const uint8_t*>(buffer.data + buffer.bytes, begin, end)};
}

bool IsPlainWrite(const Access& access) { return access.writes && !access.is_atomic; }

const char* PipeName(Pipe pipe) { return kPipeNames[Index(pipe)].in_findings; }

// Whether the TQue of some position hands its buffers from the one pipe to the other.
bool HasQueue(Pipe producer, Pipe consumer) {
  for (const PositionInfo& position : positions::kLocal) {
    const Route route = RouteOf(position.from, position.to);
    if (route.producer == producer && route.consumer == consumer) return true;
  }
  return false;
}

}  // namespace

std::string EventName(Pipe from, Pipe to) {
  return std::string("HardEvent::") + kPipeNames[Index(from)].in_ascend_c + "_" + kPipeNames[Index(to)].in_ascend_c;
}

std::string Mention(Place place, Place here) {
  const auto [own, helper] = Locate(place);
  const bool same_file = here.file && std::strcmp(own.file, Locate(here).place.file) == 0;
  const std::string line = (same_file ? "line " : std::string(own.file) + ":") + std::to_string(own.line);
  return helper.file ? line + " (" + (std::strrchr(helper.file, '/') + 1) + ":" + std::to_string(helper.line) + ")"
                     : line;
}

void Device::Warn(const Access& access, const std::string& text) {
  warnings.insert(Mention(access.place, {}) + ": warning: " + access.name + " " + text + "\n");
}

std::string Core::Describe(const Buffer& buffer, uintptr_t begin, uintptr_t end) const {
  const bool is_local = buffer.role == Role::kLocal;
  const auto base = reinterpret_cast<intptr_t>(is_local ? memories[buffer.space]->data : buffer.data);
  const std::string range = std::to_string(intptr_t(begin) - base) + ".." + std::to_string(intptr_t(end) - base);
  return is_local ? InfoOf(buffer.space).short_name + (" bytes " + range) : "bytes " + range + " of " + buffer.name;
}

bool Core::IsInCore(Space space, const void* address, size_t bytes) const {
  return IsWithin(address, bytes, memories[space]->data, memories[space]->bytes);
}

bool Core::ReportUseAfterFree(const Access& access, const Operand& operand, size_t bytes) const {
  Buffer& buffer = *operand.origin.buffer;
  const Finding finding = MakeFinding(access.place, Kind::kUseAfterFree, "Free a tensor after its last use",
                                      "%s got %s, which %s at %s gave up", access.name, operand.name, buffer.ended_by,
                                      Mention(buffer.ended, access.place).c_str());
  if (!IsInCore(buffer.space, operand.address, bytes)) throw FindingError(finding);
  // The tensor's further uses have the same cause.
  if (buffer.reported_lease != operand.origin.lease && !device.findings.Add(finding)) return false;
  buffer.reported_lease = operand.origin.lease;
  if (!access.writes) MarkGarbage(operand.address, bytes, false);
  return true;
}

bool Core::ReportOutOfBounds(const Access& access, const Operand& operand, size_t bytes) const {
  Buffer& buffer = *operand.origin.buffer;
  const bool is_local = buffer.role == Role::kLocal;
  const auto* const begin = static_cast<const uint8_t*>(operand.address);
  const long long offset = begin - buffer.data;
  const std::string name = buffer.made.file ? "the buffer from " + Mention(buffer.made, access.place) : buffer.name;
  const Finding finding = MakeFinding(
      access.place, Kind::kOutOfBounds,
      is_local ? "Give InitBuffer more bytes, or shorten the count" : "Check the offset, and the last tile's length",
      "%s %s %s as bytes %lld..%lld of %s, which has %zu", access.name, access.writes ? "writes" : "reads",
      operand.name, offset, static_cast<long long>(offset + bytes), name.c_str(), buffer.bytes);
  const bool is_near = is_local ? IsInCore(buffer.space, begin, bytes)
                                : IsWithin(begin, bytes, buffer.data - kSlackBytes, buffer.bytes + 2 * kSlackBytes);
  if (!is_near) throw FindingError(finding);
  const bool is_padding =
      !is_local && !access.writes && IsWithin(begin, bytes, buffer.data, buffer.bytes + kMostPadding);
  const bool fails = device.findings.Add(finding, is_padding ? Severity::kWarning : Severity::kError);
  if (!is_local) AddSlack(buffer);
  if (fails && !access.writes) {  // the garbage from outside would be found again wherever it goes
    const auto [first, last] = PartInside(buffer, begin, begin + bytes);
    MarkGarbage(begin, first - begin, false);
    MarkGarbage(last, begin + bytes - last, false);
  }
  return fails;
}

bool Core::RequireInside(const Access& access, const Operand& operand, size_t bytes) const {
  const Buffer* const buffer = operand.origin.buffer;
  if (buffer == nullptr) {
    Report(access.place, Kind::kOutOfBounds, "Call SetGlobalBuffer with one of the kernel's arguments, or InitBuffer",
           "%s got %s, which is in no memory of the device", access.name, operand.name);
  }
  if (operand.origin.lease != buffer->lease) {
    if (ReportUseAfterFree(access, operand, bytes)) return false;
    if (buffer->data == nullptr) return true;  // TPipe::Reset has left it no bounds
  }
  // With no DataCopyPad, a SoC reads a tensor's last block whole. Its allocations are padded.
  const bool may_round_up = !device.soc.capabilities.has_padded_copy && !access.writes && access.pipe == Pipe::kMte2;
  return IsWithin(operand.address, bytes, buffer->data, buffer->bytes + (may_round_up ? kMostPadding : 0)) ||
         !ReportOutOfBounds(access, operand, bytes);
}

void Core::Touch(const Access& access, const Operand& operand, size_t bytes) {
  const auto* first = static_cast<const uint8_t*>(operand.address);
  const uint8_t* last = first + bytes;
  const bool is_inside = RequireInside(access, operand, bytes);
  Buffer& buffer = *operand.origin.buffer;
  // What it touches of others' memory would only add races to the finding.
  if (!is_inside && operand.origin.lease != buffer.lease) return;
  if (!is_inside) std::tie(first, last) = PartInside(buffer, first, last);
  const auto begin = reinterpret_cast<uintptr_t>(first), end = reinterpret_cast<uintptr_t>(last);
  if (access.writes && operand.origin.is_read_only)
    ReportWriteToTile(access.place, access.name + std::string(" writes"));
  if (access.writes && (buffer.role == Role::kInput || buffer.is_written_input)) {
    ReportAndGoOn(access.place, Kind::kWriteToInput, "Write to an output, or to the workspace",
                  "%s writes %s, an input", access.name, Describe(buffer, begin, end).c_str());
    if (buffer.role == Role::kInput) AllowWrites(buffer);
  }
  if (buffer.role == Role::kInput || begin == end) return;
  const bool is_local = buffer.role == Role::kLocal;
  if (!is_local) device.loans.RequireNotLent(access, buffer, begin, end);
  const auto require_order = [&](const Access& earlier, uintptr_t from, uintptr_t to) {
    if (!IsOrdered(earlier, access)) ReportRace(access, earlier, buffer, from, to);
  };
  (is_local ? local : device.global).Record(access, begin, end, require_order);
  if (is_local) return;
  (access.writes ? buffer.written : buffer.read).Add(first - buffer.data, last - buffer.data);
  if (access.writes) {
    device.twin_writes.replaced.ForEachPart(begin, end, [&](const Access& earlier, uintptr_t from, uintptr_t to) {
      if (earlier.core != number && !(earlier.writes_zeros && access.writes_zeros)) require_order(earlier, from, to);
    });
  }
  CheckCacheLines(access, buffer, begin, end);
}

bool Core::HasFinished(const Access& other) const {
  const auto found = others.find(other.core);
  if (found == others.end()) return false;
  const Progress& progress = found->second;
  return other.pipe == Pipe::kScalar ? progress.epochs > other.epoch
                                     : progress.clock[Index(other.pipe)] >= other.serial;
}

bool Core::IsOrdered(const Access& earlier, const Access& access) {
  if (earlier.core != number) return HasFinished(earlier);
  uint64_t& finished = known[Index(access.pipe)][Index(earlier.pipe)];
  const bool same_pipe = earlier.pipe == access.pipe;
  if (finished >= earlier.serial) return true;
  if (same_pipe && (access.pipe == Pipe::kScalar || access.serial == earlier.serial)) return true;
  if (same_pipe && earlier.keeps_order) return true;
  // The vendor's compiler adds no wait on a cube core, and no event there follows the scalar pipe.
  if (kind == CoreKind::kCube) return earlier.pipe == Pipe::kScalar;
  // On a vector core it adds these itself.
  const bool is_automatic =
      same_pipe ? access.pipe == Pipe::kVector : access.pipe == Pipe::kScalar || earlier.pipe == Pipe::kScalar;
  if (!is_automatic || device.strict) return false;
  if (earlier.may_escape_auto_sync || access.may_escape_auto_sync) {
    device.Warn(access, std::string("follows ") + earlier.name + " at " + Mention(earlier.place, access.place) +
                            ", and the vendor does not list GlobalTensor::SetValue among what its compiler orders. "
                            "Set and wait for " +
                            EventName(earlier.pipe, access.pipe));
  }
  finished = earlier.serial;
  return true;
}

void Core::ReportRace(const Access& access, const Access& earlier, const Buffer& buffer, uintptr_t begin,
                      uintptr_t end) {
  const std::string bytes = Describe(buffer, begin, end);
  const char* const verb = access.writes ? "writes" : "reads";
  const char* const earlier_verb = earlier.writes ? "writing" : "reading";
  const std::string where = Mention(earlier.place, access.place);
  if (earlier.core != number) {
    const bool is_own_block = device.group.BlockOf(earlier.core) == device.group.BlockOf(number);
    const std::string fix = is_own_block && device.group.KindOf(earlier.core) != kind
                                ? std::string("Follow the first with CrossCoreSetFlag<2, PIPE_") +
                                      kPipeNames[Index(earlier.pipe)].in_ascend_c +
                                      ">, and wait for that flag before the second"
                                : std::string("Give each ") + (is_own_block ? "core" : "block") +
                                      " its own part of the tensor, or put SyncAll between the two";
    const Finding race =
        MakeFinding(access.place, Kind::kRace, fix.c_str(), "%s %s %s that %s at %s, in %s, may be %s at the same time",
                    access.name, verb, bytes.c_str(), earlier.name, where.c_str(), device.NameOf(earlier.core).c_str(),
                    earlier_verb);
    if (device.findings.are_logged() && IsPlainWrite(access) && IsPlainWrite(earlier)) {
      device.twin_writes.Suspect(race, earlier, begin, end);
    } else {
      device.findings.Add(race);
    }
    return;
  }
  std::string fix = "set and wait for " + EventName(earlier.pipe, access.pipe);
  if (earlier.pipe == access.pipe) {
    fix = std::string("Put PipeBarrier<PIPE_") + kPipeNames[Index(access.pipe)].in_ascend_c + ">() between the two";
  } else if (kind == CoreKind::kCube && access.pipe == Pipe::kScalar) {
    fix = "Put PipeBarrier<PIPE_ALL>() between the two";
  } else if (HasQueue(earlier.pipe, access.pipe)) {
    fix = "Pass the tensor through EnQue/DeQue, or " + fix;
  } else if (HasQueue(access.pipe, earlier.pipe)) {
    fix = "Pass the tensor through FreeTensor/AllocTensor, or " + fix;
  } else {
    fix[0] = 'S';
  }
  const bool fails = ReportAndGoOn(
      access.place, Kind::kRace, fix.c_str(), "%s (%s) %s %s that %s at %s (%s) may still be %s", access.name,
      PipeName(access.pipe), verb, bytes.c_str(), earlier.name, where.c_str(), PipeName(earlier.pipe), earlier_verb);
  if (fails) known[Index(access.pipe)][Index(earlier.pipe)] = earlier.serial;
}

// A scalar write stays in its core's cache, and later the whole line is written back over whatever else is there.
void Core::CheckCacheLines(const Access& access, const Buffer& buffer, uintptr_t begin, uintptr_t end) {
  const uintptr_t first_line = begin / kCacheLineBytes * kCacheLineBytes;
  const bool is_scalar = access.pipe == Pipe::kScalar;
  const auto shared = [&](const Access& other, uintptr_t line) {
    const Finding race =
        MakeFinding(access.place, Kind::kRace, "Give each block whole lines of 64 bytes, or write through DataCopyPad",
                    "%s and %s at %s, in %s, both write into one cache line, %s, which a scalar write overwrites whole",
                    access.name, other.name, Mention(other.place, access.place).c_str(),
                    device.NameOf(other.core).c_str(), Describe(buffer, line, line + kCacheLineBytes).c_str());
    if (device.findings.are_logged() && IsPlainWrite(access)) {
      device.twin_writes.SuspectLine(race, line, std::max(line, begin), std::min(line + kCacheLineBytes, end));
    } else {
      device.findings.Add(race);
    }
  };
  const auto stale = [&](const Access& write, uintptr_t line) {
    ReportAndGoOn(access.place, Kind::kRace, "Call DataCacheCleanAndInvalid after the scalar write",
                  "%s %s %s, while %s at %s, in %s, may still be in that core's cache", access.name,
                  access.writes ? "writes" : "reads",
                  Describe(buffer, std::max(line, begin), std::min(line + kCacheLineBytes, end)).c_str(), write.name,
                  Mention(write.place, access.place).c_str(), device.NameOf(write.core).c_str());
  };
  for (auto at = device.scalar_lines.lower_bound(first_line); at != device.scalar_lines.end() && at->first < end;
       ++at) {
    const auto& [line, write] = *at;
    if (write.core == number ? is_scalar || write.epoch != kNotFlushed : IsOrdered(write, access)) continue;
    if (access.writes) {
      if (write.core == number) {
        stale(write, line);
      } else {
        shared(write, line);
      }
      continue;
    }
    device.global.ForEachWrite(std::max(line, begin), std::min(line + kCacheLineBytes, end),
                               [&, line = line](const Access& last) {
                                 if (last.pipe == Pipe::kScalar) stale(last, line);
                               });
  }
  if (!is_scalar || !access.writes) return;
  device.global.ForEachWrite(first_line, first_line + kCacheLineBytes, [&](const Access& other) {
    if (other.core != number && !IsOrdered(other, access)) shared(other, first_line);
  });
  device.scalar_lines[first_line] = access;
  device.scalar_lines[first_line].epoch = kNotFlushed;
  unflushed_lines.insert(first_line);
}

void CleanCache(const void* line_or_null) {
  Core& core = CurrentCore();
  auto& lines = core.unflushed_lines;
  const uintptr_t line = reinterpret_cast<uintptr_t>(line_or_null) / kCacheLineBytes * kCacheLineBytes;
  for (auto at = lines.lower_bound(line); at != lines.end() && (line == 0 || *at == line); at = lines.erase(at)) {
    Access& write = core.device.scalar_lines.at(*at);
    if (write.core == core.number) write.epoch = core.epoch;
  }
}

}  // namespace mco::checks
