#pragma once

#include <sys/types.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "io/input.h"
#include "traces/mapping/mapping.h"
#include "traces/trace_options.h"

namespace termos {

/// Runs tshark on each capture in turn, on a thread of its own, and gives one text of it all. For each capture that
/// has a line of kCaptureMark and the capture's place in the list, a line of field names, and a line for each packet.
/// Tabs divide the fields, of which the first are the packet's number and its protocols.
class TsharkRuns {
 public:
  static constexpr char kCaptureMark = '\x1e';

  struct Trouble {
    std::string error;
    std::vector<std::size_t> cutShort;  ///< Captures that end within a packet.
  };

  TsharkRuns(std::shared_ptr<const Mapping> mapping, std::vector<CaptureFile> files);
  ~TsharkRuns();

  /// Once only.
  std::unique_ptr<Input> takeText() { return std::move(text_); }
  /// After the text's end.
  Trouble trouble();

 private:
  void runAll();
  /// Gives what tshark said, if it failed.
  std::optional<std::string> run(const std::string& path);
  /// Newer versions have other names for some fields. Throws Error unless a value has choices left.
  void dropUnknownFields(std::string_view complaint);

  std::shared_ptr<const Mapping> mapping_;
  std::vector<CaptureFile> files_;
  std::vector<std::string> fields_;
  std::unique_ptr<Input> text_;
  int output_ = -1;
  Trouble trouble_;
  std::mutex mutex_;  ///< For the next two.
  pid_t child_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace termos
