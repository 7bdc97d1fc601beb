#include <doctest/doctest.h>

#include "support/process.h"

namespace termos::testing {
namespace {

/// The text of each of the page's code blocks in this language.
Words codeBlocks(const std::string& language) {
  Words blocks;
  bool inside = false;
  for (const std::string& line : splitLines(readFile(sourcePath("docs/tutorial.md")))) {
    if (line.starts_with("```")) {
      inside = line == "```" + language;
      if (inside) blocks.emplace_back();
    } else if (inside) {
      blocks.back() += line + '\n';
    }
  }
  return blocks;
}

TEST_CASE("the tutorial shows the files that are shipped") {
  CHECK(codeBlocks("termos").at(0) == readFile(sourcePath("scenarios/tutorial/reply.termos")));
  CHECK(codeBlocks("json").at(0) == readFile(sourcePath("scenarios/tutorial/drive.jsonl")));
}

TEST_CASE("the tutorial's commands print what it shows") {
  const TemporaryFolder folder;
  std::filesystem::copy(sourcePath("scenarios/tutorial"), folder.path());
  const Words sessions = codeBlocks("console");
  REQUIRE(sessions.size() >= 4);
  for (const std::string& session : sessions) {
    std::string script = "PATH=\"$0:$PATH\"; exec 2>&1\n";
    std::string shown;
    for (const std::string& line : splitLines(session)) {
      if (line.starts_with("$ ")) {
        script += line.substr(2) + '\n';
      } else {
        shown += line + '\n';
      }
    }
    CHECK(run({"bash", "-c", script, TERMOS_BIN_DIR}, "", {.folder = folder.path()}).out == shown);
  }
}

}  // namespace
}  // namespace termos::testing
