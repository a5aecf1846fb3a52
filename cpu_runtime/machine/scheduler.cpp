// A launch is a series of rounds. In each, every core runs until it ends or has to wait for another.
#include "machine/scheduler.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "base/error.h"
#include "machine/block.h"
#include "machine/cross_core_flags.h"
#include "machine/fiber.h"
#include "machine/pool.h"

namespace mco {
namespace {

// Vector loops may touch this much past their operand (compute/map.h).
constexpr size_t kSpareBytes = 512;
constexpr size_t kMostSpareCores = 256;

class Schedule;

// What a block needs while it runs or is suspended.
struct Core {
  PerSpace<std::unique_ptr<Pages>> pages;
  PerSpace<LocalMemory> memories;
  Fiber fiber;
  Block block;
  Schedule* schedule = nullptr;
  std::map<uint32_t, uint32_t> posts, waits;  // how many on each channel
  bool on_fiber = false;
};

thread_local Core* current_core = nullptr;
// A thread keeps one core, whose memory is in its cache. The others stay with the thread that launched them: a block
// may be resumed on any thread, so one would otherwise collect cores while another pays for new pages in every launch.
thread_local std::unique_ptr<Core> own_core;
thread_local std::vector<std::unique_ptr<Core>> spare_cores;

void ProvideMemories(Core& core, const Grid& grid) {
  core.memories = {};
  for (const SpaceInfo& info : kSpaces) {
    const size_t bytes = grid.local_bytes[info.space];
    if (bytes == 0) continue;
    std::unique_ptr<Pages>& pages = core.pages[info.space];
    if (!pages || pages->size() < bytes + kSpareBytes) pages = std::make_unique<Pages>(bytes + kSpareBytes);
    core.memories[info.space] = {pages->data(), bytes};
  }
}

// Unwinds a suspended block after another has failed.
struct Cancelled {};

// The caller may flush subnormals to zero or round another way, and results must not depend on that.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
};

class Schedule {
 public:
  Schedule(const Grid& grid, FunctionRef kernel, uint32_t first_block, uint32_t end_block)
      : grid_(grid),
        kernel_(kernel),
        end_core_(end_block * grid.group.size()),
        next_core_(first_block * grid.group.size()) {}

  void Run(int threads) {
    RunOnThreads(threads, [this] { Guarded(0, [this] { StartBlocks(); }); });
    for (bool first = true; !suspended_.empty(); first = false) {
      // After a round in which nothing was posted, no block has anything new to see.
      stuck_ = !std::exchange(posted_, false) && !first;
      cancelled_ = failure_ != nullptr;
      std::vector<std::unique_ptr<Core>> resuming = std::move(suspended_);
      suspended_.clear();
      std::atomic<size_t> next{0};
      RunOnThreads(threads, [&] {
        for (size_t at; (at = next++) < resuming.size();) {
          current_core = resuming[at].get();
          current_core->fiber.Resume();
          Retire(std::move(resuming[at]));
        }
      });
    }
    current_core = nullptr;
    if (failure_) std::rethrow_exception(failure_);
  }

  void Post(uint64_t meeting) {
    const std::lock_guard lock(mutex_);
    ++arrivals_[meeting];
    posted_ = true;
  }

  PostedFlag PostFlag(const Block& setter, int mode, uint32_t id) {
    const std::lock_guard lock(mutex_);
    posted_ = true;
    return flags_.Set(setter, mode, id);
  }

  uint64_t Await(Core& core, uint64_t meeting, uint32_t posters) {
    return AwaitMeeting(core, [&] { return arrivals_[meeting] >= posters ? meeting : 0; });
  }

  uint64_t AwaitFlag(Core& core, uint32_t id) {
    return AwaitMeeting(core, [&] { return flags_.Take(core.block.number, id); });
  }

  void Yield(Core& core) {
    bool has_yielded = false;
    AwaitMeeting(core, [&] {
      posted_ = true;
      return uint64_t{std::exchange(has_yielded, true)};
    });
  }

 private:
  template <typename Find>
  uint64_t AwaitMeeting(Core& core, Find find) {
    for (bool resumed = false;; resumed = true) {
      {
        const std::lock_guard lock(mutex_);
        if (const uint64_t meeting = find()) return meeting;
      }
      if (!core.on_fiber || (resumed && stuck_)) return 0;
      core.fiber.Suspend();
      if (cancelled_) throw Cancelled();
    }
  }

