#include "graphseq/loops.h"

namespace termos {

bool Loops::areAskedBy(const Atom& atom) {
  using Kind = Expression::Kind;
  const Formula& formula = atom.formula;
  if (formula.kind != Kind::Apply) return false;
  if (formula.operation != Operation::Includes && formula.operation != Operation::Excludes) return false;
  const Formula& closure = formula.operands[0];
  const Formula& sought = formula.operands[1];
  if (closure.kind != Kind::Closure || sought.kind != Kind::RoleId) return false;
  const Formula& from = closure.operands[0];
  Reads body;
  body.add(closure.operands[1]);
  return from.kind == Kind::RoleId && from.index == sought.index && !contains(body.roles, sought.index);
}

Loops::Loops(const Atom& atom, const QuestionForm& form, const World& world)
    : atom_(atom),
      form_(form),
      closure_(atom.formula.operands[0]),
      start_(atom.formula.operands[1].index),
      wantsLoop_(atom.formula.operation == Operation::Includes),
      nodes_(world.nodes),
      watch_(atom.reads, world) {}

Loops::Graph& Loops::graphFor(const Assignment& assignment) {
  form_.write(assignment, asked_);
  asked_[form_.placeOf(start_)] = {};
  Graph*& graph = graphOf_[asked_];
  if (graph == nullptr) graph = &graphs_.emplace_back(Graph{assignment});
  return *graph;
}

Loops::Vertex& Loops::vertexAt(Graph& graph, Node node) {
  Vertex*& vertex = graph.vertices[node];
  if (vertex == nullptr) {
    const auto number = static_cast<std::uint32_t>(vertices_.size());
    vertex = &vertices_.emplace_back(Vertex{.graph = &graph, .node = node, .number = number});
    unexplored_.push_back(vertex);
  }
  return *vertex;
}

void Loops::findHops(Evaluator& evaluator) {
  while (!unexplored_.empty() && !gaveUp_) {
    Vertex& vertex = *unexplored_.back();
    unexplored_.pop_back();
    findHopsOf(vertex, evaluator);
  }
}

void Loops::findHopsOf(Vertex& vertex, Evaluator& evaluator) {
  const auto note = [&](Cell cell) {
    watch_.note(cell, firstReader_ + vertex.number, [this](ChangeWatch::Reader old) { return old >= firstReader_; });
  };
  vertex.next.clear();
  if (!nodes_.isPresent(vertex.node)) return note(cell::ofNode(vertex.node));

  const Assignment& assignment = vertex.graph->assignment;
  const Value onward = evaluator.onwardFrom(vertex.node, closure_, {assignment});
  if (onward.isMissing()) {
    gaveUp_ = true;
    return;
  }
  for (const Cell cell : evaluator.cellsRead()) note(cell);
  for (const Role role : rolesIn(atom_.reads.stateOf | atom_.reads.linksOf)) note(cell::ofNode(assignment.nodes[role]));
  for (const Value& id : membersOf(onward)) {
    const Node node = nodes_.find(id);
    node == Node::None ? note(cell::ofNode(node)) : vertex.next.push_back(&vertexAt(*vertex.graph, node));
  }
}

bool Loops::leadsBack(Vertex& start) {
  ++visit_;
  reached_.clear();
  const auto reach = [&](const Vertex& from) {
    for (Vertex* next : from.next) {
      if (std::exchange(next->visit, visit_) != visit_) reached_.push_back(next);
    }
  };
  reach(start);
  for (std::size_t i = 0; i < reached_.size(); ++i) reach(*reached_[i]);
  return start.visit == visit_;
}

std::optional<bool> Loops::test(const Assignment& assignment, Evaluator& evaluator) {
  if (gaveUp_) return std::nullopt;
  Vertex& vertex = vertexAt(graphFor(assignment), assignment.nodes[start_]);
  findHops(evaluator);
  if (gaveUp_) return std::nullopt;
  if (!vertex.onLoop) {
    vertex.onLoop = leadsBack(vertex);
    vertex.graph->onLoops += vertex.onLoop == true ? 1 : 0;
  }
  return vertex.onLoop == wantsLoop_;
}

void Loops::outdate(Vertex& vertex, std::vector<Outdated>& outdated) {
  Graph& graph = *vertex.graph;
  graph.assignment.nodes[start_] = vertex.node;
  Outdated& dropped = outdated.emplace_back();
  form_.write(graph.assignment, dropped.question);
  dropped.held = vertex.onLoop == wantsLoop_;
  graph.onLoops -= vertex.onLoop == true ? 1 : 0;
  vertex.onLoop.reset();
}

/// If `changed` lies on a loop, drops the answers around it that say `onLoop`.
void Loops::outdateAround(Vertex& changed, bool onLoop, std::vector<Outdated>& outdated) {
  if (!leadsBack(changed)) return;
  for (Vertex* vertex : reached_) {
    if (vertex->onLoop == onLoop) outdate(*vertex, outdated);
  }
}

void Loops::forgetAll(std::vector<Outdated>& outdated) {
  for (Vertex& vertex : vertices_) {
    if (vertex.onLoop) outdate(vertex, outdated);
  }
  firstReader_ += vertices_.size();
  vertices_.clear();
  graphs_.clear();
  graphOf_.clear();
}

void Loops::refresh(Evaluator& evaluator, std::vector<Outdated>& outdated) {
  watch_.refresh();
  if (gaveUp_ || purges_.isDue(vertices_.size())) return forgetAll(outdated);
  changed_.clear();
  for (const ChangeWatch::Reader reader : watch_.readers()) {
    if (reader >= firstReader_) changed_.push_back(&vertices_[reader - firstReader_]);
  }
  // The loops that may break are found in the old graph, and those that form in the new one.
  for (Vertex* vertex : changed_) {
    if (vertex->graph->onLoops > 0) outdateAround(*vertex, true, outdated);
  }
  unexplored_ = changed_;
  findHops(evaluator);
  if (gaveUp_) return forgetAll(outdated);
  for (Vertex* vertex : changed_) outdateAround(*vertex, false, outdated);
}

}  // namespace termos
