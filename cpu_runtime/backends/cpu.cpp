// The cpu backend's launch: the platform that tiling sees is this machine's threads, but a project sees its SoC.
#include <memory>
#include <optional>

#include "backends/arguments.h"
#include "backends/call.h"
#include "backends/padded_copies.h"
#include "base/pages.h"
#include "base/targets.h"
#include "machine/block.h"
#include "machine/pool.h"
#include "machine/scheduler.h"
#include "machine/soc.h"

namespace mco {
namespace {

// Room of up to this size, for the workspace and any padded copies, is kept for the next call, which then pays for no
// page faults.
constexpr size_t kMostKeptBytes = 64 << 20;

thread_local std::unique_ptr<Pages> kept_room;

fe::PlatFormInfos PlatformFor(const Operator& op, int threads) {
  if (op.is_project) return {FindSoc(op.soc)};
  Soc cpu = targets::kCpu;
  cpu.vector_cores = threads == 1 ? 1 : threads * targets::kBlocksPerThread;
  cpu.cube_cores = (cpu.vector_cores + 1) / 2;
  return {cpu};
}

std::vector<size_t> SizesOf(const Call& call) {
  std::vector<size_t> sizes;
  for (const auto* tensors : {&call.inputs, &call.outputs}) {
    for (const Tensor& tensor : *tensors) sizes.push_back(tensor.bytes());
  }
  return sizes;
}

}  // namespace

void RunHostCode(const char*, const void*, FunctionRef call) { call(); }

void Launch(const Operator& op, Call& call) {
  std::vector<uint8_t*> addresses;
  addresses.reserve(call.inputs.size() + call.outputs.size());
  size_t bytes = 0;
  for (const auto* tensors : {&call.inputs, &call.outputs}) {
    for (const Tensor& tensor : *tensors) {
      addresses.push_back(static_cast<uint8_t*>(tensor.data));
      bytes += tensor.bytes();
    }
  }
  for (const Tensor& output : call.outputs) {
    const Tensor* const input = call.InputOf(output);
    if (input == nullptr) continue;
    if (input->data != output.data && output.bytes() > 0) std::memmove(output.data, input->data, output.bytes());
    addresses[input - call.inputs.data()] = static_cast<uint8_t*>(output.data);
  }
  const int threads = ThreadsFor(bytes / targets::kLeastBytesPerThread);
  const fe::PlatFormInfos platform = PlatformFor(op, threads);
  Tiling tiling;
  TileCall(op, call, platform, tiling);

  // Padded copies lie before the workspace.
  std::optional<PaddedCopies> copies;
  const std::vector<size_t> sizes = op.needs_padding() ? SizesOf(call) : std::vector<size_t>();
  if (op.needs_padding()) copies.emplace(addresses, sizes);
  const size_t copy_bytes = copies ? copies->bytes() : 0;
  const size_t other_bytes = copies ? copy_bytes + kSlackBytes : 0;
  const size_t room_bytes = std::min<size_t>(tiling.workspace_bytes, SIZE_MAX - other_bytes) + other_bytes;
  std::unique_ptr<Pages> room = std::move(kept_room);
  if (!room || room->size() < room_bytes) {
    room.reset();
    room = std::make_unique<Pages>(room_bytes);
  }
  if (copies) {
    copies->CopyIn(room->data());
    for (size_t at = 0; at < sizes.size(); ++at) addresses[at] = copies->CopyOf(addresses[at], sizes[at], room->data());
  }
  std::vector<std::vector<uint64_t>> lists;
  std::vector<uint8_t*> arguments = KernelArguments(op, call, addresses.data(), [&](const char*, auto description) {
    return reinterpret_cast<uint8_t*>(lists.emplace_back(std::move(description)).data());
  });
  arguments.push_back(room->data() + copy_bytes);
  arguments.push_back(static_cast<uint8_t*>(tiling.data.GetData()));
  const Group group = op.GroupFor(tiling.key);
  RunBlocks({tiling.block_count, tiling.key, platform.soc, group, LocalBytes(platform.soc, group)}, threads,
            [&] { op.KernelOn(CurrentBlock().core)(arguments.data()); });
  if (copies) copies->CopyOut(room->data());
  if (room->size() <= kMostKeptBytes) kept_room = std::move(room);
}

}  // namespace mco
