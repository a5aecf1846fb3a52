// The host interface, under the name that CANN gives it.
#pragma once

#include "cann/context.h"
