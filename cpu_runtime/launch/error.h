// The one exception that leaves a launch.
#pragma once

#include <stdexcept>
#include <string>

#include "launch/export.h"

namespace mco {

// The values are those that the C interface returns.
enum class Fault { kNone = 0, kArgument = 1, kKernel = 2, kMemory = 3 };

class MCO_EXPORT Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

}  // namespace mco
