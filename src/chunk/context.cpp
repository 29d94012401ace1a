#include "chunk/context.hpp"

#include "chunk/warp.hpp"

namespace thalweg {
namespace {

double origin_m(int chunk, double period_m) {
    const double at_m = static_cast<double>(chunk) * kChunkSide;
    return period_m > 0 ? at_m - period_m * static_cast<double>(floored(at_m / period_m)) : at_m;
}

/// The samples of `frame` that a cubic reads for places up to `margin_m` outside a chunk, and a few more.
SampleWindow window_round(const ChunkWorld& world, const Frame& frame, int x, int y, double margin_m) {
    const double x_m = origin_m(x, chunk_period_m(world.settings.base));
    const double y_m = origin_m(y, 0);
    const auto first = [&](double at_m) {
        return static_cast<int>(floored((at_m - margin_m) / frame.cell_m)) - 1;
    };
    const auto end = [&](double at_m) {
        return static_cast<int>(floored((at_m + kChunkSide + margin_m) / frame.cell_m)) + 3;
    };
    return {first(x_m), first(y_m), end(x_m) - first(x_m), end(y_m) - first(y_m)};
}

/// Fills `out` with a window that may run past the seam or the edges, from `read(inside, to, stride)`.
template <class T, class Read>
void fetch(const Frame& frame, const SampleWindow& window, std::vector<T>& out, const Read& read) {
    out.resize(window.size());
    const int top = frame.row(window.y);
    const int rows = frame.row(window.end_y() - 1) + 1 - top;
    const int first_row = std::clamp(top - window.y, 0, window.height - rows);
    const auto row = [&](int y) { return out.data() + static_cast<std::size_t>(y) * window.width; };
    for (int i = 0; i < window.width;) {
        const int x = window.x + i;
        const int column = frame.column(x);
        const bool held = !frame.wraps && column != x;
        const int run = held ? 1 : std::min(window.width - i, frame.width - column);
        if (held && i > 0 && frame.column(x - 1) == column) {
            for (int y = first_row; y < first_row + rows; ++y) row(y)[i] = row(y)[i - 1];
        } else {
            read(SampleWindow{column, top, run, rows}, row(first_row) + i, window.width);
        }
        i += run;
    }
    for (int y = 0; y < window.height; ++y) {
        const int from = std::clamp(y, first_row, first_row + rows - 1);
        if (from != y) std::copy_n(row(from), window.width, row(y));
    }
}

/// Damaged bytes may give a wrong river, but never a number that later steps cannot hold.
bool is_sound(const RiverNode& node) {
    const auto within = [](float value, float most) { return std::abs(value) <= most; };
    return within(node.x_m, 1e5F) && within(node.y_m, 1e5F) && within(node.level_m, 1e6F) &&
           within(node.depth_m - 500, 500) && within(node.half_width_m - 5000, 5000) &&
           within(node.along_m, 1e8F) && within(node.bend, 10) && within(node.beat, 1e8F) &&
           static_cast<int>(node.family) < kFamilies;
}

Vec2 heading(const RiverNode& from, const RiverNode& to) {
    return Vec2{to.x_m - from.x_m, to.y_m - from.y_m}.unit();
}

/// `west_m` and `north_m` are the planes' corner in the nodes' tile.
void cut_pieces(const std::vector<RiverNode>& nodes, float west_m, float north_m,
                std::vector<RiverPiece>& pieces) {
    const auto is_piece = [&](std::size_t i) {
        return i + 1 < nodes.size() && nodes[i].joined != 0 && is_sound(nodes[i]) && is_sound(nodes[i + 1]);
    };
    // Of the last piece that was cut: the piece that goes on from it, that one's heading, and their mitre.
    std::size_t sequel = nodes.size();
    Vec2 next;
    Vec2 out;
    for (std::size_t i = 0; i + 1 < nodes.size(); ++i) {
        const RiverNode& from = nodes[i];
        const RiverNode& to = nodes[i + 1];
        const float reach_m = kRiverReachM + kRivalM + greater(from.half_width_m, to.half_width_m);
        const auto gap_m = [](float one, float other, float first) {
            return greater(greater(lesser(one, other) - first - kPlaneSide, first - greater(one, other)), 0);
        };
        if (math::hypot(gap_m(from.x_m, to.x_m, west_m), gap_m(from.y_m, to.y_m, north_m)) > reach_m)
            continue;
        if (i != sequel && !is_piece(i)) continue;

        const Vec2 own = i == sequel ? next : heading(from, to);
        Vec2 in = out;
        if (i != sequel) in = i > 0 && is_piece(i - 1) ? (heading(nodes[i - 1], from) + own).unit() : own;
        out = own;
        if (is_piece(i + 1)) {
            sequel = i + 1;
            next = heading(to, nodes[i + 2]);
            out = (own + next).unit();
        }
        RiverPiece& piece =
            pieces.emplace_back(RiverPiece{from, to, static_cast<float>(in.x), static_cast<float>(in.y),
                                           static_cast<float>(out.x), static_cast<float>(out.y)});
        for (RiverNode* end : {&piece.from, &piece.to}) {
            end->x_m -= west_m;
            end->y_m -= north_m;
        }
    }
}

}  // namespace

SampleWindow base_window(const ChunkWorld& world, int x, int y) {
    return window_round(world, world.settings.base, x, y, kMargin + 1);
}

SampleWindow site_window(const ChunkWorld& world, int x, int y) {
    // The last knots may lie five of their steps past the plane.
    return window_round(world, world.sites, x, y, kMargin + 5 * kKnotM + Warp::kReachM);
}

void ChunkContext::gather(Simd simd, const ChunkWorld& in, const ChunkSource& source, int x, int y) {
    world = &in;
    const Frame& base = in.settings.base;
    period_m = chunk_period_m(base);
    origin_x_m = origin_m(x, period_m);
    origin_y_m = origin_m(y, 0);
    columns = Places::of_plane(origin_x_m, period_m);
    rows = Places::of_plane(origin_y_m, 0);

    const Spacing knots_across = Spacing::about(kKnotM, period_m);
    knot_x.set(simd, columns, knots_across, Cubic::near);
    knot_columns = Places::of_lines(knots_across, knot_x.first, kKnotColumns);
    knot_rows = Places::of_lines(Spacing::about(kKnotM), floored(rows.at_m[0] / kKnotM) - 1, kKnotRows);
    region_x.set(simd, knot_columns, Spacing::columns_of(in.regions), Cubic::near);
    region_y.set(simd, knot_rows, Spacing::rows_of(in.regions), Cubic::near);

    base_x.set(simd, columns, Spacing::columns_of(base), Cubic::through);
    base_y.set(simd, rows, Spacing::rows_of(base), Cubic::through);
    fetch(base, {static_cast<int>(base_x.first), static_cast<int>(base_y.first), base_x.lines, base_y.lines},
          samples,
          [&](const SampleWindow& part, std::uint16_t* to, int stride) { source.heights(part, to, stride); });
    site_window = thalweg::site_window(in, x, y);
    fetch(in.sites, site_window, sites,
          [&](const SampleWindow& part, Site* to, int stride) { source.sites(part, to, stride); });

    const auto tile = [](double at_m, int tiles) {
        return static_cast<int>(std::clamp<std::int64_t>(floored(at_m / kRiverTileM), 0, tiles - 1));
    };
    const int tile_x = tile(origin_x_m, river_tiles_across(base));
    const int tile_y = tile(origin_y_m, river_tiles_down(base));
    source.rivers(tile_x, tile_y, nodes_);
    rivers.clear();
    cut_pieces(nodes_, static_cast<float>(origin_x_m - kMargin - tile_x * kRiverTileM),
               static_cast<float>(origin_y_m - kMargin - tile_y * kRiverTileM), rivers);
}

const RegionProfile& ChunkContext::profile(std::int64_t column, std::int64_t row) const {
    const Frame& frame = world->regions;
    return world->profiles[static_cast<std::size_t>(frame.row(static_cast<int>(row))) * frame.width +
                           frame.column(static_cast<int>(column))];
}

}  // namespace thalweg
