#include "lab/command.h"

#include <atomic>
#include <csignal>

#include "io/process.h"
#include "lab/lab.h"
#include "lab/news.h"
#include "report/wording.h"
#include "session/publisher.h"
#include "traces/json_lines.h"

namespace termos::lab {
namespace {

constexpr int kRefused = 2;
constexpr int kUntrusted = 3;

std::atomic<bool> interruptCame = false;

bool wasInterrupted() { return interruptCame; }

void catchSignals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, [](int) { interruptCame = true; }) == SIG_IGN && number == SIGHUP)
      std::signal(number, SIG_IGN);
  }
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, [](int) {});
}

Schedule scheduleOf(const Arguments& arguments, const Settings& settings) {
  return arguments.play.empty() ? makeSchedule(settings) : readSchedule(arguments.play, settings);
}

void checkFiles(const Arguments& arguments, const Settings& settings) {
  Words outputs = keptFiles(arguments.keep);
  outputs.push_back(arguments.output);
  Words inputs = settings.trace ? settings.trace->paths : Words();
  inputs.insert(inputs.end(), {settings.file, arguments.play});
  checkOutputs(outputs, inputs);
  if (!arguments.output.empty() && !isStandardOutput(arguments.output))
    refuseToOverwrite(arguments.output, arguments.overwrite);
}

void printPlan(const Arguments& arguments, const Settings& settings) {
  const Schedule schedule = scheduleOf(arguments, settings);
  if (!schedule.isWhole) throw Error("the links of a running simulator can't be planned; run the lab with --keep");
  OutputFile out(arguments.output.empty() ? "-" : arguments.output);
  out.begin();
  for (const Change& change : schedule.changes) {
    out.buffer() += jsonLine(change);
    out.spill();
  }
  out.buffer() += jsonLine({.time = *schedule.end});
  out.flush();
}

Ending writeEvents(Lab& lab, OutputFile& file) {
  file.begin();
  JsonLinesWriter writer(file, lab.symbols());
  const Ending ending = pump(lab.events(), wasInterrupted, [&](const Batch& batch) {
    writer.write(batch);
    file.checkReader();  // A quiet network would otherwise keep `| head` waiting.
    file.flush();
  });
  writer.finish();
  file.flush();
  return ending;
}

client::Options monitorOf(const Arguments& arguments) {
  client::Options options = client::Options::fromEnvironment(arguments.name, arguments.siblings);
  if (!arguments.endpoint.empty()) options.endpoint = arguments.endpoint;
  if (options.endpoint.empty()) options.endpoint = client::kDefaultEndpoint;
  return options;
}

int runLab(const Arguments& arguments, const Settings& settings) {
  const Nursery nursery;  // before anything starts a thread
  raiseDescriptorLimit();
  Schedule schedule = scheduleOf(arguments, settings);
  const client::Options monitor = monitorOf(arguments);
  std::optional<OutputFile> output;
  if (!arguments.output.empty()) output.emplace(arguments.output);
  Keeper keeper(arguments.keep, arguments.overwrite);
  catchSignals();

  Lab lab(settings, std::move(schedule), nursery, keeper, wasInterrupted);
  const Ending ending =
      output ? writeEvents(lab, *output) : publish(lab.events(), lab.symbols(), monitor, wasInterrupted);
  lab.stop();
  if (!ending.doubts.empty()) throw Untrusted(worded(ending.doubts.front()).text);
  for (const std::string& warning : lab.warnings()) warn(warning);
  if (!arguments.quiet) tell(lab.summary());
  return 0;
}

}  // namespace

int runCommand(const Arguments& arguments) {
  reserveStandardStreams();
  try {
    const Settings settings = readSettings(arguments.file, arguments.assignments, arguments.seed);
    checkFiles(arguments, settings);
    if (!arguments.plan) return runLab(arguments, settings);
    printPlan(arguments, settings);
    return 0;
  } catch (const Untrusted& doubt) {
    tell(fmt::format("this run is not to be trusted: {}", doubt.what()));
    return kUntrusted;
  } catch (const std::exception& error) {
    tell(fmt::format("error: {}", error.what()));
    return kRefused;
  }
}

}  // namespace termos::lab
