// What the SoC can do, for device code. scripts/target_headers.py writes this from targets/.
// clang-format off
#pragma once

// Macros, since a toolkit need not declare a call that the SoC lacks. Each is 0 or 1.
//
// SOC_HAS_SEPARATE_CORES
//   A core has either a vector unit or a cube unit.
// SOC_SATURATES
//   Arithmetic turns an infinity into the largest finite number and NaN into 0, and integers do not wrap.
// SOC_COUNTS_MERGED_RECORDS
//   GetMrgSortResult says what a merge took from each list. Otherwise it gives 0.
// SOC_GATHER_MASK_COUNTS_ALL_REPEATS
//   In counter mode, GatherMask's mask is the length of all repeats, not of one.
// SOC_GATHER_MASK_CAN_KEEP_ALL
//   GatherMask has the pattern 7.
// SOC_GATHER_HAS_SHORT_OFFSETS
//   Gather and Scatter reach only 65,536 elements of 8 or 16 bits.
// SOC_REDUCE_SUM_IS_SEQUENTIAL
//   ReduceSum's count form adds its repeats in sequence, and needs no scratch.
// SOC_FILLS_MASKED_GROUPS
//   A block or a pair that is wholly masked off is still given a result.
// SOC_COMPARE_OBEYS_MASK
//   Compare's mask form leaves out the elements that are masked off.
// SOC_COMPARE_ORDERS_INT32
//   Compare takes int32_t in every mode, and not only for EQ.
// SOC_SELECT_NEEDS_RESERVE
//   Select takes 8 KiB of the Unified Buffer in modes 1 and 2.
// SOC_BRCB_NEEDS_RESERVE
//   Brcb takes 8 KiB of the Unified Buffer.
// SOC_BROADCAST_NEEDS_WHOLE_COLUMNS
//   Broadcast spreads a column only if it fills whole blocks.
// SOC_HAS_PADDED_COPY
//   It has DataCopyPad.
// SOC_HAS_LOCAL_COPY
//   It has DataCopy(UB-to-UB).
// SOC_HAS_BARRIER
//   It has SyncAll.
// SOC_HAS_SOFT_BARRIER
//   It has SyncAll(with-workspaces).
// SOC_HAS_EVENTS
//   It has FetchEventID.
// SOC_HAS_KERNEL_TYPES
//   It has KERNEL_TASK_TYPE.
// SOC_HAS_CUBE_CALLS
//   It has Mmad.
// SOC_HAS_LIBRARY_SORT
//   It has Sort.
// SOC_HAS_TANH
//   It has Tanh.
// SOC_HAS_BLOCK_BROADCAST
//   It has Brcb.
// SOC_SORTS_PROPOSALS
//   It has RpSort16.
// SOC_HAS_BRCB
//   It has Brcb.
// SOC_CASTS_INT16_TO_FLOAT
//   It has int16_t>float.

#include "kernel_operator.h"

