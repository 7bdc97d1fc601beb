#include "generator/world.h"

#include <algorithm>

namespace termos::reference {

World::World(Random& random, std::size_t roles, bool withTables)
    : random_(random),
      nodes_(random.shuffled<std::string>({"hub", "7", "u", "v", "w", "08"})),
      flawChance_(random.oneOf({0, 0, 3, 10})),
      withTables_(withTables) {
  // As text it comes before "7", and as a value after it.
  if (withTables) std::ranges::replace(nodes_, std::string("w"), std::string("10"));
  nodes_.resize(std::max(roles, random.oneOf<std::size_t>({3, 4, 4, 4, 5, 5, 6})));
  if (roles > 3 || !random.percent(5)) return;
  while (nodes_.size() < (roles == 3 || withTables ? 9 : 20)) nodes_.push_back(std::to_string(100 + nodes_.size()));
}

Value World::value(const std::string& name) {
  if (name == "to" || name == "buddy") return makeText(random_.percent(flawChance_) ? "nobody" : random_.pick(nodes_));
  if (random_.percent(flawChance_)) {
    return random_.oneOf({makeReal(1), makeReal(0.5), makeInteger(-3), makeText("odd"), makeInteger(INT64_MAX)});
  }
  if (name == "ok" || name == "on") return makeBoolean(random_.percent(65));
  if (name == "kind") return makeText(random_.word({"car", "car", "rsu"}));
  if (name != "s") return makeInteger(random_.oneOf({0, 0, 1, 1, 1, 2}));
  std::vector<Value> members(random_.between(0, 3));
  for (Value& member : members) member = value("to");
  return makeSet(members);
}

Values World::values(std::initializer_list<const char*> names) {
  Values values;
  for (const char* name : names) {
    if (!random_.percent(flawChance_)) values.emplace(name, value(name));
  }
  return values;
}

Point World::point() {
  if (withTables_ && random_.percent(40)) return {1.0 * random_.between(-4, 5), 1.0 * random_.between(-3, 4), 0};
  return {1.0 * random_.between(-4, 5), random_.oneOf({0.0, 0.0, 0.0, -2.0, 4.0}), random_.percent(10) ? 2.0 : 0.0};
}

std::string World::label() { return random_.word({"near", "near", "far", "far", "mid", "link"}); }

Event World::message(Event::Kind kind, const std::string& node, const std::string& name) {
  Event event{kind, node, std::nullopt, name, values({"n", "k", "to", "s", "ok"})};
  if (kind == Event::Kind::Action) return event;
  if (random_.percent(55)) event.peer = random_.pick(nodes_);
  if (random_.percent(75)) event.id = random_.oneOf({makeInteger(1), makeInteger(2), makeReal(2), makeText("id")});
  return event;
}

Event World::receiveOf(const Event& send, const std::string& node) {
  Event receive = send;
  receive.kind = Event::Kind::Receive;
  receive.node = node;
  receive.peer = random_.percent(70) ? std::optional(send.node) : std::nullopt;
  return receive;
}

Event World::arrival(const std::string& node) {
  Event event{random_.percent(flawChance_) ? Event::Kind::Node : Event::Kind::Position, node};
  event.fields = values({"lane", "kind", "buddy", "on"});
  if (withTables_) event.fields.merge(values({"n", "k", "to", "s", "ok"}));
  event.position = point();
  return event;
}

Value World::key(const std::string& table) {
  if (table != "cache") return value("to");
  return random_.percent(10) ? random_.oneOf({makeBoolean(true), makeReal(2), makeReal(0.5), makeText("id")})
                             : value("n");
}

Event World::put(const std::string& node, const std::string& table, const Value& key) {
  Event event{.kind = Event::Kind::Put, .node = node, .name = table, .key = key};
  if (random_.percent(95)) event.fields = values({"n", "k", "to", "s", "ok"});
  return event;
}

std::vector<Event> World::tableNoise() {
  const std::string node = random_.pick(nodes_);
  // The input's `seen` and `count` show only in a file that does not write them.
  const std::string table = random_.word({"route", "route", "route", "route", "cache", "cache", "seen"});
  const Event row = put(node, table, key(table));
  const Event other = put(node, table, key(table));
  const Event erase{.kind = Event::Kind::Erase, .node = node, .name = table, .key = row.key};
  const std::string name = random_.word({"n", "to", "s", "count", "route"});
  const Event update{.kind = Event::Kind::Node, .node = node, .fields = {{name, value(name)}}};
  const Event leave{Event::Kind::Leave, node};
  return random_.oneOf<std::vector<Event>>({{row},
                                            {row},
                                            {row, other},
                                            {erase},
                                            {erase},
                                            {erase, other},
                                            {row, erase},
                                            {erase, row},
                                            {update},
                                            {update, row},
                                            {leave, row}});
}

std::vector<Event> World::routes() {
  std::vector<std::string> chain = random_.shuffled(nodes_);
  chain.resize(random_.between(2, std::min(5, static_cast<int>(chain.size()))));
  const Value destination = makeText(chain.back());
  if (random_.percent(35)) chain.back() = chain[random_.index(chain.size() - 1)];
  std::vector<Event> events;
  for (std::size_t place = 0; place + 1 < chain.size(); ++place) {
    Values& fields = events.emplace_back(put(chain[place], "route", destination)).fields;
    fields["to"] = makeText(chain[place + 1]);
    if (random_.percent(70)) fields["n"] = makeInteger(static_cast<std::int64_t>(chain.size() - place - 1));
    if (chain[place] == chain[place + 1] || random_.percent(25)) continue;
    events.push_back({Event::Kind::Link, chain[place], chain[place + 1], label()});
  }
  return events;
}

std::vector<Event> World::topologyNoise() {
  const std::vector<std::string> nodes = random_.shuffled(nodes_);
  const Event leave{Event::Kind::Leave, nodes[0]};
  const Event link{Event::Kind::Link, nodes[0], nodes[1], label()};
  const Event unlink{Event::Kind::Unlink, nodes[1], nodes[0]};
  const Event move{.kind = Event::Kind::Position, .node = nodes[0], .position = point()};
  const std::string attribute = random_.word({"lane", "lane", "kind", "buddy", "on"});
  const Event update{.kind = Event::Kind::Node, .node = nodes[0], .fields = {{attribute, value(attribute)}}};
  const Event arrive = arrival(nodes[0]);
  return random_.oneOf<std::vector<Event>>({{link},
                                            {link, move},
                                            {link, move},
                                            {unlink},
                                            {unlink, move},
                                            {unlink, move},
                                            {unlink, link},
                                            {link, unlink},
                                            {update},
                                            {update},
                                            {update},
                                            {arrive},
                                            {leave},
                                            {leave, arrive, link},
                                            {arrive, leave},
                                            {Event()}});
}

std::vector<Event> World::messageNoise() {
  const std::vector<std::string> nodes = random_.shuffled(nodes_);
  const Event::Kind kind = random_.oneOf({Event::Kind::Send, Event::Kind::Receive, Event::Kind::Action});
  std::vector<Event> events = {message(kind, nodes[0], random_.word({"p", "q", "r"}))};
  if (kind == Event::Kind::Send && random_.percent(60)) {
    events.push_back(receiveOf(events[0], events[0].peer.value_or(nodes[1])));
  }
  return events;
}

}  // namespace termos::reference
