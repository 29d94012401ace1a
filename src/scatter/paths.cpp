#include "scatter/paths.hpp"

#include <cstring>
#include <tuple>

#include "chunk/lattice.hpp"
#include "core/next_id.hpp"

namespace thalweg::scatter {
namespace {

constexpr std::size_t kLeafSegments = 4;
constexpr double kFarthestM = 1e9;

/// In half widths.
constexpr double kFade = 1.0 / 3;
constexpr double kRutOffset = 0.5;
constexpr double kRutWidth = 0.1;

double distance2(const Area& area, Vec2 place) {
    return math::square(std::max({area.west_m - place.x, place.x - area.east_m, 0.0})) +
           math::square(std::max({area.north_m - place.y, place.y - area.south_m, 0.0}));
}

std::uint8_t byte_of(double signed_share) {
    return static_cast<std::uint8_t>(std::clamp(128 + 127.5 * signed_share, 0.0, 255.0));
}

/// Along one row: stones of 9 cm, and patches of 30 cm.
class Grain {
public:
    explicit Grain(double y_m)
        : stones_(scramble(cell(y_m, kStonesPerM))), patches_(scramble(~cell(y_m, kPatchesPerM))) {}
    std::uint8_t at(double x_m) const {
        return static_cast<std::uint8_t>((scramble(stones_ + cell(x_m, kStonesPerM)) >> 25U) +
                                         (scramble(patches_ + cell(x_m, kPatchesPerM)) >> 25U));
    }

private:
    static constexpr double kStonesPerM = 1 / 0.088;
    static constexpr double kPatchesPerM = 1 / 0.3;
    static std::uint32_t cell(double at_m, double per_m) {
        return static_cast<std::uint32_t>(floored(at_m * per_m));
    }

    std::uint32_t stones_, patches_;
};

}  // namespace

const char* Path::fault() const {
    if (points_m.size() < 2) return "a path needs two points or more.";
    for (const Vec2 point : points_m) {
        if (!(std::abs(point.x) <= kFarthestM && std::abs(point.y) <= kFarthestM))
            return "a path's points must be numbers within 1e9 m of the origin.";
    }
    if (!(half_width_m >= 0.001 && half_width_m <= kWidestHalfM))
        return "a path's half width must be from 0.001 to 500 m.";
    if (!(rut_depth_m >= 0 && rut_depth_m <= kDeepestRutM))
        return "a path's ruts must be from 0 to 0.25 m deep.";
    return kind > PathKind::snow ? "a path's kind must be earth, gravel, stone or snow." : nullptr;
}

Area Paths::Segment::bounds() const {
    const Vec2 to = from + along;
    return {std::min(from.x, to.x), std::min(from.y, to.y), std::max(from.x, to.x), std::max(from.y, to.y)};
}

double Paths::Segment::lateral_m(Vec2 place) const {
    const double t = share(place);
    const double across_m = (place - from).dot(along.right()) * std::sqrt(per_length2);
    // Ruts follow a bend round, but run straight off a path's end.
    const bool bend = (t == 0 && number > 0) || (t == 1 && !last);
    return bend ? std::copysign((place - from - along * t).length(), across_m) : across_m;
}

std::uint32_t Paths::add(Path path) {
    if (const char* fault = path.fault()) throw InputError(fault);
    const std::size_t first = segments_.size();
    append(next_id(last_id_), path);
    paths_.emplace(last_id_, std::move(path));
    index_from(first);
    return last_id_;
}

bool Paths::remove(std::uint32_t id) {
    if (paths_.erase(id) == 0) return false;
    reindex();
    return true;
}

void Paths::append(std::uint32_t id, const Path& path) {
    std::uint32_t number = 0;
    for (std::size_t i = 1; i < path.points_m.size(); ++i) {
        const Vec2 along = path.points_m[i] - path.points_m[i - 1];
        const double length2 = along.dot(along);
        // A repeated point has no direction. One is kept only where the whole path is a dot.
        const bool point = length2 < 1e-18;
        if (point && (number > 0 || i + 1 < path.points_m.size())) continue;
        segments_.push_back(
            {path.points_m[i - 1], along, point ? 0 : 1 / length2, path.half_width_m, id, number++});
    }
    segments_.back().last = true;
}

void Paths::reindex() {
    segments_.clear();
    trees_.clear();
    for (const auto& [id, path] : paths_) append(id, path);
    index_from(0);
}

void Paths::index_from(std::size_t first) {
    ++revision_;
    const std::size_t end = segments_.size();
    for (; !trees_.empty() && trees_.back().end - trees_.back().first <= 2 * (end - first); trees_.pop_back())
        first = trees_.back().first;
    if (first == end) return;
    Tree& tree = trees_.emplace_back(Tree{first, end, {}});
    tree.nodes.resize(2 * std::bit_ceil((end - first + kLeafSegments - 1) / kLeafSegments));
    build(tree, 1, first, end);
}

void Paths::build(Tree& tree, std::size_t node, std::size_t first, std::size_t end) {
    Tree::Node& box = tree.nodes[node];
    box.bounds = segments_[first].bounds();
    for (std::size_t i = first; i < end; ++i) {
        box.bounds = box.bounds.joined(segments_[i].bounds());
        box.half_width_m = std::max(box.half_width_m, segments_[i].half_width_m);
    }
    if (end - first <= kLeafSegments) return;
    const bool wide = box.bounds.east_m - box.bounds.west_m > box.bounds.south_m - box.bounds.north_m;
    const std::size_t middle = (first + end) / 2;
    const auto place = [wide](const Segment& segment) {
        const Vec2 centre = segment.from + segment.along * 0.5;
        return std::tuple(wide ? centre.x : centre.y, segment.id, segment.number);
    };
    std::nth_element(&segments_[first], &segments_[middle], segments_.data() + end,
                     [&](const Segment& a, const Segment& b) { return place(a) < place(b); });
    build(tree, 2 * node, first, middle);
    build(tree, 2 * node + 1, middle, end);
}

/// For the least edge distance, in metres or in half widths.
struct Paths::Search {
    Vec2 place;
    bool by_width = false;
    double least = 0;
    const Segment* best = nullptr;
    Vec2 best_place;

