#include "checks/trace.h"

#include "checks/callers.h"

namespace mco::checks {

int32_t Trace::SourceOf(const Access& access) {
  const Place place = access.place;
  const auto [at, is_new] = numbers_.try_emplace({access.name, place.file, place.line, place.callers}, sources_.size());
  if (is_new) sources_.push_back(access);
  return at->second;
}

void Trace::NoteAccess(const Access& access, const Buffer& buffer, const void* address, size_t bytes,
                       const History& local) {
  if (!access.writes && buffer.role == Role::kLocal) last_read_ = {access, reinterpret_cast<uintptr_t>(address), bytes};
  if (!access.writes || buffer.role != Role::kOutput || writes.size() >= kMostEvents) return;
  const auto output = std::find(outputs.begin(), outputs.end(), &buffer);
  if (output == outputs.end()) return;
  const int64_t offset = static_cast<const uint8_t*>(address) - buffer.data;
  const auto add = [&](int64_t begin, int64_t end, int32_t maker) {
    writes.push_back({offset + begin, offset + end, static_cast<int64_t>(access.serial),
                      static_cast<int32_t>(output - outputs.begin()), static_cast<int32_t>(access.core),
                      SourceOf(access), maker});
  };
  // A copy out reads each row and then writes it.
  const auto& [read, from, read_bytes] = last_read_;
  const bool is_copy = access.pipe == Pipe::kMte3 && read.pipe == access.pipe && read.core == access.core &&
                       read.serial == access.serial && read_bytes == bytes;
  add(0, bytes, -1);
  if (!is_copy) return;
  local.ForEachPart(from, from + bytes, [&](const Access& maker, uintptr_t begin, uintptr_t end) {
    add(begin - last_read_.begin, end - last_read_.begin, SourceOf(maker));
  });
}

const std::string& Trace::DescribeSources() {
  description_.clear();
  for (const Access& source : sources_) {
    const auto [own, helper] = Locate(source.place);
    description_ += std::string(source.name) + '\n';
    for (const Place place : {own, helper}) {
      description_ += std::to_string(place.line) + '\n' + (place.file ? place.file : "") + '\n';
    }
  }
  return description_;
}

}  // namespace mco::checks
