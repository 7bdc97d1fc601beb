#include "cli/recorder.h"

#include <utility>

#include "core/error.h"
#include "io/output_file.h"

namespace termos {

Recorder::Recorder(std::string path, RunSetup setup, const Symbols& symbols, const WriterOptions& options)
    : path_(std::move(path)), setup_(std::move(setup)), symbols_(symbols), options_(options) {
  if (isStandardOutput(path_)) throw Error("a recording can't go to standard output; name a file");
  refuseToOverwrite(path_, options_.overwrite);
  checkWritable(path_);
}

void Recorder::begin() { writer_ = std::make_unique<RecordingWriter>(path_, setup_, symbols_, options_); }

void Recorder::handled(Batch& batch, const Engine& /*engine*/) { writer_->write(batch); }

void Recorder::stop() { writer_->drain(); }

void Recorder::end(const Summary& summary) { writer_->finish({summary.ending, static_cast<int>(summary.status())}); }

}  // namespace termos
