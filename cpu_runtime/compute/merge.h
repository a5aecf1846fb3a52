// A stable merge of descending lists. Sorting them together is faster than a merge that branches on each item.
#pragma once

#include "compute/sort.h"

namespace mco::compute {

constexpr int kMostLists = 4;
constexpr size_t kLongestList = kMostSorted / kMostLists;

// How much of each list has been merged when the first of them runs out.
template <typename T, typename Item>
void CountUntilOneEnds(const Item* const (&lists)[kMostLists], uint16_t (&lengths)[kMostLists]) {
  const auto score = [&](int list, size_t at) { return OrderedScore(ScoreOf<T>(lists[list][at])); };
  int ending = -1;
  int64_t last = INT64_MIN;
  for (int list = 0; list < kMostLists; ++list) {
    if (lengths[list] == 0 || score(list, lengths[list] - 1) <= last) continue;
    ending = list;
    last = score(list, lengths[list] - 1);
  }
  for (int list = 0; list < kMostLists; ++list) {
    uint16_t low = 0;
    while (low < lengths[list]) {
      const uint16_t middle = (low + lengths[list]) / 2;
      if (score(list, middle) > last - (list <= ending)) {
        low = middle + 1;
      } else {
        lengths[list] = middle;
      }
    }
  }
}

// Merges until every list has run out, or with `stop_early` until the first has. Ties go to the earlier list.
// `taken` receives the number of items that each list gave.
template <typename T, typename Item>
__attribute__((noinline)) void Merge(Item* merged, const Item* const (&lists)[kMostLists],
                                     const uint16_t (&lengths)[kMostLists], bool stop_early,
                                     uint16_t (&taken)[kMostLists]) {
  std::memcpy(taken, lengths, sizeof(taken));
  if (stop_early) CountUntilOneEnds<T>(lists, taken);
  Ranking ranking;
  size_t total = 0;
  for (int list = 0; list < kMostLists; ++list) {
    const Item* const items = lists[list];
    const size_t count = taken[list], label = list * kLongestList;
    for (size_t at = 0; at < count; ++at) ranking.Set(total + at, OrderedScore(ScoreOf<T>(items[at])), label + at);
    total += count;
  }
  const Item* const starts[] = {lists[0], lists[1], lists[2], lists[3]};
  ranking.ForEachInOrder(
      total, [&](size_t rank, size_t label) { merged[rank] = starts[label / kLongestList][label % kLongestList]; });
}

}  // namespace mco::compute
