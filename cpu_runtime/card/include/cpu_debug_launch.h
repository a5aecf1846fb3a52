// With the vendor's CPU debugging, this header makes <<<>>> work. Here it works anyway.
#pragma once

#include <iostream>  // programs count on CANN's headers for it

#include "tikicpulib.h"
