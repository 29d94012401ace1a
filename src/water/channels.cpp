#include "water/channels.hpp"

#include "core/noise.hpp"
#include "water/meanders.hpp"

namespace thalweg {
namespace {

/// A straight piece of channel. Positions are in cells, and the second end is downstream.
struct Piece {
    float x, y, dx, dy;
    float bed_m, fall_m;
    float depth_m;
    float half_width;
    /// Beyond this many cells the piece changes nothing.
    float reach;
};

/// A smooth floor would send rivers straight down it, side by side. Routing on a copy with low swells,
/// whose hollows form a connected web, makes them wander and join.
Grid<float> roughened(const Context& ctx, const Domain& domain, const Grid<float>& height_m,
                      const Grid<float>& sediment_m, Seed seed) {
    const Frame& frame = domain.frame();
    const Noise swells(seed, {600, 2, 0.45, frame.period_m()});
    Grid<float> rough(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        const Domain::Span span = domain.span(y);
        float* row = rough.row(y);
        swells.row(ctx.simd, frame, span.first, y, {row + span.first, row + span.end});
        for (int x = 0; x < frame.width; ++x) {
            row[x] =
                height_m(x, y) + std::abs(row[x]) * std::min(0.4F * sediment_m(x, y),
                                                             0.3F + 0.01F * std::min(height_m(x, y), 80.0F));
        }
    });
    return rough;
}

std::vector<Piece> lay_pieces(const Frame& frame, const Grid<float>& height_m, const Grid<float>& sediment_m,
                              float least_slope, const std::vector<Stream>& streams) {
    std::vector<Piece> pieces;
    const auto cell_m = static_cast<float>(frame.cell_m);
    const Vec2 origin{frame.origin_x_m, frame.origin_y_m};
    for (const Stream& stream : streams) {
        const std::vector<StreamPoint>& line = stream.points;
        float bed_m = height_m[line.back().cell];
        for (std::size_t i = line.size() - 1; i > 0; --i) {
            const StreamPoint& to = line[i - 1];
            const Vec2 from = (line[i].at_m - origin) * (1 / frame.cell_m);
            const Vec2 step = (to.at_m - line[i].at_m) * (1 / frame.cell_m);
            const float soft = std::min(1.0F, sediment_m[to.cell] / 2);
            const float size = std::sqrt(std::sqrt(to.area_km2));
            const float ground_m = height_m[to.cell];
            const float depth_m = std::min(2.2F * std::max(size - 0.5F, 0.0F) * (0.3F + 0.7F * soft),
                                           0.7F * std::max(ground_m, 0.0F));
            const float next_bed_m = std::min(
                bed_m - std::min(least_slope * cell_m, 0.02F * std::max(bed_m, 0.0F)), ground_m - depth_m);
            const float half_width = std::max(1.2F, 0.8F * channel_width_m(to.area_km2) / cell_m);
            pieces.push_back({static_cast<float>(from.x), static_cast<float>(from.y),
                              static_cast<float>(step.x), static_cast<float>(step.y), bed_m,
                              bed_m - next_bed_m, depth_m, half_width,
                              half_width * 2 + soft * std::min(50.0F * size / cell_m, 12.0F)});
            bed_m = next_bed_m;
        }
    }
    return pieces;
}

/// Lowers rows [first, end) of `cut_m` to one piece's cross-section.
void carve(const Domain& domain, const Grid<float>& ground_m, const Piece& piece, int first, int end,
           Grid<float>& cut_m) {
    const Frame& frame = domain.frame();
    const int north =
        std::max(first, static_cast<int>(std::ceil(piece.y + std::min(piece.dy, 0.0F) - piece.reach)));
    const int south = std::min(end - 1, static_cast<int>(piece.y + std::max(piece.dy, 0.0F) + piece.reach));
    const auto west = static_cast<int>(std::ceil(piece.x + std::min(piece.dx, 0.0F) - piece.reach));
    const auto east = static_cast<int>(std::floor(piece.x + std::max(piece.dx, 0.0F) + piece.reach));
    const float per_length_squared = 1 / std::max(piece.dx * piece.dx + piece.dy * piece.dy, 1e-6F);
    for (int y = north; y <= south; ++y) {
        for (int x = west; x <= east; ++x) {
            const std::size_t cell = cut_m.index(frame.column(x), y);
            const float px = static_cast<float>(x) - piece.x;
            const float py = static_cast<float>(y) - piece.y;
            const float t = std::clamp((px * piece.dx + py * piece.dy) * per_length_squared, 0.0F, 1.0F);
            const float away = math::hypot(px - t * piece.dx, py - t * piece.dy);
            if (away >= piece.reach || domain.inside()[cell] == 0) continue;
            // The channel takes two thirds of the depth and the floodplain the rest. A valley side that
            // stands well above the bed is left alone.
            const float above_m = ground_m[cell] - (piece.bed_m - t * piece.fall_m);
            const float channel = math::smoothstep(1.6F * piece.half_width, 0.2F * piece.half_width, away);
            const float plain = math::smoothstep(piece.reach, 0.0F, away);
            const float lowered_m = math::lerp(std::min(above_m, piece.depth_m) * plain / 3,
                                               std::min(above_m, 3 * piece.depth_m), channel);
            cut_m[cell] = std::min(cut_m[cell], ground_m[cell] - lowered_m);
        }
    }
}

}  // namespace

void cut_channels(const Context& ctx, const Domain& domain, const Grid<float>& sediment_m, float least_slope,
                  Seed seed, Grid<float>& height_m) {
    const Frame& frame = domain.frame();
    std::vector<Stream> streams = trace_streams(
        ctx, FlowTree(ctx, domain, roughened(ctx, domain, height_m, sediment_m, seed["swells"])), 0.08);
    smooth_streams(ctx, 1.5, streams);
    meander_streams(ctx, frame, height_m, seed["meanders"], streams);

    std::vector<std::vector<Piece>> bands(band_count(frame.height));
    for (const Piece& piece : lay_pieces(frame, height_m, sediment_m, least_slope, streams)) {
        const float reach = piece.reach + std::abs(piece.dy);
        const int last = frame.row(static_cast<int>(piece.y + reach)) / kBandRows;
        for (int band = frame.row(static_cast<int>(piece.y - reach)) / kBandRows; band <= last; ++band)
            bands[band].push_back(piece);
    }
    Grid<float> cut_m(frame);
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        std::copy_n(height_m.row(first), (end - first) * frame.width, cut_m.row(first));
        for (const Piece& piece : bands[first / kBandRows]) carve(domain, height_m, piece, first, end, cut_m);
    });
    height_m = std::move(cut_m);
}

}  // namespace thalweg
