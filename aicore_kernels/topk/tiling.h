// What the host tells TopK. x is seen as [outer, length, inner], and a row runs along `length`.
#pragma once

#include <stdint.h>

enum TopKLayout : uint32_t {
  kWholeRows,  // inner is 1, and each row stays on one core
  kSplitRows,  // inner is 1, and there are too few rows: cores take segments, and then select among their results
  kColumns,    // inner is more than 1: cores transpose panels of neighbouring rows, and select in the copy
  kLanes,      // the rows are so short that a vector takes one in each lane
};

// How to find a threshold for rows of about one length (topk/threshold.h).
struct TopKFold {
  uint32_t band_count;   // 0 where so much of the row is wanted that all of it is sorted
  uint32_t group_count;  // maxima in a band
  uint32_t width;        // the group count times a power of two
};

struct TopKTiling {
  uint64_t outer, inner;
  uint32_t length, k;
  uint32_t largest;
  uint32_t layout;
  uint32_t granule;  // cores take rows, or panels, in multiples of this
  uint32_t tile_length;
  uint32_t lane_count;     // in kLanes
  uint32_t segment_count;  // of a row, in kSplitRows
  uint32_t panel_width;    // in kColumns
  TopKFold fold;           // of a row or a segment
  TopKFold final_fold;     // of the segments' results
  // The workspace has a part for each core, with its runs and then its panel. The segments' results follow them all.
  uint64_t run_capacity;  // in records
  uint64_t core_workspace_bytes;
};

constexpr uint32_t kTopKMostLanes = 256;
