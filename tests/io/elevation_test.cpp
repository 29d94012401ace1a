#include "io/elevation.hpp"

#include <ImfRgbaFile.h>
#include <gdal.h>
#include <gmock/gmock.h>
#include <ogr_srs_api.h>

#include <cmath>
#include <regex>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "io/png.hpp"
#include "io/raster.hpp"
#include "store/geotiff.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using test::read_bytes;
using test::write_bytes;
using testing::Contains;
using testing::HasSubstr;
using System = std::shared_ptr<void>;
using Dataset = std::shared_ptr<void>;

constexpr GeoTransform kUtm{500000, 10, 0, 4000000, 0, -10};

System system_named(const std::string& name) {
    System system(OSRNewSpatialReference(nullptr), OSRRelease);
    EXPECT_EQ(OSRSetFromUserInput(system.get(), name.c_str()), OGRERR_NONE) << name;
    OSRSetAxisMappingStrategy(system.get(), OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

Dataset open_dataset(const fs::path& path, GDALAccess access = GA_ReadOnly) {
    return {GDALOpen(path.c_str(), access), GDALClose};
}

Grid<float> read_with_gdal(const Dataset& file) {
    Grid<float> grid(GDALGetRasterXSize(file.get()), GDALGetRasterYSize(file.get()));
    EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(file.get(), 1), GF_Read, 0, 0, grid.width(), grid.height(),
                           grid.data(), grid.width(), grid.height(), GDT_Float32, 0, 0),
              CE_None);
    return grid;
}

/// A plane, so that any sample's height tells where it came from.
float plane(double x, double y) {
    return static_cast<float>(100 + 3 * x + 7 * y);
}

Grid<float> plane_grid(int width = 60, int height = 40) {
    return make_grid({}, Frame{width, height}, plane);
}

class ElevationFile : public testing::Test {
protected:
    ElevationFile() { GDALAllRegister(); }

    fs::path make(Grid<float> values, GeoTransform transform, const std::string& crs,
                  GDALDataType type = GDT_Float32, const char* driver = "GTiff",
                  const char* name = "dem.tif") const {
        const int w = values.width();
        const int h = values.height();
        const Dataset file(
            GDALCreate(GDALGetDriverByName(driver), (scratch / name).c_str(), w, h, 1, type, nullptr),
            GDALClose);
        GDALSetGeoTransform(file.get(), transform.data());
        GDALSetSpatialRef(file.get(), system_named(crs).get());
        EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(file.get(), 1), GF_Write, 0, 0, w, h, values.data(), w, h,
                               GDT_Float32, 0, 0),
                  CE_None);
        return scratch / name;
    }

    Elevation read(const fs::path& path) const {
        Elevation result = read_elevation({}, path, options);
        EXPECT_EQ(probe_elevation(path, options).frame, result.frame);
        return result;
    }
    std::string refusal(const fs::path& path) const {
        return test::message_of<InputError>([&] { read(path); });
    }

    /// Stores the result, and asks GDAL and PROJ where each of its samples lies in the plane that `path`
    /// holds.
    Elevation expect_plane_in_place(const fs::path& path, double unit_m = 1.0,
                                    double tolerance_m = 0.05) const {
        Elevation result = read(path);
        write_geotiff({}, scratch / "stored.tif", result.frame, result.place, result.height_m);
        CPLErrorReset();
        const Dataset stored = open_dataset(scratch / "stored.tif");
        const Dataset source = open_dataset(path);
        const Grid<float> heights = read_with_gdal(stored);
        EXPECT_TRUE(heights == result.height_m);
        GeoTransform from{};
        GeoTransform to{};
        GeoTransform to_pixel{};
        GDALGetGeoTransform(stored.get(), from.data());
        GDALGetGeoTransform(source.get(), to.data());
        EXPECT_TRUE(GDALInvGeoTransform(to.data(), to_pixel.data()));
        const System move(
            OCTNewCoordinateTransformation(GDALGetSpatialRef(stored.get()), GDALGetSpatialRef(source.get())),
            OCTDestroyCoordinateTransformation);
        EXPECT_STREQ(CPLGetLastErrorMsg(), "");
        double worst_m = 0.0;
        for (int row = 1; row < heights.height() - 1; ++row) {
            for (int column = 1; column < heights.width() - 1; ++column) {
                double x = 0;
                double y = 0;
                GDALApplyGeoTransform(from.data(), column + 0.5, row + 0.5, &x, &y);
                OCTTransform(move.get(), 1, &x, &y, nullptr);
                GDALApplyGeoTransform(to_pixel.data(), x, y, &x, &y);
                worst_m =
                    std::max(worst_m, std::abs(heights(column, row) - plane(x - 0.5, y - 0.5) * unit_m));
            }
        }
        EXPECT_LT(worst_m, tolerance_m);
        return result;
    }

    test::ScratchFolder scratch;
    ElevationOptions options{.canvas = {40, 40, 8.0}};
};

