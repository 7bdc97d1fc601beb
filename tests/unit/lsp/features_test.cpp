#include "lsp/features.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "support/files.h"

namespace termos::lsp {
namespace {

using namespace testing;
using nlohmann::json;

constexpr std::string_view kTrace = R"({"t":0,"event":"position","node":"a","x":0,"y":0,"attrs":{"speed":3}}
{"t":0,"event":"link","node":"a","peer":"b","label":"wifi"}
{"t":1,"event":"send","node":"a","name":"request","fields":{"seq":4,"hop-count":1}}
{"t":1,"event":"receive","node":"b","name":"request","fields":{"seq":9}}
{"t":2,"event":"send","node":"b","name":"route-reply","fields":{"dst":"a"}}
{"t":2,"event":"action","node":"b","name":"install","fields":{"view":3}}
{"t":3,"event":"put","node":"b","name":"route","key":"a","fields":{"next":"a"}}
)";

/// A folder with a trace and a file to use, and one open file, in whose text `^` marks the cursor.
struct Editing {
  explicit Editing(std::string text) {
    folder.write("run.jsonl", kTrace);
    folder.write("common.termos",
                 "\xEF\xBB\xBF# How long to wait.\nparam T = 2 * 500ms\ndefine twice(v) = v + v\n"
                 "on m = n does install put n.seen[m.view](count = 1)\n");
    type(std::move(text));
  }

  void type(std::string text) {
    if ((cursor = text.find('^')) != std::string::npos) text.erase(cursor, 1);
    workspace.open(uri, text, 1);
    traces.rereadChanged();
    traces.chosenBy(*context().document);
    while (traces.isReading()) traces.collect(std::chrono::seconds(1));
  }

  Context context() { return {workspace, traces, workspace.openDocuments().at(uri)}; }

  std::string offers() {
    std::string labels;
    const json answer = json::parse(completionAt(context(), cursor));
    for (const json& item : answer["items"]) labels += (labels.empty() ? "" : " ") + item["label"].get<std::string>();
    return labels;
  }

  std::string hover() {
    const json answer = json::parse(hoverAt(context(), cursor, false));
    return answer.is_null() ? "" : answer["contents"]["value"];
  }

  /// "FILE:LINE:CHARACTER", from 0.
  std::string definition() {
    const json answer = json::parse(definitionAt(context(), cursor));
    if (answer.is_null()) return "";
    const json& start = answer["range"]["start"];
    return std::filesystem::path(pathOf(answer["uri"])).filename().string() + ":" + start["line"].dump() + ":" +
           start["character"].dump();
  }

  std::string after(const json& edit) {
    const Document& document = *context().document;
    const auto offset = [&](const json& at) { return document.offsetOf({at["line"], at["character"]}); };
    const std::size_t begin = offset(edit["range"]["start"]);
    return std::string(document.text())
        .replace(begin, offset(edit["range"]["end"]) - begin, edit["newText"].get<std::string>());
  }

  /// The text after each quick fix, by its title.
  std::map<std::string, std::string> fixes() {
    std::map<std::string, std::string> texts;
    for (const json& action : json::parse(quickFixesAt(context(), cursor, cursor))) {
      texts[action["title"]] = after(action["edit"]["changes"][uri][0]);
    }
    return texts;
  }

  json diagnostics() { return json::parse(diagnosticsOf(context())); }

