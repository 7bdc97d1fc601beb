#include "engine/updates.h"

#include <algorithm>
#include <tuple>

namespace termos {

void Updates::addField(NameId name, Names& names) {
  if (std::ranges::count(fields_, name, &Known::name) > 0) return;
  fields_.push_back({name, names.attribute(symbols_.name(name))});
  state_.nodes().keepAttribute(fields_.back().stored);
}

std::vector<NameId> Updates::listenFor(const Listener& listener, std::span<const std::pair<Label, NameId>> fieldsRead,
                                       Names& names, Needs& needs) {
  if (!listener.awaitsUpdates()) return {};
  const std::string_view word = symbols_.name(listener.name);
  if (listener.kind == EventKind::RowUpdate) {
    keyField_ = names.word(kKeyField);
    needs.addTable(names.table(word), word == kLinkTable);
    if (std::ranges::count(tables_, listener.name, &Known::name) == 0)
      tables_.push_back({listener.name, names.table(word)});
    return {};
  }

  axes_ = {names.word("x"), names.word("y"), names.word("z")};
  const bool isPosition = word == "position";
  if (std::ranges::count(attributes_, listener.name, &Known::name) == 0) {
    attributes_.push_back({{listener.name, names.attribute(word)}, isPosition});
  }
  std::vector<NameId> carried{listener.name};
  if (isPosition) carried.assign(axes_.begin(), axes_.end());
  for (const Listener::Filter& filter : listener.filters) carried.push_back(filter.field);
  for (const auto& [label, field] : fieldsRead) {
    if (label == listener.label) carried.push_back(field);
  }
  for (const NameId field : carried) addField(field, names);
  return carried;
}

void Updates::add(Event event, Node node, std::span<const Field> fields) {
  const std::span<Field> copies = arena_.allocate<Field>(fields.size());
  std::ranges::transform(fields, copies.begin(), [&](const Field& field) {
    return Field{field.name, field.value.copyTo(arena_)};
  });
  event.node = state_.nodes().id(node);
  event.fields = copies;
  if (event.kind == EventKind::RowUpdate) event.id = copies.front().value;
  found_.push_back(&updates_.emplace_back(Update{event, node}));
}

void Updates::findAt(Node node, Attribute& attribute, Time now) {
  const Nodes& nodes = state_.nodes();
  bool differs = false;
  for (std::size_t part = 0; part < (attribute.isPosition ? axes_.size() : 1); ++part) {
    const Value value = nodes.attribute(node, attribute.isPosition ? axes_[part] : attribute.stored);
    OwnedValue& seen = attribute.seen[indexOf(node)][part];
    if (*seen == value) continue;
    seen = OwnedValue(value);
    differs = true;
  }
  if (!differs || !nodes.isPresent(node)) return;
  gathered_.clear();
  for (const auto& [name, stored] : fields_) {
    const Value value = nodes.attribute(node, stored);
    if (!value.isMissing()) gathered_.push_back({name, value});
  }
  add({.time = now, .kind = EventKind::Update, .name = attribute.name}, node, gathered_);
}

void Updates::find(Time now) {
  const Nodes& nodes = state_.nodes();
  for (Attribute& attribute : attributes_) {
    attribute.seen.resize(nodes.count());
    for (const Node node : nodes.changed()) findAt(node, attribute, now);
  }
  for (const auto& [name, stored] : tables_) {
    for (const RowChange& change : state_.tables().find(stored)->changes()) {
      const Row& row = *change.row;
      if (!nodes.isPresent(row.node) || !change.differs()) continue;
      gathered_.assign(1, {keyField_, *row.key});
      for (const auto& [field, value] : row.fields) gathered_.push_back({field, *value});
      add({.time = now, .kind = EventKind::RowUpdate, .name = name}, row.node, gathered_);
    }
  }
}

std::span<const Updates::Update* const> Updates::take() {
  taken_.clear();
  taken_.swap(found_);
  // An attribute's update has no id, and so comes before those of rows.
  std::ranges::sort(taken_, std::less<>(), [&](const Update* update) {
    const Event& event = update->event;
    return std::tuple(symbols_.node(event.node), Value::text(symbols_.name(event.name)), event.id);
  });
  return taken_;
}

void Updates::forget() {
  updates_.clear();
  arena_.reset();
}

}  // namespace termos
