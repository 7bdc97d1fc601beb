// What a user can do about a diagnostic: apply its fix, or acknowledge it.

#include <doctest/doctest.h>

#include <set>

#include "language/lexemes.h"
#include "language/lints.h"
#include "language/load.h"
#include "support/files.h"

namespace termos {
namespace {

using namespace testing;

std::vector<Diagnostic> remarksOn(const std::string& text, const Overrides& overrides = {}) {
  return loadScenarios({{"f.termos", text}}, overrides).diagnostics;
}

std::string withFirstFix(std::string text) {
  const std::vector<Diagnostic> diagnostics = remarksOn(text);
  REQUIRE_FALSE(diagnostics.empty());
  const std::optional<Fix>& fix = diagnostics.front().fix;
  REQUIRE_MESSAGE(fix, render(diagnostics));
  return text.replace(fix->begin, fix->end - fix->begin, fix->text);
}

TEST_CASE("a fix gives the text that was meant, and that text is clean") {
  const auto scenario = [](const std::string& body) { return "scenario s { roles station\n" + body + "\n}"; };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"statoin does x assert true", "station does x assert true"},
      {"station does x asert true", "station does x assert true"},
      {"station\ndoez x assert true", "station\ndoes x assert true"},
      {"m = station does x assert m.k == 1", "m = station does x assert m.k = 1"},
      {"m = station does x assert m.k&&m.j", "m = station does x assert m.k and m.j"},
      {"m = station does x assert (!m.k)", "m = station does x assert (not m.k)"},
      {"station does x(k = 'a\"b') assert true", R"(station does x(k = "a\"b") assert true)"},
      {"station does x(k = “é”) assert true", "station does x(k = \"é\") assert true"},
      {"station does x; assert true", "station does x assert true"},
      {"station does x // note\nassert true", "station does x # note\nassert true"},
      {"station does x wait 2 s assert true", "station does x wait 2s assert true"},
      {"station does x(k = $key) assert key > 1", "station does x(k = $key) assert $key > 1"},
      {"station does x(k = $key) assert $kez > 1", "station does x(k = $key) assert $key > 1"},
      {"m = station does x assert sqr(m.k) > 1", "m = station does x assert sqrt(m.k) > 1"},
  };
  for (const auto& [written, meant] : cases) {
    CAPTURE(written);
    CHECK(withFirstFix(scenario(written)) == scenario(meant));
    CHECK(render(remarksOn(scenario(meant))) == "");
  }
  CHECK(withFirstFix("scenario s { roles a b\n a -> b : x assert true }") ==
        "scenario s { roles a, b\n a -> b : x assert true }");
  CHECK(withFirstFix(R"(link "wi-fi" <= 9 scenario s { roles a, b config C { a -- b : wifi } assert true })") ==
        R"(link "wi-fi" <= 9 scenario s { roles a, b config C { a -- b : "wi-fi" } assert true })");
}

TEST_CASE("every kind of warning is accepted by a comment above its line") {
  std::set<std::string> accepted;
  for (const auto& entry : std::filesystem::directory_iterator(sourcePath("tests/unit/language/diagnostics"))) {
    if (!entry.path().filename().string().starts_with("warn-")) continue;
    std::vector<std::string> lines = splitLines(readFile(entry.path()));
    for (const Diagnostic& warning : remarksOn(readFile(entry.path()))) {
      lines.at(warning.line - 1).insert(0, "# lint: allow " + warning.name + "\n");
      accepted.insert(warning.name);
    }
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    CHECK(render(remarksOn(text)) == "");
  }
  CHECK(accepted == std::set<std::string>(kLintNames.begin(), kLintNames.end()));
}

TEST_CASE("an acknowledgement covers its own line or scenario, and its own kind") {
  const std::string rule = "scenario s {\n roles a\n m = a does x where m.k = 1\n assert true\n}\n";
  const std::string params = "param A = 1  # lint: allow unused-param -- for --set\r\nparam B = 2\r\n";
  const std::vector<Diagnostic> left = remarksOn("\xEF\xBB\xBF" + params + rule);
  REQUIRE(left.size() == 2);
  CHECK(left[0].message == "param 'B' is never used");
  CHECK_CONTAINS(render(left[1]), "f.termos:5:21: warning: this equality could be a pattern [slow-equality]\n");

  CHECK(render(remarksOn("#lint: allow slow-equality\n# more words\n\n" + rule)) == "");
  std::string second = rule;
  second[9] = 't';
  CHECK(remarksOn("# lint: allow slow-equality\n" + rule + second).at(0).line == 9);
  CHECK(remarksOn("scenario s \"# lint: allow slow-equality\"" + rule.substr(10)).size() == 1);
}

TEST_CASE("an acknowledgement that does nothing is warned of") {
  const std::string rule = "scenario s { roles a  a does x  assert T > 0 }\nparam T = 1\n";
  CHECK_CONTAINS(render(remarksOn("# lint: allow no-index\n" + rule)),
                 "f.termos:1:15: warning: there is no 'no-index' warning to allow\n");
  CHECK(remarksOn(rule + "# lint: allow no-index").size() == 1);
  CHECK(remarksOn("# lint: allow no-index\n" + rule, {{"T", "2"}}).empty());
  CHECK(withFirstFix("# lint: allow no-indx\n" + rule) == "# lint: allow no-index\n" + rule);
  CHECK_CONTAINS(render(remarksOn("# lint: ignore\n" + rule)), "this comment allows no warning");
  CHECK(loadScenarios({{"f", "# lint: allow loose-role\nscenario s { roles a  b does x  assert true }"}}).refused());
}

TEST_CASE("acknowledged warnings do not count towards the limit of warnings") {
  std::string text = "scenario s { roles a  a does x  assert true }\n";
  for (int i = 0; i < 150; ++i) text += "param P" + std::to_string(i) + " = 1  # lint: allow unused-param\n";
  CHECK(remarksOn(text + "param Q = 1").size() == 1);
}

TEST_CASE("a used file may be unsaved, and a warning about its define is given where it is called") {
  const TemporaryFolder folder;
  const auto load = [&](const std::string& body) {
    UseFinder finder;
    finder.prefer({folder / "common.termos", "define far(p, q) = p.k > 1 and distance(p, q) > p.k + q.k"});
    const SourceFile user{folder / "user.termos", "use \"common.termos\" scenario s { roles a, b\n" + body + "\n}"};
    return render(loadScenarios({user}, {}, {}, {finder}).diagnostics);
  };
  for (const std::string body : {"a -> b : x where far(a, b) assert true",
                                 "config C { where far(a, b) } a -> b : x assert true # lint: allow undrawn-link\n"}) {
    CAPTURE(body);
    CHECK_CONTAINS(load(body), "user.termos:2:");
    CHECK_FALSE(contains(load(body), "common.termos:"));
    CHECK(load("# lint: allow no-index\n" + body) == "");
    folder.write("common.termos", "this is not what counts");
  }
}

TEST_CASE("any text is split into lexemes") {
  std::string kinds;
  for (const Lexeme& lexeme : lexemesOf("é\xFF $v 2s # c \"x\"\r\n\"#\" -> \"open")) {
    kinds += std::string(lexeme.beginsLine ? "|" : " ") + "WVNTSC"[static_cast<int>(lexeme.kind)];
    kinds += lexeme.text;
  }
  CHECK(kinds == "|Wé S\xFF V$v N2s C# c \"x\"|T\"#\" S-> T\"open");
  CHECK(writtenWord("größe") == "größe");
  CHECK(writtenWord("route-request") == "\"route-request\"");
}

}  // namespace
}  // namespace termos
