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

ChangeWatch::ChangeWatch(const Reads& reads, const World& world) : world_(world), readsLinks_(reads.links) {
  bool readsPosition = reads.distances;
  for (const NameId attribute : reads.attributes) {
    const Nodes::AttributeMask bit = world.nodes.bitOf(attribute);
    attributes_ |= bit;
    readsPosition = readsPosition || bit == 0;  // x, y and z have no bit.
  }
  if (readsPosition) changes_ |= Nodes::kPosition;
}

void ChangeWatch::note(Node read, Reader reader, IsLive isLive) {
  constexpr std::size_t kWorthTidying = 32;
  auto& [readers, tidied] = notes_[read];
  if (!readers.empty() && readers.back() == reader) return;
  if (readers.size() >= 2 * tidied + kWorthTidying) {
    sortAndDropRepeats(readers);
    readers.erase(std::remove_if(readers.begin(), readers.end(), [&](Reader old) { return !isLive(old); }),
                  readers.end());
    tidied = readers.size();
  }
  readers.push_back(reader);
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
  if (readsLinks_) addLinkEnds();
  const bool anyNewNode = std::exchange(knownNodes_, nodes.count()) < nodes.count();
  if (notes_.empty()) return;
  if (anyNewNode) callUp(Node::None);
  for (const Node node : changed_) callUp(node);
  sortAndDropRepeats(readers_);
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

void ChangeWatch::callUp(Node node) {
  const auto entry = notes_.find(node);
  if (entry == notes_.end()) return;
  readers_.insert(readers_.end(), entry->second.readers.begin(), entry->second.readers.end());
  notes_.erase(entry);
}

}  // namespace termos
