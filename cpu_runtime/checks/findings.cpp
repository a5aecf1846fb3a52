#include "checks/findings.h"

#include <string_view>

#include "checks/callers.h"
#include "checks/device.h"

namespace mco::checks {
namespace {

bool EndsWithPath(std::string_view file, std::string_view end) {
  if (file.size() <= end.size()) return file == end;
  return file.substr(file.size() - end.size()) == end && file[file.size() - end.size() - 1] == '/';
}

bool Names(Place waived, Place place) {
  return place.file && waived.line == place.line && EndsWithPath(place.file, waived.file);
}

Finding AtAuthorsLine(Finding finding) {
  if (const Location location = Locate(finding.place); location.helper.file) {
    finding.place = location.place;
    finding.helper = location.helper;
  }
  return finding;
}

}  // namespace

void FindingLog::Add(const Finding& finding, Severity severity, int waiver, bool ends_the_run) {
  const std::string file = finding.place.file ? finding.place.file : "";
  const std::string helper = finding.helper.file ? finding.helper.file : "";
  const int line = finding.place.line, helper_line = finding.helper.line;
  if (!seen_.insert({file, line, helper, helper_line, finding.kind, severity, ends_the_run}).second) return;
  for (const std::string& field : {file, helper, finding.WithoutPlace()}) text_ += field + '\0';
  for (const int field : {line, helper_line, static_cast<int>(severity), waiver, int{ends_the_run}}) {
    text_ += std::to_string(field) + '\0';
  }
}

int Findings::WaiverOf(const Finding& finding) const {
  for (int at = 0; finding.place.file && waivers_[at].place.file; ++at) {
    const auto& [place, kind] = waivers_[at];
    if (kind == finding.kind && (Names(place, finding.place) || Names(place, finding.helper))) return at;
  }
  return -1;
}

bool Findings::Add(const Finding& found, Severity severity) {
  const Finding finding = AtAuthorsLine(found);
  const int waiver = WaiverOf(finding);
  if (log_ == nullptr && waiver < 0) throw FindingError(finding);
  if (log_ != nullptr) log_->Add(finding, severity, waiver, false);
  const bool fails = waiver < 0 && severity == Severity::kError;
  if (fails && !first_error_) first_error_ = finding;
  return fails;
}

void Findings::End(Finding finding) {
  finding = AtAuthorsLine(finding);
  const int waiver = WaiverOf(finding);
  if (waiver >= 0) {
    if (!finding.fix.empty()) finding.fix += ". ";
    finding.fix += "Its waiver does not apply, since the run cannot go on after it";
  }
  if (log_ != nullptr) log_->Add(finding, Severity::kError, waiver, true);
  throw FindingError(first_error_.value_or(finding));
}

void Findings::RaiseFirstError() const {
  if (first_error_) throw FindingError(*first_error_);
}

bool ReportAndGoOn(Place place, Kind kind, const char* fix, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Finding finding = FormatFinding(place, kind, fix, format, arguments);
  va_end(arguments);
  return CurrentCore().device.findings.Add(finding);
}

}  // namespace mco::checks
