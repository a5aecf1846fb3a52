// The macros that define tiling data.
#pragma once

#include "cann/op_def.h"
