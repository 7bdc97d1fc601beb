#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "lab/hub/machine.h"
#include "lab/schedule/schedule.h"

namespace termos::lab {

struct Node {
  std::string id;
  Number number = 0;
  std::optional<Recipe> recipe;  ///< From when the schedule has introduced it.
  bool present = false;          ///< As the source of links has it, whatever the faults.
  bool killed = false;
  bool paused = false;
  NamedValues attributes;
  std::optional<Position> position;
  std::set<Number> links;            ///< As the schedule has them, whatever the faults.
  std::set<Number> unheardBy;        ///< The peers to which its link is one-way, the other way.
  std::set<Number> working;          ///< Its links that work both ways, which are those that are published.
  std::unique_ptr<Machine> machine;  ///< While it is present and not killed.
  Time switchedOn = 0;
  std::optional<std::string> setupStep;  ///< The one that had not ended when it was last switched off.
  Duration timeInSetup = 0;              ///< Over all its starts since its setup last ended.
};

/// The nodes and links as they are now. It switches nodes on and off, and publishes what changes.
class Network {
 public:
  /// Throws Error if a program of the schedule's nodes can't run.
  Network(Workshop& workshop, const Schedule& schedule);

  /// Builds the nodes that these changes bring at time 0, so that they all start at once. Throws Error.
  void prepare(const std::vector<Change>& changes);

  /// One that is no fault.
  void apply(const Change& change);
  void setKilled(Node& node, bool killed);
  void setPaused(Node& node, bool paused);
  void setUnheard(Node& node, Node& peer, bool unheard);

  /// At the end of the run. Throws Untrusted if no node has run, or one is stuck in its setup.
  void finish(Time end);
  /// The ids of the nodes that the schedule has introduced.
  Words introduced() const;

  /// A node that is not known yet is made, and is absent.
  Node& node(const std::string& id);
  Node& node(Number number) { return nodes_.at(number); }
  const std::map<Number, Node>& nodes() const { return nodes_; }
  /// Whether a frame would get from the one to the other now.
  bool carries(const Node& sender, const Node& receiver) const;
  bool areConnected(Number one, Number other);

 private:
  void cast(Node& node, const NamedValues& attributes);
  void switchAsDue(Node& node);
  void takeStock(Node& node);
  void publishNode(const Node& node, const NamedValues& attributes, bool withPosition);
  void publishLink(Node& node, Node& peer);

  Workshop& workshop_;
  Numbering numbering_;
  std::map<Number, Node> nodes_;
  std::size_t castNodes_ = 0;
  std::map<Number, std::unique_ptr<Machine>> prepared_;
  std::map<Number, Number> parts_;  ///< For each node that was asked of since links last changed, one of its part.
};

}  // namespace termos::lab
