#include "view/ground_country.hpp"

#include "chunk/lattice.hpp"
#include "chunk/warp.hpp"

namespace thalweg::view {
namespace {

constexpr int kRim = GroundSheet::kRim;
constexpr int kCount = kGroundTileSide + 2 * kRim;
constexpr int kFarStride = 4;

Noise chunk_noise(const ChunkSettings& settings, std::string_view purpose, double wavelength_m, int octaves,
                  double gain) {
    return {chunk_seed(settings.seed)[purpose], {wavelength_m, octaves, gain, settings.base.period_m()}};
}

/// The two lines of a lattice on either side of a place.
struct Between {
    Between() = default;
    Between(double at_m, double cell_m, int lines, bool wraps, int stride) {
        const double turned = at_m / cell_m - (wraps ? lines * std::floor(at_m / cell_m / lines) : 0);
        const double place = std::clamp(turned, 0.0, wraps ? lines - 1e-6 : lines - 1.0) / stride;
        const int count = (lines - 1) / stride + 1;
        first = static_cast<int>(place);
        second = first + 1 < count ? first + 1 : (wraps ? 0 : first);
        share = static_cast<float>(place - first);
    }

    int first = 0;
    int second = 0;
    float share = 0;
};

/// Lays `share` of a coat over what is there. What the coat leaves is turf.
void overlay(GroundCover& cover, const GroundCover& coat, float share) {
    if (share <= 0) return;
    for (const auto part : kCoverParts) cover.*part = math::lerp(cover.*part, coat.*part, share);
}

/// Well below the snow, and where there is rain, turf takes the ledges of a hillside's rock and scree.
/// `height` runs from 0 at the sea to 1 at the snow line.
void overgrow(GroundSample& sample, float height, float slope, float hollow) {
    const float vigour =
        ramp(0.95F, 0.15F, height + held(hollow, -0.15F, 0.15F)) * ramp(0.85F, 0.45F, sample.dryness);
    const float grown =
        0.8F * vigour * ramp(0.25F, 0.5F, slope) * ramp(1.5F, 0.7F, slope) * (1 - sample.flooded);
    sample.heath =
        greater(sample.heath, 0.7F * ramp(0, 0.4F, grown * (sample.cover.rock + sample.cover.scree)));
    sample.cover.rock *= 1 - grown;
    sample.cover.scree *= 1 - 0.85F * grown;
}

/// Old snow lies on in gullies for a little below the snow line, which would otherwise look ruled.
void fill_gullies(GroundSample& sample, float below_m, float hollow, float south) {
    const float lingering = ramp(90, -20, below_m - held(900 * hollow, -40, 110) + held(30 * south, -30, 30));
    const float share = 0.5F * lingering * (sample.cover.rock + sample.cover.scree) * (1 - sample.flooded);
    if (share > sample.cover.snow) overlay(sample.cover, {.snow = 1}, share - sample.cover.snow);
}

}  // namespace

/// A `Site` in metres, as rise over run, or from 0 to 1.
struct GroundCountry::Traits {
    float sea_m = 0, lake_m = 0, cliff_m = 0, exposure = 0, slope = 0, south = 0, hollow = 0, sediment_m = 0;
    float hardness = 0, wetness = 0, aridity = 0, glaciation = 0, snow = 0;
    float nearest_lake_m = Site::kLakeReachM;
    float lake_level_m = kNoWater;

    void add(const Site& site, float weight) {
        const auto times = [weight](int stored, float unit) {
            return weight * unit * static_cast<float>(stored);
        };
        constexpr float kShare = 1.0F / 255;
        sea_m += times(site.sea, 1.0F / Site::kSeaSteps);
        lake_m += times(site.lake_m, 1);
        cliff_m += times(site.cliff, 0.5F);
        exposure += times(site.exposure, kShare);
        slope += times(site.slope, 0.01F);
        south += times(site.fall_y, 0.02F);
        hollow += times(site.hollow, 0.01F);
        sediment_m += times(site.sediment, 0.1F);
        hardness += times(site.hardness, kShare);
        wetness += times(site.wetness, kShare);
        aridity += times(site.aridity, kShare);
        glaciation += times(site.glaciation, kShare);
        snow += times(site.snow, kShare);
        if (site.lake_m < nearest_lake_m) {
            nearest_lake_m = site.lake_m;
            lake_level_m = 0.01F * static_cast<float>(site.lake_level_cm);
        }
    }
};

/// The places along a row of a sheet, and the chunks' noises there.
class GroundCountry::Row {
public:
    using Values = std::array<float, kCount>;

