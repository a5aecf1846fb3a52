// Every instruction of a launch with what it waits for, from which ms_custom_ops/_tools/profile estimates a time.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "checks/history.h"

namespace mco::checks {

class Trace {
 public:
  struct Work {
    int64_t element_count;
    int64_t meeting;  // with other cores, which it signals. Negative if it waits for that
    int32_t element_bytes, row_count;
  };

  // ms_custom_ops/_runtime/trace.py reads these.
  struct Event {
    Work work;
    int32_t core, pipe, source;
    int32_t waits_for[kPipeCount];  // the serial number of an instruction on each pipe, or 0
  };

  static constexpr size_t kMostEvents = 4 << 20;

  void Add(const Access& access, const Work& work, const Clock& known) {
    if (events.size() == kMostEvents) return;
    const Place place = access.place;
    const auto [source, is_new] = numbers_.try_emplace({access.name, place.file, place.line}, numbers_.size());
    if (is_new) sources += std::string(access.name) + '\n' + std::to_string(place.line) + '\n' + place.file + '\n';
    events.push_back({work, static_cast<int32_t>(access.core), Index(access.pipe), source->second, {}});
    std::copy(known.begin(), known.end(), events.back().waits_for);
  }

  void NoteUse(Space space, size_t bytes) { peak_bytes[space] = std::max(peak_bytes[space], bytes); }

  std::vector<Event> events;
  std::string sources;  // three lines for each: the instruction's name, its line, and its file
  PerSpace<size_t> peak_bytes;
  Group group;

 private:
  std::map<std::tuple<const char*, const char*, int>, int32_t> numbers_;
};

}  // namespace mco::checks
