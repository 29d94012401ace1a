#include "environment/trails.hpp"

#include <utility>

#include "chunk/lattice.hpp"

namespace thalweg::environment {
namespace {

constexpr int kTile = Trails::kTile;
constexpr double kFarthestM = 1e7;

constexpr float kSandKgM3 = 1600;

/// An underside this far above the surface, or below the ground, still touches.
constexpr double kTouchAboveM = 0.08;
constexpr double kTouchBelowM = 1;
/// A longer move is a leap, and a sweep is pressed in pieces.
constexpr double kLongestSweepM = 16;
constexpr double kPieceM = 0.5;
constexpr std::size_t kMostContacts = 256;

/// Every tile has a turn in this much game time, and each update gives at least so many turns.
constexpr double kRoundS = 60;
constexpr std::size_t kLeastTurns = 6;
/// A change or a mark under this is none.
constexpr float kFaintM = 2e-4F;

void check(const Imprint& imprint) {
    const Point3 place = imprint.place_m;
    if (!(place.length() <= kFarthestM && std::abs(imprint.heading) <= 1e6))
        throw InputError("an imprint's place and heading must be numbers, within 1e7 m of the origin.");
    const auto sized = [](double size_m) { return size_m >= 0.001 && size_m <= Imprint::kLargestM; };
    if (!sized(imprint.length_m) || !sized(imprint.width_m) || imprint.shape > Imprint::Shape::box)
        throw InputError("an imprint must be an ellipse or a box, from 0.001 to 8 m long and wide.");
    if (!(imprint.load_n >= 0 && imprint.load_n <= 1e9))
        throw InputError("an imprint's load must be from 0 to 1e9 N.");
}

bool sound(const TrailSettings& settings) {
    return settings.side >= 64 && settings.side <= 4096 &&
           std::has_single_bit(static_cast<std::uint32_t>(settings.side)) && settings.texel_m >= 0.01 &&
           settings.texel_m <= 1;
}

const TrailSettings& checked(const TrailSettings& settings) {
    if (sound(settings)) return settings;
    throw InputError("trails need a side that is a power of two from 64 to 4096, and texels of 0.01 to 1 m.");
}

int tile_of(int texel) {
    return texel >> std::countr_zero(unsigned{kTile});
}
int within_tile(int x, int y) {
    return (y & (kTile - 1)) * kTile + (x & (kTile - 1));
}

/// A tile's plane with a ring of its neighbours' texels.
constexpr int kRinged = kTile + 2;
using Ringed = std::array<float, std::size_t{kRinged} * kRinged>;

/// For each texel, the sum over its eight neighbours of `flow(neighbour - own, distance in texels)`. Four
/// would leave steps along the grid.
template <class Flow>
void exchange(const Ringed& in, float* out, const Flow& flow) {
    constexpr float kRoot2 = std::numbers::sqrt2_v<float>;
    for (int y = 0; y < kTile; ++y) {
        const float* at = &in[(y + 1) * kRinged + 1];
        loops::plain(0, kTile, [&, row = out + std::ptrdiff_t{y} * kTile](Index x) {
            const auto with = [&](int off, float distance) { return flow(at[x + off] - at[x], distance); };
            row[x] = (with(-1, 1) + with(1, 1) + with(-kRinged, 1) + with(kRinged, 1)) +
                     0.25F * (with(-kRinged - 1, kRoot2) + with(-kRinged + 1, kRoot2) +
                              with(kRinged - 1, kRoot2) + with(kRinged + 1, kRoot2));
        });
    }
}

bool any_over(std::span<const float> values, float limit) {
    int over = 0;
    for (const float value : values) over |= static_cast<int>(std::abs(value) > limit);
    return over != 0;
}

}  // namespace

/// An imprint, swept straight from one place to another.
struct Trails::Stroke {
    const Imprint& imprint;
    Vec2 from_m, to_m;
    /// By its end, since it touched down.
    double travelled_m;
    Sinking sinking;
};

/// What is due to one tile, in each of a few passes.
struct Trails::Turn {
    std::uint32_t slot = 0;
    /// Diffusivity times time, in square texels: of the snow, or of sand.
    float drift = 0;
    bool in_snow = false;
    /// How much of the slumping that is possible.
    float slump = 0;
};

Trails::Trails(const TrailSettings& settings)
    : settings_(checked(settings)),
      tiles_across_(settings.side / kTile),
      west_(-tiles_across_ / 2),
      north_(west_),
      slots_(math::square<std::size_t>(tiles_across_)),
      revisions_(slots_.size()) {}

bool Trails::inside(int tile_x, int tile_y) const {
    return tile_x >= west_ && tile_x < west_ + tiles_across_ && tile_y >= north_ &&
           tile_y < north_ + tiles_across_;
}

std::size_t Trails::slot(int tile_x, int tile_y) const {
    const int last = tiles_across_ - 1;
    return static_cast<std::size_t>(tile_y & last) * tiles_across_ + (tile_x & last);
}

Trails::Tile* Trails::find(int tile_x, int tile_y) const {
    return inside(tile_x, tile_y) ? slots_[slot(tile_x, tile_y)].get() : nullptr;
}

std::array<float, 4> Trails::corner_snow_m(const Tile& tile, const TrailGround& ground) const {
    const auto at = [&](int east, int south) {
        const Vec2 corner = Vec2{1.0 * (tile.x + east), 1.0 * (tile.y + south)} * (kTile * settings_.texel_m);
        return std::max(0.0F, ground.snow_m(corner));
    };
    return {at(0, 0), at(1, 0), at(0, 1), at(1, 1)};
}

Trails::Tile& Trails::open(int tile_x, int tile_y, const TrailGround& ground) {
    std::unique_ptr<Tile>& tile = slots_[slot(tile_x, tile_y)];
    if (!tile) {
        tile = std::make_unique<Tile>(Tile{.x = tile_x, .y = tile_y, .aged_s = now_s_});
        tile->snow_m = corner_snow_m(*tile, ground);
        marked_.push_back(static_cast<std::uint32_t>(slot(tile_x, tile_y)));
    }
    return *tile;
}

void Trails::touch(const Tile& tile) {
    revisions_[slot(tile.x, tile.y)] = ++revision_;
}

void Trails::drop(std::uint32_t slot) {
    touch(*slots_[slot]);
    slots_[slot].reset();
}

void Trails::follow(Vec2 focus_m) {
    if (!(focus_m.length() <= kFarthestM)) return;
    const auto first = [&](double at_m) {
        return static_cast<int>(floored(at_m / (kTile * settings_.texel_m) + 0.5)) - tiles_across_ / 2;
    };
    if (first(focus_m.x) == west_ && first(focus_m.y) == north_) return;
    west_ = first(focus_m.x);
    north_ = first(focus_m.y);
    ++revision_;
    for (const std::uint32_t each : marked_) {
        if (!inside(slots_[each]->x, slots_[each]->y)) drop(each);
    }
    std::erase_if(marked_, [&](std::uint32_t each) { return !slots_[each]; });
}

void Trails::lift(std::uint32_t id) {
    std::erase_if(contacts_, [&](const Contact& contact) { return contact.id == id; });
}

bool Trails::press(const Imprint& imprint, const TrailGround& ground) {
    check(imprint);
    const Vec2 place = imprint.place_m.flat();
    const auto found =
        std::ranges::find_if(contacts_, [&](const Contact& contact) { return contact.id == imprint.id; });
    Contact last{imprint.id, place};
    if (found != contacts_.end() && (place - found->place_m).length() <= kLongestSweepM) last = *found;
    lift(imprint.id);

    const Underfoot under = ground.underfoot(place);
    const float snow_m = ground.snow_m(place);
    const double above_m = imprint.place_m.z - under.height_m;
    if (!(above_m <= snow_m + kTouchAboveM && above_m >= -kTouchBelowM)) return false;

    const Vec2 move_m = place - last.place_m;
    const int pieces = 1 + static_cast<int>(move_m.length() / kPieceM);
    for (int piece = 1; piece <= pieces; ++piece) {
        const double share = 1.0 * piece / pieces;
        const Vec2 to_m = last.place_m + move_m * share;
        stamp({imprint, to_m - move_m * (1.0 / pieces), to_m, last.travelled_m + share * move_m.length(),
               piece == pieces ? sinking_of(imprint, under, snow_m)
                               : sinking_of(imprint, ground.underfoot(to_m), ground.snow_m(to_m))},
              ground);
    }
    if (contacts_.size() == kMostContacts) contacts_.erase(contacts_.begin());
    contacts_.push_back({imprint.id, place, last.travelled_m + move_m.length()});
    return true;
}

void Trails::stamp(const Stroke& stroke, const TrailGround& ground) {
    const Imprint& imprint = stroke.imprint;
    const Sinking& sinking = stroke.sinking;
    const float depth_m = sinking.snow_m + sinking.ground_m;
    if (depth_m < kFaintM) return;

    // In texels from the stroke's start, along and across the imprint. Half a texel is the least that shows.
    const double texel_m = settings_.texel_m;
    const Vec2 ahead = Vec2::heading(imprint.heading);
    const auto own = [&](Vec2 off) { return Vec2{off.dot(ahead), off.dot(ahead.right())}; };
    const Vec2 start = stroke.from_m * (1 / texel_m);
    const Vec2 move = (stroke.to_m - stroke.from_m) * (1 / texel_m);
    const Vec2 sweep = own(move);
    const Vec2 half{std::max(0.5 * imprint.length_m / texel_m, 0.5),
                    std::max(0.5 * imprint.width_m / texel_m, 0.5)};
    const Vec2 per_half{1 / half.x, 1 / half.y};
    const auto scaled = [&](Vec2 off) { return Vec2{off.x * per_half.x, off.y * per_half.y}; };
    const bool box = imprint.shape == Imprint::Shape::box;
    const auto half_extent = [&](Vec2 way) {
        return box ? std::abs(way.x * half.x) + std::abs(way.y * half.y)
                   : math::hypot(way.x * half.x, way.y * half.y);
    };
    const Vec2 towards = scaled(scaled(sweep)) * (1 / std::max(scaled(sweep).dot(scaled(sweep)), 1e-12));
    const Vec2 side = sweep.unit().right();
    const double half_track = half_extent(side);
    const auto outside = [&](Vec2 off) {
        if (box) {
            // The hull of the box at both ends is bounded by its own sides and by those of its track.
            const Vec2 mid = off - sweep * 0.5;
            const Vec2 past{std::abs(mid.x) - half.x - 0.5 * std::abs(sweep.x),
                            std::abs(mid.y) - half.y - 0.5 * std::abs(sweep.y)};
            const double edge = past.x > 0 && past.y > 0 ? past.length() : std::max(past.x, past.y);
            return half_track > 0 ? std::max(edge, std::abs(mid.dot(side)) - half_track) : edge;
        }
        const Vec2 round = scaled(off - sweep * std::clamp(off.dot(towards), 0.0, 1.0));
        const double radius = round.length();
        return radius < 1e-6 ? -std::min(half.x, half.y) : (radius - 1) * radius / scaled(round).length();
    };

    // The rim is a ridge just outside the mark, as high as holds its share of the whole track's volume.
    const double rim_width = std::max(3.0, std::min(half.x, half.y));
    const auto ridge = [&](double out) { return math::bump(2 * out / rim_width - 1); };
    const double rim_section = 8.0 / 15 * rim_width;
    const double travelled = stroke.travelled_m / texel_m;
    const double perimeter = box ? 4 * (half.x + half.y) : math::kPi * std::sqrt(2 * half.dot(half));
    const double pressed = half.x * half.y * (box ? 4 : math::kPi) + travelled * 2 * half_track;
    const double ring = (perimeter + math::kPi * (1 + rim_width) + 2 * travelled) * rim_section;
    const auto rim = static_cast<float>(sinking.rim_share * pressed / ring);

    const auto span = [&](double from, double by, Vec2 axis, int first, int end) {
        const double reach = half_extent(own(axis)) + rim_width + 1;
        const auto held = [&](double at) { return static_cast<int>(std::clamp<double>(at, first, end)); };
        return std::pair(held(std::ceil(from + std::min(by, 0.0) - reach)),
                         held(std::ceil(from + std::max(by, 0.0) + reach)));
    };
    const SampleWindow all = window();
    const auto [west, east] = span(start.x, move.x, {1, 0}, all.x, all.end_x());
    const auto [north, south] = span(start.y, move.y, {0, 1}, all.y, all.end_y());
    Tile* tile = nullptr;
    for (int y = north; y < south; ++y) {
        for (int x = west; x < east; ++x) {
            const Vec2 off = own(Vec2{1.0 * x, 1.0 * y} - start);
            const double out = outside(off) - 0.5;
            if (out >= rim_width) continue;
            if (tile == nullptr || tile->x != tile_of(x) || tile->y != tile_of(y)) {
                tile = &open(tile_of(x), tile_of(y), ground);
                // Snow that fell before this press must not fill it afterwards.
                if (tile->aged_s < now_s_) {
                    follow_snow(*tile, ground);
                    tile->aged_s = now_s_;
                }
                if (sinking.ground_m > 0 && sinking.repose > 0) tile->repose = sinking.repose;
            }
            // The rim ahead of a moving imprint must not leave a ridge at the very edge of its track.
            const double beside = std::abs(off.dot(side)) - half_track - 0.5;
            const double crest = beside > -0.5 ? std::min(beside, 0.5 * rim_width) : 0.5 * rim_width;
            const auto share =
                static_cast<float>(out < 0 ? std::min(-out, 1.0) : -rim * std::min(ridge(out), ridge(crest)));
            // Towards a target, so that passes do not add up. A rim never rises in a rut.
            const auto mark = [&](float& held_m, float target_m) {
                const float before_m = held_m;
                if (share > 0) held_m = std::max(held_m, target_m);
                if (share < 0 && held_m < kFaintM) held_m = std::min(held_m, target_m);
                if (held_m != before_m) touch(*tile);
            };
            mark(tile->depth_m[within_tile(x, y)], share * depth_m);
            if (sinking.ground_m > 0) mark(tile->ground_m[within_tile(x, y)], share * sinking.ground_m);
        }
    }
}

void Trails::follow_snow(Tile& tile, const TrailGround& ground) {
    const std::array<float, 4> now_m = corner_snow_m(tile, ground);
    // Small changes are left to add up, until the last of the snow goes.
    bool due = false;
    std::array<float, 4> gained_m{};
    for (std::size_t k = 0; k < now_m.size(); ++k) {
        const float change_m = now_m[k] - tile.snow_m[k];
        due = due || std::abs(change_m) >= kFaintM || (now_m[k] == 0 && change_m != 0);
        gained_m[k] = std::max(change_m, 0.0F);
    }
    if (!due) return;
    tile.snow_m = now_m;
    for (int y = 0; y < kTile; ++y) {
        const auto across = [v = static_cast<float>(y) / kTile](const std::array<float, 4>& corners) {
            const float west = math::lerp(corners[0], corners[2], v);
            const float step = (math::lerp(corners[1], corners[3], v) - west) / kTile;
            return [=](Index x) { return west + step * static_cast<float>(static_cast<int>(x)); };
        };
        loops::plain(
            0, kTile,
            [gain_m = across(gained_m), left_m = across(now_m), depth_m = &tile.depth_m[within_tile(0, y)],
             ground_m = &tile.ground_m[within_tile(0, y)]](Index x) {
                const float filled_m = depth_m[x] - held(depth_m[x], -gain_m(x), gain_m(x));
                depth_m[x] = held(filled_m, ground_m[x] - left_m(x), ground_m[x] + left_m(x));
            });
    }
    touch(tile);
}

void Trails::spread(const Turn& turn, const TrailGround& ground) {
    Tile& tile = *slots_[turn.slot];
    const auto ringed = [&](Plane Tile::*plane) {
        Ringed all{};
        for (int near = 0; near < 9; ++near) {
            const int east = near % 3 - 1;
            const int south = near / 3 - 1;
            const Tile* other = find(tile.x + east, tile.y + south);
            if (other == nullptr) continue;
            const int x = std::max(east * kTile, -1);
            for (int y = std::max(south * kTile, -1); y < std::min((south + 1) * kTile, kTile + 1); ++y)
                std::copy_n(&(other->*plane)[within_tile(x, y)], east == 0 ? kTile : 1,
                            &all[(y + 1) * kRinged + x + 1]);
        }
        return all;
    };
    Plane change_m;
    const auto apply = [&](bool to_ground) {
        loops::plain(0, std::ssize(change_m), [&, share = to_ground ? 1.0F : 0.0F](Index i) {
            tile.depth_m[i] += change_m[i];
            tile.ground_m[i] += share * change_m[i];
        });
        touch(tile);
    };

    if (turn.drift > 0) {
        // The stencil takes only so much in one pass. The rest fades the marks as it would a footprint's.
        constexpr float kMostDrift = 0.15F;
        constexpr float kFadePerDrift = 0.5F;
        const Plane& plane = turn.in_snow ? tile.depth_m : tile.ground_m;
        const float rate = std::min(turn.drift, kMostDrift) / 1.5F;
        const auto fade =
            static_cast<float>(1 - math::exp(-kFadePerDrift * std::max(turn.drift - kMostDrift, 0.0F)));
        exchange(ringed(turn.in_snow ? &Tile::depth_m : &Tile::ground_m), change_m.data(),
                 [rate](float rise_m, float /*distance*/) { return rate * rise_m; });
        loops::plain(0, std::ssize(change_m),
                     [&](Index i) { change_m[i] -= fade * (plane[i] + change_m[i]); });
        if (turn.in_snow) {
            // Snow cannot hide more of a mark in the ground than its own depth.
            loops::plain(0, std::ssize(change_m), [&, most_m = std::ranges::max(tile.snow_m)](Index i) {
                const float bare_m = tile.ground_m[i] - plane[i];
                change_m[i] = held(change_m[i], bare_m - most_m, bare_m + most_m);
            });
        }
        apply(!turn.in_snow);
    }
    if (tile.repose > 0 && turn.slump > 0) {
        // After Sumner et al. (1999): what stands above the angle of repose slides to lower neighbours.
        const float step_m = tile.repose * static_cast<float>(settings_.texel_m);
        exchange(ringed(&Tile::ground_m), change_m.data(),
                 [step_m, rate = 0.16F * turn.slump](float rise_m, float distance) {
                     return rate * (rise_m - held(rise_m, -step_m * distance, step_m * distance));
                 });
        apply(true);
        if (!any_over(change_m, 0.25F * kFaintM * turn.slump)) tile.repose = 0;
    }

    // A mark that has crept to the tile's edge goes on into the next.
    for (const auto& [east, south] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
        if (!inside(tile.x + east, tile.y + south) || find(tile.x + east, tile.y + south) != nullptr)
            continue;
        float most_m = 0;
        for (int k = 0; k < kTile; ++k) {
            const int at =
                within_tile(east == 0 ? k : (east < 0 ? 0 : -1), south == 0 ? k : (south < 0 ? 0 : -1));
            most_m = std::max(most_m, std::abs(tile.depth_m[at]));
        }
        if (most_m > 5 * kFaintM) open(tile.x + east, tile.y + south, ground).repose = tile.repose;
    }
}

void Trails::advance(double game_s, const TrailGround& ground) {
    if (!(game_s > 0 && std::isfinite(game_s))) return;
    now_s_ += game_s;
    const double share = std::min(game_s / kRoundS, 1.0);
    const auto owed = static_cast<std::size_t>(std::ceil(share * static_cast<double>(marked_.size())));
    const std::size_t count = std::min(std::max(owed, kLeastTurns), marked_.size());
    const int passes = game_s >= kRoundS ? 12 : 1;

    // Blown grains settle in a hollow and leave a ridge, which is diffusion. This is about one hop.
    constexpr double kHopM = 0.1;
    constexpr double kDriftKgM3 = 200;
    constexpr double kSlumpS = 0.25;
    std::vector<Turn> turns;
    for (std::size_t k = 0; k < count; ++k) {
        Tile& tile = *slots_[marked_[k]];
        follow_snow(tile, ground);
        const double pass_s = (now_s_ - std::exchange(tile.aged_s, now_s_)) / passes;
        const Blown blown = ground.blown(Vec2{tile.x + 0.5, tile.y + 0.5} * (kTile * settings_.texel_m));
        const bool in_snow = std::ranges::max(tile.snow_m) > 0.01F;
        const double m2_s = kHopM * (in_snow ? blown.snow / kDriftKgM3 : blown.sand / kSandKgM3);
        const double drift = m2_s > 0 ? std::min(m2_s * pass_s / math::square(settings_.texel_m), 1e3) : 0;
        turns.push_back({marked_[k], static_cast<float>(drift), in_snow,
                         static_cast<float>(std::min(pass_s / kSlumpS, 1.0))});
    }
    for (int pass = 0; pass < passes; ++pass) {
        for (const Turn& turn : turns) {
            if (turn.drift > 0 || slots_[turn.slot]->repose > 0) spread(turn, ground);
        }
    }
    for (const Turn& turn : turns) {
        const Tile& tile = *slots_[turn.slot];
        if (!any_over(tile.depth_m, kFaintM) && !any_over(tile.ground_m, kFaintM)) drop(turn.slot);
    }
    // NOLINTNEXTLINE(modernize-use-ranges): libc++ 13 has no ranges::rotate.
    std::rotate(marked_.begin(), marked_.begin() + static_cast<std::ptrdiff_t>(count), marked_.end());
    std::erase_if(marked_, [&](std::uint32_t each) { return !slots_[each]; });
}

std::optional<float> Trails::depth_m(Vec2 place) const {
    const Vec2 at = place * (1 / settings_.texel_m);
    const SampleWindow all = window();
    if (!(at.x >= all.x && at.x < all.end_x() && at.y >= all.y && at.y < all.end_y())) return std::nullopt;
    const auto x = static_cast<int>(floored(at.x));
    const auto y = static_cast<int>(floored(at.y));
    const auto texel = [&](int i, int j) {
        const Tile* tile = find(tile_of(i), tile_of(j));
        return tile != nullptr ? tile->depth_m[within_tile(i, j)] : 0.0F;
    };
    const auto u = static_cast<float>(at.x - x);
    return math::lerp(math::lerp(texel(x, y), texel(x + 1, y), u),
                      math::lerp(texel(x, y + 1), texel(x + 1, y + 1), u), static_cast<float>(at.y - y));
}

std::vector<SampleWindow> Trails::changed_since(std::uint64_t revision) const {
    std::vector<SampleWindow> changed;
    for (int y = north_; y < north_ + tiles_across_; ++y) {
        for (int x = west_; x < west_ + tiles_across_; ++x) {
            if (revisions_[slot(x, y)] > revision) changed.push_back({x * kTile, y * kTile, kTile, kTile});
        }
    }
    return changed;
}

void Trails::read(const SampleWindow& texels, float* out, std::size_t stride) const {
    for (int y = texels.y; y < texels.end_y(); ++y, out += stride) {
        for (int x = texels.x, run = 0; x < texels.end_x(); x += run) {
            run = std::min(kTile - (x & (kTile - 1)), texels.end_x() - x);
            if (const Tile* tile = find(tile_of(x), tile_of(y))) {
                std::copy_n(&tile->depth_m[within_tile(x, y)], run, out + (x - texels.x));
            } else {
                std::fill_n(out + (x - texels.x), run, 0.0F);
            }
        }
    }
}

void Trails::keep(Keeper& keeper) {
    TrailSettings settings = settings_;
    keeper(settings.side, settings.texel_m);
    keeper.require(sound(settings));
    if (keeper.restoring()) *this = Trails(settings);
    keeper(west_, north_, now_s_, contacts_, marked_);
    const auto near = [](std::int32_t tile) { return tile > -(1 << 25) && tile < (1 << 25); };
    keeper.require(near(west_) && near(north_) && contacts_.size() <= kMostContacts);
    for (const std::uint32_t each : marked_) {
        keeper.require(each < slots_.size() && !slots_[each]);
        if (keeper.restoring()) slots_[each] = std::make_unique<Tile>();
        Tile& tile = *slots_[each];
        keeper(tile.x, tile.y, tile.depth_m, tile.ground_m, tile.aged_s, tile.snow_m, tile.repose);
        keeper.require(inside(tile.x, tile.y) && slot(tile.x, tile.y) == each && tile.aged_s <= now_s_);
        if (keeper.restoring()) touch(tile);
    }
}

}  // namespace thalweg::environment
