// `thalweg export`, by way of the GeoTIFF target, with GDAL as the reader.
#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <array>
#include <cmath>

#include "cli/maps.hpp"

namespace thalweg::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Dataset = std::shared_ptr<void>;
using Geometry = std::shared_ptr<void>;

struct Raster {
    int width = 0;
    std::vector<float> values;

    explicit Raster(GDALRasterBandH band) : width(GDALGetRasterBandXSize(band)) {
        const int height = GDALGetRasterBandYSize(band);
        values.resize(static_cast<std::size_t>(width) * height);
        EXPECT_EQ(
            GDALRasterIO(band, GF_Read, 0, 0, width, height, values.data(), width, height, GDT_Float32, 0, 0),
            CE_None);
    }
    int height() const { return static_cast<int>(values.size()) / width; }
    float at(int x, int y) const { return values[static_cast<std::size_t>(y) * width + x]; }
};

class Export : public Maps {
protected:
    Dataset open(const std::string& name) const {
        GDALAllRegister();
        GDALDatasetH file = GDALOpenEx((here.path() / name).c_str(), 0, nullptr, nullptr, nullptr);
        if (file == nullptr) throw std::runtime_error(name);
        return {file, GDALClose};
    }
    Raster raster(const std::string& name) const { return Raster(GDALGetRasterBand(open(name).get(), 1)); }
    std::array<double, 6> transform(const std::string& name) const {
        std::array<double, 6> numbers{};
        GDALGetGeoTransform(open(name).get(), numbers.data());
        return numbers;
    }

    /// Compares the export in `out` with the world's own pictures from column `left` and row `top` on.
    void expect_window(const std::string& out, int left, int top) const {
        const Json range = json_at(here.read(out + "/export.json"), "elevation_m");
        const double step_m = (range.items[1].real - range.items[0].real) / 65535;
        const Picture heights = picture("world/height.png");
        const Picture rock = picture("world/layers/rock.png");
        const Raster our_heights = raster(out + "/height.tif");
        const Raster our_rock = raster(out + "/layers/rock.tif");
        int wrong = 0;
        for (int y = 0; y < our_heights.height(); ++y) {
            for (int x = 0; x < our_heights.width; ++x) {
                const int column = (left + x) % heights.width;
                const double steps = (our_heights.at(x, y) - range.items[0].real) / step_m;
                wrong += std::abs(steps - heights.at(column, top + y)) > 0.501;
                wrong += static_cast<int>(our_rock.at(x, y)) != rock.at(column, top + y);
            }
        }
        EXPECT_EQ(wrong, 0) << out;
    }

    /// The length of the lines, or the area of the polygons, that a file has between the centres of the
    /// corner pixels of `tiff`, moved `west_m`.
    double amount_within(const std::string& name, const std::string& tiff, double west_m = 0) const {
        const std::array<double, 6> place = transform(tiff);
        const Raster pixels = raster(tiff);
        std::string text = fmt::format("POLYGON(({0} {1},{2} {1},{2} {3},{0} {3},{0} {1}))",
                                       place[0] + place[1] / 2 - west_m, place[3] + place[5] / 2,
                                       place[0] + (pixels.width - 0.5) * place[1] - west_m,
                                       place[3] + (pixels.height() - 0.5) * place[5]);
        char* cursor = text.data();
        OGRGeometryH parsed = nullptr;
        OGR_G_CreateFromWkt(&cursor, nullptr, &parsed);
        const Geometry box(parsed, OGR_G_DestroyGeometry);
        const Dataset file = open(name);
        double amount = 0;
        while (OGRFeatureH next = OGR_L_GetNextFeature(GDALDatasetGetLayer(file.get(), 0))) {
            const std::shared_ptr<void> feature(next, OGR_F_Destroy);
            OGRGeometryH shape = OGR_F_GetGeometryRef(next);
            EXPECT_TRUE(OGR_G_IsValid(shape)) << name;
            const Geometry part(OGR_G_Intersection(shape, box.get()), OGR_G_DestroyGeometry);
            if (OGR_G_IsEmpty(part.get())) continue;
            amount += OGR_G_GetDimension(shape) == 1 ? OGR_G_Length(part.get()) : OGR_G_Area(part.get());
        }
        return amount;
    }
};

TEST_F(Export, AWindowEqualsThatPartOfTheWorldAndLinesUpWithIt) {
    generate();
    run("thalweg export world --to geotiff");
    expect_window("world/export/geotiff", 0, 0);
    const Outcome outcome = run("thalweg export world --to geotiff --window 70 110 110 61 --out part --json");
    EXPECT_EQ(to_line(json_at(outcome.out, "index.window")), "[70, 110, 110, 61]");
    expect_window("part", 70, 110);
    const std::array<double, 6> whole = transform("world/export/geotiff/height.tif");
    EXPECT_THAT(transform("part/height.tif"), ElementsAre(whole[0] + 280, 4, 0, whole[3] - 440, 0, -4));
    const double wanted = amount_within("world/rivers.geojson", "part/height.tif");
    EXPECT_GT(wanted, 100);
    EXPECT_NEAR(amount_within("part/rivers.geojson", "world/export/geotiff/height.tif"), wanted, 0.1);
}