    double score(double distance_m, double half_width_m) const {
        return by_width ? distance_m / half_width_m - 1 : distance_m - half_width_m;
    }
    /// With a micrometre to spare, so that rounding cannot hide a tie.
    bool may_beat(double distance2_m2, double half_width_m) const {
        const double reach_m = (by_width ? (least + 1) * half_width_m : least + half_width_m) + 1e-6;
        return reach_m >= 0 && distance2_m2 <= reach_m * reach_m;
    }
};

void Paths::descend(const Tree& tree, std::size_t node, std::size_t first, std::size_t end,
                    Search& search) const {
    if (end - first <= kLeafSegments) {
        for (std::size_t i = first; i < end; ++i) {
            const Segment& segment = segments_[i];
            const Vec2 off = search.place - segment.from - segment.along * segment.share(search.place);
            if (!search.may_beat(off.dot(off), segment.half_width_m)) continue;
            const double score = search.score(off.length(), segment.half_width_m);
            const bool earlier = search.best == nullptr || std::tie(segment.id, segment.number) <
                                                               std::tie(search.best->id, search.best->number);
            if (score > search.least || (score == search.least && !earlier)) continue;
            search.least = score;
            search.best = &segment;
            search.best_place = search.place;
        }
        return;
    }
    const std::array cuts{first, (first + end) / 2, end};
    const std::array away{distance2(tree.nodes[2 * node].bounds, search.place),
                          distance2(tree.nodes[2 * node + 1].bounds, search.place)};
    const std::size_t nearer = away[1] < away[0] ? 1 : 0;
    for (const std::size_t side : {nearer, 1 - nearer}) {
        if (search.may_beat(away[side], tree.nodes[2 * node + side].half_width_m))
            descend(tree, 2 * node + side, cuts[side], cuts[side + 1], search);
    }
}

std::optional<PathPoint> Paths::find(Vec2 place, double reach_m, bool by_width) const {
    Search search{place, by_width, reach_m};
    for (const Tree& tree : trees_) {
        const Tree::Node& root = tree.nodes[1];
        // On a cylinder: the turns of `place` that lie among these paths, and one to either side.
        const auto turn_at = [&](double x_m) { return std::floor((x_m - place.x) / period_m_); };
        const double first = period_m_ > 0 ? turn_at(root.bounds.west_m) : 0;
        const int more = period_m_ > 0 ? static_cast<int>(turn_at(root.bounds.east_m) - first) + 1 : 0;
        for (int turn = 0; turn <= more; ++turn) {
            search.place.x = place.x + (first + turn) * period_m_;
            if (search.may_beat(distance2(root.bounds, search.place), root.half_width_m))
                descend(tree, 1, tree.first, tree.end, search);
        }
    }
    if (search.best == nullptr) return std::nullopt;

    const Segment& segment = *search.best;
    const Path& path = paths_.at(segment.id);
    const Vec2 off = search.best_place - segment.from - segment.along * segment.share(search.best_place);
    PathPoint found{segment.id, path.kind, path.half_width_m, path.rut_depth_m};
    found.edge_m = off.length() - path.half_width_m;
    found.lateral_m = segment.lateral_m(search.best_place);
    found.centre_m = place - off;
    found.coverage = math::smoothstep(0.0, kFade * path.half_width_m, -found.edge_m);
    if (found.edge_m < 0) {
        const double from_rut = std::abs(found.lateral_m) / path.half_width_m - kRutOffset;
        found.rut_weight = found.coverage * math::exp(-math::square(from_rut / kRutWidth));
    }
    return found;
}

std::optional<PathPoint> Paths::surface_at(Vec2 place) const {
    const std::optional<PathPoint> found = find(place, 0, true);
    return found && found->edge_m < 0 ? found : std::nullopt;
}

std::optional<PathPoint> Paths::nearest_path(Vec2 place, double reach_m) const {
    return find(place, reach_m, false);
}

std::vector<Paths::Segment> Paths::segments_in(const Area& area) const {
    std::vector<Segment> found;
    const auto gather = [&](const auto& self, const Tree& tree, std::size_t node, std::size_t first,
                            std::size_t end, double shift_m) -> void {
        const Area moved = area.moved_east(-shift_m);
        if (!tree.nodes[node].bounds.grown(2 * tree.nodes[node].half_width_m).meets(moved)) return;
        if (end - first > kLeafSegments) {
            self(self, tree, 2 * node, first, (first + end) / 2, shift_m);
            self(self, tree, 2 * node + 1, (first + end) / 2, end, shift_m);
            return;
        }
        for (std::size_t i = first; i < end; ++i) {
            if (segments_[i].bounds().grown(2 * segments_[i].half_width_m).meets(moved))
                found.emplace_back(segments_[i]).from.x += shift_m;
        }
    };
    for (const Tree& tree : trees_) {
        const Area whole = tree.nodes[1].bounds.grown(2 * tree.nodes[1].half_width_m);
        const std::int64_t first = period_m_ > 0 ? floored((area.west_m - whole.east_m) / period_m_) : 0;
        const std::int64_t last = period_m_ > 0 ? floored((area.east_m - whole.west_m) / period_m_) : 0;
        for (std::int64_t turn = first; turn <= last; ++turn)
            gather(gather, tree, 1, tree.first, tree.end, static_cast<double>(turn) * period_m_);
    }
    std::ranges::sort(found, {}, [](const Segment& s) { return std::tie(s.id, s.number, s.from.x); });
    return found;
}

std::optional<double> Paths::narrowest_half_width_m(const Area& area) const {
    const std::vector<Segment> near = segments_in(area);
    if (near.empty()) return std::nullopt;
    return std::ranges::min_element(near, {}, &Segment::half_width_m)->half_width_m;
}

bool Paths::draw_mask(const PathMaskWindow& window, std::uint8_t* rgba) const {
    const Vec2 corner = window.north_west_m;
    const double texel_m = window.texel_m;
    const auto width = static_cast<std::size_t>(window.width);
    std::memset(rgba, 0, 4 * width * window.height);
    const std::vector<Segment> near = segments_in(
        {corner.x, corner.y, corner.x + window.width * texel_m, corner.y + window.height * texel_m});
    const auto texel_at = [&](double off_m, int count) {
        return static_cast<int>(std::clamp(std::ceil(off_m / texel_m), 0.0, 1.0 * count));
    };

    // Row by row: first which segment is nearest to each texel, in squared half widths, and then its shading.
    constexpr float kUnreached = 3.97F;
    struct Span {
        const Segment* segment;
        int first, end;
    };
    std::vector<float> least(width, kUnreached);
    std::vector<std::int32_t> nearest(width, -1);
    std::vector<const Segment*> band;
    std::vector<Span> spans;
    bool shows = false;
    for (int row = 0; row < window.height && !near.empty(); ++row) {
        constexpr int kBandRows = 32;
        const double y_m = corner.y + row * texel_m;
        const auto reaches = [&](const Segment& segment, int rows) {
            const Area box = segment.bounds().grown(2 * segment.half_width_m);
            return box.south_m >= y_m && box.north_m <= y_m + rows * texel_m;
        };
        if (row % kBandRows == 0) {
            band.clear();
            for (const Segment& segment : near) {
                if (reaches(segment, kBandRows)) band.push_back(&segment);
            }
        }
        spans.clear();
        for (const Segment* segment : band) {
            if (!reaches(*segment, 0)) continue;
            const double reach_m = 2 * segment->half_width_m;
            const auto x_at = [&](double at_y_m, double level) {
                const double t =
                    segment->along.y == 0 ? level : (at_y_m - segment->from.y) / segment->along.y;
                return segment->from.x + segment->along.x * std::clamp(t, 0.0, 1.0) - corner.x;
            };
            const double one_m = x_at(y_m - reach_m, 0);
            const double other_m = x_at(y_m + reach_m, 1);
            const Span span{segment, texel_at(std::min(one_m, other_m) - reach_m, window.width),
                            texel_at(std::max(one_m, other_m) + reach_m, window.width)};
            loops::plain(
                span.first, span.end,
                [=, own = *segment, per_half2 = 1 / math::square(segment->half_width_m),
                 number = static_cast<std::int32_t>(spans.size()), held2 = least.data(),
                 winner = nearest.data()](Index i) {
                    const Vec2 place = Vec2{corner.x + static_cast<int>(i) * texel_m, y_m} - own.from;
                    const double t = place.dot(own.along) * own.per_length2;
                    const Vec2 off = place - own.along * std::min(std::max(t, 0.0), 1.0);
                    const auto halves2 = static_cast<float>(off.dot(off) * per_half2);
                    winner[i] = pick(halves2 < held2[i], number, winner[i]);
                    held2[i] = lesser(halves2, held2[i]);
                });
            spans.push_back(span);
        }
        const Grain grain(y_m);
        for (std::int32_t number = 0; number < std::ssize(spans); ++number) {
            const Segment segment = *spans[number].segment;
            const Path& path = paths_.at(segment.id);
            const auto style = static_cast<std::uint8_t>(static_cast<long>(path.kind) << 6 |
                                                         std::lround(path.rut_depth_m * 250));
            const double per_reach = 0.5 / segment.half_width_m;
            for (int i = spans[number].first, end = spans[number].end; i < end; ++i) {
                if (nearest[i] != number) continue;
                const Vec2 place{corner.x + i * texel_m, y_m};
                const std::array texel{byte_of(1 - std::sqrt(least[i])), style,
                                       byte_of(segment.lateral_m(place) * per_reach), grain.at(place.x)};
                std::memcpy(rgba + 4 * (row * width + i), texel.data(), 4);
                least[i] = kUnreached;
                nearest[i] = -1;
                shows = true;
            }
        }
    }
    return shows;
}

void Paths::keep(Keeper& keeper) {
    std::vector<std::uint32_t> ids;
    std::vector<Path> paths;
    for (const auto& [id, path] : paths_) {
        ids.push_back(id);
        paths.push_back(path);
    }
    keeper(last_id_, ids, paths);
    if (!keeper.restoring()) return;
    keeper.require(ids.size() == paths.size());
    paths_.clear();
    for (std::size_t i = 0; i < ids.size(); ++i) {
        keeper.require(paths[i].fault() == nullptr && ids[i] > 0 && ids[i] <= last_id_);
        paths_[ids[i]] = std::move(paths[i]);
    }
    reindex();
}

std::vector<Vec2> rounded_line(std::vector<Vec2> points_m, int rounds) {
    for (int round = 0; round < rounds && points_m.size() > 2; ++round) {
        std::vector<Vec2> cut{points_m.front()};
        for (std::size_t i = 1; i + 1 < points_m.size(); ++i) {
            cut.push_back(points_m[i] + (points_m[i - 1] - points_m[i]) * 0.25);
            cut.push_back(points_m[i] + (points_m[i + 1] - points_m[i]) * 0.25);
        }
        cut.push_back(points_m.back());
        points_m = std::move(cut);
    }
    return points_m;
}

}  // namespace thalweg::scatter
