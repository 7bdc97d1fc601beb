#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "state/links.h"
#include "state/nodes.h"
#include "state/proximity.h"

namespace termos {

/// The one copy of the nodes, and of the links as each set of ranges sees them, that all scenarios share.
/// Between apply and commit it shows both what an instant found and what it made of it.
class Topology {
 public:
  explicit Topology(Symbols& symbols) : nodes_(symbols) {}

  Nodes& nodes() { return nodes_; }
  const Nodes& nodes() const { return nodes_; }
  /// With no ranges, the links of `link` events. Links that nobody asks for are not computed.
  Links& linksFor(const std::vector<LabelledRange>& ranges);

  /// Applies an instant's topology events as one change, and says whether anything may have changed.
  bool apply(std::span<const Event> instant);
  void commit(Time time);

  template <typename Visit>
  void forEachLinkChange(Visit visit) const {
    for (const Layer& layer : layers_) {
      for (const LinkChange& change : layer.links.changes()) visit(change);
    }
  }

 private:
  struct Layer {
    std::vector<LabelledRange> ranges;
    Links links;
    std::optional<Proximity> proximity;
  };

  void applyOne(const Event& event);
  /// Prefetches the lists that the next link events will change.
  void anticipate(std::span<const Event> coming) const;

  Nodes nodes_;
  std::deque<Layer> layers_;
  Links* declared_ = nullptr;  ///< The layer of `link` events.
};

}  // namespace termos
