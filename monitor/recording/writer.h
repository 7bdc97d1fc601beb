#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"
#include "recording/run_description.h"

namespace termos {

struct WriterOptions {
  bool overwrite = false;  ///< --overwrite. Without it, an existing file is an Error.
  bool ownThread = false;
  std::size_t snapshotEvents = 250'000;  ///< The least number of events between two snapshots of the topology.
};

/// Writes an event stream as MCAP. Every function throws Error if the file cannot be written; with a thread of its
/// own, the next call does.
class RecordingWriter {
 public:
  /// Only looks up in `symbols`.
  RecordingWriter(const std::filesystem::path& path, const RunSetup& setup, const Symbols& symbols,
                  const WriterOptions& options = {});
  /// Without finish(), it leaves what it was given as a recording that was cut short.
  ~RecordingWriter();

  /// Takes the batch's contents, so call it after the engine has handled them. Pass empty batches too: what was
  /// written reaches the file within half a second, as long as the calls go on.
  void write(Batch& batch);
  /// Stores the names of the live sources once they are known, in place of any earlier ones.
  void noteSources(const std::vector<std::string>& names);
  /// Waits until all that it was given is in the file. Only finish() may follow.
  void drain();
  void finish(const RunResult& result);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
