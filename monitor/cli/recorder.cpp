#include "cli/recorder.h"

#include <filesystem>
#include <utility>

#include "core/error.h"
#include "io/output_file.h"

namespace termos {

void refuseToOverwrite(const std::string& path, bool overwrite) {
  std::error_code ignored;
  if (!overwrite && std::filesystem::is_regular_file(path, ignored)) {
    throw Error(path + ": the file exists; --overwrite replaces it");
  }
}

Recorder::Recorder(std::string path, RunSetup setup, const Symbols& symbols, const WriterOptions& options)
    : path_(std::move(path)), setup_(std::move(setup)), symbols_(symbols), options_(options) {
  if (isStandardOutput(path_)) throw Error("a recording can't go to standard output; name a file");
  refuseToOverwrite(path_, options_.overwrite);
  std::error_code ignored;
  // Opening and closing a named pipe would end its reader.
  if (!std::filesystem::is_fifo(path_, ignored)) const OutputFile writable(path_);
}

void Recorder::begin() { writer_ = std::make_unique<RecordingWriter>(path_, setup_, symbols_, options_); }

void Recorder::handled(Batch& batch, const Engine& /*engine*/) { writer_->write(batch); }

void Recorder::end(const Summary& summary) { writer_->finish({summary.ending, static_cast<int>(summary.status())}); }

}  // namespace termos
