#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "Logic/importer.hpp"
#include "core/error.hpp"
#include "export/fake_unreal.hpp"
#include "export/fixture.hpp"
#include "export/targets.hpp"
#include "export/unreal_size.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

using test::FakeUnreal;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using unreal::Layout;
using unreal::Outcome;

TEST(UnrealLayout, IsTheImportersChoice) {
    EXPECT_EQ(unreal::importer_layout(127, 127), (Layout{63, 2, 1, 1}));
    EXPECT_EQ(unreal::importer_layout(4033, 4033), (Layout{63, 2, 32, 32}));
    EXPECT_EQ(unreal::importer_layout(8129, 8129), (Layout{127, 2, 32, 32}));
    EXPECT_EQ(unreal::importer_layout(7141, 7141), (Layout{255, 2, 14, 14}));
    EXPECT_EQ(unreal::importer_layout(1021, 766), (Layout{255, 1, 4, 3}));
    EXPECT_EQ(unreal::importer_layout(20401, 10201), (Layout{255, 2, 40, 20}));
    for (const int side : {1, 513, 1025, 2049, 4097, 8191, 8193})
        EXPECT_EQ(unreal::importer_layout(side, side), std::nullopt) << side;
}

TEST(UnrealLayout, PutsTheEndsOfTheRangeAtTheEndSamples) {
    const unreal::Placement place = unreal::centred_placement(2, 8064, 8064, -200, 1800);
    EXPECT_NEAR(place.scale[2], 390.630961, 1e-6);
    EXPECT_NEAR(place.location[2], 80001.526, 1e-3);
    EXPECT_EQ(place.location[0], -403200);
    EXPECT_NEAR(place.z_cm(0), -20000, 1e-6);
    EXPECT_NEAR(place.z_cm(65535), 180000, 1e-6);
}

TEST(UnrealSize, KeepsAnAcceptedGridAndOtherwiseLosesNeitherDetailNorGround) {
    EXPECT_EQ(choose_unreal_size({7141, 7141, 2.0}, {}).layout, (Layout{255, 2, 14, 14}));
    EXPECT_EQ(choose_unreal_size({4033, 2017, 0.7}, {}).cell_m, 0.7);
    for (int width = 2; width <= 16321; width += 1 + width / 4) {
        for (int height = 2; height <= 16321; height += 1 + height / 3) {
            const Frame frame{width, height, 3.0};
            const UnrealSize size = choose_unreal_size(frame, {});
            const ExportGrid grid = size.grid();
            ASSERT_EQ(unreal::importer_layout(grid.width, grid.height), size.layout)
                << width << " " << height;
            ASSERT_LE(size.layout.components(), 1024);
            ASSERT_LE(size.cell_m, frame.cell_m);
            const double east_m = (grid.width - 1) * size.cell_m - frame.extent_x_m();
            const double south_m = (grid.height - 1) * size.cell_m - frame.extent_y_m();
            ASSERT_NEAR(std::min(east_m, south_m), 0, 1e-6);
            ASSERT_LT(std::max(east_m, south_m), size.layout.component_quads() * size.cell_m);
        }
    }
}

TEST(UnrealSize, RefusesTooManyComponentsAndNamesSizesThatWork) {
    const auto refusal = [](const Frame& frame, std::optional<int> size) {
        return test::message_of<InputError>([&] { choose_unreal_size(frame, size); });
    };
    const Frame world{7141, 7141, 2.0};
    EXPECT_THAT(refusal(world, 8191), AllOf(HasSubstr("4225 landscape components"),
                                            HasSubstr("--size 8161 (256"), HasSubstr("--size 8671")));
    EXPECT_THAT(refusal(world, 1025),
                AllOf(HasSubstr("padding"), HasSubstr("--size 1021"), HasSubstr("--size 1055")));
    EXPECT_THAT(refusal(world, 16831), AllOf(HasSubstr("1089"), HasSubstr("--size 16321 (1024")));
    EXPECT_THAT(refusal(world, 2147483647), HasSubstr("--size 16321"));
    EXPECT_THAT(refusal({50000, 25001, 2.0}, {}), AllOf(HasSubstr("4950"), HasSubstr("--size 22441 (968"),
                                                        HasSubstr("--window 0 0 16321 16321")));
    EXPECT_EQ(choose_unreal_size({50000, 25001, 2.0}, 22441).layout, (Layout{255, 2, 44, 22}));
}

