#include "checks/twin_writes.h"

#include <algorithm>
#include <utility>

#include "checks/device.h"

namespace mco::checks {

void TwinWrites::Remember(const Finding& race, uintptr_t begin, uintptr_t end) {
  const auto* const address = reinterpret_cast<const uint8_t*>(begin);
  suspicions_.push_back({race, address, {address, address + (end - begin)}});
}

void TwinWrites::Suspect(const Finding& race, const Access& earlier, uintptr_t begin, uintptr_t end) {
  Remember(race, begin, end);
  overtaken_.push_back({earlier, begin, end});
}

void TwinWrites::SuspectLine(const Finding& race, uintptr_t line, uintptr_t begin, uintptr_t end) {
  Remember(race, begin, end);
  lines_.emplace(line, race);
}

void TwinWrites::Settle(Findings& findings) {
  for (auto& [race, address, before] : std::exchange(suspicions_, {})) {
    const bool is_same = std::equal(before.begin(), before.end(), address);
    if (is_same) race.fix = "Both write the same values in this run. One block would be enough";
    findings.Add(race, is_same ? Severity::kWarning : Severity::kError);
  }
  for (const auto& [write, begin, end] : std::exchange(overtaken_, {})) {
    replaced.Record(write, begin, end, [](const Access&, uintptr_t, uintptr_t) {});
  }
}

void TwinWrites::SettleLines(Core& core) {
  Settle(core.device.findings);
  for (const auto& [line, race] : std::exchange(lines_, {})) {
    bool is_clobbered = false;
    core.device.global.ForEachWrite(line, line + kCacheLineBytes, [&](const Access& write) {
      is_clobbered |= write.core != core.number && !core.HasFinished(write);
    });
    if (is_clobbered) core.device.findings.Add(race);
  }
}

}  // namespace mco::checks
