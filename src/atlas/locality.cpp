#include "atlas/locality.hpp"

#include "core/array_math.hpp"
#include "core/distance.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/regions.hpp"
#include "core/resample.hpp"
#include "erosion/flow_tree.hpp"
#include "tectonics/faults.hpp"
#include "tectonics/lithology.hpp"
#include "tectonics/plate_fabric.hpp"

namespace thalweg {
namespace {

constexpr int kMasterCells = 480;
/// On each side, as a share of the world's.
constexpr double kMargin = 0.1;
/// Smooth fields are worked out on this many cells.
constexpr int kBroadCells = 120;
/// The main valleys settle in this many steps of the coarsest level.
constexpr int kCoarsestSteps = 110;
constexpr int kSettlingLevels = 4;
/// Steepness is U / K, in metres. Landslides leave no steeper ranges.
constexpr float kSteepestM = 300;
constexpr float kLongHillslopesFromM = 72;

Vec2 gradient(const Frame& frame, const Grid<float>& values, int x, int y) {
    const int west = frame.column(x - 1), east = frame.column(x + 1);
    const int north = frame.row(y - 1), south = frame.row(y + 1);
    return {(values(east, y) - values(west, y)) / ((east - west) * frame.cell_m),
            (values(x, south) - values(x, north)) / ((south - north) * frame.cell_m)};
}

/// Channels steepen more slowly than uplift quickens (Ouimet et al. 2009), and must keep up with the globe's
/// own slope. Ground that sinks is buried.
Grid<float> broad_steepness_m(const Context& ctx, const Surroundings& globe) {
    const Frame& frame = globe.frame;
    const Grid<float> steepness_m = make_grid(ctx, frame, [&](int x, int y) {
        const double uplift_mm_yr = globe.uplift_mm_yr(x, y);
        const double rising = 210 * std::max(uplift_mm_yr, 0.0) / std::sqrt(std::abs(uplift_mm_yr) + 0.7);
        const double slope = globe.height_m(x, y) > 0 ? gradient(frame, globe.height_m, x, y).length() : 0.0;
        const double tilted = 4500 * slope * slope / (slope + 0.012);
        const double old = 6 + 0.003 * std::max(globe.height_m(x, y), 0.0F);
        const double bare = math::lerp(0.3, 1.0, math::smoothstep(-0.08, 0.0, uplift_mm_yr));
        return static_cast<float>(std::min(bare * (old + math::hypot(rising, tilted)), 0.9 * kSteepestM));
    });
    return gaussian_blur(ctx, frame, steepness_m, std::min(8000.0, 0.1 * frame.extent_x_m()));
}

/// Ranges run along the contours: across the leading axis of the heights' structure tensor.
Vec2 strike_of(const Surroundings& globe) {
    Vec2 doubled;
    for (int y = 0; y < globe.frame.height; y += 4) {
        for (int x = 0; x < globe.frame.width; x += 4) {
            const Vec2 up = gradient(globe.frame, globe.height_m, x, y);
            doubled = doubled + Vec2{up.x * up.x - up.y * up.y, 2 * up.x * up.y};
        }
    }
    return Vec2::heading(0.5 * math::atan2(doubled.y, doubled.x)).right();
}

/// How much larger than life structures are drawn, in a world too wide to show them all.
double enlargement(const Frame& frame) {
    return std::max(1.0, frame.extent_x_m() / 250e3);
}

std::vector<FaultTrace> place_faults(const Frame& frame, const Grid<float>& steepness_m, Vec2 strike,
                                     Seed seed) {
    // One square in two has a fault, where the ground is most active.
    const double square_m = std::max(5000.0, frame.extent_x_m() / 24);
    const int squares = static_cast<int>(std::ceil(frame.extent_x_m() / square_m));
    std::vector<FaultTrace> traces;
    for (int i = 0; i < squares * squares; ++i) {
        const Seed own = seed[i];
        const int row = i / squares;
        const Vec2 at =
            Vec2{i % squares + own["x"].unit(), row + own["y"].unit()} * (square_m / frame.cell_m);
        const float activity =
            steepness_m(frame.column(static_cast<int>(at.x)), frame.row(static_cast<int>(at.y))) / kSteepestM;
        if (own["is"].unit() > 0.06 + 0.6 * activity) continue;
        const Vec2 turned = (strike + strike.right() * own["turn"].uniform(-0.4, 0.4)).unit();
        trace_fault({.centre_m = {frame.x_m(at.x), frame.y_m(at.y)},
                     .strike = turned * own["side"].sign(),
                     .length_m = square_m * own["length"].uniform(1.2, 3.6),
                     .throw_m = own["throw"].uniform(120, 400)},
                    own["trace"], traces);
    }
    return traces;
}

/// The logarithm of what ranges and hills multiply steepness by. Active ground is folded into belts along the
/// strike; quiet ground only swells.
Grid<float> log_fabric(const Context& ctx, const Frame& frame, const Grid<float>& steepness_m, Vec2 strike,
                       Seed seed) {
    const double plate_m = 15e3 * enlargement(frame);
    Positions folded(ctx, frame);
    folded.warp(ctx, seed["sweep"], {9 * plate_m, 1}, 0.45 * plate_m);
    folded.warp(ctx, seed["bend"], {0.9 * plate_m, 4, 0.45}, 0.06 * plate_m);
    const Grid<float> swells = folded.read(ctx, Noise(seed["swells"], {4 * plate_m, 6, 0.8}));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const Vec2 at{folded.x_m[i], folded.y_m[i]};
        folded.x_m[i] = static_cast<float>(0.4 * at.dot(strike));
        folded.y_m[i] = static_cast<float>(at.dot(strike.right()));
    });
    Grid<float> fabric = plate_fabric(ctx, folded, plate_m, 0, seed["plates"]);
    const Grid<float> folds = folded.read(ctx, Noise(seed["folds"], {1.3 * plate_m, 3, 0.5}));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float active = math::smoothstep(15.0F, 70.0F, steepness_m[i]);
        const float belts = 0.8F * std::min(fabric[i], 1.0F) + 0.36F * folds[i] - 0.2F;
        const float own =
            math::lerp(0.4F, 1.0F, active) * belts + math::lerp(0.36F, 0.18F, active) * swells[i];
        // Basins open between the ranges, except in the heart of a great one.
        const float basins = 0.3F + 1.3F * math::smoothstep(230.0F, 90.0F, steepness_m[i]);
        fabric[i] = own - basins * math::smoothstep(0.0F, -0.7F, own);
    });
    return fabric;
}

