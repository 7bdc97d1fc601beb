#pragma once

#include <string>

#include "support/process.h"

namespace termos::testing {

inline constexpr std::string_view kReplyScenario = R"(param T = 2s
scenario reply "A request is answered in time" {
  roles a, b
  config Linked { a -- b }
  a -> b : req(seq = $n)
  assert within T { b -> any : resp(seq = $n) }
}
)";

/// Request 1 is answered after a second.
inline const std::string kAnswered = R"({"t":0,"event":"link","node":"car","peer":7}
{"t":1,"event":"send","node":"car","name":"req","fields":{"seq":1}}
{"t":1,"event":"receive","node":7,"name":"req","fields":{"seq":1}}
{"t":2,"event":"send","node":7,"name":"resp","fields":{"seq":1}}
)";

/// Request 2, at 3 s, never is.
inline const std::string kPending = kAnswered + R"({"t":3,"event":"send","node":"car","name":"req","fields":{"seq":2}}
{"t":3,"event":"receive","node":7,"name":"req","fields":{"seq":2}}
)";

inline const std::string kLate = kPending + "{\"t\":9,\"event\":\"tick\"}\n";

/// A folder that holds reply.termos, in which `termos` is run.
struct ReplyExample {
  ReplyExample() { folder.write("reply.termos", kReplyScenario); }

  Finished termos(const Words& arguments, std::string_view input = {}) const {
    return runTermos(arguments, input, {.folder = folder.path()});
  }

  /// Replays the trace as trace.jsonl.
  Finished replay(std::string_view trace, Words arguments = {}) const {
    folder.write("trace.jsonl", trace);
    arguments.insert(arguments.begin(), {"replay", "reply.termos", "--trace", "trace.jsonl"});
    return termos(arguments);
  }

  std::string read(std::string_view name) const { return readFile(folder / name); }
  bool has(std::string_view name) const { return std::filesystem::exists(folder / name); }

  TemporaryFolder folder;
};

}  // namespace termos::testing
