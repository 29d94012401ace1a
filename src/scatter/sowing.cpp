#include "scatter/sowing.hpp"

#include "chunk/context.hpp"

namespace thalweg::scatter {

Plot::Plot(const Footing& footing, const Paths* paths, const Chunk& chunk)
    : settings_(footing.settings()),
      paths_(paths),
      chunk_(chunk),
      corner_m_{1.0 * kChunkSide * chunk.x, 1.0 * kChunkSide * chunk.y} {
    constexpr double kWidestRadiusM = 4;
    const Area own{corner_m_.x, corner_m_.y, corner_m_.x + kChunkSide, corner_m_.y + kChunkSide};
    if (paths != nullptr && !paths->narrowest_half_width_m(own.grown(kWidestRadiusM))) paths_ = nullptr;
}

float Plot::height_m(float x, float y) const {
    const auto i = static_cast<int>(x);
    const auto j = static_cast<int>(y);
    const auto along = [&](int row) {
        return math::lerp(chunk_.height_m(i, row), chunk_.height_m(i + 1, row), x - static_cast<float>(i));
    };
    return math::lerp(along(j), along(j + 1), y - static_cast<float>(j));
}

std::array<float, 2> Plot::rise(float x, float y) const {
    const int i = nearest(x);
    const int j = nearest(y);
    return {0.5F * (chunk_.height_m(i + 1, j) - chunk_.height_m(i - 1, j)),
            0.5F * (chunk_.height_m(i, j + 1) - chunk_.height_m(i, j - 1))};
}

bool Plot::clear(Vec2 place, double radius_m) const {
    const Frame& base = settings_.base;
    if (place.x >= base.extent_x_m() || place.y >= base.extent_y_m()) return false;
    if (const std::optional<SpawnPad>& pad = settings_.spawn_pad) {
        Vec2 off = place - Vec2{pad->x_m, pad->y_m};
        if (base.wraps) off.x = std::min(std::abs(off.x), base.period_m() - std::abs(off.x));
        if (off.dot(off) < math::square(pad->radius_m + radius_m)) return false;
    }
    return paths_ == nullptr || !paths_->nearest_path(place, radius_m);
}

void for_chunks(const Footing& footing, const Area& area,
                const std::function<void(const Chunk&, double)>& visit) {
    const Frame& base = footing.settings().base;
    const auto at_sea = [&](int x, int y) {
        constexpr int kOffshoreM = 160;
        const Vec2 middle{(x + 0.5) * kChunkSide, (y + 0.5) * kChunkSide};
        return footing.site(middle).sea < -kOffshoreM * Site::kSeaSteps;
    };
    const auto first_at = [](double at_m, double extent_m) {
        return static_cast<int>(std::clamp(at_m, 0.0, extent_m) / kChunkSide);
    };
    const auto end_at = [](double at_m, double extent_m) {
        return static_cast<int>(std::ceil(std::clamp(at_m, 0.0, extent_m) / kChunkSide));
    };
    const double period_m = chunk_period_m(base);
    const auto turn_at = [&](double x_m) { return period_m > 0 ? floored(x_m / period_m) : 0; };
    std::unique_ptr<Chunk> chunk;
    for (int y = first_at(area.north_m, base.extent_y_m()); y < end_at(area.south_m, base.extent_y_m());
         ++y) {
        for (std::int64_t turn = turn_at(area.west_m); turn <= turn_at(area.east_m); ++turn) {
            const double shift_m = static_cast<double>(turn) * period_m;
            const int end = end_at(area.east_m - shift_m, base.extent_x_m());
            for (int x = first_at(area.west_m - shift_m, base.extent_x_m()); x < end; ++x) {
                if (at_sea(x, y)) continue;
                if (!chunk) chunk = std::make_unique<Chunk>();
                footing.chunk(x, y, *chunk);
                visit(*chunk, shift_m);
            }
        }
    }
}

}  // namespace thalweg::scatter
