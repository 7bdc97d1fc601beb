#include "traces/contacts/contact_source.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "traces/parsing/words.h"

namespace termos {

ContactSource::ContactSource(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options)
    : LineSource(std::move(input), options), symbols_(symbols) {}

NodeId ContactSource::nodeOf(std::string_view name) {
  const NodeId node = symbols_.internNode(textOf("a node", name));
  named_.resize(std::max(named_.size(), indexOf(node) + 1));
  named_[indexOf(node)] = true;
  return node;
}

std::optional<ContactSource::Pair> ContactSource::pairOf(std::string_view a, std::string_view b, std::size_t line) {
  Pair pair{nodeOf(a), nodeOf(b)};
  if (pair.first == pair.second) {
    withItself_.note(line);
    return std::nullopt;
  }
  if (symbols_.node(pair.second) < symbols_.node(pair.first)) std::swap(pair.first, pair.second);
  return pair;
}

void ContactSource::cover(Time time) {
  begin_ = std::min(begin_, time);
  end_ = std::max(end_, time);
}

void ContactSource::addSwitch(Pair pair, std::string_view interface, Time time, bool up) {
  switches_[{pair, std::string(interface)}].push_back({time, up});
}

/// Makes a contact from each "up" to the next "down". Sorting a file puts "down" before "up", so the order of one
/// time's switches means nothing: the majority decides. In a tie the link is left so that the next switch changes it.
void ContactSource::pairUp(Pair pair, std::vector<Switch>& switches) {
  std::ranges::stable_sort(switches, {}, &Switch::time);
  const auto pastInstant = [&](auto first) {
    return std::find_if(first, switches.end(), [&](const Switch& other) { return other.time != first->time; });
  };
  const auto upsLessDowns = [&](auto first) {
    return 2 * std::count_if(first, pastInstant(first), std::mem_fn(&Switch::up)) - (pastInstant(first) - first);
  };
  bool up = false;
  for (auto first = switches.begin(); first != switches.end(); first = pastInstant(first)) {
    const auto next = pastInstant(first);
    const bool begins = !up && std::any_of(first, next, std::mem_fn(&Switch::up));
    const bool open = up || begins;
    if (begins) contacts_.push_back({pair, first->time, kAfterAll});
    if (const auto lead = upsLessDowns(first) != 0 ? upsLessDowns(first) : -upsLessDowns(next); lead != 0)
      up = lead > 0;
    if (!up && open) contacts_.back().end = first->time;
  }
}

void ContactSource::endLines() {
  endContacts();
  for (auto& [connection, switches] : std::exchange(switches_, {})) pairUp(connection.first, switches);
  addChanges(std::move(contacts_));
  for (std::size_t i = 0; i < named_.size(); ++i) {
    const auto node = static_cast<NodeId>(i);
    if (named_[i]) changes_.push_back({begin_, EventKind::Node, {node, node}});
  }
  std::ranges::sort(changes_, [&](const Change& a, const Change& b) {
    if (a.time != b.time) return a.time < b.time;
    return std::tuple(a.kind, symbols_.node(a.pair.first), symbols_.node(a.pair.second)) <
           std::tuple(b.kind, symbols_.node(b.pair.first), symbols_.node(b.pair.second));
  });
  std::ranges::stable_sort(messages_, {}, &Event::time);
  warnOf(withItself_, "a node's contact with itself");
}

void ContactSource::addChanges(std::vector<Contact> contacts) {
  std::ranges::sort(contacts, {}, [](const Contact& contact) { return std::pair(contact.pair, contact.start); });
  for (auto next = contacts.begin(); next != contacts.end();) {
    Contact link = *next;
    link.end = link.start + 1;
    for (; next != contacts.end() && next->pair == link.pair && next->start <= link.end; ++next) {
      link.end = std::max(link.end, next->end);
    }
    changes_.push_back({link.start, EventKind::Link, link.pair});
    if (link.end != kAfterAll) changes_.push_back({link.end, EventKind::Unlink, link.pair});
  }
}

bool ContactSource::addKept() {
  const Time nextChange = added_ < changes_.size() ? changes_[added_].time : kAfterAll;
  if (messagesAdded_ < messages_.size() && messages_[messagesAdded_].time < nextChange) {
    add(copyOf(messages_[messagesAdded_++], arena()));
    return true;
  }
  if (added_ == changes_.size()) {
    reach(end_);
    return false;
  }
  const Change& change = changes_[added_++];
  Event event{.time = change.time, .kind = change.kind, .node = change.pair.first};
  if (change.kind != EventKind::Node) event.peer = change.pair.second;
  if (change.kind == EventKind::Link) event.name = symbols_.internName("link");
  add(event);
  return true;
}

std::optional<double> ContactSource::shareAdded() const {
  return static_cast<double>(added_) / static_cast<double>(changes_.size());
}

}  // namespace termos
