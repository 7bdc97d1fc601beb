#include "language/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <tuple>

#include "core/error.h"
#include "language/checks.h"
#include "language/definitions.h"
#include "language/parse.h"
#include "language/resolver.h"

namespace termos {
namespace {

Scenario resolveAndCheck(const syntax::Scenario& written, const FileContext& context, bool fileHasErrors) {
  Reporter& reporter = context.reporter;
  const std::size_t errorsBefore = reporter.errorCount();
  Scenario scenario = resolveScenario(written, context);
  checkStructure(written, reporter);
  checkConfigurations(scenario, reporter);
  checkRoles(scenario, reporter);
  checkBindings(written, scenario, reporter);
  if (!fileHasErrors && reporter.errorCount() == errorsBefore) {
    warnOfConfigurations(written, scenario, reporter);
    warnOfCost(written, scenario, reporter);
    warnOfSteps(scenario, reporter);
  }
  return scenario;
}

class Loader {
 public:
  explicit Loader(const Overrides& overrides) : overrides_(overrides) {}

  void add(SourceFile source, const ScenarioLimits& limits) {
    std::vector<Diagnostic> diagnostics;
    const syntax::File file = parse(std::move(source), diagnostics, limits);
    try {
      resolveFile(file, diagnostics);
    } catch (const GaveUp&) {
      // The reason is among the diagnostics.
    }
    // The passes' findings in the order of the text; overrides first, and what concerns the whole file last.
    std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& each) {
      return std::tuple(each.file == file.source->path, each.line == 0, each.line, each.column);
    });
    for (Diagnostic& diagnostic : diagnostics) {
      // A faulty override is met again in each file that has its param.
      if (shown_.insert(render(diagnostic)).second) loaded_.diagnostics.push_back(std::move(diagnostic));
    }
  }

  LoadedScenarios finish() && {
    if (loaded_.refused()) loaded_.scenarios.clear();
    return std::move(loaded_);
  }

 private:
  void resolveFile(const syntax::File& file, std::vector<Diagnostic>& diagnostics) {
    Reporter reporter(*file.source, diagnostics);
    ConstantFolder folder(reporter);
    const ParamValues params = resolveParams(file, overrides_, reporter, diagnostics);
    for (const syntax::Definition& param : file.params) {
      const std::string& name = param.name.text;
      loaded_.params.push_back({name, params.at(name)});
    }
    const std::vector<LinkRange> ranges = resolveRanges(file, params, folder, reporter);
    const bool fileHasErrors = hasErrors(diagnostics);
    for (const syntax::Scenario& written : file.scenarios) {
      checkName(written.name, file.source->path, reporter);
      loaded_.scenarios.push_back(
          resolveAndCheck(written, {file.source, params, ranges, folder, reporter}, fileHasErrors));
    }
    if (!hasErrors(diagnostics)) warnOfParams(file, reporter);
  }

  void checkName(const syntax::Name& name, const std::string& path, Reporter& reporter) {
    const auto [first, isNew] = places_.emplace(name.text, fmt::format("on line {} of {}", name.span.line, path));
    if (isNew) return;
    reporter.error(name.span, fmt::format("scenario '{}' is defined twice", name.text),
                   fmt::format("rename one, since results go by name; the first is {}", first->second));
  }

  const Overrides& overrides_;
  LoadedScenarios loaded_;
  std::map<std::string, std::string> places_;  ///< Of the scenarios, by name.
  std::set<std::string> shown_;
};

}  // namespace

SourceFile readSourceFile(const std::filesystem::path& path, const ScenarioLimits& limits) {
  std::ifstream stream(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 14> chunk{};
  // Just enough of a file that is too large for the parser to refuse it.
  while (stream && text.size() <= limits.fileBytes) {
    stream.read(chunk.data(), chunk.size());
    text.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (!stream && !stream.eof()) {
    throw Error(fmt::format("{}: cannot read: {}", path.string(), std::generic_category().message(errno)));
  }
  return {path.string(), std::move(text)};
}

LoadedScenarios loadScenarios(std::vector<SourceFile> files, const Overrides& overrides, const ScenarioLimits& limits) {
  if (limits.nesting > ScenarioLimits::kDeepestNesting) {
    throw Error(fmt::format("--max-nesting can be at most {}", ScenarioLimits::kDeepestNesting));
  }
  Loader loader(overrides);
  for (SourceFile& file : files) loader.add(std::move(file), limits);
  return std::move(loader).finish();
}

}  // namespace termos
