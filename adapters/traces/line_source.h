#pragma once

#include <exception>
#include <memory>
#include <string_view>

#include "core/event_source.h"
#include "io/input.h"
#include "traces/instant_batcher.h"
#include "traces/trace_options.h"

namespace termos {

/// A trace in a text format whose lines come in order of time. It deals with line ends, byte-order marks, blank
/// lines, limits and pipes, and puts the file and line before errors. The instants before a bad line are delivered.
class LineSource : public EventSource {
 public:
  LineSource(std::unique_ptr<Input> input, TraceOptions options);

  bool next(Batch& batch) final;
  std::optional<double> progress() const final { return input_->progress(); }

 protected:
  /// Adds the line's events, or throws Error with the cause. The line is not blank, has no blanks around it, and is
  /// followed by Input::kPadding readable bytes.
  virtual void readLine(std::string_view line) = 0;

  void add(const Event& event);
  Arena& arena() { return batcher_.arena(); }

 private:
  void fillBatch();
  void readWholeLines();
  void takeLine(std::string_view line);

  std::unique_ptr<Input> input_;
  TraceOptions options_;
  InstantBatcher batcher_;
  std::size_t lineNumber_ = 0;
  std::size_t searched_ = 0;  ///< So many of the input's bytes hold no line end.
  bool ended_ = false;
  std::exception_ptr error_;
};

/// Without a byte-order mark, and the blanks and line ends around it.
std::string_view trimmed(std::string_view text);

}  // namespace termos
