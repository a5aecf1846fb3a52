// Reductions. One element of garbage spoils the result that it goes into.
#pragma once

#include "checks/rules/elementwise.h"

namespace mco::checks {

template <typename T, typename Extent, typename Source>
void ReduceAll(Use use, const AscendC::LocalTensor<T>& dst, size_t result_length, const Extent& extent,
               const Source& src, const AscendC::LocalTensor<T>& scratch) {
  Instruction instruction(use.name, kTypeName<T>, Pipe::kVector, use.site, Overlap::kAllowed);
  instruction.RequireAligned(Named("dst", dst), result_length * sizeof(T));
  RequireAligned(instruction, "src", src);
  bool is_garbage = false;
  size_t count = 0;
  extent.ForEachRun([&](Run run) {
    ReadRun(instruction, "src", src, run);
    is_garbage |= HasGarbage(src, run);
    count += run.count;
  });
  instruction.Process(count, sizeof(T));
  if (count == 0) return;
  if (scratch.Data() != nullptr) {  // it takes a result for each repeat
    const size_t bytes = AscendC::DivCeil(count * sizeof(T), AscendC::ONE_REPEAT_BYTE_SIZE) * result_length * sizeof(T);
    RequireAligned(instruction, "the scratch", scratch);
    instruction.Write(Named("the scratch", scratch), bytes);
    MarkGarbage(scratch.Data(), bytes, true);
  }
  instruction.Write(Named("dst", dst), result_length * sizeof(T));
  MarkGarbage(dst.Data(), result_length * sizeof(T), is_garbage);
}

template <typename T, typename ForEachPiece>
void ReduceGroups(Use use, const AscendC::LocalTensor<T>& dst, size_t result_length, const Strided<T>& src,
                  ForEachPiece for_each_piece) {
  Instruction instruction(use.name, kTypeName<T>, Pipe::kVector, use.site, Overlap::kAllowed);
  instruction.RequireAligned(Named("dst", dst), result_length * sizeof(T));
  RequireAligned(instruction, "src", src);
  size_t current = SIZE_MAX;
  bool is_garbage = false;
  for_each_piece([&](Run piece, T* target, size_t group) {
    ReadRun(instruction, "src", src, piece);
    instruction.Write({"dst", target, dst.origin()}, result_length * sizeof(T), piece.repeat);
    instruction.Process(piece.count, sizeof(T));
    is_garbage = HasGarbage(src, piece) || (current == group && is_garbage);
    current = group;
    MarkGarbage(target, result_length * sizeof(T), is_garbage);
  });
}

// dst[i] = src[i] + dst[i - step], except where a sum starts.
template <typename T, typename Starts>
void Accumulate(Site site, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, size_t count,
                size_t row_length, size_t step, Starts starts) {
  Instruction instruction("CumSum", kTypeName<T>, Pipe::kVector, site, Overlap::kInPlace);
  RequireAligned(instruction, "dst", dst);
  RequireAligned(instruction, "src", src);
  RequireAligned(instruction, "the second row", src[row_length]);
  instruction.Read(Named("src", src), count * sizeof(T));
  instruction.Write(Named("dst", dst), count * sizeof(T));
  instruction.Process(count, sizeof(T));
  for (size_t at = 0; at < count; ++at) {
    const bool inherited = !starts(at) && IsGarbage(dst.Data() + at - step, sizeof(T));
    MarkGarbage(dst.Data() + at, sizeof(T), inherited || IsGarbage(src.Data() + at, sizeof(T)));
  }
}

}  // namespace mco::checks
