#include <doctest/doctest.h>

#include "models.h"
#include "support/process.h"

namespace termos::testing {
namespace {

constexpr const char* kTwoScenarios = R"(param T = 2s
scenario one { roles a  a does p  assert within T { a does q } }
scenario two { roles a  a does q  assert false }
)";

void checkRefused(const Words& arguments, const std::string& part) {
  const Finished finished = runTermos(arguments);
  CHECK(finished.status == 2);
  CHECK_CONTAINS(finished.err, part);
}

TEST_CASE("export writes a model for each file and the profile beside them") {
  const TemporaryFolder folder;
  REQUIRE(runTermos({"export", "aodv", "-o", folder / "models"}).status == 0);
  CHECK(readFile(folder / "models/termos.profile.uml") == readFile(sourcePath("schemas/termos.profile.uml")));
  CHECK_CONTAINS(runTermos({"import", folder / "models/discovery.uml"}).out, "scenario rreq_hop_count");
  CHECK(runTermos({"export", "gmp", "-o", folder / "models"}).status == 0);
  checkRefused({"export", "aodv", "-o", folder / "all.uml"}, "each scenario file makes a model of its own");
}

TEST_CASE("--only and --set apply and the commands can be piped") {
  const TemporaryFolder folder;
  const std::string rules = folder.write("rules.termos", kTwoScenarios);
  const std::string model = runTermos({"export", rules, "--only", "one", "--set", "T=5ms", "-o", "-"}).out;
  CHECK(flattened(runTermos({"import", "-"}, model).out) ==
        "param T = 5ms scenario one { roles a a does p assert within T { a does q } }");
  CHECK(flattened(runTermos({"import", "-", "--only", "two"}, exported(kTwoScenarios)).out) ==
        "param T = 2s scenario two { roles a a does q assert false }");
}

TEST_CASE("neither command replaces a file unasked") {
  const TemporaryFolder folder;
  const std::string rules = folder.write("rules.termos", kTwoScenarios);
  const std::string model = folder.write("rules.uml", "edited");
  checkRefused({"export", rules, "-o", folder.path()}, "--overwrite replaces it");
  checkRefused({"export", rules, "-o", rules, "--overwrite"}, "name the file .uml");
  checkRefused({"import", model, "-o", rules, "--overwrite"}, "rules.uml:1: this is not a UML model");
  CHECK(readFile(model) == "edited");
  REQUIRE(runTermos({"export", rules, "-o", model, "--overwrite"}).status == 0);
  checkRefused({"import", model, "-o", rules}, "--overwrite replaces it");
  checkRefused({"import", model, "-o", model, "--overwrite"}, "name the file .termos");
  CHECK(readFile(rules) == kTwoScenarios);
  CHECK(runTermos({"import", model, "-o", rules, "--overwrite"}).status == 0);
  CHECK(readFile(rules) == imported(readFile(model)).text);
}

TEST_CASE("a purpose that lacks a part exits with 3 and such a requirement needs --partial") {
  const TemporaryFolder folder;
  const std::string loop = combined("loop", "a", operand("", ""));
  const Finished purpose = runTermos({"import", folder.write("purpose.uml", diagram({loop})), "--quiet"});
  CHECK(purpose.status == 3);
  CHECK_CONTAINS(purpose.err, "purpose.uml:5: left out: CombinedFragment 'my loop'");
  CHECK_CONTAINS(purpose.out, "assert true");

  const std::string model = folder.write("rule.uml", diagram({combined("assert", "a b c", operand("", loop))}));
  checkRefused({"import", model, "-o", folder / "rule.termos"}, "drawn would not give the model's verdicts");
  CHECK_FALSE(std::filesystem::exists(folder / "rule.termos"));
  CHECK(runTermos({"import", model, "-o", folder / "rule.termos", "--partial"}).status == 3);
  CHECK_CONTAINS(readFile(folder / "rule.termos"), "# left out: CombinedFragment 'my loop'");
}

TEST_CASE("text that the static checks refuse is written so that it can be mended") {
  const TemporaryFolder folder;
  const std::string model = folder.write("m.uml", diagram({invariant("state", "a", "ready")}));
  checkRefused({"import", model, "-o", folder / "m.termos"}, "m.termos:3:9: error:");
  CHECK_CONTAINS(readFile(folder / "m.termos"), "check ready over a");
}

TEST_CASE("what is no model or cannot become one gets a message") {
  const TemporaryFolder folder;
  checkRefused({"import", folder / "missing.uml"}, "missing.uml");
  checkRefused({"import", folder.write("empty.uml", "")}, "not a UML model");
  checkRefused({"import", folder.write("cut.uml", diagram({}).substr(0, 300))}, "cut.uml:4: this is not a UML model");
  checkRefused({"import", folder.write("m.notation", "<notation:Diagram/>")}, "give the .uml");
  checkRefused({"import", folder.write("m.uml", diagram({})), "--only", "other"}, "there are 'drawn'");
  checkRefused({"import", folder.write("ansi.xmi", replaced(diagram({}), "design", "d\xE9j\xE0"))},
               "ansi.xmi:2: this is not UTF-8");
  std::string nested;
  for (int i = 0; i < 400; ++i) nested = combined("opt", "a", operand("true", nested));
  checkRefused({"import", folder.write("deep.uml", diagram({nested}))}, "nested more than");
  checkRefused({"export", folder.write("bell.termos", "\nscenario s \"\a\" { roles a  assert true }"), "-o", "-"},
               "bell.termos:2: XML cannot hold the character U+0007");
}

TEST_CASE("a model gives the same text however it was saved") {
  const std::string model = exported(kTwoScenarios);
  std::string windows = "\xEF\xBB\xBF";
  for (const std::string& line : splitLines(model)) windows += line + "\r\n";
  std::string wide = "\xFF\xFE";
  for (const char each : replaced(model, "UTF-8", "UTF-16")) wide += std::string{each, '\0'};
  CHECK(imported(windows).text == imported(model).text);
  CHECK(imported(wide).text == imported(model).text);
}

TEST_CASE("other people's models in ../shared/traces") {
  const std::string folder = sourcePath("../shared/traces/");
  if (!std::filesystem::exists(folder + "codereview.uml")) {
    MESSAGE("not checked: there is no ", folder);
    return;
  }
  const Finished review = runTermos({"import", folder + "codereview.uml"});
  CHECK(review.status == 3);
  CHECK_CONTAINS(flattened(review.out), "any -> window : validate window -> comments : post");
  for (const char* part : {"DurationConstraint 'duration'", "InteractionUse 'handle_errors'", "'maybe-servlet'"}) {
    CHECK_CONTAINS(review.err, part);
  }
  CHECK_CONTAINS(runTermos({"import", folder + "border_items.uml"}).err,
                 "left out: StateInvariant 'LeftStateInvariant'");
  CHECK_CONTAINS(runTermos({"import", folder + "EA_XMI21.xmi"}).out, "Lifeline3 -> any : LostMessage");
}

}  // namespace
}  // namespace termos::testing
