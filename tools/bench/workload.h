#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

namespace termos::bench {

struct Request {
  std::string kind;
  int nodes = 0;
  std::int64_t events = 0;
  int names = 1;         ///< The messages are spread over this many names, numbered if there are several.
  bool forPeer = false;  ///< Write the log that MonPoly and StaticMon read, not JSON Lines.
};

/// The same sequence on every platform, which the standard distributions do not promise.
class Dice {
 public:
  double uniform() { return static_cast<double>(generator_() >> 11) * 0x1.0p-53; }
  int below(std::size_t limit) { return static_cast<int>(generator_() % limit); }

 private:
  std::mt19937_64 generator_{1};  // NOLINT(cert-msc*): every run measures the same trace
};

/// Writes events to standard output, and counts them even when it is silent.
class Trace {
 public:
  explicit Trace(bool silent = false) : silent_(silent) {}

  template <typename... Arguments>
  void event(double time, std::string_view kind, int node, fmt::format_string<Arguments...> rest,
             Arguments&&... arguments) {
    ++count_;
    if (silent_) return;
    fmt::print(R"({{"t":{},"event":"{}","node":{}{}}})"
               "\n",
               time, kind, node, fmt::format(rest, std::forward<Arguments>(arguments)...));
  }

  /// A send and its receive, with `number` as the id and as the field n.
  void message(double time, std::string_view name, int from, int to, std::int64_t number) {
    constexpr std::string_view kRest = R"(,"peer":{},"name":"{}","id":{},"fields":{{"n":{}}})";
    event(time, "send", from, kRest, to, name, number, number);
    event(time, "receive", to, kRest, from, name, number, number);
  }

  void answer(double time, std::string_view name, int from, int to, std::int64_t number) {
    event(time, "send", from, R"(,"peer":{},"name":"{}","fields":{{"n":{},"to":{}}})", to, name, number, to);
  }

  std::int64_t count() const { return count_; }

 private:
  bool silent_;
  std::int64_t count_ = 0;
};

/// Both return false for a kind that they don't know.
bool writeTorus(const Request& request);
bool writeShape(const Request& request);

}  // namespace termos::bench
