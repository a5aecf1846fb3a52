#include "checks/outputs.h"

#include <algorithm>
#include <cstring>

namespace mco::checks {
namespace {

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

}  // namespace

void RequireComplete(const Device& device, const Buffer& output, size_t element_bytes) {
  const uint8_t *const begin = output.data, *const end = begin + output.bytes;
  if (!IsGarbage(begin, output.bytes)) return;
  // Raw pointers are not followed, so what has changed unseen is taken to have been written through one.
  if (!LastWrite(device, begin, end).name && !IsPoison(begin, end)) return;
  for (const uint8_t* first = begin; first < end; first += element_bytes) {
    if (!IsGarbage(first, element_bytes)) continue;
    const Access write = LastWrite(device, first, first + element_bytes);
    if (!write.name && !IsPoison(first, first + element_bytes)) continue;
    const uint8_t* last = first;
    while (last < end && IsGarbage(last, element_bytes)) last += element_bytes;
    const size_t from = (first - begin) / element_bytes, to = (last - begin) / element_bytes;
    if (write.name) {
      Report(write.place, Kind::kUninitialised,
             write.is_atomic ? "An atomic copy adds to what is there, so write the output first"
                             : "Some source of them was never written, or the count reaches past what was computed",
             "%s writes garbage to elements %zu..%zu of %s [block %u]", write.name, from, to, output.name.c_str(),
             write.block);
    }
    const Access before = LastWrite(device, begin, first),
                 nearest = before.name ? before : LastWrite(device, first, end);
    const bool is_rounded = before.name && std::strcmp(before.name, "DataCopy") == 0 && last - first < 32;
    const std::string witness = !nearest.name ? ""
                                              : std::string("; the nearest write is this ") + nearest.name +
                                                    " [block " + std::to_string(nearest.block) + "]";
    Report(nearest.name ? nearest.place : device.last_place, Kind::kUnwritten,
           is_rounded ? "DataCopy rounds its count down to 32 bytes, so copy the tail with DataCopyPad"
                      : "Check that the blocks and their tiles cover the whole tensor",
           "nothing writes elements %zu..%zu of %s, which has %zu%s", from, to, output.name.c_str(),
           output.bytes / element_bytes, witness.c_str());
  }
}

}  // namespace mco::checks
