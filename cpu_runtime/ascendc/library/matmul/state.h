// What a Matmul has been told, and the tile that it has got to.
#pragma once

#include <memory>
#include <utility>

#include "ascendc/cube/sums.h"
#include "ascendc/library/matmul/engine.h"

namespace mco::cube {

// A part of a matrix as it is stored.
struct Rectangle {
  size_t row, column, rows, columns;
};

struct Source {
  Tensor tensor;
  bool transposed = false;
  std::vector<uint8_t> copy, copied_garbage;  // of a LocalTensor
};

// a or b, whose lines are the rows or the columns of the result.
struct Factor {
  const Source& source;
  bool along_k, is_nz;
  size_t rows, columns;  // of the whole matrix

  Type type() const { return source.tensor.type; }

  Rectangle PartOf(size_t line, size_t lines, size_t k, size_t depth) const {
    return along_k ? Rectangle{line, k, lines, depth} : Rectangle{k, line, depth, lines};
  }

  // Its rows, or in NZ its strips of one block's width.
  Pieces PiecesOf(Rectangle part) const {
    if (!is_nz)
      return {BytesIn(type(), part.row * columns + part.column), BytesIn(type(), part.columns), part.rows,
              BytesIn(type(), columns)};
    const size_t strip_bytes = RoundUp(rows, kFractalRows) * kBlockBytes, width = PerBlock(type());
    return {part.column / width * strip_bytes + part.row * kBlockBytes, part.rows * kBlockBytes,
            CountPieces(part.column % width + part.columns, width), strip_bytes};
  }
};

class MatmulPipeline;

struct MatmulState {
  MatmulKind kind;
  TCubeTiling tiling;
  Extent share;                     // this core's
  size_t org_m, org_n, ka, kb, kc;  // the whole matrices'
  Source a, b, bias, scales;
  OptionalRegister scale;
  Precision precision;

  size_t next_tile = 0;
  Rectangle tile = {};
  bool has_tile = false, runs_ahead = false;
  std::vector<uint8_t> sums, garbage;

  uint64_t answer = 0;  // the meeting at which the last results are there
  std::shared_ptr<MatmulPipeline> pipeline;

  Factor Left() const {
    return {a, !a.transposed, kind.a.format == CubeFormat::NZ, a.transposed ? ka : org_m, a.transposed ? org_m : ka};
  }
  Factor Right() const {
    return {b, b.transposed, kind.b.format == CubeFormat::NZ, b.transposed ? org_n : kb, b.transposed ? kb : org_n};
  }
  size_t ResultColumns() const { return kc > 0 ? kc : org_n; }
};

// Whether the caller is a vector core, which its cube core serves.
inline bool IsServed() { return CurrentBlock().core == CoreKind::kVector; }
inline Type SumTypeOf(const MatmulKind& kind) { return IsInteger(kind.a.type) ? kType<int32_t> : kType<float>; }

// tile.cpp. The pair is the source's bytes from `pieces.offset` on, and their garbage.
std::pair<const uint8_t*, const uint8_t*> BytesOfSource(Site site, const Source& source, Pieces pieces);
void ComputeTile(Site site, MatmulState& state, bool adds);

// result.cpp. PutTile is the cube core's part, and returns where the tile lies in the output.
Pieces PutTile(Site site, MatmulState& state, const Output& output, size_t offset = 0);
void StoreTile(Site site, MatmulState& state, const Output& output, Pieces pieces);

// rules.cpp. They do nothing on the cpu backend.
void ExpectValidTiling(Site site, const MatmulState& state);
void ExpectShareInside(Site site, const MatmulState& state, const Tensor& result);

// pipeline.cpp: the instructions that the tiling asks for, for the checks and the estimate.
void IssueTile(Site site, MatmulState& state);
void IssueResult(Site site, MatmulState& state, const Tensor& result, Pieces pieces);
void ForgetFactor(MatmulState& state, Input input);

}  // namespace mco::cube
