#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"
#include "recording/run_description.h"
#include "stream/limits.h"

namespace termos {

/// How every MCAP file begins.
inline constexpr std::string_view kMcapMagic = "\x89MCAP0\r\n";

/// Reads a recording. One that is cut short or damaged gives its intact beginning, and an ending with a doubt.
class RecordingReader final : public EventSource {
 public:
  /// Reads some bytes, from the file's first on, and says how many: 0 only at the end.
  using ReadBytes = std::function<std::size_t(std::span<char>)>;

  /// Both read the setup and intern nothing yet. They throw Error if it is no recording that this version can read.
  RecordingReader(const std::filesystem::path& path, Symbols& symbols, const StreamLimits& limits = {});
  /// For a pipe or a gzipped file, which cannot seek. `name` is for messages.
  RecordingReader(std::string name, ReadBytes read, Symbols& symbols, const StreamLimits& limits = {});
  ~RecordingReader() override;

  bool next(Batch& batch) override;
  /// The stored ending, and what was wrong with the file.
  Ending ending() const override;
  std::optional<double> progress() const override;

  const RunSetup& setup() const;
  std::uint32_t formatVersion() const;
  /// The program that wrote it: "termos 0.1.0".
  const std::string& writer() const;
  /// These two are complete once next has returned false. A recording that was cut short has no result.
  const std::vector<std::string>& sources() const;
  const std::optional<RunResult>& result() const;

  /// Goes forwards or backwards: next() continues with the first instant after `time`. Returns the topology at `time`,
  /// as one instant at that time of `position`, `node`, `link` and `put` events (a node that has left has a `node` and
  /// a `leave`). Links that a scenario derives from ranges are not among them.
  Batch seek(Time time);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
