#include "view/ground_tiles.hpp"

#include "chunk/lattice.hpp"
#include "view/ground_rivers.hpp"

namespace thalweg::view {
namespace {

constexpr int kSide = kGroundTileSide;
constexpr int kMargin = GroundSheet::kMargin;
constexpr std::size_t kChunkBytes = std::size_t{48} << 20U;
/// Quads along the side of one of the page's patches.
constexpr int kPatchSide = 16;

/// What is counted over a sample's columns: a byte each of a 64-bit sum, in fifteenths.
enum class Tally { rock, scree, sand, snow, soil, dry, heath, wet };
constexpr int kWhole = 15;

constexpr std::uint64_t tally(Tally kind, int parts = kWhole) {
    return static_cast<std::uint64_t>(parts) << (8 * static_cast<int>(kind));
}

constexpr std::uint64_t tally_of(Material cover) {
    switch (cover) {
        case Material::dry_grass:
            return tally(Tally::dry);
        case Material::heath:
            return tally(Tally::heath);
        case Material::reeds:
            return tally(Tally::dry, 10) + tally(Tally::heath, 8);
        case Material::snow:
            return tally(Tally::snow);
        case Material::soil:
        case Material::peat:
        case Material::clay:
        case Material::mud:
            return tally(Tally::soil);
        case Material::sand:
        case Material::dune_sand:
            return tally(Tally::sand);
        case Material::gravel:
        case Material::cobbles:
        case Material::scree:
            return tally(Tally::scree);
        default:
            return cover >= Material::boulder ? tally(Tally::rock) : 0;
    }
}

/// The columns under a sheet.
struct Columns {
    explicit Columns(int of_side) : side(of_side), height_m(size()), water_m(size()), cover(size()) {}
    std::size_t size() const { return static_cast<std::size_t>(side) * side; }

