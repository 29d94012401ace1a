#pragma once

#include "core/math.hpp"
#include "support/scene.hpp"

namespace thalweg::test {

/// Strips of 50 columns, west to east: a sea, half of it at its depth; hills of 20° whose southern 60 % is a
/// plain of 2°; and level ice, whose last ten columns have drowned.
struct PaintedScene : Scene {
    Legend legend{{{.name = "sea", .colour = rgb(0x3366aa), .sea = true, .depth_m = 200},
                   {.name = "<b>hills", .colour = rgb(0x448844), .pictured = Pictured{180, 21}},
                   {.name = "ice", .colour = rgb(0xffffff), .snow = true},
                   {.name = "unused", .colour = rgb(0x884488)}}};
    Grid<std::uint8_t> classes =
        make_grid({}, frame, [](int x, int) { return static_cast<std::uint8_t>(x / 50); });
    Mask raised = make_grid({}, frame, [](int x, int y) -> std::uint8_t { return x >= 100 || y < 80; });

    PaintedScene()
        : Scene({150, 200, 10.0}, [](int x, int y) {
              if (x < 50) return x < 25 ? -190.0 : -100.0;
              if (x >= 100) return x < 140 ? 40.0 : -1.0;
              return 1.0 + 10.0 * (x - 50) * math::tan(math::radians(y < 80 ? 20.0 : 2.0));
          }) {}

    Ground painted() const {
        Ground view = ground();
        view.painted.emplace(PaintedClasses{legend, classes, raised});
        return view;
    }
};

}  // namespace thalweg::test
