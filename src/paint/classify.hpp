// From a painting's pixels to the classes of its legend. See docs/paintings.md.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "paint/legend.hpp"
#include "paint/swatches.hpp"

namespace thalweg {

/// Counts are of pixels.
struct ClassifyReport {
    int width = 0;
    int height = 0;
    /// Further than `match_distance` from every class, and no fringe of a brush or a codec.
    Strays unmatched;
    /// Relabelled as the fringe of a brush or a codec; one that changes twice counts twice.
    std::uint64_t despeckled = 0;
    std::uint64_t transparent = 0;
    /// Of stroke classes: given to the nearest class, and to the derived one.
    std::uint64_t dissolved = 0;
    std::uint64_t polar = 0;
    /// Rows of a wrapping world whose first and last pixels differ in class, and those of them that are land
    /// on one side and sea on the other.
    int seam_rows = 0;
    int seam_shore_rows = 0;
    /// The longest run of such rows, first and last.
    Range<int> longest_seam_rows{0, 0};
};

struct Classified {
    /// An index into the legend for each pixel; never that of a stroke class.
    Grid<std::uint8_t> classes;
    ClassifyReport report;
};

/// The legend must have a class with a colour, and one that is no stroke.
Classified classify(const Context& ctx, const Grid<Pixel>& pixels, const Legend& legend, bool wraps);

/// What the author should know, a line each; nothing for a clean painting. They do not name the file.
std::vector<std::string> describe(const ClassifyReport& report, const Legend& legend);

}  // namespace thalweg