TEST_F(ElevationFile, SquareMetrePixelsAreKeptBitForBit) {
    const Elevation result = expect_plane_in_place(make(plane_grid(), kUtm, "EPSG:32611"));
    EXPECT_TRUE(result.height_m == plane_grid());
    EXPECT_EQ(result.frame, (Frame{60, 40, 10.0}));
    EXPECT_EQ(result.place, (Georeference{32611, "", 500005, 3999995}));
    EXPECT_THAT(result.notes, testing::IsEmpty());
}

TEST_F(ElevationFile, AnyOrientationComesOutNorthUpAndInPlace) {
    for (const GeoTransform& transform : {GeoTransform{500000, 10, 0, 4000000, 0, 10},
                                          {500000, -10, 0, 4000000, 0, -10},
                                          {500000, 0, 10, 4000000, 10, 0},
                                          {500000, 10, 0, 4000000, 0, -25},
                                          {500000, 8, 6, 4000000, 6, -8}}) {
        EXPECT_GT(expect_plane_in_place(make(plane_grid(), transform, "EPSG:32611")).frame.size(), 800U);
    }
}

TEST_F(ElevationFile, DegreesGetTrueScale) {
    // At 60 degrees a degree is 55 800 m east to west, and 111 412 m north to south.
    for (const double north : {60.02, -59.98}) {
        const Frame frame =
            expect_plane_in_place(make(plane_grid(201, 41), {10, 0.001, 0, north, 0, -0.001}, "EPSG:4326"),
                                  1.0, 0.1)
                .frame;
        EXPECT_NEAR(frame.extent_x_m(), 0.2 * 55800, 60);
        EXPECT_NEAR(frame.extent_y_m(), 0.04 * 111412, 2);
    }
    EXPECT_THAT(refusal(make(plane_grid(), {0, 0.01, 0, 90, 0, -0.01}, "EPSG:4326")), HasSubstr("pole"));
    EXPECT_THAT(refusal(make(plane_grid(), kUtm, "EPSG:4326")), HasSubstr("not on the globe"));
}

TEST_F(ElevationFile, ALocalMercatorIsStoredInStandardKeys) {
    const Elevation result =
        expect_plane_in_place(make(plane_grid(), {-110, 0.001, 0, 40, 0, -0.001}, "EPSG:4269"), 1.0, 0.1);
    EXPECT_THAT(read_bytes(scratch / "stored.tif"), testing::Not(HasSubstr("ESRI PE String")));
    EXPECT_TRUE(OSRIsSame(GDALGetSpatialRef(open_dataset(scratch / "stored.tif").get()),
                          system_named(crs_name(result.place)).get()));
}

TEST_F(ElevationFile, WebMercatorIsHalfItsSizeAtSixtyDegrees) {
    const Frame frame =
        expect_plane_in_place(make(plane_grid(), {1e6, 10, 0, 8399938, 0, -10}, "EPSG:3857")).frame;
    EXPECT_NEAR(frame.extent_x_m(), 295, 2);
    EXPECT_NEAR(frame.extent_y_m(), 195, 1);
}

TEST_F(ElevationFile, FeetBecomeMetres) {
    const double foot_m = 1200.0 / 3937;
    const fs::path state_plane = make(plane_grid(), {6.5e6, 10, 0, 1.9e6, 0, -10}, "EPSG:2229");
    EXPECT_NEAR(expect_plane_in_place(state_plane, foot_m).frame.cell_m, 10 * foot_m, 1e-9);
    options.height_unit = "m";
    expect_plane_in_place(state_plane);
    options.height_unit = "auto";
    EXPECT_FLOAT_EQ(read(make(plane_grid(), kUtm, "EPSG:26911+6360")).height_m(0, 0), 30.480061F);
}

