#include "traces/contacts/one_messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "traces/parsing/kept_rows.h"

namespace termos {
namespace {

/// 500, 10k or 2MiB.
std::int64_t parseOneSize(std::string_view text) {
  const std::map<std::string_view, std::int64_t> units = {
      {"", 1},          {"k", 1'000},     {"M", 1'000'000}, {"G", 1'000'000'000},
      {"kiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};
  const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789"));
  const auto unit = units.find(text.substr(end));
  const std::optional<std::int64_t> number = parseInteger(text.substr(0, end));
  if (unit == units.end() || !number || *number > INT32_MAX)
    refuseText("a message's size", text, "bytes, such as 500 or 10k");
  return *number * unit->second;
}

/// Follows each message from its creation, to say in every event whose it is.
class OneTransfers {
 public:
  OneTransfers(bool isReport, const OneMessages::HostFinder& hostOf, Symbols& symbols, Arena& memory)
      : isReport_(isReport), hostOf_(hostOf), symbols_(symbols), memory_(memory) {}

  void read(std::span<const std::string_view> words, Time time) {
    const std::string_view action = words[0];
    const std::size_t hosts = action == "DR" || action == "R" || (action == "C" && isReport_) ? 1 : 2;
    if (words.size() < 2 + hosts + (action == "C" && !isReport_ ? 1 : 0)) {
      throw Error(fmt::format("too few words follow {}, for {}", action,
                              isReport_ ? "an EventLogReport" : "an external event"));
    }
    time_ = time;
    name_ = words[isReport_ ? 1 + hosts : 1];
    const NodeId from = hostOf_(words[isReport_ ? 1 : 2]);
    const NodeId to = hosts == 2 ? hostOf_(words[isReport_ ? 2 : 3]) : NodeId::None;
    if (action == "C") {
      messages_[name_] = {from, to, isReport_ ? Value() : Value::integer(parseOneSize(words[4]))};
      add(EventKind::Action, from, "offer");
    } else if (action == "S") {
      add(EventKind::Send, from, "data", to, transfers_[{name_, from, to}] = Value::integer(++lastId_));
    } else if (action == "DE") {
      arrive(from, to, words.size() > 4 ? words[4] : "");
    } else if (action == "A") {
      add(EventKind::Action, from, "abort", to, endTransfer(from, to));
    } else {
      add(EventKind::Action, from, action == "DR" ? "drop" : "remove");
    }
  }

  std::vector<Event> events;

 private:
  struct Message {
    NodeId source = NodeId::None;
    NodeId destination = NodeId::None;
    Value size;
    bool delivered = false;
  };

  Value endTransfer(NodeId from, NodeId to) {
    const auto transfer = transfers_.extract({name_, from, to});
    return transfer ? transfer.mapped() : Value::integer(++lastId_);
  }

  void arrive(NodeId from, NodeId to, std::string_view flag) {
    add(EventKind::Receive, to, "data", from, endTransfer(from, to));
    Message& message = messages_[name_];
    if (isReport_ ? flag != "D" : message.destination != to || std::exchange(message.delivered, true)) return;
    // A report names only the destinations that were reached. With those in other events, it would seem that no
    // message was ever lost.
    const NodeId told = std::exchange(message.destination, to);
    add(EventKind::Action, to, "deliver");
    message.destination = told;
  }

  void add(EventKind kind, NodeId node, std::string_view name, NodeId peer = NodeId::None, Value id = {}) {
    const Message& message = messages_[name_];
    const auto idOf = [&](NodeId host) { return host == NodeId::None ? Value() : symbols_.node(host); };
    const std::array<std::pair<std::string_view, Value>, 5> all = {
        {{"src", idOf(message.source)},
         {"dst", idOf(message.destination)},
         {"uid", textOf("a message's id", name_)},
         {"size", message.size},
         {"reason", name == "drop" ? Value::text("dropped") : Value()}}};
    const std::span<Field> fields = memory_.allocate<Field>(all.size());
    std::size_t count = 0;
    for (const auto& [field, value] : all) {
      if (!value.isMissing()) fields[count++] = {symbols_.internName(field), value};
    }
    events.push_back({time_, kind, node, peer, symbols_.internName(name), fields.first(count), {id}});
  }

  bool isReport_;
  const OneMessages::HostFinder& hostOf_;
  Symbols& symbols_;
  Arena& memory_;
  Time time_ = 0;
  std::string_view name_;  ///< Of the message that the line is about.
  std::map<std::string_view, Message> messages_;
  std::map<std::tuple<std::string_view, NodeId, NodeId>, Value> transfers_;  ///< The ids of those under way.
  std::int64_t lastId_ = 0;
};

}  // namespace

void OneMessages::keep(const Texts& words, std::size_t row) {
  const std::span<std::string_view> kept = memory_.allocate<std::string_view>(words.size() - 1);
  std::transform(words.begin() + 1, words.end(), kept.begin(),
                 [&](std::string_view word) { return memory_.copy(word); });
  lines_.push_back({row, kept});
}

bool OneMessages::isReport(const std::set<std::string_view>& connected) const {
  for (const auto& [row, words] : lines_) {
    if (words[0] == "C") return words.size() == 3;
    if (words[0] == "DE") return words.size() == 5;
  }
  return !lines_.empty() && lines_.front().words.size() > 1 && connected.contains(lines_.front().words[1]);
}

std::vector<Event> OneMessages::events(std::span<const Time> times, const std::set<std::string_view>& connected,
                                       const HostFinder& hostOf, Symbols& symbols) {
  std::ranges::stable_sort(lines_, {}, [&](const Line& line) { return times[line.row]; });
  OneTransfers transfers(isReport(connected), hostOf, symbols, memory_);
  for (const Line& line : lines_) {
    try {
      transfers.read(line.words, times[line.row]);
    } catch (const Error& error) {
      throw RowError(line.row, error.what());
    }
  }
  return std::move(transfers.events);
}

}  // namespace termos
