// Unity's and Godot's files, read back with libpng, OpenEXR and nlohmann. scripts/prove-engines runs the
// scripts.
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <gmock/gmock.h>
#include <png.h>

#include <bit>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "export/fixture.hpp"
#include "export/targets.hpp"
#include "io/exr_writer.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

using nlohmann::json;
using test::read_bytes;
using testing::Contains;
using testing::HasSubstr;

struct Exported {
    test::ScratchFolder scratch;
    ExportResult result;
    json settings;

    Exported(ExportTarget target, const ExportSource& source, const ExportOptions& options = {},
             const Context& ctx = {}) {
        StagedFolder folder(scratch / "out", kFixtureFolder);
        result = target(ctx, source, options, folder);
        folder.commit();
        settings = json::parse(read_bytes(path("import.json")));
    }

    std::filesystem::path path(const std::string& name) const { return scratch / "out" / name; }

    std::map<std::string, std::string> files() const {
        std::map<std::string, std::string> found;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path(""))) {
            if (entry.is_regular_file()) found[entry.path().lexically_relative(path(""))] = read_bytes(entry);
        }
        return found;
    }
};

template <class T>
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<T> samples;

    T operator()(int x, int y) const { return samples.at(y * width + x); }
};

template <class T>
Picture<T> read_exr(const std::filesystem::path& path) {
    Imf::InputFile file(path.c_str());
    const Imath::V2i last = file.header().dataWindow().max;
    Picture<T> picture{last.x + 1, last.y + 1, std::vector<T>((last.x + 1) * (last.y + 1))};
    Imf::FrameBuffer buffer;
    buffer.insert(
        "R", Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(picture.samples.data()), 4, 4 * picture.width));
    file.setFrameBuffer(buffer);
    file.readPixels(0, last.y);
    return picture;
}

using Splat = Picture<std::array<std::uint8_t, 4>>;

std::vector<Splat> read_splats(const Exported& out, const json& tile) {
    std::vector<Splat> splats;
    for (const json& name : tile["splats"]) {
        png_image image{};
        image.version = PNG_IMAGE_VERSION;
        EXPECT_TRUE(png_image_begin_read_from_file(&image, out.path(name).c_str()));
        EXPECT_EQ(image.format, PNG_FORMAT_RGBA);
        Splat& splat =
            splats.emplace_back(Splat{static_cast<int>(image.width), static_cast<int>(image.height), {}});
        splat.samples.resize(image.width * image.height);
        EXPECT_TRUE(png_image_finish_read(&image, nullptr, splat.samples.data(), 0, nullptr));
    }
    return splats;
}

void set_layers(ExportFixture& world, int count) {
    world.settings.layers.clear();
    for (int i = 0; i < count; ++i) world.settings.layers.push_back("layer_" + std::to_string(i));
}

/// What a user would type, from a row of a table.
double typed(const std::string& page, const std::string& field) {
    return std::stod(page.substr(page.find("| " + field + " | ") + field.size() + 5));
}

/// The largest error in metres of the terrains that the numbers in IMPORT.md give Unity's own dialog.
double unity_error_m(const Exported& out, const ExportFixture& world) {
    const std::string page = read_bytes(out.path("IMPORT.md"));
    const auto side = static_cast<int>(typed(page, "Resolution"));
    EXPECT_TRUE(std::has_single_bit(side - 1U) && side >= 33 && side <= 4097) << side;
    const double size_x = typed(page, "Terrain Size X");
    const double size_y = typed(page, "Terrain Size Y");
    const double size_z = typed(page, "Terrain Size Z");
    EXPECT_NEAR(size_x * out.settings["tiles_x"].get<int>(), world.settings.frame.extent_x_m(), 1e-3);
    EXPECT_NEAR(size_z * out.settings["tiles_z"].get<int>(), world.settings.frame.extent_y_m(), 1e-3);
    double worst_m = 0;
    for (const json& tile : out.settings["tiles"]) {
        const std::string raw = read_bytes(out.path(tile["heights"]));
        EXPECT_EQ(raw.size(), 2U * side * side);
        const auto at = tile["position"].get<std::array<double, 3>>();
        for (int i = 0; i < side * side; ++i) {
            const int sample =
                static_cast<std::uint8_t>(raw.at(2 * i)) | static_cast<std::uint8_t>(raw.at(2 * i + 1)) << 8;
            const int row = i / side;
            const double south_m = world.settings.frame.extent_y_m() - (at[2] + size_z * row / (side - 1));
            const double true_m = world.height_m(at[0] + size_x * (i % side) / (side - 1), south_m);
            worst_m = std::max(worst_m, std::abs(at[1] + size_y * sample / 65536 - true_m));
        }
    }
    return worst_m;
}

constexpr double kHalfStepM = 0.51 * 500 / 65535;

