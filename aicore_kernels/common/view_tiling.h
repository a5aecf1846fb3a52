// What the host tells a row kernel whose tensors broadcast against each other.
#pragma once

#include "common/row_tiling.h"

constexpr uint32_t kMostRowAxes = 8;
// How many rows the Unified Buffer holds for inputs that all rows share, and for their gradients.
constexpr uint32_t kMostSharedParts = 4;

enum class Spread : uint32_t {
  kNone,     // it has all of every row
  kOneRow,   // all rows share one, which is loaded once. A gradient goes through column sums
  kGeneral,  // it is loaded row by row. A gradient goes through the workspace, term by term
};

// Where one tensor has the elements of each row.
struct Placement {
  uint64_t count;
  uint64_t terms_at;     // of a kGeneral gradient, in floats
  uint32_t axes;         // a bit for each of the rows' axes that it has, and is not broadcast along
  uint32_t parts;        // of the rows' length, side by side; 0 if it has one value for each row
  uint32_t has_columns;  // otherwise one element stands for a whole row
  uint32_t slot;         // for kOneRow, its first among the shared rows or the column sums
  Spread spread;
};

struct ViewLayout {
  uint64_t sizes[kMostRowAxes];  // of the axes along which the rows lie, the innermost first
  uint64_t term_count;           // of all gradients in the workspace
  uint32_t rank;                 // at least 1
  uint32_t shared_count, sum_count;
  uint32_t adds_up;  // whether some gradient is a sum
};

template <uint32_t kViews>
struct ViewTiling {
  RowTiling rows;
  ViewLayout layout;
  Placement placements[kViews];
  float length;  // of the rows, for an operator to compute with
};