TEST(UnrealPrism, IsClosedConvexAndOutwardOverAnOutlineWithAHole) {
    unreal::Ring outline{{0, 0}, {10, 0}, {10, 10}, {7, 10}, {5, 6}, {3, 10}, {0, 10}, {-2, 5}};
    const unreal::Ring hole{{2, 2}, {8, 1}, {5, 4}};
    const double area = 100 - 8 + 10 - 7.5;
    for (int turn = 0; turn < 2; ++turn) {
        double volume = 0;
        for (const unreal::Face& face : unreal::prism_faces({outline, hole}, 3, 5)) {
            // The divergence theorem, about a point off every face's plane.
            for (std::size_t i = 2; i < face.size(); ++i) {
                const unreal::Vector a{face[0][0] + 31, face[0][1] + 17, face[0][2]};
                const auto side = [&](std::size_t corner, int axis) {
                    return face[corner][axis % 3] - face[0][axis % 3];
                };
                for (int k = 0; k < 3; ++k)
                    volume += a[k] *
                              (side(i - 1, k + 1) * side(i, k + 2) - side(i - 1, k + 2) * side(i, k + 1)) / 6;
            }
            EXPECT_THAT(face.size(), testing::AnyOf(3U, 4U));
        }
        EXPECT_NEAR(volume, 2 * area, 1e-9);
        std::ranges::reverse(outline);
    }
}

TEST(UnrealPrism, ThinsAnOutlineButNeverPastAHole) {
    unreal::Ring outline{{0, 0}};
    for (int step = 0; step < 50; ++step)
        outline.insert(outline.end(), {{step + 1.0, step + 0.0}, {step + 1.0, step + 1.0}});
    outline.insert(outline.end(), {{26, 50}, {25, 53}, {22, 53}, {21, 50}, {0, 50}});
    EXPECT_EQ(unreal::thinned({outline}, 4), (std::vector<unreal::Ring>{{{0, 0}, {50, 50}, {0, 50}}}));
    for (const double north : {49.0, 51.0}) {
        const unreal::Ring hole{{23, north}, {24, north}, {23.5, 52}};
        const std::vector<unreal::Ring> rings = unreal::thinned({outline, hole}, 4);
        EXPECT_THAT(rings, ElementsAre(AllOf(testing::Contains(std::array{25.0, 53.0}),
                                             testing::SizeIs(testing::Lt(9U))),
                                       hole));
    }
}

/// The fixture, with a swell on it: the same world after a change of settings.
class ChangedFixture : public ExportFixture {
public:
    using ExportFixture::ExportFixture;

    double swell_m = 0;

    double ground_m(double x_m, double y_m) const {
        return height_m(x_m, y_m) + swell_m * std::sin(x_m / 90);
    }

    void stream(const Context& ctx, const ExportGrid& grid, bool with_layers,
                const TakeBand& take) const override {
        ExportFixture::stream(ctx, grid, with_layers, [&](GroundBand band) {
            std::vector<float> heights;
            for (int y = band.first_row; y < band.first_row + band.rows; ++y) {
                for (int x = 0; x < grid.width; ++x)
                    heights.push_back(static_cast<float>(ground_m(x * grid.cell_x_m, y * grid.cell_y_m)));
            }
            band.height_m = heights;
            take(band);
        });
    }
};

class UnrealExport : public testing::Test {
protected:
    ExportResult write(const ExportOptions& options = {}, const Context& ctx = {}) {
        StagedFolder folder(editor.folder = scratch / "out", kFixtureFolder);
        ExportResult result = export_unreal(ctx, world, options, folder);
        folder.commit();
        json = nlohmann::json::parse(text("import.json"));
        return result;
    }

    std::string text(const std::string& name) const { return test::read_bytes(editor.folder / name); }

    Outcome import(std::optional<int> chosen = {}) {
        std::string error;
        const std::optional<unreal::ImportFile> file = unreal::read_import_file(test::to_node(json), error);
        return file ? unreal::run_import(*file, editor, chosen) : Outcome{.message = error};
    }

    /// Its message. The level must be as it was.
    std::string refused_import(std::optional<int> chosen = {}) {
        const int before = editor.changes;
        const Outcome outcome = import(chosen);
        EXPECT_EQ(outcome.kind, Outcome::Kind::refused);
        EXPECT_EQ(editor.changes, before);
        return outcome.message;
    }

