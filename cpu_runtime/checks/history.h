// Who last wrote and read each byte of some memory.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "checks/hooks.h"

namespace mco::checks {

struct Access {
  const char* name = nullptr;  // null for none
  Place place;
  uint64_t serial = 0;  // among its pipe's instructions, from 1
  uint32_t core = 0;
  uint32_t epoch = 0;  // how often its core had signalled to others
  Pipe pipe = Pipe::kScalar;
  bool writes = false, is_atomic = false, writes_zeros = false;
  bool may_escape_auto_sync = false;
  bool keeps_order = false;  // with the later instructions of its pipe
};

class History {
 public:
  // Calls conflict(earlier, begin, end) for each access that `access` has to be ordered after, and then records it.
  // An access that one write has been ordered after need not be kept, since later ones are ordered after the write.
  template <typename Conflict>
  void Record(const Access& access, uintptr_t begin, uintptr_t end, Conflict conflict) {
    const auto first = SplitAt(begin), last = SplitAt(end);
    const bool replaces = access.writes && !access.is_atomic && !access.writes_zeros;
    for (auto at = first; at != last; ++at) {
      Segment& segment = at->second;
      const uintptr_t next = std::next(at)->first;
      if (segment.write.name) conflict(segment.write, at->first, next);
      Access* own = nullptr;
      for (Access& sharer : segment.sharers) {
        if (replaces || sharer.is_atomic != access.is_atomic || sharer.writes_zeros != access.writes_zeros) {
          conflict(sharer, at->first, next);
        } else if (sharer.core == access.core && sharer.pipe == access.pipe) {
          own = &sharer;
        }
      }
      if (!replaces) (own ? *own : segment.sharers.emplace_back()) = access;
    }
    if (!replaces) return;
    segments_.erase(std::next(first), last);
    first->second.write = access;
    first->second.sharers.clear();
  }

  // Calls visit(write, from, to) for the last write of each byte in the range that has one.
  template <typename Visit>
  void ForEachPart(uintptr_t begin, uintptr_t end, Visit visit) const {
    for (auto at = std::prev(segments_.upper_bound(begin)); at != segments_.end() && at->first < end; ++at) {
      const auto report = [&](const Access& write) {
        visit(write, std::max(begin, at->first), std::min(end, std::next(at)->first));
      };
      if (at->second.write.name) report(at->second.write);
      for (const Access& sharer : at->second.sharers) {
        if (sharer.writes) report(sharer);
      }
    }
  }

  template <typename Visit>
  void ForEachWrite(uintptr_t begin, uintptr_t end, Visit visit) const {
    ForEachPart(begin, end, [&](const Access& write, uintptr_t, uintptr_t) { visit(write); });
  }

 private:
  struct Segment {
    Access write;
    std::vector<Access> sharers;  // reads, atomic writes and writes of zeros since then
  };
  using Segments = std::map<uintptr_t, Segment>;  // each runs up to the next

  Segments::iterator SplitAt(uintptr_t address) {
    const auto after = segments_.upper_bound(address), within = std::prev(after);
    return within->first == address ? within : segments_.emplace_hint(after, address, within->second);
  }

  Segments segments_ = {{0, {}}};
};

}  // namespace mco::checks
