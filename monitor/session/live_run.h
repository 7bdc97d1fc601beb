#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "recording/writer.h"
#include "session/launched_command.h"
#include "session/session.h"
#include "stream/live_source.h"
#include "traces/mapping/renaming.h"

namespace termos {

struct LiveRunOptions {
  LiveOptions live;
  std::vector<std::string> command;  ///< To launch, if any.
  bool commandOutputToStandardError = false;
  std::string record;  ///< A path, or empty.
  RunSetup setup;      ///< What the recording says of the run.
  WriterOptions writing;
  std::vector<std::shared_ptr<const Mapping>> mappings;  ///< They rename events before those are checked or recorded.
};

/// The live sources with the launched command, whose exit is part of how the input ends, and the recording. It is the
/// session's source and, since the recording takes the batches, its last observer.
class LiveRun final : public EventSource, public SessionObserver {
 public:
  /// Listens, and launches the command. Throws Error if it cannot, or if the recording can't or may not be written;
  /// that file is left alone until the input begins.
  LiveRun(LiveRunOptions options, Session& session, const Interrupted& interrupted);

  bool next(Batch& batch) override;
  Ending ending() const override;

  const LiveSource& sources() const { return live_; }
  /// What it is waiting for, if anything.
  std::string note() const;

  void begin() override;
  void handled(Batch& batch, const Engine& engine) override;
  void stop() override;
  void end(const Summary& summary) override;

 private:
  using Clock = std::chrono::steady_clock;

  void noticeExit();
  bool awaitsCommand() const;

  LiveRunOptions options_;
  const Symbols& symbols_;
  std::optional<RecordingWriter> recording_;
  std::vector<Renamer> renamers_;
  LiveSource live_;
  std::optional<LaunchedCommand> command_;
  bool exitNoticed_ = false;
  std::optional<Clock::time_point> streamEnd_;
};

}  // namespace termos
