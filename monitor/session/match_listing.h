#pragma once

#include <span>
#include <string>

#include "engine/engine.h"
#include "io/output_file.h"
#include "report/remarks.h"
#include "report/result_lines.h"
#include "session/pump.h"

namespace termos {

/// Writes a line for each match of the scenarios' configuration sequences, and starts no run.
class MatchListing final : private ResultSink {
 public:
  MatchListing(std::span<const Scenario> scenarios, Symbols& symbols, const EngineLimits& limits,
               const std::string& output);

  Remarks run(EventSource& source, const Interrupted& interrupted);

 private:
  void raise(const Verdict& /*verdict*/) override {}
  void found(const FoundMatch& match) override;

  std::span<const Scenario> scenarios_;
  const Symbols& symbols_;
  ResultLines lines_;
  OutputFile out_;
  EngineGauge gauge_;
  EngineOptions options_;
  Engine engine_;
};

}  // namespace termos
