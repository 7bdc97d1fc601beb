#include "report/outputs.h"

#include <absl/cleanup/cleanup.h>

#include <functional>

namespace termos {
namespace {

void writeWhole(std::optional<OutputFile>& file, const std::function<std::string()>& text) {
  if (!file) return;
  const absl::Cleanup closePipe = [&] {
    if (!file->isRewritable()) file.reset();
  };
  file->begin();
  file->buffer() = text();
  file->flush();
}

}  // namespace

bool OutputOptions::usesStandardOutput() const {
  return isStandardOutput(verdicts) || isStandardOutput(summary) || isStandardOutput(junit) ||
         isStandardOutput(waivers);
}

Outputs::Outputs(const OutputOptions& options, std::span<const Scenario> scenarios, const Symbols& symbols)
    : lines_(scenarios, symbols), junit_(scenarios, symbols), waivers_(scenarios, symbols) {
  if (!options.verdicts.empty()) verdicts_.emplace(options.verdicts);
  if (!options.summary.empty()) summary_.emplace(options.summary);
  if (!options.junit.empty()) junitFile_.emplace(options.junit);
  if (!options.waivers.empty()) waiverFile_.emplace(options.waivers);
  if (verdicts_) written_.set().set(indexOf(Outcome::Inconclusive), options.all);
}

void Outputs::begin() {
  for (std::optional<OutputFile>* file : {&verdicts_, &summary_, &junitFile_, &waiverFile_}) {
    if (*file) (*file)->begin();
  }
}

void Outputs::raise(const Verdict& verdict) {
  if (verdicts_ && written_[indexOf(verdict.outcome)]) {
    lines_.append(verdicts_->buffer(), verdict);
    verdicts_->spill();
  }
  if (junitFile_ && (verdict.outcome == Outcome::Fail || verdict.outcome == Outcome::Error)) junit_.raise(verdict);
  if (waiverFile_ && verdict.outcome == Outcome::Fail && !verdict.waived) waivers_.add(verdict);
}

void Outputs::flush() {
  if (verdicts_) verdicts_->flush();
}

void Outputs::checkReaders() const {
  for (const std::optional<OutputFile>* file : {&verdicts_, &summary_, &junitFile_, &waiverFile_}) {
    if (*file) (*file)->checkReader();
  }
}

void Outputs::writeJunit(const Summary& summary) {
  writeWhole(junitFile_, [&] { return junit_.xml(summary); });
}

void Outputs::writeWaivers(const Summary& summary) {
  writeWhole(waiverFile_, [&] { return waivers_.text(summary.tallies); });
}

void Outputs::writeSummary(const Summary& summary) {
  writeWhole(summary_, [&] { return summaryJson(summary); });
}

}  // namespace termos
