#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/session_options.h"
#include "report/status_line.h"
#include "report/terminal.h"

namespace termos {

/// Shows a session's alerts, status line and final table; with --quiet, only its doubts.
class TerminalView final : public SessionObserver {
 public:
  TerminalView(Session& session, const CheckOptions& options);

  void receive(const Batch& batch) override;
  void raise(const Verdict& verdict) override;
  void handled(Batch& batch, const Engine& engine) override;
  void tick(const Engine& engine, const EventSource& source) override;
  void stop() override;
  void end(const Summary& summary) override;

  /// Adds to the status line, such as "waiting for ns3".
  std::function<std::string()> note;

 private:
  std::optional<Terminal> terminal_;
  std::optional<StatusLine> status_;
};

}  // namespace termos
