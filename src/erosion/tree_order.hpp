#pragma once

#include "erosion/flow_order.hpp"

namespace thalweg {

/// Called for every row before anything reads its links.
using PrepareRow = std::function<void(int y)>;

/// Lists in `cells`, which has the order's capacity, each cell that has a link, before its receiver.
void order_tree(const Context& ctx, const Domain& domain, const Grid<std::uint8_t>& links,
                const PrepareRow& prepare_row, FlowOrder& order, std::uint32_t* cells);

}  // namespace thalweg
