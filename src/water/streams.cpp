#include "water/streams.hpp"

namespace thalweg {

std::vector<Stream> trace_streams(const Context& ctx, const FlowTree& tree, double least_km2) {
    return trace_streams(ctx, tree, tree.cells_drained(), least_km2);
}

std::vector<Stream> trace_streams(const Context& ctx, const FlowTree& tree, const Grid<std::uint32_t>& cells,
                                  double least_km2) {
    const Domain& domain = tree.domain();
    const Frame& frame = domain.frame();
    const double cell_km2 = frame.cell_m * frame.cell_m * 1e-6;
    const auto least = static_cast<std::uint32_t>(std::clamp(least_km2 / cell_km2, 4.0, 4e9));
    const auto point_above = [&](const StreamPoint& below, std::uint32_t cell) {
        const int direction = tree.direction(cell);
        const Vec2 step{kStepX[direction] * frame.cell_m, kStepY[direction] * frame.cell_m};
        return StreamPoint{below.at_m - step, static_cast<float>(cells[cell] * cell_km2), cell};
    };
    const auto branch = [&](StreamPoint below, std::uint32_t cell, int parent, int joins_at) {
        const StreamPoint above = point_above(below, cell);
        below.area_km2 = above.area_km2;
        return Stream{{below, above}, parent, joins_at};
    };

    std::vector<Stream> streams = parallel_reduce(
        ctx, frame.height, std::vector<Stream>(),
        [&](int first, int end) {
            std::vector<Stream> mouths;
            for (auto cell = static_cast<std::uint32_t>(first * frame.width);
                 cell < static_cast<std::uint32_t>(end * frame.width); ++cell) {
                if (cells[cell] < least || domain.inside()[cell] == 0) continue;
                const std::uint32_t outlet = tree.receiver(cell);
                if (domain.inside()[outlet] != 0) continue;
                const std::uint32_t row = outlet / frame.width;
                mouths.push_back(
                    branch({{frame.x_m(outlet % frame.width), frame.y_m(row)}, 0, outlet}, cell, -1, 0));
            }
            return mouths;
        },
        [](std::vector<Stream>& all, std::vector<Stream>& part) {
            std::move(part.begin(), part.end(), std::back_inserter(all));
        });

    std::vector<std::uint32_t> donors;
    for (std::size_t i = 0; i < streams.size(); ++i) {
        while (true) {
            const StreamPoint here = streams[i].points.back();
            donors.clear();
            for (int direction = 0; direction < 8; ++direction) {
                const std::uint32_t from =
                    here.cell +
                    domain.steps()[domain.link(static_cast<int>(here.cell % frame.width), direction)];
                if (cells[from] >= least && tree.direction(from) == opposite(direction))
                    donors.push_back(from);
            }
            if (donors.empty()) break;
            const std::uint32_t largest = *std::max_element(
                donors.begin(), donors.end(), [&](auto a, auto b) { return cells[a] < cells[b]; });
            const int place = static_cast<int>(streams[i].points.size()) - 1;
            for (const std::uint32_t donor : donors) {
                if (donor != largest) streams.push_back(branch(here, donor, static_cast<int>(i), place));
            }
            streams[i].points.push_back(point_above(here, largest));
        }
    }
    return streams;
}

void smooth_streams(const Context& ctx, double points, std::vector<Stream>& streams) {
    // Each pass of 1-2-1 adds a half to the kernel's variance.
    const int passes = static_cast<int>(std::ceil(2 * points * points));
    parallel_rows(ctx, static_cast<int>(streams.size()), [&](int index) {
        std::vector<StreamPoint>& line = streams[index].points;
        for (int pass = 0; pass < passes; ++pass) {
            Vec2 before = line.front().at_m;
            for (std::size_t i = 1; i + 1 < line.size(); ++i) {
                const Vec2 here = line[i].at_m;
                line[i].at_m = (before + line[i + 1].at_m) * 0.25 + here * 0.5;
                before = here;
            }
        }
    });
    rejoin_streams(0, streams);
}

void rejoin_streams(double reach_m, std::vector<Stream>& streams) {
    for (Stream& stream : streams) {
        if (stream.parent < 0) continue;
        const Vec2 start = stream.points.front().at_m;
        const Vec2 shift = streams[stream.parent].points[stream.joins_at].at_m - start;
        const double fade_m = reach_m + 3 * shift.length() + 1e-6;
        for (StreamPoint& point : stream.points) {
            const double share = math::smoothstep(fade_m, 0.0, (point.at_m - start).length());
            if (share == 0) break;
            point.at_m = point.at_m + shift * share;
        }
    }
}

}  // namespace thalweg
