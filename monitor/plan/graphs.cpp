#include "plan/graphs.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>

namespace termos {

struct StepOrder::Graph {
  boost::adjacency_list<boost::setS, boost::vecS, boost::bidirectionalS> steps;
};

StepOrder::StepOrder() : graph_(std::make_unique<Graph>()) {}
StepOrder::StepOrder(StepOrder&& other) noexcept = default;
StepOrder& StepOrder::operator=(StepOrder&& other) noexcept = default;
StepOrder::~StepOrder() = default;

StepId StepOrder::addStep() { return static_cast<StepId>(boost::add_vertex(graph_->steps)); }

void StepOrder::addPrecedence(StepId earlier, StepId later) { boost::add_edge(earlier, later, graph_->steps); }

std::vector<StepId> StepOrder::enabledAfter(const std::vector<bool>& done) const {
  std::vector<StepId> enabled;
  for (const auto step : boost::make_iterator_range(boost::vertices(graph_->steps))) {
    if (done[step]) continue;
    const auto [first, last] = boost::in_edges(step, graph_->steps);
    if (std::all_of(first, last, [&](auto edge) { return done[boost::source(edge, graph_->steps)]; })) {
      enabled.push_back(static_cast<StepId>(step));
    }
  }
  return enabled;
}

std::vector<RoleSet> linkedGroups(std::size_t roleCount, std::span<const std::pair<Role, Role>> links) {
  const boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> graph(links.begin(), links.end(),
                                                                                  roleCount);
  std::vector<std::size_t> componentOf(roleCount);
  std::vector<RoleSet> components(boost::connected_components(graph, componentOf.data()));
  for (Role role = 0; role < roleCount; ++role) components[componentOf[role]] |= only(role);
  std::vector<RoleSet> groups(roleCount);
  for (Role role = 0; role < roleCount; ++role) groups[role] = components[componentOf[role]];
  return groups;
}

}  // namespace termos
