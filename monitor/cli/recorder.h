#pragma once

#include <memory>
#include <string>

#include "cli/session.h"
#include "recording/writer.h"

namespace termos {

/// Records a session. It takes the batches, so it is the last observer.
class Recorder final : public SessionObserver {
 public:
  /// Throws Error if the file can't or may not be written, but leaves it alone until the input begins.
  Recorder(std::string path, RunSetup setup, const Symbols& symbols, const WriterOptions& options);

  /// Null until the input begins.
  RecordingWriter* writer() { return writer_.get(); }

  void begin() override;
  void handled(Batch& batch, const Engine& engine) override;
  void stop() override;
  void end(const Summary& summary) override;

 private:
  std::string path_;
  RunSetup setup_;
  const Symbols& symbols_;
  WriterOptions options_;
  std::unique_ptr<RecordingWriter> writer_;
};

}  // namespace termos