    Row(const GroundSheet& sheet, double period_m) : cell_m(static_cast<float>(sheet.cell_m())) {
        for (int i = 0; i < kCount; ++i) {
            const double at_m = sheet.place(i - kRim, 0).x;
            x_m[i] = static_cast<float>(period_m > 0 ? at_m - period_m * std::floor(at_m / period_m) : at_m);
        }
    }

    /// A noise dies away as the samples grow too far apart to show it.
    void read(const Noise& noise, float wavelength_m, Values& out) const {
        const float shown = ramp(wavelength_m, 0.25F * wavelength_m, cell_m);
        if (shown > 0) noise.at(best_simd_level(), x_m, y_m, out);
        for (float& value : out) value = shown * held(value, -3, 3);
    }

    float cell_m;
    Values x_m{}, y_m{}, turf{}, drifts{}, outcrops{}, screes{}, sand_seas{};
};

GroundCountry::GroundCountry(const OpenWorld& world)
    : world_(world),
      settings_(world.facts().settings),
      turf_(chunk_noise(settings_, "turf", 240, 4, 0.62)),
      drifts_(chunk_noise(settings_, "snow", 90, 3, 0.6)),
      outcrops_(chunk_noise(settings_, "outcrops", 60, 2, 0.7)),
      screes_(chunk_noise(settings_, "screes", 110, 2, 0.6)),
      sand_seas_(chunk_noise(settings_, "sand seas", 520, 3, 0.5)) {
    near_.set_budget(std::size_t{8} << 20U);
    far_.set_budget(std::size_t{32} << 20U);
}

std::shared_ptr<const GroundCountry::Block> GroundCountry::block(int stride, int x, int y) const {
    return (stride == 1 ? near_ : far_).get(x, y, [&](Block& made) {
        const Frame& frame = world_.chunk_world().sites;
        const int side = kBlockSide * stride;
        const SampleWindow window{x * side, y * side, std::min(side, frame.width - x * side),
                                  std::min(side, frame.height - y * side)};
        std::vector<Site> sites(window.size());
        world_.chunk_source().sites(window, sites.data(), window.width);
        for (int j = 0; j < window.height; j += stride) {
            for (int i = 0; i < window.width; i += stride)
                made[j / stride * kBlockSide + i / stride] = sites[j * window.width + i];
        }
    });
}

float GroundCountry::prevalence(Family family, Vec2 place) const {
    const ChunkWorld& world = world_.chunk_world();
    const Frame& frame = world.regions;
    const Between x(place.x, frame.cell_m, frame.width, frame.wraps, 1);
    const Between y(place.y, frame.cell_m, frame.height, false, 1);
    const auto plays = [&](int column, int row) {
        const RegionProfile& region = world.profiles[row * frame.width + column];
        return region.coast == family || region.flat == family || region.steep == family ? 1.0F : 0.0F;
    };
    return math::lerp(math::lerp(plays(x.first, y.first), plays(x.second, y.first), x.share),
                      math::lerp(plays(x.first, y.second), plays(x.second, y.second), x.share), y.share);
}

void GroundCountry::estimate_cover(const Traits& site, const Row& row, int at, float slope,
                                   GroundSample& sample) const {
    const Vec2 place{row.x_m[at], row.y_m[at]};
    const auto sea_level_m = static_cast<float>(settings_.sea_level_m);
    const float over_m = sample.height_m - sea_level_m;
    // A wide sample holds ground on both sides of any border.
    const float blur = 1 + lesser(row.cell_m, 128) / 48;
    const auto past = [sharp = 1 / blur](float margin, float width) {
        return ramp(-1, 1, margin * sharp * (1 / width));
    };
    // Nor does it show the ribs and gullies of a hillside.
    slope = math::lerp(slope, site.slope, ramp(12, 48, row.cell_m));
    GroundCover& cover = sample.cover;

    const float damp = 0.8F - 1.4F * sample.dryness;
    overlay(cover, {.soil = 1}, past(-0.45F - damp, 0.04F));
    overlay(cover, {.sand = 1}, past(-0.65F - damp, 0.04F));
    overlay(cover, {.scree = 1}, past(-1.17F - damp, 0.04F));
    const GroundCover open = cover;
    if (site.aridity > 0.4F) {
        const float supply = prevalence(Family::dune_field, place) + 0.1F * row.sand_seas[at] - 0.3F;
        const float margin =
            lesser(lesser(9 * supply, 14 * (site.aridity - 0.46F)), 10 * (0.17F - site.slope));
        overlay(cover, {.sand = 1}, past(lesser(margin, (lesser(site.sea_m, site.lake_m) - 30) / 30), 0.2F));
    }
    if (site.slope > 0.2F) {
        const float barren = lesser(
            0.6F * prevalence(Family::alpine_rock, place) + 0.6F * site.aridity + 0.3F * site.glaciation, 1);
        const float steep =
            site.slope + 0.3F * lesser(slope - site.slope, 0.45F) - ramp(0.45F, 0.2F, site.slope);
        const float loose = 0.2F * barren + held(0.6F * site.hollow, -0.1F, 0.1F) + 0.04F * row.screes[at];
        const float bare = 0.14F * barren + 0.3F * (site.hardness - 0.5F) -
                           held(0.9F * site.hollow, -0.16F, 0.16F) + 0.05F * row.outcrops[at] -
                           0.03F * lesser(site.sediment_m, 5);
        GroundCover talus = open;
        overlay(talus, {.rock = 0.03F, .scree = 0.97F}, 0.92F);
        overlay(cover, talus, past(steep + loose - 0.765F, 0.035F));
        overlay(cover, {.rock = 0.78F, .scree = 0.17F}, past(steep + bare - 0.95F, 0.035F));
    }

    if (site.sea_m < lesser(1.5F * static_cast<float>(world_.chunk_world().sites.cell_m), 120) + row.cell_m &&
        over_m < 0)
        sample.water_m = sea_level_m;
    if (site.lake_m < 4 + 0.5F * row.cell_m && sample.height_m < site.lake_level_m)
        sample.water_m = site.lake_level_m;
    const bool wet = sample.water_m > sample.height_m;
    if (wet) {
        sample.flooded = 1;
        const float stirred_m = sample.water_m == sea_level_m ? 20 : 0.7F;
        cover = {.soil = 1};
        overlay(cover, {.sand = 1}, ramp(1.3F, 0.7F, (sample.water_m - sample.height_m) / stirred_m));
        overlay(cover, {.scree = 1}, past(slope - 0.45F, 0.08F));
        overlay(cover, {.rock = 1}, past(slope - 0.8F, 0.08F));
    }
    if (std::abs(site.sea_m) < 140) {
        const float rocky = 0.6F * (site.cliff_m - 12) + 9 * lesser(site.slope, 0.5F);
        const float strip_m = lesser(site.sea_m + 76, 15 + 16 * site.exposure - site.sea_m);
        const float run_up = 1.6F * (2.2F + 1.8F * site.exposure - over_m);
        const float stony = ramp(8, 12, site.cliff_m);
        overlay(cover, {.scree = 0.05F + 0.95F * stony, .sand = 0.95F * (1 - stony)},
                past(lesser(lesser(0.7F * (3.5F - rocky), 0.16F * strip_m), run_up), 0.7F));
        const float face = greater(4.5F * (slope - 0.42F), 0.6F * (4.5F - over_m));
        const float wall_m = lesser(site.sea_m + 30, 20 + lesser(0.7F * site.cliff_m, 36) - site.sea_m);
        overlay(cover, {.rock = 0.75F, .scree = 0.05F},
                past(lesser(lesser(rocky, 0.2F * wall_m), face), 0.5F));
        const float fjord = lesser(30 * (prevalence(Family::fjord_wall, place) - 0.3F),
                                   12 * (site.slope - 0.5F + 0.35F * ramp(35, 5, site.sea_m)));
        overlay(cover, {.rock = 0.8F * ramp(0.4F, 0.75F, slope)},
                past(lesser(fjord, 0.16F * lesser(site.sea_m + 58, 125 - site.sea_m)), 0.7F));
    }

    const float sway_m = held(170 * site.hollow - 28 * site.south + 14 * row.drifts[at], -60, 60);
    const float snow_m = greater(sample.height_m - static_cast<float>(settings_.snow_line_m) + sway_m,
                                 200 * (site.snow - 0.5F));
    if (wet) {
        // No turf grows under water.
        cover.scree = greater(1 - cover.rock - cover.sand - cover.soil, 0);
        return;
    }
    overlay(cover, {.snow = 1},
            past(snow_m, 6) * past(lesser(0.02F * snow_m + 0.5F, 1.25F) - slope, 0.1F + 0.25F * cover.rock));
}

void GroundCountry::dress(GroundSheet& sheet, bool estimate) const {
    const Frame& frame = world_.chunk_world().sites;
    const int stride = sheet.cell_m() > 0.9 * kFarStride * frame.cell_m ? kFarStride : 1;
    const auto heath_m = static_cast<float>(math::lerp(settings_.sea_level_m, settings_.snow_line_m, 0.68));
    const auto snow_m = static_cast<float>(std::max(settings_.snow_line_m - settings_.sea_level_m, 1.0));
    std::array<Between, kCount> columns;
    for (int i = 0; i < kCount; ++i)
        columns[i] = {sheet.place(i - kRim, 0).x, frame.cell_m, frame.width, frame.wraps, stride};

    Row row(sheet, settings_.base.period_m());
    for (int j = -kRim; j < kGroundTileSide + kRim; ++j) {
        const double y_m = sheet.place(0, j).y;
        row.y_m.fill(static_cast<float>(y_m));
        row.read(turf_, 240, row.turf);
        if (estimate) {
            row.read(drifts_, 90, row.drifts);
            row.read(outcrops_, 60, row.outcrops);
            row.read(screes_, 110, row.screes);
            row.read(sand_seas_, 520, row.sand_seas);
        }

        std::array<Traits, kCount> sites{};
        const auto add_line = [&](int line, float weight) {
            std::shared_ptr<const Block> held_block;
            int held_x = -1;
            const auto site = [&](int column) -> const Site& {
                if (column / kBlockSide != held_x) {
                    held_x = column / kBlockSide;
                    held_block = block(stride, held_x, line / kBlockSide);
                }
                return (*held_block)[line % kBlockSide * kBlockSide + column % kBlockSide];
            };
            for (int i = 0; i < kCount; ++i) {
                sites[i].add(site(columns[i].first), weight * (1 - columns[i].share));
                if (columns[i].share > 0) sites[i].add(site(columns[i].second), weight * columns[i].share);
            }
        };
        const Between lines(y_m, frame.cell_m, frame.height, false, stride);
        add_line(lines.first, 1 - lines.share);
        if (lines.share > 0) add_line(lines.second, lines.share);

        for (int i = 0; i < kCount; ++i) {
            Traits& site = sites[i];
            GroundSample& sample = sheet.at(i - kRim, j);
            const auto slope = static_cast<float>(sheet.rise(i - kRim, j).length());
            // Past the world's edge its last sites would be drawn out into stripes.
            const double x_m = row.x_m[i];
            const double outside_m =
                std::max({-y_m, y_m - frame.extent_y_m(), -x_m, x_m - frame.extent_x_m()});
            if (outside_m > 0) {
                const float lost = ramp(0, 300, static_cast<float>(outside_m));
                site.slope = math::lerp(site.slope, slope, lost);
                for (float* trait :
                     {&site.hollow, &site.south, &site.wetness, &site.sediment_m, &site.cliff_m})
                    *trait *= 1 - lost;
                site.hardness = math::lerp(site.hardness, 0.5F, lost);
                site.lake_m += lost * Site::kLakeReachM;
                site.sea_m = math::lerp(
                    site.sea_m, 12 * (sample.height_m - static_cast<float>(settings_.sea_level_m)), lost);
            }

            const float damp = 0.4F + 0.7F * site.wetness + held(4 * site.hollow, -0.25F, 0.25F) -
                               0.25F * held(site.south, -0.5F, 0.5F) - 1.7F * site.aridity +
                               0.1F * row.turf[i];
            // Chunks also dry the grass of dunes, and put heath on mires and fjord walls.
            const float dry_share = sample.dryness;
            sample.dryness = (0.8F - damp) / 1.4F;
            sample.heath =
                greater(0.5F * sample.heath, ramp(-70, 70, sample.height_m + 150 * (0.4F - damp) - heath_m));
            sample.hardness = site.hardness;
            if (estimate) estimate_cover(site, row, i, slope, sample);
            sample.dryness = math::lerp(sample.dryness, greater(sample.dryness, 0.5F), dry_share);
            const auto over_m = static_cast<float>(sample.height_m - settings_.sea_level_m);
            // Spray keeps the shore bare.
            overgrow(sample, over_m / snow_m + ramp(25, 4, over_m), math::lerp(slope, site.slope, 0.5F),
                     site.hollow);
            fill_gullies(sample, snow_m - over_m, site.hollow, site.south);
        }
    }
}

}  // namespace thalweg::view
