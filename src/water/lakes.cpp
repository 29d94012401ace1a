// A lake is not drawn. The ground sags, smoothly, and the lake is whatever closed hollow that leaves: so its
// shore is a contour of the old valley sides, and its level the height at which it truly spills.
#include "water/lakes.hpp"

#include <numeric>
#include <optional>

#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "water/hollows.hpp"
#include "water/lake_sites.hpp"

namespace thalweg {
namespace {

using Run = Regions::Run;

// At `lakes` 1.
constexpr double kLandPerLakeM2 = 25e6;
constexpr double kMostShareOfLand = 0.02;

constexpr double kLeastAreaM2 = 5e4;
constexpr double kLeastCells = 12;
constexpr double kLeastDepthM = 2;
constexpr double kLeastLevelM = 2;
constexpr double kSeaClearanceM = 200;
/// The ground sinks out to this many of a site's radii.
constexpr double kReachRadii = 2;
/// Sites tried for each lake that is wanted.
constexpr int kTriesPerLake = 20;

/// The part of the world around a site. On a cylinder it may run past the seam.
struct Patch {
    int x = 0, y = 0;
    Frame frame;

    std::size_t world_cell(const Frame& world, int column, int row) const {
        return static_cast<std::size_t>(y + row) * world.width + world.column(x + column);
    }
};

Patch patch_around(const Frame& world, const LakeSite& site) {
    Vec2 low = site.axis_m[0], high = low;
    for (const Vec2 at : site.axis_m) {
        low = {std::min(low.x, at.x), std::min(low.y, at.y)};
        high = {std::max(high.x, at.x), std::max(high.y, at.y)};
    }
    const double margin_m = kReachRadii * site.radius_m + 2 * world.cell_m;
    const auto column = [&](double x_m) {
        const auto x = static_cast<int>(std::floor((x_m - world.origin_x_m) / world.cell_m));
        return world.wraps ? x : world.column(x);
    };
    const auto row = [&](double y_m) {
        return world.row(static_cast<int>((y_m - world.origin_y_m) / world.cell_m));
    };
    const int x = column(low.x - margin_m);
    const int y = row(low.y - margin_m);
    return {x,
            y,
            {std::min(column(high.x + margin_m) - x + 1, world.width), row(high.y + margin_m) - y + 1,
             world.cell_m, false, world.x_m(x), world.y_m(y)}};
}

/// From 1 along the valley to 0 at the site's reach, too gently for an edge to show.
Grid<float> sag_share(const Context& ctx, const Frame& frame, const LakeSite& site, Seed seed) {
    Grid<float> share = Noise(seed, {2 * site.radius_m, 3, 0.4}).grid(ctx, frame);
    // A sum of round bumps has no crease where the valley bends, as the distance to it would.
    std::vector<Vec2> centres{site.axis_m[0]};
    for (const Vec2 at : site.axis_m) {
        if ((at - centres.back()).length() > 0.25 * site.radius_m) centres.push_back(at);
    }
    const double per_reach_squared = 1 / math::square(kReachRadii * site.radius_m);
    parallel_rows(ctx, frame.height, [&](int y) {
        for (int x = 0; x < frame.width; ++x) {
            double sum = 0;
            for (const Vec2 centre : centres) {
                const Vec2 offset = Vec2{frame.x_m(x), frame.y_m(y)} - centre;
                const double near = std::max(0.0, 1 - offset.dot(offset) * per_reach_squared);
                sum += near * near * near;
            }
            share(x, y) = static_cast<float>(sum) * (1 + 0.08F * share(x, y));
        }
    });
    const float most = std::max(largest(ctx, share), 1e-6F);
    for (float& each : share) each /= most;
    return share;
}

/// Gives a shore on open ground its bays and points, with low swells that fade just above the water. What is
/// left of them there keeps the inflows from running straight.
void roughen_shore(const Context& ctx, const Frame& frame, const LakeSite& site, Seed seed, const Mask& land,
                   const Grid<float>& share, Grid<float>& height_m) {
    const Grid<float> water_m = flooded(ctx, frame, land, height_m);
    std::size_t deepest = 0;
    for (std::size_t i = 0; i < frame.size(); ++i) {
        if (water_m[i] - height_m[i] > water_m[deepest] - height_m[deepest]) deepest = i;
    }
    const float swell_m = 0.16F * (water_m[deepest] - height_m[deepest]) + 0.01F;
    const Grid<float> swells = Noise(seed, {1.8 * site.radius_m, 4, 0.5}).grid(ctx, frame);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        height_m[i] +=
            swell_m * swells[i] * math::smoothstep(0.0F, 0.5F, share[i]) *
            (0.15F + 0.85F * math::smoothstep(4 * swell_m, -2 * swell_m, height_m[i] - water_m[deepest]));
    });
}

