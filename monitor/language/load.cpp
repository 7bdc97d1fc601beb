#include "language/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>
#include <tuple>

#include "core/error.h"
#include "language/acknowledgements.h"
#include "language/checks.h"
#include "language/definitions.h"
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
  Loader(const Overrides& overrides, const ScenarioLimits& limits, Surroundings surroundings)
      : overrides_(overrides), limits_(limits), surroundings_(std::move(surroundings)) {}

  void add(SourceFile source) {
    std::vector<Diagnostic> diagnostics;
    syntax::File file = parseWithUses(std::move(source), diagnostics, limits_, surroundings_.uses);
    mayLackScenarios_ = mayLackScenarios_ || hasErrors(diagnostics);
    std::optional<FileNames> names;
    try {
      names = resolveFile(file, diagnostics);
    } catch (const GaveUp&) {
      mayLackScenarios_ = true;  // The reason is among the diagnostics.
    }
    keep(std::move(diagnostics), file);
    if (names && !file.waivers.empty()) waiving_.emplace_back(std::move(file), std::move(*names));
  }

  LoadedScenarios finish() && {
    for (auto& [file, names] : waiving_) addWaivers(file, names);
    if (loaded_.refused()) loaded_.scenarios.clear();
    loaded_.used = surroundings_.uses.found();
    return std::move(loaded_);
  }

 private:
  void keep(std::vector<Diagnostic> diagnostics, const syntax::File& file) {
    // The passes' findings in the order of the text; overrides and used files first, and what concerns the whole file
    // last.
    std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& each) {
      return std::tuple(each.file == file.source->path, each.file, each.line == 0, each.line, each.column);
    });
    for (Diagnostic& diagnostic : diagnostics) {
      // A faulty override or used file is met again in each file that draws on it.
      if (shown_.insert(render(diagnostic)).second) loaded_.diagnostics.push_back(std::move(diagnostic));
    }
  }

  FileNames resolveFile(const syntax::File& file, std::vector<Diagnostic>& diagnostics) {
    Reporter reporter(*file.source, diagnostics);
    Acknowledgements acknowledgements(file, reporter);
    reporter.acknowledge([&](Lint lint, Span span) { return acknowledgements.accept(lint, span); });
    ConstantFolder folder(reporter);
    FileNames names = resolveNames(file, overrides_, limits_.nesting, folder, reporter, diagnostics);
    for (const syntax::Definition& param : file.params) {
      const std::string& name = param.name.text;
      loaded_.params.push_back({name, names.params.at(name)});
    }
    FileContext context{file, names, folder, reporter, resolveRanges(file, names, folder, reporter)};
    if (file.links.empty() && surroundings_.range) context.ranges = {{std::string(kRangeLabel), *surroundings_.range}};
    if (!file.rules.empty()) {
      context.rules = std::make_shared<const std::vector<StateRule>>(resolveRules(context));
      checkRules(file.rules, *context.rules, reporter);
    }
    const bool fileHasErrors = hasErrors(diagnostics);
    for (const syntax::Scenario& written : file.scenarios) {
      checkName(written.name, file.source->path, reporter);
      loaded_.scenarios.push_back(resolveAndCheck(written, context, fileHasErrors));
    }
    if (hasErrors(diagnostics)) return names;
    warnOfParams(file, reporter);
    // A warning may come and go with the params and the links.
    if (overrides_.empty() && !surroundings_.range) acknowledgements.warnOfIdle(reporter);
    return names;
  }

  void addWaivers(const syntax::File& file, FileNames& names) {
    std::vector<Diagnostic> diagnostics;
    Reporter reporter(*file.source, diagnostics);
    ConstantFolder folder(reporter);
    try {
      for (const syntax::Waiver& written : file.waivers) {
        Scenario* scenario = findWaived(written.scenario, reporter);
        if (scenario != nullptr)
          scenario->waivers.push_back(resolveWaiver(written, *scenario, {file, names, folder, reporter}));
      }
    } catch (const GaveUp&) {
      // The reason is among the diagnostics.
    }
    keep(std::move(diagnostics), file);
  }

  Scenario* findWaived(const syntax::Name& name, Reporter& reporter) {
    const auto found = std::ranges::find(loaded_.scenarios, name.text, &Scenario::name);
    if (found != loaded_.scenarios.end()) return &*found;
    if (mayLackScenarios_ || surroundings_.partial) return nullptr;
    reporter.error(
        name.span, fmt::format("unknown scenario '{}'", name.text),
        didYouMean(name.text, namesIn(places_),
                   "name the scenario's file or pack in the same command as this file, or remove the waiver"));
    return nullptr;
  }

  void checkName(const syntax::Name& name, const std::string& path, Reporter& reporter) {
    const auto [first, isNew] = places_.emplace(name.text, fmt::format("on line {} of {}", name.span.line, path));
    if (isNew) return;
    reporter.error(name.span, fmt::format("scenario '{}' is defined twice", name.text),
                   fmt::format("rename one, since results go by name; the first is {}", first->second));
  }

  const Overrides& overrides_;
  const ScenarioLimits& limits_;
  Surroundings surroundings_;
  LoadedScenarios loaded_;
  std::map<std::string, std::string> places_;  ///< Of the scenarios, by name.
  std::set<std::string> shown_;
  /// A waiver may name a scenario of a later file, so these wait until all are loaded. The names point into the file.
  std::list<std::pair<syntax::File, FileNames>> waiving_;
  bool mayLackScenarios_ = false;  ///< A file could not be read to its end.
};

}  // namespace

LoadedScenarios loadScenarios(std::vector<SourceFile> files, const Overrides& overrides, const ScenarioLimits& limits,
                              Surroundings surroundings) {
  if (limits.nesting > ScenarioLimits::kDeepestNesting) {
    throw Error(fmt::format("--max-nesting can be at most {}", ScenarioLimits::kDeepestNesting));
  }
  Loader loader(overrides, limits, std::move(surroundings));
  for (SourceFile& file : files) loader.add(std::move(file));
  return std::move(loader).finish();
}

}  // namespace termos
