// In these pages, each `termos` block is followed by a `jsonl` trace and a table of the verdicts on it.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/process.h"

namespace termos::testing {
namespace {

struct Example {
  std::string scenario;
  std::string trace;
  std::string verdicts;
};

std::vector<Example> examplesIn(std::string_view page) {
  std::vector<Example> examples;
  std::string* open = nullptr;
  for (const std::string& line : splitLines(readFile(sourcePath(page)))) {
    if (line == "```termos") {
      open = &examples.emplace_back().scenario;
    } else if (line == "```jsonl") {
      open = &examples.at(examples.size() - 1).trace;
    } else if (line.starts_with("| verdict |")) {
      open = &examples.at(examples.size() - 1).verdicts;
    } else if (line == "```" || (line.empty() && !examples.empty() && open == &examples.back().verdicts)) {
      open = nullptr;
    } else if (open != nullptr && !line.starts_with("|---")) {
      *open += line + "\n";
    }
  }
  return examples;
}

std::string asTable(std::string_view verdictLines) {
  std::string table;
  for (const std::string& line : splitLines(verdictLines)) {
    const nlohmann::json verdict = nlohmann::json::parse(line);
    table += fmt::format("| {} | {} | {} | {} |", verdict.at("verdict").get<std::string>(),
                         verdict.at("reason").get<std::string>(), verdict.at("start").get<double>(),
                         verdict.at("t").get<double>());
    for (const auto& [role, node] : verdict.at("roles").items()) table += " " + role + "=" + node.get<std::string>();
    table += " |\n";
  }
  return table;
}

TEST_CASE("the examples in the manual give the verdicts shown") {
  for (const std::string_view page : {"docs/language.md", "docs/state.md", "docs/architecture.md"}) {
    const std::vector<Example> examples = examplesIn(page);
    CHECK_FALSE(examples.empty());
    for (const Example& example : examples) {
      CAPTURE(example.scenario);
      const TemporaryFolder folder;
      const std::string rule = folder.write("rule.termos", example.scenario);
      const Finished lint = runTermos({"lint", rule});
      CHECK_MESSAGE((lint.status == 0 && !contains(lint.out + lint.err, "warning:")), lint.out, lint.err);
      const Finished replay =
          runTermos({"replay", rule, "--trace", folder.write("trace.jsonl", example.trace), "--verdicts", "-"});
      CHECK_FALSE(example.verdicts.empty());
      CHECK(asTable(replay.out) == example.verdicts);
      CHECK(replay.status == (contains(example.verdicts, "| fail |") ? 1 : 0));
    }
  }
}

}  // namespace
}  // namespace termos::testing
