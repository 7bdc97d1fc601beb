#include "evaluation/change_watch.h"

#include <algorithm>

namespace termos {
namespace {

template <typename List>
void sortAndDropRepeats(List& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace

ChangeWatch::ChangeWatch(const Reads& reads, const World& world) : world_(world), reads_(reads) {
  bool readsPosition = reads.distances;
  for (const NameId attribute : reads.attributes) {
    const Nodes::AttributeMask bit = world.nodes.bitOf(attribute);
    attributes_ |= bit;
    readsPosition = readsPosition || bit == 0;  // x, y and z have no bit.
  }
  if (readsPosition) changes_ |= Nodes::kPosition;
}

void ChangeWatch::tidy(Notes& notes, IsLive isLive) {
  auto& [readers, tidied] = notes;
  readers.erase(std::remove_if(readers.begin(), readers.end(), [&](Reader old) { return !isLive(old); }),
                readers.end());
  sortAndDropRepeats(readers);
  tidied = readers.size();
}

void ChangeWatch::note(Cell read, Reader reader, IsLive isLive) {
  constexpr std::size_t kWorthTidying = 32;
  constexpr std::size_t kWorthASweep = 16'384;
  if (notes_.size() > sweepAt_) {
    for (auto& [cell, notes] : notes_) tidy(notes, isLive);
    absl::erase_if(notes_, [](const auto& entry) { return entry.second.readers.empty(); });
    sweepAt_ = 2 * notes_.size() + kWorthASweep;
  }
  Notes& notes = notes_[read];
  if (!notes.readers.empty() && notes.readers.back() == reader) return;
  if (notes.readers.size() >= 2 * notes.tidied + kWorthTidying) tidy(notes, isLive);
  notes.readers.push_back(reader);
}

void ChangeWatch::refresh() {
  const Nodes& nodes = world_.nodes;
  changed_.clear();
  readers_.clear();
  for (const Node node : nodes.changed()) {
    if ((nodes.changes(node) & changes_) != 0 || (nodes.changedAttributes(node) & attributes_) != 0) {
      changed_.push_back(node);
    }
  }
  if (reads_.links) addLinkEnds();
  const bool anyNewNode = std::exchange(knownNodes_, nodes.count()) < nodes.count();
  if (notes_.empty()) return;
  if (anyNewNode) callUp(cell::ofNode(Node::None));
  for (const Node node : changed_) callUp(cell::ofNode(node));
  if (reads_.network()) callUpNetwork();
  sortAndDropRepeats(readers_);
}

void ChangeWatch::callUpNetwork() {
  const auto cameOrLeft = [&](Node node) { return (world_.nodes.changes(node) & Nodes::kPresence) != 0; };
  if (reads_.presence && std::ranges::any_of(changed_, cameOrLeft)) callUp(cell::ofAllNodes());
  if (reads_.paths) {
    for (const Cell cell : world_.paths->changed()) callUp(cell);
  }
  for (const NameId table : reads_.tables) {
    for (const RowChange& change : world_.tables->find(table)->changes()) {
      if (!change.differsIn(reads_.rowFields)) continue;
      callUp(cell::ofRow(change.row->node, table, *change.row->key));
      if (change.existed != change.row->exists) callUp(cell::ofKeys(change.row->node, table));
    }
  }
}

void ChangeWatch::addLinkEnds() {
  listed_.resize(world_.nodes.count());
  for (const Node node : changed_) listed_[indexOf(node)] = true;
  for (const LinkChange& change : world_.links->changes()) {
    if ((change.before == NameId::None) == (change.now == NameId::None)) continue;
    for (const Node end : {change.a, change.b}) {
      if (!listed_[indexOf(end)]) changed_.push_back(end);
      listed_[indexOf(end)] = true;
    }
  }
  for (const Node node : changed_) listed_[indexOf(node)] = false;
}

void ChangeWatch::callUp(Cell cell) {
  const auto entry = notes_.find(cell);
  if (entry == notes_.end()) return;
  readers_.insert(readers_.end(), entry->second.readers.begin(), entry->second.readers.end());
  notes_.erase(entry);
}

}  // namespace termos
