// Joins reaches into whole rivers, chooses the family of each stretch, and sorts their points into tiles.
#include <algorithm>

#include "chunk/channel.hpp"
#include "chunk/survey_steps.hpp"
#include "chunk/warp.hpp"
#include "water/waters.hpp"

namespace thalweg {
namespace {

/// A river from a source or lake to where it ends or joins a larger one. On a cylinder it runs on past the
/// seam.
struct River {
    std::vector<Vec2> at_m;
    /// Their places are not yet set.
    std::vector<RiverNode> nodes;
    /// Smoothed fall over run, at each node.
    std::vector<float> gradients;
    ReachEnd ends = ReachEnd::sea;
};

/// Steeper than this, a stream falls in steps and pools (Montgomery & Buffington 1997).
constexpr float kTorrent = 0.022F;
/// A shorter stretch takes the family of the one below it.
constexpr float kLeastStretchM = 140;

double snapped(double m) {
    return static_cast<double>(floored(m * 128 + 0.5)) / 128;
}

/// Follows the largest branch up from `last`. `top_m` gains how far up the water each of its reaches starts.
River trace(const Waters& waters, const std::vector<int>& main_branch, int last, double period_m, Seed seed,
            std::vector<double>& top_m) {
    const Reach& lowest = waters.reaches[last];
    River river{.ends = lowest.ends};
    double along_m = lowest.downstream == kNoId ? 0 : top_m[lowest.downstream];
    for (int id = last; id != kNoId; id = main_branch[id]) {
        const std::vector<RiverPoint>& points = waters.reaches[id].points;
        for (auto point = points.rbegin(); point != points.rend(); ++point) {
            Vec2 at_m{snapped(point->at_m.x), snapped(point->at_m.y)};
            if (!river.at_m.empty()) {
                if (period_m > 0)
                    at_m.x -= period_m *
                              static_cast<double>(floored((at_m.x - river.at_m.back().x) / period_m + 0.5));
                const double step_m = (at_m - river.at_m.back()).length();
                if (step_m < 0.05) continue;
                along_m += step_m;
            }
            river.at_m.push_back(at_m);
            river.nodes.push_back({.level_m = static_cast<float>(point->bed_m + point->depth_m),
                                   .depth_m = static_cast<float>(point->depth_m),
                                   .half_width_m = static_cast<float>(point->width_m / 2),
                                   .along_m = static_cast<float>(along_m),
                                   .seed = static_cast<std::uint16_t>(seed[last].bits())});
        }
        top_m[id] = along_m;
        // Its top is a source or a confluence.
        if (!river.nodes.empty()) river.nodes.back().hold = 0;
    }
    if (lowest.downstream != kNoId && !river.nodes.empty()) river.nodes.front().hold = 0;
    double beat = 4000 * seed[last]["beat"].unit();
    for (std::size_t i = 0; i < river.nodes.size(); ++i) {
        RiverNode& node = river.nodes[i];
        if (i > 0) beat += (node.along_m - river.nodes[i - 1].along_m) / (2 + node.half_width_m);
        node.beat = static_cast<float>(beat);
    }
    std::ranges::reverse(river.at_m);
    std::ranges::reverse(river.nodes);
    return river;
}

/// The nodes at least `reach_m` above and below `i`, or the river's ends.
std::pair<std::size_t, std::size_t> span_round(const River& river, std::size_t i, float reach_m) {
    std::size_t above = i;
    std::size_t below = i;
    while (above > 0 && river.nodes[above].along_m - river.nodes[i].along_m < reach_m) --above;
    while (below + 1 < river.nodes.size() && river.nodes[i].along_m - river.nodes[below].along_m < reach_m)
        ++below;
    return {above, below};
}

void measure_curves(River& river) {
    river.gradients.resize(river.nodes.size());
    for (std::size_t i = 0; i < river.nodes.size(); ++i) {
        RiverNode& node = river.nodes[i];
        const auto [above, below] = span_round(river, i, 60);
        river.gradients[i] = (river.nodes[above].level_m - river.nodes[below].level_m) /
                             greater(river.nodes[above].along_m - river.nodes[below].along_m, 0.05F);
        // The circle through three points.
        const auto [before, after] = span_round(river, i, 8 + 3 * node.half_width_m);
        const Vec2 in = river.at_m[i] - river.at_m[before];
        const Vec2 out = river.at_m[after] - river.at_m[i];
        node.bend =
            static_cast<float>(2 * in.unit().right().dot(out.unit()) / std::max((in + out).length(), 1.0));
    }
}

Family family_at(const ChunkWorld& world, const River& river, std::size_t i) {
    const RiverNode& node = river.nodes[i];
    if (node.delta > 0) return Family::braided_river;
    if (river.gradients[i] > kTorrent) return Family::mountain_stream;
    const Frame& frame = world.regions;
    const auto nearest = [&](double m) { return static_cast<int>(floored(m / frame.cell_m + 0.5)); };
    const RegionProfile& region =
        world.profiles[static_cast<std::size_t>(frame.row(nearest(river.at_m[i].y))) * frame.width +
                       frame.column(nearest(river.at_m[i].x))];
    // A wide river braids on a gentler slope than a narrow one (Leopold & Wolman 1957), and sooner still
    // where it is loaded with gravel.
    const float power = river.gradients[i] * node.half_width_m;
    const bool loaded = region.river == Family::braided_river;
    const bool braids = power > (loaded ? 0.002F : 0.05F);
    return braids ? Family::braided_river : Family::meandering_river;
}

void choose_families(const ChunkWorld& world, River& river) {
    std::vector<RiverNode>& nodes = river.nodes;
    const bool meets_still_water = river.ends == ReachEnd::sea || river.ends == ReachEnd::lake;
    if (const RiverNode mouth = nodes.back();
        meets_still_water && mouth.half_width_m >= 2 && river.gradients.back() < kTorrent) {
        for (RiverNode& node : nodes)
            node.delta = share_byte(1 - (node.along_m - mouth.along_m) / (100 + 30 * mouth.half_width_m));
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i].family = family_at(world, river, i);

    for (std::size_t end = nodes.size(); end > 0;) {
        std::size_t first = end - 1;
        while (first > 0 && nodes[first - 1].family == nodes[first].family) --first;
        if (end < nodes.size() && nodes[first].along_m - nodes[end].along_m < kLeastStretchM) {
            for (std::size_t i = first; i < end; ++i) nodes[i].family = nodes[end].family;
        }
        end = first;
    }
    for (std::size_t i = 1; i < nodes.size(); ++i) {
        if (nodes[i].family != nodes[i - 1].family) nodes[i].hold = 0;
    }
}

/// Lets each family's forms grow from the nodes whose `hold` is 0.
void ease_holds(River& river) {
    std::vector<RiverNode>& nodes = river.nodes;
    for (std::size_t still = 0; still < nodes.size(); ++still) {
        if (nodes[still].hold != 0) continue;
        const auto [above, below] = span_round(river, still, 20 + 12 * nodes[still].half_width_m);
        for (std::size_t i = above; i <= below; ++i) {
            if (i == still) continue;
            // A belt of gravel needs longer to open out.
            const float widths = nodes[i].family == Family::braided_river ? 12.0F : 3.0F;
            const float share =
                std::abs(nodes[i].along_m - nodes[still].along_m) / (20 + widths * nodes[still].half_width_m);
            nodes[i].hold = std::min(nodes[i].hold, std::max<std::uint8_t>(share_byte(share), 1));
        }
    }
}

/// Whether the flood plain is low, level and clear of the river itself all round an oxbow beside node `i`.
bool fits_oxbow(const DetailSource& ground, const River& river, std::size_t i, float side, float radius_m) {
    const RiverNode& node = river.nodes[i];
    const Vec2 away = (river.at_m[i + 1] - river.at_m[i - 1]).unit().right() * side;
    const Vec2 middle = river.at_m[i] + away * oxbow_offset_m(node.half_width_m, radius_m);
    const auto [above, below] = span_round(river, i, 8 * radius_m);
    for (const Vec2 way : {away, away.right(), away.right() * -1}) {
        const Vec2 at_m = middle + way * radius_m;
        const Frame& frame = ground.frame;
        const auto nearest = [&](double m) { return static_cast<int>(floored(m / frame.cell_m + 0.5)); };
        const float over_m =
            (*ground.height_m)(frame.column(nearest(at_m.x)), frame.row(nearest(at_m.y))) - node.level_m;
        if (over_m < -0.1F || over_m > 1.7F) return false;
        for (std::size_t k = above; k <= below; ++k) {
            if ((river.at_m[k] - at_m).length() < node.half_width_m + 12) return false;
        }
    }
    return true;
}

void place_oxbows(const DetailSource& ground, River& river) {
    float next_m = river.nodes.front().along_m;
    for (std::size_t i = 1; i + 1 < river.nodes.size(); ++i) {
        RiverNode& node = river.nodes[i];
        if (node.along_m > next_m || node.family != Family::meandering_river || node.half_width_m < 1.5F)
            continue;
        const auto [above, below] = span_round(river, i, 30);
        if (std::min({river.nodes[above].hold, node.hold, river.nodes[below].hold}) < 255) continue;
        const Dice dice{.bits = scramble(std::bit_cast<std::uint32_t>(node.beat))};
        const float radius_m =
            lesser(7 + 2.4F * node.half_width_m, kWidestOxbowM) * (0.8F + 0.2F * dice.unit(10));
        const float side = dice.either(11) < 0 ? -1.0F : 1.0F;
        if (!fits_oxbow(ground, river, i, side, radius_m)) continue;
        node.oxbow_dm = static_cast<std::int16_t>(10 * side * radius_m);
        next_m = node.along_m - 130 - 500 * dice.unit(12);
    }
}

class RiverTiles {
public:
    explicit RiverTiles(const Frame& base)
        : across_(river_tiles_across(base)), down_(river_tiles_down(base)), period_m_(chunk_period_m(base)) {}

