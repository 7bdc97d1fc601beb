#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "cli/commands.h"
#include "cli/watch.h"
#include "core/error.h"
#include "io/process.h"
#include "io/text.h"
#include "report/console.h"
#include "session/installation.h"

namespace termos {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIntroduction =
    R"(Twelve cars in SUMO drive past three roadside stations in ns-3. Each station broadcasts `information`; a car that
hears it asks with `getDetails`, and should get the `details`. termos checks three scenarios while they run:

  details_delivered   a car that asks gets the details            (a positive requirement)
  stale_details       no answer is older than what was asked for  (a negative requirement)
  update_in_passing   some car is sent an update while it passes  (a test purpose)

)";

struct Demo {
  WatchOptions watch;
  double speed = 2;
  bool fixed = false;
};

std::string unusedRecordingName() {
  std::string name = "termos-demo.mcap";
  for (int number = 2; fs::exists(name); ++number) name = fmt::format("termos-demo-{}.mcap", number);
  return name;
}

std::string forShell(const std::string& word) { return shellCommand({&word, 1}); }

std::string epilogue(const std::string& recording, bool fixed) {
  return fmt::format(
      R"(
details_delivered fails when a car drives out of range before its answer is ready.
{cache}

Replay the recording, to the same verdicts:
  {termos} replay --trace {recording}
See each violation explained, in a browser:
  {termos} replay --trace {recording} --ui
Ask more of the same run:
  {termos} replay --trace {recording} --set ANSWER_TIME=500ms
Run it again {other}:
  {termos} demo{flag} --speed 20
Copy the scenarios and change them: {scenarios}
)",
      fmt::arg("cache", fixed ? "The stations' cache is mended, so stale_details has nothing to find."
                              : "stale_details fails when a station answers from its cache after an update."),
      fmt::arg("termos", forShell(typedPath(programFolder() / "termos"))), fmt::arg("recording", forShell(recording)),
      fmt::arg("other", fixed ? "with the defect in the cache" : "with the cache mended"),
      fmt::arg("flag", fixed ? "" : " --fixed"),
      fmt::arg("scenarios", printable(typedPath(dataFolder() / "scenarios/demo/roadside.termos"))));
}

ExitStatus run(Demo& demo) {
  const fs::path simulator = programFolder() / "termos-roadside";
  if (!fs::exists(simulator)) {
    throw Error(
        fmt::format("the demo needs {}, which is built only when SUMO and ns-3 are installed", simulator.string()));
  }
  demo.watch.command = {simulator, fmt::format("--speed={}", demo.speed), fmt::format("--fixed={}", demo.fixed)};
  demo.watch.session.scenarios.places = {dataFolder() / "scenarios/demo"};
  std::string& recording = demo.watch.record;
  if (recording.empty()) recording = unusedRecordingName();

  // On standard error, since --verdicts - may have taken standard output.
  const bool quiet = demo.watch.session.quiet;
  if (!quiet) printLines(Stream::Err, kIntroduction);
  return watch(demo.watch, [&](const Summary& summary) {
    const ExitStatus status = summary.status();
    if (status != ExitStatus::Clean && status != ExitStatus::Violation) return status;
    if (!quiet) printLines(Stream::Err, epilogue(recording, demo.fixed));
    return summary.doubts.empty() ? ExitStatus::Clean : ExitStatus::Untrusted;
  });
}

}  // namespace

Command demoCommand() {
  const auto demo = std::make_shared<Demo>();
  Command command{
      .name = "demo",
      .summary = "Watch a SUMO + ns-3 simulation that has violations to find",
      .details =
          "It is `termos watch demo -- termos-roadside`, recorded to termos-demo.mcap. Violations are what it "
          "is for,\nso they don't count for its exit status.",
      .options = {{"--speed", &demo->speed, "Simulated seconds a second", "X"},
                  {"--fixed", &demo->fixed, "Mend the defect in the stations' cache"},
                  {"--record", &demo->watch.record, "Where to record, if not to a new termos-demo.mcap", "FILE"},
                  {"--overwrite", &demo->watch.overwrite, "Replace an existing recording"}},
      .run = [demo] { return run(*demo); }};
  for (const Option& option : sessionOptions(demo->watch.session)) {
    if (option.names != "SCENARIO") command.options.push_back(option);
  }
  command.add(uiOptions(demo->watch.ui));
  return command;
}

}  // namespace termos