    FakeUnreal::Landscape& landscape() { return editor.landscapes.at(0); }

    /// The furthest that the landscape's surface is from the world's, raised by `above_cm(x, y)`.
    template <class Above>
    double error_cm(const Above& above_cm) {
        const double cell_m = json["scale"][0].get<double>() / 100;
        double worst = 0;
        for (int y = 0; y < landscape().state.height; ++y) {
            for (int x = 0; x < landscape().state.width; ++x) {
                const double wanted = 100 * world.ground_m(x * cell_m, y * cell_m) + above_cm(x, y);
                worst = std::max(worst, std::abs(landscape().z_cm(x, y) - wanted));
            }
        }
        return worst;
    }

    /// Raises the ground west of column 40 in an edit layer, and returns by how much at each sample.
    auto sculpt(const std::string& layer) {
        std::vector<std::uint16_t>& heights = landscape().content(layer).heights;
        for (std::size_t i = 0; i < heights.size(); ++i)
            heights[i] += i % landscape().state.width < 40 ? 640 : 0;
        return
            [cm = 5 * landscape().state.placement.scale[2]](int x, int /*y*/) { return x < 40 ? cm : 0.0; };
    }

    /// Makes the landscape one that was imported by hand.
    void forget_the_plugin() {
        landscape().state.tags.clear();
        landscape().edit_layer("Generated").name = "Layer";
        landscape().edit_layer("Sculpt").name = "Roads";
        editor.actors.clear();
    }

    static constexpr double kStepCm = 100 * 500.0 / 65535;

    test::ScratchFolder scratch;
    ChangedFixture world{151, 102, 8.0};
    FakeUnreal editor;
    nlohmann::json json;
};

TEST_F(UnrealExport, GivesBackMetresByUnrealsFormula) {
    for (const auto& [width, height] : {std::pair{151, 102}, {127, 253}, {90, 257}}) {
        world = ChangedFixture(width, height, 8.0);
        const ExportResult result = write();
        const auto picture = editor.read_heightmap("height.png").value_or(unreal::Picture<std::uint16_t>{});
        ASSERT_EQ(picture.width, json["width"]);
        ASSERT_EQ(picture.height, json["height"]);
        EXPECT_EQ(result.notes.empty(), width == 127);
        const auto scale = json["scale"].get<unreal::Vector>();
        const auto location = json["location"].get<unreal::Vector>();
        std::vector<std::vector<std::uint8_t>> layers;
        for (const auto& layer : json["layers"])
            layers.push_back(
                editor.read_weightmap(layer["file"]).value_or(unreal::Picture<std::uint8_t>{}).samples);
        const Frame& frame = world.settings.frame;
        for (int i = 0; i < picture.width * picture.height; ++i) {
            const int row = i / picture.width;
            const double east_m =
                (location[0] + (i % picture.width) * scale[0]) / 100 + frame.extent_x_m() / 2;
            const double south_m = (location[1] + row * scale[1]) / 100 + frame.extent_y_m() / 2;
            const double z_cm = location[2] + (picture.samples[i] - 32768) / 128.0 * scale[2];
            ASSERT_NEAR(z_cm, 100 * world.height_m(east_m, south_m), 0.51 * kStepCm) << i;
            ASSERT_EQ(layers.at(0).at(i) + layers.at(1).at(i) + layers.at(2).at(i), 255);
            ASSERT_NEAR(layers[1][i], world.weights(east_m, south_m)[1], 1);
        }
    }
}

TEST_F(UnrealExport, GivesTheNumbersToTypeAndThePlugIn) {
    world = ChangedFixture(253, 127, 2.0);
    world.settings.elevation_m = {-200, 1800};
    write();
    EXPECT_THAT(text("IMPORT.md"),
                AllOf(HasSubstr("X `0`, Y `0`, Z `80001.526`"), HasSubstr("X `200`, Y `200`, Z `390.630961`"),
                      HasSubstr("X `-25200`, Y `-12600`"), HasSubstr("63 x 63 Quads"),
                      HasSubstr("Per Component | 2 x 2"), HasSubstr("of Components | 2 x 1")));
    const std::filesystem::path plugin = std::filesystem::path(THALWEG_SOURCE_DIR) / "integrations/unreal";
    for (const char* name : {"Thalweg.uplugin", "Source/ThalwegEditor/Private/Logic/importer.cpp"})
        EXPECT_EQ(text(std::string("Plugins/Thalweg/") + name), test::read_bytes(plugin / name));
    EXPECT_EQ(nlohmann::json::parse(text("Plugins/Thalweg/Thalweg.uplugin"))["Modules"][0]["Name"],
              "ThalwegEditor");
}

