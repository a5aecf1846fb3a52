#pragma once

struct FaultsTiling {
  int line;
  bool bad;
};
