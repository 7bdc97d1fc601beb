#include <termos/sumo.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>

#include "containers.h"
#include "topics.h"
#include "zones.h"

namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

std::atomic<bool> interrupted = false;

struct Arguments {
  std::string configuration;
  std::vector<std::string> forSumo;
  std::optional<int> port;
  std::string host = "127.0.0.1";
  std::optional<int> order;
  std::string endpoint;
  std::string name = "sumo";
  std::vector<std::string> siblings;
  std::optional<double> speed;
  std::string topics;
  termos::sumo::ZoneRequest zones;
};

std::string checkTopics(const std::string& list) {
  try {
    termos::sumo::Topics().add(list);
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

void describe(CLI::App& app, Arguments& arguments) {
  auto* file = app.add_option("CONFIG", arguments.configuration, "The .sumocfg file to run")->check(CLI::ExistingFile);
  auto* traci = app.add_option("--traci", arguments.port, "Join the sumo or sumo-gui that has this --remote-port");
  traci->type_name("PORT")->check(CLI::Range(1, 65535))->excludes(file);
  app.add_option("--host", arguments.host, "Where that SUMO runs")->capture_default_str()->needs(traci);
  app.add_option("--order", arguments.order, "This client's turn, if that SUMO has --num-clients")->needs(traci);
  app.add_option("--to", arguments.endpoint,
                 "The monitor (default: TERMOS_ENDPOINT, or " + std::string(termos::client::kDefaultEndpoint) + ")")
      ->type_name("ENDPOINT");
  app.add_option("--name", arguments.name, "The name of this source")->capture_default_str();
  app.add_option("--sibling", arguments.siblings, "Another source that the monitor must wait for")
      ->allow_extra_args(false);
  app.add_option("--speed", arguments.speed, "Simulated seconds a second (default: as fast as it goes)")
      ->check(CLI::PositiveNumber);
  app.add_option("--publish", arguments.topics, "More to publish, with commas: " + termos::sumo::Topics::choices())
      ->type_name("TOPICS")
      ->check(checkTopics)
      ->join(',');
  auto* zones = app.add_option("--zones", arguments.zones.files, "Run nothing, and print these polygon files as zones");
  zones->check(CLI::ExistingFile)->excludes(file)->excludes(traci);
  app.add_option("--net", arguments.zones.network, "The network, for polygons in longitude and latitude")
      ->check(CLI::ExistingFile)
      ->needs(zones);
  app.add_option("--type", arguments.zones.types, "Only the polygons of this type")->delimiter(',')->needs(zones);
  app.footer(
      "Words after -- go to SUMO.\n\n"
      "  termos watch traffic -- termos-sumo city.sumocfg\n"
      "  termos watch road-safety -- termos-sumo --publish all city.sumocfg\n"
      "  termos-sumo --zones city.poly.xml > zones.termos\n"
      "  termos watch traffic -- termos-sumo -- -n city.net.xml -r city.rou.xml --end 600\n"
      "  sumo-gui -c city.sumocfg --remote-port 8813 --start &\n"
      "  termos watch traffic -- termos-sumo --traci 8813");
}

std::unique_ptr<termos::Sumo> openSumo(const Arguments& arguments) {
  if (arguments.port) return termos::joinSumo(arguments.host, *arguments.port, arguments.order);
  std::vector<std::string> words = arguments.forSumo;
  if (!arguments.configuration.empty()) words.insert(words.begin(), {"-c", arguments.configuration});
  return termos::startSumoWithContainers(words);
}

termos::Client openClient(const Arguments& arguments) {
  auto options = termos::client::Options::fromEnvironment(arguments.name, arguments.siblings);
  if (!arguments.endpoint.empty()) options.endpoint = arguments.endpoint;
  if (options.endpoint.empty()) options.endpoint = termos::client::kDefaultEndpoint;
  options.interrupted = [] { return interrupted.load(); };
  return termos::Client(options);
}

void publish(const Arguments& arguments, termos::Client& client) {
  const auto sumo = openSumo(arguments);
  client = openClient(arguments);
  // So that SUMO finishes its output files. A second signal ends the program at once.
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int received) {
      interrupted = true;
      std::signal(received, SIG_DFL);
    });
  }
  termos::SumoPublisher publisher(*sumo, client, arguments.speed, arguments.topics);
  while (!sumo->finished()) {
    if (interrupted) throw std::runtime_error("interrupted");
    publisher.step();
  }
  client.end();
}

int run(int argc, char** argv, termos::Client& client) {
  Arguments arguments;
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (dashes != argv + argc) arguments.forSumo.assign(dashes + 1, argv + argc);

  CLI::App app("Runs SUMO, or joins a running one, and publishes its vehicles, persons and containers to termos.",
               "termos-sumo");
  describe(app, arguments);
  const auto wantsZones = [&] { return !arguments.zones.files.empty(); };
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
    if (arguments.port && !arguments.forSumo.empty()) {
      throw CLI::ValidationError("--traci joins a running SUMO, which takes no more options");
    }
    if (wantsZones() && !arguments.forSumo.empty()) throw CLI::ValidationError("--zones runs no SUMO to take options");
    if (!wantsZones() && !arguments.port && arguments.configuration.empty() && arguments.forSumo.empty()) {
      throw CLI::RequiredError("A .sumocfg file or --traci PORT");
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  if (!wantsZones()) {
    publish(arguments, client);
  } else if (!(std::cout << termos::sumo::zonesAsTermos(arguments.zones) << std::flush)) {
    throw std::runtime_error("the zones could not be written");
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);  // a SUMO that has gone is reported like any other failure
  termos::Client client;
  try {
    return run(argc, argv, client);
  } catch (const std::exception& error) {
    client.abandon(error.what());
    std::cerr << "termos-sumo: " << error.what() << '\n';
    return kFailed;
  }
}
