#pragma once

// `path(a, d) includes a`, where `path` is a closure, asks whether `a` lies on a loop. Kept as ordinary answers, one
// new next hop would drop the answer of every node whose path led through it, and each would walk its path again.
//
// So for a condition of this shape the hops are kept instead: a graph whose edges are what the closure's body gave for
// each node. There is one graph for each choice of the other nodes and values that the body names, such as `d`. A
// change evaluates the body again only where it was read. A loop that comes or goes must pass through such a node, so
// one walk from there finds all the answers that it changes.
//
// An error in the body would spoil the answer of every node before it. This class gives up at the first one, and the
// answers are kept in the ordinary way from then on.

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <deque>
#include <optional>
#include <vector>

#include "evaluation/change_watch.h"
#include "graphseq/remembered.h"

namespace termos {

class Loops {
 public:
  static bool areAskedBy(const Atom& atom);

  /// Keeps the reference to `form`.
  Loops(const Atom& atom, const QuestionForm& form, const World& world);

  /// Adds the answers that the instant may have changed. Once it has given up, those are all that it ever gave.
  void refresh(Evaluator& evaluator, std::vector<Outdated>& outdated);
  /// Empty once it has given up.
  std::optional<bool> test(const Assignment& assignment, Evaluator& evaluator);
  bool gaveUp() const { return gaveUp_; }

 private:
  struct Graph;
  struct Vertex {
    Graph* graph = nullptr;
    absl::InlinedVector<Vertex*, 1> next;
    std::uint64_t visit = 0;
    Node node = Node::None;
    std::uint32_t number = 0;
    std::optional<bool> onLoop;  ///< Empty unless it has been asked since it last may have changed.
  };
  struct Graph {
    Assignment assignment;  ///< Any node may be in the role `start_`.
    absl::flat_hash_map<Node, Vertex*> vertices;
    std::size_t onLoops = 0;  ///< Vertices whose `onLoop` is true.
  };

  Graph& graphFor(const Assignment& assignment);
  Vertex& vertexAt(Graph& graph, Node node);
  void findHops(Evaluator& evaluator);
  void findHopsOf(Vertex& vertex, Evaluator& evaluator);
  bool leadsBack(Vertex& start);
  void outdateAround(Vertex& changed, bool onLoop, std::vector<Outdated>& outdated);
  void outdate(Vertex& vertex, std::vector<Outdated>& outdated);
  void forgetAll(std::vector<Outdated>& outdated);

  const Atom& atom_;
  const QuestionForm& form_;
  const Formula& closure_;
  Role start_;
  bool wantsLoop_;  ///< It says `includes`, not `excludes`.
  const Nodes& nodes_;
  ChangeWatch watch_;
  std::deque<Graph> graphs_;
  absl::flat_hash_map<Question, Graph*, ValuesHash> graphOf_;
  std::deque<Vertex> vertices_;
  std::uint64_t firstReader_ = 0;  ///< A vertex's reader is this plus its number. Lower ones are of forgotten vertices.
  Purges purges_;
  bool gaveUp_ = false;

  Question asked_;
  std::vector<Vertex*> changed_;
  std::vector<Vertex*> unexplored_;  ///< Those whose `next` is still to be found.
  std::vector<Vertex*> reached_;     ///< By the latest leadsBack.
  std::uint64_t visit_ = 0;
};

}  // namespace termos