TEST_F(ElevationFile, ASystemWithoutACodeSurvives) {
    const std::string crs = "+proj=laea +lat_0=47 +lon_0=9 +x_0=500000 +y_0=4000000 +datum=WGS84";
    EXPECT_EQ(expect_plane_in_place(make(plane_grid(), kUtm, crs)).place.epsg, 0);
}

TEST_F(ElevationFile, ALocalGridIsTheOneThatGeoJsonNames) {
    write_geotiff({}, scratch / "local.tif", {60, 40, 8.0}, {}, plane_grid());
    EXPECT_TRUE(OSRIsSame(GDALGetSpatialRef(open_dataset(scratch / "local.tif").get()),
                          system_named(crs_name({})).get()));
    const Elevation result = read(scratch / "local.tif");
    EXPECT_EQ(result.place, Georeference{});
    EXPECT_EQ(result.frame, (Frame{60, 40, 8.0}));
}

TEST_F(ElevationFile, ScaleAndOffsetApply) {
    const fs::path path = make(plane_grid(), kUtm, "EPSG:32611", GDT_Int16);
    GDALSetRasterScale(GDALGetRasterBand(open_dataset(path, GA_Update).get(), 1), 0.5);
    GDALSetRasterOffset(GDALGetRasterBand(open_dataset(path, GA_Update).get(), 1), -20);
    EXPECT_EQ(read(path).height_m(0, 0), 30.0F);
}

TEST_F(ElevationFile, DepthsBecomeHeightsAndWestingsAreNoted) {
    EXPECT_EQ(read(make(plane_grid(), kUtm, "EPSG:32611+5715")).height_m(0, 0), -100.0F);
    EXPECT_THAT(read(make(plane_grid(), {5e4, -10, 0, 2.9e6, 0, 10}, "EPSG:2053")).notes,
                Contains(HasSubstr("north is not up")));
}

TEST_F(ElevationFile, TheFilesBesideATiffAreRead) {
    const fs::path path = scratch / "a.tif";
    GDALClose(GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(), 9, 9, 1, GDT_Float32, nullptr));
    const std::string world = "10\r\n0\r\n0\r\n-10\r\n500000\r\n4000000\r\n";
    write_bytes(scratch / "a.tfw", world);
    write_bytes(scratch / "a.PRJ",
                "\xef\xbb\xbfProjection UTM\nZone 11\nDatum WGS84\nZunits FEET\nUnits METERS\n");
    write_bytes(scratch / "a.tif.aux.xml",
                R"(<PAMDataset><PAMRasterBand band="1"><Offset>100</Offset></PAMRasterBand></PAMDataset>)");
    const Elevation result = read(path);
    EXPECT_EQ(result.place, (Georeference{32611, "", 500000, 4000000}));
    EXPECT_FLOAT_EQ(result.height_m(0, 0), 30.48F);
    write_bytes(scratch / "a.tfw", "\xef\xbb\xbf" + world);
    EXPECT_THAT(refusal(path), HasSubstr("a.tfw: it starts with a byte-order mark"));
}

TEST_F(ElevationFile, AHeaderThatGdalMayMisreadIsNotPassedInSilence) {
    const fs::path bil = make(plane_grid(), kUtm, "EPSG:32611", GDT_Int16, "EHdr", "a.bil");
    const std::string header = read_bytes(scratch / "a.hdr");
    ASSERT_THAT(header, testing::StartsWith("BYTEORDER"));
    write_bytes(scratch / "a.hdr", "\xef\xbb\xbf" + header);
    EXPECT_THAT(refusal(bil), HasSubstr("a.hdr: it starts with a byte-order mark"));
    write_bytes(scratch / "a.hdr", header.substr(header.find('\n') + 1));
    EXPECT_THAT(read(bil).notes, Contains(HasSubstr("BYTEORDER I")));
}

