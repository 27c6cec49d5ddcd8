#include "linalg/min_cut.h"

#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/range/iterator_range.hpp>

#include "core/numeric.h"

namespace patchlex {

// Members lie on the source's side. −r·[a]·[b] = −r·[a] + r·[a]·[not b], which is an arc a → b.
std::vector<bool> CheapestSubset(std::span<const float> costs, std::span<const Bond> bonds) {
  struct Arc {
    int id;  // Arcs 2i and 2i + 1 are each other's reverse.
    double capacity;
    double residual = 0;
  };
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc>;
  const int source = Size(costs);
  const int sink = source + 1;

  std::vector<std::pair<int, int>> ends;
  std::vector<Arc> arcs;
  const auto connect = [&](int from, int to, double capacity) {
    ends.insert(ends.end(), {{from, to}, {to, from}});
    arcs.insert(arcs.end(), {{Size(arcs), capacity}, {Size(arcs) + 1, 0}});
  };
  std::vector<double> net_costs(costs.begin(), costs.end());
  for (const Bond& bond : bonds) {
    net_costs[bond.first] -= bond.reward;
    connect(bond.first, bond.second, bond.reward);
  }
  for (int i = 0; i < source; ++i) {
    if (net_costs[i] < 0) connect(source, i, -net_costs[i]);
    if (net_costs[i] > 0) connect(i, sink, net_costs[i]);
  }

  Graph graph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), arcs.begin(),
              sink + 1);
  std::vector<Graph::edge_descriptor> opposite_of(arcs.size());
  for (const auto edge : boost::make_iterator_range(edges(graph))) {
    opposite_of[graph[edge].id ^ 1] = edge;
  }
  std::vector<boost::default_color_type> sides(sink + 1);
  const auto index = get(boost::vertex_index, graph);
  boost::boykov_kolmogorov_max_flow(
      graph, get(&Arc::capacity, graph), get(&Arc::residual, graph),
      boost::make_iterator_property_map(opposite_of.begin(), get(&Arc::id, graph)),
      boost::make_iterator_property_map(sides.begin(), index), index, source, sink);

  std::vector<bool> members(source);
  for (int i = 0; i < source; ++i) members[i] = sides[i] == boost::black_color;
  return members;
}

}  // namespace patchlex
