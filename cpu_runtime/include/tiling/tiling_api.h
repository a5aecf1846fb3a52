// The host side of the high-level API, under the name that CANN gives it.
#pragma once

#include "cann/platform.h"
