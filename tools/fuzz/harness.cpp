#include "harness.h"

#include <sys/mman.h>

#include <cstdlib>
#include <fstream>

#include "core/ending.h"
#include "core/error.h"
#include "engine/engine.h"
#include "report/alert.h"
#include "report/result_lines.h"
#include "support/sample_stream.h"
#include "support/scenario_text.h"

namespace termos::fuzz {
namespace {

class Wording final : public ResultSink {
 public:
  Wording(std::span<const Scenario> scenarios, const Symbols& symbols)
      : scenarios_(scenarios), symbols_(symbols), lines_(scenarios, symbols) {}

  void raise(const Verdict& verdict) override {
    constexpr int kEnough = 20;
    if (++count_ > kEnough) return;
    std::string line;
    lines_.append(line, verdict);
    if (verdict.witness) explain(verdict, scenarios_[verdict.scenario], symbols_);
  }

 private:
  std::span<const Scenario> scenarios_;
  const Symbols& symbols_;
  ResultLines lines_;
  int count_ = 0;
};

}  // namespace

std::span<const Scenario> sampleScenarios() {
  static const std::vector<Scenario> scenarios = loadScenarioText(R"(
    scenario reply {
      roles a, b
      config Linked { a -- b }
      m = a -> b : n0(n0 = $k)
      assert within 2ms { b -> a : n1(n1 = $k) }
    }
    scenario sums {
      roles a
      m = a does n1
      assert m.n0 + m.n1 > a.n1 * a.x or m.n2 includes time(m) / 1s
    }
    on n updates n0[$k] add n.changes[$k](count = 1) for 1ms
    scenario rows {
      roles a
      config Routed { a.n0[$k](n1 = $v) }
      u = a updates n1[$k]
      assert u.n0 = $v or a.changes[$k].count < size(keys(a.n2))
    })");
  return scenarios;
}

void monitor(std::span<const Scenario> scenarios, EventSource& source, Symbols& symbols) {
  constexpr std::size_t kLimit = 2000;
  Wording wording(scenarios, symbols);
  const EngineOptions options{.limits = {kLimit, kLimit, kLimit}};
  Engine engine(scenarios, symbols, options, wording);
  testing::Drained drained;
  for (Batch batch; source.next(batch);) {
    if (batch.events.empty() && batch.promise == kBeforeAll) continue;
    drained.add(batch, symbols);
    if (!drained.keptPromises) std::abort();
    engine.handle(batch);
  }
  engine.finish(source.ending().cutOff);
}

std::string fileWith(std::string_view bytes) {
  static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("input", 0));
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

}  // namespace termos::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* folder = std::getenv("TERMOS_FUZZ_SEEDS");
  if (folder == nullptr) return 0;
  int number = 0;
  for (const std::string& seed : termos::fuzz::seeds()) {
    std::ofstream(std::string(folder) + "/seed-" + std::to_string(++number), std::ios::binary) << seed;
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    termos::fuzz::tryInput({reinterpret_cast<const char*>(data), size});
  } catch (const termos::Error&) {
    // A refusal.
  }
  return 0;
}
