#pragma once

#include <cstddef>
#include <vector>

#include "draw/svg.h"

namespace termos {

/// A directed graph with round nodes and labelled edges.
struct GraphLayout {
  struct Node {
    double radius = 0;
    Point centre;
  };
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    Point labelSize;
    std::vector<Point> curve;  ///< As Svg::curve takes it. It stops short of `tip`.
    Point tip;
    Point labelCentre;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  Point size;
};

/// Fills in the places and the size, in layers from top to bottom, with Graphviz's dot. Throws Error.
void layOut(GraphLayout& layout);

}  // namespace termos
