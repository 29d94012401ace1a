#include "coast/shore.hpp"

#include <array>

#include "core/distance.hpp"

namespace thalweg::coast {
namespace {

/// Within this many cells, distances are to the waterline itself rather than to a cell beside it.
constexpr float kExactCells = 8;

/// In cells, to the chain near point `middle`.
double distance_to_chain(const Shoreline& line, Anchor from, int middle) {
    constexpr int kEachWay = 3;
    int i = middle;
    for (int step = 0; step < kEachWay; ++step) i = line.points[i].before;
    Vec2 a = line.place(i, from);
    double least = a.dot(a);
    for (int step = 0; step < 2 * kEachWay; ++step) {
        i = line.points[i].after;
        const Vec2 b = line.place(i, from);
        const Vec2 foot = a + (b - a) * nearest_share({}, a, b);
        least = std::min(least, foot.dot(foot));
        a = b;
    }
    return std::sqrt(least);
}

/// Above the sea, between the samples. `sample_linear` would round a position differently in each column.
float land_height_m(const Terrain& terrain, Anchor from, Vec2 offset) {
    const Vec2 corner{std::floor(offset.x), std::floor(offset.y)};
    const auto at = [&](Vec2 step) {
        return std::max(terrain.above_m(from.cell(terrain.frame, corner + step)), 0.0F);
    };
    const auto east = static_cast<float>(offset.x - corner.x);
    return math::lerp(math::lerp(at({0, 0}), at({1, 0}), east), math::lerp(at({0, 1}), at({1, 1}), east),
                      static_cast<float>(offset.y - corner.y));
}

void measure_distances(const Context& ctx, const Terrain& terrain, Shore& shore) {
    const Band& band = shore.band;
    Mask marked = band.packed_grid<std::uint8_t>();
    for (const ShorePoint& point : shore.line.points) marked[point.at.packed(band)] = 1;
    DistanceField field = distance_transform(ctx, band, marked);
    // A marked cell names its point, and every other cell then looks that up.
    for (std::uint32_t i = 0; i < shore.line.size(); ++i) {
        const ShorePoint& point = shore.line.points[i];
        if (point.leads) field.nearest[point.at.packed(band)] = i;
    }
    const auto cell_m = static_cast<float>(terrain.frame.cell_m);
    band.visit(ctx, [&](Band::Cell cell) {
        float& distance_m = field.distance_m[cell.packed];
        std::uint32_t& nearest = field.nearest[cell.packed];
        if (distance_m > 0) nearest = field.nearest[nearest];
        const float sign = terrain.land[cell.index] != 0 ? 1.0F : -1.0F;
        float away_m = distance_m + sign * 0.4F * cell_m;
        if (away_m < kExactCells * cell_m) {
            const double cells = distance_to_chain(shore.line, {cell.x, cell.y}, static_cast<int>(nearest));
            away_m = math::lerp(static_cast<float>(cells) * cell_m, away_m,
                                math::smoothstep(0.5F * kExactCells, kExactCells, away_m / cell_m));
        }
        distance_m = sign * away_m;
    });
    shore.inland_m = std::move(field.distance_m);
    shore.nearest = std::move(field.nearest);
}

/// How far water stretches from a point along `heading`. Each stride is as long as the nearest land is far.
double fetch_m(const Shore& shore, int i, Vec2 heading, double sight_m, double reach_m) {
    const Frame& frame = shore.line.frame;
    const ShorePoint& point = shore.line.points[i];
    const Vec2 start = point.offset + shore.seaward[i];
    const double furthest_m = std::min(sight_m, frame.extent_x_m() + frame.extent_y_m());
    for (double gone_m = 0; gone_m < furthest_m;) {
        const Vec2 offset = start + heading * (gone_m / frame.cell_m);
        if (!point.at.reaches(frame, offset)) break;
        const std::size_t packed = point.at.packed(shore.band, offset);
        const double clear_m = packed == Band::kOutside ? reach_m : -shore.inland_m[packed];
        if (clear_m < 0) return gone_m;
        gone_m += std::max({clear_m, frame.cell_m, 12 + 0.12 * gone_m});
    }
    return sight_m;
}

/// The effective fetch of Saville (1954): seaward rays only, weighted by the cosine. Waves grow as its root.
/// Only every `stride`th point is measured.
void measure_exposure(const Context& ctx, double sight_m, double reach_m, int stride, Shore& shore) {
    constexpr std::array<double, 9> kDegrees{-72, -54, -36, -18, 0, 18, 36, 54, 72};
    std::array<Vec2, kDegrees.size()> rays;
    std::ranges::transform(kDegrees, rays.begin(),
                           [](double angle) { return Vec2::heading(math::radians(angle)); });

    shore.sea_width_m.resize(shore.line.size());
    shore.exposure = tabulate(ctx, shore.line.size(), [&](int i) {
        if (i % stride != 0 && shore.line.points[i].before == i - 1) return -1.0F;
        const Vec2 seaward = shore.seaward[i];
        double waves = 0;
        double weight = 0;
        double width_m = 0;
        for (const Vec2 ray : rays) {
            const bool ahead = ray.x > 0.9;
            const double open_m = fetch_m(shore, i, seaward * ray.x + seaward.right() * ray.y,
                                          ahead ? std::max(sight_m, kOpenFetchM) : kOpenFetchM, reach_m);
            waves += ray.x * std::sqrt(std::min(open_m / kOpenFetchM, 1.0));
            weight += ray.x;
            if (ahead) width_m = std::max(width_m, open_m);  // An islet does not make a strait.
        }
        shore.sea_width_m[i] = static_cast<float>(width_m);
        return static_cast<float>(waves / weight);
    });
    for (std::size_t i = 1; i < shore.line.size(); ++i) {
        if (shore.exposure[i] >= 0) continue;
        shore.exposure[i] = shore.exposure[i - 1];
        shore.sea_width_m[i] = shore.sea_width_m[i - 1];
    }
    shore.exposure = smooth_along(ctx, shore.line, std::move(shore.exposure), 50);
}

Band band_along(const Context& ctx, const Shoreline& line, double reach_m) {
    return {ctx, line.frame,
            tabulate(ctx, line.size(), [&](int i) { return line.points[i].at.cell(line.frame); }), reach_m};
}

}  // namespace

std::vector<Vec2> seaward_normals(const Context& ctx, const Shoreline& line, double sigma_m) {
    std::vector<float> east(line.size());
    std::vector<float> south(line.size());
    for (std::size_t i = 0; i < line.size(); ++i) {
        const ShorePoint& point = line.points[i];
        const Vec2 normal =
            (line.place(point.before, point.at) - line.place(point.after, point.at)).unit().right();
        east[i] = static_cast<float>(normal.x);
        south[i] = static_cast<float>(normal.y);
    }
    sigma_m = std::max(sigma_m, line.frame.cell_m);
    east = smooth_along(ctx, line, std::move(east), sigma_m);
    south = smooth_along(ctx, line, std::move(south), sigma_m);
    return tabulate(ctx, line.size(), [&](int i) { return Vec2{east[i], south[i]}.unit(); });
}

Shore survey_shore(const Context& ctx, const Terrain& terrain, Shoreline line, double sight_m,
                   double reach_m) {
    Band band = terrain.painted != nullptr ? band_along(ctx, line, reach_m) : Band(terrain.frame);
    Shore shore{std::move(line), std::move(band)};
    measure_distances(ctx, terrain, shore);
    shore.seaward = seaward_normals(ctx, shore.line, 40);
    // Exposure is smoothed along the shore, so a planet can skip points. That ties it to where chains begin.
    const int stride = terrain.painted != nullptr ? 1 + static_cast<int>(36 / terrain.frame.cell_m) : 1;
    measure_exposure(ctx, sight_m, reach_m, stride, shore);
    return shore;
}

std::vector<float> bends_per_km(const Context& ctx, const Shore& shore) {
    return tabulate(ctx, shore.line.size(), [&](int i) {
        const ShorePoint& point = shore.line.points[i];
        const double turn = shore.seaward[point.before].right().dot(shore.seaward[point.after]);
        return static_cast<float>(500 * turn / point.length_m);
    });
}

std::vector<float> backshore_m(const Context& ctx, const Terrain& terrain, const Shoreline& line,
                               const std::vector<Vec2>& seaward, double from_m, double to_m) {
    constexpr int kSamples = 5;
    return tabulate(ctx, line.size(), [&](int i) {
        const ShorePoint& point = line.points[i];
        float sum_m = 0;
        for (int k = 0; k < kSamples; ++k) {
            const double cells = math::lerp(from_m, to_m, (k + 0.5) / kSamples) / line.frame.cell_m;
            sum_m += land_height_m(terrain, point.at, point.offset - seaward[i] * cells);
        }
        return sum_m / kSamples;
    });
}

}  // namespace thalweg::coast
