// What becomes of each finding of a launch: it is raised, waived, or kept while the launch goes on.
#pragma once

#include <optional>
#include <set>
#include <tuple>

#include "machine/finding_error.h"

namespace mco::checks {

enum class Severity { kError, kWarning };

// The first finding of each line, kind and severity, as ms_custom_ops/_runtime/findings.py reads them.
class FindingLog {
 public:
  // `waiver` counts among the operator's, or is -1.
  void Add(const Finding& finding, Severity severity, int waiver, bool ends_the_run);
  const std::string& text() const { return text_; }

 private:
  std::set<std::tuple<std::string, int, std::string, int, Kind, Severity, bool>> seen_;
  std::string text_;
};

class Findings {
 public:
  // Without a log, the first finding that is not waived is raised, whatever its severity.
  Findings(const Waiver* waivers, FindingLog* log) : waivers_(waivers), log_(log) {}
  bool are_logged() const { return log_ != nullptr; }

  // Returns whether it fails the launch. The caller then acts as if the fault were mended, so that none follow from it.
  bool Add(const Finding& finding, Severity severity = Severity::kError);
  // For one after which the launch cannot go on.
  [[noreturn]] void End(Finding finding);
  void RaiseFirstError() const;

 private:
  int WaiverOf(const Finding& finding) const;

  const Waiver* waivers_;
  FindingLog* log_;
  std::optional<Finding> first_error_;
};

}  // namespace mco::checks
