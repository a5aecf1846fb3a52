// Every instruction of a launch with what it waits for, from which ms_custom_ops/_tools/profile estimates a time.
// And who wrote each part of the outputs, from which _tools/verify explains a wrong result.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "checks/history.h"
#include "checks/memory.h"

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

  // Bytes of an output that one instruction wrote, and that one instruction before it had put in local memory.
  struct Write {
    int64_t begin, end, serial;
    int32_t output, core, source;
    int32_t maker;  // a source too, or -1
  };

  static constexpr size_t kMostEvents = 4 << 20;

  void Add(const Access& access, const Work& work, const Clock& known) {
    if (events.size() == kMostEvents) return;
    events.push_back({work, static_cast<int32_t>(access.core), Index(access.pipe), SourceOf(access), {}});
    std::copy(known.begin(), known.end(), events.back().waits_for);
  }

  void NoteUse(Space space, size_t bytes) { peak_bytes[space] = std::max(peak_bytes[space], bytes); }
  // `local` is the history of the core's own memories.
  void NoteAccess(const Access& access, const Buffer& buffer, const void* address, size_t bytes, const History& local);

  // Five lines for each source: the instruction's name, the author's line and file, and those of our helper.
  const std::string& DescribeSources();

  std::vector<Event> events;
  std::vector<const Buffer*> outputs;  // whose writes are wanted
  std::vector<Write> writes;           // in the order in which they ran
  bool wants_writes = false;
  PerSpace<size_t> peak_bytes;
  Group group;

 private:
  int32_t SourceOf(const Access& access);

  std::map<std::tuple<const char*, const char*, int, unsigned>, int32_t> numbers_;
  std::vector<Access> sources_;
  std::string description_;
  struct {
    Access access;
    uintptr_t begin;
    size_t bytes;
  } last_read_ = {};
};

}  // namespace mco::checks
