// A core's pipes. They run side by side, and events order one after another.
#pragma once

#include <cstdint>

#include "machine/group.h"

// A row has a pipe's enumerator, Ascend C's name for it, its name in a profile and its name in a finding, and then the
// events that it can set. pipe_t and HardEvent are made from this, and ms_custom_ops/_runtime/trace.py reads it.
// clang-format off
#define MCO_PIPES(PIPE, EVENT)                                                                            \
  PIPE(kScalar, S,    "scalar", "scalar pipe")  EVENT(S, V) EVENT(S, MTE2) EVENT(S, MTE3)                 \
  PIPE(kVector, V,    "vector", "vector pipe")  EVENT(V, S) EVENT(V, V) EVENT(V, MTE2) EVENT(V, MTE3)     \
                                                EVENT(V, MTE1) EVENT(V, M)                                \
  PIPE(kMte2,   MTE2, "MTE2",   "MTE2")         EVENT(MTE2, S) EVENT(MTE2, V) EVENT(MTE2, MTE3)           \
                                                EVENT(MTE2, MTE1) EVENT(MTE2, M) EVENT(MTE2, FIX)         \
  PIPE(kMte3,   MTE3, "MTE3",   "MTE3")         EVENT(MTE3, S) EVENT(MTE3, V) EVENT(MTE3, MTE2)           \
                                                EVENT(MTE3, MTE1) EVENT(MTE3, FIX)                        \
  PIPE(kMte1,   MTE1, "MTE1",   "MTE1")         EVENT(MTE1, MTE2) EVENT(MTE1, MTE3) EVENT(MTE1, V)        \
                                                EVENT(MTE1, M) EVENT(MTE1, FIX)                           \
  PIPE(kMatrix, M,    "cube",   "M pipe")       EVENT(M, MTE1) EVENT(M, MTE2) EVENT(M, V) EVENT(M, S)     \
                                                EVENT(M, FIX)                                             \
  PIPE(kFix,    FIX,  "FIX",    "FIX pipe")     EVENT(FIX, M) EVENT(FIX, MTE1) EVENT(FIX, MTE2)           \
                                                EVENT(FIX, MTE3) EVENT(FIX, S) EVENT(FIX, FIX)
// clang-format on
#define MCO_SKIP(...)

namespace mco {

#define MCO_ENUMERATOR(enumerator, ...) enumerator,
enum class Pipe : uint8_t { MCO_PIPES(MCO_ENUMERATOR, MCO_SKIP) kAll };
#undef MCO_ENUMERATOR

constexpr int Index(Pipe pipe) { return static_cast<int>(pipe); }
constexpr int kPipeCount = Index(Pipe::kAll), kEventIdCount = 8;

constexpr bool HasPipe(CoreKind core, Pipe pipe) {
  const bool is_of_cube = pipe == Pipe::kMte1 || pipe == Pipe::kMatrix || pipe == Pipe::kFix;
  return core == CoreKind::kCube ? pipe != Pipe::kVector : !is_of_cube;
}

struct PipeNames {
  const char *in_ascend_c, *in_findings;
};

#define MCO_NAMES(enumerator, in_ascend_c, in_profiles, in_findings) {#in_ascend_c, in_findings},
inline constexpr PipeNames kPipeNames[] = {MCO_PIPES(MCO_NAMES, MCO_SKIP)};
#undef MCO_NAMES

}  // namespace mco