TEST_F(UnrealExport, HasTheSameBytesOnAnyThreadsAndBands) {
    write({.size = 505});
    const std::string bytes = text("height.png") + text("layers/rock.png") + text("import.json");
    world.band_rows = 200;
    write({.size = 505}, {make_thread_pool(3)});
    EXPECT_EQ(json["width"], 505);
    EXPECT_TRUE(bytes == text("height.png") + text("layers/rock.png") + text("import.json"));
}

TEST_F(UnrealExport, PlacesRocksAndPlantsOnceAndRefusesADamagedList) {
    world.scattered = true;
    write();
    ASSERT_EQ(import().kind, Outcome::Kind::created);
    ASSERT_EQ(import().kind, Outcome::Kind::rewritten);
    ASSERT_EQ(std::ranges::count(editor.actors, unreal::Marker::Kind::instances, &unreal::Marker::kind), 2);
    const unreal::Marker& rocks = editor.actors.back();
    EXPECT_EQ(rocks.label, "Scatter_angular_rock");
    const unreal::Placed& rock = rocks.instances.at(0);
    const auto scale = json["scale"].get<unreal::Vector>();
    EXPECT_NEAR(rock.foot[0] * scale[0], 30000, 0.1);
    EXPECT_NEAR(rock.foot[1] * scale[1], 50000, 0.1);
    EXPECT_NEAR(json["location"][2].get<double>() + rock.foot[2] * scale[2], 100 * world.height_m(300, 500),
                0.1);
    EXPECT_THAT(rock.size, ElementsAre(200, 150, 80));
    EXPECT_NEAR(rock.yaw, math::kPi / 2, 1e-6);
    EXPECT_NEAR(rock.up[0], 0.5, 0.01);
    EXPECT_EQ(text("scatter.bin").substr(36), std::string("\xc8\0\x96\0\x50\0\0\x40\x40\0\0\x0d", 12));

    std::filesystem::resize_file(editor.folder / "scatter.bin", 24);
    EXPECT_THAT(refused_import(), HasSubstr("scatter.bin is missing or damaged"));
}

TEST_F(UnrealExport, KeepsOddNamesAsText) {
    world.settings.level = "L'île \"{0}\" a/../b\\\n# `c`";
    world.settings.layers = {"../../\"wet\" | grès", "rock_v2", "rock v2"};
    write();
    EXPECT_EQ(json["level"], world.settings.level);
    ASSERT_EQ(import().kind, Outcome::Kind::created);
    for (const std::string& name : world.settings.layers)
        EXPECT_TRUE(landscape().content("Generated").paint.contains(name));
    for (const auto& layer : json["layers"]) {
        EXPECT_THAT(layer["file"].get<std::string>(), testing::MatchesRegex("layers/[A-Za-z0-9_]+\\.png"));
        EXPECT_THAT(layer["file"].get<std::string>(), testing::Not(testing::ContainsRegex("[xyuv][0-9]")));
    }
    EXPECT_THAT(text("IMPORT.md"), AllOf(HasSubstr("`../../\"wet\" \\| grès`"),
                                         HasSubstr("`` L'île \"{0}\" a/../b\\ # `c` ``")));
    EXPECT_EQ(import().kind, Outcome::Kind::rewritten);

    EXPECT_EQ(unreal::map_package("/Game/Maps/L_Isle"), "/Game/Maps/L_Isle");
    EXPECT_EQ(unreal::map_package("/Game/../é\""), "/Game/Maps/_Game____é_");
    EXPECT_EQ(unreal::layer_info_package("My isle", {"a/b", "layers/a_b.png"}),
              "/Game/Thalweg/My_isle/LI_a_b");
    world.settings.layers = {"Rock", "rock"};
    EXPECT_THAT(test::message_of<InputError>([&] { write(); }),
                HasSubstr("cannot tell the layer \"rock\" from \"Rock\""));
}