TEST_F(Export, RocksAndPlantsArePointsThatStandOnTheGround) {
    generate();
    run("thalweg export world --to geotiff --out bare && test ! -e bare/scatter.csv && "
        "thalweg export world --to unity --scatter none --out u && test ! -e u/scatter.bin && "
        "thalweg export world --to unity --threads 1 --out u && thalweg export world --to unity --threads 3 "
        "--out v && "
        "cmp u/scatter.bin v/scatter.bin && "
        "thalweg export world --to geotiff --scatter all --window 30 50 200 190 --out part");
    const Raster heights = raster("part/height.tif");
    const std::array<double, 6> place = transform("part/height.tif");
    const Dataset points = open("part/scatter.csv");
    OGRLayerH layer = GDALDatasetGetLayer(points.get(), 0);
    int plants = 0;
    while (OGRFeatureH next = OGR_L_GetNextFeature(layer)) {
        const std::shared_ptr<void> feature(next, OGR_F_Destroy);
        if (std::string_view(OGR_F_GetFieldAsString(next, 3)).ends_with("rock")) continue;
        const double x =
            std::clamp((OGR_F_GetFieldAsDouble(next, 0) - place[0]) / place[1] - 0.5, 0.0, 198.999);
        const double y =
            std::clamp((OGR_F_GetFieldAsDouble(next, 1) - place[3]) / place[5] - 0.5, 0.0, 188.999);
        const auto along = [&, i = static_cast<int>(x)](int row) {
            return std::lerp(heights.at(i, row), heights.at(i + 1, row), x - i);
        };
        const auto j = static_cast<int>(y);
        ASSERT_NEAR(OGR_F_GetFieldAsDouble(next, 2), std::lerp(along(j), along(j + 1), y - j), 0.04);
        ++plants;
    }
    EXPECT_GT(plants, 100);
}

TEST_F(Export, APlanetsWindowCrossesTheSeamAndNeedsOnlyItsBake) {
    paint_planet();
    run("thalweg generate planet.json && thalweg bake planet.json --out baked");
    run("thalweg export baked --to geotiff --window 600 40 333 300 --out part");
    expect_window("part", 600, 40);
    for (const std::string name : {"/rivers.geojson", "/build_zones.geojson"}) {
        const double wanted = amount_within("world" + name, "part/height.tif") +
                              amount_within("world" + name, "part/height.tif", 2400);
        EXPECT_GT(wanted, 100) << name;
        EXPECT_NEAR(amount_within("part" + name, "part/height.tif"), wanted, wanted / 1000) << name;
    }

    run("thalweg export baked --to geotiff --out one --threads 1 --simd scalar");
    run("thalweg export baked --to geotiff --out seven --threads 7");
    EXPECT_EQ(raster("one/height.tif").width, 751);
    expect_window("one", 0, 0);
    EXPECT_TRUE(here.contents("one") == here.contents("seven"));
}

TEST_F(Export, AGeoTiffKeepsItsSourcesPlaceAndIsCloudOptimised) {
    const auto slope = [](int x, int y) { return 100 + 3 * x + y; };
    here.write("dem.asc", ascii_grid(slope));
    const std::shared_ptr<void> utm(OSRNewSpatialReference(nullptr), OSRRelease);
    OSRImportFromEPSG(utm.get(), 32631);
    const Dataset source = open("dem.asc");
    GDALDatasetH copy = GDALCreateCopy(GDALGetDriverByName("GTiff"), (here.path() / "dem.tif").c_str(),
                                       source.get(), 0, nullptr, nullptr, nullptr);
    GDALSetSpatialRef(copy, utm.get());
    GDALClose(copy);
    run("thalweg generate --source-file dem.tif --stage coast && thalweg export world --to geotiff --out "
        "own");
    EXPECT_EQ(raster("own/height.tif").values, raster("dem.tif").values);
    EXPECT_EQ(transform("own/height.tif"), transform("dem.tif"));

    EXPECT_THAT(run("thalweg export world --to geotiff --window 10 20 60 31 --size 591 --out fine").err,
                HasSubstr("Resampled from 60 x 31 samples 30 m apart to 591 x 301, 3 m apart"));
    const Dataset fine = open("fine/height.tif");
    EXPECT_STREQ(GDALGetMetadataItem(fine.get(), "LAYOUT", "IMAGE_STRUCTURE"), "COG");
    EXPECT_STREQ(OSRGetAuthorityCode(GDALGetSpatialRef(fine.get()), nullptr), "32631");
    const Dataset lakes = open("fine/lakes.geojson");
    EXPECT_STREQ(OSRGetAuthorityCode(OGR_L_GetSpatialRef(GDALDatasetGetLayer(lakes.get(), 0)), nullptr),
                 "32631");

    GDALRasterBandH band = GDALGetRasterBand(fine.get(), 1);
    ASSERT_EQ(GDALGetOverviewCount(band), 2);
    long long later_offset = std::numeric_limits<long long>::max();
    for (GDALRasterBandH level : {band, GDALGetOverview(band, 0), GDALGetOverview(band, 1)}) {
        const Raster pixels(level);
        double worst_m = 0;
        for (int y = 0; y < pixels.height(); ++y) {
            for (int x = 0; x < pixels.width; ++x) {
                const double column = 10 + ((x + 0.5) * 591 / pixels.width - 0.5) / 10;
                const double row = 20 + ((y + 0.5) * 301 / pixels.height() - 0.5) / 10;
                worst_m = std::max(worst_m, std::abs(pixels.at(x, y) - (100 + 3 * column + row)));
            }
        }
        EXPECT_LT(worst_m, 0.01) << pixels.width;
        const long long offset = std::stoll(GDALGetMetadataItem(level, "BLOCK_OFFSET_0_0", "TIFF"));
        EXPECT_LT(offset, later_offset) << pixels.width;
        later_offset = offset;
    }
}

