#pragma once

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "paint/planet.hpp"

namespace thalweg::test {

constexpr std::uint8_t kSea = 0;
constexpr std::uint8_t kFirst = 1;
constexpr std::uint8_t kSecond = 2;

/// A sea, and then `land`.
inline PlanetSettings planet_of(const Frame& frame, std::vector<LegendClass> land = {{}, {}}) {
    PlanetSettings settings{.frame = frame, .seed = Seed(5)};
    land.insert(land.begin(), {.name = "sea", .sea = true});
    settings.legend.classes = std::move(land);
    settings.params.cell_m = frame.cell_m;
    settings.fluvial.grade = 0;
    settings.fluvial.hillslope_area_m2 = 0;
    return settings;
}

template <class Paint>
Grid<std::uint8_t> paint(int width, int height, const Paint& class_at) {
    return make_grid({}, Frame{width, height}, [&](int x, int y) -> std::uint8_t { return class_at(x, y); });
}

inline double from(int x, int y, double centre_x, double centre_y) {
    return math::hypot(x - centre_x, y - centre_y);
}

}  // namespace thalweg::test
