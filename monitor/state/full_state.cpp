#include "state/full_state.h"

#include <algorithm>

namespace termos {
namespace {

std::span<const Field> copyAsFields(std::span<const Nodes::Attribute> attributes, Arena& arena) {
  const std::span<Field> fields = arena.allocate<Field>(attributes.size());
  std::ranges::transform(attributes, fields.begin(), [&](const Nodes::Attribute& attribute) {
    return Field{attribute.name, attribute.value->copyTo(arena)};
  });
  return fields;
}

}  // namespace

FullState::FullState() : links_(&state_.linksFor({})) {
  state_.nodes().keepOtherAttributes();
  state_.tables().keepAll();
}

std::size_t FullState::size() const {
  std::size_t size = nodes().count() + linkCount_;
  for (const Table& table : state_.tables().all()) size += table.size();
  return size;
}

void FullState::apply(std::span<const Event> instants) {
  for (std::span<const Event> rest = instants; !rest.empty();) {
    const Time time = rest.front().time;
    const auto end = std::ranges::find_if(rest, [&](const Event& event) { return event.time != time; });
    const Delta delta = state_.apply({rest.begin(), end});
    rest = {end, rest.end()};
    if (delta.empty()) continue;
    for (const LinkChange& change : links_->changes()) {
      if (change.now != NameId::None) ++linkCount_;
      if (change.before != NameId::None) --linkCount_;
    }
    state_.commit(time);
  }
}

Event FullState::describe(Node node, Time time, Arena& arena) const {
  const std::span<const Field> fields = copyAsFields(nodes().otherAttributes(node), arena);
  Event event{.time = time, .kind = EventKind::Node, .node = nodes().id(node), .fields = fields};
  if (nodes().hasPosition(node)) {
    event.kind = EventKind::Position;
    event.position = nodes().position(node);
  }
  return event;
}

Batch FullState::snapshot(Time time) const {
  const auto arena = std::make_shared<Arena>();
  Batch batch{.promise = time, .storage = {arena}};
  for (std::size_t index = 0; index < nodes().count(); ++index) {
    const auto node = static_cast<Node>(index);
    batch.events.push_back(describe(node, time, *arena));
    if (!nodes().isPresent(node)) batch.events.push_back({time, EventKind::Leave, nodes().id(node)});
  }
  for (std::size_t index = 0; index < nodes().count(); ++index) {
    const auto node = static_cast<Node>(index);
    // A list's order follows from its history, which a state that began with a snapshot lacks.
    std::vector<Adjacent> links(links_->of(node).begin(), links_->of(node).end());
    std::ranges::sort(links, {}, &Adjacent::peer);
    for (const Adjacent& link : links) {
      if (node < link.peer)
        batch.events.push_back({time, EventKind::Link, nodes().id(node), nodes().id(link.peer), link.now});
    }
  }
  appendRows(time, *arena, batch.events);
  return batch;
}

void FullState::appendRows(Time time, Arena& arena, std::vector<Event>& events) const {
  std::vector<const Table*> tables;
  for (const Table& table : state_.tables().all()) {
    if (table.size() > 0) tables.push_back(&table);
  }
  // The order in which they first came is lost in a state that began with a snapshot.
  std::ranges::sort(tables, {}, &Table::name);
  for (const Table* table : tables) {
    for (std::size_t index = 0; index < nodes().count(); ++index) {
      for (const Row* row : table->of(static_cast<Node>(index))) {
        events.push_back({.time = time,
                          .kind = EventKind::Put,
                          .node = nodes().id(row->node),
                          .name = table->name(),
                          .fields = copyAsFields(row->fields, arena),
                          .id = row->key->copyTo(arena)});
      }
    }
  }
}

}  // namespace termos
