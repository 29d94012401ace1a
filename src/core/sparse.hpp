#pragma once

#include "core/grid.hpp"

namespace thalweg {

namespace detail {
void use_small_pages(void* memory, std::size_t bytes);
}  // namespace detail

/// A grid that will be written only here and there, as on land alone. An ordinary one lies on huge pages,
/// each dozens of rows long, so a few writes make all of it cost memory.
template <class T>
Grid<T> sparse_grid(const Frame& frame) {
    Grid<T> grid(frame);
    detail::use_small_pages(grid.data(), grid.size() * sizeof(T));
    return grid;
}

}  // namespace thalweg