/// The distance to the globe's shore, moved by fractal noise. Ranges run out as headlands.
Grid<float> roughened_shore_m(const Context& ctx, const Surroundings& globe, const Grid<float>& fabric,
                              Seed seed) {
    const Frame& frame = globe.frame;
    const auto far_m = static_cast<float>(2 * frame.extent_x_m() + 1e5);
    const auto signed_distance_m = [&](const Mask& land) {
        const Mask sea = make_mask(ctx, frame, [&](std::size_t i) { return land[i] == 0; });
        Grid<float> to_sea_m = distance_transform(ctx, frame, sea).distance_m;
        const Grid<float> to_land_m = distance_transform(ctx, frame, land).distance_m;
        parallel_cells(ctx, frame, [&](std::size_t i) {
            to_sea_m[i] = std::min(to_sea_m[i], far_m) - std::min(to_land_m[i], far_m);
        });
        return gaussian_blur(ctx, frame, to_sea_m, 0.6 * frame.cell_m);
    };
    const Grid<float> smooth_m =
        signed_distance_m(make_mask(ctx, frame, [&](std::size_t i) { return globe.height_m[i] > 0; }));

    const double bay_m = std::min(0.4 * frame.extent_x_m(), 90e3);
    const Grid<float> bays = Noise(seed["bays"], {bay_m, 7, 0.6}).grid(ctx, frame);
    const Grid<float> ragged = Noise(seed["ragged"], {1.7 * bay_m}).grid(ctx, frame);
    Mask land = make_mask(ctx, frame, [&](std::size_t i) {
        const float roughness = 0.08F + 0.08F * math::smoothstep(-1.5F, 1.5F, ragged[i]);
        return smooth_m[i] + bay_m * (roughness * bays[i] + 0.07F * fabric[i]) > 0;
    });
    remove_small_regions(ctx, frame, 0, math::square(0.4 * bay_m), land);
    return signed_distance_m(land);
}

