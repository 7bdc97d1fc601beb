#include "traces/mapping/renaming.h"

#include <algorithm>

namespace termos {
namespace {

class RenamedSource final : public EventSource {
 public:
  RenamedSource(std::unique_ptr<EventSource> source, Renamer renamer)
      : source_(std::move(source)), renamer_(std::move(renamer)) {}

  bool next(Batch& batch) override {
    if (!source_->next(batch)) return false;
    renamer_.apply(batch);
    return true;
  }

  Ending ending() const override {
    Ending ending = source_->ending();
    renamer_.remarkOn(ending);
    return ending;
  }

  std::optional<double> progress() const override { return source_->progress(); }

 private:
  std::unique_ptr<EventSource> source_;
  Renamer renamer_;
};

}  // namespace

Renamer::Renamer(const Mapping& mapping, Symbols& symbols) : symbols_(symbols), file_(mapping.files.front()) {
  const Renames& renames = mapping.renames;
  for (const auto& [old, name] : renames.names) names_[symbols.internName(old)] = symbols.internName(name);
  for (const auto& [old, name] : renames.fields) {
    const NameId message = old.first.empty() ? NameId::None : symbols.internName(old.first);
    fields_[{message, symbols.internName(old.second)}] = symbols.internName(name);
  }
  // A mapping with a format names the nodes as it reads.
  if (mapping.format != Mapping::Format::None) return;
  for (const auto& [old, id] : mapping.nodes.table) {
    nodes_[symbols.node(symbols.internNode(Value::text(old)))] = symbols.internNode(Value::text(id));
  }
  for (const std::string& name : renames.nodeFields) nodeFields_.insert(symbols.internName(name));
}

void Renamer::apply(Batch& batch) {
  if (batch.events.empty()) return;
  const auto arena = std::make_shared<Arena>();
  for (Event& event : batch.events) {
    if (event.kind != EventKind::Tick) rename(event, *arena);
  }
  // Two addresses may have become one node.
  std::erase_if(batch.events, [](const Event& event) {
    return (event.kind == EventKind::Link || event.kind == EventKind::Unlink) && event.node == event.peer;
  });
  batch.storage.push_back(arena);
}

void Renamer::remarkOn(Ending& ending) const {
  if (used_ || (names_.empty() && fields_.empty())) return;
  ending.warnings.emplace_back(remark::TraceFlaw{file_, "the input had none of the names that it renames"});
}

void Renamer::rename(Event& event, Arena& arena) {
  event.node = renamed(event.node);
  event.peer = renamed(event.peer);
  renameFields(event, arena);
  const NameId old = event.name;
  if (const auto name = names_.find(old); name != names_.end()) {
    event.name = name->second;
    used_ = true;
  }
  if (changesRow(event.kind))
    event.id = renamed(event.id, nodeFields_.contains(old) || nodeFields_.contains(event.name), arena);
}

void Renamer::renameFields(Event& event, Arena& arena) {
  if (event.fields.empty() || (fields_.empty() && nodes_.empty())) return;
  const auto message = names_.find(event.name);
  const std::span<Field> fields = arena.allocate<Field>(event.fields.size());
  std::size_t count = 0;
  for (const Field& old : event.fields) {
    auto rule = fields_.find({event.name, old.name});
    if (rule == fields_.end() && message != names_.end()) rule = fields_.find({message->second, old.name});
    if (rule == fields_.end()) rule = fields_.find({NameId::None, old.name});
    const bool isRenamed = rule != fields_.end();
    used_ = used_ || isRenamed;
    const NameId name = isRenamed ? rule->second : old.name;
    const Field field{name, renamed(old.value, nodeFields_.contains(old.name) || nodeFields_.contains(name), arena)};
    // A field that is given a name takes the place of one that has it already.
    const auto taken = std::ranges::find(fields.first(count), name, &Field::name);
    if (taken == fields.first(count).end()) {
      fields[count++] = field;
    } else if (isRenamed) {
      *taken = field;
    }
  }
  event.fields = fields.first(count);
}

NodeId Renamer::renamed(NodeId node) {
  if (node == NodeId::None || nodes_.empty()) return node;
  const auto found = nodes_.find(symbols_.node(node));
  return found == nodes_.end() ? node : found->second;
}

Value Renamer::renamed(Value value, bool isNode, Arena& arena) {
  if (nodes_.empty()) return value;
  if (value.kind() == Value::Kind::Set) {
    const std::span<Value> members = arena.allocate<Value>(value.asSet().size());
    std::ranges::transform(value.asSet(), members.begin(),
                           [&](Value member) { return renamed(member, isNode, arena); });
    return Value::set(members);
  }
  const auto found = isNode || value.kind() == Value::Kind::Text ? nodes_.find(value) : nodes_.end();
  return found == nodes_.end() ? value : symbols_.node(found->second);
}

std::unique_ptr<EventSource> renamed(std::unique_ptr<EventSource> source, const Mapping& mapping, Symbols& symbols) {
  Renamer renamer(mapping, symbols);
  if (renamer.isIdle()) return source;
  return std::make_unique<RenamedSource>(std::move(source), std::move(renamer));
}

}  // namespace termos
