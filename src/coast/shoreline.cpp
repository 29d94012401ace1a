#include "coast/shoreline.hpp"

#include <array>
#include <numeric>

namespace thalweg::coast {
namespace {

/// Clockwise from east.
constexpr std::array<int, 4> kSideX{1, 0, -1, 0};
constexpr std::array<int, 4> kSideY{0, 1, 0, -1};
/// Lengths are whole numbers of these to a cell, so that their sums are exact.
constexpr double kStepsPerCell = 256;

/// The side of a land cell that faces the sea.
struct Edge {
    Anchor at;
    int side = 0;
};

class Tracer {
public:
    explicit Tracer(const Terrain& terrain) : terrain_(&terrain), frame_(terrain.frame) {}

    /// Whether the frame goes on past that side of a cell.
    bool goes_on(Anchor at, int side) const {
        return at.reaches(frame_, {static_cast<double>(kSideX[side]), static_cast<double>(kSideY[side])});
    }
    /// At the frame's edge, the cell itself.
    Anchor beside(Anchor at, int side) const {
        return {frame_.column(at.x + kSideX[side]), frame_.row(at.y + kSideY[side])};
    }
    bool is_land(Anchor at) const { return terrain_->land(at.x, at.y) != 0; }

    std::vector<Edge> edges_in(int first, int end) const {
        std::vector<Edge> edges;
        for (int y = first; y < end; ++y) {
            const std::uint8_t* north = terrain_->land.row(frame_.row(y - 1));
            const std::uint8_t* south = terrain_->land.row(frame_.row(y + 1));
            const std::uint8_t* row = terrain_->land.row(y);
            for (int x = 0; x < frame_.width; ++x) {
                if (row[x] == 0) continue;
                if (x > 0 && x < frame_.width - 1 && (north[x] & south[x] & row[x - 1] & row[x + 1]) != 0)
                    continue;
                for (int side = 0; side < 4; ++side) {
                    if (!is_land(beside({x, y}, side))) edges.push_back({{x, y}, side});
                }
            }
        }
        return edges;
    }

    /// Land that meets at a corner is joined.
    Edge next(Edge edge) const {
        const int forward = (edge.side + 1) % 4;
        const Anchor ahead = beside(edge.at, forward);
        const Anchor corner = beside(ahead, edge.side);
        if (is_land(corner)) return {corner, (edge.side + 3) % 4};
        return is_land(ahead) ? Edge{ahead, edge.side} : Edge{edge.at, forward};
    }

    ShorePoint point(Edge edge) const {
        const double rise_m = std::max(terrain_->above_m(edge.at.cell(frame_)), 1e-3F);
        const double drop_m = std::max(-terrain_->above_m(beside(edge.at, edge.side).cell(frame_)), 1e-3F);
        // A painted sea has no floor yet that could place the waterline.
        const bool unlaid = terrain_->painted != nullptr && drop_m <= 1e-3F;
        const double share = unlaid ? 0.5 : rise_m / (rise_m + drop_m);
        ShorePoint point{edge.at, {share * kSideX[edge.side], share * kSideY[edge.side]}};
        point.leads = true;
        for (int side = 0; side < edge.side; ++side)
            point.leads = point.leads && is_land(beside(edge.at, side));
        return point;
    }

private:
    const Terrain* terrain_;
    Frame frame_;
};

void link_chain(Shoreline& line, Shoreline::Chain chain) {
    for (int i = chain.first; i < chain.end; ++i) {
        ShorePoint& point = line.points[i];
        point.before = i > chain.first ? i - 1 : (chain.closed ? chain.end - 1 : i);
        point.after = i + 1 < chain.end ? i + 1 : (chain.closed ? chain.first : i);
        const double cells = 0.5 * ((line.place(point.before, point.at) - point.offset).length() +
                                    (line.place(point.after, point.at) - point.offset).length());
        point.length_m = static_cast<float>(std::max(nearest_whole(cells * kStepsPerCell), 1) /
                                            kStepsPerCell * line.frame.cell_m);
    }
    line.chains.push_back(chain);
}

std::int64_t steps_of(const Shoreline& line, std::size_t i) {
    return nearest_whole(line.points[i].length_m / line.frame.cell_m * kStepsPerCell);
}

/// The mean over `radius` steps each way, from an exact running integral. An open chain is mirrored at its
/// ends.
void box_along(const std::vector<std::int64_t>& starts, bool closed, std::int64_t radius, float* values) {
    constexpr double kScale = 0x1p17;
    const std::size_t count = starts.size() - 1;
    const std::int64_t total = starts.back();
    // Unsigned, so that an overflow cancels in a difference.
    std::vector<std::uint64_t> whole(count);
    std::vector<std::uint64_t> integral(count + 1);
    for (std::size_t i = 0; i < count; ++i) {
        whole[i] = static_cast<std::uint64_t>(static_cast<std::int64_t>(values[i] * kScale));
        integral[i + 1] = integral[i] + whole[i] * (starts[i + 1] - starts[i]);
    }
    const auto up_to = [&](std::int64_t step, std::size_t& i) {
        while (i + 1 < count && starts[i + 1] <= step) ++i;
        while (starts[i] > step) --i;
        return integral[i] + whole[i] * (step - starts[i]);
    };
    std::size_t behind = 0;
    std::size_t ahead = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::int64_t from = (starts[i] + starts[i + 1]) / 2 - radius;
        const std::int64_t to = from + 2 * radius;
        std::uint64_t sum = to <= total ? up_to(to, ahead)
                            : closed    ? integral.back() + up_to(to - total, ahead)
                                        : 2 * integral.back() - up_to(2 * total - to, ahead);
        sum += from >= 0 ? -up_to(from, behind)
               : closed  ? integral.back() - up_to(from + total, behind)
                         : up_to(-from, behind);
        values[i] = static_cast<float>(static_cast<double>(static_cast<std::int64_t>(sum)) /
                                       (kScale * 2 * static_cast<double>(radius)));
    }
}

}  // namespace

