// The instructions behind a Matmul's tile, in the order and with the buffers that its tiling asks for. They touch
// global memory and take time. The sums themselves come from engine.cpp.
#include <algorithm>

#include "ascendc/library/matmul/state.h"

namespace mco::cube {

#ifdef MCO_CHECKED

using checks::Clock, checks::SignalOf, checks::WaitFor;

// Buffers that are filled in turn.
class Ring {
 public:
  struct Slot {
    size_t line = SIZE_MAX, k = 0;  // what it holds
    Clock filled = {}, free = {};
  };

  explicit Ring(int count) : slots_(std::max(count, 1)) {}

  Slot& Next(Pipe filler) {
    Slot& slot = slots_[turn_++ % slots_.size()];
    WaitFor(filler, slot.free);
    return slot;
  }

  Slot* Find(size_t line, size_t k) {
    const auto found =
        std::find_if(slots_.begin(), slots_.end(), [&](const Slot& slot) { return slot.line == line && slot.k == k; });
    return found == slots_.end() ? nullptr : &*found;
  }

  void Forget() {
    for (Slot& slot : slots_) slot.line = SIZE_MAX;
  }

 private:
  std::vector<Slot> slots_;
  size_t turn_ = 0;
};

// A factor's way through L1 and L0.
struct Path {
  Path(int depth, int blocks_in_copy, int base_k, int l0_count)
      : l1(depth / std::max(blocks_in_copy, 1)), l0(l0_count), copy_depth(std::max(blocks_in_copy, 1) * base_k) {}

  // Brings the base block to L1, unless it is there.
  Ring::Slot& Fetch(Site site, const Factor& factor, size_t line, size_t lines, size_t k, size_t whole_depth) {
    const size_t first = k / copy_depth * copy_depth;
    if (Ring::Slot* held = l1.Find(line, first)) return *held;
    Ring::Slot& slot = l1.Next(Pipe::kMte2);
    Step step({"Matmul's DataCopy", site}, Pipe::kMte2);
    const Pieces pieces = factor.PiecesOf(factor.PartOf(line, lines, first, std::min(copy_depth, whole_depth - first)));
    if (factor.source.tensor.is_global) step.Read(factor.source.tensor, pieces);
    step.Process(pieces.count * pieces.bytes, 1, pieces.count);
    return slot = {line, first, SignalOf(Pipe::kMte2)};
  }

  Ring::Slot& Load(Site site, Type type, size_t lines, size_t depth, Space target) {
    Ring::Slot& operand = l0.Next(Pipe::kMte1);
    Step({"Matmul's LoadData", site}, Pipe::kMte1)
        .Process(RoundUp(lines, kFractalRows) * RoundUp(BytesIn(type, depth), kBlockBytes), SlownessOf(target));
    return operand;
  }

  Ring l1, l0;
  size_t copy_depth;
};

class MatmulPipeline {
 public:
  MatmulPipeline(const TCubeTiling& tiling, bool loads_many)
      : a(tiling.depthA1, loads_many ? tiling.stepKa : 1, tiling.baseK, tiling.dbL0A),
        b(tiling.depthB1, loads_many ? tiling.stepKb : 1, tiling.baseK, tiling.dbL0B),
        l0c(tiling.dbL0C) {}

  Path a, b;
  Ring l0c;
  Ring::Slot* sums = nullptr;
};

void IssueTile(Site site, MatmulState& state) {
  if (!state.pipeline) state.pipeline = std::make_shared<MatmulPipeline>(state.tiling, state.kind.loads_many);
  MatmulPipeline& pipeline = *state.pipeline;
  const Rectangle tile = state.tile;
  if (const Tensor& bias = state.bias.tensor; bias.is_global) {
    Step step({"Matmul's DataCopy", site}, Pipe::kMte2);
    step.Read(bias, {BytesIn(bias.type, tile.column), BytesIn(bias.type, tile.columns)});
    step.Process(BytesIn(bias.type, tile.columns), 1, 1);
  }
  pipeline.sums = &pipeline.l0c.Next(Pipe::kMatrix);
  for (size_t k = 0; k < state.share.k; k += state.tiling.baseK) {
    const size_t depth = std::min<size_t>(state.tiling.baseK, state.share.k - k);
    Ring::Slot& a_in_l1 = pipeline.a.Fetch(site, state.Left(), tile.row, tile.rows, k, state.share.k);
    Ring::Slot& b_in_l1 = pipeline.b.Fetch(site, state.Right(), tile.column, tile.columns, k, state.share.k);
    WaitFor(Pipe::kMte1, a_in_l1.filled);
    WaitFor(Pipe::kMte1, b_in_l1.filled);
    Ring::Slot& a = pipeline.a.Load(site, state.kind.a.type, tile.rows, depth, Space::kL0A);
    Ring::Slot& b = pipeline.b.Load(site, state.kind.b.type, tile.columns, depth, Space::kL0B);
    a_in_l1.free = b_in_l1.free = SignalOf(Pipe::kMte1);
    WaitFor(Pipe::kMatrix, SignalOf(Pipe::kMte1));
    Step({"Matmul's Mmad", site}, Pipe::kMatrix)
        .Multiply(state.kind.a.type, tile.rows, tile.columns, depth, state.precision.is_hf32);
    a.free = b.free = SignalOf(Pipe::kMatrix);
  }
}

void IssueResult(Site site, MatmulState& state, const Tensor& result, Pieces pieces) {
  WaitFor(Pipe::kFix, SignalOf(Pipe::kMatrix));
  {
    Step step({"Matmul's Fixpipe", site}, Pipe::kFix);
    step.KeepOrder();
    if (state.scales.tensor.is_global) {
      step.Read(state.scales.tensor, {state.tile.column * sizeof(uint64_t), state.tile.columns * sizeof(uint64_t)});
    }
    if (result.is_global) step.Write(result, pieces);
    step.Process(pieces.count * pieces.bytes, 1, pieces.count);
  }
  state.pipeline->sums->free = SignalOf(Pipe::kFix);
}

void ForgetFactor(MatmulState& state, Input input) {
  if (state.pipeline && input == Input::kA) state.pipeline->a.l1.Forget();
  if (state.pipeline && input == Input::kB) state.pipeline->b.l1.Forget();
}

#else

void IssueTile(Site, MatmulState&) {}
void IssueResult(Site, MatmulState&, const Tensor&, Pieces) {}
void ForgetFactor(MatmulState&, Input) {}

#endif

}  // namespace mco::cube
