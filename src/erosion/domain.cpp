#include "erosion/domain.hpp"

#include <fmt/core.h>

#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// Widens a span to whole vectors of the widest kind, where the row has room: a few cells of sea cost less
/// than a remainder taken one lane at a time.
Domain::Span whole_vectors(Domain::Span span, int width) {
    constexpr int kLanes = 16;
    if (span.first == 0 || span.end == width) return span;
    const int length = (span.end - span.first + kLanes - 1) / kLanes * kLanes;
    const int end = std::min(span.first + length, width - 1);
    return {std::max(1, end - length), end};
}

}  // namespace

Domain::Domain(const Context& ctx, const Frame& frame, const Mask& land)
    : frame_(frame), inside_(frame), spans_(frame.height), cells_before_(frame.height + 1) {
    if (frame.size() > std::numeric_limits<std::int32_t>::max()) {
        throw InputError(
            fmt::format("a grid of {} x {} is past the solver's limit of 2^31 cells; use a smaller size",
                        frame.width, frame.height));
    }
    const int width = frame.width;
    parallel_rows(ctx, frame.height, [&](int y) {
        if (y == 0 || y == frame.height - 1) return;
        const std::uint8_t* is_land = land.row(y);
        std::uint8_t* row = inside_.row(y);
        for (int x = 0; x < width; ++x) row[x] = is_land[x] != 0 ? 1 : 0;
        if (!frame.wraps) row[0] = row[width - 1] = 0;

        cells_before_[y + 1] = std::accumulate(row, row + width, 0U);
        if (cells_before_[y + 1] == 0) return;
        Span span{0, width};
        while (row[span.first] == 0) ++span.first;
        while (row[span.end - 1] == 0) --span.end;
        spans_[y] = whole_vectors(span, width);
    });
    std::partial_sum(cells_before_.begin(), cells_before_.end(), cells_before_.begin());

    for (int direction = 0; direction < 8; ++direction) {
        const int dx = kStepX[direction];
        const int step = kStepY[direction] * width + dx;
        steps_[direction] = step;
        steps_[direction | kLinkFirstColumn] = step + (dx < 0 ? width : 0);
        steps_[direction | kLinkLastColumn] = step - (dx > 0 ? width : 0);
    }
}

}  // namespace thalweg