  TemporaryFolder folder;
  std::string uri = uriOf(folder / "rule.termos");
  Workspace workspace{sourcePath("scenarios")};
  TraceLibrary traces{{}};
  std::size_t cursor = 0;
};

const std::string kOpening = "# trace: run.jsonl\nuse \"common.termos\"\nscenario s {\n  roles a, b\n";

TEST_CASE("completion offers what fits the place, in a scenario that is unfinished") {
  const std::vector<std::pair<std::string, std::string>> whole = {
      {"a ^", "does updates receives"},
      {"a -> ^", "a b any"},
      {"a -> b : ^", "request \"route-reply\""},
      {"a -> b : req^\n  assert true", "request \"route-reply\""},
      {"a -> b : \"ro^\"", "\"request\" \"route-reply\""},
      {"a does ^\n  assert true }", "install"},
      {"consider request, ^", "request \"route-reply\" install"},
      {"a -> b : request(^", "\"hop-count\" seq"},
      {"a -> b : request(seq = max(1, 2), ^)", "\"hop-count\" seq"},
      {"m = a does install where m.^", "view"},
      {"m = a -> any : \"route-reply\"\n  check m.^\n  assert true", "dst"},
      {"m = a updates route[$d]\n  check m.^", "next"},
      {"check a.^", "speed x y z seen route link"},
      {"check a.route[b].^", "next"},
      {"check a.seen[1].^", "count"},
      {"check size(keys(a.^", "seen route link"},
      {"config C { a(^", "speed x y z"},
      {"config C { a.route[b](^", "next"},
      {"config C { a -- b : ^", "wifi"},
      {"config C { a -- ^", "a b"},
      {"config C {\n ^", "a b absent where"},
      {"config Far { a -/- b } config Near { a -- b }\n  change ^", "Far Near"},
      {"a does install(view = $view)\n  check $^", "$view"},
      {"m = a -> any : request\n  opt (true) { local = a -> any : request }\n  b receives ^", "m"},
      {"assert within 1s unless ^", "change"},
      {"either { a does install } ^", "else and or"},
      {"}\n^", "scenario param link use define zone on waive"},
      {"}\nuse \"routing/lo^\"", "delivery.termos loops.termos paths.termos sequence_numbers.termos"},
      {"# a -> ^", ""},
      {"wait 2^", ""},
      {"}\nparam ^", ""},
  };
  for (const auto& [body, expected] : whole) CHECK_MESSAGE(Editing(kOpening + body).offers() == expected, body);

  const std::vector<std::pair<std::string, std::string>> first = {
      {"^", "a b roles config once tolerate assert change"},
      {"a does\n  m = b does install\n  check ^", "a b m T twice not"},
      {"check forall n in neighbours(a) : ^", "n a b T"},
      {"check (forall n in neighbours(a) : true) and ^", "a b T"},
      {"assert ^", "a b T twice within unless"},
      {"}\ndefine f(p) = ^", "p f T twice"},
      {"}\nwaive ^", "s "},
      {"a does install(view = $v) assert true }\nwaive s where ^", "a b T twice $v"},
      {"# lint: allow no-index, ^", "overlapping-configs"},
  };
  for (const auto& [body, expected] : first) {
    CHECK_MESSAGE(Editing(kOpening + body).offers().substr(0, expected.size()) == expected, body);
  }
  CHECK(Editing("scenario s { roles a  a does brake  a does ^").offers() == "brake");
}

TEST_CASE("a completion replaces what was typed of it") {
  for (const auto& [typed, meant] : std::vector<std::pair<std::string, std::string>>{
           {"a -> b : re^ # 😀", "a -> b : request # 😀"},
           {"a -> b : \"re^\" # x", "a -> b : \"request\" # x"},
           {"a does install(view = $v) check $^ > 1", "a does install(view = $v) check $v > 1"}}) {
    Editing editing(kOpening + typed);
    const json answer = json::parse(completionAt(editing.context(), editing.cursor));
    CHECK(editing.after(answer["items"][0]["textEdit"]) == kOpening + meant);
  }
}

TEST_CASE("a name leads to the declaration that the language means") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a -> ^b : request", "rule.termos:3:11"},
      {"wait T^", "common.termos:1:6"},
      {"wait tw^ice(1s)", "common.termos:2:7"},
      {"check forall a in nodes() : ^a.speed > 1", "rule.termos:4:13"},
      {"check forall a in neighbours(^a) : true", "rule.termos:3:8"},
      {"T = a does x\ncheck ^T.k", "rule.termos:4:0"},
      {"T = a does x\nwait ^T", "common.termos:1:6"},
      {"alt (true) { m = a does x } else { m = b does x check ^m.k }", "rule.termos:4:35"},
      {"once per $^k\na does x(k = $k)", "rule.termos:5:13"},
      {"a does x(^T = 1)", ""},
      {"}\nscenario t { roles c  ^a does x }", ""},
      {"}\nuse \"routing/lo^ops.termos\"", "loops.termos:0:0"},
      {"}\non any -> n : x put ^n(k = 1)", "rule.termos:5:10"},
  };
  for (const auto& [body, expected] : cases) CHECK_MESSAGE(Editing(kOpening + body).definition() == expected, body);
}

TEST_CASE("hover shows declarations, values, and what the trace has") {
  CHECK(Editing(kOpening + "wait ^T").hover() ==
        "# How long to wait.\nparam T = 2 * 500ms\n# = 1s\n# in common.termos\n\nA param, declared on line 2.");
  CHECK_CONTAINS(Editing(kOpening + "m = a does x(k = 1)  # first\ncheck ^m.k").hover(),
                 "m = a does x(k = 1)  # first\n");
  CHECK_CONTAINS(Editing(kOpening + "a -> b : request(s^eq = 1)").hover(), "field of request: integer: 4 (1×), 9 (1×)");
  CHECK_CONTAINS(Editing(kOpening + "a -> b : unh^eard").hover(), "has no such name");
  CHECK_CONTAINS(Editing(kOpening + "wi^thin 1s {").hover(), "Stops the run if the block is unfinished");
  CHECK_CONTAINS(Editing(kOpening + "check ho^ps(a, b)").hover(), "The fewest links");
  CHECK(Editing(kOpening + "a does  ^  x").hover().empty());

  Editing fenced("# ``` <b>\nparam ^P = 1");
  CHECK_CONTAINS(hoverAt(fenced.context(), fenced.cursor, true), "``````termos\\u000a# ``` <b>");
}

