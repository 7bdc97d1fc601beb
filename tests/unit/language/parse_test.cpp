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
  if (expression.kind == Kind::RowField) {
    return expression.name.text + "." + expression.member.text + "[" + bracketed(expression.operands[0]) + "]." +
           expression.field.text;
  }
  if (expression.operands.empty()) return expression.name.text;
  std::string text = "(" + (expression.kind == Kind::If ? "?" : expression.name.text);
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

TEST_CASE("builders and conditionals extend as far as they can") {
  CHECK(shapeOf("1 + sum n in s : n.load * 2 + 3") == "(+ 1 (n s (+ (* n.load 2) 3)))");
  CHECK(shapeOf("closure x from a : if p then x.route[d].next else []") == "(x a (? p x.route[d].next ))");
  CHECK(shapeOf("if a then if b then 1 else 2 else if c then 3 else 4 + 5") == "(? a (? b 1 2) (? c 3 (+ 4 5)))");
  CHECK(shapeOf("select link in s : link") == "(link s link)");
}

TEST_CASE("'if' opens a conditional only if 'then' and 'else' follow") {
  CHECK(shapeOf("if (a) then (b) else (c)") == "(? a b c)");
  CHECK(shapeOf("if -a > 1 then -b else -c") == "(? (> (- a) 1) (- b) (- c))");
  CHECK(shapeOf("if - a") == "(- if a)");
  CHECK(shapeOf("if (a)") == "(if a)");
  CHECK(shapeOf("if if (a) then b else c") == "(? (if a) b c)");
  CHECK(shapeOf("if if then then else else") == "(? if then else)");
}

/// How many constraints, statements and `tolerate`s the text of a scenario is read as.
std::string countsIn(const std::string& body) {
  std::vector<Diagnostic> diagnostics;
  const syntax::File file = parse({"f", "scenario s { roles a  " + body + " }"}, diagnostics);
  if (!diagnostics.empty()) return render(diagnostics);
  const syntax::Scenario& scenario = file.scenarios.at(0);
  return std::to_string(scenario.configurations.empty() ? 0 : scenario.configurations[0].constraints.size()) + " " +
         std::to_string(scenario.body.size()) + (scenario.tolerance ? " tolerate" : "");
}

TEST_CASE("where a word can be read as a name, it is one") {
  CHECK(countsIn("config C { where if - 1  then -- b  else -- c }") == "3 0");
  CHECK(countsIn("config C { where if  a(x = 1)  then(y = 2)  else(z = 3) }") == "4 0");
  CHECK(countsIn("config C { where select  absent in  a -- b : x }") == "3 0");
  CHECK(countsIn("check if - 1 > 0  then does x  else does y") == "0 3");
  CHECK(countsIn("check updates  check (x = 1)") == "0 2");
  CHECK(countsIn("check sum  wait in  a -> b : x") == "0 3");
  CHECK(countsIn("tolerate does check  check (x)") == "0 2");
  CHECK(countsIn("without updates does par { } and -> b : x") == "0 2");
}

TEST_CASE("constraints and statements need no separator") {
  CHECK(countsIn("config C { a -- b  c.t[k]  a -- b : x  c.t[k](f = 1)  a(f = 1)  where.t[1] }") == "6 0");
  CHECK(countsIn("config C { where a.t  [k].f  a.t[k]  where x  and.t[k] }") == "4 0");
  CHECK(countsIn("tolerate p  per does x") == "0 1 tolerate");
  CHECK(countsIn("tolerate 0.1 per per, $v  check updates t[1]  updates updates updates") == "0 2 tolerate");
  CHECK(countsIn("assert within if (a) then 1s else 2s { }") == "0 1");
}

TEST_CASE("literals keep every digit") {
  CHECK(shapeOf("1.5h") == "5400s");
  CHECK(shapeOf("1--1") == "(- 1 -1)");
  CHECK(shapeOf("-9223372036854775808") == "-9223372036854775808");
  CHECK(shapeOf("1700000000.000000001s") == "1700000000.000000001s");
  CHECK(shapeOf("[3min, 1.5ms, 10us, -2.5ns, 1e3ms, .5, 2e-1]") == "( 180s 1.5ms 10us -3ns 1s 0.5 0.2)");
  CHECK(shapeOf(R"(["7", "007", "a\"#\\"])") == R"(( 7 "007" "a\"#\\"))");
  CHECK(shapeOf(R"(m."odd name" + m.not)") == "(+ m.odd name m.not)");
}

TEST_CASE("a keyword can name anything") {
  for (const std::string word :
       {"param",   "link",   "scenario", "roles",    "config",   "absent",   "once",     "per",  "for",    "does",
        "gap",     "over",   "else",     "unless",   "forall",   "exists",   "in",       "and",  "or",     "xor",
        "mod",     "loop",   "change",   "check",    "await",    "wait",     "let",      "par",  "alt",    "opt",
        "min",     "either", "within",   "consider", "without",  "repeat",   "assert",   "time", "s",      "seq",
        "größe",   "車両",   "ignore",   "implies",  "includes", "receives", "critical", "use",  "define", "zone",
        "on",      "put",    "add",      "erase",    "tolerate", "updates",  "if",       "then", "select", "sum",
        "closure", "from",   "h",        "keys",     "nodes"}) {
    for (std::string text :
         {"scenario @ { roles a, @  config @ { a -- @ : @  @ -- a  where @.@ > 1 }  @ -> a : @(@ = @, k = $@)  "
          "@ does @  check @.x > 1  @ does x  m = a -> @ : @  @ receives m  consider @ over @ { @ does x }  assert @ "
          "!= a }",
          "scenario s { roles a  a does x  @ = a does y where @.@ > 1  assert time(@) > 1s and has(@.@) }",
          "param @ = 2s  link @ <= 1  scenario s { roles a  a does x  wait @ * 2  assert within @ { wait @ + @ } }",
          "define @(@) = @.@[@].@  on @ does @(@ = $@) put @.t[$@](@ = @(@))  scenario s { roles @  config C { "
          "@.@[@](@ = 1) }  tolerate 0.1 per @  m = @ updates @[@]  assert @(@) > sum @ in keys(@.@) : @ }",
          "zone @ = (0, 0), (1, 0), (0, 1)  scenario s { roles a  a does x  assert inside(a, @) }"}) {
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
