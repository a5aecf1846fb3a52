// The host interface, under the name that CANN gives it.
#pragma once

#include "cann/op_def.h"
