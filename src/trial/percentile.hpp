#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace thalweg {

/// By nearest rank, to a tenth of a microsecond.
inline double percentile(std::vector<double> times_ms, std::size_t percent) {
    if (times_ms.empty()) return 0;
    std::ranges::sort(times_ms);
    return std::round(1e4 * times_ms[(times_ms.size() * percent + 99) / 100 - 1]) / 1e4;
}

}  // namespace thalweg
