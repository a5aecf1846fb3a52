// The ways in which SoCs differ. scripts/target_headers.py writes this from targets/.
// clang-format off
#pragma once

namespace mco {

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

}  // namespace mco
