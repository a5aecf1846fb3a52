// Status codes and element types.
#pragma once

#include "cann/types.h"