/// Relief must fit under the globe's mean height, but for hills behind a shore. In balance the mean height
/// above the outlets grows with the logarithm of the rivers' length.
void fit_under_globe(const Context& ctx, const Surroundings& globe, const Grid<float>& shore_m,
                     Grid<float>& steepness_m) {
    const double longest_m = 0.7 * globe.frame.extent_x_m();
    parallel_cells(ctx, globe.frame, [&](std::size_t i) {
        const double inland_m = std::max(shore_m[i], 0.0F);
        const double rise = 1.1 * math::log(4 + std::min(inland_m, longest_m) / 300);
        const double room_m =
            std::max(globe.height_m[i], 0.0F) + 15 + 3 * steepness_m[i] / (1 + math::square(inland_m / 12e3));
        steepness_m[i] = std::min(steepness_m[i], static_cast<float>(room_m / rise));
    });
}

}  // namespace

Frame surroundings_frame(const Frame& world) {
    const double extent_m = std::round(world.extent_x_m() * 1e3) / 1e3;
    const double margin_m = kMargin * extent_m;
    return {kMasterCells + 1, kMasterCells + 1, (extent_m + 2 * margin_m) / kMasterCells, false,
            -margin_m,        -margin_m};
}

Locality::Locality(const Context& ctx, const Frame& world, Surroundings globe, const LithologyParams& rocks,
                   const FluvialParams& fluvial, Seed seed)
    : world_(world), padded_(world), globe_(std::move(globe)), fluvial_(fluvial), seed_(seed) {
    const int margin = static_cast<int>(kMargin * (world.width - 1));
    padded_.width += 2 * margin;
    padded_.height += 2 * margin;
    padded_.origin_x_m = padded_.origin_y_m = -margin * world.cell_m;
    fluvial_.peak_m = 0;

    const Frame& frame = globe_.frame;
    Grid<float> steepness_m = broad_steepness_m(ctx, globe_);
    const Vec2 strike = strike_of(globe_);
    Grid<float> fabric = log_fabric(ctx, frame, steepness_m, strike, seed["fabric"]);
    const FaultFields faults =
        draw_faults(ctx, frame, 0, place_faults(frame, steepness_m, strike, seed["faults"]));
    shore_m_ = roughened_shore_m(ctx, globe_, fabric, seed["shore"]);
    has_sea_ = smallest(ctx, shore_m_) <= 0;
    fit_under_globe(ctx, globe_, shore_m_, steepness_m);

    parallel_cells(ctx, frame, [&](std::size_t i) { fabric[i] += faults.throw_m[i] / 450; });
    exp_each(ctx.simd, fabric);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float wanted_m = steepness_m[i] * fabric[i];
        steepness_m[i] = wanted_m / math::hypot(1.0F, wanted_m / (1.2F * kSteepestM));
    });
    set_rates(ctx, steepness_m, rocks);
    parallel_cells(ctx, frame, [&](std::size_t i) { erodibility_[i] *= 1 + 0.6F * faults.damage[i]; });
    find_gates(ctx);
}

void Locality::set_rates(const Context& ctx, const Grid<float>& steepness_m, const LithologyParams& rocks) {
    const Frame& frame = globe_.frame;
    Positions positions(ctx, frame);
    // Rocks are drawn no finer than the grid can hold.
    const auto shrink = static_cast<float>(std::min(1.0, 100 / frame.cell_m));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        positions.x_m[i] *= shrink;
        positions.y_m[i] *= shrink;
    });
    erodibility_ = log_erodibility(ctx, positions, 0, {}, rocks, seed_["lithology"]);
    uplift_mm_yr_ = positions.read(ctx, Noise(seed_["beds"], {1200, 3, 0.8}));
    hillslope_area_ = positions.read(ctx, Noise(seed_["texture"], {5000, 2}));
    soil_ = positions.read(ctx, Noise(seed_["cover"], {3000, 3, 0.6}));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float gentle = math::smoothstep(100.0F, 28.0F, steepness_m[i]);
        // Uplift follows the rock in part, or its contrast would drown the ranges.
        erodibility_[i] *= 0.6F;
        uplift_mm_yr_[i] = 0.6F * erodibility_[i] + 0.12F * uplift_mm_yr_[i];
        hillslope_area_[i] = 0.3F * hillslope_area_[i] + 0.55F * gentle;
        soil_[i] = (1 + 0.5F * soil_[i] / math::hypot(1.0F, soil_[i])) * math::lerp(0.42F, 1.1F, gentle);
    });
    for (Grid<float>* grid : {&erodibility_, &uplift_mm_yr_, &hillslope_area_}) exp_each(ctx.simd, *grid);
    // The usual K, so that the manifest's own makes the ground gentler or steeper.
    const auto mm_yr_per_m = static_cast<float>(1000 * FluvialParams().k);
    // Hillslopes of less than a few of a wide world's cells would leave it jagged.
    const auto widening =
        static_cast<float>(math::square(world_.extent_x_m() / 300) / FluvialParams().hillslope_area_m2);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        uplift_mm_yr_[i] *= steepness_m[i] * mm_yr_per_m;
        // A higher range has longer hillslopes rather than steeper ones.
        hillslope_area_[i] *=
            widening + math::hypot(1.0F, math::square(steepness_m[i] / kLongHillslopesFromM));
    });
}

