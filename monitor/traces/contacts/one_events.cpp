// The ONE simulator's external events, and its ConnectivityONEReport and EventLogReport:
// "TIME CONN A B up|down [INTERFACE]", and the lines of one_messages.h.

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/text.h"
#include "traces/contacts/contact_source.h"
#include "traces/contacts/one_messages.h"
#include "traces/formats.h"
#include "traces/parsing/time_column.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

/// The ONE knows a host by the number in its name, and drops the prefix of its group: p0, c0 and 0 are one. Any other
/// name is its own address.
std::string_view addressOf(std::string_view name) {
  const std::string_view number = name.substr(std::min(name.size(), name.find_first_of("0123456789")));
  if (number.empty() || !parseInteger(number)) return name;
  return number.substr(std::min(number.size() - 1, number.find_first_not_of('0')));
}

class OneEventsReader final : public ContactSource {
 public:
  using ContactSource::ContactSource;

 private:
  using Hosts = std::map<std::string_view, std::string_view>;

  struct Connection {
    std::size_t row = 0;
    std::string_view a, b, interface;
    bool up = false;
  };

  void readLine(std::string_view line) override {
    if (isComment(line)) return;
    splitWords(line, words_);
    if (words_.size() > 1 && OneMessages::isAction(words_[1])) {
      messages_.keep(words_, times_.size());
      return keepTime();
    }
    if (words_.size() < 5 || words_[1] != "CONN") refuseText("a line", line, "TIME CONN A B up|down");
    const std::string state = absl::AsciiStrToLower(std::string(words_[4]));
    if (state != "up" && state != "down") refuseText("a connection", words_[4], "up or down");
    textOf("a node", words_[2]);
    textOf("a node", words_[3]);
    connections_.push_back({times_.size(), names_.copy(words_[2]), names_.copy(words_[3]),
                            names_.copy(words_.size() > 5 ? words_[5] : ""), state == "up"});
    keepTime();
  }

  void keepTime() {
    times_.push_back(names_.copy(words_[0]));
    lines_.push_back(lineNumber());
  }

  void endContacts() override {
    std::optional<Hosts> hosts = nameHosts();
    // A host that has no connection keeps the first name that a message gives it.
    const auto hostOf = [&](std::string_view name) {
      return hosts ? hosts->try_emplace(addressOf(name), name).first->second : name;
    };
    try {
      const std::vector<Time> times = readTimes();
      for (const Time time : times) cover(time);
      std::set<std::string_view> connected;
      for (const Connection& connection : std::exchange(connections_, {})) {
        connected.insert({connection.a, connection.b});
        if (const auto pair = pairOf(hostOf(connection.a), hostOf(connection.b), lines_[connection.row])) {
          addSwitch(*pair, connection.interface, times[connection.row], connection.up);
        }
      }
      const auto nodeOfHost = [&](std::string_view name) { return nodeOf(hostOf(name)); };
      for (const Event& event : messages_.events(times, connected, nodeOfHost, symbols())) addMessageEvent(event);
    } catch (const RowError& error) {
      fail(lines_[error.row], error.what());
    }
  }

  std::vector<Time> readTimes() {
    const Texts cells = std::exchange(times_, {});
    Decimals decimals(options().decimal, ' ');
    for (const std::string_view cell : cells) decimals.learnFrom(cell);
    TimeColumn column = readTimeColumn(cells, "", {}, decimals, options());
    checkDays(column, {}, {});
    warn(column.warning);
    return std::move(column.times);
  }

  /// The shortest name of each address. Nothing if the file does not follow the ONE, and p1 meets c1.
  std::optional<Hosts> nameHosts() {
    Hosts hosts;
    std::string example;
    const auto both = [](std::string_view a, std::string_view b) {
      return shortened(printable(a), 40) + " and " + shortened(printable(b), 40);
    };
    for (const Connection& connection : connections_) {
      if (connection.a != connection.b && addressOf(connection.a) == addressOf(connection.b)) {
        warn(fmt::format("{} meet in line {}, so each name is a node, though the ONE would take them for one host",
                         both(connection.a, connection.b), lines_[connection.row]));
        return std::nullopt;
      }
      for (const std::string_view name : {connection.a, connection.b}) {
        std::string_view& host = hosts.try_emplace(addressOf(name), name).first->second;
        if (host != name && example.empty()) example = both(host, name);
        if (std::pair(name.size(), name) < std::pair(host.size(), host)) host = name;
      }
    }
    if (!example.empty()) {
      warn(fmt::format("names with one number, such as {}, are one host, as in the ONE; it has the shortest", example));
    }
    return hosts;
  }

  Texts words_;
  Arena names_;
  Texts times_;  ///< One for each row: a connection, or a line about a message.
  std::vector<std::size_t> lines_;
  std::vector<Connection> connections_;
  OneMessages messages_;
};

}  // namespace

bool looksLikeOneEvents(std::string_view head, const TraceOptions& /*options*/) {
  const std::vector<Texts> rows = firstRows(head);
  const auto isConnection = [](const Texts& words) { return words.size() > 4 && words[1] == "CONN"; };
  const auto isOfMessage = [](const Texts& words) {
    return words.size() > 3 && OneMessages::isAction(words[1]) && isNumber(words[0]);
  };
  // "1 C A up" is a contact of two nodes with such names.
  const auto isLong = [](const Texts& words) { return words.size() > 5; };
  return std::ranges::any_of(rows, isConnection) ||
         (std::ranges::all_of(rows, isOfMessage) && std::ranges::any_of(rows, isLong));
}

std::unique_ptr<EventSource> readOneEvents(std::unique_ptr<Input> input, Symbols& symbols,
                                           const TraceOptions& options) {
  return std::make_unique<OneEventsReader>(std::move(input), symbols, options);
}

}  // namespace termos
