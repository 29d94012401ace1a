#include "tectonics/beds.hpp"

#include <numeric>

#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "tectonics/quantiles.hpp"

namespace thalweg {
namespace {

constexpr int kSlices = 4096;
constexpr float kSliceM = 2;

/// Thick soft beds and thinner hard ones in turn, no two alike.
std::vector<float> lay_column(Seed seed) {
    std::vector<float> column;
    for (int bed = 0; column.size() < kSlices; ++bed) {
        const bool hard = bed % 2 == 1;
        const double size = math::square(seed[bed]["thickness"].unit());
        const double thickness_m = hard ? 20 + 90 * size : 40 + 220 * size;
        const double strength =
            hard ? seed[bed]["strength"].uniform(1.8, 3.6) : seed[bed]["strength"].uniform(0.8, 1.2);
        column.insert(column.end(), static_cast<std::size_t>(thickness_m / kSliceM),
                      static_cast<float>(strength));
    }
    column.resize(kSlices);
    const float mean = std::accumulate(column.begin(), column.end(), 0.0F) / kSlices;
    for (float& strength : column) strength /= mean;
    return column;
}

/// Each slice as the mean of those within `reach_m`.
std::vector<float> blended(const std::vector<float>& column, double reach_m) {
    const int reach = std::min(static_cast<int>(reach_m / kSliceM), kSlices / 16);
    std::vector<float> means(kSlices);
    for (int i = 0; i < kSlices; ++i) {
        for (int k = -reach; k <= reach; ++k) means[i] += column[(i + k) & (kSlices - 1)];
        means[i] /= static_cast<float>(2 * reach + 1);
    }
    return means;
}

Vec2 strike_of(const std::vector<Belt>& belts, Seed seed) {
    const auto longest = std::max_element(belts.begin(), belts.end(), [](const Belt& a, const Belt& b) {
        return a.half_length_m * a.rate_mm_yr < b.half_length_m * b.rate_mm_yr;
    });
    return longest != belts.end() ? longest->along : Vec2::heading(seed.uniform(0, math::kPi));
}

}  // namespace

Beds::Beds(const Context& ctx, const IslandStructure& island, const IslandRates& rates,
           const std::vector<Belt>& belts, double contrast, Seed seed)
    : frame_(island.positions.frame), column_(lay_column(seed["column"])) {
    // A fold is several times as long as it is wide.
    const Vec2 strike = strike_of(belts, seed["strike"]);
    Positions folded(ctx, frame_);
    parallel_cells(ctx, frame_, [&](std::size_t i) {
        const Vec2 at_m{island.positions.x_m[i], island.positions.y_m[i]};
        folded.x_m[i] = static_cast<float>(0.25 * at_m.dot(strike));
        folded.y_m[i] = static_cast<float>(at_m.dot(strike.right()));
    });
    datum_m_ = folded.read(ctx, Noise(seed["folds"], {5000, 2, 0.3}));
    contrast_ = island.positions.read(ctx, Noise(seed["massifs"], {8000, 2}));
    const Grid<float> steepness = make_grid(
        ctx, frame_, [&](int x, int y) { return rates.uplift_mm_yr(x, y) / rates.erodibility(x, y); });
    const float steepest = std::max(Quantiles(steepness, &island.shore).at(0.95), 1e-6F);
    const auto dip = static_cast<float>(seed["side"].sign() * seed["dip"].uniform(0.25, 0.55));
    parallel_cells(ctx, frame_, [&](std::size_t i) {
        // The beds arch over each range, and break at each fault.
        datum_m_[i] =
            200 * datum_m_[i] + dip * folded.y_m[i] - 500 * island.belts.arch[i] - island.faults.throw_m[i];
        // Where landslides hold every slope, the rock matters less.
        const float steep = math::smoothstep(0.15F * steepest, 0.6F * steepest, steepness[i]);
        contrast_[i] = static_cast<float>(contrast) * math::lerp(1.0F, 0.4F, steep) *
                       (0.25F + 0.75F * math::smoothstep(-1.2F, 0.2F, contrast_[i]));
    });
}

void Beds::expose(const Context& ctx, const Frame& frame, const Grid<float>& height_m,
                  Grid<float>& erodibility) const {
    const std::vector<float> column = blended(column_, 0.4 * frame.cell_m);
    const Grid<float> datum_m = resample(ctx, frame_, datum_m_, frame, Interpolation::linear);
    const Grid<float> contrast = resample(ctx, frame_, contrast_, frame, Interpolation::linear);
    const float summit_m = std::max(largest(ctx, height_m), 1.0F);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        // The lowest ground is where the great rivers run, on their own gravel and not on the rock.
        const float bare = math::smoothstep(0.05F * summit_m, 0.22F * summit_m, height_m[i]);
        const auto slice = static_cast<std::int64_t>((height_m[i] + datum_m[i]) / kSliceM);
        erodibility[i] /= std::max(1 + bare * contrast[i] * (column[slice & (kSlices - 1)] - 1), 0.25F);
    });
}

}  // namespace thalweg