TEST_F(UnrealExport, PlugInCreatesTheLandscapeWithItsWatersAndZones) {
    world.settings.streaming_grid_components = 4;
    write();
    ASSERT_EQ(import().kind, Outcome::Kind::created);
    EXPECT_THAT(landscape().state.edit_layers,
                ElementsAre(testing::Field(&unreal::EditLayer::name, "Generated"),
                            testing::Field(&unreal::EditLayer::name, "Sculpt")));
    EXPECT_EQ(landscape().streaming_grid, 4);
    EXPECT_LT(error_cm([](int, int) { return 0; }), 0.51 * kStepCm);

    ASSERT_EQ(editor.actors.size(), 4U);
    const ExportVectors vectors = world.vectors();
    const Frame& frame = world.settings.frame;
    const auto expect_at = [&](const unreal::Vector& local, Vec2 at_m, double height_m) {
        const unreal::Vector cm = landscape().in_world(local);
        EXPECT_NEAR(cm[0], 100 * at_m.x - 50 * frame.extent_x_m(), 0.01);
        EXPECT_NEAR(cm[1], 100 * at_m.y - 50 * frame.extent_y_m(), 0.01);
        EXPECT_NEAR(cm[2], 100 * height_m, 0.01);
    };
    ASSERT_EQ(editor.actors[0].splines.size(), 3U);
    const RiverPoint& point = vectors.waters.reaches[1].points[5];
    expect_at(editor.actors[0].splines[1].points[5], point.at_m, point.bed_m + point.depth_m);
    EXPECT_NEAR(editor.actors[0].splines[1].widths[5], 100 * point.width_m, 0.01);
    const Lake& lake = vectors.waters.lakes[0];
    expect_at(editor.actors[1].splines.at(1).points[2], lake.shore.rings[1][2], lake.level_m);
    const SpawnPad pad = world.settings.spawn_pad.value_or(SpawnPad{});
    expect_at(editor.actors[3].origin, {pad.x_m, pad.y_m}, pad.level_m + 1.1);

    const unreal::Face& wall = editor.actors[2].faces.back();
    const double bottom_cm = landscape().in_world(wall[0])[2];
    const double top_cm = landscape().in_world(wall[2])[2];
    for (const Vec2 corner : vectors.build_zones[0].outline.rings[0]) {
        EXPECT_LT(bottom_cm, 100 * world.height_m(corner.x, corner.y));
        EXPECT_GT(top_cm, 100 * world.height_m(corner.x, corner.y) + 2900);
    }
}

TEST_F(UnrealExport, SculptingSurvivesAnotherImportThoughTheRangeChangedAndTheLandscapeMoved) {
    write();
    import();
    const auto sculpted = sculpt("Sculpt");
    landscape().content("Sculpt").paint["path"] = {1, 2, 3};
    const FakeUnreal::Content before = landscape().content("Sculpt");
    landscape().state.placement.location[2] += 700;
    landscape().state.tags.emplace_back("Mine");
    editor.actors.push_back({.label = "My house"});

    world.swell_m = 25;
    world.settings.elevation_m = {-80, 310};
    world.settings.layers = {"grass", "snow"};
    write();
    for (int time = 0; time < 2; ++time) {
        ASSERT_EQ(import().kind, Outcome::Kind::rewritten);
        EXPECT_EQ(editor.landscapes.size(), 1U);
        EXPECT_TRUE(landscape().content("Sculpt") == before);
        EXPECT_LT(error_cm([&](int x, int y) { return 700 + sculpted(x, y); }), kStepCm);
        EXPECT_THAT(landscape().content("Generated").paint,
                    ElementsAre(testing::Key("grass"), testing::Key("snow")));
        EXPECT_THAT(landscape().state.tags, AllOf(testing::Contains("Mine"), testing::SizeIs(4)));
        ASSERT_EQ(editor.actors.size(), 5U);
        EXPECT_EQ(editor.actors[0].label, "My house");
        EXPECT_NEAR(landscape().in_world(editor.actors[2].splines[0].points[0])[2],
                    100 * world.vectors().waters.lakes[0].level_m + 700, 0.01);
        // The order of edit layers is the user's to change.
        std::ranges::reverse(landscape().state.edit_layers);
    }
}