/// A basin, tried on a copy of the ground.
struct Basin {
    Patch patch;
    Grid<float> height_m;
    Grid<float> sediment_m;
    Lake lake;
};

class Digger {
public:
    Digger(const Context& ctx, const Frame& world, double sea_level_m, const Mask& land,
           Grid<float>& sediment_m, Grid<float>& height_m)
        : ctx_(&ctx),
          world_(world),
          sea_level_m_(sea_level_m),
          land_(&land),
          sediment_m_(&sediment_m),
          height_m_(&height_m) {}

    /// Nothing if the site holds no proper lake.
    std::optional<Basin> attempt(const LakeSite& site, Seed seed) const {
        Basin basin{patch_around(world_, site)};
        const Frame& frame = basin.patch.frame;
        if (frame.width < 8 || frame.height < 8) return {};
        const auto cell = [&](int x, int y) { return basin.patch.world_cell(world_, x, y); };
        const Mask land = make_grid(*ctx_, frame, [&](int x, int y) { return (*land_)[cell(x, y)]; });
        const Grid<float> share = sag_share(*ctx_, frame, site, seed["sag"]);
        const Grid<float> fill_m = make_grid(*ctx_, frame, [&](int x, int y) {
            return sediment_m_->empty() ? 0.0F : (*sediment_m_)[cell(x, y)];
        });
        float thickest_m = 0;
        for (std::size_t i = 0; i < frame.size(); ++i)
            thickest_m = std::max(thickest_m, share[i] * fill_m[i]);
        // Sediment settles, or is missing, in step with its thickness. That brings the buried valleys back as
        // the lake's arms. The rock makes up the rest of the depth, if it moves at all.
        const auto depth_m = static_cast<float>(site.depth_m);
        const float settled = std::min(site.dammed ? 0.9F : 0.6F, depth_m / (thickest_m + 1e-3F));
        const float sunk_m = site.dammed ? 0.0F : depth_m - settled * thickest_m;
        basin.sediment_m =
            make_grid(*ctx_, frame, [&](int x, int y) { return fill_m(x, y) * (1 - settled * share(x, y)); });
        basin.height_m = make_grid(*ctx_, frame, [&](int x, int y) {
            return (*height_m_)[cell(x, y)] - share(x, y) * (sunk_m + settled * fill_m(x, y));
        });
        // The coast is finished, and stays as it is.
        for (std::size_t i = 0; i < frame.size(); ++i) {
            if (land[i] == 0 && share[i] > 0) return {};
        }

        roughen_shore(*ctx_, frame, site, seed["shore"], land, share, basin.height_m);
        const Grid<float> water_m = flooded(*ctx_, frame, land, basin.height_m);
        Mask wet = make_mask(*ctx_, frame, [&](std::size_t i) { return water_m[i] > basin.height_m[i]; });
        const Regions hollows = find_regions(*ctx_, frame, wet, 1);
        if (hollows.regions.empty()) return {};
        const auto largest = std::max_element(hollows.regions.begin(), hollows.regions.end(),
                                              [](const auto& a, const auto& b) { return a.cells < b.cells; });
        if (static_cast<double>(largest->cells) <
            std::max(kLeastCells, kLeastAreaM2 / math::square(frame.cell_m)))
            return {};
        std::vector<std::vector<Run>> runs = runs_by_region(hollows);
        const std::vector<Run> own = std::move(runs[largest - hollows.regions.begin()]);
        const float level_m = water_m(own[0].first, own[0].y);
        if (level_m < sea_level_m_ + kLeastLevelM || near_sea_or_edge(frame, land, own)) return {};

        // Lesser hollows have silted up. If they are many the site is a marsh rather than a lake.
        std::uint64_t silted = 0;
        for (const std::vector<Run>& lesser : runs) {
            for_samples(lesser, [&](int x, int y) {
                const float top_m = share(x, y) > 0 ? water_m(x, y) : basin.height_m(x, y);
                silted += top_m > basin.height_m(x, y) ? 1 : 0;
                basin.height_m(x, y) = top_m;
            });
        }
        // All that was above the sea stays above it, so that nothing mistakes a lake's floor for sea.
        const auto room_m = static_cast<float>(0.9 * (level_m - sea_level_m_));
        for_samples(own, [&](int x, int y) {
            const float under_m = level_m - basin.height_m(x, y);
            basin.height_m(x, y) = level_m - under_m * room_m / math::hypot(under_m, room_m);
        });
        for (std::size_t i = 0; i < frame.size(); ++i) {
            if (share[i] > 0 && basin.height_m[i] <= sea_level_m_) return {};
        }
        basin.lake = lake_over(frame, own, basin.height_m, level_m);
        if (silted * 8 > largest->cells || basin.lake.depth_m < kLeastDepthM) return {};
        return basin;
    }