void Locality::find_gates(const Context& ctx) {
    const Frame& frame = globe_.frame;
    constexpr int kDepth = kMasterCells / 30;
    // The mean slope under each gate, and a few degrees of chance to choose among equals.
    const Grid<float> height_m = gaussian_blur(ctx, frame, globe_.height_m, kDepth * frame.cell_m);
    const Grid<float> chance = Noise(seed_["gates"], {0.3 * frame.extent_x_m()}).grid(ctx, frame);
    const auto in_ring = [&](int x, int y) {
        return std::min({x, y, kMasterCells - x, kMasterCells - y}) < kDepth;
    };
    gates_ = Grid<float>(frame, -1.0F);
    Vec2 lowest;
    float lowest_m = 1e9F;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            if (!in_ring(x, y)) continue;
            const Vec2 outward = Vec2{x - 0.5 * kMasterCells, y - 0.5 * kMasterCells}.unit();
            const double downhill = -gradient(frame, height_m, x, y).unit().dot(outward);
            if (downhill > 0.8 && chance(x, y) > 0.7F) gates_(x, y) = 1;
            if (height_m(x, y) < lowest_m) {
                lowest_m = height_m(x, y);
                lowest = {1.0 * x, 1.0 * y};
            }
        }
    }
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            if (in_ring(x, y) && (Vec2{1.0 * x, 1.0 * y} - lowest).length() < 2 * kDepth) gates_(x, y) = 1;
        }
    }
}

Mask Locality::above_sea(const Context& ctx, const Frame& frame) const {
    if (!has_sea_) return {frame, 1};
    const Grid<float> shore_m = resample(ctx, globe_.frame, shore_m_, frame, Interpolation::cubic);
    return make_mask(ctx, frame, [&](std::size_t i) { return shore_m[i] > 0; });
}

ForcingGrids Locality::sample(const Context& ctx, const Frame& frame) const {
    const auto onto = [&](const Grid<float>& values) {
        return resample(ctx, globe_.frame, values, frame, Interpolation::linear);
    };
    Mask land = above_sea(ctx, frame);
    {
        const Grid<float> gates = onto(gates_);
        parallel_cells(ctx, frame, [&](std::size_t i) { land[i] = gates[i] > 0 ? 0 : land[i]; });
    }
    return {.land = std::move(land),
            .uplift_mm_yr = onto(uplift_mm_yr_),
            .erodibility = onto(erodibility_),
            .hillslope_area = onto(hillslope_area_),
            .soil = onto(soil_),
            .rainfall = rainfall_.empty() ? Grid<float>() : onto(rainfall_),
            .closed_edge = true};
}

