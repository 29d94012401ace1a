#include "scatter/rocks.hpp"

#include "scatter/sowing.hpp"

namespace thalweg::scatter {
namespace {

/// The share of the ground that rocks of all sizes cover.
constexpr double kMeadowShare = 0.015;
constexpr double kStonyShare = 0.05;
constexpr double kTalusShare = 0.30;

/// Each class has a lattice of its own, whose cells its largest rock fits (van Muijden 2017).
constexpr int kClasses = 4;
constexpr std::array<float, kClasses + 1> kClassEdgesM{Rocks::kSmallestM, 0.5F, 1, 2, Rocks::kLargestM};

/// Tangents of 16, 40 and 45 degrees.
constexpr float kLeastTalus = 0.2867F;
constexpr float kSteepest = 0.8391F;
constexpr float kCliff = 1;

constexpr int kSpanM = 4;
constexpr int kSpans = kChunkSide / kSpanM;
constexpr int kKnotsAcross = kSpans + 1;
constexpr std::size_t kKnotCount = std::size_t{kKnotsAcross} * kKnotsAcross;

/// The rocks of one class, by the law of Golombek et al. (2021).
struct Sizes {
    static constexpr int kBins = 32;
    float least_m = 0;
    float bin_m = 0;
    /// Rocks to a square metre, up to each bin.
    std::array<float, kBins + 1> below{};

    Sizes() = default;
    Sizes(double share, int size_class)
        : least_m(kClassEdgesM[size_class]), bin_m((kClassEdgesM[size_class + 1] - least_m) / kBins) {
        const double q = 1.79 + 0.152 / share;
        for (int bin = 0; bin < kBins; ++bin) {
            const double d = least_m + (bin + 0.5) * bin_m;
            const double count = share * q * math::exp(-q * d) / (0.25 * math::kPi * d * d);
            below[bin + 1] = below[bin] + static_cast<float>(count * bin_m);
        }
    }
    float per_m2() const { return below.back(); }
    float diameter_m(float unit) const {
        const float count = unit * per_m2();
        int bin = 0;
        while (bin + 1 < kBins && below[bin + 1] <= count) ++bin;
        const float within = (count - below[bin]) / std::max(below[bin + 1] - below[bin], 1e-30F);
        return least_m + (static_cast<float>(bin) + within) * bin_m;
    }
};

/// From meadow to stony ground, and then talus.
constexpr int kStonyLevels = 32;
using Law = std::array<Sizes, kStonyLevels + 2>;

const Law& law_of(int size_class) {
    static const auto laws = [] {
        std::array<Law, kClasses> all;
        for (int each = 0; each < kClasses; ++each) {
            for (int level = 0; level <= kStonyLevels; ++level)
                all[each][level] = {math::lerp(kMeadowShare, kStonyShare, 1.0 * level / kStonyLevels), each};
            all[each].back() = {kTalusShare, each};
        }
        return all;
    }();
    return laws[size_class];
}

/// The ground round a chunk at 2 m, as far as a cliff can shed rocks onto it.
class Hillside {
public:
    Hillside(const Footing& footing, const Chunk& chunk) : height_m_(std::size_t{kSide} * kSide) {
        footing.read_heights(
            {chunk.x * kChunkSide / 2 - kHalo, chunk.y * kChunkSide / 2 - kHalo, kSide, kSide}, 1,
            height_m_.data(), kSide);
    }