TEST_F(ElevationFile, UnusualTiffSamplesKeepTheirMeaning) {
    const auto copy = [&](const fs::path& from, const char* option) {
        const std::array<const char*, 2> settings{option, nullptr};
        GDALClose(GDALCreateCopy(GDALGetDriverByName("GTiff"), (scratch / "b.tif").c_str(),
                                 open_dataset(from).get(), 0, settings.data(), nullptr, nullptr));
        return scratch / "b.tif";
    };
    Grid<float> bytes(9, 9, 251.0F);
    bytes(4, 4) = 128;
    const fs::path path = copy(make(std::move(bytes), kUtm, "EPSG:32611", GDT_Byte), "PIXELTYPE=SIGNEDBYTE");
    GDALSetRasterNoDataValue(GDALGetRasterBand(open_dataset(path, GA_Update).get(), 1), -128);
    EXPECT_NEAR(read(path).height_m(4, 4), -5, 1e-3);

    const Grid<std::uint16_t> codes(40, 40, 1000);
    write_png({}, scratch / "a.png", {40, 40, PngFormat::grey16},
              std::as_bytes(std::span(codes.data(), codes.size())));
    options.elevation_m = {0, 65535};
    EXPECT_EQ(read(copy(scratch / "a.png", "PHOTOMETRIC=MINISWHITE")).height_m(4, 4), 64535.0F);
}

TEST_F(ElevationFile, GreyPngsOfEveryDepthAreWhatGdalReads) {
    const fs::path folder = THALWEG_SOURCE_DIR "/../shared/data/pngsuite";
    if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
    options.canvas = {32, 32, 1.0};
    for (const int bits : {1, 2, 4, 8, 16}) {
        options.elevation_m = {0, (1 << bits) - 1.0};
        const std::string ending = (bits < 10 ? "0g0" : "0g") + std::to_string(bits) + ".png";
        // GDAL 3.6 swaps the bytes of an interlaced file of 16 bits, so it gets the plain twin.
        const Grid<float> expected = read_with_gdal(open_dataset(folder / ("basn" + ending)));
        for (const char* start : {"basn", "basi"})
            EXPECT_TRUE(read(folder / (start + ending)).height_m == expected) << start << ending;
    }
    EXPECT_THAT(read(folder / "basi4a16.png").notes, Contains(HasSubstr("void samples")));
}

TEST_F(ElevationFile, SizeSetsTheLongerSideAndAverages) {
    options.size = 237;
    EXPECT_EQ(expect_plane_in_place(make(plane_grid(), kUtm, "EPSG:32611")).frame, (Frame{237, 157, 2.5}));
    options.size = 21;
    const auto chequer = [](int x, int y) { return (x + y) % 2 == 0 ? 0.0F : 100.0F; };
    EXPECT_NEAR(read(make(make_grid({}, Frame{81, 81}, chequer), kUtm, "EPSG:32611")).height_m(9, 9), 50, 1);
}

TEST_F(ElevationFile, VoidsOfEveryFormAreSpannedSmoothly) {
    for (const float code : {-5.0F, kVoid, -9999.0F, -3.4e38F}) {
        Grid<float> values = plane_grid(200, 150);
        for (int y = 21; y < 130; ++y) std::fill_n(values.row(y) + 33, 140, code);
        const fs::path path = make(std::move(values), kUtm, "EPSG:32611");
        GDALSetRasterNoDataValue(GDALGetRasterBand(open_dataset(path, GA_Update).get(), 1), -5.0);
        // The plane rises 1180 m across this void.
        const Elevation result = expect_plane_in_place(path, 1.0, 2.0);
        EXPECT_THAT(result.notes, Contains(HasSubstr("Filled 15260 void samples")));
        EXPECT_TRUE(read_elevation({make_thread_pool(7)}, path, options).height_m == result.height_m);
    }
    EXPECT_THAT(refusal(make(Grid<float>(9, 9, kVoid), kUtm, "EPSG:32611")),
                HasSubstr("every sample is void"));
}

TEST_F(ElevationFile, AVoidPastALowShoreIsSeaAndOnePastHighGroundIsNot) {
    const auto strip = [](int x, int) { return x < 10 || x > 50 ? kVoid : static_cast<float>(5 * x - 48); };
    const fs::path path = make(make_grid({}, Frame{60, 40}, strip), kUtm, "EPSG:32611");
    EXPECT_EQ(read(path).height_m(3, 20), 0.0F);
    EXPECT_NEAR(read(path).height_m(55, 20), 202, 0.5);
    options.voids = "fill";
    EXPECT_NEAR(read(path).height_m(3, 20), 2, 0.5);
    options.voids = "sea";
    EXPECT_EQ(read(path).height_m(55, 20), 0.0F);
}