TEST_CASE("quick fixes mend the text, or acknowledge a warning in the file's own style") {
  const std::string head = "\xEF\xBB\xBFscenario s {\r\n\troles a\r\n";
  const std::string line = "\tm = a does x where m.k = 1\r\n\tassert true\r\n}";
  Editing editing(head + "^" + line);
  const std::map<std::string, std::string> allowed = editing.fixes();
  CHECK(allowed.at("Allow slow-equality on this line") == head + "\t# lint: allow slow-equality\r\n" + line);
  CHECK(allowed.size() == 2);
  for (const auto& [title, text] : allowed) CHECK_MESSAGE(Editing(text).diagnostics().empty(), title);

  CHECK(Editing("scenario s { roles car\n^car -> cra : x assert true }").fixes() ==
        std::map<std::string, std::string>{
            {"Add 'cra' to the roles", "scenario s { roles car, cra\ncar -> cra : x assert true }"},
            {"Change 'cra' to 'car'", "scenario s { roles car\ncar -> car : x assert true }"}});
  CHECK(Editing(kOpening + "^a -> b : reqeust assert true }").fixes().at("Change 'reqeust' to 'request'") ==
        kOpening + "a -> b : request assert true }");
}

TEST_CASE("a trace that cannot be read is told of at its comment, and is read again once it is there") {
  Editing editing("# trace: later.jsonl\nscenario s { roles a  a does ^install assert true }");
  CHECK_CONTAINS(editing.diagnostics().at(0)["message"].get<std::string>(), "later.jsonl");
  editing.folder.write("later.jsonl", std::string(kTrace) + "{broken\n");
  editing.type("# trace: later.jsonl\nscenario s { roles a  a does ^install assert true }");
  CHECK_CONTAINS(editing.diagnostics().at(0)["message"].get<std::string>(), "later.jsonl:8");
  CHECK_CONTAINS(Editing("# trace: /dev/stdin").diagnostics().at(0)["message"].get<std::string>(),
                 "not a regular file");
}

TEST_CASE("a waiver is checked against the scenario that it names, wherever that is") {
  Editing editing("waive lo^cal where nobody = 1 \"why\"");
  editing.folder.write("rules/local.termos", "scenario local { roles a  a does x  assert false }");
  CHECK(editing.definition() == "local.termos:0:9");
  CHECK_CONTAINS(editing.diagnostics().at(0)["message"].get<std::string>(), "'nobody'");
  editing.type("waive local where a = 1 \"why\"\nwaive loop_free \"in a shipped pack\"\nwaive elsewhere \"why\"");
  CHECK(editing.diagnostics() == json::array());
}

TEST_CASE("a URI and a path stand for each other") {
  CHECK(uriOf("/a b/é%#?.termos") == "file:///a%20b/%C3%A9%25%23%3F.termos");
  CHECK(pathOf("file:///a%20b/%c3%a9%25+.termos") == "/a b/é%+.termos");
  CHECK(pathOf("file://localhost/a.termos") == "/a.termos");
  CHECK(pathOf("file:/a.termos") == "/a.termos");
  CHECK(pathOf("untitled:Untitled-1") == "untitled:Untitled-1");
}

TEST_CASE("every request has an answer, at any place of a file that is mangled at random") {
  const std::string whole = kOpening + R"(  config C { a -- b : wifi  a.route[$d](next = b) }
  once per $n for T
  m = a -> b : request(seq = $n) where forall é in nodes() : é.speed > twice(1)
  assert within T { without b does install { b receives m } }
}
waive s where a = "😀" "why")";
  Editing editing(whole);
  std::mt19937 random(17);
  for (int round = 0; round < 60; ++round) {
    std::string text = whole;
    for (int cut = 0; cut < 3; ++cut) text.erase(20 + random() % (text.size() - 20), random() % 12);
    text.insert(20 + random() % (text.size() - 20), whole.substr(random() % whole.size(), random() % 12));
    CAPTURE(text);
    editing.type(text);
    REQUIRE(json::parse(outlineOf(*editing.context().document, true)).is_array());
    REQUIRE(json::parse(quickFixesAt(editing.context(), 0, text.size())).is_array());
    for (std::size_t offset = random() % 23; offset <= text.size(); offset += 23) {
      REQUIRE(json::accept(completionAt(editing.context(), offset)));
      REQUIRE(json::accept(hoverAt(editing.context(), offset, true)));
      REQUIRE(json::accept(definitionAt(editing.context(), offset)));
    }
  }
}

}  // namespace
}  // namespace termos::lsp
