// Small finished worlds, and their pictures.
#pragma once

#include <fmt/core.h>
#include <png.h>

#include "cli/program.hpp"

namespace thalweg::test {

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint16_t> samples;

    int at(int x, int y) const { return samples[static_cast<std::size_t>(y) * width + x]; }
};

class Maps : public Program {
protected:
    /// 1 km at 4 m, so that every pass has something to do.
    void generate(const std::string& flags = "") const {
        run("thalweg generate --set vertices_per_side=261 --set quad_cm=400 --set spawn_pad_m=20 "
            "--set pipeline.water.least_river_km2=0.01 " +
            flags);
    }

    Picture picture(const std::string& name) const {
        const std::string file = here.read(name);
        png_image image{.version = PNG_IMAGE_VERSION};
        if (!png_image_begin_read_from_memory(&image, file.data(), file.size()))
            throw std::runtime_error(name);
        std::vector<std::uint16_t> samples(static_cast<std::size_t>(image.width) * image.height);
        std::vector<std::uint8_t> bytes(samples.size());
        const bool wide = image.format == PNG_FORMAT_LINEAR_Y;
        if (!wide) image.format = PNG_FORMAT_GRAY;  // Colours would not fit.
        EXPECT_TRUE(png_image_finish_read(
            &image, nullptr, wide ? static_cast<void*>(samples.data()) : bytes.data(), 0, nullptr))
            << name;
        if (!wide) std::ranges::copy(bytes, samples.begin());
        return {static_cast<int>(image.width), static_cast<int>(image.height), samples};
    }

    /// Compares each map of a tile with the world's, and its shade with that of the one tile in `one/`.
    void expect_tile(const std::string& folder, int cells, int tile_x, int tile_y) const {
        const Json maps = json_at(here.read(folder + "/tiles.json"), "maps");
        ASSERT_GE(maps.items.size(), 13U);
        const int seam_columns = json_at(here.read(folder + "/tiles.json"), "wraps").boolean ? 1 : 0;
        for (const Json& map : maps.items) {
            const std::string name = fmt::format("{}/{}_x{}_y{}.png", folder, map.text, tile_x, tile_y);
            const Picture whole =
                picture(map.text == "shade"              ? "one/shade_x0_y0.png"
                        : map.text.starts_with("layer_") ? "world/layers/" + map.text.substr(6) + ".png"
                                                         : "world/" + map.text + ".png");
            const Picture tile = picture(name);
            ASSERT_EQ(tile.width, std::min(cells + 1, whole.width + (map.text == "shade" ? 0 : seam_columns) -
                                                          tile_x * cells))
                << name;
            ASSERT_EQ(tile.height, std::min(cells + 1, whole.height - tile_y * cells)) << name;
            int wrong = 0;
            for (int y = 0; y < tile.height; ++y) {
                for (int x = 0; x < tile.width; ++x)
                    wrong +=
                        tile.at(x, y) != whole.at((tile_x * cells + x) % whole.width, tile_y * cells + y);
            }
            EXPECT_EQ(wrong, 0) << name;
        }
    }

    /// A picture of 120 x 60 pixels, each `rgba(x, y)`.
    template <class Rgba>
    void draw(const std::string& name, const Rgba& rgba) const {
        std::vector<std::uint8_t> bytes;
        bytes.reserve(std::size_t{120} * 60 * 4);
        for (int i = 0; i < 120 * 60 * 4; ++i)
            bytes.push_back(static_cast<std::uint8_t>(rgba(i / 4 % 120, i / 480) >> (24 - i % 4 * 8)));
        png_image image{.version = PNG_IMAGE_VERSION, .width = 120, .height = 60, .format = PNG_FORMAT_RGBA};
        ASSERT_TRUE(
            png_image_write_to_file(&image, (here.path() / name).c_str(), 0, bytes.data(), 0, nullptr));
    }

    /// 2.4 km round, on 750 final columns to 300 of geology. Ice, desert and a mark lie across the seam.
    void paint_planet() const {
        draw("map.png", [](int x, int y) -> std::uint32_t {
            if (y < 6 || (x > 50 && x < 70)) return 0x0000ffff;
            return y < 24 ? 0xffff00ff : (y < 42 ? 0x00ff00ff : 0xffffffff);
        });
        draw("marks.png", [](int x, int y) -> std::uint32_t {
            return (x < 10 || x >= 110) && y >= 20 && y < 30 ? 0xff0000ff : 0;
        });
        here.write("legend.json",
                   R"({"classes": [{"name": "sea", "color": "#0000ff", "sea": true, "depth_m": 40},
            {"name": "dry, hot", "color": "#ffff00", "peak_m": 60, "slope_deg": 12, "detail": {"droplets_per_cell": 0.01}},
            {"name": "hills", "color": "#00ff00", "peak_m": 150, "slope_deg": 25},
            {"name": "ice", "color": "#ffffff", "peak_m": 50, "slope_deg": 5, "snow": true}]})");
        here.write(
            "marks.json",
            R"({"marks": [{"name": "road", "color": "#00ffff"}, {"name": "town", "color": "#ff0000"}]})");
        here.write("planet.json", R"({"quad_cm": 320, "layers": {"sand": {"also_on": "dry, hot"}},
            "pipeline": {"water": {"least_river_km2": 0.01}},
            "planet": {"template": "map.png", "legend": "legend.json", "circumference_km": 2.4}})");
    }

    void expect_refusal(const std::string& command, int exit_code, const std::string& words) const {
        const auto before = here.contents();
        const Outcome outcome = shell(command);
        EXPECT_EQ(outcome.exit_code, exit_code) << command;
        EXPECT_THAT(outcome.err, testing::HasSubstr(words)) << command;
        EXPECT_EQ(here.contents(), before) << command;
    }
};

}  // namespace thalweg::test
