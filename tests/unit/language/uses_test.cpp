#include "language/uses.h"

#include <doctest/doctest.h>

#include "language/load.h"
#include "support/files.h"

namespace termos {
namespace {

using namespace testing;

constexpr const char* kUsesLimit = "scenario s { roles a  a does x  assert slow(a) }";

LoadedScenarios loadFile(const std::string& path, const Overrides& overrides = {}, UseFinder finder = {}) {
  return loadScenarios({readSourceFile(path)}, overrides, {}, {std::move(finder)});
}

TEST_CASE("a used file gives its declarations, where the 'use' stands, and no scenario") {
  const TemporaryFolder folder;
  folder.write("lib/common.termos",
               "\xEF\xBB\xBFparam LIMIT = 8  param SPARE = 1  link radio <= 250\r\n"
               "define slow(n) = n.speed < LIMIT  on n does second  put n(f = 2)\r\n"
               "scenario s { roles a  assert true }");
  const LoadedScenarios loaded = loadFile(
      folder.write(
          "main.termos",
          std::string("on n does first  put n(f = 1)  use \"lib/common.termos\"  on n does third  put n(f = 3) ") +
              kUsesLimit),
      {{"LIMIT", "9"}});
  CHECK(render(loaded.diagnostics) == "");
  REQUIRE(loaded.scenarios.size() == 1);
  const Scenario& scenario = loaded.scenarios[0];
  CHECK(scenario.ranges == std::vector<LinkRange>{{"radio", 250}});
  std::string order;
  for (const StateRule& rule : *scenario.rules) order += rule.event.name + " ";
  CHECK(order == "first second third ");
  const Expression& body = scenario.body[1].blocks[0][0].expressions[0];
  CHECK(quote(scenario, body.span) == "n.speed < LIMIT");
  CHECK(quote(scenario, body.call.value()) == "slow(a)");
  CHECK(formatValue(*body.operands[1].constant) == "9");
}

TEST_CASE("a file counts once, however it is reached") {
  const TemporaryFolder folder;
  folder.write("base.termos", "define slow(n) = n.sent < 8  on n does x  add n(sent = 1)");
  folder.write("lib/left.termos", R"(use "../base.termos")");
  std::filesystem::create_symlink("base.termos", folder / "alias.termos");
  const LoadedScenarios loaded = loadFile(folder.write(
      "main.termos", std::string(R"(use "lib/left.termos"  use "./base.termos"  use "alias.termos" )") + kUsesLimit));
  CHECK(render(loaded.diagnostics) == "");
  CHECK(loaded.scenarios.at(0).rules->size() == 1);
}

TEST_CASE("a path starts from the using file's folder, or else from the packs'") {
  const TemporaryFolder folder;
  folder.write("packs/p/limit.termos", "param FROM = 1");
  const std::string main = folder.write("mine/main.termos", R"(use "p/limit.termos")");
  const auto from = [&] {
    return formatValue(*loadFile(main, {}, UseFinder(folder.path() / "packs")).params.at(0).value);
  };
  CHECK(from() == "1");
  folder.write("mine/p/limit.termos", "param FROM = 2");
  CHECK(from() == "2");
}

TEST_CASE("what was found serves again without the disk, and nothing else does") {
  const TemporaryFolder folder;
  const std::string common = folder.write("common.termos", "define slow(n) = n.speed < 8");
  const std::string main = folder.write("main.termos", std::string("use \"common.termos\" ") + kUsesLimit);
  CHECK_CONTAINS(render(loadFile(main, {}, UseFinder(std::vector<UsedFile>())).diagnostics), "was not kept");
  const std::vector<UsedFile> used = loadFile(main).used;
  std::filesystem::remove(common);
  CHECK(loadFile(main).refused());
  CHECK(loadFile(main, {}, UseFinder(used)).scenarios.size() == 1);
}

TEST_CASE("what is wrong with a used file is told once, at its own place") {
  const TemporaryFolder folder;
  const auto told = [&](const std::string& common, const std::string& main) {
    folder.write("common.termos", common);
    const std::string text = "use \"common.termos\"\n" + main;
    return render(loadScenarios({{folder.write("main.termos", text), text}}).diagnostics);
  };
  CHECK_CONTAINS(told("\n\ndefine slow(n) = n.speed <", kUsesLimit),
                 "common.termos:3:27: error: expected an expression");
  CHECK(splitLines(told("\ndefine slow(n) = n.speed < LIMIT", kUsesLimit)).size() == 4);
  CHECK_CONTAINS(told("\ndefine slow(n) = n.speed < LIMIT", kUsesLimit), " 2 | define slow(n) = n.speed < LIMIT");
  CHECK_CONTAINS(told("param T = 1", "param T = 2"), "main.termos:2:7: error: param 'T' is defined twice");
  CHECK_CONTAINS(told("param T = 1", "param T = 2"), "line 1 of " + folder / "common.termos");
  CHECK_CONTAINS(told("use \"main.termos\"", ""), "common.termos:1:5: error: this closes a circle");
  CHECK_CONTAINS(told("use \".\"", ""), "there is no file '.'");
}

TEST_CASE("an override may call a define") {
  const std::vector<SourceFile> files = {{"f", "param T = 1  define twice(v) = v * 2"}};
  CHECK(formatValue(*loadScenarios(files, {{"T", "twice(4)"}}).params.at(0).value) == "8");
  CHECK_CONTAINS(render(loadScenarios(files, {{"T", "twice(true)"}}).diagnostics),
                 "--set T:1:1: error: these arguments do not fit 'twice': on line 1 of f,");
}

}  // namespace
}  // namespace termos
