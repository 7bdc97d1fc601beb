#include <algorithm>

#include "io/json.h"
#include "traces/json_lines.h"

namespace termos {

void JsonLinesWriter::write(const Batch& batch) {
  for (const Event& event : batch.events) append(event);
  promise_ = std::max(promise_, batch.promise);
  file_.flush();
}

void JsonLinesWriter::finish() {
  if (promise_ > written_) append({.time = promise_});
  file_.flush();
}

void JsonLinesWriter::append(const Event& event) {
  appendJsonEvent(file_.buffer(), event, symbols_);
  file_.buffer() += '\n';
  file_.spill();
  written_ = event.time;
}

}  // namespace termos
