// Enough for a launcher beside a kernel to compile. It is never called.
#pragma once

using aclrtStream = void*;