    void commit(const Basin& basin) const {
        for (int y = 0; y < basin.patch.frame.height; ++y) {
            for (int x = 0; x < basin.patch.frame.width; ++x) {
                const std::size_t cell = basin.patch.world_cell(world_, x, y);
                if (!sediment_m_->empty()) (*sediment_m_)[cell] = basin.sediment_m(x, y);
                (*height_m_)[cell] = basin.height_m(x, y);
            }
        }
    }

private:
    static bool near_sea_or_edge(const Frame& frame, const Mask& land, std::span<const Run> runs) {
        const int gap = std::max(2, static_cast<int>(kSeaClearanceM / frame.cell_m));
        bool near = false;
        for_samples(runs, [&](int x, int y) {
            near |= x < 2 || y < 2 || x >= frame.width - 2 || y >= frame.height - 2;
            for (int k = 0; k < 9; ++k)
                near |= land(frame.column(x + (k % 3 - 1) * gap), frame.row(y + (k / 3 - 1) * gap)) == 0;
        });
        return near;
    }

    const Context* ctx_;
    Frame world_;
    double sea_level_m_;
    const Mask* land_;
    Grid<float>* sediment_m_;
    Grid<float>* height_m_;
};

/// Whether one site's basin could disturb the other's.
bool crowds(const Frame& frame, const LakeSite& a, const LakeSite& b) {
    for (const Vec2 here : {a.axis_m.front(), a.axis_m[a.axis_m.size() / 2], a.axis_m.back()}) {
        for (const Vec2 there : {b.axis_m.front(), b.axis_m[b.axis_m.size() / 2], b.axis_m.back()}) {
            Vec2 gap = here - there;
            if (frame.wraps) gap.x -= frame.period_m() * std::round(gap.x / frame.period_m());
            if (gap.length() < kReachRadii * (a.radius_m + b.radius_m)) return true;
        }
    }
    return false;
}

}  // namespace

std::vector<Lake> make_lakes(const Context& ctx, const Frame& frame, const WaterParams& params, Seed seed,
                             double sea_level_m, const Mask& land, const Grid<float>& uplift_mm_yr,
                             Grid<float>& sediment_m, Grid<float>& height_m) {
    std::vector<Lake> lakes;
    if (params.lakes <= 0) return lakes;
    const auto sea_cells = static_cast<std::size_t>(std::count(land.begin(), land.end(), 0));
    const double land_m2 = static_cast<double>(land.size() - sea_cells) * math::square(frame.cell_m);
    const auto wanted = static_cast<std::size_t>(std::ceil(params.lakes * land_m2 / kLandPerLakeM2));
    double spare_m2 = params.lakes * kMostShareOfLand * land_m2;

    const Digger digger(ctx, frame, sea_level_m, land, sediment_m, height_m);
    std::vector<LakeSite> dug;
    std::size_t tries = 0;
    for (const LakeSite& site :
         find_lake_sites(ctx, frame, seed["sites"], sea_level_m, land, height_m, uplift_mm_yr, sediment_m)) {
        if (lakes.size() == wanted || tries == kTriesPerLake * wanted) break;
        if (std::any_of(dug.begin(), dug.end(),
                        [&](const LakeSite& other) { return crowds(frame, site, other); }))
            continue;
        std::optional<Basin> basin = digger.attempt(site, seed["basins"][static_cast<std::int64_t>(tries++)]);
        if (!basin || basin->lake.area_m2 > spare_m2) continue;
        digger.commit(*basin);
        spare_m2 -= basin->lake.area_m2;
        basin->lake.id = static_cast<int>(lakes.size());
        lakes.push_back(std::move(basin->lake));
        dug.push_back(site);
    }
    return lakes;
}

}  // namespace thalweg
