#include "checker/embeddings.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/vf2_sub_graph_iso.hpp>

namespace termos::reference {
namespace {

using Graph = boost::adjacency_list<boost::setS, boost::vecS, boost::undirectedS>;

Graph makeGraph(const std::vector<std::string>& vertices, const std::vector<RolePair>& edges) {
  const auto number = [&](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(vertices, name) - vertices.begin());
  };
  Graph graph(vertices.size());
  for (const auto& [from, to] : edges) boost::add_edge(number(from), number(to), graph);
  return graph;
}

}  // namespace

std::vector<Cast> findEmbeddings(const std::vector<std::string>& roles, const std::vector<RolePair>& links,
                                 const Topology& topology) {
  std::vector<std::string> nodes;
  std::vector<RolePair> edges;
  for (const auto& [id, node] : topology) {
    nodes.push_back(id);
    for (const auto& [other, label] : node.links) edges.emplace_back(id, other);
  }
  std::vector<Cast> casts;
  const auto found = [&](const auto& nodeOfRole, const auto& /*roleOfNode*/) {
    Cast& cast = casts.emplace_back();
    for (std::size_t role = 0; role < roles.size(); ++role) cast[roles[role]] = nodes[boost::get(nodeOfRole, role)];
    return true;
  };
  // A monomorphism, since a pair that the configuration does not mention is free.
  boost::vf2_subgraph_mono(makeGraph(roles, links), makeGraph(nodes, edges), found);
  return casts;
}

bool connects(const std::vector<std::string>& roles, const std::vector<RolePair>& links) {
  std::vector<int> components(roles.size());
  return boost::connected_components(makeGraph(roles, links), components.data()) == 1;
}

}  // namespace termos::reference