TEST_F(UnrealExport, ALandscapeMadeByHandIsNotDoubledAndKeepsItsOtherLayers) {
    write();
    import();
    forget_the_plugin();
    const auto roads = sculpt("Roads");
    const FakeUnreal::Content base = landscape().content("Layer");
    for (const double swell_m : {25.0, -10.0}) {
        world.swell_m = swell_m;
        write();
        ASSERT_EQ(import(swell_m > 0 ? std::optional(0) : std::nullopt).kind, Outcome::Kind::rewritten);
        EXPECT_LT(error_cm(roads), kStepCm);
        EXPECT_EQ(landscape().state.edit_layers.size(), 4U);
        EXPECT_TRUE(landscape().layers.at(landscape().state.edit_layers[0].id) == base);
        landscape().state.edit_layers[0].name = "Renamed";
        landscape().state.edit_layers[0].alpha = 0.75;
    }
}

TEST_F(UnrealExport, AnotherLevelNameMakesAnotherLandscape) {
    write();
    import();
    json["level"] = "Second";
    EXPECT_EQ(import().kind, Outcome::Kind::created);
    EXPECT_EQ(editor.actors.size(), 8U);
    EXPECT_THAT(refused_import(0), HasSubstr("also belongs to \"Second\""));
}

TEST_F(UnrealExport, PlugInRefusesWhatWouldSpoilTheLandscape) {
    write();
    import();
    const FakeUnreal::Landscape good = landscape();
    const auto expect_refusal = [&](const char* words) {
        EXPECT_THAT(refused_import(0), HasSubstr(words));
        landscape() = good;
    };
    landscape().state.wholly_loaded = false;
    expect_refusal("not all loaded");
    landscape().edit_layer("Generated").locked = true;
    expect_refusal("locked");
    landscape().state.edit_layers.clear();
    expect_refusal("no edit layers");
    forget_the_plugin();
    landscape().state.placement.scale[0] = 100;
    expect_refusal("100 cm apart");
    forget_the_plugin();
    std::ranges::fill(landscape().content("Layer").heights, 0);
    expect_refusal("more than a layer can hold");
    forget_the_plugin();
    editor.most_edit_layers = 2;
    expect_refusal("no room");

    write({.size = 127});
    expect_refusal(("--size " + std::to_string(good.state.width)).c_str());
    world.swell_m = 300;
    world.settings.elevation_m = {-500, 1000};
    write();
    expect_refusal("holds -100 to 400 m");
    std::filesystem::copy(editor.folder / "layers/rock.png", editor.folder / "height.png",
                          std::filesystem::copy_options::overwrite_existing);
    expect_refusal("height.png must be a grey PNG of 16 bits");
}

TEST_F(UnrealExport, PlugInNamesWhatIsWrongInImportJson) {
    write();
    const nlohmann::json good = json;
    const auto refusal = [&](const char* pointer, const nlohmann::json& value) {
        json = good;
        json[nlohmann::json::json_pointer(pointer)] = value;
        return refused_import();
    };
    EXPECT_THAT(refusal("", 3), HasSubstr("the file must be an object"));
    EXPECT_THAT(refusal("/format", "other"), HasSubstr("format must be"));
    EXPECT_THAT(refusal("/format_version", 2), HasSubstr("newer than this plug-in"));
    EXPECT_THAT(refusal("/scale", {1, 1}), HasSubstr("scale must be a list of 3"));
    EXPECT_THAT(refusal("/scale/2", 0), HasSubstr("scale must be above 0"));
    EXPECT_THAT(refusal("/width", 100), HasSubstr("layout must be"));
    EXPECT_THAT(refusal("/layout/components_x", 1e12),
                HasSubstr("layout.components_x must be a whole number"));
    EXPECT_THAT(refusal("/layers/1/file", "../rock.png"), HasSubstr("layers[1].file must be a file in"));
    EXPECT_THAT(refusal("/layers/1/file", "gone.png"), HasSubstr("gone.png must be a grey PNG of 8 bits"));
    EXPECT_THAT(refusal("/layers/1/name", "none"), HasSubstr("cannot call a layer"));
    EXPECT_THAT(refusal("/rivers/2/widths", {1}), HasSubstr("rivers[2].widths must be a list of 25"));
    EXPECT_THAT(refusal("/build_zones/0/rings", nlohmann::json::array()),
                HasSubstr("rings must be a list of 1 or more"));
}

}  // namespace
}  // namespace thalweg
