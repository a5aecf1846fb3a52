// What is asked of an output when every block has ended.
#pragma once

#include "checks/device.h"

namespace mco::checks {

void RequireComplete(const Device& device, const Buffer& output, size_t element_bytes);

}  // namespace mco::checks
