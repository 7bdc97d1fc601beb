#pragma once

// The ONE writes of messages in two layouts. As external events, the message comes first: "TIME C M7 FROM TO SIZE",
// "TIME S|DE|A M7 FROM TO" and "TIME DR|R M7 HOST". In an EventLogReport it follows the hosts: "TIME C FROM M7",
// "TIME S|A FROM TO M7", "TIME DE FROM TO M7 R|D|A" and "TIME DR|R HOST M7".

#include <functional>
#include <set>
#include <span>
#include <vector>

#include "core/event.h"
#include "core/symbols.h"
#include "traces/parsing/words.h"

namespace termos {

class OneMessages {
 public:
  using HostFinder = std::function<NodeId(std::string_view)>;

  /// Whether a line with this second word is about a message.
  static bool isAction(std::string_view word) { return isAmong(word, "C S DE A DR R"); }

  void keep(const Texts& words, std::size_t row);

  /// In order of time. `times` are by row, and `connected` the hosts' names in CONN lines. The events point into this
  /// object. Throws RowError.
  std::vector<Event> events(std::span<const Time> times, const std::set<std::string_view>& connected,
                            const HostFinder& hostOf, Symbols& symbols);

  struct Line {
    std::size_t row = 0;
    std::span<const std::string_view> words;  ///< After the time.
  };

 private:
  bool isReport(const std::set<std::string_view>& connected) const;

  Arena memory_;
  std::vector<Line> lines_;
};

}  // namespace termos
