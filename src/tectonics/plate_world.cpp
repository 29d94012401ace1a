#include "tectonics/plate_world.hpp"

#include <limits>
#include <optional>

#include "core/distance.hpp"
#include "core/parallel.hpp"
#include "core/regions.hpp"
#include "core/resample.hpp"
#include "tectonics/beds.hpp"
#include "tectonics/canyons.hpp"
#include "tectonics/continent.hpp"
#include "tectonics/crests.hpp"
#include "tectonics/drowning.hpp"
#include "tectonics/edifices.hpp"
#include "tectonics/island_faults.hpp"
#include "tectonics/island_rates.hpp"
#include "tectonics/plateau.hpp"
#include "tectonics/relief.hpp"
#include "tectonics/volcanoes.hpp"

namespace thalweg {
namespace {

/// Forcing is drawn once on a grid of this many cells a side, whatever the size of the run, and interpolated.
constexpr int kMasterCells = 448;

std::vector<Volcano> volcanoes_of(double side_m, const VolcanoParams& params, Seed seed) {
    if (params.style == "regular") return place_volcanoes(side_m, params, seed);
    std::vector<Volcano> volcanoes;
    for (const Edifice& edifice : place_edifices(side_m, params, seed)) volcanoes.push_back(edifice.volcano);
    return volcanoes;
}

class PlateWorld final : public Forcing {
public:
    PlateWorld(const Context& ctx, const Frame& world, const TectonicParams& params, Seed seed)
        : frame_(world.with_cell(world.extent_x_m() / kMasterCells)), params_(params), seed_(seed) {
        const double side_m = frame_.extent_x_m();
        const std::vector<Boundary> boundaries = plate_boundaries(side_m, params.plates, seed["plates"]);
        const std::vector<Belt> belts = lay_belts(boundaries, params.plates, seed["belts"]);
        const FaultFields faults = draw_faults(
            ctx, frame_, 0, place_faults(side_m, boundaries, belts, params.faults, seed["faults"]));

        // Ranges and rocks are older than the strike-slip faults, so they are read where they came from.
        Positions positions(ctx, frame_);
        parallel_cells(ctx, frame_, [&](std::size_t i) {
            positions.x_m[i] -= faults.carried_x_m[i];
            positions.y_m[i] -= faults.carried_y_m[i];
        });
        const double band_m = 1000 * params.plates.band_km.at(0.5);
        positions.warp(ctx, seed["bend"], {2.2 * band_m, 4, 0.45}, 0.09 * band_m);
        BeltFields fields = draw_belts(ctx, positions, belts);
        add_volcanoes(ctx, frame_, volcanoes_of(side_m, params.volcanoes, seed),
                      params.plates.convergent_mm_yr.hi, fields);

        shore_ = continent_field(ctx, frame_, fields, params.continent, seed["continent"]);
        const IslandStructure island{positions, fields, faults, shore_};
        rates_ = island_rates(ctx, island, params, seed);
        if (params.hillslopes.bedding > 0)
            beds_.emplace(ctx, island, rates_, belts, params.hillslopes.bedding, seed["folds"]);
    }

    ForcingGrids sample(const Context& ctx, const Frame& frame) const override {
        const auto onto = [&](const Grid<float>& values) {
            return resample(ctx, frame_, values, frame, Interpolation::linear);
        };
        ForcingGrids grids{.land = land_on(ctx, frame),
                           .uplift_mm_yr = onto(rates_.uplift_mm_yr),
                           .erodibility = onto(rates_.erodibility),
                           .hillslope_area = onto(rates_.hillslope_area),
                           .soil = onto(rates_.soil)};
        if (beds_) {
            grids.expose = [this, frame](const Context& on, const Grid<float>& height_m,
                                         Grid<float>& erodibility) {
                beds_->expose(on, frame, height_m, erodibility);
            };
        }
        return grids;
    }

    Grid<float> initial_height_m(const Context& ctx, const Frame& frame) const override {
        const Grid<float> rank = resample(ctx, frame_, rates_.rank, frame, Interpolation::linear);
        const Grid<float> shore = resample(ctx, frame_, shore_, frame, Interpolation::cubic);
        const Mask land = land_on(ctx, frame);
        Grid<float> height = initial_relief_m(ctx, frame, 0, rank, params_.relief, seed_["relief"]);
        parallel_cells(ctx, frame, [&](std::size_t i) {
            height[i] = land[i] != 0 ? 0.01F + height[i] * std::min(1.0F, 4 * std::abs(shore[i])) : 0.0F;
        });
        return height;
    }