double Shoreline::length_m() const {
    std::int64_t steps = 0;
    for (std::size_t i = 0; i < size(); ++i) steps += steps_of(*this, i);
    return static_cast<double>(steps) / kStepsPerCell * frame.cell_m;
}

Shoreline trace_shoreline(const Context& ctx, const Terrain& terrain) {
    const Tracer tracer(terrain);
    const std::vector<Edge> edges = parallel_reduce(
        ctx, terrain.frame.height, std::vector<Edge>{},
        [&](int first, int end) { return tracer.edges_in(first, end); },
        [](auto& all, const auto& band) { all.insert(all.end(), band.begin(), band.end()); });

    Shoreline line{terrain.frame};
    line.points.reserve(edges.size());
    Mask taken_sides(terrain.frame);
    const auto taken = [&](Edge edge) { return (taken_sides(edge.at.x, edge.at.y) >> edge.side & 1) != 0; };
    const auto follow = [&](Edge edge, bool closed) {
        const auto first = static_cast<int>(line.size());
        while (!taken(edge)) {
            taken_sides(edge.at.x, edge.at.y) |= 1 << edge.side;
            line.points.push_back(tracer.point(edge));
            if (tracer.goes_on(edge.at, (edge.side + 1) % 4)) edge = tracer.next(edge);
        }
        link_chain(line, {first, static_cast<int>(line.size()), closed});
    };
    for (const Edge edge : edges) {
        if (!tracer.goes_on(edge.at, (edge.side + 3) % 4)) follow(edge, false);
    }
    for (const Edge edge : edges) {
        if (!taken(edge)) follow(edge, true);
    }
    return line;
}

std::vector<float> smooth_along(const Context& ctx, const Shoreline& line, std::vector<float> values,
                                double sigma_m) {
    const auto smooth = [&](const Shoreline::Chain& chain) {
        std::vector<std::int64_t> starts{0};
        starts.reserve(chain.end - chain.first + 1);
        for (int i = chain.first; i < chain.end; ++i) starts.push_back(starts.back() + steps_of(line, i));
        // Three boxes of this radius have it as their standard deviation.
        const auto radius = static_cast<std::int64_t>(
            std::min(sigma_m / line.frame.cell_m * kStepsPerCell, static_cast<double>(starts.back()) / 6));
        for (int pass = 0; pass < 3 && radius > 0; ++pass) {
            box_along(starts, chain.closed, radius, values.data() + chain.first);
        }
    };
    parallel_for(ctx, static_cast<int>(line.chains.size()), [&](int i) { smooth(line.chains[i]); });
    return values;
}

double shore_quantile(const Shoreline& line, const std::vector<float>& values, double share) {
    std::vector<std::pair<float, std::int64_t>> sorted;
    std::int64_t total = 0;
    for (std::size_t i = 0; i < line.size(); ++i)
        total += sorted.emplace_back(values[i], steps_of(line, i)).second;
    std::ranges::sort(sorted);
    std::int64_t below = 0;
    for (const auto& [value, steps] : sorted) {
        below += steps;
        if (static_cast<double>(below) >= share * static_cast<double>(total)) return value;
    }
    return 0;
}

}  // namespace thalweg::coast
