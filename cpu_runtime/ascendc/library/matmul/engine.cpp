// The calls of a Matmul, which walk its tiles.
#include <algorithm>
#include <utility>

#include "ascendc/basic/cores.h"
#include "ascendc/library/matmul/state.h"

namespace mco::cube {
namespace {

// Where no check looks and the caller sees no tiles, they are as large as suits the CPU's caches.
constexpr size_t kCpuTileRows = 512, kCpuTileColumns = 512;

// On the checked backend, the instructions of a vector core's call are its cube core's.
template <typename Work>
void OnCubeCore([[maybe_unused]] Site site, [[maybe_unused]] MatmulState& state, Work work) {
#ifdef MCO_CHECKED
  if (IsServed()) {
    {
      checks::Request request(site);
      work();
      state.answer = request.Answer();
    }
    return Yield();  // the block's other vector core asks in between
  }
#endif
  work();
}

void AwaitAnswer([[maybe_unused]] Site site, MatmulState& state) {
  if ([[maybe_unused]] const uint64_t answer = std::exchange(state.answer, 0)) MCO_CHECK(Depart(site, answer));
}

// Moves on to the next tile of this size. False, and back to the start, if there is none.
bool NextTile(MatmulState& state, size_t height, size_t width) {
  const size_t down = CountPieces(state.share.m, height), across = CountPieces(state.share.n, width);
  if (state.next_tile >= down * across) {
    state.next_tile = 0;
    return false;
  }
  const size_t at = state.next_tile++;
  const bool goes_down_first = state.tiling.iterateOrder == 0;
  const size_t row = (goes_down_first ? at % down : at / across) * height,
               column = (goes_down_first ? at / down : at % across) * width;
  state.tile = {row, column, std::min(height, state.share.m - row), std::min(width, state.share.n - column)};
  return true;
}

// A vector core fetches a tile for its Unified Buffer from the workspace, between its own vector instructions.
void FetchTile(Site site, MatmulState& state, const Output& output, Pieces pieces) {
  AwaitAnswer(site, state);
  MCO_CHECK(WaitFor(Pipe::kMte2, checks::SignalOf(Pipe::kVector)));
  {
    Step step({"GetTensorC", site}, Pipe::kMte2);
    step.KeepOrder();
    step.ExpectAligned(output.tensor);
    step.Write(output.tensor, pieces);
    step.Process(pieces.count * pieces.bytes, 1);
    StoreTile(site, state, output, pieces);
  }
  MCO_CHECK(WaitFor(Pipe::kVector, checks::SignalOf(Pipe::kMte2)));
}

void Restart(MatmulState& state) {
  state.next_tile = 0;
  state.runs_ahead = false;
}

}  // namespace

MatmulEngine::~MatmulEngine() { delete state_; }

MatmulState& MatmulEngine::Ready(Site site, const char* call) {
  if (state_ != nullptr) return *state_;
  Report(site, Kind::kUninitialised, "Pass a tiling to REGIST_MATMUL_OBJ, or call Init first",
         "%s is called on a Matmul that has no tiling", call);
}

void MatmulEngine::Init(Site site, const MatmulKind& kind, const TCubeTiling& tiling) {
  RequireCubeCores(site, "", "Matmul");
  RequireProductTypes({"Matmul", site}, kind.a.type, kind.b.type, SumTypeOf(kind));
  const Number result = kind.c.type.number;
  const bool is_integer = IsInteger(kind.a.type);
  if (result == Number::kOther || result == Number::kInt4 ||
      (is_integer ? result == Number::kFloat || result == Number::kBfloat : result == Number::kInt32)) {
    Report(site, Kind::kUnsupported, "Convert it on a vector core", "Matmul does not make %s of %s", kind.c.type.name,
           kind.a.type.name);
  }
  for (const MatrixKind& matrix : {kind.a, kind.b, kind.c}) {
    if (matrix.format >= CubeFormat::ZN && matrix.format <= CubeFormat::NN) {
      Report(site, Kind::kUnsupported, "Use ND or NZ", "Matmul does not take the formats ZN, ZZ and NN");
    }
  }
  if (tiling.baseM <= 0 || tiling.baseN <= 0 || tiling.baseK <= 0) {
    Report(site, Kind::kLimit, "Check that GetTiling did not return -1, and that the kernel reads what the host wrote",
           "Matmul's tiling has a base block of %d x %d x %d", tiling.baseM, tiling.baseN, tiling.baseK);
  }
  delete std::exchange(state_, new MatmulState());
  state_->kind = kind;
  state_->tiling = tiling;
  SetSingleShape(site, tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK);
  SetOrgShape(site, tiling.M, tiling.N, tiling.Ka, tiling.Kb, 0);
  ExpectValidTiling(site, *state_);
}

void MatmulEngine::SetOrgShape(Site site, int64_t m, int64_t n, int64_t ka, int64_t kb, int64_t kc) {
  MatmulState& state = Ready(site, "SetOrgShape");
  for (const auto& [size, given] :
       {std::pair{&state.org_m, m}, {&state.org_n, n}, {&state.ka, ka}, {&state.kb, kb}, {&state.kc, kc}}) {
    if (given >= 0) *size = given;
  }
}

void MatmulEngine::SetSingleShape(Site site, int64_t m, int64_t n, int64_t k) {
  MatmulState& state = Ready(site, "SetSingleShape");
  for (const auto& [size, given] : {std::pair{&state.share.m, m}, {&state.share.n, n}, {&state.share.k, k}}) {
    if (given < -1) {
      Report(site, Kind::kLimit, "Return on a core that has no share", "Matmul got %lld as a size of this core's share",
             static_cast<long long>(given));
    }
    if (given >= 0) *size = given;
  }
  ForgetFactor(state, Input::kA);
  ForgetFactor(state, Input::kB);
  Restart(state);
}

void MatmulEngine::Set(Site site, Input input, const Tensor& tensor, size_t local_bytes, bool transposed) {
  constexpr const char* kCalls[] = {"SetTensorA", "SetTensorB", "SetBias", "SetQuantVector"};
  const char* const call = kCalls[static_cast<int>(input)];
  MatmulState& state = Ready(site, call);
  Source* const sources[] = {&state.a, &state.b, &state.bias, &state.scales};
  Source& source = *sources[static_cast<int>(input)] = {tensor, transposed, {}, {}};
  if (!tensor.name) return;
  if (transposed && !(input == Input::kA ? state.kind.a : state.kind.b).may_transpose) {
    MCO_CHECK(ReportAndGoOn(
        site, Kind::kUnsupported, "Pass true as the MatmulType's fourth argument",
        "%s transposes a matrix whose MatmulType has no isTrans, which gives wrong results on a device", call));
  }
  const bool is_integer = IsInteger(state.kind.a.type);
  if (input == Input::kBias &&
      (is_integer ? tensor.type.number != Number::kInt32
                  : tensor.type.number != Number::kFloat && tensor.type.number != Number::kHalf)) {
    Report(site, Kind::kUnsupported, is_integer ? "Use int32_t" : "Use float", "a Matmul of %s takes no bias of %s",
           state.kind.a.type.name, tensor.type.name);
  }
  if (input <= Input::kB) Restart(state);
  ForgetFactor(state, input);
  if (tensor.is_global) return;
  if (tensor.space != Space::kUb || !IsServed()) {
    Report(site, Kind::kUnsupported, "Give it a GlobalTensor", "on a %s core, %s does not take a tensor in %s",
           NameOf(CurrentBlock().core), call, MemoryOf(tensor));
  }
  // The vector core copies it to the workspace.
  MCO_CHECK(WaitFor(Pipe::kMte3, checks::SignalOf(Pipe::kVector)));
  Step({call, site}, Pipe::kMte3).Process(local_bytes, 1);
  source.copy.assign(tensor.data, tensor.data + local_bytes);
  if (kChecked) source.copied_garbage.assign(GarbageOf(tensor.data), GarbageOf(tensor.data) + local_bytes);
}

void MatmulEngine::SetScale(Site site, uint64_t scale) {
  Ready(site, "SetQuantScalar").scale = {scale, true};
  state_->scales = {};
}

void MatmulEngine::SetHf32(Site site, bool is_on, bool ties_away) {
  Ready(site, "SetHF32").precision = {is_on, ties_away};
}

bool MatmulEngine::Iterate(Site site, bool waits, bool adds) {
  MatmulState& state = Ready(site, "Iterate");
  if (state.next_tile == 0) ExpectShareInside(site, state, {});
  state.runs_ahead = !waits;
  if (!NextTile(state, state.tiling.baseM, state.tiling.baseN)) return false;
  OnCubeCore(site, state, [&] { ComputeTile(site, state, adds); });
  return true;
}

void MatmulEngine::GetTile(Site site, const Output& output) {
  MatmulState& state = Ready(site, "GetTensorC");
  if (!state.has_tile && !(state.runs_ahead && Iterate(site, false, false))) {
    Report(site, Kind::kHang, "Call it once after each Iterate that returns true",
           "GetTensorC waits for ever, since no tile is left to get");
  }
  if (state.next_tile == 1 && !output.is_sequential) ExpectShareInside(site, state, output.tensor);
  Pieces pieces;
  OnCubeCore(site, state, [&] { pieces = PutTile(site, state, output); });
  if (!output.tensor.is_global) FetchTile(site, state, output, pieces);
  if (output.waits) AwaitAnswer(site, state);
}

void MatmulEngine::IterateAll(Site site, const Output& output) {
  MatmulState& state = Ready(site, "IterateAll");
  ExpectShareInside(site, state, output.is_sequential ? Tensor() : output.tensor);
  Restart(state);
  const bool shows_tiles = kChecked || output.is_sequential;
  const size_t height = shows_tiles ? state.tiling.baseM : kCpuTileRows,
               width = shows_tiles ? state.tiling.baseN : kCpuTileColumns;
  size_t offset = 0;
  Pieces pieces;
  const auto next = [&] {
    if (!NextTile(state, height, width)) return false;
    ComputeTile(site, state, false);
    pieces = PutTile(site, state, output, offset);
    if (output.is_sequential) offset += pieces.count * pieces.pitch;
    return true;
  };
  if (output.tensor.is_global) {
    OnCubeCore(site, state, [&] {
      while (next()) continue;
    });
    if (output.waits) AwaitAnswer(site, state);
    return;
  }
  for (bool has_tile = true; has_tile;) {
    OnCubeCore(site, state, [&] { has_tile = next(); });
    if (has_tile) FetchTile(site, state, output, pieces);
  }
}

void MatmulEngine::Wait(Site site) { AwaitAnswer(site, Ready(site, "WaitIterateAll")); }

void MatmulEngine::End() {
  if (state_ == nullptr) return;
  ForgetFactor(*state_, Input::kA);
  ForgetFactor(*state_, Input::kB);
  Restart(*state_);
}

void ConnectMatmul(Site site, [[maybe_unused]] uint32_t object_count) {
  const Block& block = CurrentBlock();
  RequireCubeCores(site, "", "Matmul");
  if (block.group.vector_cores == 0) {
    Report(site, Kind::kHang, "Define ASCENDC_CUBE_ONLY before including lib/matmul_intf.h",
           "REGIST_MATMUL_OBJ has the cube core wait for calls from vector cores, and this kernel has none");
  }
#ifdef MCO_CHECKED
  const uint32_t start = ChannelNumber(Channel::kMatmulStart, block.index),
                 end = ChannelNumber(Channel::kMatmulEnd, block.index);
  checks::ReserveCrossCoreFlags("the Matmul API", 0, 2 * object_count);
  if (IsServed()) {
    checks::PostAtEnd(end);
    if (Await(start, 1) != 0) return;
  } else {
    checks::StartServing();
    Post(start);
    if (Await(end, block.group.vector_cores) != 0) return;
    Yield();  // a vector core that waits for ever knows the cause better
  }
  Report(site, Kind::kHang, "Every core must get there, once, before any return",
         "REGIST_MATMUL_OBJ waits for ever for another core of the block");
#endif
}

}  // namespace mco::cube
