#include "cli/terminal_view.h"

namespace termos {

TerminalView::TerminalView(Session& session, const CheckOptions& options) {
  session.observe(*this);
  if (options.quiet) {
    quietenLog();
    return;
  }
  const Stream stream = options.outputs.usesStandardOutput() ? Stream::Err : Stream::Out;
  terminal_.emplace(session.scenarios().scenarios, session.symbols(), stream);
  status_.emplace();
}

void TerminalView::receive(const Batch& batch) {
  if (terminal_ && batch.earlyEnd) terminal_->markEarlyEnd(*batch.earlyEnd);
}

void TerminalView::raise(const Verdict& verdict) {
  if (terminal_ && (verdict.outcome == Outcome::Fail || verdict.outcome == Outcome::Error)) terminal_->raise(verdict);
}

void TerminalView::handled(Batch& /*batch*/, const Engine& engine) {
  if (terminal_) terminal_->flush(engine.progress().time.value_or(kBeforeAll));
}

void TerminalView::tick(const Engine& engine, const EventSource& source) {
  if (terminal_) terminal_->checkReader();
  if (!status_ || !status_->due()) return;
  status_->show([&] {
    Status status = statusOf(engine, source);
    if (note) status.note = note();
    return status;
  });
}

void TerminalView::stop() {
  status_.reset();
  if (terminal_) terminal_->flush(kAfterAll);
}

void TerminalView::end(const Summary& summary) {
  if (terminal_) {
    terminal_->conclude(summary);
  } else {
    reportRemarks(summary);  // The log is quiet, so this prints no warning.
  }
}

}  // namespace termos
