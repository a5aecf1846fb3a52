// The checked backend's launch: a SoC's cores and memories, on copies of the tensors. The blocks take turns on
// one thread, so a finding never depends on timing.
#include <pthread.h>
#include <signal.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "backends/arguments.h"
#include "backends/call.h"
#include "checks/crashes.h"
#include "checks/outputs.h"
#include "machine/scheduler.h"

namespace mco {
namespace {

using checks::Buffer, checks::Role, checks::Stop;

// Shadows and signal handlers belong to the process. A forked child does not inherit a thread that holds this.
std::mutex* one_at_a_time = [] {
  pthread_atfork(nullptr, nullptr, [] { one_at_a_time = new std::mutex; });
  return new std::mutex;
}();

thread_local std::optional<checks::Trace> trace;
thread_local std::optional<checks::FindingLog> finding_log;

void ReportAnyStop(Stop stop, Place place, const char* what, const char* fix) {
  if (stop == Stop::kInterrupted) throw Error(Fault::kInterrupt, "interrupted by Ctrl-C");
  if (stop == Stop::kNone) return;
  Report(place, Kind::kHang, fix, "%s is still running after %.0f s of CPU time%s", what,
         checks::Watchdog::AllowedSeconds(), place.file ? ", at or after this line" : "");
}

[[noreturn]] void ReportCrash(checks::Device& device, const checks::Crash& crash) {
  ReportAnyStop(crash.stop, device.last_place, "the block",
                "Check each loop's condition, and that its counter can hold the bound. To wait for another core, use "
                "SyncAll or IBWait");
  const char* const after = device.last_place.file ? ", at or after this line" : "";
  if (crash.signal == SIGFPE)
    Report(device.last_place, Kind::kCrash, "", "the kernel divides an integer by zero%s", after);
  const Buffer* const near = crash.signal == SIGSEGV ? device.memory.Find(crash.address) : nullptr;
  if (near == nullptr) {
    Report(device.last_place, Kind::kCrash, "Look at its raw pointers and its recursion, or run it under gdb",
           "the kernel ends with '%s'%s", strsignal(crash.signal), after);
  }
  const long long offset = static_cast<const uint8_t*>(crash.address) - near->data;
  const bool is_inside = offset >= 0 && static_cast<size_t>(offset) < near->bytes;
  Report(device.last_place, is_inside ? Kind::kWriteToInput : Kind::kOutOfBounds,
         "Use tensors, which are checked exactly", "a raw pointer %s byte %lld of %s, which has %zu%s",
         is_inside ? "writes" : "reaches", offset, near->name.c_str(), near->bytes, after);
}

PerSpace<Buffer*> AddMemories(checks::Memory& memory, const PerSpace<size_t>& bytes) {
  PerSpace<Buffer*> memories;
  for (const SpaceInfo& info : kSpaces) {
    if (bytes[info.space] == 0) continue;
    memories[info.space] = &memory.Add(info.name, Role::kLocal, bytes[info.space], nullptr);
    memories[info.space]->space = info.space;
  }
  return memories;
}

void RunBlock(const Operator& op, checks::Device& device, const PerSpace<Buffer*>& memories,
              uint8_t* const* arguments) {
  Block& block = CurrentBlock();
  checks::Core core(device, memories, block.number);
  for (const SpaceInfo& info : kSpaces) {
    if (const Buffer* whole = memories[info.space]) block.memories[info.space] = {whole->data, whole->bytes};
  }
  block.checker = &core;
  block.stack_top = __builtin_frame_address(0);
  if (const auto crash = checks::CrashCatcher::Run([&] { op.KernelOn(block.core)(arguments); }))
    ReportCrash(device, *crash);
  device.twin_writes.SettleLines(core);
  core.RequireNothingPending();
  for (const uint32_t channel : core.channels_at_end) Post(channel);
}

}  // namespace

void RunHostCode(const char* name, const void* function, FunctionRef call) {
  const std::lock_guard lock(*one_at_a_time);
  const checks::CrashCatcher catcher({function}, 0);
  if (const auto crash = checks::CrashCatcher::Run(call)) {
    ReportAnyStop(crash->stop, {}, name,
                  "Look for a loop whose step is 0 for this shape, or whose counter wraps around");
    Report({}, Kind::kCrash, "Look for a divisor that is 0 for this shape, or a null pointer", "%s ends with '%s'",
           name, crash->signal == SIGFPE ? "Integer division by zero" : strsignal(crash->signal));
  }
}

void Launch(const Operator& op, Call& call) {
  const Soc& soc = FindSoc(op.soc);
  Tiling tiling;
  TileCall(op, call, {soc}, tiling);

  const Group group = op.GroupFor(tiling.key);
  const PerSpace<size_t> local_bytes = LocalBytes(soc, group);
  // Only cores that wait for each other need local memories each, and the SoC has no more of those than this.
  const uint32_t core_count = group.cube_cores > 0 ? soc.cube_cores * group.size() : soc.vector_cores;
  std::vector<size_t> sizes;
  for (const size_t bytes : local_bytes.items) {
    if (bytes > 0) sizes.insert(sizes.end(), std::min(core_count + 1, tiling.block_count * group.size()), bytes);
  }
  uint64_t total_bytes = 0;
  for (const auto* tensors : {&call.inputs, &call.outputs}) {
    for (const Tensor& tensor : *tensors) total_bytes += sizes.emplace_back(tensor.bytes());
  }
  sizes.insert(sizes.end(), {tiling.workspace_bytes, tiling.data.GetCapacity()});
  for (size_t at = 0; at < op.input_count + op.output_count; ++at) {
    if (op.parameters[at].is_list) sizes.push_back(sizes.size() * (gert::Shape::kMaxDimNum + 2) * sizeof(uint64_t));
  }
  const std::lock_guard lock(*one_at_a_time);
  const checks::CrashCatcher catcher(
      {reinterpret_cast<const void*>(op.kernel), reinterpret_cast<const void*>(op.KernelOn(group.KindOf(0)))},
      total_bytes);
  checks::Memory memory(sizes, soc.capabilities.has_padded_copy ? 0 : 32);
  std::vector<Buffer*> buffers;
  const auto name_of = [&](const Tensor& tensor, size_t first_parameter) {
    const bool is_item = op.parameters[first_parameter + tensor.parameter].is_list;
    return tensor.name + (is_item ? "[" + std::to_string(tensor.item) + "]" : "");
  };
  for (const Tensor& input : call.inputs) {
    const Role role = op.writes_inputs ? Role::kScratch : Role::kInput;
    const bool is_output_too = std::any_of(call.outputs.begin(), call.outputs.end(),
                                           [&](const Tensor& output) { return call.InputOf(output) == &input; });
    buffers.push_back(is_output_too ? nullptr : &memory.Add(name_of(input, 0), role, input.bytes(), input.data));
  }
  for (const Tensor& output : call.outputs) {
    const Tensor* const input = call.InputOf(output);
    const void* const zeros = op.parameters[op.input_count + output.parameter].is_zeroed ? output.data : nullptr;
    buffers.push_back(
        &memory.Add(name_of(output, op.input_count), Role::kOutput, output.bytes(), input ? input->data : zeros));
    if (input) buffers[input - call.inputs.data()] = buffers.back();
  }
  std::vector<uint8_t*> addresses;
  for (const Buffer* buffer : buffers) addresses.push_back(buffer->data);
  std::vector<uint8_t*> arguments = KernelArguments(op, call, addresses.data(), [&](const char* name, auto words) {
    return memory.Add(std::string("the list ") + name, Role::kInput, words.size() * sizeof(uint64_t), words.data())
        .data;
  });
  arguments.push_back(memory.Add("the workspace", Role::kScratch, tiling.workspace_bytes, nullptr).data);
  arguments.push_back(
      memory.Add("the tiling data", Role::kInput, tiling.data.GetCapacity(), tiling.data.GetData()).data);

  constexpr uint64_t kLeastBudget = 20'000'000, kBudgetPerByte = 50;
  checks::Findings findings(op.waivers, finding_log ? &*finding_log : nullptr);
  const uint64_t budget = kLeastBudget + kBudgetPerByte * total_bytes;
  checks::Device device{soc, op.strict, memory, findings, budget, trace ? &*trace : nullptr, group};
  if (trace) {
    trace->group = group;
    trace->outputs.assign(buffers.begin() + call.inputs.size(), buffers.end());
  }
  std::vector<PerSpace<Buffer*>> idle_cores;
  size_t used_cores = 0;
  const auto run_block = [&] {
    if (idle_cores.empty() && used_cores++ > core_count) {
      Report(device.last_place, Kind::kHang, "Launch no more blocks than GetCoreNumAiv gives",
             "every core waits for a block that has no core to run on");
    }
    if (idle_cores.empty()) idle_cores.push_back(AddMemories(memory, local_bytes));
    const PerSpace<Buffer*> memories = idle_cores.back();
    idle_cores.pop_back();
    RunBlock(op, device, memories, arguments.data());
    idle_cores.push_back(memories);
    memory.ReleaseCleanShadows();
  };
  try {
    RunBlocks({tiling.block_count, tiling.key, soc, group, {}, soc.cube_cores}, 1, run_block);
  } catch (const FindingError& error) {
    findings.End(error.finding);
  }

  device.RequireNoCrossCoreFlagSet();

  const std::vector<Tensor>& results = op.writes_inputs ? call.inputs : call.outputs;
  Buffer* const* const copies = buffers.data() + (op.writes_inputs ? 0 : call.inputs.size());
  for (size_t at = 0; at < results.size(); ++at) {
    const size_t element_bytes = ge::GetSizeByDataType(results[at].GetDataType());
    const Tensor* const input = op.writes_inputs ? &results[at] : call.InputOf(results[at]);
    const Parameter& parameter = op.parameters[(op.writes_inputs ? 0 : op.input_count) + results[at].parameter];
    const void* const zeros = parameter.is_zeroed ? results[at].data : nullptr;
    checks::RequireComplete(device, *copies[at], element_bytes, parameter.is_partial);
    checks::RequireNoShortfall(device, *copies[at], element_bytes, input ? input->data : zeros);
  }
  findings.RaiseFirstError();
  for (size_t at = 0; at < call.inputs.size(); ++at) {
    if (buffers[at]->is_written_input) checks::MoveOut(*buffers[at], call.inputs[at].data);  // as on cpu
    call.inputs[at].read = buffers[at]->read;
    call.inputs[at].written = buffers[at]->written;
  }
  for (size_t at = 0; at < results.size(); ++at) checks::MoveOut(*copies[at], results[at].data);
  for (const std::string& warning : device.warnings) call.warnings += warning;
}

// Between these two, this thread's launches go on after a finding, and raise the first error when they have ended
// (ms_custom_ops/_runtime/findings.py).
extern "C" MCO_EXPORT void mco_start_findings() { finding_log.emplace(); }
extern "C" MCO_EXPORT void mco_end_findings() { finding_log.reset(); }

extern "C" MCO_EXPORT int64_t mco_read_findings(const char** text) {
  *text = finding_log->text().data();
  return finding_log->text().size();
}

// Between these two, this thread's launches are recorded (ms_custom_ops/_runtime/trace.py).
extern "C" MCO_EXPORT void mco_start_trace(int wants_writes) { trace.emplace().wants_writes = wants_writes; }
extern "C" MCO_EXPORT void mco_end_trace() { trace.reset(); }

extern "C" MCO_EXPORT const char* mco_read_trace(const void** events, int64_t* event_count, Group* group,
                                                 PerSpace<size_t>* peak_bytes) {
  *events = trace->events.data();
  *event_count = trace->events.size();
  *group = trace->group;
  *peak_bytes = trace->peak_bytes;
  const std::lock_guard lock(*one_at_a_time);
  return trace->DescribeSources().c_str();
}

extern "C" MCO_EXPORT int64_t mco_read_writes(const void** writes) {
  *writes = trace->writes.data();
  return trace->writes.size();
}

}  // namespace mco