TEST(Unity, TheTypedNumbersGiveBackTheGround) {
    for (const auto& [width, height] : {std::pair(301, 201), {700, 250}, {250, 700}, {40, 9}}) {
        const ExportFixture world(width, height);
        const Exported out(export_unity, world);
        EXPECT_LE(unity_error_m(out, world), kHalfStepM) << width;
        EXPECT_THAT(out.result.notes, Contains(HasSubstr("resampled")));
    }
}

TEST(Unity, KeepsASizeThatItAcceptsAndRoundsAnotherUp) {
    const ExportFixture world(257, 129);
    const Exported own(export_unity, world);
    EXPECT_EQ(own.settings["heightmap_resolution"], 257);
    const Exported exact(export_unity, ExportFixture(257, 257));
    EXPECT_THAT(exact.result.notes, testing::IsEmpty());

    const Exported asked(export_unity, world, {.size = 385});
    EXPECT_EQ(asked.settings["tiles_x"].get<int>() * asked.settings["alphamap_resolution"].get<int>(), 384);
    EXPECT_LE(unity_error_m(asked, world), kHalfStepM);
    EXPECT_THAT(Exported(export_unity, world, {.size = 100}).result.notes,
                Contains(HasSubstr("100 became 129")));
    EXPECT_THAT(test::message_of<InputError>([&] { Exported(export_unity, world, {.size = 20}); }),
                HasSubstr("33"));
}

TEST(Unity, NeighboursShareTheirEdgesAndSplatsLieOnTheGround) {
    ExportFixture world;
    set_layers(world, 9);
    const Exported out(export_unity, world, {.size = 193});
    EXPECT_THAT(out.result.notes, Contains(HasSubstr("HDRP")));
    ASSERT_EQ(out.settings["tiles"].size(), 6U);
    const auto size = out.settings["size"].get<std::array<double, 3>>();
    // Every tile's samples and texels, by their place in the whole.
    std::map<std::pair<int, int>, std::string> heights;
    std::map<std::pair<int, int>, std::vector<int>> texels;
    for (const json& tile : out.settings["tiles"]) {
        const int tile_x = tile["x"];
        const int tile_z = tile["z"];
        const std::string raw = read_bytes(out.path(tile["heights"]));
        for (int i = 0; i < 65 * 65; ++i) {
            const std::string sample = raw.substr(2 * i, 2);
            ASSERT_EQ(heights.try_emplace({tile_x * 64 + i % 65, tile_z * 64 + i / 65}, sample).first->second,
                      sample);
        }
        const std::vector<Splat> splats = read_splats(out, tile);
        for (int i = 0; i < 64 * 64; ++i) {
            const int x = tile_x * 63 + i % 64;
            const int z = tile_z * 63 + 63 - i / 64;
            const auto expected =
                world.weights(x * size[0] / 63, world.settings.frame.extent_y_m() - z * size[2] / 63);
            std::vector<int> found;
            for (int layer = 0; layer < 9; ++layer) {
                found.push_back(splats.at(layer / 4).samples.at(i)[layer % 4]);
                // The fixture rounds each layer down, and gives the bottom one what that leaves.
                ASSERT_NEAR(found.back(), expected[layer], layer == 0 ? 8 : 2) << x << ' ' << z;
            }
            ASSERT_EQ(texels.try_emplace({x, z}, found).first->second, found);
        }
    }
    EXPECT_EQ(heights.size(), 193U * 129);
}

/// The true ground at a place in Godot, and whether there is any.
struct GodotGround {
    const ExportFixture& world;
    Vec2 origin_m;
    double cell_m;

    GodotGround(const Exported& out, const ExportFixture& fixture)
        : world(fixture),
          origin_m{out.settings["origin"][0], out.settings["origin"][2]},
          cell_m(out.settings["cell_m"]) {}
    bool holds(Vec2 at) const {
        const Vec2 past =
            at - origin_m - Vec2{world.settings.frame.extent_x_m(), world.settings.frame.extent_y_m()};
        return std::max(past.x, past.y) < 0.999 * cell_m;
    }
    double height_m(Vec2 at) const { return world.height_m(at.x - origin_m.x, at.y - origin_m.y); }
    /// With those from `kept` on given to the bottom layer.
    std::vector<int> weights(Vec2 at, std::size_t kept) const {
        const auto all = world.weights(at.x - origin_m.x, at.y - origin_m.y);
        std::vector<int> folded(std::min(kept, all.size()));
        for (std::size_t i = 0; i < all.size(); ++i) folded[i < kept ? i : 0] += all[i];
        return folded;
    }
};

