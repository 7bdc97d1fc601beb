// A scenario file, through the static checks and, if they accept it, through the engine.

#include "harness.h"
#include "language/load.h"
#include "support/sample_stream.h"

namespace termos::fuzz {

void tryInput(std::string_view bytes) {
  const LoadedScenarios loaded = loadScenarios({{"input.termos", std::string(bytes)}});
  render(loaded.diagnostics);
  if (loaded.scenarios.empty()) return;
  // With more, an honest scenario may take minutes over the ways to fill its roles.
  constexpr std::size_t kMostRoles = 4;
  for (const Scenario& scenario : loaded.scenarios) {
    if (scenario.roles.size() > kMostRoles) return;
  }
  Symbols symbols;
  const testing::SampleStream stream(symbols, 1, 100);
  testing::ListSource source(stream.events, 30);
  monitor(loaded.scenarios, source, symbols);
}

std::vector<std::string> seeds() { return {sampleScenarios().front().file->text}; }

}  // namespace termos::fuzz
