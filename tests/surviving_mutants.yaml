# The mutants of tests/test_mutants.py that nothing catches, under the reason why.
# One that no case reaches belongs here too, with "unreached" after it.
Harmless, since one element more is read or written inside a buffer, and never used:
  - common/best_k.h Duplicate(AsInt32(top_.records), static_cast<int32_t>(pitch - 1), count); +1
  - common/column_sums.h Duplicate(sums(), 0.0f, pitch); +1
  - common/column_sums.h Narrow(result, source, columns); +1
  - common/column_sums.h Widen(sums(), batch, pitch); +1
  - common/row_reducer.h Duplicate(GatherOffsets()[row * kBlockLength], row * static_cast<uint32_t>(sizeof(float)), kBlockLength); +1
  - common/integer_sort.h CopyIn(places_, order[at], count); +1
  - common/sort_keys.h Duplicate(part, static_cast<int16_t>(0xff), count); +1
  - common/run_merger.h CopyIn(records_, runs_[first * kFloatsPerRecord], count * kFloatsPerRecord); +1
  - topk/buffers.h Duplicate(sign_bits, static_cast<int32_t>(0x80000000), used); +1
  - topk/candidates.h Duplicate(buffers_.keys[slots_ + slots - kBlockLength], kLowest, kBlockLength); +1
  - topk/rows.h CopyIn(entries, table, table_length); +1
Harmless here, since the 310P rounds the count up to the same block:
  - common/copies.h CopyIn(target[row * target_pitch], source[row * pitch], columns); -1
Harmless, since it is the stride of a single repeat:
  - common/row_reducer.h Duplicate(last_repeat[row * pitch], value, mask, 1, 1, 0); +1
  - common/row_reducer.h Duplicate(last_repeat[row * pitch], value, mask, 1, 1, 0); -1
Redundant, since the waits between the pipes before and after already imply it:
  - common/column_sums.h PipeBarrier<PIPE_ALL>(); dropped
  - common/row_pipeline.h PipeBarrier<PIPE_MTE3>(); dropped
  - common/run_merger.h Await<HardEvent::MTE3_MTE2>(); dropped
  - common/run_merger.h Await<HardEvent::MTE3_MTE2>(); dropped
Wrong only if a tile's last key decides a tie, which it does in none of the test's cases:
  - common/best_k.h Gather(own, top_.keys, AsUint32(result_offsets_), 0, count); -1
  - common/best_k.h Duplicate(keys, 0.0f, count); -1
Out of sight, since the checks do not model when the scalar cache loads a line (docs/checks.md):
  - common/copies.h PipeBarrier<PIPE_ALL>(); dropped
  - common/copies.h PipeBarrier<PIPE_ALL>(); dropped
  - common/copies.h PipeBarrier<PIPE_ALL>(); dropped
In code that none of the test's operators calls:
  - common/row_pipeline.h Duplicate(block, ElementOf(source, row), lane, 1, 1, 0); +1 unreached
  - common/row_pipeline.h Duplicate(block, ElementOf(source, row), lane, 1, 1, 0); -1 unreached
  - common/row_pipeline.h Widen(target, Shared(Op::kShared + place.slot + part, row), count); +1 unreached
  - common/row_pipeline.h Widen(target, Shared(Op::kShared + place.slot + part, row), count); -1 unreached
  - common/row_queues.h Narrow(SecondHalf(buffer), source, count); +1 unreached
  - common/row_queues.h Narrow(SecondHalf(buffer), source, count); -1 unreached
  - common/row_queues.h Widen(target, SecondHalf(buffer), count); +1 unreached
  - common/row_queues.h Widen(target, SecondHalf(buffer), count); -1 unreached
  - common/gather.h GatherByIndex(after, before, places, offsets, count); +1 unreached
  - common/gather.h GatherByIndex(after, before, places, offsets, count); -1 unreached
Only for the 310P, where tests/test_rows.py runs it:
  - common/copies.h CopyOut(target[row * pitch], source[row * source_pitch], columns); +1 unreached
  - common/copies.h CopyOut(target[row * pitch], source[row * source_pitch], columns); -1 unreached
