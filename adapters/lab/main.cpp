#include <CLI/CLI.hpp>

#include "lab/command.h"

int main(int count, char** words) {
  termos::lab::Arguments arguments;
  std::string speed;
  CLI::App app("Runs real programs on an emulated mobile network, as a source for `termos watch`.", "termos-lab");
  app.footer(
      "Examples:\n"
      "  termos watch routing -- termos-lab babel/churn.toml --seed 7\n"
      "  termos watch routing -- termos-lab babel/churn.toml --set daemon=babeld,bird,frr --keep run1\n"
      "  termos watch routing -- termos-lab babel/churn.toml --play run1/schedule.jsonl\n\n"
      "The exit status is 2 if the lab could not start, and 3 if its run is not to be trusted.\n"
      "The manual's page lab.md describes the file.");
  app.set_version_flag("--version", "termos-lab " TERMOS_VERSION);
  app.add_option("FILE", arguments.file, "The lab's TOML file, or a shipped one such as babel/churn.toml")->required();
  app.add_option("--seed", arguments.seed, "Fixes the random changes, faults and losses")
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{INT64_MAX}).description(""))
      ->type_name("N")
      ->capture_default_str();
  app.add_option("--set", arguments.assignments, "Set a variable, or a setting such as churn.changes; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  app.add_option("--speed", speed, "Run the nodes' clocks this many times as fast, with faketime")->type_name("X");
  app.add_option("--play", arguments.play, "Take nodes, links, faults and the end from this trace, not from FILE")
      ->type_name("SCHEDULE");
  auto* plan = app.add_flag("--plan", arguments.plan, "Print the schedule as JSON Lines, and run nothing");
  app.add_option("--keep", arguments.keep, "Keep the schedule, a capture and each node's log here")
      ->type_name("FOLDER")
      ->excludes(plan);
  auto* output = app.add_option("-o,--output", arguments.output,
                                "Write the events as JSON Lines, to no monitor; - is standard output")
                     ->type_name("FILE");
  app.add_flag("--overwrite", arguments.overwrite, "Let --keep and -o replace the files of an earlier run");
  app.add_option("--to", arguments.endpoint, "The monitor (default: TERMOS_ENDPOINT, or tcp://127.0.0.1:5757)")
      ->type_name("ENDPOINT")
      ->excludes(output);
  app.add_option("--name", arguments.name, "The name of this source")->capture_default_str();
  app.add_option("--sibling", arguments.siblings, "Another source that the monitor must wait for")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_flag("-q,--quiet", arguments.quiet, "Leave out the closing line with the hub's figures");
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!speed.empty()) arguments.assignments.push_back("speed=" + speed);
  return termos::lab::runCommand(arguments);
}
