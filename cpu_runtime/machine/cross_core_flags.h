// The counters behind CrossCoreSetFlag. A core has one for each id. It rises once all that the mode names have set it.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "machine/block.h"

namespace mco {

class CrossCoreFlags {
 public:
  // Mode 0 is among all cores of a kind, 1 among a block's vector cores, and 2 between its two kinds.
  PostedFlag Set(const Block& setter, int mode, uint32_t id) {
    const Party party{mode == 0 ? 0 : setter.index, setter.core, mode, id};
    Round& round = rounds_[{party, sets_[{party, setter.number}]++}];
    if (round.meeting == 0) round.meeting = ++meeting_count_;
    const uint32_t blocks = mode == 0 ? setter.count : 1, first_block = std::get<0>(party);
    PostedFlag posted{round.meeting, 0};
    if (++round.setters < blocks * setter.group.CountOf(setter.core)) return posted;
    const uint32_t size = setter.group.size();
    for (uint32_t number = first_block * size; number < (first_block + blocks) * size; ++number) {
      if ((setter.group.KindOf(number) == setter.core) == (mode == 2)) continue;
      std::deque<uint64_t>& counter = counters_[{number, id}];
      counter.push_back(round.meeting);
      posted.highest_count = std::max(posted.highest_count, counter.size());
    }
    return posted;
  }

  // The meeting that raised the counter, or 0 if it is at zero.
  uint64_t Take(uint32_t number, uint32_t id) {
    std::deque<uint64_t>& counter = counters_[{number, id}];
    if (counter.empty()) return 0;
    const uint64_t meeting = counter.front();
    counter.pop_front();
    return meeting;
  }

 private:
  using Party = std::tuple<uint32_t, CoreKind, int, uint32_t>;  // the setters' block and kind, the mode and the id
  struct Round {
    uint64_t meeting = 0;
    uint32_t setters = 0;
  };

  std::map<std::pair<Party, uint32_t>, uint32_t> sets_;  // by core
  std::map<std::pair<Party, uint32_t>, Round> rounds_;
  std::map<std::pair<uint32_t, uint32_t>, std::deque<uint64_t>> counters_;
  uint64_t meeting_count_ = 0;  // below those of any channel
};

}  // namespace mco
