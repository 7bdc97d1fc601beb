// npm's @mcap/core reads termos's recordings, and writes them anew in the ways that other tools do.

#include <doctest/doctest.h>

#include "core/error.h"
#include "recording/reader.h"
#include "recording/writer.h"
#include "report/wording.h"
#include "support/process.h"
#include "support/sample_stream.h"

namespace termos::testing {
namespace {

const TemporaryFolder& installedLibrary() {
  static const TemporaryFolder folder;
  if (std::filesystem::exists(folder / "node_modules")) return folder;
  for (const char* name : {"package.json", "package-lock.json", "read.mjs", "rewrite.mjs"}) {
    folder.write(name, readFile(sourcePath("tests/unit/recording/other_library/") + name));
  }
  const Finished installed = run({"npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"}, "",
                                 {.folder = folder.path()});
  REQUIRE_MESSAGE(installed.status == 0, installed.err);
  return folder;
}

struct OtherLibraryTest {
  TemporaryFolder folder;
  std::string original = folder / "run.mcap";
  Symbols symbols;
  SampleStream sample{symbols, 6, 20'000, -kSecond / 10};

  OtherLibraryTest() {
    RecordingWriter writer(original, {.scenarios = {{"a.termos", "scenario a"}}}, symbols, {.snapshotEvents = 6000});
    ListSource source(sample.events, 7);
    for (Batch batch; source.next(batch);) writer.write(batch);
    writer.finish({.exitStatus = 1});
  }

  std::string pathOf(const std::string& way) const { return folder / (way + ".mcap"); }

  void rewrite(Words ways) const {
    ways.insert(ways.begin(), {"node", installedLibrary() / "rewrite.mjs", original});
    const Finished written = run(ways, "", {.folder = folder.path()});
    REQUIRE_MESSAGE(written.status == 0, written.err);
  }

  /// Changes a byte a tenth of the way through the file.
  void spoil(const std::string& way) const {
    std::string bytes = readFile(pathOf(way));
    bytes[bytes.size() / 10] ^= 1;
    folder.write(way + ".mcap", bytes);
  }

  /// The state at that time, and then the rest of the run.
  static Lines seekIn(RecordingReader& reader, const Symbols& names, Time time) {
    Lines lines = linesOf(reader.seek(time).events, names);
    const Drained rest = drain(reader, names);
    lines.insert(lines.end(), rest.lines.begin(), rest.lines.end());
    for (const InputRemark& doubt : rest.ending.doubts) lines.push_back(worded(doubt).text);
    return lines;
  }
};

TEST_CASE_FIXTURE(OtherLibraryTest, "npm's @mcap/core reads a recording, in order and by its index") {
  const Finished read = run({"node", installedLibrary() / "read.mjs", original});
  CHECK_MESSAGE(read.status == 0, read.err);
  CHECK(splitLines(read.out) == Lines{"profile termos", "run termos.wire.Run flatbuffer 2",
                                      "events termos.wire.Events flatbuffer 20000",
                                      "topology termos.wire.Events flatbuffer 3"});
}

TEST_CASE_FIXTURE(OtherLibraryTest,
                  "a recording that another library has rewritten reads and seeks like the original") {
  const Words ways = {"uncompressed",
                      "lz4",
                      "lz4+two-frames+one-chunk",
                      "zstd+small-chunks",
                      "zstd+two-frames+no-index+no-summary",
                      "no-chunks",
                      "no-chunks+no-summary+no-profile+shifted",
                      "no-crc+no-summary+unknown-record",
                      "extras",
                      "extras+renumbered",
                      "unnumbered",
                      "numbered-by-channel",
                      "no-snapshots",
                      "ties-reversed",
                      "ties-by-channel+extras",
                      "ties-by-channel+unnumbered",
                      "ties-by-channel+renumbered",
                      "run-first",
                      "run-first+numbered-by-channel",
                      "run-last",
                      "run-last+unnumbered"};
  rewrite(ways);
  const Lines all = linesOf(sample.events, symbols);
  RecordingReader reference(original, symbols);
  for (const std::string& way : ways) {
    CAPTURE(way);
    // The attachment among the extras is larger than this.
    RecordingReader reader(pathOf(way), symbols, {.chunkBytes = 2 << 20});
    CHECK(reader.setup().scenarios.at(0).text == "scenario a");
    const Drained back = drain(reader, symbols);
    CHECK((back.lines == all));
    CHECK(back.keptPromises);
    CHECK(back.ending.doubts.empty());
    CHECK(back.ending.warnings.empty());
    CHECK(reader.result().value_or(RunResult()).exitStatus == 1);
    RecordingReader unread(pathOf(way), symbols);
    for (const std::size_t index : {19'000, 12'500, 5}) {
      const Time time = sample.events[index].time;
      CHECK_MESSAGE((seekIn(unread, symbols, time) == seekIn(reference, symbols, time)), index);
    }
  }
}

TEST_CASE_FIXTURE(OtherLibraryTest, "seeking in a rewritten recording starts from a snapshot") {
  const Words ways = {"uncompressed", "no-index", "no-chunks+unnumbered", "ties-reversed"};
  rewrite(ways);
  const Time time = sample.events[19'000].time;
  RecordingReader reference(original, symbols);
  for (const std::string& way : ways) {
    CAPTURE(way);
    RecordingReader reader(pathOf(way), symbols);
    reader.seek(time);
    std::string bytes = readFile(pathOf(way));
    folder.write(way + ".mcap", bytes.replace(0, bytes.size() / 3, bytes.size() / 3, '\0'));
    CHECK((seekIn(reader, symbols, time) == seekIn(reference, symbols, time)));
  }
}

TEST_CASE_FIXTURE(OtherLibraryTest, "what a rewritten recording has lost is never passed over") {
  const std::vector<std::pair<std::string, std::string>> losses = {
      {"lose-middle", "a chunk is missing"}, {"lose-middle+no-chunks+extras", "a chunk is missing"},
      {"lose-last", "a chunk is missing"},   {"lose-last+unnumbered", "its last events are missing"},
      {"twice", "holds more than one run"},  {"no-chunks", "its checksum is wrong"},
  };
  Words ways = {"notes-only+no-profile"};
  for (const auto& loss : losses) ways.push_back(loss.first);
  rewrite(ways);
  // A change that only the checksum can show.
  std::string unchunked = readFile(pathOf("no-chunks"));
  folder.write("no-chunks.mcap", unchunked.replace(unchunked.find("scenario a"), 1, "S"));
  for (const auto& [way, doubt] : losses) {
    CAPTURE(way);
    RecordingReader reader(pathOf(way), symbols);
    const Ending ending = drain(reader, symbols).ending;
    CHECK(ending.cutOff);
    CHECK_CONTAINS(worded(ending.doubts.at(0)).text, doubt);
  }
  CHECK_THROWS_WITH_AS(RecordingReader(pathOf(ways[0]), symbols), doctest::Contains("not a recording by termos"),
                       Error);
}

}  // namespace
}  // namespace termos::testing
