// A launch is a series of rounds. In each, every block runs until it ends or reaches SyncAll.
#include "launch/scheduler.h"

#include <atomic>
#include <cfenv>
#include <cstdarg>
#include <cstdio>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "launch/block.h"
#include "launch/fiber.h"
#include "launch/pool.h"

namespace mco {
namespace {

// Vector loops may touch this much past their operand (compute/map.h).
constexpr size_t kUbSpareBytes = 512;
constexpr size_t kMostSpareCores = 16;

// What a block needs while it runs or is suspended.
struct Core {
  explicit Core(size_t ub_bytes) : ub(ub_bytes + kUbSpareBytes) {}
  Pages ub;
  Fiber fiber;
  Block block;
  bool on_fiber = false, cancelled = false;
};

thread_local Core* current_core = nullptr;
thread_local std::vector<std::unique_ptr<Core>> spare_cores;

std::unique_ptr<Core> TakeCore(size_t ub_bytes) {
  while (!spare_cores.empty()) {
    std::unique_ptr<Core> core = std::move(spare_cores.back());
    spare_cores.pop_back();
    if (core->ub.size() >= ub_bytes + kUbSpareBytes) return core;
  }
  return std::make_unique<Core>(ub_bytes);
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
  Schedule(const Grid& grid, FunctionRef kernel) : grid_(grid), kernel_(kernel) {}

  void Run(int threads) {
    RunOnThreads(threads, [this] { Guarded(0, [this] { StartBlocks(); }); });
    while (!suspended_.empty()) {
      if (suspended_.size() < grid_.block_count && !failure_) failure_ = BarrierNotReached();
      std::vector<std::unique_ptr<Core>> resuming = std::move(suspended_);
      suspended_.clear();
      for (const auto& core : resuming) core->cancelled = failure_ != nullptr;
      std::atomic<size_t> next{0};
      RunOnThreads(threads, [&] {
        for (size_t at; (at = next++) < resuming.size();) {
          current_core = resuming[at].get();
          current_core->fiber.Resume();
          Retire(std::move(resuming[at]));
        }
      });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void StartBlocks() {
    while (next_block_ < grid_.block_count) {
      std::unique_ptr<Core> core = TakeCore(grid_.ub_bytes);
      current_core = core.get();
      core->cancelled = false;
      core->on_fiber = grid_.block_count > 1;
      // The body outlives this frame when it suspends, so it is a member.
      core->on_fiber ? core->fiber.Start(run_unclaimed_blocks_) : run_unclaimed_blocks_();
      Retire(std::move(core));
    }
  }

  // One core serves block after block, since each change of stack costs a system call.
  void RunUnclaimedBlocks(Core& core) {
    const DefaultFloatingPoint floating_point;
    for (uint64_t index; (index = next_block_++) < grid_.block_count;) {
      core.block = {static_cast<uint32_t>(index), grid_.block_count, grid_.tiling_key, core.ub.data(), grid_.ub_bytes};
      Guarded(core.block.index, kernel_);
    }
  }

  void Retire(std::unique_ptr<Core> core) {
    if (core->fiber.suspended()) {
      const std::lock_guard lock(mutex_);
      suspended_.push_back(std::move(core));
    } else if (spare_cores.size() < kMostSpareCores) {
      spare_cores.push_back(std::move(core));
    }
  }

  void Guarded(uint32_t block, FunctionRef work) {
    try {
      work();
    } catch (const Cancelled&) {
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (failure_ && failed_block_ < block) return;
      failure_ = std::current_exception();
      failed_block_ = block;
    }
  }

  std::exception_ptr BarrierNotReached() const {
    return std::make_exception_ptr(Error(Fault::kKernel, "SyncAll would hang: only " +
                                                             std::to_string(suspended_.size()) + " of " +
                                                             std::to_string(grid_.block_count) + " blocks reach it"));
  }

  struct Body {
    Schedule* schedule;
    void operator()() const { schedule->RunUnclaimedBlocks(*current_core); }
  };

  const Grid grid_;
  const FunctionRef kernel_;
  const Body run_unclaimed_blocks_{this};
  std::atomic<uint64_t> next_block_{0};
  std::mutex mutex_;
  std::vector<std::unique_ptr<Core>> suspended_;
  std::exception_ptr failure_;
  uint32_t failed_block_ = 0;
};

}  // namespace

void RunBlocks(const Grid& grid, int threads, FunctionRef kernel) {
  Schedule(grid, kernel).Run(grid.block_count < static_cast<uint32_t>(threads) ? grid.block_count : threads);
}

Block& CurrentBlock() { return current_core->block; }

void FailBlock(const char* format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof(text), format, arguments);
  va_end(arguments);
  throw Error(Fault::kKernel, std::string(text) + " [block " + std::to_string(CurrentBlock().index) + "]");
}

void WaitForAllBlocks() {
  Core& core = *current_core;  // read before suspending, since another thread may resume it
  if (!core.on_fiber) return;
  core.fiber.Suspend();
  if (core.cancelled) throw Cancelled();
}

}  // namespace mco