Grid<float> Locality::initial_height_m(const Context& ctx, const Frame& frame) const {
    // Rivers in balance, on the courses that they would take down the globe's own slopes.
    const ForcingGrids grids = sample(ctx, frame);
    Grid<float> guide_m = resample(ctx, globe_.frame, globe_.height_m, frame, Interpolation::linear);
    const Grid<float> rough = Noise(seed_["relief"], {14 * frame.cell_m, 3, 0.6}).grid(ctx, frame);
    const float roughness_m =
        0.1F + 0.03F * (std::max(largest(ctx, guide_m), 0.0F) - std::max(smallest(ctx, guide_m), 0.0F));
    const Domain domain(ctx, frame, grids.land);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float ground_m = std::max(guide_m[i], 0.0F) + roughness_m * (rough[i] + 4);
        guide_m[i] = grids.land[i] == 0 ? 0.0F : domain.inside()[i] == 0 ? 1e7F : ground_m;
    });
    const FlowTree tree(ctx, domain, guide_m);
    const Grid<std::uint32_t> cells = tree.cells_drained();
    Grid<float> height_m(frame);
    tree.upstream([&](std::uint32_t cell, std::uint32_t below) {
        const double area_m2 = cells[cell] * frame.cell_m * frame.cell_m + fluvial_.hillslope_area_m2;
        const double steepness = 1e-3 * grids.uplift_mm_yr[cell] / (fluvial_.k * grids.erodibility[cell]);
        const double slope = math::pow(steepness / math::pow(area_m2, fluvial_.m), 1 / fluvial_.n);
        height_m[cell] = height_m[below] + static_cast<float>(std::min(slope, 0.7) * frame.cell_m) *
                                               step_length(tree.direction(cell));
    });
    return height_m;
}

Grid<float> Locality::sea_depth_m(const Context& ctx, const Frame& frame) const {
    const Grid<float> profile_m = make_grid(ctx, globe_.frame, [&](int x, int y) {
        // The shore has moved, so the globe's depths are eased in, and a bay cut into its land gets a floor.
        const float out_m = std::max(-shore_m_(x, y), 0.0F);
        const float shelf_m = 30 * out_m / (out_m + 1500);
        const float deep_m = std::max(-globe_.height_m(x, y), 0.0F);
        return shelf_m + deep_m * out_m / math::hypot(out_m, 10 * deep_m + 500);
    });
    return resample(ctx, globe_.frame, profile_m, frame, Interpolation::linear);
}

/// What the relief lacks of the globe's height, on `globe_.frame`. It never falls upstream, so it turns no
/// river round, and it is nothing at the shore.
Grid<float> Locality::lift_m(const Context& ctx, const Frame& solved, const Grid<float>& relief_m) const {
    const Frame frame = globe_.frame.with_cell(globe_.frame.extent_x_m() / kBroadCells);
    const Grid<float> own_m = resample(ctx, solved, relief_m, frame, Interpolation::linear);
    const Grid<float> mean_m = gaussian_blur(ctx, frame, own_m, std::min(25e3, frame.extent_x_m() / 5));
    Grid<float> lift = resample(ctx, globe_.frame, globe_.height_m, frame, Interpolation::linear);
    const Mask land = above_sea(ctx, frame);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        lift[i] = land[i] == 0 ? 0.0F : has_sea_ ? std::max(lift[i] - mean_m[i], 0.0F) : lift[i] - mean_m[i];
    });
    const Domain domain(ctx, frame, land);
    FlowTree(ctx, domain, own_m).upstream([&](std::uint32_t cell, std::uint32_t below) {
        lift[cell] = std::max(lift[cell], lift[below]);
    });
    const double blur_m = std::min(10e3, frame.extent_x_m() / 25);
    lift = resample(ctx, frame, gaussian_blur(ctx, frame, lift, blur_m), globe_.frame, Interpolation::linear);
    const Grid<float> inland_m = gaussian_blur(ctx, globe_.frame, shore_m_, 0.25 * blur_m);
    parallel_cells(ctx, globe_.frame, [&](std::size_t i) {
        lift[i] *= math::smoothstep(0.0F, static_cast<float>(3 * blur_m), inland_m[i]);
    });
    return lift;
}

