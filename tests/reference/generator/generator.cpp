#include "generator/generator.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "core/error.h"
#include "generator/idioms.h"
#include "generator/performance.h"
#include "generator/statements.h"
#include "language/parse.h"

namespace termos::reference {
namespace {

/// The next scenario's sequence: often the same, which the engine may share, or all but the same, which it must not.
void vary(Random& random, WrittenSequence& sequence) {
  if (random.percent(30)) {
    sequence = writeSequence(random);
    return;
  }
  for (WrittenStage& stage : sequence.stages) {
    if (!stage.gap.empty() && random.percent(40)) stage.gap = random.word({"", "0s", "500ms", "3s"});
  }
  for (const auto& [from, to] : {std::pair("lane = 1", "lane = 2"), {" <= ", " < "}, {": near", ": mid"}}) {
    const std::size_t place = sequence.text.find(from);
    if (place != std::string::npos && random.percent(20)) sequence.text.replace(place, std::strlen(from), to);
  }
}

std::string writeHead(Random& random) {
  std::string text = "param T = " + random.word({"1s", "N * 1s", "500ms"}) + "\nparam N = 2\n";
  if (random.percent(30)) {
    text += random.word(
        {"link near <= N\nlink mid <= 3\nlink far <= 5\n", "link far <= 4\nlink mid <= 6\nlink near <= 1.5\n"});
  }
  return text;
}

std::string writeIdioms(Random& random) {
  std::string text = writeHead(random);
  for (int number = random.between(1, 2); number > 0; --number) {
    text += concat({"scenario s", std::to_string(number), " {\n", writeIdiom(random), "}\n"});
  }
  return text;
}

std::string writeFile(Random& random, WrittenSequence& sequence, int& scenarios) {
  std::string text = writeHead(random);
  for (int left = random.oneOf({1, 1, 1, 2, 2, 3}); left > 0; --left) {
    text += concat(
        {"scenario s", std::to_string(++scenarios), " {\n", sequence.text, writeStatements(random, sequence), "}\n"});
    vary(random, sequence);
  }
  return text;
}

std::size_t mostRoles(const std::vector<syntax::File>& files) {
  std::size_t most = 0;
  for (const syntax::File& file : files) {
    for (const syntax::Scenario& scenario : file.scenarios) most = std::max(most, scenario.roles.size());
  }
  return most;
}

/// Interleaves performances of the scenarios with noise, on a coarse clock so that timers land on instants.
class TraceWriter {
 public:
  TraceWriter(Random& random, const std::vector<syntax::File>& files) : random_(random), files_(files) {}

  Trace write() {
    const int presentAtFirst = random_.oneOf({0, 50, 80, 100});
    for (const std::string& node : world_.nodes()) {
      if (random_.percent(presentAtFirst)) add({{world_.arrival(node)}});
    }
    const int topologyNoise = random_.oneOf({2, 5, 12, 30, 70});
    const int messageNoise = random_.oneOf({5, 20, 40});
    const int haste = random_.oneOf({20, 35, 50});
    for (const auto length = random_.oneOf<std::size_t>({40, 80, 120, 160}); trace_.size() < length;) {
      if (random_.percent(topologyNoise)) add({world_.topologyNoise(), random_.percent(50)});
      if (random_.percent(messageNoise)) add({world_.messageNoise()});
      addPerformedBeat();
      if (random_.percent(haste)) moveTime();
    }
    if (random_.percent(50)) add({{Event()}, true});
    return trace_;
  }

 private:
  void moveTime() {
    constexpr Nanoseconds kBeat = 500'000'000;
    now_ +=
        random_.percent(3) ? random_.oneOf<Nanoseconds>({1, kBeat - 1}) : kBeat * random_.oneOf({1, 1, 1, 1, 2, 2, 4});
  }

  void add(const Beat& beat) {
    if (beat.later && !trace_.empty() && trace_.back().time == now_) moveTime();
    for (const Event& event : beat.events) trace_.emplace_back(event).time = now_;
  }

  void addPerformedBeat() {
    std::deque<Beat>& beats = performances_[random_.index(performances_.size())];
    if (beats.empty()) {
      const syntax::File& file = files_[random_.index(files_.size())];
      for (const Beat& beat : perform(random_, world_, file, file.scenarios[random_.index(file.scenarios.size())])) {
        beats.push_back(beat);
      }
      beats.resize(beats.size() + random_.between(1, 4));
    }
    add(beats.front());
    beats.pop_front();
  }

  Random& random_;
  const std::vector<syntax::File>& files_;
  World world_{random_, mostRoles(files_)};
  std::vector<std::deque<Beat>> performances_{random_.oneOf<std::size_t>({1, 1, 1, 2})};
  Nanoseconds now_ = random_.oneOf<Nanoseconds>({0, 0, 0, 0, -3'000'000'000, 1'700'000'000'123'456'789});
  Trace trace_;
};

}  // namespace

syntax::File parseText(const std::string& text) {
  std::vector<Diagnostic> diagnostics;
  syntax::File file = parse({"generated.termos", text}, diagnostics);
  if (hasErrors(diagnostics)) throw Error(render(diagnostics));
  return file;
}

Case generateCase(std::uint64_t seed) {
  Random random(seed);
  Case generated;
  std::vector<syntax::File> files;
  // Of every 3,300 seeds, the last third.
  if ((seed - 1) % 3300 >= 2200) {
    generated.files = {writeIdioms(random)};
  } else {
    int scenarios = 0;
    WrittenSequence sequence = writeSequence(random);
    for (int left = random.percent(12) ? 2 : 1; left > 0; --left) {
      generated.files.push_back(writeFile(random, sequence, scenarios));
    }
  }
  std::ranges::transform(generated.files, std::back_inserter(files), parseText);
  generated.trace = TraceWriter(random, files).write();
  return generated;
}

}  // namespace termos::reference
