// One tile of sites, from the geology round it.
#include <cstring>

#include "chunk/lattice.hpp"
#include "chunk/survey_steps.hpp"
#include "core/vec2.hpp"
#include "water/waters.hpp"

namespace thalweg {
namespace {

constexpr int kTile = Surveyor::kSiteTile;
/// In sites: the sea's reach, and the blurs.
constexpr int kHalo = 20;
constexpr int kSide = kTile + 2 * kHalo;
constexpr int kSize = kSide * kSide;

/// A value for each site of a tile and its halo. What a filter cannot reach at the rim is wrong, and unused.
using Patch = std::vector<float>;

/// `combine(before, own, after)` across and then down, with neighbours `step` apart.
template <class Combine>
Patch filtered(Patch values, int step, const Combine& combine) {
    Patch other = values;
    for (const Index apart : {Index{step}, Index{step} * kSide}) {
        loops::plain(apart, kSize - apart, [=, from = values.data(), to = other.data()](Index i) {
            to[i] = combine(from[i - apart], from[i], from[i + apart]);
        });
        values.swap(other);
    }
    return values;
}
Patch blurred(Patch values, int step = 1) {
    return filtered(std::move(values), step,
                    [](float a, float b, float c) { return 0.25F * (a + c) + 0.5F * b; });
}
Patch lowest(Patch values, int step) {
    return filtered(std::move(values), step,
                    [](float a, float b, float c) { return lesser(lesser(a, b), c); });
}

template <class T>
T rounded(float value) {
    const float within = held(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    return static_cast<T>(whole_below(within + 0.5F));
}

/// A straight bit of a shore. Places are in sites from the patch's corner.
struct Edge {
    Vec2 from, to;
};

/// Lowers `distance` to that from `edge`, up to `reach`, and calls `nearer(i, whether it did)`.
template <class Nearer>
void stamp(const Edge& edge, float reach, Patch& distance, const Nearer& nearer) {
    const auto first = [=](double a, double b) {
        return std::max<Index>(floored(std::min(a, b) - reach), 0);
    };
    const auto end = [=](double a, double b) {
        return std::min<Index>(floored(std::max(a, b) + reach) + 2, kSide);
    };
    const auto dx = static_cast<float>(edge.to.x - edge.from.x);
    const auto dy = static_cast<float>(edge.to.y - edge.from.y);
    const float per_length2 = 1 / greater(dx * dx + dy * dy, 1e-9F);
    const auto from_x = static_cast<float>(edge.from.x);
    for (Index row = first(edge.from.y, edge.to.y); row < end(edge.from.y, edge.to.y); ++row) {
        const auto y = static_cast<float>(static_cast<double>(row) - edge.from.y);
        loops::plain(first(edge.from.x, edge.to.x), end(edge.from.x, edge.to.x),
                     [=, out = distance.data()](Index column) {
                         const float x = static_cast<float>(static_cast<int>(column)) - from_x;
                         const float t = held((x * dx + y * dy) * per_length2, 0, 1);
                         const float away = math::hypot(x - t * dx, y - t * dy);
                         const Index i = row * kSide + column;
                         nearer(i, away < out[i]);
                         out[i] = lesser(out[i], away);
                     });
    }
}

class TileSurvey {
public:
    TileSurvey(const SurveySource& source, const ChunkWorld& world, int tile_x, int tile_y)
        : source_(source),
          ground_(source.ground),
          frame_(source.ground.frame),
          sites_(world.sites),
          cell_m_(static_cast<float>(world.sites.cell_m)),
          cells_per_site_(world.sites.cell_m / frame_.cell_m),
          west_(tile_x * kTile - kHalo),
          north_(tile_y * kTile - kHalo) {}

    bool has_land() const {
        const int west = static_cast<int>(floored(west_ * cells_per_site_));
        const int cells = static_cast<int>(kSide * cells_per_site_) + 2;
        const int last = frame_.row(static_cast<int>((north_ + kSide) * cells_per_site_));
        for (int y = frame_.row(static_cast<int>(north_ * cells_per_site_)); y <= last; ++y) {
            for (int x = frame_.wraps ? west : std::max(west, 0); x < west + cells;) {
                if (!frame_.wraps && x >= frame_.width) break;
                const int column = frame_.column(x);
                const int run = std::min(west + cells - x, frame_.width - column);
                if (std::memchr(ground_.land->row(y) + column, 1, static_cast<std::size_t>(run)) != nullptr)
                    return true;
                x += run;
            }
        }
        return false;
    }

    void fill(std::span<Site> out) {
        sample();
        find_sea();
        find_lakes();
        describe(out);
    }

private:
    /// A place on the geology's grid, for bilinear reading.
    struct Between {
        int before, after;
        float share;
        int nearest() const { return share < 0.5F ? before : after; }
    };
    Between column_at(double x) const {
        const double at = (west_ + x) * cells_per_site_;
        const auto whole = static_cast<int>(floored(at));
        return {frame_.column(whole), frame_.column(whole + 1), static_cast<float>(at - whole)};
    }
    Between row_at(double y) const {
        const double at = (north_ + y) * cells_per_site_;
        const auto whole = static_cast<int>(floored(at));
        return {frame_.row(whole), frame_.row(whole + 1), static_cast<float>(at - whole)};
    }
    template <class Value>
    static float bilinear(Between x, Between y, const Value& value) {
        return math::lerp(math::lerp(value(x.before, y.before), value(x.after, y.before), x.share),
                          math::lerp(value(x.before, y.after), value(x.after, y.after), x.share), y.share);
    }
    /// The height above the sea, but positive on all land and negative on all sea.
    float dry_m(Between x, Between y) const {
        return bilinear(x, y, [&](int i, int j) {
            const float above_m = (*ground_.height_m)(i, j) - static_cast<float>(ground_.sea_level_m);
            return (*ground_.land)(i, j) != 0 ? greater(above_m, 0.01F) : lesser(above_m, -0.01F);
        });
    }
    float dry_m(Vec2 at) const { return dry_m(column_at(at.x), row_at(at.y)); }

    void sample() {
        std::array<Between, kSide> columns{};
        for (int x = 0; x < kSide; ++x) columns[x] = column_at(x);
        for (int y = 0; y < kSide; ++y) {
            const Between row = row_at(y);
            for (int x = 0; x < kSide; ++x) {
                const int i = y * kSide + x;
                const Between column = columns[x];
                cells_[i] = ground_.height_m->index(column.nearest(), row.nearest());
                height_m_[i] = bilinear(column, row, [&](int a, int b) { return (*ground_.height_m)(a, b); });
                dry_m_[i] = dry_m(column, row);
                if (ground_.drainage_area_m2 == nullptr) continue;
                // A stream is one cell wide, and may pass between sites.
                const Grid<float>& area = *ground_.drainage_area_m2;
                flow_[i] = greater(greater(area(column.before, row.before), area(column.after, row.before)),
                                   greater(area(column.before, row.after), area(column.after, row.after)));
            }
        }
    }

    /// Where the waterline crosses from a site on land to its neighbour at sea, by the geology's finer cells.
    Vec2 crossing(Vec2 land, Vec2 sea) const {
        for (int step = 0; step < 6; ++step) {
            const Vec2 middle = (land + sea) * 0.5;
            (dry_m(middle) > 0 ? land : sea) = middle;
        }
        return (land + sea) * 0.5;
    }

    void add_shore(const Edge& edge) {
        const Vec2 middle = (edge.from + edge.to) * 0.5;
        const Vec2 inland = (edge.to - edge.from).right().unit() * (1 / sites_.cell_m);
        const auto behind_m = [&](int metres) { return greater(dry_m(middle + inland * metres), 0); };
        const float cliff_m = greater(2 * behind_m(10), greater(behind_m(24), behind_m(40)));
        float backshore_m = cliff_m;
        for (int metres = 80; metres <= 200; metres += 40)
            backshore_m = greater(backshore_m, behind_m(metres));
        const std::size_t cell =
            ground_.height_m->index(column_at(middle.x).nearest(), row_at(middle.y).nearest());
        const float exposure = source_.exposure == nullptr ? 0.7F : (*source_.exposure)[cell];
        stamp(edge, Site::kSeaReachM / cell_m_, sea_,
              [=, cliff = cliff_m_.data(), backshore = backshore_m_.data(), open = exposure_.data()](
                  Index i, bool nearer) {
                  cliff[i] = pick(nearer, cliff_m, cliff[i]);
                  backshore[i] = pick(nearer, backshore_m, backshore[i]);
                  open[i] = pick(nearer, exposure, open[i]);
              });
    }

    /// Marching squares, with the land on the right of each edge.
    void find_sea() {
        sea_.assign(kSize, Site::kSeaReachM / cell_m_);
        for (int y = 0; y + 1 < kSide; ++y) {
            for (int x = 0; x + 1 < kSide; ++x) {
                const float* at = &dry_m_[y * kSide + x];
                const std::array<bool, 4> land{at[0] > 0, at[1] > 0, at[kSide + 1] > 0, at[kSide] > 0};
                if (land[0] == land[1] && land[1] == land[2] && land[2] == land[3]) continue;
                const auto corner = [&](int k) {
                    return Vec2{x + ((k + 1) % 4 >= 2 ? 1.0 : 0.0), y + (k % 4 >= 2 ? 1.0 : 0.0)};
                };
                for (int k = 0; k < 4; ++k) {
                    if (!land[k] || land[(k + 1) % 4]) continue;
                    int back = k + 1;
                    while (!land[(back + 1) % 4]) ++back;
                    add_shore({crossing(corner(k), corner(k + 1)), crossing(corner(back + 1), corner(back))});
                }
            }
        }
        for (Patch* values : {&cliff_m_, &backshore_m_, &exposure_}) *values = blurred(blurred(*values));
    }

    void add_lake(const Lake& lake, double shift_m) {
        const auto local = [&](Vec2 at_m) {
            return Vec2{(at_m.x + shift_m) / sites_.cell_m - west_, at_m.y / sites_.cell_m - north_};
        };
        const auto level_cm = static_cast<std::int32_t>(floored(lake.level_m * 100 + 0.5));
        // Each edge flips all that lies east of it, which leaves the inside flipped.
        std::vector<std::uint8_t> flips(kSize);
        for (const Ring& ring : lake.shore.rings) {
            for (std::size_t k = 0; k < ring.size(); ++k) {
                const Edge edge{local(ring[k]), local(ring[(k + 1) % ring.size()])};
                stamp(edge, Site::kLakeReachM / cell_m_, lake_,
                      [=, level = level_cm_.data()](Index i, bool nearer) {
                          level[i] = pick(nearer, level_cm, level[i]);
                      });
                const auto [top, bottom] = std::minmax(edge.from.y, edge.to.y);
                for (auto y = std::max<Index>(floored(top) + 1, 0);
                     y <= std::min<Index>(floored(bottom), kSide - 1); ++y) {
                    const double share = (static_cast<double>(y) - edge.from.y) / (edge.to.y - edge.from.y);
                    const auto x = std::max<Index>(floored(math::lerp(edge.from.x, edge.to.x, share)) + 1, 0);
                    if (x < kSide) flips[y * kSide + x] ^= 1U;
                }
            }
        }
        for (int i = 0, inside = 0; i < kSize; ++i) {
            inside = (i % kSide == 0 ? 0 : inside) ^ flips[i];
            if (inside == 0) continue;
            on_lake_[i] = 1;
            level_cm_[i] = level_cm;
        }
    }

    void find_lakes() {
        lake_.assign(kSize, Site::kLakeReachM / cell_m_);
        if (ground_.waters == nullptr) return;
        const Vec2 low{west_ * sites_.cell_m, north_ * sites_.cell_m};
        const Vec2 high = low + Vec2{kSide, kSide} * sites_.cell_m;
        const int turns = frame_.wraps ? 1 + kSide / sites_.width + 1 : 0;
        for (const Lake& lake : ground_.waters->lakes) {
            if (lake.shore.rings.empty() || lake.shore.rings[0].empty()) continue;
            const auto [top, bottom] = std::ranges::minmax(lake.shore.rings[0], {}, &Vec2::y);
            if (bottom.y < low.y || top.y > high.y) continue;
            const auto [left, right] = std::ranges::minmax(lake.shore.rings[0], {}, &Vec2::x);
            for (int turn = -turns; turn <= turns; ++turn) {
                const double shift_m = turn * frame_.period_m();
                if (right.x + shift_m >= low.x && left.x + shift_m <= high.x) add_lake(lake, shift_m);
            }
        }
    }

    void describe(std::span<Site> out) const {
        const Patch smooth_m = blurred(height_m_);
        const Patch wide_m = blurred(blurred(smooth_m, 2));
        const Patch floor_m = blurred(lowest(lowest(height_m_, 1), 3), 2);
        const float per_m = 0.5F / cell_m_;
        Patch slope(kSize);
        Patch fed(kSize);
        loops::plain(kSide, kSize - kSide,
                     [&, h = height_m_.data(), steep = slope.data(), wet = fed.data()](Index i) {
                         steep[i] = per_m * math::hypot(h[i + 1] - h[i - 1], h[i + kSide] - h[i - kSide]);
                         wet[i] = ramp(6, 26, std::sqrt(std::sqrt(greater(flow_[i], 0))));
                     });
        slope = blurred(slope);
        fed = blurred(blurred(fed), 2);

        std::array<bool, 256> snowy{};
        for (const std::uint8_t number : source_.snowy_classes) snowy[number] = true;
        Patch snow(kSize);
        if (ground_.classes != nullptr && !source_.snowy_classes.empty()) {
            for (int i = 0; i < kSize; ++i) snow[i] = snowy[(*ground_.classes)[cells_[i]]] ? 1 : 0;
            snow = blurred(blurred(snow));
        }

        for (int y = 0; y < std::min(kTile, sites_.height - north_ - kHalo); ++y) {
            for (int x = 0; x < std::min(kTile, sites_.width - west_ - kHalo); ++x) {
                const int i = (y + kHalo) * kSide + x + kHalo;
                const float sea_m = (dry_m_[i] > 0 ? sea_[i] : -sea_[i]) * cell_m_;
                if (sea_m < 0.5F - Site::kSeaReachM) continue;
                const float lake_m = (on_lake_[i] != 0 ? -lake_[i] : lake_[i]) * cell_m_;
                const std::size_t cell = cells_[i];
                const float aridity = or_zero(source_.aridity, cell);
                // After Beven & Kirkby's (1979) index: water gathers where much arrives and little can leave.
                const float supply = lesser(2.2F * fed[i] + ramp(Site::kLakeReachM, 0, lake_m), 1);
                const float ponding = ramp(0.06F, 0.008F, slope[i]) * ramp(3, 0.4F, smooth_m[i] - floor_m[i]);
                const float wetness = 0.5F * ponding + 0.45F * supply * ramp(0.35F, 0, slope[i]);
                out[y * kTile + x] = {
                    .lake_level_cm = level_cm_[i],
                    .sea = rounded<std::int16_t>(sea_m * Site::kSeaSteps),
                    .lake_m = rounded<std::int8_t>(lake_m),
                    .cliff = rounded<std::uint8_t>(2 * cliff_m_[i]),
                    .backshore = rounded<std::uint8_t>(0.5F * backshore_m_[i]),
                    .exposure = share_byte(exposure_[i]),
                    .slope = rounded<std::uint8_t>(100 * slope[i]),
                    .fall_x = rounded<std::int8_t>(50 * per_m * (smooth_m[i - 1] - smooth_m[i + 1])),
                    .fall_y = rounded<std::int8_t>(50 * per_m * (smooth_m[i - kSide] - smooth_m[i + kSide])),
                    .hollow = rounded<std::int8_t>(100 * per_m * (wide_m[i] - height_m_[i])),
                    .sediment = rounded<std::uint8_t>(10 * or_zero(ground_.sediment_m, cell)),
                    .hardness = share_byte(hardness_at(ground_, cell)),
                    .wetness = share_byte(wetness * (1 - 0.7F * aridity)),
                    .aridity = share_byte(aridity),
                    .glaciation = share_byte(or_zero(source_.glaciation, cell)),
                    .snow = share_byte(snow[i])};
            }
        }
    }

    const SurveySource& source_;
    const DetailSource& ground_;
    const Frame& frame_;
    const Frame& sites_;
    float cell_m_;
    double cells_per_site_;
    /// The patch's corner, in sites.
    int west_, north_;

    /// The geology's nearest sample.
    std::vector<std::size_t> cells_ = std::vector<std::size_t>(kSize);
    Patch height_m_ = Patch(kSize), dry_m_ = Patch(kSize), flow_ = Patch(kSize);
    /// To the nearest shores, in sites.
    Patch sea_, lake_;
    Patch cliff_m_ = Patch(kSize), backshore_m_ = Patch(kSize), exposure_ = Patch(kSize);
    std::vector<std::int32_t> level_cm_ = std::vector<std::int32_t>(kSize);
    std::vector<std::uint8_t> on_lake_ = std::vector<std::uint8_t>(kSize);
};

}  // namespace

bool survey_sites(const SurveySource& source, const ChunkWorld& world, int tile_x, int tile_y,
                  std::span<Site> out) {
    std::ranges::fill(out, Site{});
    TileSurvey survey(source, world, tile_x, tile_y);
    if (!survey.has_land()) return false;
    survey.fill(out);
    return true;
}

}  // namespace thalweg
