#include <doctest/doctest.h>

#include "reply_example.h"

namespace termos::testing {
namespace {

void checkRefused(const Finished& done, std::string_view cause) {
  CHECK_MESSAGE(done.status == 2, cause);
  CHECK_CONTAINS(done.err, cause);
}

/// The names that --help lists under its headings.
Words commandNames() {
  Words names;
  for (const std::string& line : splitLines(runTermos({"--help"}).out)) {
    const bool isCommand = line.starts_with("  ") && line[2] >= 'a' && line[2] <= 'z';
    if (isCommand) names.push_back(line.substr(2, line.find(' ', 2) - 2));
  }
  return names;
}

TEST_CASE("every command and option that --help lists is in the manual") {
  std::string manual;
  for (const auto& page : std::filesystem::directory_iterator(sourcePath("docs"))) {
    if (page.path().extension() == ".md") manual += readFile(page);
  }
  const Words commands = commandNames();
  REQUIRE(commands.size() >= 4);
  for (const std::string& command : commands) {
    const Finished help = runTermos({command, "--help"});
    CHECK(help.status == 0);
    CHECK_MESSAGE(contains(manual, "termos " + command), command);
    for (const std::string& line : splitLines(help.out)) {
      if (!line.starts_with("  -") || contains(line, "--help")) continue;
      const std::size_t first = line.find("--");
      const std::string flag = line.substr(first, line.find(' ', first) - first);
      CHECK_MESSAGE(contains(manual, flag), flag);
    }
  }
}

TEST_CASE_FIXTURE(ReplyExample, "wrong usage names its cause") {
  checkRefused(termos({}), "Usage: termos");
  checkRefused(termos({"repaly"}), "did you mean replay?");
  checkRefused(termos({"replay", "reply.termos"}), "--trace is required");
  checkRefused(termos({"lint"}), "name at least one SCENARIO");
  checkRefused(replay(kLate, {"--verdict", "x"}), "did you mean --verdicts?");
  checkRefused(replay(kLate, {"--verdicts", "--quiet"}), "--verdicts needs a value");
  checkRefused(replay(kLate, {"--verdicts", ""}), "--verdicts");
  checkRefused(replay(kLate, {"--speed", "0"}), "--speed takes a number above 0");
  checkRefused(replay(kLate, {"--threads", "-1"}), "--threads takes a whole number above 0");
  checkRefused(replay(kLate, {"--format", "pdf"}), "the formats are jsonl, mcap");
  checkRefused(replay(kLate, {"--set", "T"}), "write PARAM=VALUE");
  checkRefused(replay(kLate, {"--set", "TT=1s"}), "--set TT: no scenario file declares this param");
  checkRefused(replay(kLate, {"--only", "repyl"}), "did you mean reply?");
  checkRefused(replay(kLate, {"--trace", "none.jsonl"}), "none.jsonl: cannot read: No such file");
  checkRefused(replay(kLate, {"--trace", "-", "--trace", "-"}), "standard input can be read only once");
  checkRefused(replay(kLate, {"--verdicts", "-", "--summary", "-"}), "only one output");
}

TEST_CASE_FIXTURE(ReplyExample, "scenarios come from files and folders and packs") {
  folder.write("rules/deep/one.termos", "scenario one { roles a  a does x  assert true }");
  folder.write("rules/.#one.termos", "an editor's lock");
  folder.write("rules/notes.txt", "not a scenario");
  CHECK(termos({"lint", "rules", "reply.termos", "./reply.termos"}).out ==
        "2 scenarios in 2 files: no errors, no warnings.\n");
  std::filesystem::create_directory(folder / "linked");
  std::filesystem::create_directory_symlink("../rules", folder / "linked/common");
  std::filesystem::create_directory_symlink(".", folder / "linked/loop");
  CHECK(termos({"lint", "linked", "reply.termos"}).out == "2 scenarios in 2 files: no errors, no warnings.\n");
  folder.write("tutorial/results.txt", "a folder with the name of a pack");
  CHECK(termos({"lint", "tutorial"}).status == 0);
  checkRefused(termos({"lint", "tutorail"}), "did you mean tutorial?");
  checkRefused(termos({"lint", "./tutorial"}), "the folder has no .termos file");
  folder.write("empty.termos", "# nothing yet\n");
  CHECK(termos({"lint", "empty.termos"}).out == "0 scenarios in 1 file: no errors, no warnings.\n");
  checkRefused(termos({"replay", "empty.termos", "--trace", folder.write("late.jsonl", kLate)}),
               "there is no scenario");
}

TEST_CASE_FIXTURE(ReplyExample, "a refused run changes no file") {
  folder.write("old.jsonl", "precious");
  const Words outputs = {"--verdicts", "old.jsonl", "--summary", "new.json"};
  checkRefused(replay("no trace\n", outputs), "trace.jsonl:1: not a trace in a known format");
  checkRefused(replay("{\"time\":0}\n", outputs), "trace.jsonl:1: \"t\" is missing");
  checkRefused(replay(kLate, {"--verdicts", "old.jsonl", "--summary", "new.json", "--junit", "no/such.xml"}),
               "no/such.xml: cannot write");
  checkRefused(replay(kLate, {"--verdicts", "old.jsonl", "--summary", "./old.jsonl"}), "two outputs");
  folder.write("reply.termos", "scenario {");
  checkRefused(replay(kLate, outputs), "reply.termos:1:");
  CHECK(read("old.jsonl") == "precious");
  CHECK(!has("new.json"));
}

TEST_CASE_FIXTURE(ReplyExample, "an output replaces an earlier one but never an input") {
  folder.write("old.json", std::string(10'000, 'x'));
  CHECK(replay(kAnswered, {"--summary", "old.json"}).status == 0);
  CHECK(read("old.json").ends_with("}\n"));
  std::filesystem::create_symlink("trace.jsonl", folder / "alias");
  checkRefused(replay(kLate, {"--verdicts", "alias"}), "may not overwrite an input");
  checkRefused(replay(kLate, {"--junit", "reply.termos"}), "may not overwrite an input");
  checkRefused(termos({"convert", "trace.jsonl", "-o", "trace.jsonl"}), "may not overwrite an input");
  CHECK(read("trace.jsonl") == kLate);
  CHECK(read("reply.termos") == kReplyScenario);
}

TEST_CASE_FIXTURE(ReplyExample, "a full disk gives exit status 2") {
  for (const char* flag : {"--verdicts", "--summary", "--junit"}) {
    checkRefused(replay(kLate, {flag, "/dev/full"}), "/dev/full: cannot write: No space left on device");
  }
  for (const char* command : {"replay", "matches"}) {
    checkRefused(run({"sh", "-c", R"("$0" "$1" reply.termos --trace trace.jsonl >/dev/full)", program(), command}, "",
                     {.folder = folder.path()}),
                 "standard output: cannot write");
  }
}

TEST_CASE_FIXTURE(ReplyExample, "convert goes there and back through files and pipes and gzip") {
  CHECK(termos({"convert", "-", "-o", "run.mcap"}, kLate).status == 0);
  CHECK(termos({"convert", "run.mcap", "-o", "back.jsonl"}).status == 0);
  CHECK(read("back.jsonl") == termos({"convert", "-", "-o", "-"}, kLate).out);
  CHECK(splitLines(read("back.jsonl")).size() == 7);
  const std::string packed = run({"gzip"}, read("run.mcap")).out;
  CHECK(termos({"convert", "-", "-o", "-"}, packed).out == read("back.jsonl"));
  CHECK(termos({"convert", folder.write("named.txt", packed), "-o", "-"}).out == read("back.jsonl"));
}

TEST_CASE_FIXTURE(ReplyExample, "convert loses no earlier file") {
  folder.write("old.jsonl", "precious");
  folder.write("old.mcap", "precious");
  checkRefused(termos({"convert", "-", "-o", "old.jsonl"}, kLate + "oops"), "standard input:8:");
  checkRefused(termos({"convert", "-", "-o", "old.mcap"}, kLate), "--overwrite");
  checkRefused(termos({"convert", "-", "-o", "new.mcap"}, kLate + "oops"), "standard input:8:");
  checkRefused(termos({"convert", "-", "-o", "new.csv"}, kLate), "must end in .mcap or .jsonl");
  CHECK(termos({"convert", "-", "-o", "old.jsonl"}, "").status == 3);
  CHECK(read("old.jsonl") + read("old.mcap") == "preciousprecious");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 3);
  CHECK(termos({"convert", "-", "-o", "old.mcap", "--overwrite"}, kLate).status == 0);
  CHECK(termos({"replay", "reply.termos", "--trace", "old.mcap"}).status == 1);
}

TEST_CASE_FIXTURE(ReplyExample, "matches prints times and values") {
  folder.write("lane.termos", "scenario lane { roles a  config In { a(lane = $l) }  assert true }");
  const Finished done = termos({"matches", "lane.termos", "--trace", "-"},
                               R"({"t":1,"event":"node","node":4,"attrs":{"lane":"n"}}
{"t":2.5,"event":"node","node":4,"attrs":{"lane":2}})");
  CHECK(done.status == 0);
  CHECK(done.out == R"({"scenario":"lane","roles":{"a":"4"},"times":[1],"end":2.5,"values":{"l":"n"}}
{"scenario":"lane","roles":{"a":"4"},"times":[2.5],"end":null,"values":{"l":2}}
)");
}

}  // namespace
}  // namespace termos::testing
