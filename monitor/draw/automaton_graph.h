#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "plan/automaton.h"

namespace termos {

/// The engine's automaton as a reader wants it: only the moves that a run can make, and with the steps that decide
/// nothing, such as entering a fragment, folded into the transition before them.
class AutomatonGraph {
 public:
  static constexpr std::size_t kDefaultStateLimit = 60;

  struct Node {
    const AutomatonState* state = nullptr;
    bool complete = true;  ///< All of its transitions are in the graph.
  };
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    const Step* step = nullptr;
    std::uint32_t operand = 0;
    std::string label;
    std::vector<std::string> then;  ///< The fragments that it enters and the timers that it sets.
  };
  /// An edge that a run took.
  struct Hop {
    std::size_t edge = 0;
    Time time = 0;
    std::optional<std::size_t> taken;  ///< Its place in Witness::taken.
  };
  struct Path {
    std::vector<Hop> hops;
    std::size_t end = 0;
  };

  /// Explores breadth first from node 0, the initial state.
  explicit AutomatonGraph(const Scenario& scenario, std::size_t stateLimit = kDefaultStateLimit);

  /// The way that a verdict with a witness went. What the graph lacks of it is added.
  Path follow(const Verdict& verdict);

  const Scenario& scenario() const { return scenario_; }
  const Steps& steps() const { return automaton_.steps(); }
  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<Edge>& edges() const { return edges_; }
  /// What is entered before the initial state.
  const std::vector<std::string>& opening() const { return opening_; }
  bool complete() const;

 private:
  const AutomatonState& skipFormalities(const AutomatonState& state, std::vector<std::string>& notes);
  /// Empty if it leads to a new node, and there are `stateLimit` already.
  std::optional<std::size_t> edgeOf(std::size_t from, const Step& step, std::uint32_t operand, std::size_t stateLimit);

  const Scenario& scenario_;
  Symbols symbols_;
  Automaton automaton_;
  std::vector<std::string> opening_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::map<const AutomatonState*, std::size_t> nodeNumbers_;
  std::map<std::tuple<std::size_t, StepId, std::uint32_t>, std::size_t> edgeNumbers_;
};

}  // namespace termos
