#pragma once

#include <memory>
#include <string_view>

#include "core/event_source.h"
#include "core/symbols.h"
#include "io/input.h"
#include "io/output_file.h"
#include "traces/trace_options.h"

namespace termos {

std::unique_ptr<EventSource> readJsonLines(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options);

class JsonLinesWriter {
 public:
  JsonLinesWriter(OutputFile& file, const Symbols& symbols) : file_(file), symbols_(symbols) {}

  void write(const Batch& batch);
  /// Adds a tick if time was promised beyond the last event.
  void finish();

 private:
  void append(const Event& event);

  OutputFile& file_;
  const Symbols& symbols_;
  Time written_ = kBeforeAll;
  Time promise_ = kBeforeAll;
};

}  // namespace termos
