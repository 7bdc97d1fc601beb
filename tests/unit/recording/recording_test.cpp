#include <doctest/doctest.h>

#include <map>
#include <set>
#include <thread>

#include "core/error.h"
#include "recording/mcap_writer.h"
#include "recording/reader.h"
#include "recording/run_message.h"
#include "recording/writer.h"
#include "report/wording.h"
#include "support/sample_stream.h"

namespace termos::testing {
namespace {

struct RecordingTest {
  TemporaryFolder folder;
  std::string path = folder / "run.mcap";
  Symbols symbols;
  RunSetup setup{{{"a.termos", "scenario é"}}, {{"T", "2s"}}, {{"strict-end", ""}}, {"sim", "-v"}, {"first"}};
  RunResult result{{.warnings = {{"a warning", "its_kind"}}}, 1};

  void record(const std::vector<Event>& events, const WriterOptions& options = {}) const {
    RecordingWriter writer(path, setup, symbols, options);
    ListSource source(events, 7);
    for (Batch batch; source.next(batch);) writer.write(batch);
    writer.finish(result);
  }
};

/// With symbols of its own, as another process would.
Drained replay(std::string_view bytes, const StreamLimits& limits = {}) {
  Symbols symbols;
  const auto read = [&](std::span<char> to) {
    const std::size_t count = bytes.copy(to.data(), to.size());
    bytes.remove_prefix(count);
    return count;
  };
  RecordingReader reader("file", read, symbols, limits);
  return drain(reader, symbols);
}

/// The topology by the book: what each node, each of its values and rows, and each link is.
std::map<std::string, std::string> topologyOf(std::span<const Event> events, const Symbols& symbols, Time until) {
  std::vector<Event> ordered(events.begin(), std::ranges::upper_bound(events, until, {}, &Event::time));
  std::ranges::stable_sort(ordered, {},
                           [](const Event& event) { return std::pair(event.time, isStepEvent(event.kind)); });
  const auto key = [&](NodeId node) { return "<" + formatNodeId(symbols.node(node)) + ">"; };
  std::map<std::string, std::string> facts;
  for (const Event& event : ordered) {
    if (event.kind == EventKind::Tick) continue;
    const std::string node = key(event.node);
    if (isStepEvent(event.kind)) {
      facts.emplace(node, "present");
    } else if (event.kind == EventKind::Leave) {
      if (std::erase_if(facts, [&](const auto& fact) { return contains(fact.first, node); }) > 0) facts[node] = "left";
    } else if (changesRow(event.kind)) {
      // As a real, so that 1 and 1.0 are one key. The sample's great integers differ only in their last bits.
      const bool small = event.id.isNumber() && event.id.asReal() >= 0;
      const std::string row = node + std::string(symbols.name(event.name)) + " row " +
                              formatValue(small ? Value::real(event.id.asReal()) : event.id);
      facts.erase(row);
      if (event.kind == EventKind::Erase) continue;
      facts[node] = "present";
      std::string& fields = facts[row];
      for (const Field& field : event.fields)
        fields += std::string(symbols.name(field.name)) + formatValue(field.value);
    } else if (event.peer != NodeId::None) {
      const std::string pair = std::min(node, key(event.peer)) + std::max(node, key(event.peer));
      facts.erase(pair);
      if (event.kind == EventKind::Unlink) continue;
      facts[pair] = symbols.name(event.name);
      facts[node] = facts[key(event.peer)] = "present";
    } else {
      facts[node] = "present";
      if (event.kind == EventKind::Position) facts[node + " at"] = std::to_string(event.position.x);
      for (const Field& field : event.fields)
        facts[node + std::string(symbols.name(field.name))] = formatValue(field.value);
    }
  }
  return facts;
}

TEST_CASE_FIXTURE(RecordingTest, "a recording gives back its events, setup and result") {
  const SampleStream sample(symbols, 1, 20'000, -kSecond);
  for (const bool ownThread : {false, true}) {
    record(sample.events, {.overwrite = true, .ownThread = ownThread, .snapshotEvents = 6000});
    Symbols fresh;
    RecordingReader reader(path, fresh);
    CHECK(reader.setup().scenarios == setup.scenarios);
    CHECK(reader.setup().parameters == setup.parameters);
    CHECK(reader.setup().options == setup.options);
    CHECK(reader.setup().command == setup.command);
    const Drained back = drain(reader, fresh);
    CHECK(back.lines == linesOf(sample.events, symbols));
    CHECK(back.keptPromises);
    CHECK(!back.ending.cutOff);
    CHECK(back.ending.doubts.empty());
    CHECK(worded(back.ending).warnings == result.ending.warnings);
    CHECK(reader.result().value().exitStatus == 1);
    CHECK(reader.sources() == setup.sources);
    CHECK(reader.progress() == 1.0);
  }
}

TEST_CASE_FIXTURE(RecordingTest, "promises and an early end keep their place") {
  RecordingWriter writer(path, setup, symbols);
  for (Batch batch : {Batch{{{.time = 1}}, 4}, Batch{{{.time = 6}}, 6, {}, EarlyEnd{"sumo", 4}}, Batch{{}, 9}})
    writer.write(batch);
  writer.finish(result);
  const Drained back = replay(readFile(path));
  CHECK(back.earlyEnd.value().source == "sumo");
  CHECK(back.unmarkedUpTo == 4);
  CHECK(back.promise == 9);
}

TEST_CASE_FIXTURE(RecordingTest, "a huge instant spans chunks, and is read whole or not at all") {
  SampleStream sample(symbols, 2, 80'000);
  for (Event& event : sample.events) event.time = std::min<Time>(event.time, 1000);
  record(sample.events);
  const std::string bytes = readFile(path);
  const Drained whole = replay(bytes, {.chunkBytes = 2 << 20});
  CHECK(whole.lines.size() == sample.events.size());
  CHECK(whole.keptPromises);
  CHECK(replay(std::string_view(bytes).substr(0, bytes.size() * 3 / 4)).promise < 1000);
  CHECK_CONTAINS(worded(replay(bytes, {.chunkBytes = 500'000}).ending.doubts.at(0)).text, "--max-chunk-size");
  CHECK_CONTAINS(worded(replay(bytes, {.instantEvents = 70'000}).ending.doubts.at(0)).text, "--max-instant-events");
}

TEST_CASE_FIXTURE(RecordingTest, "cut at any byte, or with any byte changed, it gives a true prefix and says so") {
  const SampleStream sample(symbols, 3, 45);
  RecordingWriter writer(path, setup, symbols);
  ListSource source(sample.events, 12);
  for (Batch batch; source.next(batch); writer.noteSources({"ends a chunk"})) writer.write(batch);
  writer.finish({});
  const std::string bytes = readFile(path);
  const Lines all = linesOf(sample.events, symbols);
  std::set<std::size_t> lengths;
  const auto check = [&](std::string_view spoilt, bool cut) {
    try {
      const Drained back = replay(spoilt);
      const auto due = std::ranges::upper_bound(sample.events, back.promise, {}, &Event::time) - sample.events.begin();
      REQUIRE(back.lines == Lines(all.begin(), all.begin() + due));
      REQUIRE(back.ending.doubts.size() + back.ending.warnings.size() == 1);
      if (cut || back.lines != all) REQUIRE(!back.ending.doubts.empty());
      if (back.lines != all) REQUIRE(back.ending.cutOff);
      lengths.insert(back.lines.size());
    } catch (const Error& refusal) {
      REQUIRE(std::string_view(refusal.what()).starts_with("file: "));
    }
  };
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    CAPTURE(place);
    check(std::string_view(bytes).substr(0, place), true);
    std::string changed = bytes;
    changed[place] = static_cast<char>(changed[place] ^ (1 << place % 8));
    check(changed, false);
  }
  CHECK(lengths.size() >= 4);
  CHECK_CONTAINS(worded(replay(bytes + bytes).ending.doubts.at(0)).text, "followed by more data");
}

TEST_CASE_FIXTURE(RecordingTest, "seeking gives the topology at that time, and goes on after it") {
  const SampleStream sample(symbols, 4, 4000, -kSecond / 4);
  record(sample.events, {.snapshotEvents = 1});
  SUBCASE("in a whole file") {}
  SUBCASE("without the summary") { std::filesystem::resize_file(path, readFile(path).size() - 4000); }
  Symbols fresh;
  RecordingReader reader(path, fresh);
  for (const std::size_t index : {3000, 5, 3999, 700, 1500, 1501, 0}) {
    for (const Time time : {sample.events[index].time, sample.events[index].time - 1}) {
      CAPTURE(time);
      CHECK(topologyOf(reader.seek(time).events, fresh, time) == topologyOf(sample.events, symbols, time));
      const auto later = std::ranges::upper_bound(sample.events, time, {}, &Event::time);
      CHECK(drain(reader, fresh).lines == linesOf({later, sample.events.end()}, symbols));
    }
  }
}

TEST_CASE_FIXTURE(RecordingTest, "seeking does not read what lies before the snapshot") {
  const SampleStream sample(symbols, 5, 4000);
  record(sample.events, {.snapshotEvents = 1});
  std::string bytes = readFile(path);
  bytes[bytes.size() / 3] ^= 1;
  RecordingReader reader(folder.write("damaged.mcap", bytes), symbols);
  CHECK(drain(reader, symbols).ending.cutOff);
  const Time last = sample.events.back().time;
  CHECK(topologyOf(reader.seek(last).events, symbols, last) == topologyOf(sample.events, symbols, last));
}

TEST_CASE_FIXTURE(RecordingTest, "an existing file is not overwritten unasked, and a full disk is an error") {
  folder.write("run.mcap", "precious");
  CHECK_THROWS_WITH_AS(record({}), doctest::Contains("--overwrite"), Error);
  CHECK(readFile(path) == "precious");
  path = "/dev/full";
  CHECK_THROWS_WITH_AS(record({}), doctest::Contains("No space left on device"), Error);
}

TEST_CASE_FIXTURE(RecordingTest, "a later format is refused by name") {
  mcap::Writer file(path, false);
  file.add(mcap::Channel::Run, 0, encodeRunMessage({.setup = setup, .formatVersion = 99, .writer = "termos 9"}));
  file.finish();
  CHECK_THROWS_WITH_AS(replay(readFile(path)), doctest::Contains("format 99, from termos 9"), Error);
}

TEST_CASE_FIXTURE(RecordingTest, "the format is 2 only once a row has come, however late") {
  setup.scenarios.push_back({"long.termos", std::string(300'000, '#')});  // More than one block of zstd.
  SampleStream sample(symbols, 7, 20'000);
  const Event row = *std::ranges::find(sample.events, EventKind::Erase, &Event::kind);
  std::erase_if(sample.events, [](const Event& event) { return changesRow(event.kind); });
  record(sample.events);
  CHECK(RecordingReader(path, symbols).formatVersion() == 1);

  sample.events.emplace_back(row).time = kSecond * 1000;
  record(sample.events, {.overwrite = true});
  RecordingReader reader(path, symbols);
  CHECK(reader.formatVersion() == 2);
  CHECK(reader.setup().scenarios == setup.scenarios);
  const Drained back = drain(reader, symbols);
  CHECK(back.lines == linesOf(sample.events, symbols));
  CHECK(back.ending.doubts.empty());
  CHECK(worded(back.ending).warnings == result.ending.warnings);  // A wrong CRC of the file would add one.
}

TEST_CASE("the recording of each format version still reads") {
  for (std::uint32_t version = 1; version <= kLatestFormat; ++version) {
    const std::string folder = sourcePath("tests/unit/recording/format" + std::to_string(version));
    Symbols symbols;
    RecordingReader reader(folder + "/run.mcap", symbols);
    CHECK(reader.formatVersion() == version);
    const Drained back = drain(reader, symbols);
    CHECK(back.lines == splitLines(readFile(folder + "/events.jsonl")));
    CHECK(back.ending.doubts.empty());
    CHECK_CONTAINS(reader.setup().scenarios.at(0).text, "scenario reply");
    CHECK(reader.result().value().exitStatus == 1);
  }
}

}  // namespace
}  // namespace termos::testing