  void StartBlocks() {
    while (next_core_ < end_core_) {
      std::unique_ptr<Core> core = TakeCore();
      ProvideMemories(*core, grid_);
      current_core = core.get();
      core->schedule = this;
      core->on_fiber = end_core_ > 1;
      // The body outlives this frame when it suspends, so it is a member.
      core->on_fiber ? core->fiber.Start(run_unclaimed_blocks_) : run_unclaimed_blocks_();
      Retire(std::move(core));
    }
  }

  // One core serves block after block, since each change of stack costs a system call.
  void RunUnclaimedBlocks(Core& core) {
    const DefaultFloatingPoint floating_point;
    const Group group = grid_.group;
    for (uint32_t number; (number = next_core_++) < end_core_;) {
      core.block = {group.BlockOf(number), grid_.block_count, grid_.tiling_key, &grid_.soc, group, number,
                    group.KindOf(number),  core.memories};
      core.posts.clear();
      core.waits.clear();
      Guarded(number, kernel_);
    }
  }

  std::unique_ptr<Core> TakeCore() {
    if (own_core) return std::move(own_core);
    const std::lock_guard lock(mutex_);
    if (spare_cores_.empty()) return std::make_unique<Core>();
    std::unique_ptr<Core> core = std::move(spare_cores_.back());
    spare_cores_.pop_back();
    return core;
  }

  void Retire(std::unique_ptr<Core> core) {
    if (!core->fiber.suspended() && !own_core) {
      own_core = std::move(core);
      return;
    }
    const std::lock_guard lock(mutex_);
    if (core->fiber.suspended()) {
      suspended_.push_back(std::move(core));
    } else if (spare_cores_.size() < kMostSpareCores) {
      spare_cores_.push_back(std::move(core));
    }
  }

  void Guarded(uint32_t number, FunctionRef work) {
    try {
      work();
    } catch (const Cancelled&) {
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (failure_ && failed_core_ < number) return;
      failure_ = std::current_exception();
      failed_core_ = number;
      next_core_ = end_core_;
    }
  }

  struct Body {
    Schedule* schedule;
    void operator()() const { schedule->RunUnclaimedBlocks(*current_core); }
  };

  const Grid grid_;
  const FunctionRef kernel_;
  const Body run_unclaimed_blocks_{this};
  const uint32_t end_core_;
  std::atomic<uint32_t> next_core_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Core>> suspended_;
  std::vector<std::unique_ptr<Core>>& spare_cores_ = spare_cores;  // the launching thread's
  std::map<uint64_t, uint32_t> arrivals_;
  CrossCoreFlags flags_;
  bool posted_ = false, stuck_ = false, cancelled_ = false;
  std::exception_ptr failure_;
  uint32_t failed_core_ = 0;
};

std::atomic_flag global_memory_locked = ATOMIC_FLAG_INIT;

}  // namespace

void RunBlocks(const Grid& grid, int threads, FunctionRef kernel) {
  const uint32_t wave = grid.group.size() > 1 ? grid.most_mixed_blocks : grid.block_count;
  for (uint32_t first = 0; first < grid.block_count; first += wave) {
    const uint32_t count = std::min(wave, grid.block_count - first);
    Schedule(grid, kernel, first, first + count).Run(std::min<uint32_t>(threads, count * grid.group.size()));
  }
}

Block& CurrentBlock() { return current_core->block; }

bool InsideBlock() { return current_core != nullptr; }

uint64_t Post(uint32_t channel) {
  const uint64_t meeting = uint64_t{channel} << 32 | ++current_core->posts[channel];
  current_core->schedule->Post(meeting);
  return meeting;
}

uint64_t Await(uint32_t channel, uint32_t posters) {
  Core& core = *current_core;  // read before suspending, since another thread may resume it
  const uint64_t meeting = uint64_t{channel} << 32 | ++core.waits[channel];
  return core.schedule->Await(core, meeting, posters);
}

PostedFlag PostFlag(int mode, uint32_t id) { return current_core->schedule->PostFlag(current_core->block, mode, id); }

uint64_t AwaitFlag(uint32_t id) { return current_core->schedule->AwaitFlag(*current_core, id); }

void Yield() { current_core->schedule->Yield(*current_core); }

void LockGlobalMemory() {
  while (global_memory_locked.test_and_set(std::memory_order_acquire)) sched_yield();
}

void UnlockGlobalMemory() { global_memory_locked.clear(std::memory_order_release); }

}  // namespace mco
