// What the SoC can do, for host code. scripts/target_headers.py writes this from targets/.
// clang-format off
#pragma once

#include "tiling/platform/platform_ascendc.h"

namespace host {

struct Capabilities {
  // A core has either a vector unit or a cube unit.
  bool has_separate_cores;
  // Arithmetic turns an infinity into the largest finite number and NaN into 0, and integers do not wrap.
  bool saturates;
  // GetMrgSortResult says what a merge took from each list. Otherwise it gives 0.
  bool counts_merged_records;
  // In counter mode, GatherMask's mask is the length of all repeats, not of one.
  bool gather_mask_counts_all_repeats;
  // GatherMask has the pattern 7.
  bool gather_mask_can_keep_all;
  // Gather and Scatter reach only 65,536 elements of 8 or 16 bits.
  bool gather_has_short_offsets;
  // ReduceSum's count form adds its repeats in sequence, and needs no scratch.
  bool reduce_sum_is_sequential;
  // A block or a pair that is wholly masked off is still given a result.
  bool fills_masked_groups;
  // Compare's mask form leaves out the elements that are masked off.
  bool compare_obeys_mask;
  // Compare takes int32_t in every mode, and not only for EQ.
  bool compare_orders_int32;
  // Select takes 8 KiB of the Unified Buffer in modes 1 and 2.
  bool select_needs_reserve;
  // Brcb takes 8 KiB of the Unified Buffer.
  bool brcb_needs_reserve;
  // Broadcast spreads a column only if it fills whole blocks.
  bool broadcast_needs_whole_columns;
  // It has DataCopyPad.
  bool has_padded_copy;
  // It has DataCopy(UB-to-UB).
  bool has_local_copy;
  // It has SyncAll.
  bool has_barrier;
  // It has SyncAll(with-workspaces).
  bool has_soft_barrier;
  // It has FetchEventID.
  bool has_events;
  // It has KERNEL_TASK_TYPE.
  bool has_kernel_types;
  // It has Mmad.
  bool has_cube_calls;
  // It has Sort.
  bool has_library_sort;
  // It has Tanh.
  bool has_tanh;
  // It has Brcb.
  bool has_block_broadcast;
  // It has RpSort16.
  bool sorts_proposals;
  // It has Brcb.
  bool has_brcb;
  // It has int16_t>float.
  bool casts_int16_to_float;
};

inline Capabilities CapabilitiesOf(const platform_ascendc::PlatformAscendC& platform) {
  switch (platform.GetSocVersion()) {
    case platform_ascendc::SocVersion::ASCEND910B:
      return {
          /*has_separate_cores=*/true,
          /*saturates=*/false,
          /*counts_merged_records=*/true,
          /*gather_mask_counts_all_repeats=*/false,
          /*gather_mask_can_keep_all=*/true,
          /*gather_has_short_offsets=*/false,
          /*reduce_sum_is_sequential=*/true,
          /*fills_masked_groups=*/false,
          /*compare_obeys_mask=*/false,
          /*compare_orders_int32=*/false,
          /*select_needs_reserve=*/true,
          /*brcb_needs_reserve=*/false,
          /*broadcast_needs_whole_columns=*/false,
          /*has_padded_copy=*/true,
          /*has_local_copy=*/true,
          /*has_barrier=*/true,
          /*has_soft_barrier=*/true,
          /*has_events=*/true,
          /*has_kernel_types=*/true,
          /*has_cube_calls=*/true,
          /*has_library_sort=*/true,
          /*has_tanh=*/true,
          /*has_block_broadcast=*/true,
          /*sorts_proposals=*/false,
          /*has_brcb=*/true,
          /*casts_int16_to_float=*/true,
      };
    case platform_ascendc::SocVersion::ASCEND310B:
      return {
          /*has_separate_cores=*/false,
          /*saturates=*/true,
          /*counts_merged_records=*/false,
          /*gather_mask_counts_all_repeats=*/false,
          /*gather_mask_can_keep_all=*/true,
          /*gather_has_short_offsets=*/true,
          /*reduce_sum_is_sequential=*/false,
          /*fills_masked_groups=*/true,
          /*compare_obeys_mask=*/true,
          /*compare_orders_int32=*/true,
          /*select_needs_reserve=*/false,
          /*brcb_needs_reserve=*/false,
          /*broadcast_needs_whole_columns=*/false,
          /*has_padded_copy=*/true,
          /*has_local_copy=*/false,
          /*has_barrier=*/false,
          /*has_soft_barrier=*/false,
          /*has_events=*/false,
          /*has_kernel_types=*/false,
          /*has_cube_calls=*/false,
          /*has_library_sort=*/false,
          /*has_tanh=*/false,
          /*has_block_broadcast=*/false,
          /*sorts_proposals=*/false,
          /*has_brcb=*/false,
          /*casts_int16_to_float=*/true,
      };
    case platform_ascendc::SocVersion::ASCEND310P:
      return {
          /*has_separate_cores=*/false,
          /*saturates=*/true,
          /*counts_merged_records=*/true,
          /*gather_mask_counts_all_repeats=*/true,
          /*gather_mask_can_keep_all=*/false,
          /*gather_has_short_offsets=*/false,
          /*reduce_sum_is_sequential=*/false,
          /*fills_masked_groups=*/false,
          /*compare_obeys_mask=*/false,
          /*compare_orders_int32=*/false,
          /*select_needs_reserve=*/true,
          /*brcb_needs_reserve=*/true,
          /*broadcast_needs_whole_columns=*/true,
          /*has_padded_copy=*/false,
          /*has_local_copy=*/true,
          /*has_barrier=*/false,
          /*has_soft_barrier=*/true,
          /*has_events=*/true,
          /*has_kernel_types=*/true,
          /*has_cube_calls=*/false,
          /*has_library_sort=*/true,
          /*has_tanh=*/true,
          /*has_block_broadcast=*/true,
          /*sorts_proposals=*/true,
          /*has_brcb=*/true,
          /*casts_int16_to_float=*/false,
      };
    default:  // no kernel compiles for it
      return {};
  }
}

// Whether the kernel will run with its twins.
inline bool IsCpu([[maybe_unused]] const platform_ascendc::PlatformAscendC& platform) {
#ifdef MCO_IS_CPU
  return MCO_IS_CPU(platform);
#else
  return false;
#endif
}

struct Crossovers {
  // The most steps, about length * k, for which each lane of a vector takes a row.
  uint32_t lane_steps;
  // The same where the rows are a matrix's columns, which another search has to transpose.
  uint32_t column_lane_steps;
  // The longest row for common/best_k_of_rows.h.
  uint32_t short_row_length;
  // The largest k for it, of floats.
  uint32_t short_row_k;
  // The shortest row that is read only once, with a rising bound.
  uint32_t stream_length;
  // How much longer that row has to be for each result.
  uint32_t stream_length_per_k;
  // Its longest tile. The first of them is searched whole.
  uint32_t stream_tile_length;
  // The least of a row that is worth a core of its own.
  uint32_t segment_length;
};

inline Crossovers CrossoversOf(const platform_ascendc::PlatformAscendC& platform) {
  if (IsCpu(platform)) return {/*lane_steps=*/0, /*column_lane_steps=*/0, /*short_row_length=*/65536, /*short_row_k=*/65536, /*stream_length=*/8192, /*stream_length_per_k=*/128, /*stream_tile_length=*/4096, /*segment_length=*/131072};
  switch (platform.GetSocVersion()) {
    default:
      return {/*lane_steps=*/64, /*column_lane_steps=*/640, /*short_row_length=*/8192, /*short_row_k=*/32, /*stream_length=*/8193, /*stream_length_per_k=*/512, /*stream_tile_length=*/8192, /*segment_length=*/8192};
  }
}

}  // namespace host
