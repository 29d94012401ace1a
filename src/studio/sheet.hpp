// A painting as the studio edits it: a byte a pixel. It travels, and is kept, as runs.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/grid.hpp"

namespace thalweg::studio {

/// Never changed once it is shared, so that the preview and the saved state can each hold their own.
using Sheet = std::shared_ptr<const Grid<std::uint8_t>>;

Sheet share(Grid<std::uint8_t> pixels);

/// A null sheet equals only another.
bool same_pixels(const Sheet& a, const Sheet& b);

/// For each run, its byte and then its length as a varint. A run may go on into the next row.
std::string pack_runs(const Grid<std::uint8_t>& pixels);

// These throw InputError unless the runs fit exactly, with bytes under `limit`.
void unpack_runs(std::string_view runs, int limit, Grid<std::uint8_t>& pixels);
/// Any number of rectangles: x, y, width and height as varints, and then the runs.
void unpack_rectangles(std::string_view runs, int limit, Grid<std::uint8_t>& pixels);

}  // namespace thalweg::studio
