// A direct launch, as a call of an operator whose tensors are the allocations that its arguments point into.
#include "card/launch.h"

#include <algorithm>
#include <map>
#include <optional>

#include "backends/call.h"
#include "card/device.h"

namespace mco::card {
namespace {

constexpr int64_t kMostBlocksOfALaunch = 65535;
constexpr size_t kAllocationUnitBytes = 32;  // CANN rounds each up to this

constexpr size_t kLargestTableBytes = 64 << 10;  // of addresses, as for a list of tensors

// A word that holds an address: among the arguments, or in the tensor `holder`.
struct Pointer {
  uint8_t* word;
  std::optional<size_t> holder;
  size_t tensor, offset;
};

// An Operator has plain functions, which find the launch here.
struct Direct {
  const KernelLaunch& launch;
  std::vector<Pointer> pointers;
  std::vector<Use> tensors;
}* direct = nullptr;

uint64_t debug_tiling_key = 0;
std::optional<Group> debug_group;

std::map<std::string, void (*)(uint8_t* const*)> cube_launches;
Group (*cube_group_of)(const char* entry, uint64_t tiling_key) = nullptr;

Group GroupOfLaunch(uint64_t tiling_key) {
  const Group own = cube_group_of(direct->launch.name, tiling_key);
  const bool is_overridden =
      direct->launch.is_cpu_debug && debug_group && (debug_group->size() == 1 || own.size() == 1);
  return is_overridden ? *debug_group : own;
}

const uint8_t* AddressIn(const uint8_t* word) {
  const uint8_t* address;
  std::memcpy(&address, word, sizeof(address));
  return address;
}

bool IsLiveOnDevice(const uint8_t* address) {
  const Allocation* const allocation = FindAllocation(address);
  return allocation && allocation->side != Side::kHost && allocation->freed.empty() &&
         address <= allocation->data + allocation->bytes;
}

void AddPointer(Direct& call, uint8_t* word, std::optional<size_t> holder, const std::string& name) {
  const uint8_t* const address = AddressIn(word);
  RequireOnDevice(address, 0, name);
  const Allocation& allocation = *FindAllocation(address);
  const auto is_that = [&](const Use& use) { return use.range.begin == allocation.data; };
  const size_t tensor = std::find_if(call.tensors.begin(), call.tensors.end(), is_that) - call.tensors.begin();
  const size_t bytes = allocation.bytes + -allocation.bytes % kAllocationUnitBytes;
  if (tensor == call.tensors.size()) call.tensors.push_back({{allocation.data, allocation.data + bytes}, true, name});
  call.pointers.push_back({word, holder, tensor, static_cast<size_t>(address - allocation.data)});
}

void FindPointers(Direct& call) {
  size_t number = 0;
  for (const KernelArgument& argument : call.launch.arguments) {
    const std::string name = Text("argument ", ++number);
    for (size_t at = 0; at + sizeof(void*) <= argument.bytes; at += sizeof(void*)) {
      uint8_t* const word = static_cast<uint8_t*>(argument.value) + at;
      // What is not declared as a pointer may be stale padding.
      if (argument.is_pointer ? AddressIn(word) != nullptr : IsLiveOnDevice(AddressIn(word)))
        AddPointer(call, word, {}, name);
    }
  }
  for (size_t holder = 0; holder < call.tensors.size(); ++holder) {
    const Use table = call.tensors[holder];
    if (table.range.end > table.range.begin + kLargestTableBytes) continue;
    const Opened opened({table.range});
    for (uint8_t* word = table.range.begin; word < table.range.end; word += sizeof(void*)) {
      if (!IsLiveOnDevice(AddressIn(word))) continue;
      AddPointer(call, word, holder, Text("what byte ", word - table.range.begin, " of ", table.what, " points to"));
    }
  }
}

Operator DirectOperator(const std::vector<Parameter>& parameters, const std::vector<int>& types) {
  Operator op{};
  op.name = op.type = direct->launch.name;
  op.waivers = direct->launch.waivers;
  op.parameters = parameters.data();
  op.types = types.data();
  op.input_count = parameters.size();
  op.infer_shape = [](gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; };
  op.tile = [](gert::TilingContext* context) {
    context->SetTilingKey(direct->launch.is_cpu_debug ? debug_tiling_key : 0);
    return context->SetBlockDim(direct->launch.block_count);
  };
  op.kernel = direct->launch.run;
  static CubeSide cube_side;
  if (const auto found = cube_launches.find(direct->launch.signature); found != cube_launches.end()) {
    op.cube_side = &(cube_side = {found->second, GroupOfLaunch});
  }
  op.soc = CardSoc().name;
  op.strict = *Setting("MS_CUSTOM_OPS_STRICT") == '1';
  op.writes_inputs = op.is_project = op.is_on_card = true;
  return op;
}

// Leaves in `tensors` what the kernel has touched. Where no checks see that, a change still shows a write.
void Run(Direct& call) {
  std::vector<Parameter> parameters(call.tensors.size());
  std::vector<std::vector<uint8_t>> before;
  std::vector<int64_t> sizes;
  std::vector<const int64_t*> shapes;
  std::vector<void*> addresses;
  sizes.reserve(call.tensors.size());
  for (const Use& use : call.tensors) {
    parameters[addresses.size()].name = use.what.c_str();
    shapes.push_back(&sizes.emplace_back(before.emplace_back(use.range.begin, use.range.end).size()));
    addresses.push_back(use.range.begin);
  }
  direct = &call;
  const std::vector<int> types(parameters.size(), ge::DT_UINT8), ranks(parameters.size(), 1);
  const Operator op = DirectOperator(parameters, types);
  Call described = InferCall(op, ranks.data(), shapes.data(), {nullptr, 0});
  RunCall(op, described, addresses.data());
  PlacePointers(reinterpret_cast<uint8_t* const*>(addresses.data()));
  if (!described.warnings.empty()) Ask("note", described.warnings);
  std::vector<Use> uses;
  for (size_t at = 0; at < before.size(); ++at) {
    const Use& whole = call.tensors[at];
    uint8_t* const data = whole.range.begin;
    Span read = described.inputs[at].read, written = described.inputs[at].written;
    size_t first = 0, last = before[at].size();
    while (first < last && data[first] == before[at][first]) ++first;
    while (first < last && data[last - 1] == before[at][last - 1]) --last;
    if (first < last) written.Add(first, last);
    if (!written.empty()) uses.push_back({{data + written.begin, data + written.end}, true, whole.what});
    if (!read.empty()) uses.push_back({{data + read.begin, data + read.end}, false, whole.what});
  }
  call.tensors = uses;
}

}  // namespace

void PlacePointers(uint8_t* const* tensors) {
  for (const Pointer& pointer : direct->pointers) {
    uint8_t* const address = tensors[pointer.tensor] + pointer.offset;
    uint8_t* word = pointer.word;
    if (pointer.holder) word = tensors[*pointer.holder] + (word - direct->tensors[*pointer.holder].range.begin);
    // On cpu they stay where they are, and other threads are reading them.
    if (AddressIn(word) != address) std::memcpy(word, &address, sizeof(address));
  }
}

void* BoundKernel() { return direct->launch.kernel; }

aclError LaunchKernel(const KernelLaunch& launch) {
  return Serve(launch.name, [&] {
    if (launch.block_count < 1 || launch.block_count > kMostBlocksOfALaunch) {
      Mistake("limit", launch.name, " is launched on ", launch.block_count, " blocks, and takes 1 to ",
              kMostBlocksOfALaunch);
    }
    Stream* const stream = launch.is_cpu_debug ? nullptr : &FindStream(launch.stream);
    Direct call{launch, {}, {}};
    FindPointers(call);
    Perform(stream, call.tensors, [&] { Run(call); });
  });
}

void SetDebugTilingKey(uint64_t key) { debug_tiling_key = key; }

void SetDebugGroup(Group group) { debug_group = group; }

bool AddCubeLaunch(const char* signature, void (*run)(uint8_t* const*)) {
  return cube_launches.emplace(signature, run).second;
}

bool SetCubeGroups(Group (*group_of)(const char*, uint64_t)) { return (cube_group_of = group_of) != nullptr; }

aclError RefuseArguments(const char* kernel, const char* problem, size_t number) {
  return Serve(kernel,
               [&] { Mistake("misuse", kernel, " is launched with the wrong arguments: ", problem, " ", number); });
}

}  // namespace mco::card
