#include "state/state.h"

#include <algorithm>
#include <limits>

namespace termos {
namespace {

/// The largest square whose rounded root is at most `metres`, or a negative number if there is none.
double largestSquareWithin(double metres) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  if (!(metres >= 0)) return -1;
  double square = std::min(metres * metres, kLargest);
  while (std::sqrt(square) > metres) square = std::nextafter(square, 0.0);
  while (square < kLargest && std::sqrt(std::nextafter(square, kLargest)) <= metres) {
    square = std::nextafter(square, kLargest);
  }
  return square;
}

}  // namespace

State::View& State::viewOf(const std::vector<SquaredRange>& reaches) {
  const auto known = std::ranges::find(views_, reaches, &View::reaches);
  return known != views_.end() ? *known : views_.emplace_back(View{reaches, std::vector<bool>(reaches.size())});
}

// A pair's label is that of the shortest range that fits. So to tell whether it has a given label takes that range
// and the one below it, and to tell whether it has any takes only the longest.
Links& State::linksFor(std::span<const LabelledRange> ranges, const LinkUse& use) {
  if (ranges.empty()) return *(ofEvents_ = &viewOf({}).links);
  std::vector<bool> needed(ranges.size(), use.whichLabel);
  if (use.anyLabel) needed.back() = true;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (std::ranges::count(use.labels, ranges[i].label) == 0) continue;
    needed[i] = true;
    if (i > 0) needed[i - 1] = true;
  }
  while (!needed.empty() && !needed.back()) needed.pop_back();
  if (needed.empty()) return linksWithin(-1);

  std::vector<SquaredRange> reaches;
  for (const auto& [label, metres] : ranges.first(needed.size())) reaches.push_back({metres * metres, label});
  View& view = viewOf(reaches);
  for (std::size_t i = 0; i < needed.size(); ++i) view.needed[i] = view.needed[i] || needed[i];
  return view.links;
}

Links& State::linksWithin(double metres) {
  const double square = largestSquareWithin(metres);
  View& view = viewOf({{square, NameId{0}}});
  view.needed.front() = square >= 0;
  return view.links;
}

void State::mirror(const Links& links, NameId table) {
  Table& rows = tables_.keep(table);
  if (!std::exchange(rows.mirrorsLinks, true)) mirrors_.push_back({&links, &rows, symbols_->internName("label")});
}

void State::refresh(const Mirror& mirror) {
  for (const LinkChange& change : mirror.links->changes()) {
    for (const auto& [node, peer] : {std::pair(change.a, change.b), std::pair(change.b, change.a)}) {
      if (change.now == NameId::None) {
        mirror.table->erase(node, nodes_.idValue(peer));
      } else {
        const Field label{mirror.labelField, Value::text(symbols_->name(change.now))};
        mirror.table->put(node, nodes_.idValue(peer), {&label, 1});
      }
    }
  }
}

void State::start() {
  started_ = true;
  std::vector<RangedLinks> clients;
  for (View& view : views_) {
    RangedLinks client{.links = &view.links};
    for (std::size_t i = 0; i < view.reaches.size(); ++i) {
      if (view.needed[i]) client.reaches.push_back(view.reaches[i]);
    }
    if (!client.reaches.empty()) clients.push_back(std::move(client));
  }
  if (!clients.empty()) proximity_.emplace(clients);
}

void State::applyToRow(const Event& event) {
  const Node node = event.kind == EventKind::Put ? nodes_.appear(event.node) : nodes_.find(event.node);
  Table* table = tables_.writable(event.name);
  if (table == nullptr) return;
  event.kind == EventKind::Put ? table->put(node, event.id, event.fields) : table->erase(node, event.id);
}

void State::applyOne(const Event& event) {
  if (changesRow(event.kind)) return applyToRow(event);
  if (event.kind == EventKind::Position || event.kind == EventKind::Node) {
    const Node node = nodes_.appear(event.node);
    if (event.kind == EventKind::Position) nodes_.move(node, event.position);
    nodes_.setAttributes(node, event.fields);
    return;
  }
  const bool links = event.kind == EventKind::Link;
  const Node node = links ? nodes_.appear(event.node) : nodes_.find(event.node);
  const Node peer = links ? nodes_.appear(event.peer) : nodes_.find(event.peer);
  if (node == Node::None || !nodes_.isPresent(node)) return;
  if (ofEvents_ != nullptr) ofEvents_->grow(nodes_.count());
  if (event.kind == EventKind::Leave) {
    nodes_.leave(node);
    tables_.eraseAllOf(node);
    if (ofEvents_ != nullptr) ofEvents_->dropAllOf(node);
  } else if (ofEvents_ != nullptr && peer != Node::None) {
    ofEvents_->set(node, peer, links ? event.name : NameId::None);
  }
}

Delta State::apply(std::span<const Event> instant, absl::FunctionRef<void(const Event&)> announce) {
  if (!started_) start();
  const auto isAtStranger = [&](const Event& event) {
    return isStepEvent(event.kind) && nodes_.find(event.node) == Node::None;
  };
  bool strangers = false;
  for (const Event& event : instant) {
    if (changesTopology(event.kind)) {
      if (event.peer != NodeId::None) announce(event);
      applyOne(event);
    } else if (isAtStranger(event)) {
      strangers = true;
    }
  }
  // Only a node that was never present appears by a send, receive or action, and only after all the other changes.
  if (strangers) {
    for (const Event& event : instant) {
      if (isAtStranger(event)) nodes_.appear(event.node);
    }
  }

  changedLinks_.clear();
  if (!nodes_.changed().empty()) {
    for (View& view : views_) view.links.grow(nodes_.count());
    if (proximity_) proximity_->update(nodes_);
    for (const View& view : views_) {
      if (!view.links.changes().empty()) changedLinks_.push_back(&view.links);
    }
  } else if (ofEvents_ != nullptr && !ofEvents_->changes().empty()) {
    changedLinks_.push_back(ofEvents_);
  }
  for (const Mirror& mirror : mirrors_) refresh(mirror);
  return {nodes_.changed(), changedLinks_, tables_.changeCount()};
}

void State::commit(Time time) {
  for (View& view : views_) view.links.commit(time, nodes_);
  tables_.commit();
  nodes_.commit();
}

}  // namespace termos
