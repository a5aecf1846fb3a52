#include "checks/crashes.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#include <map>

#include "machine/block.h"
#include "machine/scheduler.h"

namespace mco::checks {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

struct sigaction handlers_before[NSIG];
stack_t stack_before;
char handler_stack[64 << 10];  // the fault may be that the kernel's own stack is full
pthread_t catching_thread;
std::map<uint32_t, sigjmp_buf*> landings;  // by core
Crash last_crash;

// The core, or a number of its own for host code.
uint32_t Running() { return InsideBlock() ? CurrentBlock().number : UINT32_MAX; }

// Returns if no work is running.
void Land(const Crash& crash) {
  const auto landing = landings.find(Running());
  if (landing == landings.end()) return;
  last_crash = crash;
  siglongjmp(*landing->second, 1);
}

void Handle(int signal, siginfo_t* details, void*) {
  if (pthread_equal(pthread_self(), catching_thread)) Land({signal, details->si_addr});
  sigaction(signal, &handlers_before[signal], nullptr);  // not a kernel's: it happens again, to its own handler
}

}  // namespace

CrashCatcher::CrashCatcher(std::initializer_list<const void*> code, uint64_t tensor_bytes)
    : watchdog_(code, tensor_bytes, [](Stop stop) { Land({0, nullptr, stop}); }) {
  catching_thread = pthread_self();
  stack_t stack = {};
  stack.ss_sp = handler_stack;
  stack.ss_size = sizeof(handler_stack);
  sigaltstack(&stack, &stack_before);
  struct sigaction action = {};
  action.sa_sigaction = Handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : kSignals) sigaction(signal, &action, &handlers_before[signal]);
}

CrashCatcher::~CrashCatcher() {
  for (const int signal : kSignals) sigaction(signal, &handlers_before[signal], nullptr);
  sigaltstack(&stack_before, nullptr);
}

std::optional<Crash> CrashCatcher::Run(FunctionRef work) {
  struct Landing {
    uint32_t core = Running();
    sigjmp_buf place;
    Landing() { landings[core] = &place; }
    // Blocks that wait for each other share one allowance of time, until one of them ends.
    ~Landing() {
      landings.erase(core);
      Watchdog::Feed();
    }
  } landing;
  if (Watchdog::IsInterrupted()) return Crash{0, nullptr, Stop::kInterrupted};
  if (sigsetjmp(landing.place, 0) != 0) {
    UnlockGlobalMemory();  // it may have been in an atomic copy
    return last_crash;
  }
  work();
  return std::nullopt;
}

}  // namespace mco::checks
