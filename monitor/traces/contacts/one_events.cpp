// The ONE simulator's external events, and its ConnectivityONEReport: "TIME CONN A B up|down [INTERFACE]".

#include <absl/strings/ascii.h>

#include <algorithm>
#include <functional>
#include <map>

#include "traces/contacts/contact_source.h"
#include "traces/formats.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

bool isMessageEvent(std::string_view action) {
  return action == "C" || action == "S" || action == "DE" || action == "A" || action == "DR" || action == "R";
}

class OneEventsReader final : public ContactSource {
 public:
  using ContactSource::ContactSource;

 private:
  struct Switch {
    Time time = 0;
    bool up = false;
  };

  void readLine(std::string_view line) override {
    if (isComment(line)) return;
    splitWords(line, words_);
    if (words_.size() > 1 && isMessageEvent(words_[1])) return messages_.note(lineNumber());
    if (words_.size() < 5 || words_[1] != "CONN") refuseText("a line", line, "TIME CONN A B up|down");
    const Time time = secondsOf("the time", words_[0]);
    const std::string state = absl::AsciiStrToLower(std::string(words_[4]));
    if (state != "up" && state != "down") refuseText("a connection", words_[4], "up or down");
    cover(time);
    if (const std::optional<Pair> pair = pairOf(words_[2], words_[3])) {
      switches_[{*pair, std::string(words_.size() > 5 ? words_[5] : "")}].push_back({time, state == "up"});
    }
  }

  std::vector<Contact> takeContacts() override {
    std::vector<Contact> contacts;
    for (auto& [connection, switches] : switches_) {
      std::ranges::stable_sort(switches, {}, &Switch::time);
      addContacts(connection.first, switches, contacts);
    }
    switches_.clear();
    warnOf(messages_, "only CONN events are read");
    return contacts;
  }

  /// Sorting a file puts "down" before "up", so the order of one time's switches means nothing.
  static void addContacts(Pair pair, const std::vector<Switch>& switches, std::vector<Contact>& contacts) {
    const auto pastInstant = [&](auto first) {
      return std::find_if(first, switches.end(), [&](const Switch& other) { return other.time != first->time; });
    };
    const auto balance = [&](auto first) {
      return 2 * std::count_if(first, pastInstant(first), std::mem_fn(&Switch::up)) - (pastInstant(first) - first);
    };
    bool up = false;
    for (auto first = switches.begin(); first != switches.end(); first = pastInstant(first)) {
      const auto next = pastInstant(first);
      const bool begins = !up && std::any_of(first, next, std::mem_fn(&Switch::up));
      const bool open = up || begins;
      if (begins) contacts.push_back({pair, first->time, kAfterAll});
      // Where they cancel out, the next switch shows how they left it.
      if (const auto lead = balance(first) != 0 ? balance(first) : -balance(next); lead != 0) up = lead > 0;
      if (!up && open) contacts.back().end = first->time;
    }
  }

  Texts words_;
  std::map<std::pair<Pair, std::string>, std::vector<Switch>> switches_;  ///< By pair and interface.
  SkippedLines messages_;
};

}  // namespace

bool looksLikeOneEvents(std::string_view head, const TraceOptions& /*options*/) {
  const std::vector<Texts> rows = firstRows(head);
  const auto isConnection = [](const Texts& words) { return words.size() > 4 && words[1] == "CONN"; };
  const auto isCreation = [](const Texts& words) { return words.size() > 5 && words[1] == "C" && isNumber(words[0]); };
  return std::ranges::any_of(rows, isConnection) || (!rows.empty() && std::ranges::all_of(rows, isCreation));
}

std::unique_ptr<EventSource> readOneEvents(std::unique_ptr<Input> input, Symbols& symbols,
                                           const TraceOptions& options) {
  return std::make_unique<OneEventsReader>(std::move(input), symbols, options);
}

}  // namespace termos