    void add(const River& river) {
        double west_m = river.at_m[0].x;
        double east_m = west_m;
        for (const Vec2 at_m : river.at_m) {
            west_m = std::min(west_m, at_m.x);
            east_m = std::max(east_m, at_m.x);
        }
        if (period_m_ <= 0) return add(river, 0);
        const double slack_m = 2.0 * kRiverTileM + river.nodes.back().half_width_m;
        for (auto turn = floored((west_m - slack_m) / period_m_);
             turn <= floored((east_m + slack_m) / period_m_); ++turn)
            add(river, -static_cast<double>(turn) * period_m_);
    }

    RiverTileMap take() { return std::move(tiles_); }

private:
    void add(const River& river, double shift_m) {
        const std::size_t last = river.nodes.size() - 1;
        for (std::size_t i = 0; i < last; ++i) {
            // A tile also needs the pieces on either side of those that it feels, for their headings.
            Vec2 low = river.at_m[i];
            Vec2 high = low;
            double reach_m = 0;
            for (std::size_t k = std::max<std::size_t>(i, 1) - 1; k <= std::min(i + 2, last); ++k) {
                low = {std::min(low.x, river.at_m[k].x), std::min(low.y, river.at_m[k].y)};
                high = {std::max(high.x, river.at_m[k].x), std::max(high.y, river.at_m[k].y)};
                reach_m = std::max<double>(
                    reach_m, kRiverReachM + kRivalM + kMargin + 1 + river.nodes[k].half_width_m);
            }
            // Past a seam, chunks do not line up with tiles, and one may hang over its tile's east side.
            const double overhang_m = period_m_ > 0 ? kChunkSide : 0;
            const auto tile = [](double m) { return static_cast<int>(floored(m / kRiverTileM)); };
            for (int y = std::max(tile(low.y - reach_m), 0); y <= std::min(tile(high.y + reach_m), down_ - 1);
                 ++y) {
                const int east = std::min(tile(high.x + shift_m + reach_m), across_ - 1);
                for (int x = std::max(tile(low.x + shift_m - reach_m - overhang_m), 0); x <= east; ++x)
                    add_piece(river, i, Vec2{x * kRiverTileM - shift_m, 1.0 * y * kRiverTileM},
                              tiles_[std::int64_t{y} * across_ + x]);
            }
        }
    }