TEST_F(Export, NamesStayTextFromTheManifestOn) {
    const std::string name = R"(/Éboulis "nord" | `x1` \)";
    const std::string level = "L'île \"A/B\" <b>";
    here.write("m.json",
               to_line(Json::object(
                   {{"level", level}, {"layers", Json::object({{name, Json::object({{"order", 99}})}})}})));
    generate("m.json");
    run("thalweg tiles world && thalweg export world --to geotiff --out gis");
    EXPECT_EQ(json_at(here.read("world/meta.json"), "detail.layers").items.back().text, name);
    EXPECT_EQ(json_at(here.read("world/meta.json"), "detail.layer_files").items.back().text,
              "Eboulis_nord_x1");
    EXPECT_EQ(json_at(here.read("world/tiles/tiles.json"), "layers").items.back().text, name);
    EXPECT_EQ(picture("world/layers/Eboulis_nord_x1.png").samples,
              picture("world/tiles/layer_Eboulis_nord_x1_x0_y0.png").samples);
    EXPECT_EQ(json_at(here.read("gis/export.json"), "layers").items.back().text, name);
    EXPECT_EQ(json_at(here.read("gis/export.json"), "level").text, level);
    EXPECT_EQ(raster("gis/layers/Eboulis_nord_x_1.tif").at(0, 0), 255);
    EXPECT_THAT(here.read("gis/IMPORT.md"), HasSubstr(R"(`` /Éboulis "nord" \| `x1` \ ``)"));

    for (const std::string target : {"unreal", "unity", "godot", "gltf"}) {
        run("thalweg export world --to " + target);
        EXPECT_EQ(json_at(here.read("world/export/" + target + "/export.json"), "level").text, level);
    }

    run(R"(thalweg init new --set 'layers.a "b"/c.order=5' && thalweg generate new --size 65 --out again)");
    EXPECT_THAT(here.contents("again/layers"), testing::Contains(testing::Key("a_b_c.png")));
}

TEST_F(Export, ReplacesOnlyItsOwnFiles) {
    generate("--stage coast && thalweg export world --to geotiff");
    here.write("world/export/geotiff/notes.txt", "mine");
    const auto first = here.contents("world/export");
    generate("--stage coast --seed 8");
    EXPECT_TRUE(here.contents("world/export") == first);
    run("thalweg export world --to geotiff");
    EXPECT_FALSE(here.contents("world/export") == first);
    EXPECT_EQ(here.read("world/export/geotiff/notes.txt"), "mine");

    here.write("theirs/height.tif", "theirs");
    run("thalweg export world --to gltf --out mesh");
    for (const std::string out : {"world", "world/export", "theirs", "mesh"})
        expect_refusal("thalweg export world --to geotiff --out " + out, 2,
                       "is not a Thalweg geotiff export");
    expect_refusal("ulimit -f 20; thalweg export world --to geotiff --size 400", 1, "cannot write");
}

TEST_F(Export, RefusesBadInputAndLeavesNothingBehind) {
    generate("--stage coast");
    generate("--stage forcing --out early");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"world", "--to is required"},
        {"world --to fbx", "no target \"fbx\". Choose from"},
        {"nowhere --to geotiff", "nowhere"},
        {"early --to geotiff", "stopped before the coast stage"},
        {"world --to geotiff --window 200 0 62 10", "X + W at most 261"},
        {"world --to geotiff --window 0 9 9 2147483647", "outside this world"},
        {"world --to geotiff --window 0 0 1 9", "2 or more"},
        {"world --to geotiff --window 0 -1 9 9", "\"-1\" is not a whole number"},
        {"world --to geotiff --window 0 0 9", "--window"},
        {"world --to geotiff --size 1", "--size must be"},
        {"world --to gltf --max-error nan", "--max-error must be"},
        {"world --to gltf --scatter bushes", "--scatter must be none, trees or all"},
    };
    for (const auto& [arguments, words] : cases) expect_refusal("thalweg export " + arguments, 2, words);
    here.write("world/build_zones.geojson", "{");
    expect_refusal("thalweg export world --to geotiff", 2, "build_zones.geojson: it is cut short");
}

}  // namespace
}  // namespace thalweg::test
