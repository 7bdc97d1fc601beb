#include "automata/prefetcher.h"

#include "core/prefetch.h"

namespace termos {

bool Prefetcher::isNeeded() const {
  constexpr std::size_t kMany = 4096;
  return store_.size() > kMany || store_.graphSeq().world().nodes.presentCount() > kMany;
}

void Prefetcher::expect(std::span<const Event> events) {
  const Nodes& nodes = store_.graphSeq().world().nodes;
  nodes_.clear();
  keys_.clear();
  for (const Event& event : events) {
    const bool concernsShard = isStepEvent(event.kind) ? !router_.earsFor(event).empty() : event.peer != NodeId::None;
    if (!concernsShard) continue;
    const Arrival arrival{event, nodes.find(event.node), nodes.find(event.peer)};
    for (const Node node : {arrival.node, arrival.peer}) {
      if (node != Node::None) nodes_.push_back(node);
    }
    if (!isStepEvent(event.kind)) continue;
    for (const Router::Ear& ear : router_.earsFor(event))
      store_.index().addKeys(*ear.subject, *ear.listener, arrival, keys_);
  }
  fetchNodes();
  fetchRuns();
}

void Prefetcher::fetchNodes() {
  const GraphSeq& graphSeq = store_.graphSeq();
  const Links* links = graphSeq.world().links;
  for (const Node node : nodes_) {
    if (links != nullptr && links->lists(node)) prefetch(links->of(node).data(), links->of(node).size());
    const std::span<const MatchesByNode::Entry> matches = graphSeq.matchesAt(node);
    prefetch(matches.data(), matches.size() + 1);
  }
}

void Prefetcher::fetchRuns() {
  const Waiters& waiters = store_.index().waiters();
  for (const std::uint64_t key : keys_) prefetch(waiters.firstBeside(key));
  runs_.clear();
  for (const std::uint64_t key : keys_) {
    const Waiter* waiter = waiters.firstBeside(key);
    if (waiter != nullptr && waiter->key == key) prefetch(runs_.emplace_back(waiter->run));
  }
  for (const Run* run : runs_) {
    prefetch(run->match);
    prefetch(run->holding);
    prefetch(run->variables.data(), run->variables.size());
    prefetch(run->labels.data(), run->labels.size());
    prefetch(run->registers.data(), run->registers.size());
    prefetch(run->trail.data(), run->trail.size() + 1);
    prefetch(run->copies.data(), run->copies.size());
  }
  for (const Run* run : runs_) {
    if (!run->copies.empty()) prefetch(&*run->copies.front(), 2);
  }
}

}  // namespace termos
