// A stable merge of descending lists of records.
#pragma once

#include "compute/records.h"

namespace mco::compute {

constexpr int kMostLists = 4;

// Merges until every list has run out, or with `stop_early` until the first has. Ties go to the earlier list.
// `taken` receives the number of records that each list gave.
template <typename T>
void Merge(Record* merged, const Record* const (&lists)[kMostLists], const uint16_t (&lengths)[kMostLists],
           bool stop_early, uint16_t (&taken)[kMostLists]) {
  // A list's bid is its next score above its priority, so that the highest bid also names the list.
  const auto bid = [&](int list) {
    if (taken[list] == lengths[list]) return INT64_MIN;
    return int64_t{OrderedScore<T>(lists[list][taken[list]].score)} * kMostLists + (kMostLists - 1 - list);
  };
  int64_t bids[kMostLists];
  size_t total = 0;
  for (int list = 0; list < kMostLists; ++list) {
    taken[list] = 0;
    bids[list] = bid(list);
    total += lengths[list];
  }
  for (size_t at = 0; at < total; ++at) {
    int64_t highest = bids[0];
    for (int list = 1; list < kMostLists; ++list) highest = bids[list] > highest ? bids[list] : highest;
    const int list = kMostLists - 1 - static_cast<int>(highest & (kMostLists - 1));
    merged[at] = lists[list][taken[list]++];
    if (stop_early && taken[list] == lengths[list]) return;
    bids[list] = bid(list);
  }
}

}  // namespace mco::compute
