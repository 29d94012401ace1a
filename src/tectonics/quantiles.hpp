#pragma once

#include <algorithm>
#include <vector>

#include "core/grid.hpp"

namespace thalweg {

/// The distribution of a smooth field, from an even sample of its cells.
class Quantiles {
public:
    /// With `where`, only of the cells at which that is positive.
    explicit Quantiles(const Grid<float>& values, const Grid<float>* where = nullptr) {
        constexpr int kStride = 3;
        for (int y = 0; y < values.height(); y += kStride) {
            for (int x = 0; x < values.width(); x += kStride) {
                if (where == nullptr || (*where)(x, y) > 0) sorted_.push_back(values(x, y));
            }
        }
        std::sort(sorted_.begin(), sorted_.end());
    }

    /// The value that `share` of the cells lie below; 0 if there are none.
    float at(double share) const {
        if (sorted_.empty()) return 0.0F;
        return sorted_[static_cast<std::size_t>(share * static_cast<double>(sorted_.size() - 1))];
    }

private:
    std::vector<float> sorted_;
};

}  // namespace thalweg