    Grid<float> sea_depth_m(const Context& ctx, const Frame& frame) const override {
        const Grid<float> offshore_m = distance_transform(ctx, frame_, land_on(ctx, frame_)).distance_m;
        const auto side_m = static_cast<float>(frame_.extent_x_m());
        const auto shelf_m = static_cast<float>(-params_.continent.sea_floor_m.hi);
        const auto floor_m = static_cast<float>(-params_.continent.sea_floor_m.lo);
        const Grid<float> profile = make_grid(ctx, frame_, [&](int x, int y) {
            const float out = offshore_m(x, y) / side_m;
            return shelf_m * std::min(1.0F, out / 0.05F) +
                   (floor_m - shelf_m) * math::smoothstep(0.04F, 0.18F, out);
        });
        Grid<float> depth = resample(ctx, frame_, profile, frame, Interpolation::linear);
        const Mask land = land_on(ctx, frame);
        parallel_cells(ctx, frame, [&](std::size_t i) { depth[i] = land[i] != 0 ? 0.0F : depth[i]; });
        return depth;
    }

private:
    Mask land_on(const Context& ctx, const Frame& frame) const {
        const Grid<float> shore = resample(ctx, frame_, shore_, frame, Interpolation::cubic);
        Mask land = make_mask(ctx, frame, [&](std::size_t i) { return shore[i] > 0; });
        // A strait that this frame cannot resolve would leave a hole in the land.
        remove_small_regions(ctx, frame, 0, std::numeric_limits<double>::infinity(), land);
        return land;
    }

    Frame frame_;
    TectonicParams params_;
    Seed seed_;
    /// Positive on land.
    Grid<float> shore_;
    IslandRates rates_;
    std::optional<Beds> beds_;
};

}  // namespace

std::unique_ptr<Forcing> make_plate_world(const Context& ctx, const Frame& world,
                                          const TectonicParams& params, Seed seed) {
    return std::make_unique<PlateWorld>(ctx, world, params, seed);
}

Grid<float> finish_island(const Context& ctx, const Frame& frame, const TectonicParams& params, Seed seed,
                          Mask& land, Grid<float>& height_m) {
    round_crests(ctx, frame, params.hillslopes.rounding, seed["crests"], height_m);
    const auto cap = params.plateau.style == "regular" ? cap_plateau : cut_canyons;
    cap(ctx, frame, params.plateau, seed["plateau"], height_m);
    const double side_m = frame.extent_x_m();
    if (params.volcanoes.style == "regular") {
        build_cones(ctx, frame, place_volcanoes(side_m, params.volcanoes, seed), seed["cones"], height_m);
    } else {
        build_edifices(ctx, frame, place_edifices(side_m, params.volcanoes, seed), seed["cones"], height_m);
    }
    const LandShares shares = land_shares(params.continent, seed["continent"]);
    return drown(ctx, frame, 1 - shares.dry / shares.eroded, params.continent.breakup, seed["drowning"], land,
                 height_m);
}

double sustained_peak_m(const Frame& world, const TectonicParams& params, const FluvialParams& fluvial,
                        Seed seed) {
    // Climb a river in steady state from the range's foot to its crest. Its area follows Hack's law.
    constexpr int kReaches = 64;
    const double length_m = std::min(1000 * params.plates.band_km.at(0.5), 0.3 * world.extent_x_m());
    const double uplift_m_yr =
        (params.plates.convergent_mm_yr.at(0.5) + params.plates.intraplate_mm_yr) / 1000;
    const double steepest = math::tan(math::radians(std::min(fluvial.max_slope_deg, 60.0)));
    double height_m = 0;
    for (int i = 0; i < kReaches; ++i) {
        const double area_m2 =
            0.3 * math::square((i + 0.5) * length_m / kReaches) + fluvial.hillslope_area_m2;
        const double slope =
            math::pow(uplift_m_yr / (fluvial.k * math::pow(area_m2, fluvial.m)), 1 / fluvial.n);
        height_m += std::min(slope, steepest) * length_m / kReaches;
    }
    // Crests are of harder rock than the mean, and stand on the swell.
    height_m *= 1.81 * seed["peak"].uniform(0.98, 1.02);
    return std::min(height_m, uplift_m_yr * fluvial.steps * fluvial.dt_yr + params.relief.amplitude_m.hi);
}

}  // namespace thalweg
