// Moves the bytes of a case and computes nothing. It shares only the SIMD layer with the operators.
#include <cstddef>

#include "simd/simd.h"

using namespace mco::simd;

// target = first | second, in whole vectors. `second` and `target` may be null; `target` is aligned.
extern "C" uint32_t move_bytes(const Words* first, const Words* second, Words* target, size_t bytes, int streams,
                               int threads) {
  const size_t count = bytes / sizeof(Words);
  uint32_t seen = 0;
#pragma omp parallel num_threads(threads) reduction(| : seen)
  {
    Words all = {};
#pragma omp for schedule(static) nowait
    for (size_t at = 0; at < count; ++at) {
      __builtin_prefetch(reinterpret_cast<const char*>(first + at) + 2048);
      Words words = Load<Words>(first + at);
      if (second != nullptr) {
        __builtin_prefetch(reinterpret_cast<const char*>(second + at) + 2048);
        words |= Load<Words>(second + at);
      }
      if (target == nullptr) {
        all |= words;
      } else if (streams) {
        StoreStreaming(target + at, words);
      } else {
        Store(target + at, words);
      }
    }
    FinishStreaming();
    for (int lane = 0; lane < kLanes; ++lane) seen |= all[lane];
  }
  return seen;
}
