// The surveyor, and its classifier of regions.
#include "chunk/surveyor.hpp"

#include "chunk/lattice.hpp"
#include "chunk/survey_steps.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// A region is judged by this many samples each way.
constexpr int kProbes = 24;

/// Whole numbers, summed over a region's samples on land. Slopes are in hundredths.
struct Tally {
    int land = 0;
    int flat = 0, gentle = 0, steep = 0;
    /// Samples beside the sea, and those of them that stand high.
    int shore = 0, high_shore = 0;
    int lowest_m = std::numeric_limits<int>::max();
    int highest_m = std::numeric_limits<int>::min();
    int slope = 0, hardness = 0, aridity = 0, glaciation = 0;
    /// The fall of the ground, weighted by the root of the area that drains there.
    std::int64_t east = 0, south = 0;
};

Tally tally(const SurveySource& source, const Frame& regions, int column, int row) {
    const DetailSource& ground = source.ground;
    const Frame& frame = ground.frame;
    const Grid<float>& height_m = *ground.height_m;
    const auto probe = [&](int region, int step) {
        return static_cast<int>(
            floored((region + (step + 0.5) / kProbes - 0.5) * regions.cell_m / frame.cell_m));
    };
    const int arm = std::max(1, static_cast<int>(16 / frame.cell_m));
    const auto per_m = static_cast<float>(50 / (arm * frame.cell_m));
    const auto whole = [](float value) { return static_cast<int>(held(value, -1e6F, 1e6F)); };
    Tally sum;
    for (int j = 0; j < kProbes; ++j) {
        for (int i = 0; i < kProbes; ++i) {
            const int x = frame.column(probe(column, i));
            const int y = frame.row(probe(row, j));
            const std::size_t cell = height_m.index(x, y);
            if ((*ground.land)[cell] == 0) continue;
            const auto at = [&](int dx, int dy) {
                return height_m.index(frame.column(x + dx * arm), frame.row(y + dy * arm));
            };
            const float east = (height_m[at(-1, 0)] - height_m[at(1, 0)]) * per_m;
            const float south = (height_m[at(0, -1)] - height_m[at(0, 1)]) * per_m;
            const int slope = std::min(whole(math::hypot(east, south)), 255);
            const int above_m = whole(height_m[cell] - static_cast<float>(ground.sea_level_m));
            const auto is_sea = [&](int dx, int dy) { return (*ground.land)[at(3 * dx, 3 * dy)] == 0; };
            const bool shore = is_sea(-1, 0) || is_sea(1, 0) || is_sea(0, -1) || is_sea(0, 1);
            const int flow = 1 + whole(std::sqrt(greater(or_zero(ground.drainage_area_m2, cell), 0)));
            ++sum.land;
            sum.flat += slope < 3 ? 1 : 0;
            sum.gentle += slope < 13 ? 1 : 0;
            sum.steep += slope > 70 ? 1 : 0;
            sum.shore += shore ? 1 : 0;
            sum.high_shore += shore && above_m >= 6 ? 1 : 0;
            sum.lowest_m = std::min(sum.lowest_m, above_m);
            sum.highest_m = std::max(sum.highest_m, above_m);
            sum.slope += slope;
            sum.hardness += share_byte(hardness_at(ground, cell));
            sum.aridity += share_byte(or_zero(source.aridity, cell));
            sum.glaciation += share_byte(or_zero(source.glaciation, cell));
            sum.east += std::int64_t{flow} * whole(100 * east) / (slope + 1);
            sum.south += std::int64_t{flow} * whole(100 * south) / (slope + 1);
        }
    }
    return sum;
}

RegionProfile classify(const Tally& sum) {
    if (sum.land == 0) return {};
    const auto mean = [&](int total) { return static_cast<std::uint8_t>(total / sum.land); };
    const auto percent = [&](int count) { return 100 * count / sum.land; };
    const double basin = math::atan2(static_cast<double>(sum.south), static_cast<double>(sum.east));
    RegionProfile region{
        .basin = static_cast<std::uint8_t>(floored(basin * 128 / math::kPi + 0.5) & 255),
        .relief = static_cast<std::uint8_t>(std::min((sum.highest_m - sum.lowest_m) / 8, 255)),
        .slope = mean(sum.slope),
        .hardness = mean(sum.hardness),
        .aridity = mean(sum.aridity),
        .glaciation = mean(sum.glaciation),
        .land = static_cast<std::uint8_t>(255 * sum.land / (kProbes * kProbes))};
    region.wetness = mean(sum.flat * (255 - region.aridity));

    if (percent(sum.steep) >= 15) region.steep = Family::alpine_rock;
    if (2 * sum.high_shore > sum.shore) {
        const bool trough = region.glaciation >= 90 && region.relief >= 15;
        region.coast = trough ? Family::fjord_wall : Family::cliff_coast;
    }
    if (percent(sum.gentle) >= 10) {
        // Bare or ice-fed country sheds more gravel than one channel can carry.
        const bool loaded = region.aridity >= 128 || region.glaciation >= 110;
        region.river = loaded ? Family::braided_river : Family::meandering_river;
    }
    if (region.aridity >= 140 && percent(sum.gentle) >= 30) region.flat = Family::dune_field;
    if (region.aridity < 100 && region.wetness >= 35) region.flat = Family::wetland;

    if (!may_meet(region.river, region.coast)) region.river = Family::braided_river;
    if (!may_meet(region.flat, region.coast) || !may_meet(region.flat, region.river))
        region.flat = Family::plain;
    return region;
}

}  // namespace

void classify_regions(const Context& ctx, const SurveySource& source, ChunkWorld& world) {
    const Frame& frame = world.regions;
    Grid<RegionProfile> alone(frame);
    parallel_for(ctx, frame.height, [&](int y) {
        for (int x = 0; x < frame.width; ++x) alone(x, y) = classify(tally(source, frame, x, y));
    });
    // Where neighbours' flats may not meet, both give way to plain.
    world.profiles.assign(alone.begin(), alone.end());
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            for (int k = 0; k < 9; ++k) {
                const RegionProfile& other = alone(frame.column(x + k % 3 - 1), frame.row(y + k / 3 - 1));
                if (!may_meet(alone(x, y).flat, other.flat))
                    world.profiles[alone.index(x, y)].flat = Family::plain;
            }
        }
    }
}

Surveyor::Surveyor(const Context& ctx, const ChunkSettings& settings, SurveySource source)
    : source_(std::move(source)),
      world_{settings, site_frame(source_.ground.frame), region_frame(source_.ground.frame)} {
    classify_regions(ctx, source_, world_);
    // On coarser ground one piece of river spans a great many tiles, and the index would take gigabytes.
    if (source_.ground.frame.cell_m <= kRiverTileM) river_tiles_ = index_rivers(source_, world_);
}

bool Surveyor::sites(int tile_x, int tile_y, std::span<Site> out) const {
    return survey_sites(source_, world_, tile_x, tile_y, out);
}

std::span<const RiverNode> Surveyor::rivers(int tile_x, int tile_y) const {
    const auto tile =
        river_tiles_.find(std::int64_t{tile_y} * river_tiles_across(world_.settings.base) + tile_x);
    if (tile == river_tiles_.end()) return {};
    return tile->second;
}

}  // namespace thalweg
