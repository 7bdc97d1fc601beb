// The stored tests of the packs, and those that the manual shows.

#include <doctest/doctest.h>

#include <utility>

#include "support/process.h"

namespace termos::testing {
namespace {

TEST_CASE("the stored tests of the packs pass, and leave no scenario out") {
  const Finished done = runTermos({"test", sourcePath("scenarios"), "--require-coverage"});
  CHECK_MESSAGE(done.status == 0, done.out, done.err);
  CHECK(runTermos({"test", "tutorial/reply.test"}).out == runTermos({"test", "tutorial"}).out);
}

TEST_CASE("the first example of the guide to waivers loads with its pack") {
  const std::string page = readFile(sourcePath("docs/waivers.md"));
  const std::size_t begin = page.find("# known.termos");
  REQUIRE(begin != std::string::npos);
  const TemporaryFolder folder;
  const std::string known = folder.write("known.termos", page.substr(begin, page.find("```", begin) - begin));
  const Finished done = runTermos({"lint", "aodv", known});
  CHECK_MESSAGE(done.status == 0, done.err);
}

TEST_CASE("each rule in the cookbook and in the guide to tests passes the test below it") {
  for (const std::string_view page : {"docs/cookbook.md", "docs/testing-rules.md"}) {
    const TemporaryFolder folder;
    std::size_t rules = 0;
    std::size_t tests = 0;
    std::string file;
    std::string text;
    for (const std::string& line : splitLines(readFile(sourcePath(page)))) {
      if (line == "```termos") {
        file = std::to_string(++rules) + ".termos";
        text.clear();
      } else if (line == "```termos-test") {
        file = std::to_string(rules) + ".test";
        text = std::filesystem::exists(folder / file) ? readFile(folder / file) : "";
        tests = rules;
      } else if (line == "```" && !file.empty()) {
        const std::string path = folder.write(std::exchange(file, ""), text);
        if (path.ends_with(".termos")) CHECK(runTermos({"lint", path}).err == "");
      } else {
        text += line + '\n';
      }
    }
    CHECK((rules > 0 && tests == rules));
    const Finished done = runTermos({"test", folder.path(), "--require-coverage"});
    CHECK_MESSAGE(done.status == 0, page, done.out, done.err);
  }
}

}  // namespace
}  // namespace termos::testing
