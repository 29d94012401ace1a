#include "environment/shelter.hpp"

#include "core/next_id.hpp"

namespace thalweg::environment {
namespace {

constexpr double kSquareM = 32;
constexpr double kWorldM = 1e9;

int square_of(double metres) {
    return static_cast<int>(std::floor(std::clamp(metres, -2 * kWorldM, 2 * kWorldM) / kSquareM));
}

std::uint64_t key_of(int x, int y) {
    return std::uint64_t{static_cast<std::uint32_t>(x)} << 32U | static_cast<std::uint32_t>(y);
}

bool possible(const Blocker& blocker) {
    const Point3 half = blocker.half_size_m;
    return blocker.centre.length() < kWorldM && std::abs(blocker.heading) < 1e6 && blocker.cover >= 0 &&
           blocker.cover <= 1 && half.x > 0 && half.y > 0 && half.z >= 0 && half.x <= 1000 &&
           half.y <= 1000 && half.z <= 1000;
}

/// Half of what it spans, east and south.
Vec2 extent_m(const Blocker& blocker, Vec2 axis) {
    const Point3 half = blocker.half_size_m;
    return {std::abs(axis.x) * half.x + std::abs(axis.y) * half.y,
            std::abs(axis.y) * half.x + std::abs(axis.x) * half.y};
}

template <class Visit>
void for_squares_in_reach(const Blocker& blocker, Vec2 axis, const Visit& visit) {
    const Vec2 reach = extent_m(blocker, axis) + Vec2{Shelter::kReachM, Shelter::kReachM};
    const Point3 centre = blocker.centre;
    for (int y = square_of(centre.y - reach.y); y <= square_of(centre.y + reach.y); ++y) {
        for (int x = square_of(centre.x - reach.x); x <= square_of(centre.x + reach.x); ++x)
            visit(key_of(x, y));
    }
}

/// Narrows [low, high] to where `start` + t `step` is within `half` of 0, and gives whether any is left.
bool clip(double start, double step, double half, double& low, double& high) {
    const double at_low = start + low * step;
    const double at_high = start + high * step;
    if (std::min(at_low, at_high) > half || std::max(at_low, at_high) < -half) return false;
    if (std::abs(at_low) > half) low = (std::copysign(half, at_low) - start) / step;
    if (std::abs(at_high) > half) high = (std::copysign(half, at_high) - start) / step;
    return true;
}

}  // namespace

Vec2 fall_slant(const sky::Conditions& weather, double height_m) {
    // Drops fall at 4 m/s in drizzle and 9 in a storm, and flakes at 1.
    const double rain_m_s = 4 + 5 * std::sqrt(std::clamp(weather.precipitation_mm_h / 25, 0.0, 1.0));
    const double snow = weather.snow_fraction(weather.temperature_at(height_m));
    return weather.wind_m_s * (1 / math::lerp(rain_m_s, 1.0, snow));
}

std::uint32_t Shelter::add(const Blocker& blocker) {
    if (!possible(blocker)) {
        throw InputError(
            "a blocker needs a finite place and heading, half sizes above 0 and up to 1000 m, and a cover "
            "from 0 "
            "to 1.");
    }
    index(placed_.emplace_back(Placed{next_id(last_id_), blocker}));
    ++revision_;
    return last_id_;
}

void Shelter::index(Placed& placed) {
    placed.axis = Vec2::heading(placed.blocker.heading);
    for_squares_in_reach(placed.blocker, placed.axis,
                         [&](std::uint64_t key) { near_[key].push_back(placed); });
}

bool Shelter::remove(std::uint32_t id) {
    const auto found = std::ranges::lower_bound(placed_, id, {}, &Placed::id);
    if (found == placed_.end() || found->id != id) return false;
    for_squares_in_reach(found->blocker, found->axis, [&](std::uint64_t key) {
        std::erase_if(near_[key], [&](const Placed& placed) { return placed.id == id; });
        if (near_[key].empty()) near_.erase(key);
    });
    placed_.erase(found);
    ++revision_;
    return true;
}

// The path of a drop is followed back through the boxes themselves. A height map knows no undersides, so with
// one the dry patch would stretch downwind rather than move.
float Shelter::exposure(Point3 point, Vec2 slant) const {
    if (near_.empty() || !std::isfinite(point.x + point.y)) return 1;
    const auto found = near_.find(key_of(square_of(point.x), square_of(point.y)));
    if (found == near_.end()) return 1;
    constexpr double kClearanceM = 0.01;
    const double highest_m = kReachM / std::max(slant.length(), 1e-9);
    double share = 1;
    for (const auto& [id, blocker, axis] : found->second) {
        const Point3 from = point - blocker.centre;
        const Point3 half = blocker.half_size_m;
        double low = std::max(-half.z - from.z, kClearanceM);
        double high = std::min(half.z - from.z, highest_m);
        if (low <= high && clip(from.flat().dot(axis), -slant.dot(axis), half.x, low, high) &&
            clip(from.flat().dot(axis.right()), -slant.dot(axis.right()), half.y, low, high))
            share *= 1 - blocker.cover;
    }
    return static_cast<float>(share);
}

bool Shelter::inside(Point3 point) const {
    if (near_.empty() || !std::isfinite(point.x + point.y)) return false;
    const auto found = near_.find(key_of(square_of(point.x), square_of(point.y)));
    return found != near_.end() && std::ranges::any_of(found->second, [&](const Placed& placed) {
               const Point3 from = point - placed.blocker.centre;
               const Point3 half = placed.blocker.half_size_m;
               return std::abs(from.z) <= half.z && std::abs(from.flat().dot(placed.axis)) <= half.x &&
                      std::abs(from.flat().dot(placed.axis.right())) <= half.y && placed.blocker.cover == 1;
           });
}

bool Shelter::may_cover(Vec2 north_west, Vec2 south_east) const {
    if (near_.empty()) return false;
    for (int y = square_of(north_west.y); y <= square_of(south_east.y); ++y) {
        for (int x = square_of(north_west.x); x <= square_of(south_east.x); ++x) {
            if (near_.contains(key_of(x, y))) return true;
        }
    }
    return false;
}

void Shelter::read_tops(Vec2 first, int width, std::span<float> out_m) const {
    std::ranges::fill(out_m, kOpenSky);
    if (width <= 0 || !std::isfinite(first.x + first.y)) return;
    const auto height = static_cast<int>(out_m.size() / static_cast<std::size_t>(width));
    const auto cell = [](double metres, int count) {
        return static_cast<int>(std::clamp(std::ceil(metres / kCellM), 0.0, 1.0 * count));
    };
    for (const auto& [id, blocker, axis] : placed_) {
        const Vec2 centre = blocker.centre.flat() - first;
        const Vec2 reach = extent_m(blocker, axis) + Vec2{kCellM, kCellM};
        const auto top_m = static_cast<float>(blocker.centre.z + blocker.half_size_m.z);
        for (int j = cell(centre.y - reach.y, height); j < cell(centre.y + reach.y, height); ++j) {
            for (int i = cell(centre.x - reach.x, width); i < cell(centre.x + reach.x, width); ++i) {
                const Vec2 from = Vec2{i * kCellM, j * kCellM} - centre;
                float& highest_m = out_m[static_cast<std::size_t>(j) * width + i];
                if (std::abs(from.dot(axis)) <= blocker.half_size_m.x &&
                    std::abs(from.dot(axis.right())) <= blocker.half_size_m.y)
                    highest_m = std::max(highest_m, top_m);
            }
        }
    }
}

void Shelter::keep(Keeper& keeper) {
    keeper(placed_, last_id_, revision_);
    if (!keeper.restoring()) return;
    near_.clear();
    std::uint32_t before = 0;
    for (Placed& placed : placed_) {
        keeper.require(possible(placed.blocker) && placed.id > before && placed.id <= last_id_);
        before = placed.id;
        index(placed);
    }
}

}  // namespace thalweg::environment