    static void add_piece(const River& river, std::size_t i, Vec2 corner_m, std::vector<RiverNode>& tile) {
        const auto placed = [&](std::size_t k) {
            RiverNode node = river.nodes[k];
            node.x_m = static_cast<float>(river.at_m[k].x - corner_m.x);
            node.y_m = static_cast<float>(river.at_m[k].y - corner_m.y);
            return node;
        };
        if (tile.empty() || tile.back() != placed(i)) tile.push_back(placed(i));
        tile.back().joined = 1;
        tile.push_back(placed(i + 1));
    }

    int across_, down_;
    double period_m_;
    RiverTileMap tiles_;
};

}  // namespace

RiverTileMap index_rivers(const SurveySource& source, const ChunkWorld& world) {
    RiverTiles tiles(world.settings.base);
    if (source.ground.waters == nullptr) return tiles.take();
    const Waters& waters = *source.ground.waters;
    std::vector<int> main_branch(waters.reaches.size(), kNoId);
    for (const Reach& reach : waters.reaches) {
        if (reach.downstream == kNoId) continue;
        int& branch = main_branch[reach.downstream];
        if (branch == kNoId || reach.drainage_km2 > waters.reaches[branch].drainage_km2) branch = reach.id;
    }
    std::vector<double> top_m(waters.reaches.size());
    for (const Reach& reach : waters.reaches) {
        if (reach.downstream != kNoId && main_branch[reach.downstream] == reach.id) continue;
        River river = trace(waters, main_branch, reach.id, chunk_period_m(world.settings.base),
                            chunk_seed(world.settings.seed)["rivers"], top_m);
        if (river.nodes.size() < 2) continue;
        measure_curves(river);
        choose_families(world, river);
        ease_holds(river);
        place_oxbows(source.ground, river);
        tiles.add(river);
    }
    return tiles.take();
}

}  // namespace thalweg
