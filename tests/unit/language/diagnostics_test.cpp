// Each file in diagnostics/ ends with what it must be told, as comment lines that begin with "#|". To refresh them:
//   TERMOS_UPDATE_BASELINES=1 build/tests/test_language

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>

#include "core/error.h"
#include "language/load.h"
#include "language/parse.h"
#include "language/suggest.h"
#include "support/files.h"

namespace termos {
namespace {

using namespace testing;

std::string told(std::string text, const Overrides& overrides = {}) {
  return render(loadScenarios({{"f.termos", std::move(text)}}, overrides).diagnostics);
}

std::string repeated(std::string_view part, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += part;
  return text;
}

std::string numbered(std::string_view before, std::string_view after, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text.append(before).append(std::to_string(i)).append(after);
  return text;
}

TEST_CASE("every diagnostic reads as its baseline") {
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(sourcePath("tests/unit/language/diagnostics"))) {
    const std::string name = entry.path().filename();
    const std::string stored = readFile(entry.path());
    const std::string source = stored.substr(0, stored.find("\n#|"));
    const LoadedScenarios loaded = loadScenarios({{name, source}});
    std::string actual = source + "\n";
    for (const std::string& line : splitLines(render(loaded.diagnostics))) actual += "#| " + line + "\n";
    CAPTURE(name);
    CHECK_FALSE(loaded.diagnostics.empty());
    CHECK(loaded.refused() != name.starts_with("warn-"));
    if (std::getenv("TERMOS_UPDATE_BASELINES") != nullptr) {
      std::ofstream(entry.path()) << actual;
    } else {
      CHECK(actual == stored);
    }
    ++files;
  }
  CHECK(files > 0);
}

TEST_CASE("lines and columns are the same however the file was saved") {
  const std::string expected = told("scenario s {\n  roles a\n  b does x # note\n  assert true\n}\n");
  CHECK_CONTAINS(expected, "f.termos:3:3: error: unknown role 'b'");
  CHECK(told("\xEF\xBB\xBFscenario s {\r\n  roles a\r\n  b does x # note\r\n  assert true\r\n}") == expected);
  CHECK(told("scenario s {\r  roles a\r  b does x # note\r  assert true\r}\r") == expected);
}

TEST_CASE("the caret stands under the place after tabs and wide characters") {
  CHECK_CONTAINS(told("scenario s { roles 車\n\t車 -> é : x  assert true }"),
                 "f.termos:2:7: error: unknown role 'é'\n"
                 " 2 |     車 -> é : x  assert true }\n"
                 "   |           ^\n");
}

TEST_CASE("a long line is shown around the place") {
  const std::string text = told("scenario s { roles a " + repeated("a does é ", 500) + "b does x " +
                                repeated("a does é ", 500) + "assert true }");
  CHECK_CONTAINS(text, "f.termos:1:4522: error");
  CHECK_CONTAINS(text, "b does x");
  CHECK(text.size() < 600);
}

TEST_CASE("text from the file cannot steer the terminal") {
  const std::string text =
      told("link r <= 1 scenario s { roles a, b config C { a -- b : \"\x1B[2J\\n\xC2\x9B\" } assert true }");
  CHECK_CONTAINS(text, R"(unknown link label '\u001b[2J\u000a\u009b')");
  CHECK_FALSE(contains(text, "\x1B"));
}

TEST_CASE("other encodings are named") {
  CHECK_CONTAINS(told("# ok\n# caf\xE9\n"), "f.termos:2:6: error: byte 0xE9 is not UTF-8");
  CHECK_CONTAINS(told("# cut \xE2\x82"), "f.termos:1:7: error: byte 0xE2 is not UTF-8");
  CHECK_CONTAINS(told(std::string("\xFF\xFE#\0", 4)), "UTF-16");
  CHECK_CONTAINS(told(std::string("\0#\0\n", 4)), "UTF-16");
}

TEST_CASE("what is wrong with an override is told once, at the override") {
  const std::vector<SourceFile> files = {{"a.termos", "param T = 1s"}, {"b.termos", "param T = 2s"}};
  CHECK(render(loadScenarios(files, {{"T", "2 +"}}).diagnostics) ==
        "--set T:1:4: error: expected an expression, found the end of the text\n"
        " 1 | 2 +\n"
        "   |    ^\n"
        "   = help: write a value, such as 2s, 100 or \"text\"\n");
  CHECK_CONTAINS(told("param T = 1s", {{"T", ""}}), "--set T:1:1: error: expected an expression");
  CHECK_CONTAINS(told("param T = 1s", {{"T", "1s 2s"}}), "expected the end of the value, found '2s'");
  CHECK_CONTAINS(told("param K = 1", {{"K", "rsu"}}), "text is written \"rsu\"");
  CHECK_CONTAINS(told("param T = 1s scenario s { roles a wait T assert true }", {{"T", "2"}}), "'T' is a number");
}

TEST_CASE("a scenario's name is refused in a second file") {
  const std::string text = "scenario s { roles a assert true }";
  const LoadedScenarios loaded = loadScenarios({{"a.termos", text}, {"b.termos", text}});
  CHECK_CONTAINS(render(loaded.diagnostics), "b.termos:1:10: error: scenario 's' is defined twice");
  CHECK_CONTAINS(render(loaded.diagnostics), "line 1 of a.termos");
  CHECK(loaded.scenarios.empty());
}

TEST_CASE("every way of nesting is refused past the limit") {
  constexpr std::size_t kDeep = 20'000;
  const auto asserting = [](const std::string& body) {
    return told("scenario s { roles a  m = a does x  assert " + body + " }");
  };
  for (const std::string& body :
       {repeated("(", kDeep) + "true" + repeated(")", kDeep), repeated("[", kDeep), repeated("abs(", kDeep),
        repeated("if (", kDeep), repeated("if m.k then 1 else ", kDeep), "within " + repeated("(", kDeep),
        repeated("not ", kDeep) + "true", repeated("- ", kDeep) + "1", repeated("m.k + ", kDeep) + "1 > 0",
        repeated("m.k implies ", kDeep) + "true", repeated("forall n in m.k : ", kDeep) + "true",
        repeated("within 1s { ", kDeep) + repeated("}", kDeep)}) {
    CHECK_CONTAINS(asserting(body), "nested more than 256 levels deep");
  }
  constexpr std::size_t kAllowed = ScenarioLimits().nesting - 2;
  CHECK(asserting(repeated("(", kAllowed) + "m.k" + repeated(")", kAllowed)).empty());
  CHECK(asserting(repeated("m.k or ", kAllowed) + "m.k").empty());
  CHECK(asserting(repeated("within 1s { ", kAllowed) + repeated("}", kAllowed)).empty());
}

TEST_CASE("sizes are refused past their limits") {
  CHECK(told(repeated(" ", ScenarioLimits().fileBytes)).empty());
  CHECK_CONTAINS(told(repeated(" ", ScenarioLimits().fileBytes + 1)), "larger than the limit of 1048576 bytes");
  CHECK_FALSE(contains(told("scenario s { roles " + numbered("r", ", ", 15) + "a assert true }"), "error"));
  CHECK_CONTAINS(told("scenario s { roles " + numbered("r", ", ", 16) + "a assert true }"), "at most 16 roles");
  CHECK_CONTAINS(told("scenario s { roles a " + numbered("m", " = a does x ", 4097) + "assert true }"),
                 "at most 4096 labels");
  CHECK_CONTAINS(told("scenario s { roles a " + numbered("let $v", " = 1 ", 4097) + "assert true }"),
                 "at most 4096 variables");
  CHECK_CONTAINS(told("param P = forall m in [1] : " + repeated("forall n in [1, 2] : ", 60) + "n > m"),
                 "steps to compute");
  const auto chain = [](std::size_t length, const std::string& second) {
    std::string text = "define f0(v) = v.x\n";
    for (std::size_t i = 1; i < length; ++i) {
      const std::string call = "f" + std::to_string(i - 1) + "(v)";
      text += "define f" + std::to_string(i) + "(v) = " + call + " + " + (second.empty() ? call : second) + "\n";
    }
    return told(text);
  };
  CHECK(chain(10, "").empty());
  CHECK_CONTAINS(chain(40, ""), "calls of defines come to more than 200000");
  CHECK_CONTAINS(chain(200, "1"), "with the defines that it calls, this is nested more than 256");
  CHECK_CONTAINS(told(numbered("link r", " <= 1\n", 65)), "at most 64 link ranges");
  CHECK_CONTAINS(told(repeated("@\n", 5000)), "more than 100 errors");
  CHECK_CONTAINS(told(numbered("scenario s", " { roles a, b assert true }\n", 60)), "more than 100 warnings");
}

TEST_CASE("a file that cannot be read is named, and an endless one is refused") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH_AS(readSourceFile(folder / "none"),
                       (folder / "none: cannot read: No such file or directory").c_str(), Error);
  CHECK_THROWS_AS(readSourceFile(folder.path()), Error);
  CHECK_CONTAINS(render(loadScenarios({readSourceFile("/dev/zero")}).diagnostics), "larger than the limit");
}

TEST_CASE("only close names are suggested") {
  const std::vector<std::string> names = {"a", "request", "reply", "Near"};
  CHECK(likelyMeant("reqeust", names) == "request");
  CHECK(likelyMeant("near", names) == "Near");
  CHECK_FALSE(likelyMeant("b", names));
  CHECK_FALSE(likelyMeant("response", names));
}

}  // namespace
}  // namespace termos
