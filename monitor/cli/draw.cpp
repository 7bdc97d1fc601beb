#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/commands.h"
#include "cli/session_options.h"
#include "core/error.h"
#include "draw/automaton_view.h"
#include "draw/sequence_chart.h"
#include "draw/spatial_view.h"
#include "io/draft.h"
#include "report/console.h"
#include "report/terminal.h"

namespace termos {
namespace {

struct DrawOptions {
  ScenarioChoice scenarios;
  std::vector<std::string> views;
  std::string format;
  std::string output = ".";
  std::size_t maxStates = AutomatonGraph::kDefaultStateLimit;
  bool quiet = false;
};

struct Format {
  std::string_view name;
  std::string_view extension;
};
constexpr std::array<Format, 4> kFormats = {
    {{"svg", ".svg"}, {"dot", ".dot"}, {"plantuml", ".puml"}, {"json", ".json"}}};

struct Painter {
  std::string_view view;
  std::string_view format;
  std::string (*paint)(const Scenario& scenario, std::size_t maxStates);
};
constexpr std::array<Painter, 8> kPainters = {{
    {"spatial", "svg", [](const Scenario& s, std::size_t) { return spatialSvg(s); }},
    {"spatial", "dot", [](const Scenario& s, std::size_t) { return spatialDot(s); }},
    {"spatial", "plantuml", [](const Scenario& s, std::size_t) { return spatialPlantUml(s); }},
    {"sequence", "svg", [](const Scenario& s, std::size_t) { return sequenceSvg(chartOf(s)); }},
    {"sequence", "plantuml", [](const Scenario& s, std::size_t) { return sequencePlantUml(chartOf(s)); }},
    {"automaton", "svg", [](const Scenario& s, std::size_t most) { return automatonSvg(AutomatonGraph(s, most)); }},
    {"automaton", "dot", [](const Scenario& s, std::size_t most) { return automatonDot(AutomatonGraph(s, most)); }},
    {"automaton", "json", [](const Scenario& s, std::size_t most) { return automatonJson(AutomatonGraph(s, most)); }},
}};

const Format& formatOf(const DrawOptions& options) {
  const std::string extension = std::filesystem::path(options.output).extension();
  for (const Format& format : kFormats) {
    if (options.format.empty() ? format.extension == extension : format.name == options.format) return format;
  }
  if (options.format.empty() && (extension.empty() || namesFolder(options.output))) return kFormats.front();
  if (options.format.empty()) {
    throw Error(fmt::format("cannot write {}: name the file .svg, .dot, .puml or .json, or give --format", extension));
  }
  throw Error(fmt::format("there is no format '{}': choose svg, dot, plantuml or json", options.format));
}

std::vector<Painter> paintersFor(const std::vector<std::string>& views, std::string_view format) {
  for (const std::string& view : views) {
    std::vector<std::string_view> formats;
    for (const Painter& painter : kPainters) {
      if (painter.view == view) formats.push_back(painter.format);
    }
    if (formats.empty()) throw Error(fmt::format("there is no view '{}': choose spatial, sequence or automaton", view));
    if (std::ranges::count(formats, format) == 0) {
      throw Error(
          fmt::format("the {} view can be drawn as {}, but not as {}", view, fmt::join(formats, " or "), format));
    }
  }
  std::vector<Painter> painters;
  std::ranges::copy_if(kPainters, std::back_inserter(painters), [&](const Painter& painter) {
    return painter.format == format && (views.empty() || std::ranges::count(views, painter.view) > 0);
  });
  return painters;
}

ExitStatus draw(const DrawOptions& options) {
  const Format& format = formatOf(options);
  const std::vector<Painter> painters = paintersFor(options.views, format.name);
  const ScenarioSet set = loadScenarioSet(options.scenarios, diagnosticPrinter(options.quiet));
  const std::filesystem::path output = options.output;
  const bool intoFolder = namesFolder(output);
  if (const std::size_t count = painters.size() * set.scenarios.size(); !intoFolder && count > 1) {
    throw Error(fmt::format("that makes {} pictures: choose one with --view and --only, or give -o a folder", count));
  }
  std::error_code ignored;  // Opening a file in it gives the better message.
  if (intoFolder) std::filesystem::create_directories(output, ignored);
  const std::vector<std::string> inputs = set.paths();

  for (const Scenario& scenario : set.scenarios) {
    for (const Painter& painter : painters) {
      const std::string name = fmt::format("{}.{}{}", scenario.name, painter.view, format.extension);
      const std::string path = intoFolder ? (output / name).lexically_normal() : output;
      checkOutputs({&path, 1}, inputs);
      replaceFile(path, painter.paint(scenario, options.maxStates));
      if (intoFolder && !options.quiet) logNews("wrote " + path);
    }
  }
  return ExitStatus::Clean;
}

}  // namespace

Command drawCommand() {
  const auto options = std::make_shared<DrawOptions>();
  Command command{.name = "draw",
                  .summary = "Draw scenarios: the spatial view, the sequence diagram and the automaton",
                  .details = R"(In a folder, each picture is named SCENARIO.VIEW.svg (or .dot, .puml, .json).

  spatial    svg, dot, plantuml
  sequence   svg, plantuml
  automaton  svg, dot, json

Examples:
  termos draw rules.termos -o pictures
  termos draw rules.termos --only reply --view sequence -o reply.puml
  termos draw reply.termos --view automaton --format dot -o - | dot -Tpdf > reply.pdf)",
                  .options = scenarioOptions(options->scenarios),
                  .run = [options] { return draw(*options); }};
  command.add({
      {"--view", &options->views, "spatial, sequence or automaton; by default, all that fit the format", "VIEW"},
      {"--format", &options->format, "svg, dot, plantuml or json; by default, as the output's name says, or svg",
       "FORMAT"},
      {"-o,--output", &options->output, "A folder or, for one picture, a file or -", "PATH"},
      {"--max-states", &options->maxStates, "Draw no more states of an automaton than this", "N"},
      {"-q,--quiet", &options->quiet, "Print only errors"},
  });
  return command;
}

}  // namespace termos