#if __CCE_AICORE__ == 220  // ascend910b
#define SOC_HAS_SEPARATE_CORES 1
#define SOC_SATURATES 0
#define SOC_COUNTS_MERGED_RECORDS 1
#define SOC_GATHER_MASK_COUNTS_ALL_REPEATS 0
#define SOC_GATHER_MASK_CAN_KEEP_ALL 1
#define SOC_GATHER_HAS_SHORT_OFFSETS 0
#define SOC_REDUCE_SUM_IS_SEQUENTIAL 1
#define SOC_FILLS_MASKED_GROUPS 0
#define SOC_COMPARE_OBEYS_MASK 0
#define SOC_COMPARE_ORDERS_INT32 0
#define SOC_SELECT_NEEDS_RESERVE 1
#define SOC_BRCB_NEEDS_RESERVE 0
#define SOC_BROADCAST_NEEDS_WHOLE_COLUMNS 0
#define SOC_HAS_PADDED_COPY 1
#define SOC_HAS_LOCAL_COPY 1
#define SOC_HAS_BARRIER 1
#define SOC_HAS_SOFT_BARRIER 1
#define SOC_HAS_EVENTS 1
#define SOC_HAS_KERNEL_TYPES 1
#define SOC_HAS_CUBE_CALLS 1
#define SOC_HAS_LIBRARY_SORT 1
#define SOC_HAS_TANH 1
#define SOC_HAS_BLOCK_BROADCAST 1
#define SOC_SORTS_PROPOSALS 0
#define SOC_HAS_BRCB 1
#define SOC_CASTS_INT16_TO_FLOAT 1
#elif __CCE_AICORE__ == 300  // ascend310b
#define SOC_HAS_SEPARATE_CORES 0
#define SOC_SATURATES 1
#define SOC_COUNTS_MERGED_RECORDS 0
#define SOC_GATHER_MASK_COUNTS_ALL_REPEATS 0
#define SOC_GATHER_MASK_CAN_KEEP_ALL 1
#define SOC_GATHER_HAS_SHORT_OFFSETS 1
#define SOC_REDUCE_SUM_IS_SEQUENTIAL 0
#define SOC_FILLS_MASKED_GROUPS 1
#define SOC_COMPARE_OBEYS_MASK 1
#define SOC_COMPARE_ORDERS_INT32 1
#define SOC_SELECT_NEEDS_RESERVE 0
#define SOC_BRCB_NEEDS_RESERVE 0
#define SOC_BROADCAST_NEEDS_WHOLE_COLUMNS 0
#define SOC_HAS_PADDED_COPY 1
#define SOC_HAS_LOCAL_COPY 0
#define SOC_HAS_BARRIER 0
#define SOC_HAS_SOFT_BARRIER 0
#define SOC_HAS_EVENTS 0
#define SOC_HAS_KERNEL_TYPES 0
#define SOC_HAS_CUBE_CALLS 0
#define SOC_HAS_LIBRARY_SORT 0
#define SOC_HAS_TANH 0
#define SOC_HAS_BLOCK_BROADCAST 0
#define SOC_SORTS_PROPOSALS 0
#define SOC_HAS_BRCB 0
#define SOC_CASTS_INT16_TO_FLOAT 1
#elif __CCE_AICORE__ == 200  // ascend310p
#define SOC_HAS_SEPARATE_CORES 0
#define SOC_SATURATES 1
#define SOC_COUNTS_MERGED_RECORDS 1
#define SOC_GATHER_MASK_COUNTS_ALL_REPEATS 1
#define SOC_GATHER_MASK_CAN_KEEP_ALL 0
#define SOC_GATHER_HAS_SHORT_OFFSETS 0
#define SOC_REDUCE_SUM_IS_SEQUENTIAL 0
#define SOC_FILLS_MASKED_GROUPS 0
#define SOC_COMPARE_OBEYS_MASK 0
#define SOC_COMPARE_ORDERS_INT32 0
#define SOC_SELECT_NEEDS_RESERVE 1
#define SOC_BRCB_NEEDS_RESERVE 1
#define SOC_BROADCAST_NEEDS_WHOLE_COLUMNS 1
#define SOC_HAS_PADDED_COPY 0
#define SOC_HAS_LOCAL_COPY 1
#define SOC_HAS_BARRIER 0
#define SOC_HAS_SOFT_BARRIER 1
#define SOC_HAS_EVENTS 1
#define SOC_HAS_KERNEL_TYPES 1
#define SOC_HAS_CUBE_CALLS 0
#define SOC_HAS_LIBRARY_SORT 1
#define SOC_HAS_TANH 1
#define SOC_HAS_BLOCK_BROADCAST 1
#define SOC_SORTS_PROPOSALS 1
#define SOC_HAS_BRCB 1
#define SOC_CASTS_INT16_TO_FLOAT 0
#else
#error "targets/ describes no SoC with this __CCE_AICORE__"
#endif
