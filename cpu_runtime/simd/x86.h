// What AVX2 and AVX-512 share.
#pragma once

// g++ 12 warns about the "undefined" vectors in its own headers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "simd/vector.h"

namespace mco::simd {

// In the order of Relation.
constexpr int kPredicates[] = {_CMP_LT_OQ, _CMP_GT_OQ, _CMP_EQ_OQ, _CMP_LE_OQ, _CMP_GE_OQ, _CMP_NEQ_OQ, _CMP_NEQ_UQ};
template <Relation kRelation>
constexpr int kPredicate = kPredicates[static_cast<int>(kRelation)];

MCO_INLINE Floats InRegister(Floats x) {
  asm volatile("" : "+v"(x));
  return x;
}

template <typename V>
MCO_INLINE void StoreStreaming(void* target, V vector) {
  if constexpr (sizeof(V) == 16) _mm_stream_si128(static_cast<__m128i*>(target), BitCast<__m128i>(vector));
  if constexpr (sizeof(V) == 32) _mm256_stream_si256(static_cast<__m256i*>(target), BitCast<__m256i>(vector));
  if constexpr (sizeof(V) == 64) _mm512_stream_si512(static_cast<__m512i*>(target), BitCast<__m512i>(vector));
}
MCO_INLINE void FinishStreaming() { _mm_sfence(); }

// Unlike a loop of stores, this does not first read the lines that it overwrites.
MCO_INLINE void FillLines(void* target, uint64_t pattern, size_t bytes) {
  size_t count = bytes / sizeof(pattern);
  asm volatile("rep stosq" : "+D"(target), "+c"(count) : "a"(pattern) : "memory");
}

}  // namespace mco::simd
