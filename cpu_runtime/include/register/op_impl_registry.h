// IMPL_OP and its relatives.
#pragma once

#include "cann/op_def.h"
