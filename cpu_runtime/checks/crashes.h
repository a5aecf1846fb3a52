// Lets the process survive a kernel that faults, as one can through a raw pointer or a division by zero.
#pragma once

#include <optional>

#include "launch/function_ref.h"

namespace mco::checks {

struct Crash {
  int signal;
  const void* address;
};

// While it lasts, it has the process's handlers for faults. There must be one at a time.
class CrashCatcher {
 public:
  CrashCatcher();
  ~CrashCatcher();

  // On the thread that made it. After a crash, `work` has not been unwound.
  static std::optional<Crash> Run(FunctionRef work);
};

}  // namespace mco::checks
