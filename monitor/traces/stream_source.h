#pragma once

#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "core/ending.h"
#include "core/error.h"
#include "io/input.h"
#include "traces/instant_batcher.h"
#include "traces/trace_options.h"

namespace termos {

/// An error that names its place already.
class PlacedError : public Error {
 public:
  using Error::Error;
};

/// A trace that is read from front to back. It deals with pipes, batches and limits, and delivers the instants before
/// an error. A format in order of time adds its events as it reads; any other keeps what it reads for addKept.
class StreamSource : public EventSource {
 public:
  StreamSource(std::unique_ptr<Input> input, TraceOptions options);

  bool next(Batch& batch) final;
  Ending ending() const final { return ending_; }
  std::optional<double> progress() const final { return stage_ == Stage::Adding ? shareAdded() : input_->progress(); }

 protected:
  /// Consumes what it can of the input's bytes, but may stop once full().
  virtual void readBytes() = 0;
  /// No more bytes will come.
  virtual void readEnd() = 0;
  /// After readEnd: adds a few events, or returns false.
  virtual bool addKept() { return false; }
  virtual std::optional<double> shareAdded() const { return std::nullopt; }

  /// Throws Error, without the place, if time goes back or the instant is too large.
  void add(const Event& event);
  /// Adds a tick, unless time has come that far.
  void reach(Time time);
  bool full() const { return batcher_.full(); }
  Arena& arena() { return batcher_.arena(); }

  Input& input() const { return *input_; }
  const TraceOptions& options() const { return options_; }
  /// For an input that another program makes of the user's file.
  void callInput(std::string name) { name_ = std::move(name); }
  void closeInput() { input_.reset(); }

  /// These put the file's name before the text, and `line` too unless it is 0.
  [[noreturn]] void fail(std::size_t line, std::string_view why) const;
  void warn(std::string_view what);  ///< Unless it is empty.
  void doubt(std::string_view why);
  /// The input stopped in mid-air: drops the unfinished instant.
  void cutOff(std::string_view why);

 private:
  enum class Stage : std::uint8_t { Reading, Adding, Ended };

  void fillFromInput();
  void fillFromKept();

  std::unique_ptr<Input> input_;
  std::string name_;
  TraceOptions options_;
  InstantBatcher batcher_;
  Stage stage_ = Stage::Reading;
  Ending ending_;
  std::exception_ptr error_;
};

}  // namespace termos