    int side;
    std::vector<float> height_m, water_m;
    std::vector<Material> cover;
};

/// The share of the sky that nearby relief leaves open, beyond what the slope itself hides. The horizon is
/// sought in eight directions (Dozier & Frew 1990). Valleys wider than this are the air's business.
std::vector<float> openness(const GroundSheet& sheet) {
    constexpr int kWide = GroundSheet::kSide;
    constexpr std::array<std::array<int, 2>, 8> kWays{
        {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
    std::vector<float> heights(std::size_t{kWide} * kWide);
    const auto per_m = static_cast<float>(1 / sheet.cell_m());
    GroundSheet::each(kMargin, [&](int i, int j) {
        heights[(j + kMargin) * kWide + i + kMargin] = per_m * sheet.at(i, j).height_m;
    });
    const int reach = std::clamp(48 >> sheet.level, 2, kMargin);
    std::vector<float> open(std::size_t{kSide} * kSide, 1);
    for (Index j = 0; j < kSide; ++j) {
        const float* row = &heights[(j + kMargin) * kWide + kMargin];
        for (const auto& [east, south] : kWays) {
            const Index way = Index{south} * kWide + east;
            const float per_step = east != 0 && south != 0 ? 0.7071F : 1;
            std::array<float, kSide> horizon{};
            for (int steps = 1; steps <= reach; steps += (steps + 1) / 2) {
                const float scale = per_step / static_cast<float>(steps);
                for (Index i = 0; i < kSide; ++i)
                    horizon[i] = greater(horizon[i], (row[i + steps * way] - row[i]) * scale);
            }
            for (Index i = 0; i < kSide; ++i) {
                const float own = greater(0.5F * per_step * (row[i + way] - row[i - way]), 0);
                const float hidden = greater(horizon[i] - own, 0) / (1 + horizon[i] * own);
                open[j * kSide + i] -= hidden / ((1 + hidden) * kWays.size());
            }
        }
    }
    return open;
}

/// A column has one cover, so borders would follow the squares. This spreads each over its neighbours.
void soften_covers(GroundSheet& sheet) {
    for (const auto& [east, south] : {std::pair{1, 0}, std::pair{0, 1}}) {
        const GroundSheet sharp = sheet;
        GroundSheet::each(GroundSheet::kRim, [&, di = east, dj = south](int i, int j) {
            for (const auto part : kCoverParts) {
                sheet.at(i, j).cover.*part =
                    (sharp.at(i - di, j - dj).cover.*part + sharp.at(i, j).cover.*part +
                     sharp.at(i + di, j + dj).cover.*part) /
                    3;
            }
        });
    }
}

/// Most coarse tiles are nothing but deep sea, which needs no sites. Gives whether this one is.
bool fill_deep_sea(const Footing& footing, GroundSheet& sheet) {
    const auto sea_m = static_cast<float>(footing.settings().sea_level_m);
    bool deep = footing.site(sheet.place(kSide / 2, kSide / 2)).sea < 0;
    GroundSheet::each(GroundSheet::kRim, [&](int i, int j) { deep &= sheet.at(i, j).height_m < sea_m - 30; });
    if (!deep) return false;
    GroundSheet::each(GroundSheet::kRim, [&](int i, int j) {
        GroundSample& sample = sheet.at(i, j);
        sample.cover.soil = sample.flooded = 1;
        sample.water_m = sea_m;
    });
    return true;
}

/// Water goes on level under its banks, so that a surface drawn between the samples meets the ground at the
/// true shore. Further off it lies well below the ground.
float drawn_water_m(const GroundSheet& sheet, int i, int j) {
    const GroundSample& own = sheet.at(i, j);
    if (own.water_m != kNoWater) return own.water_m;
    for (int ring = 1; ring <= 2; ++ring) {
        float lowest_m = std::numeric_limits<float>::max();
        for (int y = j - ring; y <= j + ring; ++y) {
            for (int x = i - ring; x <= i + ring; ++x) {
                if (sheet.at(x, y).water_m != kNoWater) lowest_m = lesser(lowest_m, sheet.at(x, y).water_m);
            }
        }
        if (lowest_m < std::numeric_limits<float>::max()) return lesser(lowest_m, own.height_m - 0.01F);
    }
    return own.height_m - greater(2, 0.5F * static_cast<float>(sheet.cell_m()));
}

std::uint8_t share_byte(float share) {
    return static_cast<std::uint8_t>(std::int32_t{static_cast<std::int32_t>(held(share, 0, 1) * 510) + 1} /
                                     2);
}

/// From -1 to 1. The byte 128 is exactly 0.
std::uint8_t signed_byte(float value) {
    return share_byte((128 + 127 * held(value, -1, 1)) / 255);
}

/// For each patch: its lowest and highest ground, and its highest water, or `kNoWater`.
std::vector<float> patch_bounds(const GroundSheet& sheet) {
    std::vector<float> bounds;
    for (int north = 0; north < kSide; north += kPatchSide) {
        for (int west = 0; west < kSide; west += kPatchSide) {
            std::array<float, 3> found{std::numeric_limits<float>::max(), kNoWater, kNoWater};
            for (int j = north - 1; j <= north + kPatchSide + 1; ++j) {
                for (int i = west - 1; i <= west + kPatchSide + 1; ++i) {
                    const GroundSample& sample = sheet.at(i, j);
                    found = {lesser(found[0], sample.height_m), greater(found[1], sample.height_m),
                             greater(found[2], sample.water_m)};
                }
            }
            bounds.insert(bounds.end(), found.begin(), found.end());
        }
    }
    return bounds;
}

}  // namespace

GroundTiles::GroundTiles(const Footing& footing, const OpenWorld& world, const scatter::Plants& plants)
    : footing_(footing), plants_(plants), country_(world), surround_(footing) {
    chunks_.set_budget(kChunkBytes);
}

void GroundTiles::forget() const {
    chunks_.set_budget(0);
    chunks_.set_budget(kChunkBytes);
}

bool GroundTiles::holds_chunks(const GroundSheet& sheet) const {
    const Frame& base = footing_.settings().base;
    const Vec2 first = sheet.place(-kMargin, -kMargin);
    const Vec2 last = sheet.place(kSide + kMargin, kSide + kMargin);
    return sheet.level <= kMostChunkLevel && last.y >= 0 && first.y <= base.extent_y_m() &&
           (base.wraps || (last.x >= 0 && first.x <= base.extent_x_m()));
}

void GroundTiles::read_chunks(GroundSheet& sheet) const {
    const int step = 1 << sheet.level;
    Columns columns((GroundSheet::kSide + 1) * step);
    const int west = (sheet.west - kMargin - 1) * step;
    const int north = (sheet.north - kMargin - 1) * step;
    const auto inside = [](int at) { return (at % kChunkSide + kChunkSide) % kChunkSide; };
    for (int y = 0, rows = 0; y < columns.side; y += rows) {
        const int top = inside(north + y);
        rows = std::min(kChunkSide - top, columns.side - y);
        for (int x = 0, count = 0; x < columns.side; x += count) {
            const int left = inside(west + x);
            count = std::min(kChunkSide - left, columns.side - x);
            const int chunk_x = (west + x - left) / kChunkSide;
            const int chunk_y = (north + y - top) / kChunkSide;
            const auto chunk =
                chunks_.get(chunk_x, chunk_y, [&](Chunk& made) { footing_.chunk(chunk_x, chunk_y, made); });
            for (int j = 0; j < rows; ++j) {
                const int to = (y + j) * columns.side + x;
                const int from = (top + j) * kChunkSide + left;
                std::copy_n(&chunk->skirted_m[(top + j + 1) * Chunk::kSkirtedSide + left + 1], count,
                            &columns.height_m[to]);
                std::copy_n(&chunk->water_m[from], count, &columns.water_m[to]);
                std::copy_n(&chunk->cover[from], count, &columns.cover[to]);
            }
        }
    }

    std::array<std::uint64_t, 256> tallies{};
    for (int k = 0; k < kMaterials; ++k) tallies[k] = tally_of(static_cast<Material>(k));
    const int half = step / 2;
    GroundSheet::each(kMargin, [&](int i, int j) {
        const int centre = ((j + kMargin + 1) * columns.side + i + kMargin + 1) * step;
        GroundSample& sample = sheet.at(i, j);
        // The mean over the sample's own square, whose sides pass through columns that count half.
        float total_m = 0;
        const auto weight = [half](int off) { return half > 0 && std::abs(off) == half ? 0.5F : 1.0F; };
        for (int y = -half; y <= half; ++y) {
            for (int x = -half; x <= half; ++x)
                total_m += weight(x) * weight(y) * columns.height_m[centre + y * columns.side + x];
        }
        sample.height_m = total_m / static_cast<float>(step * step);

        std::uint64_t sum = 0;
        for (int y = -half; y < step - half; ++y) {
            for (int x = -half; x < step - half; ++x) {
                const int at = centre + y * columns.side + x;
                sum += tallies[static_cast<int>(columns.cover[at])];
                if (columns.water_m[at] == kNoWater) continue;
                sum += tally(Tally::wet);
                sample.water_m = greater(sample.water_m, columns.water_m[at]);
            }
        }
        const auto share = [&](Tally kind) {
            return static_cast<float>((sum >> (8 * static_cast<int>(kind))) & 0xffU) /
                   static_cast<float>(kWhole * step * step);
        };
        sample.cover = {share(Tally::rock), share(Tally::scree), share(Tally::sand), share(Tally::snow),
                        share(Tally::soil)};
        sample.dryness = share(Tally::dry);
        sample.heath = share(Tally::heath);
        sample.flooded = share(Tally::wet);
    });
}

void GroundTiles::read_heights(GroundSheet& sheet) const {
    const SampleWindow window = SampleWindow{sheet.west, sheet.north, kSide, kSide}.grown(kMargin);
    std::vector<float> heights_m(window.size());
    footing_.read_heights(window, sheet.level, heights_m.data(), window.width);
    GroundSheet::each(kMargin, [&](int i, int j) {
        sheet.at(i, j).height_m = heights_m[(j + kMargin) * window.width + i + kMargin];
    });
}

void GroundTiles::read_woods(GroundSheet& sheet) const {
    // The canopy shows little more at a finer level than this.
    const int lod = std::max(sheet.level, 4);
    const int shift = lod - sheet.level;
    // They are dear, and are read only round the dry land.
    Range<int> across{kSide, -1};
    Range<int> down{kSide, -1};
    GroundSheet::each(0, [&](int i, int j) {
        if (sheet.at(i, j).flooded >= 1) return;
        across = {std::min(across.lo, i >> shift), std::max(across.hi, i >> shift)};
        down = {std::min(down.lo, j >> shift), j >> shift};
    });
    if (down.hi < 0) return;
    const SampleWindow window{(sheet.west >> shift) + across.lo, (sheet.north >> shift) + down.lo,
                              across.hi - across.lo + 2, down.hi - down.lo + 2};
    std::vector<scatter::Canopy> woods(window.size());
    plants_.canopy(window, lod, woods.data());
    const float per_step = 1 / static_cast<float>(1 << shift);
    GroundSheet::each(0, [&](int i, int j) {
        GroundSample& sample = sheet.at(i, j);
        if (sample.flooded >= 1) return;
        for (int k = 0; k < (shift > 0 ? 4 : 1); ++k) {
            const int x = (i >> shift) + k % 2;
            const int y = (j >> shift) + k / 2;
            const float weight = (1 - per_step * static_cast<float>(std::abs(i - (x << shift)))) *
                                 (1 - per_step * static_cast<float>(std::abs(j - (y << shift))));
            const scatter::Canopy& wood = woods[(y - down.lo) * window.width + x - across.lo];
            sample.canopy += weight * static_cast<float>(wood.cover) / 255;
            sample.needles +=
                wood.kind == scatter::PlantKind::spruce || wood.kind == scatter::PlantKind::pine ? weight : 0;
        }
    });
}

GroundSheet GroundTiles::sheet(int level, int x, int y) const {
    GroundSheet sheet(level, x, y);
    const bool chunked = holds_chunks(sheet);
    if (chunked) {
        read_chunks(sheet);
        if (level == 0) soften_covers(sheet);
    } else {
        read_heights(sheet);
    }
    surround_.extend(sheet);
    if (!chunked && fill_deep_sea(footing_, sheet)) return sheet;
    country_.dress(sheet, !chunked);
    read_woods(sheet);
    lay_rivers(footing_, !chunked, sheet);
    return sheet;
}

Reply GroundTiles::tile(const Query& query) const {
    const int level = query.whole("level", 0, kMostGroundLevel);
    // Within 2^29 m of the origin, as chunks must be.
    const int most = (1 << 22) >> level;
    const GroundSheet made = sheet(level, query.whole("x", -most, most), query.whole("y", -most, most));
    const std::vector<float> open = openness(made);

    constexpr std::size_t kCount = std::size_t{kSide} * kSide;
    std::vector<std::array<float, 2>> heights(kCount);
    std::vector<std::array<std::uint8_t, 4>> planes(4 * kCount);
    GroundSheet::each(0, [&](int i, int j) {
        const std::size_t at = j * kSide + i;
        const GroundSample& sample = made.at(i, j);
        const float water_m = drawn_water_m(made, i, j);
        heights[at] = {sample.height_m, water_m};

        // The normal's level part, divided by the root of its length, which spends the bytes on gentle
        // slopes.
        const Vec2 rise = made.rise(i, j);
        const auto steep = static_cast<float>(rise.dot(rise));
        const Vec2 lean = rise * (-1 / std::sqrt(std::sqrt(steep * (1 + steep)) + 1e-12F));
        const GroundCover& cover = sample.cover;
        planes[at] = {signed_byte(static_cast<float>(lean.x)), signed_byte(static_cast<float>(lean.y)),
                      share_byte(open[at]), share_byte(sample.flooded)};
        planes[kCount + at] = {share_byte(cover.rock), share_byte(cover.scree), share_byte(cover.sand),
                               share_byte(cover.snow)};
        planes[2 * kCount + at] = {share_byte(cover.soil), share_byte(sample.dryness),
                                   share_byte(sample.heath), share_byte(sample.canopy)};
        const float speed =
            std::sqrt(greater(math::square(sample.flow_east) + math::square(sample.flow_south), 0.0625F));
        planes[3 * kCount + at] = {signed_byte(sample.flow_east / speed),
                                   signed_byte(sample.flow_south / speed), share_byte(sample.needles),
                                   share_byte(sample.hardness)};
    });

    Reply reply;
    reply.append(std::array{surround_.level_m()});
    reply.append(patch_bounds(made));
    reply.append(heights);
    reply.append(planes);
    return reply;
}

}  // namespace thalweg::view
