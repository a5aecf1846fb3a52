// Buffers and queues in local memory, and the tensors that are cut from them.
#include <cstring>
#include <utility>

#include "checks/device.h"

namespace mco::checks {
namespace {

constexpr size_t kMostBuffers = 64, kMostBuffersPerPosition = kEventIdCount;

// The other kind of core's memory is never written here, and so must lead to no finding.
void Poison(const Core& core, Space space, uint8_t* data, size_t bytes) {
  if (InfoOf(space).core != core.kind) return;
  std::memset(data, kPoison, bytes);
  MarkGarbage(data, bytes, true);
}

void EndBuffers(Core& core, const char* cause, Place place) {
  for (Buffer& buffer : core.buffers) {
    if (buffer.data != nullptr)
      buffer = {"", Role::kLocal, nullptr, 0, buffer.made, buffer.space, buffer.lease + 1, cause, place};
  }
}

void FinishAllWork(Core& core, Place place) {
  core.RequireNoFlagSet();
  core.device.loans.EndAll(core.number, place);
  core.used_bytes = {};
  core.known.fill(core.issued);
}

Buffer& AddBuffer(Core& core, Place place, Space space, uint8_t* data, size_t bytes) {
  if (core.pipe_destroyed.file) EndBuffers(core, "TPipe::Destroy", std::exchange(core.pipe_destroyed, {}));
  size_t live = 0;
  const uint8_t* end = core.memories[space]->data;
  for (const Buffer& buffer : core.buffers) {
    if (buffer.space != space || buffer.data < end) continue;  // given up, or part of a pool
    end = buffer.data + buffer.bytes;
    ++live;
  }
  if (live == kMostBuffers && data >= end) {
    ReportAndGoOn(place, Kind::kLimit, "Cut several tensors from one TBuf",
                  "InitBuffer makes more than the %zu buffers that a kernel may have", kMostBuffers);
  }
  Poison(core, space, data, bytes);
  const size_t used = core.used_bytes[space] = std::max<const uint8_t*>(data + bytes, end) - core.memories[space]->data;
  if (Trace* trace = core.device.trace) trace->NoteUse(space, used);
  return core.buffers.emplace_back(Buffer{"", Role::kLocal, data, bytes, place, space});
}

Queue::Slot& HeldSlot(const char* name, Place place, Queue* queue, int slot, Origin origin) {
  Queue::Slot& held = queue->slots[slot];
  CurrentCore().RequireInside({name, place}, {"a tensor", held.buffer->data, origin}, 0);
  if (held.state == Queue::Slot::kEnqueued) {
    ReportAndGoOn(place, Kind::kUseAfterFree, "Take it out with DeQue first",
                  "%s got a tensor that EnQue at %s put in the queue", name, Mention(held.since, place).c_str());
  }
  return held;
}

}  // namespace

void ViewGlobal(Origin& origin, const void* address) { origin = {CurrentCore().device.memory.Find(address), 0}; }

void ViewWholeSpace(Origin& origin, Space space) {
  Core& core = CurrentCore();
  Buffer* const whole = core.memories[space];
  const size_t used = core.used_bytes[space];
  if (!std::exchange(core.is_managed_by_hand[space], true))
    Poison(core, space, whole->data + used, whole->bytes - used);
  origin = {whole, 0};
}

void ViewBuffer(Place place, Origin origin, size_t offset, size_t bytes) {
  const uint8_t* const data = origin.buffer ? origin.buffer->data + offset : nullptr;
  CurrentCore().RequireInside({"TBuf::Get", place}, {"its tensor", data, origin}, bytes);
}

void Escape(Place place, Origin origin) {
  if (origin.is_read_only) CurrentCore().device.loans.Expose(place, *origin.buffer);
  if (origin.buffer && origin.buffer->data) MarkGarbage(origin.buffer->data, origin.buffer->bytes, false);
}

void InitBuffer(Place place, Origin& origin, Space space, uint8_t* data, size_t bytes) {
  origin = {&AddBuffer(CurrentCore(), place, space, data, bytes), 0};
}

void ResetBuffers(Place place) {
  FinishAllWork(CurrentCore(), place);
  EndBuffers(CurrentCore(), "TPipe::Reset", place);
}

void DestroyPipe(Place place) {
  FinishAllWork(CurrentCore(), place);
  CurrentCore().pipe_destroyed = place;
}

Queue* InitQueue(Place place, Route route, uint8_t* data, size_t bytes, int count) {
  Core& core = CurrentCore();
  Queue queue{route.producer, route.consumer, {}};
  for (int slot = 0; slot < count; ++slot) {
    queue.slots.push_back({&AddBuffer(core, place, route.space, data + slot * bytes, bytes)});
  }
  return &core.queues.emplace_back(std::move(queue));
}

void ViewSlot(Origin& origin, Queue* queue, int slot) {
  Buffer* const buffer = queue->slots[slot].buffer;
  origin = {buffer, buffer->data ? buffer->lease : buffer->lease - 1};
}

void Allocate(Place place, Queue* queue, int slot) {
  const bool is_first_use = (queue->with_events >> slot & 1) == 0;
  queue->with_events |= uint64_t{1} << slot;
  size_t event_count = 0;
  for (const Queue& other : CurrentCore().queues) {
    if (other.producer != queue->producer || other.consumer != queue->consumer) continue;
    if (other.slots[0].buffer->data) event_count += __builtin_popcountll(other.with_events);
  }
  if (is_first_use && event_count > kMostBuffersPerPosition && queue->producer != queue->consumer) {
    ReportAndGoOn(place, Kind::kLimit,
                  "Cut several tensors from one queue's buffer, or call FreeAllEvent on a queue that is done",
                  "AllocTensor uses more than the %zu queue buffers that one TPosition has event ids for",
                  kMostBuffersPerPosition);
  }
  Queue::Slot& taken = queue->slots[slot];
  if (queue->producer != queue->consumer) CurrentCore().Wait(queue->producer, taken.signal);
  taken.state = Queue::Slot::kHeld;
  taken.since = place;
  MarkGarbage(taken.buffer->data, taken.buffer->bytes, InfoOf(taken.buffer->space).core == CurrentCore().kind);
}

void EnQue(Place place, Queue* queue, int slot, Origin origin, int waiting, int depth) {
  Queue::Slot& held = HeldSlot("EnQue", place, queue, slot, origin);
  if (waiting >= std::max(depth, 1)) {
    ReportAndGoOn(place, Kind::kLimit, "Call DeQue first, or raise the TQue's second template argument",
                  "EnQue puts %d tensors in a queue of depth %d", waiting + 1, depth);
  }
  held = {held.buffer, CurrentCore().Signal(queue->producer), Queue::Slot::kEnqueued, place};
}

void DeQue(Place place, Queue* queue, int slot) {
  Queue::Slot& taken = queue->slots[slot];
  if (queue->producer != queue->consumer) CurrentCore().Wait(queue->consumer, taken.signal);
  taken.state = Queue::Slot::kHeld;
  taken.since = place;
}

void Free(Place place, Queue* queue, int slot, Origin origin) {
  Queue::Slot& held = HeldSlot("FreeTensor", place, queue, slot, origin);
  held = {held.buffer, CurrentCore().Signal(queue->consumer), Queue::Slot::kFree, place};
  ++held.buffer->lease;
  held.buffer->ended_by = "FreeTensor";
  held.buffer->ended = place;
}

void FreeEvents(Queue* queue) {
  for (size_t slot = 0; queue != nullptr && slot < queue->slots.size(); ++slot) {
    if (queue->slots[slot].state == Queue::Slot::kFree) queue->with_events &= ~(uint64_t{1} << slot);
  }
}

void Reroute(Queue* queue, Route route) {
  if (queue == nullptr) return;
  queue->producer = route.producer;
  queue->consumer = route.consumer;
}

void ResetPool(uint8_t* data, size_t bytes) {
  Core& core = CurrentCore();
  for (Queue& queue : core.queues) {
    const uint8_t* const first = queue.slots[0].buffer->data;
    if (first >= data && first < data + bytes) FreeEvents(&queue);
  }
  MarkGarbage(data, bytes, true);
  core.known.fill(core.issued);
}

}  // namespace mco::checks
