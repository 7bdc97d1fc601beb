#include "report/outputs.h"

namespace termos {
namespace {

std::unique_ptr<OutputFile> openIfNamed(const std::string& path) {
  return path.empty() ? nullptr : std::make_unique<OutputFile>(path);
}

void writeWhole(OutputFile& file, std::string text) {
  file.buffer() = std::move(text);
  file.flush();
}

}  // namespace

Outputs::Outputs(const OutputOptions& options, std::span<const Scenario> scenarios, const Symbols& symbols)
    : verdicts_(openIfNamed(options.verdicts)),
      summary_(openIfNamed(options.summary)),
      junitFile_(openIfNamed(options.junit)),
      lines_(scenarios, symbols),
      junit_(scenarios, symbols) {
  if (verdicts_) written_.set().set(indexOf(Outcome::Inconclusive), options.all);
  if (options.terminal) terminal_.emplace(scenarios, symbols, *options.terminal);
}

std::bitset<kOutcomeCount> Outputs::wanted() const {
  std::bitset<kOutcomeCount> outcomes = written_;
  if (terminal_ || junitFile_) outcomes.set(indexOf(Outcome::Fail)).set(indexOf(Outcome::Error));
  return outcomes;
}

void Outputs::begin() {
  for (OutputFile* file : {verdicts_.get(), summary_.get(), junitFile_.get()}) {
    if (file != nullptr) file->begin();
  }
}

void Outputs::markEarlyEnd(const EarlyEnd& end) {
  lines_.markEarlyEnd(end.source);
  if (terminal_) terminal_->markEarlyEnd(end);
}

void Outputs::raise(const Verdict& verdict) {
  if (written_[indexOf(verdict.outcome)]) {
    lines_.append(verdicts_->buffer(), verdict);
    verdicts_->spill();
  }
  if (verdict.outcome != Outcome::Fail && verdict.outcome != Outcome::Error) return;
  if (terminal_) terminal_->raise(verdict);
  if (junitFile_) junit_.raise(verdict);
}

void Outputs::flush(Time now) {
  if (verdicts_) verdicts_->flush();
  if (terminal_) terminal_->flush(now);
}

void Outputs::checkReaders() const {
  for (const OutputFile* file : {verdicts_.get(), summary_.get(), junitFile_.get()}) {
    if (file != nullptr) file->checkReader();
  }
  if (terminal_) terminal_->checkReader();
}

void Outputs::finish(Summary& summary) {
  if (junitFile_) attempt(summary.error, [&] { writeWhole(*junitFile_, junit_.xml(summary)); });
  // A file can be corrected, so it goes before the terminal, whose last line then knows how that went.
  const bool summaryFirst = summary_ && summary_->isRewritable();
  const auto writeSummary = [&] { attempt(summary.error, [&] { writeWhole(*summary_, summaryJson(summary)); }); };
  if (summaryFirst) writeSummary();
  if (terminal_) {
    attempt(summary.error, [&] { terminal_->conclude(summary); });
  } else {
    printDoubts(summary.doubts);
  }
  if (summary_ && !summaryFirst) writeSummary();
}

void Outputs::correct(Summary& summary) {
  const auto rewrite = [&](OutputFile* file, const auto& text) {
    if (file == nullptr || !file->isRewritable()) return;
    attempt(summary.error, [&] {
      file->begin();
      writeWhole(*file, text());
    });
  };
  rewrite(junitFile_.get(), [&] { return junit_.xml(summary); });
  rewrite(summary_.get(), [&] { return summaryJson(summary); });
}

}  // namespace termos
