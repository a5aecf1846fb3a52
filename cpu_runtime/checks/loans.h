// Tiles that are lent to a kernel. On cpu such a tile is the tensor itself, so what would tell the two apart is a
// fault.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "checks/history.h"
#include "checks/memory.h"

namespace mco::checks {

class Loans {
 public:
  // A tile that is still lent is lent anew, and tensors that were cut from it stay good.
  Origin Begin(Place place, Lent purpose, const Operand& tile, size_t bytes, const void* global, size_t global_bytes);
  void End(Place place, const void* tile);
  void EndAll(uint32_t number, Place place);

  // A reference or an address is handed out, so only the bytes can show whether the tile is written.
  void Expose(Place place, const Buffer& tile);
  // For each access to global memory.
  void RequireNotLent(const Access& access, const Buffer& buffer, uintptr_t begin, uintptr_t end) const;

 private:
  struct Loan {
    Buffer tile = {"", Role::kLocal, nullptr, 0};
    bool is_open = false;
    Lent purpose = Lent::kToRead;
    Place since = {}, last_exposed = {};
    uint32_t core = 0;
    uintptr_t global_begin = 0, global_end = 0;
    std::vector<uint8_t> before_exposure;
  };

  std::map<const void*, Loan> loans_;  // by the tile's address
};

// `deed` is a subject and a verb.
void ReportWriteToTile(Place place, const std::string& deed);

}  // namespace mco::checks