    std::array<float, 2> rise(float x_m, float y_m, int reach) const {
        const auto sample = [](float at_m) { return static_cast<std::ptrdiff_t>(at_m + 2 * kHalo + 1) / 2; };
        const float* at = &height_m_[sample(y_m) * kSide + sample(x_m)];
        const std::ptrdiff_t down = std::ptrdiff_t{reach} * kSide;
        const float per_m = 0.25F / static_cast<float>(reach);
        return {(at[reach] - at[-reach]) * per_m, (at[down] - at[-down]) * per_m};
    }

private:
    static constexpr int kHalo = 20;
    static constexpr int kSide = kChunkSide / 2 + 1 + 2 * kHalo;
    std::vector<float> height_m_;
};

/// How many of its rocks a column shows.
float exposed(const VoxelColumn& column) {
    constexpr float kDeepestWaterM = 0.5F;
    // Sand that is only a column's cover is a veneer.
    constexpr float kVeneerM = 0.3F;
    if (column.water_m > column.height_m + kDeepestWaterM) return 0;
    if (column.cover == Material::reeds || column.cover == Material::mud || column.soil == Material::peat)
        return 0;
    const auto sandy = [](Material kind) { return kind == Material::sand || kind == Material::dune_sand; };
    const float sand_m = sandy(column.soil) ? column.soil_m : (sandy(column.cover) ? kVeneerM : 0);
    return math::smoothstep(0.5F, 0.15F, sand_m);
}

/// Broadest face down, with the proportions of Verdian et al. (2021).
Rock posed(Dice dice, RockKind kind, float diameter_m, Point3 ground_m, std::array<float, 2> rise) {
    constexpr double kTiltShare = 0.7;
    Rock rock{.centre_m = ground_m, .kind = kind};
    rock.size_m = {diameter_m, diameter_m * math::lerp(0.55F, 0.85F, dice.unit(5)),
                   diameter_m * math::lerp(0.30F, 0.55F, dice.unit(6))};
    rock.rise_m = rock.size_m[2] * (0.5F - math::lerp(0.25F, 1.0F / 3, dice.unit(7)));
    rock.centre_m.z += rock.rise_m;
    rock.yaw = 2 * std::numbers::pi_v<float> * dice.unit(8);
    rock.variation = dice.unit(9);
    const double slope = std::max(math::hypot<double>(rise[0], rise[1]), 1e-9);
    const double lean = math::tan(kTiltShare * math::atan(slope)) / slope;
    const Point3 up = Point3{-rise[0] * lean, -rise[1] * lean, 1}.unit();
    rock.up = {static_cast<float>(up.x), static_cast<float>(up.y), static_cast<float>(up.z)};
    return rock;
}

}  // namespace

struct Rocks::Knots {
    /// Shares, and a factor whose mean is 1.
    std::array<float, kKnotCount> stony, talus, heap;
};

Rocks::Rocks(const Footing& footing, const Paths* paths)
    : footing_(footing),
      paths_(paths),
      seed_(Seed(footing.settings().seed)["rocks"]),
      patches_(seed_["patches"], {220, 2, 0.5, footing.settings().base.period_m()}),
      heaps_(seed_["heaps"], {18, 1, 0.5, footing.settings().base.period_m()}) {}

Rocks::Knots Rocks::knots_of(const Chunk& chunk) const {
    std::array<float, kKnotCount> x_m{};
    std::array<float, kKnotCount> y_m{};
    for (int k = 0; k < kKnotsAcross * kKnotsAcross; ++k) {
        const int row = k / kKnotsAcross;
        x_m[k] = static_cast<float>(chunk.x * kChunkSide + k % kKnotsAcross * kSpanM);
        y_m[k] = static_cast<float>(chunk.y * kChunkSide + row * kSpanM);
    }
    Knots knots{};
    patches_.at(best_simd_level(), x_m, y_m, knots.stony);
    heaps_.at(best_simd_level(), x_m, y_m, knots.heap);

    const Hillside hillside(footing_, chunk);
    for (int k = 0; k < kKnotsAcross * kKnotsAcross; ++k) {
        const int row = k / kKnotsAcross;
        const auto x = static_cast<float>(k % kKnotsAcross * kSpanM);
        const auto y = static_cast<float>(row * kSpanM);
        const auto [east, south] = hillside.rise(x, y, 2);
        const float slope = math::hypot(east, south);
        knots.stony[k] =
            std::max(math::smoothstep(0.5F, 1.5F, knots.stony[k]), math::smoothstep(0.45F, 0.75F, slope));
        knots.heap[k] = 0.2F + 1.6F * math::smoothstep(-1.5F, 1.5F, knots.heap[k]);
        // The ledges of a steep face hold nothing either.
        knots.heap[k] *= math::smoothstep(1.15F * kSteepest, kSteepest, slope);
        if (slope <= kLeastTalus) continue;

        // Without a cliff above it, a steep flank is only grass.
        float steepest = 0;
        for (const float up_m : {6.0F, 14.0F, 24.0F, 36.0F}) {
            const auto [dx, dy] = hillside.rise(x + east * up_m / slope, y + south * up_m / slope, 1);
            steepest = std::max(steepest, math::hypot(dx, dy));
        }
        knots.talus[k] = math::smoothstep(kCliff, 1.3F * kCliff, steepest) *
                         math::smoothstep(kLeastTalus, 1.25F * kLeastTalus, slope);
    }
    return knots;
}

void Rocks::on_chunk(const Chunk& chunk, float least_diameter_m, std::vector<Rock>& out) const {
    const Plot plot(footing_, paths_, chunk);
    const Knots knots = knots_of(chunk);

    const auto sow = [&](int size_class, int span_x, int span_y, std::uint32_t seed) {
        const Law& law = law_of(size_class);
        const int cells = 8 >> size_class;
        const float cell_m = static_cast<float>(kSpanM) / static_cast<float>(cells);
        const auto meadow = [&](float stony) -> const Sizes& {
            return law[static_cast<int>(stony * kStonyLevels)];
        };
        const int k = span_y * kKnotsAcross + span_x;
        const auto most = [k](const auto& of) {
            return std::max({of[k], of[k + 1], of[k + kKnotsAcross], of[k + kKnotsAcross + 1]});
        };
        // Nearly all cells are empty, and need only be compared with this.
        const float ceiling = cell_m * cell_m * most(knots.heap) *
                              (meadow(most(knots.stony)).per_m2() + most(knots.talus) * law.back().per_m2());

        for (int j = 0; j < cells && ceiling > 0; ++j) {
            const std::uint32_t row = Dice::row(seed, (chunk.y * kSpans + span_y) * cells + j);
            for (int i = 0; i < cells; ++i) {
                const Dice dice = Dice::in_row(row, (chunk.x * kSpans + span_x) * cells + i);
                if (dice.first() >= ceiling) continue;
                const float u = (static_cast<float>(i) + 0.999F * dice.unit(0)) / static_cast<float>(cells);
                const float v = (static_cast<float>(j) + 0.999F * dice.unit(1)) / static_cast<float>(cells);
                const auto here = [&](const auto& of) {
                    return math::lerp(math::lerp(of[k], of[k + 1], u),
                                      math::lerp(of[k + kKnotsAcross], of[k + kKnotsAcross + 1], u), v);
                };
                const float x = (static_cast<float>(span_x) + u) * kSpanM;
                const float y = (static_cast<float>(span_y) + v) * kSpanM;
                const Sizes& stones = meadow(here(knots.stony));
                const float blocks_per_m2 = here(knots.talus) * law.back().per_m2();
                const float per_m2 = blocks_per_m2 + (1 - here(knots.talus)) * stones.per_m2();
                if (dice.first() >= per_m2 * cell_m * cell_m * here(knots.heap) * exposed(plot.column(x, y)))
                    continue;

                const bool angular = dice.unit(2) * per_m2 < blocks_per_m2;
                const float diameter_m = (angular ? law.back() : stones).diameter_m(dice.unit(3));
                const std::array<float, 2> rise = plot.rise(x, y);
                const Vec2 place = plot.in_world(x, y);
                if (diameter_m < least_diameter_m || math::hypot(rise[0], rise[1]) > kSteepest ||
                    !plot.clear(place, 0.5 * diameter_m))
                    continue;
                out.push_back(posed(dice, angular ? RockKind::angular : RockKind::rounded, diameter_m,
                                    {place.x, place.y, plot.height_m(x, y)}, rise));
            }
        }
    };
    for (int size_class = kClasses - 1; size_class >= 0; --size_class) {
        if (kClassEdgesM[size_class + 1] <= least_diameter_m) break;
        const auto seed = static_cast<std::uint32_t>(seed_[size_class].bits());
        for (int span = 0; span < kSpans * kSpans; ++span)
            sow(size_class, span % kSpans, span / kSpans, seed);
    }
}

void Rocks::within(const Area& area, float least_diameter_m, std::vector<Rock>& out) const {
    gather(footing_, area, &Rock::centre_m, out,
           [&](const Chunk& chunk, std::vector<Rock>& rocks) { on_chunk(chunk, least_diameter_m, rocks); });
}

}  // namespace thalweg::scatter
