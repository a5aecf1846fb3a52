// What a Matmul's tiling and shapes must be. The device checks none of it.
#include "ascendc/library/matmul/state.h"
#include "checks/memory.h"

namespace mco::cube {

#ifdef MCO_CHECKED

namespace {

constexpr size_t kLongestRow = 65535;
constexpr char kAskTheHost[] = "Take the tiling from GetTiling, with the kernel's types and shapes";

void ExpectFit(Site site, const char* what, size_t bytes, Space space) {
  const size_t room = CurrentBlock().memories[space].bytes;
  if (bytes <= room) return;
  checks::ReportAndGoOn(site, Kind::kLimit, kAskTheHost, "Matmul's tiling needs %zu bytes for %s, and %s has %zu",
                        bytes, what, InfoOf(space).name, room);
}

void ExpectMultiple(Site site, const char* name, int32_t value, size_t multiple) {
  if (value % multiple == 0) return;
  checks::ReportAndGoOn(site, Kind::kUnaligned, kAskTheHost,
                        "Matmul's tiling has %d as %s, which must be a multiple of %zu", value, name, multiple);
}

void ExpectBuffers(Site site, const char* depth_name, int32_t depth, const char* steps_name, int32_t steps) {
  if (steps > 0 && (depth == steps || depth == 2 * steps)) return;
  checks::ReportAndGoOn(site, Kind::kLimit, kAskTheHost,
                        "Matmul's tiling has %d as %s, which must be once or twice %s, %d", depth, depth_name,
                        steps_name, steps);
}

// Where a tensor's whole allocation is such matrices, its address says at which row and column the share starts.
void ExpectInside(Site site, const Tensor& tensor, size_t rows, size_t columns, size_t share_rows,
                  size_t share_columns) {
  const checks::Buffer* const buffer = tensor.origin.buffer;
  const size_t row_bytes = BytesIn(tensor.type, columns), matrix_bytes = rows * row_bytes;
  if (!tensor.is_global || buffer == nullptr || matrix_bytes == 0 || tensor.data < buffer->data) return;
  if (buffer->bytes < matrix_bytes || buffer->bytes >= matrix_bytes + kBlockBytes) return;
  const size_t offset = tensor.data - buffer->data, row = offset / row_bytes,
               column = offset % row_bytes * 8 / tensor.type.bits;
  const bool has_too_many_rows = row + share_rows > rows;
  if (!has_too_many_rows && column + share_columns <= columns) return;
  Report(site, Kind::kOutOfBounds,
         "Call SetTail on a core whose share is smaller than the tiling's, and return on one that has none",
         "Matmul takes %s %zu..%zu of %s, which has %zu", has_too_many_rows ? "rows" : "columns",
         has_too_many_rows ? row : column, has_too_many_rows ? row + share_rows : column + share_columns, tensor.name,
         has_too_many_rows ? rows : columns);
}

}  // namespace

void ExpectValidTiling(Site site, const MatmulState& state) {
  const TCubeTiling& tiling = state.tiling;
  const Type type = state.kind.a.type;
  ExpectMultiple(site, "baseM", tiling.baseM, kFractalRows);
  ExpectMultiple(site, "baseN", tiling.baseN, kFractalRows);
  const bool lies_along_k = !state.kind.a.may_transpose && state.kind.b.may_transpose;
  ExpectMultiple(site, "baseK", tiling.baseK, lies_along_k ? PerBlock(type) : kFractalRows);
  for (const int32_t count : {tiling.dbL0A, tiling.dbL0B, tiling.dbL0C})
    ExpectBuffers(site, "one of dbL0A, dbL0B and dbL0C", count, "a buffer", 1);
  ExpectBuffers(site, "depthA1", tiling.depthA1, "stepM * stepKa", tiling.stepM * tiling.stepKa);
  ExpectBuffers(site, "depthB1", tiling.depthB1, "stepN * stepKb", tiling.stepN * tiling.stepKb);
  const size_t a = BytesIn(type, size_t(tiling.baseM) * tiling.baseK),
               b = BytesIn(type, size_t(tiling.baseN) * tiling.baseK);
  ExpectFit(site, "baseM * baseK * dbL0A", a * tiling.dbL0A, Space::kL0A);
  ExpectFit(site, "baseN * baseK * dbL0B", b * tiling.dbL0B, Space::kL0B);
  ExpectFit(site, "baseM * baseN * dbL0C", kSumBytes * tiling.baseM * tiling.baseN * tiling.dbL0C, Space::kL0C);
  ExpectFit(site, "its depthA1 and depthB1 base blocks", a * tiling.depthA1 + b * tiling.depthB1, Space::kL1);
  const auto is_in_part = [&](int32_t step) { return tiling.singleCoreK > step * tiling.baseK; };
  if (state.kind.loads_many &&
      ((is_in_part(tiling.stepKa) && tiling.stepM > 1) || (is_in_part(tiling.stepKb) && tiling.stepN > 1))) {
    checks::ReportAndGoOn(site, Kind::kLimit, kAskTheHost,
                          "with CFG_MDL, stepM and stepN must be 1 unless L1 holds all of k");
  }
}

void ExpectShareInside(Site site, const MatmulState& state, const Tensor& result) {
  const Extent share = state.share;
  if (state.bias.tensor.name) {
    if (state.tiling.isBias == 0) {
      checks::ReportAndGoOn(site, Kind::kLimit, "Call EnableBias(true) on the host",
                            "Matmul has a bias, which its tiling's isBias leaves out");
    }
    ExpectFit(site, "baseN biases", kSumBytes * state.tiling.baseN, Space::kBiasTable);
  }
  const auto expect = [&](const Factor& factor, size_t lines) {
    if (factor.is_nz) return;
    if (factor.columns > kLongestRow && !state.kind.allows_long_rows) {
      checks::ReportAndGoOn(site, Kind::kLimit, "Set intrinsicsCheck in its MatmulConfig",
                            "Matmul got %s with rows of %zu elements, and takes %zu", factor.source.tensor.name,
                            factor.columns, kLongestRow);
    }
    const Rectangle part = factor.PartOf(0, lines, 0, share.k);
    ExpectInside(site, factor.source.tensor, factor.rows, factor.columns, part.rows, part.columns);
  };
  expect(state.Left(), share.m);
  expect(state.Right(), share.n);
  if (state.kind.c.format == CubeFormat::ND)
    ExpectInside(site, result, state.org_m, state.ResultColumns(), share.m, share.n);
}

#else

void ExpectValidTiling(Site, const MatmulState&) {}
void ExpectShareInside(Site, const MatmulState&, const Tensor&) {}

#endif

}  // namespace mco::cube