void check_terrain3d(const Exported& out, const GodotGround& ground) {
    const json& settings = out.settings["terrain3d"];
    const int region = settings["region_size"];
    const double units = settings["units_per_m"];
    const double spacing = settings["vertex_spacing"];
    EXPECT_TRUE(spacing >= 0.25 && spacing <= 100) << spacing;
    int samples = 0;
    for (const json& entry : settings["pictures"]) {
        const auto heights = read_exr<float>(out.path(entry["height"]));
        const auto control = read_exr<std::uint32_t>(out.path(entry["control"]));
        ASSERT_TRUE(heights.width % region == 0 && heights.height % region == 0);
        const auto first = entry["first_region"].get<std::array<int, 2>>();
        EXPECT_TRUE(first[0] >= -16 && first[0] + heights.width / region <= 16);
        for (int y = 0; y < heights.height; ++y) {
            for (int x = 0; x < heights.width; ++x) {
                const Vec2 at{(first[0] * region + x) * spacing / units,
                              (first[1] * region + y) * spacing / units};
                const std::uint32_t word = control(x, y);
                ASSERT_EQ(word & 0x3fff, ground.holds(at) ? 0U : 4U) << x << ' ' << y;
                if (!ground.holds(at)) continue;
                ++samples;
                ASSERT_NEAR(heights(x, y) / units, ground.height_m(at), 1e-4) << x << ' ' << y;
                std::vector<int> weights = ground.weights(at, 32);
                if (weights.empty()) continue;
                const int base = std::exchange(weights.at(word >> 27), 0);
                const int overlay = weights.at(word >> 22 & 31);
                ASSERT_GE(base, overlay);
                ASSERT_EQ(overlay, std::ranges::max(weights));
                ASSERT_NEAR(word >> 14 & 255, 255.0 * overlay / (base + overlay), 0.501);
            }
        }
    }
    EXPECT_EQ(samples, out.settings["samples"][0].get<int>() * out.settings["samples"][1].get<int>());
}

void check_hterrain(const Exported& out, const GodotGround& ground) {
    const json& settings = out.settings["hterrain"];
    const int side = settings["resolution"];
    const double cell_m = settings["map_scale"][0];
    EXPECT_TRUE(std::has_single_bit(side - 1U) && side >= 65 && side <= 4097) << side;
    for (const json& tile : settings["tiles"]) {
        const auto heights = read_exr<float>(out.path(tile["height"]));
        ASSERT_TRUE(heights.width == side && heights.height == side);
        const std::vector<Splat> splats = read_splats(out, tile);
        ASSERT_LE(splats.size(), 4U);
        const Vec2 corner{tile["position"][0], tile["position"][2]};
        for (int y = 0; y < side; y += 4) {
            for (int x = 0; x < side; x += 4) {
                const Vec2 at = corner + Vec2{x * cell_m, y * cell_m};
                ASSERT_NEAR(heights(x, y), ground.height_m(at), 1e-4) << x << ' ' << y;
                const std::vector<int> weights = ground.weights(at, 16);
                for (std::size_t i = 0; i < weights.size(); ++i)
                    ASSERT_EQ(splats.at(i / 4)(x, y)[i % 4], weights[i]);
            }
        }
    }
}

/// Follows the scene's text to each shape. Only Godot can vouch for the rest of a shape's bytes.
void check_scene(const Exported& out, const GodotGround& ground) {
    std::istringstream scene(read_bytes(out.path("world.tscn")));
    // The scale, and then X, Y and Z.
    std::array<double, 4> place{};
    int cells = 0;
    for (std::string line; std::getline(scene, line);) {
        if (line.starts_with("transform = ")) {
            const std::size_t open = line.find('(') + 1;
            const json numbers = json::parse("[" + line.substr(open, line.size() - open - 1) + "]");
            place = {numbers[0], numbers[9], numbers[10], numbers[11]};
        }
        if (!line.starts_with("shape = ")) continue;
        const std::size_t id = line.find('"') + 1;
        const std::string bytes =
            read_bytes(out.path("scene/tile_" + line.substr(id, line.rfind('"') - id) + ".res"));
        const char* properties = &bytes.at(bytes.rfind("HeightMapShape3D") + sizeof "HeightMapShape3D");
        std::array<int, 10> words{};
        std::memcpy(words.data(), properties, sizeof words);
        const int side = words[3];
        ASSERT_EQ(words[9], side * side);
        std::vector<float> heights(side * side);
        std::memcpy(heights.data(), properties + sizeof words, 4 * heights.size());
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const Vec2 at =
                    Vec2{place[1], place[3]} + Vec2{x - (side - 1) / 2.0, y - (side - 1) / 2.0} * place[0];
                const float height = heights[y * side + x];
                ASSERT_EQ(std::isnan(height), !ground.holds(at)) << line;
                if (!ground.holds(at)) continue;
                ASSERT_NEAR(place[2] + height * place[0], ground.height_m(at), 1e-4) << line;
                cells += x > 0 && y > 0 ? 1 : 0;
            }
        }
    }
    EXPECT_EQ(cells,
              (out.settings["samples"][0].get<int>() - 1) * (out.settings["samples"][1].get<int>() - 1));
}

