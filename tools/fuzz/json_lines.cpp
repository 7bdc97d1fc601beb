// A trace in JSON Lines.

#include "harness.h"
#include "support/sample_stream.h"
#include "traces/open_trace.h"

namespace termos::fuzz {

void tryInput(std::string_view bytes) {
  Symbols symbols;
  monitor(sampleScenarios(), *openTrace(fileWith(bytes), symbols, {.format = "jsonl"}), symbols);
}

std::vector<std::string> seeds() {
  std::vector<std::string> traces(20);
  for (unsigned seed = 0; seed < traces.size(); ++seed) {
    Symbols symbols;
    for (const std::string& line : testing::linesOf(testing::SampleStream(symbols, seed, 12).events, symbols)) {
      traces[seed] += line + '\n';
    }
  }
  return traces;
}

}  // namespace termos::fuzz
