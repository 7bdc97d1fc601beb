#include "generator/generator.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "core/error.h"
#include "generator/idioms.h"
#include "generator/performance.h"
#include "generator/preamble.h"
#include "generator/state_idioms.h"
#include "generator/statements.h"
#include "generator/waivers.h"
#include "language/parse.h"

namespace termos::reference {
namespace {

/// The next scenario's sequence: often the same, which the engine may share, or all but the same, which it must not.
void vary(Random& random, WrittenSequence& sequence) {
  if (random.percent(30)) {
    sequence = writeSequence(random, sequence.stages[0].visible.vocabulary);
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

std::string asScenario(int number, const std::string& body) {
  return "scenario s" + std::to_string(number) + " {\n" + body + "}\n";
}

std::string writeIdioms(Random& random) {
  std::string text = writeHead(random);
  for (int number = random.between(1, 2); number > 0; --number) text += asScenario(number, writeIdiom(random));
  return text;
}

std::string writeFile(Random& random, WrittenSequence& sequence, int& scenarios) {
  std::string text = writeHead(random);
  if (const Vocabulary* vocabulary = sequence.stages[0].visible.vocabulary) text += writePreamble(random, *vocabulary);
  for (int left = random.oneOf({1, 1, 1, 2, 2, 3}); left > 0; --left) {
    text += asScenario(++scenarios, sequence.text + writeStatements(random, sequence));
    vary(random, sequence);
  }
  return text;
}

std::vector<std::string> writeFreely(Random& random, const Vocabulary* vocabulary) {
  int scenarios = 0;
  WrittenSequence sequence = writeSequence(random, vocabulary);
  std::vector<std::string> files(random.percent(vocabulary == nullptr ? 12 : 25) ? 2 : 1);
  for (std::string& file : files) file = writeFile(random, sequence, scenarios);
  return files;
}

/// A second file often has the first one's scenario, under other defines, zones and rules.
std::vector<std::string> writeStateIdiomFiles(Random& random) {
  const std::vector<StateIdiom> idioms = writeStateIdioms(random, 3);
  const std::string head = writeHead(random);
  std::vector<std::string> files = {head + idioms[0].preamble + asScenario(1, idioms[0].body)};
  if (random.percent(40)) files[0] += asScenario(2, idioms[1].body);
  if (random.percent(30))
    files.push_back(head + idioms[2].preamble + asScenario(3, idioms[random.percent(60) ? 0 : 2].body));
  return files;
}

std::vector<std::string> writeWithState(Random& random) {
  if (random.percent(40)) return writeStateIdiomFiles(random);
  Vocabulary vocabulary = makeVocabulary(random);
  if (random.percent(88)) return writeFreely(random, &vocabulary);
  // The planner's special shapes, where rules write the attribute that they read most.
  vocabulary.written.assign({"lane"});
  return {concat({writePreamble(random, vocabulary), writeIdioms(random)})};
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
  TraceWriter(Random& random, const std::vector<syntax::File>& files, bool withState)
      : random_(random), files_(files), world_(random, mostRoles(files), withState) {}

  Trace write() {
    const int presentAtFirst = random_.oneOf({0, 50, 80, 100});
    for (const std::string& node : world_.nodes()) {
      if (random_.percent(presentAtFirst)) add({{world_.arrival(node)}});
    }
    const int topologyNoise = random_.oneOf({2, 5, 12, 30, 70});
    const int messageNoise = random_.oneOf({5, 20, 40});
    const int haste = random_.oneOf({20, 35, 50});
    const int tableNoise = world_.hasTables() ? random_.oneOf({5, 20, 50}) : 0;
    for (int left = tableNoise / 10; left > 0; --left) add({world_.routes()});
    const std::size_t start = world_.hasTables() ? trace_.size() : 0;
    for (const auto length = random_.oneOf<std::size_t>({40, 80, 120, 160}); trace_.size() < start + length;) {
      if (tableNoise > 0 && random_.percent(tableNoise)) {
        add({random_.percent(25) ? world_.routes() : world_.tableNoise(), random_.percent(50)});
      }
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
    // Writes and their removals come 1 ns off the beat.
    now_ += random_.percent(world_.hasTables() ? 20 : 3) ? random_.oneOf<Nanoseconds>({1, kBeat - 1})
                                                         : kBeat * random_.oneOf({1, 1, 1, 1, 2, 2, 4});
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
  World world_;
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
  // Of every 4,400 seeds, half are freely written, a quarter are idioms, and a quarter have tables, rules and the like.
  const std::uint64_t quarter = (seed - 1) % 4400 / 1100;
  const bool withState = quarter == 3;
  if (quarter == 2) {
    generated.files = {writeIdioms(random)};
  } else {
    generated.files = withState ? writeWithState(random) : writeFreely(random, nullptr);
  }
  for (std::string& file : generated.files) {
    if (withState && random.percent(20)) file += writeHider(random, file);
  }
  std::ranges::transform(generated.files, std::back_inserter(files), parseText);
  generated.trace = TraceWriter(random, files, withState).write();
  if (random.percent(withState ? 30 : 15)) generated.files.push_back(writeWaivers(random, files));
  return generated;
}

}  // namespace termos::reference
