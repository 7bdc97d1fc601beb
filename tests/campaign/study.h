#pragma once

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "../end_to_end/reply_example.h"

namespace termos::testing {

namespace fs = std::filesystem;
using nlohmann::json;

/// `./sim BEHAVIOUR SEED [WORD…]` notes its start, and plays a trace. With the file `hold`, seed 3 never begins.
inline constexpr std::string_view kSimulator = R"(#!/bin/sh
echo "$1 $2" >>started
[ "$2" = 3 ] && [ -e hold ] && exec sleep 600
[ -e mended ] && exec termos publish answered.jsonl
case $1 in
  answered | late) exec termos publish "$1.jsonl" ;;
  crash) termos publish answered.jsonl && exit 1 ;;
  late-crash) termos publish late.jsonl && kill -KILL $$ ;;
  kill-monitor) kill -KILL $PPID ;;
  gated) until [ -e open ]; do sleep 0.05; done && exec termos publish answered.jsonl ;;
  hang) exec sleep 600 ;;
  absent) exit 0 ;;
  *) printf %s "$1" >"$3/value" && exec termos publish late.jsonl ;;
esac
)";

inline constexpr std::string_view kSecondRequest = R"(scenario second_request {
  roles a, b
  config Linked { a -- b }
  a -> b : req(seq = 2)
  assert true
}
)";

/// A folder with scenarios and a simulator, in which `termos campaign` is run.
struct Study {
  Study() {
    folder.write("reply.termos", kReplyScenario);
    folder.write("second.termos", kSecondRequest);
    folder.write("answered.jsonl", kAnswered);
    folder.write("late.jsonl", kLate);
    folder.write("started", "");
    fs::permissions(folder.write("sim", kSimulator), fs::perms::owner_all);
  }

  /// Writes study.toml. The behaviours and seeds are TOML.
  void define(const std::string& behaviours, const std::string& seeds = "[1]", const std::string& more = {}) const {
    folder.write("study.toml", R"(scenarios = ["reply.termos", "second.termos"]
command = ["./sim", "{behaviour}", "{seed}", "{run_folder}"]
grid.behaviour = )" + behaviours +
                                   "\nseeds = " + seeds + "\n" + more);
  }

  ProcessOptions within(std::string_view place = ".") const {
    return {.folder = folder / place, .environment = {std::string("PATH=" TERMOS_BIN_DIR ":") + std::getenv("PATH")}};
  }

  Finished campaign(Words arguments = {"study.toml"}) const {
    arguments.insert(arguments.begin(), "campaign");
    return runTermos(arguments, {}, within());
  }

  Finished shell(const std::string& line, std::string_view place = ".") const {
    return run({"bash", "-c", line}, {}, within(place));
  }

  std::string read(const std::string& name) const { return readFile(folder / name); }
  bool has(const std::string& name) const { return fs::exists(folder / name); }
  std::size_t starts() const { return splitLines(read("started")).size(); }
  json results(const std::string& place = "study.campaign") const { return json::parse(read(place + "/results.json")); }

  /// "clean violation …"
  std::string states(const std::string& place = "study.campaign") const {
    const json all = results(place);
    std::string text;
    for (const json& run : all.at("runs")) text += (text.empty() ? "" : " ") + run.at("state").get<std::string>();
    return text;
  }

  std::size_t inJunit(const char* path) const {
    pugi::xml_document document;
    REQUIRE(document.load_string(read("study.campaign/junit.xml").c_str()));
    return document.select_nodes(path).size();
  }

  TemporaryFolder folder;
};

}  // namespace termos::testing
