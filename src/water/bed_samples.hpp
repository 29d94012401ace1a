#pragma once

#include <span>

#include "core/frame.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// The corners of every cell that a river passes through, with heights that never rise along any river,
/// whether they are read at the nearest sample or bilinearly.
///
/// A cross-section swept along the line cannot promise that: bends, confluences and close neighbours share
/// samples. But both readings fall through a cell if each of its four edges falls the way the river runs.
/// So each sample starts at the bed beside it, and is lowered until all those edges do.
class BedSamples {
public:
    struct Sample {
        int x;
        float height_m;
    };

    BedSamples(const std::vector<Reach>& reaches, const Frame& frame);

    /// Those of row `y` in columns [first, end), west to east.
    std::span<const Sample> row(int y, int first, int end) const;

private:
    std::vector<Sample> samples_;
    /// Where each row begins in `samples_`, and the last ends.
    std::vector<std::size_t> row_starts_;
};

}  // namespace thalweg
