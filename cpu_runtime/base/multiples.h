// Division that rounds up.
#pragma once

#include <cstddef>

namespace mco {

constexpr size_t CountPieces(size_t length, size_t piece) { return (length + piece - 1) / piece; }
constexpr size_t RoundUp(size_t length, size_t multiple) { return CountPieces(length, multiple) * multiple; }

}  // namespace mco
