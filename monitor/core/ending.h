#pragma once

// What there is to say of an input, as facts. report/wording.h puts them into words.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/event_source.h"

namespace termos {
namespace remark {

struct RunInterrupted {};
struct FailedFast {};
struct BrokenOffByError {};
/// For no reason that is known.
struct CutOff {};
struct NoEvents {};
struct IgnoredEvents {
  std::uint64_t count = 0;  ///< At nodes that had left.
};

struct EmptyTrace {
  std::string name;
};
/// What a format's reader has to say of a file.
struct TraceFlaw {
  std::string file;
  std::string what;
};
struct RecordingFlaw {
  std::string file;
  std::optional<std::string> damage;  ///< Without any, it just has no ending.
  bool eventsAreWhole = false;
  std::optional<Time> readUpTo;
};
struct NotWritten {
  std::string file;
};

struct EndedEarly {
  EarlyEnd end;
};
struct StoppedAtFirstEnd {
  EarlyEnd end;
};

struct EmptySource {
  std::string name;
};
struct SourceLost {
  std::string name;
  std::optional<Time> reached;
  std::string why;  ///< As the source was told it, or told it.
};
struct SourceRefused {
  std::optional<std::string> name;  ///< If it has a proper one.
  std::string why;                  ///< As it was told.
};
struct KeyRefused {
  std::string address;
};
struct ConnectionsTurnedAway {
  std::string limit;  ///< As a source that asks for too many is told it.
};
struct SourcesMissing {
  std::vector<std::string> siblings;
  std::size_t joined = 0;
  std::size_t wanted = 0;
  std::optional<Duration> timeout;  ///< Without one, the wait ended because the command had exited.
};
struct StrayMessages {
  std::uint64_t count = 0;
};
struct CommandFailed {
  int waitStatus = 0;
};

/// One that is in words already, as a recording keeps it.
struct Worded {
  std::string text;
  std::string kind = "unknown";  ///< The first recordings have none.

  friend bool operator==(const Worded&, const Worded&) = default;
};

}  // namespace remark

using InputRemark =
    std::variant<remark::RunInterrupted, remark::FailedFast, remark::BrokenOffByError, remark::CutOff, remark::NoEvents,
                 remark::IgnoredEvents, remark::EmptyTrace, remark::TraceFlaw, remark::RecordingFlaw,
                 remark::NotWritten, remark::EndedEarly, remark::StoppedAtFirstEnd, remark::EmptySource,
                 remark::SourceLost, remark::SourceRefused, remark::KeyRefused, remark::ConnectionsTurnedAway,
                 remark::SourcesMissing, remark::StrayMessages, remark::CommandFailed, remark::Worded>;

/// How an input ended.
struct Ending {
  bool cutOff = false;                ///< The unfinished instant was dropped, and --strict-end does not apply.
  std::vector<InputRemark> doubts;    ///< Why a result without violations is not to be trusted: exit status 3.
  std::vector<InputRemark> warnings;  ///< For the summary; they do not change the exit status.

  /// The input was not read to its end, for this reason.
  void stop(InputRemark why);

  template <typename Kind>
  bool hasDoubt() const {
    return std::ranges::any_of(doubts, [](const InputRemark& doubt) { return std::holds_alternative<Kind>(doubt); });
  }
};

/// An Ending in words, as a recording keeps it for any version to show.
struct WordedEnding {
  bool cutOff = false;
  std::vector<remark::Worded> doubts;
  std::vector<remark::Worded> warnings;
};

}  // namespace termos
