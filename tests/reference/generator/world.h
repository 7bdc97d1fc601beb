#pragma once

#include <string>
#include <vector>

#include "checker/trace.h"
#include "generator/random.h"

namespace termos::reference {

/// The nodes of one trace, and random events among them, without times.
class World {
 public:
  /// Now and then it is a crowd, as far as the reference can enumerate that many `roles`.
  World(Random& random, std::size_t roles, bool withTables);

  const std::vector<std::string>& nodes() const { return nodes_; }

  /// Of a field or attribute of the vocabulary; seldom one of an odd kind.
  Value value(const std::string& name);
  /// On a grid on which many distances equal a range exactly.
  Point point();
  std::string label();

  Event message(Event::Kind kind, const std::string& node, const std::string& name);
  Event receiveOf(const Event& send, const std::string& node);
  Event arrival(const std::string& node);

  Event put(const std::string& node, const std::string& table, const Value& key);
  /// A key of `cache`, or else of a table that is keyed by node.
  Value key(const std::string& table);

  /// Events that belong in one instant.
  std::vector<Event> topologyNoise();
  std::vector<Event> messageNoise();
  std::vector<Event> tableNoise();
  /// Routes to one node along a chain of others, mostly linked. Now and then the chain bends back into a loop.
  std::vector<Event> routes();

  bool hasTables() const { return withTables_; }

 private:
  Values values(std::initializer_list<const char*> names);

  Random& random_;
  std::vector<std::string> nodes_;
  int flawChance_;  ///< That a value is missing or odd, in percent.
  bool withTables_;
};

}  // namespace termos::reference
