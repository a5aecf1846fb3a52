// The Matmul API, under the name that CANN gives it.
#pragma once

#include "ascendc/library/matmul/matmul.h"
#include "kernel_operator.h"
