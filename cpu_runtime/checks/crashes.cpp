#include "checks/crashes.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#include <map>

#include "launch/block.h"
#include "launch/scheduler.h"

namespace mco::checks {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

struct sigaction handlers_before[NSIG];
stack_t stack_before;
char handler_stack[64 << 10];  // the fault may be that the kernel's own stack is full
pthread_t catching_thread;
std::map<uint32_t, sigjmp_buf*> landings;  // by block
Crash last_crash;

// The block, or a number of its own for host code.
uint32_t Running() { return InsideBlock() ? CurrentBlock().index : UINT32_MAX; }

void Handle(int signal, siginfo_t* details, void*) {
  if (pthread_equal(pthread_self(), catching_thread)) {
    if (const auto landing = landings.find(Running()); landing != landings.end()) {
      last_crash = {signal, details->si_addr};
      siglongjmp(*landing->second, 1);
    }
  }
  sigaction(signal, &handlers_before[signal], nullptr);  // not a kernel's: it happens again, to its own handler
}

}  // namespace

CrashCatcher::CrashCatcher() {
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
    uint32_t block = Running();
    sigjmp_buf place;
    Landing() { landings[block] = &place; }
    ~Landing() { landings.erase(block); }
  } landing;
  if (sigsetjmp(landing.place, 0) != 0) return last_crash;
  work();
  return std::nullopt;
}

}  // namespace mco::checks
