#include "inspect/survey.h"

#include <algorithm>

namespace termos {
namespace {

void mark(std::vector<bool>& nodes, NodeId node) {
  if (node == NodeId::None) return;
  if (indexOf(node) >= nodes.size()) nodes.resize(indexOf(node) + 1);
  nodes[indexOf(node)] = true;
}

}  // namespace

void FieldSurvey::add(Value value, Arena& arena) {
  ++count;
  ++kinds[indexOf(value.kind())];
  if (value.kind() == Value::Kind::Set) {
    fewestMembers = std::min(fewestMembers, value.asSet().size());
    mostMembers = std::max(mostMembers, value.asSet().size());
    return;
  }
  if (value.isNumber()) {
    if (least.isMissing() || value < least) least = value;
    if (greatest.isMissing() || value > greatest) greatest = value;
    // Only its range is shown by now, and most of a large trace's values end here.
    if (hasMore) return;
  }
  if (const auto known = distinct.find(value); known != distinct.end()) {
    ++known->second;
  } else if (distinct.size() < kMostDistinct) {
    distinct.emplace(value.copyTo(arena), 1);
  } else {
    hasMore = true;
  }
}

void Survey::add(const Batch& batch) {
  if (!first && !batch.events.empty()) first = batch.events.front().time;
  if (batch.promise != kBeforeAll) last = batch.promise;
  events += batch.events.size();
  for (const Event& event : batch.events) add(event);
}

std::vector<Value> Survey::nodes() const {
  std::vector<Value> ids;
  for (std::size_t node = 0; node < isNode_.size(); ++node) {
    if (isNode_[node]) ids.push_back(symbols_.node(static_cast<NodeId>(node)));
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

Topic& Survey::count(Topic::Kind kind, NameId name, const Event& event) {
  Topic& topic = topics[{kind, name}];
  ++topic.events[indexOf(event.kind)];
  topic.first = std::min(topic.first, event.time);
  topic.last = event.time;
  mark(topic.atNode, event.node);
  if (kind == Topic::Kind::Links) mark(topic.atNode, event.peer);
  return topic;
}

void Survey::addFields(Topic& topic, const Event& event) {
  for (const Field& field : event.fields) topic.fields[field.name].add(field.value, arena_);
}

void Survey::add(const Event& event) {
  using Kind = Topic::Kind;
  using Part = Topic::Part;
  mark(isNode_, event.node);
  mark(isNode_, event.peer);
  const auto addPart = [&](Topic& topic, Part part, Value value) { topic.parts[indexOf(part)].add(value, arena_); };
  if (event.kind == EventKind::Position) {
    Topic& topic = count(Kind::Positions, NameId::None, event);
    addPart(topic, Part::X, Value::real(event.position.x));
    addPart(topic, Part::Y, Value::real(event.position.y));
    addPart(topic, Part::Z, Value::real(event.position.z));
  }
  if (event.kind == EventKind::Node || (event.kind == EventKind::Position && !event.fields.empty())) {
    addFields(count(Kind::Attributes, NameId::None, event), event);
  } else if (event.kind == EventKind::Leave) {
    count(Kind::Leaves, NameId::None, event);
  } else if (event.kind == EventKind::Link || event.kind == EventKind::Unlink) {
    Topic& topic = count(Kind::Links, NameId::None, event);
    if (event.kind == EventKind::Link) addPart(topic, Part::Label, Value::text(symbols_.name(event.name)));
  } else if (changesRow(event.kind)) {
    Topic& topic = count(Kind::Table, event.name, event);
    addPart(topic, Part::Key, event.id);
    addFields(topic, event);
  } else if (isStepEvent(event.kind)) {
    Topic& topic = count(event.kind == EventKind::Action ? Kind::Action : Kind::Message, event.name, event);
    if (event.peer != NodeId::None) addPart(topic, Part::Peer, symbols_.node(event.peer));
    if (!event.id.isMissing()) addPart(topic, Part::Id, event.id);
    addFields(topic, event);
  }
}

}  // namespace termos