TEST_F(ElevationFile, AMarginOfZerosBelowACliffIsKeptAndNoted) {
    for (const float rim_m : {2.0F, 300.0F}) {
        const auto clipped = [&](int x, int) { return x < 10 ? 0.0F : rim_m; };
        const Elevation result = read(make(make_grid({}, Frame{60, 40}, clipped), kUtm, "EPSG:32611"));
        EXPECT_EQ(result.height_m(3, 20), 0.0F);
        EXPECT_EQ(result.notes.size(), rim_m > 100 ? 1U : 0U);
    }
}

const std::string kAsc =
    "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2.5\nNODATA_value -9999\n1.5 2 3\n4 5 -6.25\n";

std::string asc_with(const std::string& pattern, const std::string& text) {
    return std::regex_replace(kAsc, std::regex(pattern), text);
}

TEST_F(ElevationFile, AnAsciiGridReadsHoweverItWasSaved) {
    std::string utf16 = "\xff\xfe";
    for (const char letter : kAsc) utf16 += {letter, 0};
    for (const std::string& text :
         {kAsc, "\xef\xbb\xbf" + kAsc, utf16, utf16.substr(2), asc_with("\n", "\r\n"), asc_with("\n", "\r"),
          asc_with(" ", "\t "), asc_with("\\.", ","), asc_with("ncols", "NCOLS"), asc_with("NODATA.*\n", ""),
          asc_with("25\n", "25"), asc_with("xllcorner 100", "xllcenter 101.25")}) {
        const Elevation result = read(write_bytes(scratch / "a.asc", text));
        EXPECT_THAT(std::vector(result.height_m.begin(), result.height_m.end()),
                    testing::ElementsAre(1.5, 2, 3, 4, 5, -6.25))
            << text;
        EXPECT_EQ(result.frame, (Frame{3, 2, 2.5}));
        EXPECT_EQ(result.place, (Georeference{0, "", 101.25, 203.75}));
    }
    write_bytes(scratch / "a.prj", "Projection UTM\r\nZone 11\r\nDatum WGS84\r\nUnits METERS\r\n");
    EXPECT_EQ(read(scratch / "a.asc").place.epsg, 32611);
}

TEST_F(ElevationFile, AnAsciiGridsFaultsAreNamed) {
    const auto fault = [&](const char* from, const char* to) {
        return refusal(write_bytes(scratch / "a.asc", asc_with(from, to)));
    };
    EXPECT_THAT(fault("4 5", "4 5O"), HasSubstr("a.asc:8: \"5O\" is not a number"));
    EXPECT_THAT(fault(" -6.25", ""), HasSubstr("after 5 of 6"));
    EXPECT_THAT(fault("4 5", "4 4 5"), HasSubstr("more than 3 x 2"));
    EXPECT_THAT(fault("4 5", "4 1,005"), HasSubstr("thousands"));
    EXPECT_THAT(fault("cellsize", "celsize"), HasSubstr("no cellsize"));
    EXPECT_THAT(fault("ncols 3", "ncols 70000"), HasSubstr("limit of 65536"));
}

TEST_F(ElevationFile, BilAndHgtReadWholeOrNotAtAll) {
    const fs::path bil = make(plane_grid(), kUtm, "EPSG:32611", GDT_Int16, "EHdr", "a.bil");
    EXPECT_TRUE(read(bil).height_m == plane_grid());
    const fs::path hgt = write_bytes(scratch / "S01W002.hgt", std::string(2 * 1201 * 1201, 1));
    options.size = 65;
    EXPECT_EQ(read(hgt).height_m(5, 5), 257.0F);
    for (const fs::path& path : {bil, hgt, make(plane_grid(), kUtm, "EPSG:32611")}) {
        fs::resize_file(path, fs::file_size(path) * 3 / 4);
        EXPECT_THAT(refusal(path), testing::AllOf(HasSubstr(path.string()), HasSubstr("again")));
    }
}

