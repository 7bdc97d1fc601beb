// One run of ns-3, as its own captures show it and as the live helper does.

#include <map>
#include <set>
#include <sstream>

#include "converted.h"

namespace termos::testing {
namespace {

/// The messages without what a capture sees otherwise: times, which include the queues, and the numbers of ids.
struct Messages {
  std::multiset<std::string> sends;
  std::multiset<std::string> receives;
  std::size_t unpaired = 0;
};

Messages messagesIn(const TemporaryFolder& folder, const std::string& trace) {
  const std::string filter = R"(select(.event == "send" or .event == "receive")
    | [.event, .id, .node, .peer, ([.name, .node, (if .event == "receive" then .peer else null end), (.fields | del(.uid))] | tojson)]
    | map(tostring) | join("\t"))";
  folder.write("events.jsonl", make(folder, {program(), "convert", trace, "-o", "-"}));
  Messages messages;
  std::map<std::string, std::string> senders;
  for (const std::string& line : splitLines(make(folder, {"jq", "-r", filter, "events.jsonl"}))) {
    std::istringstream words(line);
    std::string kind, id, node, peer, rest;
    words >> kind >> id >> node >> peer >> rest;
    (kind == "send" ? messages.sends : messages.receives).insert(rest);
    if (kind == "send") senders[id] = node;
    if (kind == "receive" && senders[id] != peer) ++messages.unpaired;
  }
  return messages;
}

struct CapturedRun {
  CapturedRun(const std::string& kind, const std::string& pack, const Words& options, Words checking = {}) {
    std::filesystem::create_directory(folder.path() / "captures");
    Words command = {"watch",        pack,         "--record",  folder / "live.mcap",
                     "--verdicts",   "-",          "--",        program("captured-manet"),
                     "--nodes=8",    "--side=400", "--flows=3", "--rate=5",
                     "--duration=12"};
    command.insert(command.begin() + 1, checking.begin(), checking.end());
    command.insert(command.end(), options.begin(), options.end());
    const Finished watched =
        runTermos(command, {}, {.folder = folder / "captures", .environment = {"CAPTURES=" + kind}});
    REQUIRE_MESSAGE(watched.status <= 1, watched.err);
    checking.insert(checking.begin(), {"replay", pack, "--trace", folder / "captures", "--verdicts", "-"});
    const Finished replayed = runTermos(checking);
    REQUIRE_MESSAGE(replayed.status != 2, replayed.err);
    const std::string fails = R"(select(.verdict == "fail") | "\(.scenario) \(.roles)\n")";
    for (const std::string& line : splitLines(query(watched.out, fails))) liveFails.insert(line);
    for (const std::string& line : splitLines(query(replayed.out, fails))) capturedFails.insert(line);
  }

  void checkMessages(const std::string& name) const {
    const Messages live = messagesIn(folder, "live.mcap");
    const Messages captured = messagesIn(folder, "captures");
    CHECK(std::ranges::count_if(captured.receives, [&](const std::string& one) { return contains(one, name); }) > 20);
    CHECK(captured.unpaired == 0);
    CHECK(differences(live.receives, captured.receives) == "");
    // What IP hands down may never leave the queue, or ARP.
    CHECK(std::ranges::includes(live.sends, captured.sends));
    CHECK(captured.sends.size() * 10 > live.sends.size() * 9);
    const auto only = [&](std::multiset<std::string> all) {
      std::erase_if(all, [&](const std::string& one) { return !contains(one, name); });
      return all;
    };
    CHECK(differences(only(live.sends), only(captured.sends)) == "");
  }

  static std::string differences(const std::multiset<std::string>& a, const std::multiset<std::string>& b) {
    std::vector<std::string> either;
    std::ranges::set_symmetric_difference(a, b, std::back_inserter(either));
    return either.empty() ? "" : std::to_string(either.size()) + ", such as " + either.front();
  }

  TemporaryFolder folder;
  std::multiset<std::string> liveFails;
  std::multiset<std::string> capturedFails;
};

TEST_CASE("ns-3's captures of AODV have the live helper's requests and receives, at each link layer") {
  for (const std::string kind : {"radiotap", "wifi", "ip"}) {
    CAPTURE(kind);
    CapturedRun(kind, "aodv", {"--seed=2", "--flows=6", "--nodes=12", "--side=600"}).checkMessages("\"rreq\"");
  }
}

TEST_CASE("ns-3's captures of OLSR with two radios or on wires, and of DSDV, have the live helper's messages") {
  CapturedRun("radiotap", "olsr", {"--protocol=olsr", "--radios=2"}).checkMessages("\"olsr_hello\"");
  CapturedRun("ppp", "olsr", {"--protocol=olsr", "--wired"}).checkMessages("\"olsr_hello\"");
  CapturedRun("wifi", "dsdv", {"--protocol=dsdv"}).checkMessages("\"dsdv_update\"");
}

TEST_CASE("ns-3's captures show the violations that the live helper shows, and also the replies that ARP held up") {
  CapturedRun run("radiotap", "aodv", {"--seed=2", "--flows=6", "--nodes=12", "--side=600"},
                  {"--set", "RREQ_RATELIMIT=1"});
  CHECK(run.liveFails.size() > 3);
  std::erase_if(run.capturedFails, [](const std::string& fail) { return fail.starts_with("destination_answers"); });
  CHECK(CapturedRun::differences(run.liveFails, run.capturedFails) == "");
}

}  // namespace
}  // namespace termos::testing