void Locality::lift(const Context& ctx, Landscape& landscape) const {
    Grid<float>& height_m = landscape.height_m;
    Mask& land = landscape.forcing.land;
    land = above_sea(ctx, padded_);
    {
        const Grid<float> under_m =
            resample(ctx, globe_.frame, lift_m(ctx, padded_, height_m), padded_, Interpolation::cubic);
        parallel_cells(ctx, padded_, [&](std::size_t i) { height_m[i] += under_m[i]; });
    }
    float shift_m = 0;
    if (!has_sea_) {
        // With no sea to hold it, the whole is set at the globe's mean height, as far as it stays dry.
        const Frame broad = world_.with_cell(world_.extent_x_m() / kBroadCells);
        const Grid<float> wanted_m =
            resample(ctx, globe_.frame, globe_.height_m, broad, Interpolation::linear);
        const Grid<float> own_m = resample(ctx, padded_, height_m, broad, Interpolation::linear);
        double missing_m = 0;
        for (std::size_t i = 0; i < broad.size(); ++i) missing_m += wanted_m[i] - own_m[i];
        shift_m = std::max(static_cast<float>(missing_m / static_cast<double>(broad.size())),
                           1 - smallest(ctx, height_m));
    }
    parallel_cells(ctx, padded_, [&](std::size_t i) {
        height_m[i] = land[i] != 0 ? std::max(height_m[i] + shift_m, 0.01F) : 0.0F;
    });
}

void Locality::add_rain(const Context& ctx, const SettledClimate& climate) {
    const Frame frame = globe_.frame.with_cell(globe_.frame.extent_x_m() / kBroadCells);
    const Grid<float> height_m = initial_height_m(ctx, frame);
    const Grid<float> under_m =
        resample(ctx, globe_.frame, lift_m(ctx, frame, height_m), frame, Interpolation::linear);
    // The edge is a divide, and no cliff to the wind.
    const Grid<float> rough_m = make_grid(ctx, frame, [&](int x, int y) {
        return under_m(x, y) +
               height_m(std::clamp(x, 1, frame.width - 2), std::clamp(y, 1, frame.height - 2));
    });
    rainfall_ = relative_rain(ctx, rain_over(ctx, frame, rough_m, 0, climate), globe_.frame,
                              above_sea(ctx, globe_.frame), Mask(globe_.frame));
}

Landscape Locality::solve(const Context& ctx) const {
    // The same coarse levels at any size, so that a small run is a preview of a large one.
    const int top = coarsest_rung(globe_.frame);
    const int own = rung_of(padded_.cell_m);
    std::vector<Level> levels;
    for (int rung = top; rung >= std::min(own, top - kSettlingLevels + 1); --rung) {
        Level& level = levels.emplace_back(refining_level(fluvial_, rung, largest(ctx, uplift_mm_yr_) / 2));
        level.frame = globe_.frame.with_cell(level.nominal_cell_m());
        // Each level need only turn its own noise into valleys, however large its cells.
        level.steps =
            rung == top ? kCoarsestSteps : std::min(level.steps, std::max(12, 80 >> (top - rung - 1)));
    }
    if (levels.back().rung == own) levels.back().frame = padded_;
    const Frame solved = levels.back().frame;
    Landscape landscape = erode_on(ctx, std::move(levels), *this, fluvial_, seed_, {});
    if (solved != padded_) {
        landscape.height_m = resample(ctx, solved, landscape.height_m, padded_, Interpolation::linear);
        landscape.forcing = sample(ctx, padded_);
    }
    lift(ctx, landscape);
    const Domain domain(ctx, padded_, landscape.forcing.land);
    FlowTree(ctx, domain, landscape.height_m).breach(landscape.height_m);
    return landscape;
}

Landscape Locality::sketch(const Context& ctx) const {
    Landscape landscape{resample(ctx, globe_.frame, globe_.height_m, padded_, Interpolation::linear),
                        sample(ctx, padded_)};
    const Mask& land = landscape.forcing.land = above_sea(ctx, padded_);
    parallel_cells(ctx, padded_, [&](std::size_t i) {
        landscape.height_m[i] = land[i] != 0 ? std::max(landscape.height_m[i], 0.01F) : 0.0F;
    });
    return landscape;
}

void Locality::crop(const Context& ctx, Landscape& landscape) const {
    const int margin = (padded_.width - world_.width) / 2;
    const auto cut = [&](auto& grid) {
        if (grid.empty()) return;
        grid = make_grid(ctx, world_, [&](int x, int y) { return grid(x + margin, y + margin); });
    };
    ForcingGrids& forcing = landscape.forcing;
    cut(forcing.land);
    for (Grid<float>* grid :
         {&landscape.height_m, &landscape.fill_m, &forcing.uplift_mm_yr, &forcing.erodibility,
          &forcing.hillslope_area, &forcing.soil, &forcing.rainfall}) {
        cut(*grid);
    }
}

}  // namespace thalweg
