#include "scatter/plants.hpp"

#include "scatter/habitat.hpp"
#include "scatter/sowing.hpp"
#include "sky/climate.hpp"

namespace thalweg::scatter {
namespace {

using enum PlantKind;

constexpr std::array<Species, kPlantKinds> kSpecies{{
    {"spruce", 28, 0.28F, rgb(0x24402c)},
    {"pine", 24, 0.38F, rgb(0x385434)},
    {"oak", 24, 0.60F, rgb(0x42642a)},
    {"birch", 18, 0.42F, rgb(0x648438)},
    {"willow", 13, 0.75F, rgb(0x6c8850)},
    {"rainforest", 34, 0.45F, rgb(0x285a22)},
    {"palm", 16, 0.45F, rgb(0x4c7830)},
    {"acacia", 9, 1.20F, rgb(0x667438)},
    {"cactus", 7, 0.25F, rgb(0x5c7850)},
    {"shrub", 2.6F, 1.20F, rgb(0x4c6c2e)},
    {"scrub", 1.4F, 1.40F, rgb(0x747a54)},
    {"krummholz", 2.2F, 1.80F, rgb(0x2e4830)},
}};

/// Habitat is worked out at this level of detail, and each cell holds at most a tree and a shrub.
constexpr int kKnotLod = 4;
constexpr int kKnotsAcross = (kChunkSide >> kKnotLod) + 1;
constexpr int kCellM = 4;
constexpr float kCellM2 = kCellM * kCellM;

/// Trees end at this share of the snow line, where the layer forest_floor does.
constexpr double kTreeLineShare = 0.75;
constexpr float kLapseCPerM = 0.0065F;

/// The crowns of a closed wood add up to this many times its ground.
constexpr float kCrownIndex = 1.6F;
constexpr float kFullest = 0.7F;
/// Of a plant's height against the greatest that its habitat allows.
constexpr float kMeanGrowth = 0.82F;
/// The tangent of 42 degrees.
constexpr float kSteepest = 0.9F;

float crown_m2(int kind, float vigour) {
    const Species& species = kSpecies[kind];
    return 0.785F * math::square(species.spread * species.height_m * kMeanGrowth * vigour);
}
/// How often a cell of closed wood holds a tree. Small crowns stand closer.
float stocking(int kind, float vigour) {
    return kind == static_cast<int>(cactus)
               ? 0.03F
               : std::min(kCrownIndex * kCellM2 / crown_m2(kind, vigour), kFullest);
}

/// How well a kind takes to a column's surface, from 0 to 1.
float rooting(PlantKind kind, const VoxelColumn& column) {
    const bool of_sand = kind == palm || kind == acacia || kind == cactus || kind == scrub || kind == willow;
    switch (column.cover) {
        case Material::grass:
        case Material::dry_grass:
        case Material::heath:
        case Material::soil:
        case Material::clay:
            return column.soil == Material::peat && kind != willow && kind != birch ? 0.2F : 1;
        case Material::sand:
        case Material::gravel:
            if (column.family == Family::beach) return kind == palm ? 0.3F : 0;
            return of_sand ? 0.8F : 0;
        case Material::reeds:
            return kind == willow ? 0.2F : 0;
        case Material::dune_sand:
            return kind == scrub || kind == palm ? 0.15F : 0;
        case Material::scree:
            return is_shrub(kind) || kind == spruce || kind == pine || kind == birch ? 0.2F : 0;
        default:
            return 0;
    }
}

}  // namespace

const Species& species_of(PlantKind kind) {
    return kSpecies[static_cast<int>(kind)];
}

WarmthAt warmth_of(const sky::WorldClimate& world) {
    if (world.stand_in) return {};
    return [mean_c = world.climate.mean_c, swing_c = world.climate.seasonal_k,
            reference_m = world.location.reference_m](Point3 place) {
        const double here_c = mean_c - kLapseCPerM * (place.z - reference_m);
        return Warmth{static_cast<float>(here_c + swing_c), static_cast<float>(here_c - swing_c)};
    };
}

Leaf leaf_of(PlantKind kind, Warmth warmth, double year, bool southern) {
    // The air lags the sun by about a month.
    constexpr double kColdestDay = 20.0 / 365;
    double phase = year - kColdestDay + (southern ? 0.5 : 0);
    phase -= std::floor(phase);
    if (kind != oak && kind != birch && kind != willow && kind != shrub && kind != acacia) return {};
    const auto season = static_cast<float>(0.5 - 0.5 * math::cos(2 * math::kPi * phase));
    // Dry tropics have their rain in summer, and an acacia sheds much of its leaf between.
    if (kind == acacia) return {0.35F + 0.65F * step(0.1F, 0.4F, season), step(0.45F, 0.1F, season)};

    // Birch and willow are first in leaf. At the tree line all make do with less warmth.
    const float air_c = math::lerp(warmth.winter_c, warmth.summer_c, season);
    const float full_c = std::min(kind == oak ? 13.0F : 11.0F, warmth.summer_c - 2);
    const float bare_c = full_c - 4;
    const float lag_c = 1.5F * step(0.4F, 0.6F, static_cast<float>(phase)) * step(0, 0.1F, season);
    const float share = step(bare_c, full_c, air_c + lag_c);
    // Leaves that outlast a mild winter green again with the spring.
    const float autumn = phase > 0.5 ? 1 : step(0.05F, 0, season);
    return {share, autumn * step(std::min(full_c + 3, warmth.summer_c), full_c - 1, air_c)};
}

Plants::Plants(const Footing& footing, const Paths* paths, WarmthAt warmth)
    : footing_(footing),
      paths_(paths),
      warmth_(std::move(warmth)),
      seed_(Seed(footing.settings().seed)["plants"]),
      tree_line_m_(static_cast<float>(kTreeLineShare *
                                      (footing.settings().snow_line_m - footing.settings().sea_level_m))),
      // That of `Surface`.
      woods_(Seed(footing.settings().seed)["layer patches"],
             {1100, 3, 0.65, footing.settings().base.period_m()}),
      edges_(seed_["edges"], {150, 3, 0.8, footing.settings().base.period_m()}),
      glades_(seed_["glades"], {330, 4, 0.6, footing.settings().base.period_m()}),
      groves_(seed_["groves"], {520, 4, 0.65, footing.settings().base.period_m()}),
      ages_(seed_["ages"], {400, 3, 0.6, footing.settings().base.period_m()}) {
    // A world with no snow has a tree line all the same.
    constexpr float kTemperateM = 2100;
    if (!warmth_) tree_line_m_ = std::min(tree_line_m_, kTemperateM);
}

Warmth Plants::warmth_at(Point3 place) const {
    if (warmth_) return warmth_(place);
    constexpr float kBeltsC = 10;
    constexpr float kSeasonsC = 19;
    const auto above_sea_m = static_cast<float>(place.z - footing_.settings().sea_level_m);
    const float summer_c =
        kTreeLineC + kBeltsC * (tree_line_m_ - above_sea_m) / std::max(tree_line_m_, 100.0F);
    return {summer_c, summer_c - kSeasonsC};
}

std::vector<Habitat> Plants::habitats(const SampleWindow& window, int lod) const {
    const ChunkSettings& settings = footing_.settings();
    const std::size_t count = window.size();
    std::vector<float> planes(10 * count);
    const auto plane = [&](std::size_t number) { return std::span(planes).subspan(number * count, count); };
    const std::span<float> x_m = plane(0);
    const std::span<float> y_m = plane(1);
    const std::span<float> height_m = plane(2);
    const double cell_m = std::ldexp(1.0, lod);
    const double period_m = settings.base.period_m();
    const auto place_of = [&](std::size_t k) {
        const int row = static_cast<int>(k / window.width);
        const double x = (window.x + static_cast<int>(k % window.width)) * cell_m;
        return Vec2{period_m > 0 ? x - period_m * std::floor(x / period_m) : x, (window.y + row) * cell_m};
    };
    for (std::size_t k = 0; k < count; ++k) {
        x_m[k] = static_cast<float>(place_of(k).x);
        y_m[k] = static_cast<float>(place_of(k).y);
        plane(3)[k] = y_m[k] + 7919;
    }
    footing_.read_heights(window, lod, height_m.data(), window.width);
    const Simd simd = best_simd_level();
    woods_.at(simd, x_m, y_m, plane(4));
    edges_.at(simd, x_m, y_m, plane(5));
    glades_.at(simd, x_m, y_m, plane(6));
    groves_.at(simd, x_m, y_m, plane(7));
    groves_.at(simd, x_m, plane(3), plane(8));
    ages_.at(simd, x_m, y_m, plane(9));
    const std::vector<float> beyond_river_m = beyond_rivers_m(footing_, window, lod);

    std::vector<Habitat> all;
    all.reserve(count);
    for (std::size_t k = 0; k < count; ++k) {
        const Vec2 place = place_of(k);
        const float above_sea_m = height_m[k] - static_cast<float>(settings.sea_level_m);
        const Warmth warmth = warmth_at({place.x, place.y, height_m[k]});
        float spare_c = warmth.summer_c - kTreeLineC;
        if (warmth_) spare_c = std::min(spare_c, 2 * kLapseCPerM * (tree_line_m_ - above_sea_m));
        all.emplace_back(Land{footing_.site(place), above_sea_m, warmth, spare_c, beyond_river_m[k],
                              warmth_ != nullptr, plane(4)[k], plane(5)[k], plane(6)[k], plane(7)[k],
                              plane(8)[k], plane(9)[k]});
    }
    return all;
}

void Plants::plant(const Chunk& chunk, const std::vector<Habitat>& knots, bool shrubs,
                   std::vector<Plant>& out) const {
    constexpr int kCells = kChunkSide / kCellM;
    // So that the nearest column is always this chunk's.
    constexpr float kSpreadM = (kChunkSide - 0.51F) / kCells;
    const Plot plot(footing_, paths_, chunk);
    const auto seed = static_cast<std::uint32_t>(seed_[shrubs ? "shrubs" : "trees"].bits());
    for (int cell = 0; cell < kCells * kCells; ++cell) {
        const int i = cell % kCells;
        const int j = cell / kCells;
        const Dice dice = Dice::in_row(Dice::row(seed, chunk.y * kCells + j), chunk.x * kCells + i);
        if (dice.first() >= kFullest) continue;
        const float x = (static_cast<float>(i) + dice.unit(0)) * kSpreadM;
        const float y = (static_cast<float>(j) + dice.unit(1)) * kSpreadM;
        const float u = x / (1 << kKnotLod);
        const float v = y / (1 << kKnotLod);
        const Habitat* corner = &knots[static_cast<int>(v) * kKnotsAcross + static_cast<int>(u)];
        const auto here = [&, east = u - whole_below(u), south = v - whole_below(v)](const auto& of) {
            const auto at = [&](int k) { return std::invoke(of, corner[k]); };
            return math::lerp(math::lerp(at(0), at(1), east),
                              math::lerp(at(kKnotsAcross), at(kKnotsAcross + 1), east), south);
        };
        const float stand = shrubs ? 0 : stand_of(here(&Habitat::wood));
        const float lone = here(shrubs ? &Habitat::shrubs : &Habitat::lone);
        if (dice.first() >= stand + lone) continue;

        int number = shrubs ? kTreeKinds : 0;
        const int end = shrubs ? kPlantKinds : kTreeKinds;
        for (float left = dice.unit(2); number < end; ++number) {
            left -= here([&](const Habitat& knot) { return knot.mix[number]; });
            if (left < 0) break;
        }
        if (number == end) continue;
        const auto kind = static_cast<PlantKind>(number);
        const float vigour = shrubs ? 1 : here(&Habitat::vigour);
        const VoxelColumn column = plot.column(x, y);
        if (dice.first() >= std::max(lone, stand * stocking(number, vigour)) * rooting(kind, column))
            continue;

        constexpr float kFreeboardM = 0.3F;
        constexpr double kVergeM = 1.5;
        const float ground_m = plot.height_m(x, y);
        const auto [east, south] = plot.rise(x, y);
        const Vec2 place = plot.in_world(x, y);
        if (column.water_m > kNoWater || math::hypot(east, south) > kSteepest ||
            std::abs(ground_m - footing_.settings().sea_level_m) < kFreeboardM || !plot.clear(place, kVergeM))
            continue;

        // Most trees reach the canopy, and a few are young. One in the open is shorter and broader.
        const Species& species = kSpecies[number];
        const float growth = shrubs ? 0.5F + 0.64F * dice.unit(3)
                                    : 1.0F - 0.45F * math::square(dice.unit(3)) - 0.06F * dice.unit(4);
        const float height_m = species.height_m * vigour * growth;
        const float open = shrubs ? 0 : 1 - stand;
        out.push_back({.foot_m = {place.x, place.y, ground_m},
                       .height_m = height_m * (1 - 0.15F * open),
                       .width_m = height_m * species.spread * (0.85F + 0.3F * dice.unit(5) + 0.1F * open),
                       .yaw = 2 * std::numbers::pi_v<float> * dice.unit(6),
                       .variation = dice.unit(7),
                       .kind = kind});
    }
}

void Plants::on_chunk(const Chunk& chunk, bool shrubs, std::vector<Plant>& out) const {
    const std::vector<Habitat> knots = habitats(
        {chunk.x * (kKnotsAcross - 1), chunk.y * (kKnotsAcross - 1), kKnotsAcross, kKnotsAcross}, kKnotLod);
    plant(chunk, knots, false, out);
    if (shrubs) plant(chunk, knots, true, out);
}

void Plants::within(const Area& area, bool shrubs, std::vector<Plant>& out) const {
    gather(footing_, area, &Plant::foot_m, out,
           [&](const Chunk& chunk, std::vector<Plant>& plants) { on_chunk(chunk, shrubs, plants); });
}

void Plants::canopy(const SampleWindow& window, int lod, Canopy* out) const {
    const auto canopy_of = [](const Habitat& habitat) {
        float trees_m2 = 0;
        float shrubs_m2 = 0;
        float height_m = 0;
        for (int kind = 0; kind < kTreeKinds; ++kind) {
            const float chance =
                std::max(habitat.lone, stand_of(habitat.wood) * stocking(kind, habitat.vigour));
            trees_m2 += habitat.mix[kind] * chance * crown_m2(kind, habitat.vigour);
            height_m += habitat.mix[kind] * kSpecies[kind].height_m * kMeanGrowth * habitat.vigour;
        }
        for (int kind = kTreeKinds; kind < kPlantKinds; ++kind)
            shrubs_m2 += habitat.mix[kind] * habitat.shrubs * crown_m2(kind, 1);
        // Crowns that fall at random leave exp(-index) of the ground open.
        const auto cover = [&](float crowns_m2) {
            const float index = crowns_m2 / kCellM2;
            const float open = 1 / (1 + index * (1 + index * (0.5F + index * 0.25F)));
            return static_cast<std::uint8_t>(255.5F * habitat.rootable * (1 - open));
        };
        const auto trees = std::span(habitat.mix).first(kTreeKinds);
        return Canopy{cover(trees_m2), cover(shrubs_m2),
                      static_cast<PlantKind>(std::ranges::max_element(trees) - trees.begin()),
                      static_cast<std::uint8_t>(height_m)};
    };
    constexpr int kBandRows = 32;
    for (int y = window.y; y < window.end_y() && window.width > 0; y += kBandRows)
        for (const auto& habitat : habitats(window.rows(y, y + kBandRows), lod)) *out++ = canopy_of(habitat);
}

Canopy Plants::canopy_at(Vec2 place) const {
    const auto sample = [](double at_m) {
        return static_cast<int>(floored(std::clamp(at_m, -1e9, 1e9) / (1 << kKnotLod) + 0.5));
    };
    Canopy found;
    canopy({sample(place.x), sample(place.y), 1, 1}, kKnotLod, &found);
    return found;
}

}  // namespace thalweg::scatter
