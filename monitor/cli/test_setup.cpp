#include "cli/test_setup.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/recorded_run.h"
#include "cli/session_options.h"
#include "cli/trace_input.h"
#include "core/error.h"

namespace termos {
namespace {

/// Those that bear on the verdicts.
std::vector<Option> optionsOfTests(CheckOptions& check, TraceInput& traces) {
  Command table{.options = {traceOption(traces), untilFirstEndOption(check.untilFirstEnd)}};
  table.add(scenarioOptions(check.scenarios));
  table.add(checkingOptions(check));
  table.add(traceOptions(traces));
  return table.options;
}

/// A path in a test file starts from that file's folder.
std::string valueOfFlag(const ruletest::Flag& flag, const std::string& testPath) {
  if (flag.name == "--trace" && !flag.value.empty()) {
    if (flag.value == "-") throw Error("a stored test cannot read standard input");
    return ruletest::besideTest(testPath, flag.value);
  }
  if (flag.name != "--map" || !flag.value.ends_with(".toml")) return flag.value;
  const std::size_t path = flag.value.rfind('=') + 1;
  return flag.value.substr(0, path) + ruletest::besideTest(testPath, flag.value.substr(path));
}

void applyFlag(const ruletest::Flag& flag, const std::vector<Option>& table, const std::string& testPath) {
  const auto option = std::ranges::find(table, flag.name, &Option::names);
  if (option == table.end()) {
    std::vector<std::string> names;
    for (const Option& known : table) {
      if (known.names.starts_with("--")) names.push_back(known.names);
    }
    throw Error(fmt::format("a test has no flag {}{}", flag.name, hintAmong(flag.name, names, "flags")));
  }
  if (flag.value.find(" --") != std::string::npos && flag.value.find('"') == std::string::npos) {
    throw Error("write each flag on a line of its own");
  }
  if (std::holds_alternative<bool*>(option->target) && !flag.value.empty()) {
    throw Error(flag.name + " takes no value, and each flag has a line of its own");
  }
  option->assign(valueOfFlag(flag, testPath));
}

}  // namespace

ruletest::TestSetup setUpTest(const ruletest::TestFile& file, const ruletest::Test& test) {
  CheckOptions check;
  TraceInput traces;
  const std::vector<Option> table = optionsOfTests(check, traces);
  for (const ruletest::Flag& flag : test.flags) {
    ruletest::atLine(file.path, flag.line, [&] { applyFlag(flag, table, file.path); });
  }
  check.scenarios.places = ruletest::scenariosOf(test, file.path);
  check.quiet = true;
  ruletest::atLine(file.path, test.line, [&] { adoptFlagsOfCut(check, traces); });
  return {check.scenarios, check, traces};
}

}  // namespace termos
