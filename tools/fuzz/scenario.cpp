// A scenario file, through the static checks and, if they accept it, through the engine.

#include "harness.h"
#include "language/load.h"
#include "support/sample_stream.h"

namespace termos::fuzz {

namespace {

/// The one file that an input can use: it must not reach the disk.
constexpr const char* kUsed =
    "param T = 1s  define path(a, d) = closure x from a : if has(x.t[d]) then x.t[d].f else []";

constexpr const char* kStateSeed = R"(use "used"
zone Z = (0, 0), (100, 0), (0, 100)
on m = any -> n : ping  put n.t[peer(m)](f = peer(m)) for T
on n updates link[$p]  add n(changes = 1) for 1h
scenario state {
  roles a, b
  config C { a.t[$k](f = b)  where path(a, $k) includes b or inside(a, Z) }
  tolerate 0.5 per a, $k
  a updates changes
  assert hops(a, b) < sum n in select o in nodes() : connected(a, o) : floor(bearing(a, n))
}
waive state where a = 1 or $k > 2 "known")";

}  // namespace

void tryInput(std::string_view bytes) {
  const LoadedScenarios loaded =
      loadScenarios({{"input.termos", std::string(bytes)}}, {}, {},
                    {UseFinder(std::vector<UsedFile>{{"input.termos", "used", {"used", kUsed}}})});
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

std::vector<std::string> seeds() { return {sampleScenarios().front().file->text, kStateSeed}; }

}  // namespace termos::fuzz
