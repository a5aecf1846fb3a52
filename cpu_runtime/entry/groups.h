// Which cores a kernel's blocks have. Only a cube side includes this, and ms_custom_ops/_toolchain/cube.py gives it
// MCO_ENTRIES.
#pragma once

#include <string_view>

#include "ascendc/basic/kernel_type.h"

namespace mco {

struct Entry {
  const char* name;  // null in the last, which stands for those that macros make
  Group group;
  bool is_stated;  // by __cube__, __vector__ or __mix__. Otherwise it is a guess, for a kernel that multiplies matrices
};

// "add" of "kernels::add<float>".
inline std::string_view FunctionOf(std::string_view launched) {
  const std::string_view name = launched.substr(0, launched.find_last_not_of(" )", launched.find('<') - 1) + 1);
  return name.substr(name.find_last_of(":( ") + 1);
}

inline const Entry& EntryOf(std::string_view name) {
  static constexpr Entry kEntries[] = {MCO_ENTRIES};
  const Entry* entry = kEntries;
  while (entry->name != nullptr && entry->name != name) ++entry;
  return *entry;
}

inline Group GroupOf(const char* launched, uint64_t tiling_key) {
  const std::string_view name = FunctionOf(launched);
  const TypeDeclaration* best = nullptr;
  int best_rank = 0;
  for (const TypeDeclaration* each = type_declarations; each != nullptr; each = each->next) {
    const bool is_own = each->function == name;
    if ((!is_own && EntryOf(each->function).name != nullptr) || (each->is_for_key && each->key != tiling_key)) continue;
    const int rank = 1 + is_own + 2 * each->is_for_key;
    if (rank > best_rank) best = each, best_rank = rank;
  }
  const Entry& entry = EntryOf(name);
  if (entry.is_stated) return entry.group;
  if (best != nullptr) return GroupOf(best->type);
  return multiplies_matrices ? entry.group : Group();
}

}  // namespace mco
