#include "machine/report.h"

#include <cstdio>

#include "machine/block.h"
#include "machine/finding_error.h"
#include "machine/positions.h"
#include "machine/scheduler.h"

namespace mco {
namespace {

std::string Prefix(Place place) {
  return place.file ? std::string(place.file) + ":" + std::to_string(place.line) + ": " : "";
}

std::string Beneath(Place helper) {
  return helper.file ? "\n  in our helper " + std::string(helper.file) + ":" + std::to_string(helper.line) : "";
}

}  // namespace

std::string Finding::WithoutPlace() const {
  return kKindNames[static_cast<int>(kind)] + (": " + text) + (fix.empty() ? "" : ". " + fix + ".");
}

FindingError::FindingError(const Finding& finding)
    : Error(Fault::kKernel, Prefix(finding.place) + finding.WithoutPlace() + Beneath(finding.helper),
            finding.place.file != nullptr),
      finding(finding) {}

std::string CoreName(Group group, uint32_t number) {
  const std::string block = "block " + std::to_string(group.BlockOf(number));
  if (group.cube_cores == 0) return block;
  if (group.KindOf(number) == CoreKind::kCube) return block + ", cube core";
  return block + ", vector core " + std::to_string(group.PlaceOf(number));
}

Finding FormatFinding(Place place, Kind kind, const char* fix, const char* format, va_list arguments) {
  char text[4096];
  std::vsnprintf(text, sizeof(text), format, arguments);
  const std::string block = InsideBlock() ? " [" + CoreName(CurrentBlock().group, CurrentBlock().number) + "]" : "";
  return {place, kind, text + block, fix};
}

Finding MakeFinding(Place place, Kind kind, const char* fix, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Finding finding = FormatFinding(place, kind, fix, format, arguments);
  va_end(arguments);
  return finding;
}

void Report(Place place, Kind kind, const char* fix, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Finding finding = FormatFinding(place, kind, fix, format, arguments);
  va_end(arguments);
  throw FindingError(finding);
}

void RequireCubeCores(Place place, const char* what, const char* name) {
  const Block& block = CurrentBlock();
  if (block.group.cube_cores > 0) return;
  if (!block.soc->capabilities.has_cube_calls) {
    Report(place, Kind::kUnsupported, "Use ascend910b or ascend910_93",
           "the Cube unit of %s is not supported, and so there is no %s%s", block.soc->name, what, name);
  }
  Report(place, Kind::kUnsupported, "Put it under ASCEND_IS_AIC, in a kernel whose type has cube cores",
         "a vector core has no %s%s", what, name);
}

}  // namespace mco
