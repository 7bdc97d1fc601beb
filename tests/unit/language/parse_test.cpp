#include "language/parse.h"

#include <doctest/doctest.h>

#include <random>

#include "language/load.h"
#include "support/files.h"

namespace termos {
namespace {

using namespace testing;

std::string bracketed(const syntax::Expression& expression) {
  using Kind = syntax::Expression::Kind;
  if (expression.kind == Kind::Literal) return formatValue(*expression.literal);
  if (expression.kind == Kind::Access) return expression.name.text + "." + expression.member.text;
  if (expression.operands.empty()) return expression.name.text;
  std::string text = "(" + expression.name.text;
  for (const syntax::Expression& operand : expression.operands) text += " " + bracketed(operand);
  return text + ")";
}

std::string shapeOf(std::string text) {
  std::vector<Diagnostic> diagnostics;
  const std::optional<syntax::Expression> expression = parseExpression({"e", std::move(text)}, diagnostics);
  return expression ? bracketed(*expression) : render(diagnostics);
}

TEST_CASE("operators bind as the reference says") {
  CHECK(shapeOf("a implies b implies c or d") == "(implies a (implies b (or c d)))");
  CHECK(shapeOf("a or b xor c and d") == "(xor (or a b) (and c d))");
  CHECK(shapeOf("not a = b and not c") == "(and (not (= a b)) (not c))");
  CHECK(shapeOf("a - b - c * d mod e <> f") == "(<> (- (- a b) (mod (* c d) e)) f)");
  CHECK(shapeOf("-a * b") == "(* (- a) b)");
  CHECK(shapeOf("(a < b) = c") == "(= (< a b) c)");
  CHECK(shapeOf("a and forall n in s : b implies c") == "(and a (n s (implies b c)))");
  CHECK(shapeOf("not exists n in s : b or c") == "(not (n s (or b c)))");
}

TEST_CASE("literals keep every digit") {
  CHECK(shapeOf("1--1") == "(- 1 -1)");
  CHECK(shapeOf("-9223372036854775808") == "-9223372036854775808");
  CHECK(shapeOf("1700000000.000000001s") == "1700000000.000000001s");
  CHECK(shapeOf("[3min, 1.5ms, 10us, -2.5ns, 1e3ms, .5, 2e-1]") == "( 180s 1.5ms 10us -3ns 1s 0.5 0.2)");
  CHECK(shapeOf(R"(["7", "007", "a\"#\\"])") == R"(( 7 "007" "a\"#\\"))");
  CHECK(shapeOf(R"(m."odd name" + m.not)") == "(+ m.odd name m.not)");
}

TEST_CASE("a keyword can name anything") {
  for (const std::string word :
       {"param", "link",   "scenario", "roles",    "config",   "absent",   "once",    "per",  "for", "does",
        "gap",   "over",   "else",     "unless",   "forall",   "exists",   "in",      "and",  "or",  "xor",
        "mod",   "loop",   "change",   "check",    "await",    "wait",     "let",     "par",  "alt", "opt",
        "min",   "either", "within",   "consider", "without",  "repeat",   "assert",  "time", "s",   "seq",
        "größe", "車両",   "ignore",   "implies",  "includes", "receives", "critical"}) {
    for (std::string text :
         {"scenario @ { roles a, @  config @ { a -- @ : @  @ -- a  where @.@ > 1 }  @ -> a : @(@ = @, k = $@)  "
          "@ does @  check @.x > 1  @ does x  m = a -> @ : @  @ receives m  consider @ over @ { @ does x }  assert @ "
          "!= a }",
          "scenario s { roles a  a does x  @ = a does y where @.@ > 1  assert time(@) > 1s and has(@.@) }",
          "param @ = 2s  link @ <= 1  scenario s { roles a  a does x  wait @ * 2  assert within @ { wait @ + @ } }"}) {
      for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@')) text.replace(at, 1, word);
      CHECK_MESSAGE(render(loadScenarios({{"f", text}}).diagnostics).empty(),
                    render(loadScenarios({{"f", text}}).diagnostics));
    }
  }
}

TEST_CASE("a damaged file gets placed diagnostics, each with help") {
  std::vector<std::string> samples;
  for (const auto& entry : std::filesystem::directory_iterator(sourcePath("tests/unit/language/diagnostics"))) {
    const std::string text = readFile(entry.path());
    samples.push_back(text.substr(0, text.find("\n#|")));
  }
  std::ranges::sort(samples);
  std::mt19937 random(1);
  const auto below = [&](std::size_t bound) { return random() % bound; };
  for (int round = 0; round < 3000; ++round) {
    std::string text = samples[below(samples.size())];
    const std::string& other = samples[below(samples.size())];
    const std::string graft = other.substr(below(other.size()), below(3) * below(20));
    text.replace(below(text.size()), below(3) * below(10), graft);
    CAPTURE(text);
    const LoadedScenarios loaded = loadScenarios({{"f", text}});
    for (const Diagnostic& diagnostic : loaded.diagnostics) {
      REQUIRE((diagnostic.line > 0 && diagnostic.column > 0 && !diagnostic.help.empty()));
    }
    // A syntax error that went unreported would drop its scenario silently.
    if (!loaded.refused() && text.starts_with("scenario ")) REQUIRE_FALSE(loaded.scenarios.empty());
  }
}

TEST_CASE("the editors' grammar knows every keyword") {
  const std::string highlighted = readFile(sourcePath("grammar/termos.tmLanguage.json"));
  std::size_t keywords = 0;
  for (const std::string& line : splitLines(readFile(sourcePath("grammar/Termos.g4")))) {
    const std::size_t first = line.find(": '") + 3;
    if (first < 3 || std::ranges::count(line, '\'') != 2 || std::islower(line[first]) == 0) continue;
    const std::string keyword = line.substr(first, line.rfind('\'') - first);
    CHECK_MESSAGE((contains(highlighted, "|" + keyword + "|") || contains(highlighted, "(" + keyword + "|") ||
                   contains(highlighted, "|" + keyword + ")")),
                  keyword);
    ++keywords;
  }
  CHECK(keywords > 30);
}

}  // namespace
}  // namespace termos