TEST_F(ElevationFile, BareImagesAreCroppedScaledAndFlipped) {
    const auto codes =
        make_grid({}, Frame{60, 40}, [](int x, int y) { return static_cast<std::uint16_t>(plane(x, y)); });
    const std::string raw(reinterpret_cast<const char*>(codes.data()), 2 * codes.size());
    write_png({}, scratch / "a.png", {60, 40, PngFormat::grey16}, std::as_bytes(std::span(raw)));
    EXPECT_THAT(refusal(scratch / "a.png"), HasSubstr("--source-elevation"));
    EXPECT_THAT(refusal(write_bytes(scratch / "a.r16", raw)), HasSubstr("a.json"));
    write_bytes(scratch / "a.json", R"({"width": 60, "height": 40, "bpp": 16})");
    options.elevation_m = {-35, 65500};
    for (const char* name : {"a.png", "a.r16"}) {
        options.flip_y = options.flip_x = false;
        EXPECT_FLOAT_EQ(read(scratch / name).height_m(1, 2), plane(11, 2) - 35);
        options.flip_y = options.flip_x = true;
        EXPECT_FLOAT_EQ(read(scratch / name).height_m(1, 2), plane(48, 37) - 35);
    }
    fs::resize_file(scratch / "a.png", fs::file_size(scratch / "a.png") / 2);
    EXPECT_THAT(refusal(scratch / "a.png"), HasSubstr("cut short"));
}

TEST_F(ElevationFile, GreyMayBeRgbAndMayBeSmoothedButColourIsRefused) {
    std::string pixels(40 * 40 * 3, 51);
    const auto save = [&] {
        return write_bytes(scratch / "a.png",
                           encode_png({}, {40, 40, PngFormat::rgb8}, std::as_bytes(std::span(pixels))));
    };
    pixels.replace(3 * (20 * 40 + 20), 3, 3, 102);
    options.elevation_m = {0, 1000};
    EXPECT_FLOAT_EQ(read(save()).height_m(20, 20), 400);
    options.smoothing_px = 2;
    EXPECT_NEAR(read(save()).height_m(20, 20), 208, 2);
    pixels[1] = 0;
    EXPECT_THAT(refusal(save()), HasSubstr("colour picture"));
}

TEST_F(ElevationFile, ExrHoldsMetres) {
    const fs::path path = scratch / "a.exr";
    {
        std::vector<Imf::Rgba> pixels;
        for (const float height_m : plane_grid(40, 40)) pixels.emplace_back(height_m, 0.0F, 0.0F);
        Imf::RgbaOutputFile file(path.c_str(), 40, 40);
        file.setFrameBuffer(pixels.data(), 1, 40);
        file.writePixels(40);
    }
    EXPECT_TRUE(read(path).height_m == plane_grid(40, 40));
    fs::resize_file(path, fs::file_size(path) - 20);
    EXPECT_THAT(refusal(path), HasSubstr("cut short"));
}

TEST_F(ElevationFile, OnlyLocalFilesOfTheListedFormatsOpen) {
    EXPECT_THAT(refusal("/vsimem/a.tif"), HasSubstr("no such file"));
    EXPECT_THAT(refusal(scratch.path()), HasSubstr("not a plain file"));
    const std::string vrt =
        R"(<VRTDataset rasterXSize="9" rasterYSize="9"><VRTRasterBand band="1"/></VRTDataset>)";
    for (const char* name : {"a.vrt", "a.tif", "a.bil"})
        EXPECT_THROW(read(write_bytes(scratch / name, vrt)), InputError);
}

TEST_F(ElevationFile, RealSurveysKeepTheirScaleAndHeights) {
    const fs::path folder = THALWEG_SOURCE_DIR "/../shared/data/dem";
    if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
    for (const char* name : {"bigtujunga_30m.tif", "mackay_30m.tif", "missoula_31m.tif", "pozo_7m.tif"}) {
        EXPECT_TRUE(read(folder / name).height_m == read_with_gdal(open_dataset(folder / name))) << name;
    }
    for (const auto& [name, east_m, north_m, peak_m] :
         {std::tuple{"N00E010.hgt", 111315, 110574, 1005}, {"portland_10m.tif", 6243, 6658, 328}}) {
        const Elevation result = read(folder / name);
        EXPECT_NEAR(result.frame.extent_x_m(), east_m, 0.001 * east_m);
        EXPECT_NEAR(result.frame.extent_y_m(), north_m, 0.001 * north_m);
        EXPECT_NEAR(std::ranges::max(result.height_m), peak_m, 0.01 * peak_m);
    }
}

}  // namespace
}  // namespace thalweg
