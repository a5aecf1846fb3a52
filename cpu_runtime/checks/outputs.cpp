#include "checks/outputs.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "checks/shortfalls.h"

namespace mco::checks {
namespace {

constexpr size_t kCopyUnitBytes = 32;
constexpr char kCopyTheTail[] = "DataCopy rounds its count down to 32 bytes, so copy the tail with DataCopyPad";
constexpr char kMindThePadding[] =
    "Some of the product's operands were never written. Give Mmad and Fixpipe the true sizes, or fill the padding with "
    "zeros";

Access LastWrite(const Device& device, const uint8_t* begin, const uint8_t* end) {
  Access last;
  if (begin == end) return last;
  device.global.ForEachWrite(reinterpret_cast<uintptr_t>(begin), reinterpret_cast<uintptr_t>(end),
                             [&](const Access& write) { last = write; });
  return last;
}

bool IsPoison(const uint8_t* begin, const uint8_t* end) {
  return std::all_of(begin, end, [](uint8_t byte) { return byte == kPoison; });
}

// Whether `write` can be the tail that `copy` left out, and not just the value that the output starts from.
bool MakesUpFor(const Access& write, const Access& copy) {
  if (!write.name || std::strcmp(write.name, "InitGlobalMemory") == 0) return false;
  if (!copy.is_atomic || write.is_atomic) return true;
  return write.epoch > copy.epoch || (write.core == copy.core && write.pipe == copy.pipe && write.serial > copy.serial);
}

}  // namespace

void NoteShortfall(Place place, const void* target, size_t asked_bytes) {
  if (asked_bytes % kCopyUnitBytes == 0) return;
  const Core& core = CurrentCore();
  const Buffer* const buffer = core.device.memory.Find(target);
  if (buffer == nullptr || buffer->role == Role::kLocal) return;
  Access copy{"DataCopy", place, core.issued[Index(Pipe::kMte3)] + 1, core.number, core.epoch, Pipe::kMte3};
  copy.is_atomic = CurrentBlock().atomic != Atomic::kNone;
  const uint8_t* const first = static_cast<const uint8_t*>(target) + asked_bytes - asked_bytes % kCopyUnitBytes;
  core.device.memory.shortfalls[first] = {copy, asked_bytes};
}

void RequireNoShortfall(const Device& device, const Buffer& output, size_t element_bytes, const void* before) {
  const auto& shortfalls = device.memory.shortfalls;
  const uint8_t *const begin = output.data, *const end = begin + output.bytes;
  for (auto at = shortfalls.lower_bound(begin); at != shortfalls.end() && at->first < end; ++at) {
    const auto& [first, shortfall] = *at;
    const size_t left_out = shortfall.asked_bytes % kCopyUnitBytes;
    const uint8_t* const last = std::min(first + left_out, end);
    // A raw pointer may have written it unseen.
    if (!LastWrite(device, first, last).name &&
        (!before || std::memcmp(first, static_cast<const uint8_t*>(before) + (first - begin), last - first) != 0)) {
      continue;
    }
    for (const uint8_t* byte = first; byte < last; ++byte) {
      if (MakesUpFor(LastWrite(device, byte, byte + 1), shortfall.copy)) continue;
      device.findings.Add(MakeFinding(
          shortfall.copy.place, Kind::kUnwritten, kCopyTheTail,
          "DataCopy is asked for %zu bytes and copies %zu, and nothing else writes elements %zu..%zu of %s [%s]",
          shortfall.asked_bytes, shortfall.asked_bytes - left_out, (byte - begin) / element_bytes,
          (last - begin + element_bytes - 1) / element_bytes, output.name.c_str(),
          device.NameOf(shortfall.copy.core).c_str()));
      break;
    }
  }
}

void RequireComplete(const Device& device, const Buffer& output, size_t element_bytes, bool is_partial) {
  const uint8_t *const begin = output.data, *const end = begin + output.bytes;
  if (!IsGarbage(begin, output.bytes)) return;
  // Raw pointers are not followed, so what has changed unseen is taken to have been written through one.
  if (!LastWrite(device, begin, end).name && !IsPoison(begin, end)) return;
  const uint8_t *last = begin, *searched = begin, *reported_until = nullptr;
  Access before, reported;
  for (const uint8_t* first = begin; first < end; first += element_bytes) {
    if (!IsGarbage(first, element_bytes)) continue;
    const Access write = LastWrite(device, first, first + element_bytes);
    if (!write.name && (is_partial || !IsPoison(first, first + element_bytes))) continue;
    // A run of garbage is reported once for each line that wrote it.
    const bool is_reported = std::exchange(reported_until, first + element_bytes) == first &&
                             write.place.file == reported.place.file && write.place.line == reported.place.line;
    if (is_reported) continue;
    reported = write;
    for (last = std::max(last, first); last < end && IsGarbage(last, element_bytes);) last += element_bytes;
    const size_t from = (first - begin) / element_bytes, to = (last - begin) / element_bytes;
    if (write.name) {
      device.findings.Add(MakeFinding(
          write.place, Kind::kUninitialised,
          write.pipe == Pipe::kFix && !write.is_atomic ? kMindThePadding
          : write.is_atomic ? "An atomic copy adds to what is there, so write the output first, or declare it as zeroed"
                            : "Some source of them was never written, or the count reaches past what was computed",
          "%s writes garbage to elements %zu..%zu of %s [%s]", write.name, from, to, output.name.c_str(),
          device.NameOf(write.core).c_str()));
      continue;
    }
    if (const Access later = LastWrite(device, std::exchange(searched, first), first); later.name) before = later;
    const Access nearest = before.name ? before : LastWrite(device, first, end);
    const bool is_rounded = before.name && std::strcmp(before.name, "DataCopy") == 0 && last - first < 32;
    const std::string witness = !nearest.name ? ""
                                              : std::string("; the nearest write is this ") + nearest.name + " [" +
                                                    device.NameOf(nearest.core) + "]";
    device.findings.Add(
        MakeFinding(nearest.name ? nearest.place : device.last_place, Kind::kUnwritten,
                    is_rounded ? kCopyTheTail : "Check that the blocks and their tiles cover the whole tensor",
                    "nothing writes elements %zu..%zu of %s, which has %zu%s", from, to, output.name.c_str(),
                    output.bytes / element_bytes, witness.c_str()));
  }
}

}  // namespace mco::checks
