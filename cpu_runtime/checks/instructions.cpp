// What is asked of one instruction: that the SoC has it, and that its operands are aligned, defined and apart.
#include <algorithm>

#include "checks/device.h"

namespace mco::checks {
namespace {

constexpr size_t kRepeatBytes = 256, kUbScratchBytes = 8 << 10;

std::string Listed(const char* words) {
  std::string text;
  for (const char* at = words; *at != '\0'; ++at) text += *at == ' ' ? ", " : std::string(1, *at);
  return text;
}

bool MayOverlap(const Core::Touched& read, const Core::Touched& write, const char* name) {
  const bool is_no_wider = write.end - write.begin <= read.end - read.begin;
  if (read.repeat < write.repeat) return true;
  if (read.repeat > write.repeat)
    return read.accumulates && read.begin == write.begin && HasWord("Add Sub Mul Max Min MulAddDst Axpy", name);
  const bool stays_behind = read.repeat == Instruction::kAllRepeats && write.begin + kRepeatBytes <= read.begin;
  return is_no_wider && (read.begin == write.begin || stays_behind);
}

void NoteAccess(Core& core, const Operand& operand, size_t bytes, int repeat, bool accumulates, bool writes,
                bool has_only_zeros = false) {
  auto& current = core.current;
  if (bytes == 0 || current.is_skipped) return;
  Access access = current.access;
  access.writes = writes;
  const Buffer* const buffer = operand.origin.buffer;
  const bool is_local = buffer != nullptr && buffer->role == Role::kLocal;
  const bool leaves_core = !is_local && (access.pipe == Pipe::kMte3 || access.pipe == Pipe::kFix);
  access.is_atomic = writes && leaves_core && CurrentBlock().atomic != Atomic::kNone;
  access.writes_zeros = has_only_zeros && !access.is_atomic;
  core.Touch(access, operand, bytes);
  if (core.device.trace && core.device.trace->wants_writes && buffer) {
    core.device.trace->NoteAccess(access, *buffer, operand.address, bytes, core.local);
  }
  if (is_local && core.device.trace && buffer->space != Space::kUb && buffer == core.memories[buffer->space]) {
    core.device.trace->NoteUse(buffer->space, static_cast<const uint8_t*>(operand.address) + bytes - buffer->data);
  }
  if (current.overlap == Overlap::kAllowed) return;
  const auto begin = reinterpret_cast<uintptr_t>(operand.address);
  const Core::Touched touched{operand.name, operand.origin.buffer, begin, begin + bytes, repeat, accumulates};
  if (touched.begin < current.highest[!writes] && current.lowest[!writes] < touched.end) {
    for (const Core::Touched& other : writes ? current.reads : current.writes) {
      const Core::Touched &read = writes ? other : touched, &write = writes ? touched : other;
      if (read.end <= write.begin || write.end <= read.begin) continue;
      if (current.overlap == Overlap::kInPlace && MayOverlap(read, write, access.name)) continue;
      ReportAndGoOn(access.place, Kind::kOverlap,
                    current.overlap == Overlap::kInPlace ? "Use the very same elements for both, or another buffer"
                                                         : "Use another buffer",
                    "%s reads %s from %s, and writes %s to %s", access.name, read.operand,
                    core.Describe(*read.buffer, read.begin, read.end).c_str(), write.operand,
                    core.Describe(*write.buffer, write.begin, write.end).c_str());
      current.overlap = Overlap::kAllowed;  // once is enough
      return;
    }
  }
  (writes ? current.writes : current.reads).push_back(touched);
  current.lowest[writes] = std::min(current.lowest[writes], touched.begin);
  current.highest[writes] = std::max(current.highest[writes], touched.end);
}

void StoreScalar(Place place, const Operand& operand, size_t bytes, bool may_escape_auto_sync) {
  Instruction instruction("SetValue", nullptr, Pipe::kScalar, place);
  CurrentCore().current.access.may_escape_auto_sync = may_escape_auto_sync;
  instruction.Write(operand, bytes);
  MarkGarbage(operand.address, bytes, false);
  instruction.Process(operand.origin.buffer->role != Role::kLocal, bytes);
}

Finding OutOfRange(const char* what, long long value, long long least, long long most) {
  const Access& access = CurrentCore().current.access;
  return MakeFinding(access.place, Kind::kLimit, "Keep it in that range, with several calls if need be",
                     "%s got %lld as %s, and takes %lld to %lld", access.name, value, what, least, most);
}

}  // namespace

void RequireSupport(Place place, const char* name, const char* type, const char* fix) {
  Device& device = CurrentCore().device;
  if (device.supported.count({name, type}) != 0) return;
  const char* const types = LookUp(device.soc.calls, name);
  if (types == nullptr) {
    ReportAndGoOn(place, Kind::kUnsupported, "docs/ascend-c.md says what each SoC has", "%s has no %s", device.soc.name,
                  name);
  } else if (*types != '\0' && !HasWord(types, type)) {
    ReportAndGoOn(place, Kind::kUnsupported, fix, "on %s, %s does not take %s, only %s", device.soc.name, name, type,
                  Listed(types).c_str());
  } else {
    device.supported.insert({name, type});
  }
}

Instruction::Instruction(const char* name, const char* type, Pipe pipe, Place place, Overlap overlap) {
  Core& core = CurrentCore();
  if (type != nullptr) RequireSupport(place, name, type);
  auto& current = core.current;
  current.access = core.Issue(name, pipe, place);
  current.overlap = overlap;
  current.reads.clear();
  current.writes.clear();
  current.lowest[0] = current.lowest[1] = UINTPTR_MAX;
  current.highest[0] = current.highest[1] = 0;
  current.work = {};
  current.is_skipped = !HasPipe(core.kind, pipe);
  if (current.is_skipped) SkipOnThisCore(place, name);
}

Instruction::~Instruction() {
  Core& core = CurrentCore();
  const Access& access = core.current.access;
  if (core.device.trace == nullptr) return;
  core.device.trace->Add(access, core.current.work, core.known[Index(access.pipe)]);
}

void SkipOnThisCore(Place place, const char* name) {
  RequireCubeCores(place, "", name);
  Core& core = CurrentCore();
  core.device.Warn({name, place}, core.kind == CoreKind::kCube
                                      ? "does nothing on a cube core. Put it under ASCEND_IS_AIV"
                                      : "does nothing on a vector core. Put it under ASCEND_IS_AIC");
}

void Instruction::Read(const Operand& operand, size_t bytes, int repeat, bool accumulates) {
  NoteAccess(CurrentCore(), operand, bytes, repeat, accumulates, false);
}

void Instruction::Write(const Operand& operand, size_t bytes, int repeat) {
  NoteAccess(CurrentCore(), operand, bytes, repeat, false, true);
}

void Instruction::Clear(const Operand& operand, size_t bytes) {
  NoteAccess(CurrentCore(), operand, bytes, kAllRepeats, false, true, true);
}

void Instruction::Process(size_t count, size_t element_bytes, size_t rows) {
  Trace::Work& work = CurrentCore().current.work;
  work.element_count += count;
  work.element_bytes = element_bytes;
  work.row_count += rows;
}

void Instruction::KeepOrder() { CurrentCore().current.access.keeps_order = true; }

void Instruction::RequireAligned(const Operand& operand, size_t bytes) const {
  const size_t excess = reinterpret_cast<uintptr_t>(operand.address) % bytes;
  if (excess == 0) return;
  const Access& access = CurrentCore().current.access;
  ReportAndGoOn(access.place, Kind::kUnaligned, "Round the offset, and the pitch of rows, to a multiple of that",
                "%s got %s at %zu bytes past a multiple of %zu", access.name, operand.name, excess, bytes);
}

void Instruction::RequireWithin(const char* what, int64_t value, int64_t least, int64_t most) const {
  if (value < least || value > most) throw FindingError(OutOfRange(what, value, least, most));
}

void Instruction::ExpectWithin(const char* what, int64_t value, int64_t least, int64_t most) const {
  if (value < least || value > most) CurrentCore().device.findings.Add(OutOfRange(what, value, least, most));
}

void Instruction::RequireDefined(const Operand& operand, size_t bytes) const {
  if (!IsGarbage(operand.address, bytes)) return;
  const Core& core = CurrentCore();
  const auto* first = static_cast<const uint8_t*>(operand.address);
  const uint8_t* const end = first + bytes;
  while (!IsGarbage(first, 1)) ++first;
  const uint8_t* last = first;
  while (last < end && IsGarbage(last, 1)) ++last;
  const bool fails = ReportAndGoOn(
      core.current.access.place, Kind::kUninitialised, "Write those bytes first, or shorten the count",
      "%s depends on %s, where %s hold garbage", core.current.access.name, operand.name,
      core.Describe(*operand.origin.buffer, reinterpret_cast<uintptr_t>(first), reinterpret_cast<uintptr_t>(last))
          .c_str());
  if (!fails) return;
  // Zeros are the least likely to lead to other findings, as an index or a count.
  for (; first < end; ++first) {
    *const_cast<uint8_t*>(first) &= ~*Shadow(first);
    MarkGarbage(first, 1, false);
  }
}

void Instruction::RequireCast(const char* from, const char* to, int mode) const {
  constexpr const char* kModes[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                    "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};
  const Core& core = CurrentCore();
  const char* const modes = LookUp(core.device.soc.casts, (std::string(from) + ">" + to).c_str());
  if (modes != nullptr && HasWord(modes, kModes[mode])) return;
  const std::string fix =
      modes ? "Use one of " + Listed(modes) : "Go through half or float, if the SoC has those casts";
  ReportAndGoOn(core.current.access.place, Kind::kUnsupported, fix.c_str(), "%s has no Cast from %s to %s%s%s",
                core.device.soc.name, from, to, modes ? " with " : "", modes ? kModes[mode] : "");
}

size_t SpareUbBytes() {
  const Core& core = CurrentCore();
  return core.memories[Space::kUb]->bytes - core.used_bytes[Space::kUb];
}

void Instruction::RequireUbScratch() const {
  const Core& core = CurrentCore();
  const size_t free_bytes = SpareUbBytes();
  if (free_bytes >= kUbScratchBytes) return;
  ReportAndGoOn(core.current.access.place, Kind::kUbExhausted, "Leave 8 KiB out of the buffers",
                "this %s needs %zu bytes of the Unified Buffer, and only %zu are left", core.current.access.name,
                kUbScratchBytes, free_bytes);
}

void Instruction::Warn(const char* text) const {
  Core& core = CurrentCore();
  core.device.Warn(core.current.access, text);
}

void ReadScalar(Place place, const Operand& operand, size_t bytes) {
  Instruction instruction("GetValue", nullptr, Pipe::kScalar, place);
  instruction.Read(operand, bytes);
  // What lies outside its buffer has had its finding.
  const Buffer& buffer = *operand.origin.buffer;
  const auto* const scalar = static_cast<const uint8_t*>(operand.address);
  if (scalar >= buffer.data && scalar + bytes <= buffer.data + buffer.bytes) instruction.RequireDefined(operand, bytes);
  instruction.Process(operand.origin.buffer->role != Role::kLocal, bytes);
}

void WriteScalar(Place place, const Operand& operand, size_t bytes) {
  StoreScalar(place, operand, bytes, operand.origin.buffer && operand.origin.buffer->role != Role::kLocal);
}

// A reference may be read or written. It is taken for a write where there is nothing to read yet.
void ReferToScalar(Place place, const Operand& operand, size_t bytes) {
  CurrentCore().RequireInside({"operator()", place}, operand, bytes);
  if (operand.origin.is_read_only) CurrentCore().device.loans.Expose(place, *operand.origin.buffer);
  if (IsGarbage(operand.address, bytes) && !operand.origin.is_read_only &&
      operand.origin.buffer->role != Role::kInput) {
    StoreScalar(place, operand, bytes, false);
  } else {
    ReadScalar(place, operand, bytes);
  }
}

void Peek(Place place, const Operand& operand, size_t bytes) {
  CurrentCore().RequireInside({"DumpTensor", place}, operand, bytes);
}

void ReadVectorResult(Place place, const char* name) {
  Core& core = CurrentCore();
  if (core.device.strict &&
      core.known[Index(Pipe::kScalar)][Index(Pipe::kVector)] < core.issued[Index(Pipe::kVector)]) {
    ReportAndGoOn(place, Kind::kRace, "Set and wait for HardEvent::V_S",
                  "%s (scalar pipe) reads counts that the vector pipe may still be writing", name);
  }
  core.Wait(Pipe::kScalar, core.Signal(Pipe::kVector));
}

}  // namespace mco::checks
