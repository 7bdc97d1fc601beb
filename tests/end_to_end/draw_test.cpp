#include <doctest/doctest.h>

#include <filesystem>

#include "support/process.h"

namespace termos::testing {
namespace {

const std::string kExamples = sourcePath("docs/diagrams/examples.termos");

std::string drawn(const std::string& file, const std::string& view, const std::string& format, Words more = {}) {
  more.insert(more.begin(), {"draw", file, "--view", view, "--format", format, "-o", "-"});
  const Finished finished = runTermos(more);
  REQUIRE_MESSAGE(finished.status == 0, finished.err);
  return finished.out;
}

TEST_CASE("the pictures in the docs are current") {
  const TemporaryFolder folder;
  REQUIRE(runTermos({"draw", kExamples, "-o", folder.path()}).status == 0);
  int count = 0;
  for (const auto& picture : std::filesystem::directory_iterator(folder.path())) {
    const std::string name = "docs/diagrams/" + picture.path().filename().string();
    CHECK_MESSAGE((readFile(picture) == readFile(sourcePath(name))), name);
    ++count;
  }
  CHECK(count == 9);
}

TEST_CASE("an automaton has three kinds of state") {
  const TemporaryFolder folder;
  const std::string file =
      folder.write("s.termos", "scenario s { roles a, b  a -> b : q  assert within 2s { b does r } }");
  const std::string json = drawn(file, "automaton", "json");
  CHECK(query(json, "[.states[] | [.kind, .deadlines]]") ==
        R"([["trivial",[]],["trivial",[]],["reject",["2s"]],["stringent",[]]])");
  CHECK(query(json, "[.transitions[] | [.from, .to, .label]]") ==
        R"([[0,1,"a -> b : q"],[1,2,"b receives q"],[2,3,"b does r"]])");
  const std::string dot = drawn(file, "automaton", "dot");
  CHECK_CONTAINS(dot, "1 [peripheries=2]\n  2 [peripheries=1]\n  3 [peripheries=3]");
}

TEST_CASE("a long repeat is a loop and a wide par is cut off") {
  const TemporaryFolder folder;
  std::string text = "scenario loop { roles a  repeat 1000000000 { a does x }  assert true }\n";
  text += "scenario wide { roles a, b  par { a does start }";
  for (int i = 0; i < 30; ++i) text += " and { a -> b : m" + std::to_string(i) + " }";
  const std::string file = folder.write("s.termos", text + " assert true }");
  CHECK(query(drawn(file, "automaton", "json", {"--only", "loop"}), "[.complete, (.states | length)]") == "[true,4]");
  const Words wide = {"--only", "wide", "--max-states", "20"};
  CHECK(query(drawn(file, "automaton", "json", wide), "[.complete, (.states | length)]") == "[false,20]");
  CHECK_CONTAINS(drawn(file, "automaton", "svg", wide), "Only 20 states are shown");
}

TEST_CASE("a scenario's text stays text in every format") {
  const TemporaryFolder folder;
  const std::string file = folder.write("s.termos", R"end(scenario s {
    roles a, b
    config C { a(kind = "</text><b>&lt; \\N \"") a -- b }
    a -> b : "</text><b>&lt; %date()"
    assert true
})end");
  for (const char* view : {"spatial", "sequence", "automaton"}) {
    CHECK_CONTAINS(drawn(file, view, "svg"), "&lt;/text&gt;&lt;b&gt;&amp;lt;");
  }
  for (const char* view : {"spatial", "automaton"}) {
    const Finished graphviz = run({"dot", "-Tsvg"}, drawn(file, view, "dot"));
    CHECK(graphviz.status == 0);
    CHECK_CONTAINS(graphviz.out, "&lt;/text&gt;&lt;b&gt;&amp;lt;");
  }
  CHECK_CONTAINS(drawn(file, "sequence", "plantuml"), "<U+003C>b<U+003E><U+0026>lt; <U+0025>date()");
}

TEST_CASE("PlantUML text has the changes and broadcasts and fragments") {
  const std::string text = drawn(kExamples, "sequence", "plantuml", {"--only", "details"});
  CHECK_CONTAINS(text, "== change Near ==\nr0 ->> r1 : «broadcast» information");
  CHECK_CONTAINS(text, "group assert\ngroup within [2s]\n");
  CHECK_CONTAINS(drawn(kExamples, "spatial", "plantuml", {"--only", "details"}), "c1r0 .. c1r1 : no link");
}

TEST_CASE("rows are arrows, and updates, shares and calls are drawn as they are written") {
  const TemporaryFolder folder;
  folder.write("common.termos", "define slow(n) = n.speed < 8  define limit(n) = n.hold * 1s");
  const std::string file = folder.write("s.termos", R"(use "common.termos"
scenario s {
  roles a, b, c
  config C { b.route[c](metric = 2, next = a)  a.heard[c]  c.queue[1](full = slow(a))  where slow(b) }
  tolerate 1 / 4 per a
  m = a updates route[$d](seq = $s) where slow(a)
  assert within limit(a) { await slow(c) }
})");
  const std::string spatial = drawn(file, "spatial", "plantuml");
  CHECK_CONTAINS(spatial, "c1r1 ..> c1r0 : b.route<U+005B>c<U+005D>(metric = 2, next = a)");
  CHECK_CONTAINS(spatial, "c1r0 ..> c1r2 : a.heard");
  CHECK_CONTAINS(drawn(file, "spatial", "dot"), "queue[1](full = slow(a))");
  CHECK(run({"dot", "-Tsvg"}, drawn(file, "spatial", "dot")).status == 0);
  for (const char* text : {"m = updates route[$d](seq = $s)", "tolerate 0.25 per a", "limit(a)", "await slow(c)"}) {
    CHECK_CONTAINS(drawn(file, "sequence", "svg"), text);
  }
  for (const char* view : {"spatial", "sequence", "automaton"})
    CHECK_FALSE(contains(drawn(file, view, "svg"), "speed"));
}

TEST_CASE("draw says what it cannot do") {
  const auto refusal = [](Words words) {
    words.insert(words.begin(), {"draw", kExamples});
    const Finished finished = runTermos(words);
    CHECK(finished.status == 2);
    return finished.err;
  };
  CHECK_CONTAINS(refusal({"-o", "-"}), "that makes 9 pictures");
  CHECK_CONTAINS(refusal({"--view", "sequence", "--format", "dot"}), "can be drawn as svg or plantuml");
  CHECK_CONTAINS(refusal({"--view", "map"}), "there is no view 'map'");
  CHECK_CONTAINS(refusal({"--only", "retry", "--view", "spatial", "-o", "picture.png"}), "cannot write .png");
}

}  // namespace
}  // namespace termos::testing