void check_godot(const Exported& out, const ExportFixture& world) {
    for (const auto check : {check_terrain3d, check_hterrain, check_scene})
        check(out, GodotGround(out, world));
}

TEST(Godot, AllThreeTerrainsGiveBackTheGroundUnresampled) {
    const ExportFixture world;
    const Exported out(export_godot, world);
    EXPECT_EQ(out.settings["samples"], json({301, 201}));
    check_godot(out, world);
}

TEST(Godot, ResamplesToTheSizeAskedFor) {
    const ExportFixture world(190, 301);
    const Exported out(export_godot, world, {.size = 129});
    EXPECT_EQ(out.settings["samples"], json({82, 129}));
    EXPECT_THAT(out.result.notes, Contains(HasSubstr("resampled")));
    check_godot(out, world);
    EXPECT_THAT(test::message_of<InputError>([&] { Exported(export_godot, world, {.size = 70000}); }),
                HasSubstr("65536"));
}

TEST(Godot, CutsAWideWindowIntoSeveralFiles) {
    ExportFixture world(8200, 3, 2.0);
    set_layers(world, 0);
    const Exported out(export_godot, world);
    EXPECT_EQ(out.settings["terrain3d"]["pictures"].size(), 2U);
    EXPECT_EQ(out.settings["hterrain"]["tiles"].size(), 17U);
    check_godot(out, world);
}

TEST(Godot, ShrinksCellsThatTerrain3dCannotTakeAndSaysSo) {
    const ExportFixture world(65, 40, 400.0);
    const Exported out(export_godot, world);
    EXPECT_THAT(out.result.notes, Contains(HasSubstr("0.25 times life size")));
    check_godot(out, world);
}

TEST(Godot, TheBottomLayerStandsInForThoseThatDoNotFit) {
    ExportFixture world(65, 40);
    set_layers(world, 35);
    const Exported out(export_godot, world);
    EXPECT_THAT(out.result.notes, Contains(HasSubstr("Terrain3D holds 32 of the 35")));
    EXPECT_THAT(out.result.notes, Contains(HasSubstr("HTerrain holds 16 of the 35")));
    check_godot(out, world);
}

TEST(Engines, OddNamesStayText) {
    const std::string odd = "\"); Érd/../\\ | `x`\n[node name=\"";
    const ExportFixture plain(40, 33);
    ExportFixture world = plain;
    world.settings.level = odd;
    world.settings.layers[1] = odd;
    for (const ExportTarget target : {export_unity, export_godot}) {
        const Exported out(target, world);
        EXPECT_EQ(out.settings["level"], odd);
        EXPECT_EQ(out.settings["layers"][1]["name"], odd);
        const std::string folder = out.settings[target == export_unity ? "asset_folder" : "data_folder"];
        EXPECT_EQ(folder.find_first_of("./\\\"|\n"), std::string::npos) << folder;

        auto files = out.files();
        EXPECT_THAT(files["IMPORT.md"], HasSubstr("| `` \"); Érd/../\\ \\| `x` [node name=\" `` |"));
        // Nothing else depends on a name, but for the colours in the plain scene's tiles.
        auto usual = Exported(target, plain).files();
        for (auto* each : {&files, &usual}) {
            for (const char* name : {"IMPORT.md", "import.json", "scene/tile_x0_z0.res"}) each->erase(name);
        }
        EXPECT_TRUE(files == usual);
    }
}

TEST(Engines, TheBytesDependOnNeitherThreadsNorBands) {
    ExportFixture world;
    for (const ExportTarget target : {export_unity, export_godot}) {
        const auto expected = Exported(target, world, {.size = 193}).files();
        for (const int rows : {1, 64, 500}) {
            world.band_rows = rows;
            EXPECT_TRUE(Exported(target, world, {.size = 193}, {make_thread_pool(7)}).files() == expected)
                << rows;
        }
    }
}

TEST(Engines, AnExrKeepsBitsThatDoNotCompress) {
    const test::ScratchFolder scratch;
    std::vector<std::uint32_t> words(5 * 17);
    std::uint32_t word = 0x7f800001;  // A signalling NaN.
    for (std::uint32_t& each : words) each = std::exchange(word, word * 0x9e3779b1U + 1);
    ExrWriter exr(scratch / "noise.exr", 5, 17);
    for (int y = 0; y < 17; ++y) exr.write_row(std::as_bytes(std::span(words).subspan(5 * y, 5)));
    EXPECT_EQ(read_exr<std::uint32_t>(scratch / "noise.exr").samples, words);
}

}  // namespace
}  // namespace thalweg
