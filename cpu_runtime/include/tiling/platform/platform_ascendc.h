// The platform queries, under the name that CANN gives them.
#pragma once

#include "cann/platform.h"
