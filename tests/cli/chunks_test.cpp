// The runtime's clients: `thalweg chunks`, the voxel export and the installed example.
#include <gdal.h>

#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <thalweg/thalweg.hpp>

#include "cli/maps.hpp"

namespace thalweg::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Chunks : public Maps {
protected:
    runtime::World open_world() const {
        runtime::World world;
        EXPECT_TRUE(world.open((here.path() / "world").c_str()));
        return world;
    }
    std::shared_ptr<void> open_raster(const std::string& name) const {
        GDALAllRegister();
        GDALDatasetH file = GDALOpen((here.path() / name).c_str(), GA_ReadOnly);
        if (file == nullptr) throw std::runtime_error(name);
        return {file, GDALClose};
    }
    /// The centre of the first pixel, and the size of one.
    std::array<double, 4> place_of(const std::string& name) const {
        std::array<double, 6> numbers{};
        GDALGetGeoTransform(open_raster(name).get(), numbers.data());
        return {numbers[0] + numbers[1] / 2, numbers[3] + numbers[5] / 2, numbers[1], numbers[5]};
    }
};

runtime::Column column_at(const runtime::World& world, double x_m, double y_m) {
    runtime::Column column{};
    EXPECT_TRUE(world.column(x_m, y_m, column));
    return column;
}

TEST_F(Chunks, TheMapsHoldTheRuntimesColumnsInTheWorldsCoordinates) {
    here.write("hill.asc", ascii_grid(hillside));
    run("thalweg generate --source-file hill.asc");
    const std::string said = run("thalweg chunks world --window 3 5 4 2 --json").out;
    EXPECT_EQ(json_at(said, "chunks").integer, 8);
    EXPECT_GT(json_at(said, "p50_ms").real, 0);
    EXPECT_GE(json_at(said, "p99_ms").real, json_at(said, "p50_ms").real);
    const std::array geology = place_of("world/geology.tif");
    EXPECT_THAT(place_of("chunks/height.tif"), ElementsAre(geology[0] + 192, geology[1] - 320, 1, -1));

    std::vector<float> heights_m(std::size_t{256} * 128);
    ASSERT_EQ(GDALRasterIO(GDALGetRasterBand(open_raster("chunks/height.tif").get(), 1), GF_Read, 0, 0, 256,
                           128, heights_m.data(), 256, 128, GDT_Float32, 0, 0),
              CE_None);
    const Picture materials = picture("chunks/material.png");
    const Picture families = picture("chunks/family.png");
    const runtime::World world = open_world();
    for (int k = 0; k < 256 * 128; ++k) {
        const int row = k / 256;
        const runtime::Column column = column_at(world, 192 + k % 256, 320 + row);
        ASSERT_EQ(heights_m[k], column.height_m);
        ASSERT_EQ(materials.samples[k], column.cover);
        ASSERT_EQ(families.samples[k], column.family);
    }
    EXPECT_EQ(
        json_at(here.read("chunks/chunks.json"), "materials").items[THALWEG_MATERIAL_SNOW].find("name")->text,
        "snow");

    const auto hash = [&](const std::string& flags) {
        return json_at(run("thalweg chunks world --json --out again " + flags).out, "hash").text;
    };
    EXPECT_EQ(hash("--window 3 5 4 2 --threads 7 --simd scalar"), json_at(said, "hash").text);
    EXPECT_EQ(here.contents("again").size(), here.contents("chunks").size());
    for (const char* name : {"/shaded.png", "/height.tif"})
        EXPECT_TRUE(here.read(std::string("again") + name) == here.read(std::string("chunks") + name))
            << name;
    EXPECT_NE(hash("--window 3 6 4 2"), json_at(said, "hash").text);
    EXPECT_EQ(hash("").size(), 16U);

    expect_refusal("thalweg chunks nowhere", 2, "nowhere");
    expect_refusal("thalweg chunks world --window 30 0 4 1", 2, "outside this world of 33 x 33 chunks");
    expect_refusal("thalweg chunks world --window 0 0 0 1", 2, "from 1 to 512");
    expect_refusal("thalweg chunks world --window 0 0 1.5 1", 2, "Count chunks");
    expect_refusal("thalweg chunks world --out world", 2, "not a Thalweg chunks folder");
    expect_refusal("thalweg export world --to vox --window 0 0 70 2", 2, "Keep W and H at most 67");
}

TEST_F(Chunks, LiveErosionIsDrawnAndHasOneHashAtAnyBudgetAndPlace) {
    run("thalweg generate --set vertices_per_side=257 --set quad_cm=400 --set spawn_pad_m=20");
    const std::string live = "thalweg live world --beats 20 --strength 50 --radius 48 --json ";
    const std::string said = run(live + "--at 512,512").out;
    EXPECT_EQ(json_at(said, "beats").integer, 20);
    for (const char* key : {"frames", "frame_ms_p99", "frame_ms_max", "columns_rewritten"})
        EXPECT_GT(json_at(said, key).real, 0) << key;
    for (const char* key : {"stale_columns", "rebuild_mismatches", "mass_error"})
        EXPECT_EQ(json_at(said, key).real, 0) << key;
    EXPECT_FALSE(here.read("live/before.png") == here.read("live/after.png"));
    EXPECT_EQ(picture("live/difference.png").width, picture("live/after.png").width);
    EXPECT_EQ(json_at(run(live + "--frame-budget-ms 0.02 --simd scalar").out, "hash").text,
              json_at(said, "hash").text);

    expect_refusal("thalweg live world --beats 1.5", 2, "whole number");
    expect_refusal("thalweg live world --frame-budget-ms nan", 2, "--frame-budget-ms");
    expect_refusal("thalweg live world --at 9000,1", 2, "outside this world");
    expect_refusal("thalweg live world --out world", 2, "not a Thalweg live folder");
}

TEST_F(Chunks, OnACylinderPlacesRaysAndWindowsCrossTheSeam) {
    paint_planet();
    run("thalweg bake planet.json --out world && thalweg chunks world --window 36 8 4 1");
    const runtime::World world = open_world();
    ASSERT_EQ(world.facts().width_m, 2400);
    const Picture materials = picture("chunks/material.png");
    for (int i = 0; i < 256; ++i)
        ASSERT_EQ(materials.at(i, 9), column_at(world, 36 * 64 + i - 4800, 521).cover) << i;

    for (const double east : {1, -1}) {
        runtime::Ray ray;
        ray.origin_m[0] = -20 * east;
        ray.origin_m[1] = 600;
        ray.origin_m[2] = column_at(world, 0, 600).height_m + 60;
        ray.direction[0] = east;
        runtime::Hit hit;
        ASSERT_TRUE(world.cast_ray(ray, hit));
        EXPECT_GT(hit.position_m[0] * east, 0);
        float ground_m = NAN;
        ASSERT_TRUE(world.height(hit.position_m[0], 600, ground_m));
        EXPECT_NEAR(hit.position_m[2], ground_m, 1e-3);

        ray.origin_m[2] = 5000;
        ray.direction[2] = 0;
        ASSERT_TRUE(world.cast_ray(ray, hit));
        EXPECT_EQ(hit.found, 0);
    }
}

/// Reads a .vox file by its published description, and shares nothing with the writer.
class VoxReader {
public:
    /// Each colour, by place in the editor's world.
    std::map<std::array<int, 3>, int> voxels;
    std::string palette;

    explicit VoxReader(std::string file) : bytes_(std::move(file)) {
        EXPECT_EQ(take(4), "VOX ");
        EXPECT_EQ(number(), 150);
        EXPECT_EQ(take(8), std::string("MAIN\0\0\0\0", 8));
        EXPECT_EQ(number() + 20U, bytes_.size());
        while (at_ < bytes_.size()) {
            const std::string tag = take(4);
            const std::size_t end = at_ + 8 + peek();
            at_ += 8;
            read_part(tag);
            EXPECT_EQ(at_, end) << tag;
            at_ = end;
        }
        place(0, {});
    }

private:
    struct Node {
        std::array<int, 3> shift{};
        std::vector<int> children;
        int model = -1;
    };

    std::string take(std::size_t count) { return bytes_.substr(std::exchange(at_, at_ + count), count); }
    int peek() const {
        std::int32_t value = 0;
        bytes_.copy(reinterpret_cast<char*>(&value), 4, at_);
        return value;
    }
    int number() {
        const int value = peek();
        at_ += 4;
        return value;
    }
    std::map<std::string, std::string> dictionary() {
        std::map<std::string, std::string> pairs;
        for (int left = number(); left > 0; --left) {
            const std::string key = take(number());
            pairs[key] = take(number());
        }
        return pairs;
    }

    void read_part(const std::string& tag) {
        if (tag == "SIZE") return sizes_.push_back({number(), number(), number()});
        if (tag == "XYZI") return models_.push_back(take(std::size_t{4} * number()));
        if (tag == "RGBA") {
            palette = take(1024);
            return;
        }
        const int id = number();
        dictionary();
        if (tag == "LAYR") number();
        if (tag == "nGRP") {
            for (int left = number(); left > 0; --left) nodes_[id].children.push_back(number());
        } else if (tag == "nTRN") {
            Node& node = nodes_[id];
            node.children = {number()};
            take(8);
            EXPECT_EQ(number(), 1);
            std::istringstream(dictionary()["_t"]) >> node.shift[0] >> node.shift[1] >> node.shift[2];
        } else if (tag == "nSHP") {
            EXPECT_EQ(number(), 1);
            nodes_[id].model = number();
            dictionary();
        }
    }

    void place(int id, std::array<int, 3> shift) {
        const Node& node = nodes_.at(id);
        for (int axis = 0; axis < 3; ++axis) shift[axis] += node.shift[axis];
        for (const int child : node.children) place(child, shift);
        if (node.model < 0) return;
        const std::array<int, 3>& size = sizes_.at(node.model);
        const std::string& model = models_.at(node.model);
        for (std::size_t k = 0; k < model.size(); k += 4) {
            std::array<int, 3> at{};
            for (int axis = 0; axis < 3; ++axis) {
                const int own = static_cast<unsigned char>(model[k + axis]);
                ASSERT_TRUE(own < size[axis] && size[axis] <= 256);
                at[axis] = shift[axis] - size[axis] / 2 + own;
            }
            ASSERT_TRUE(voxels.emplace(at, static_cast<unsigned char>(model[k + 3])).second);
        }
    }

    std::string bytes_;
    std::size_t at_ = 0;
    std::vector<std::array<int, 3>> sizes_;
    std::vector<std::string> models_;
    std::map<int, Node> nodes_;
};

TEST_F(Chunks, AVoxExportHoldsEachColumnFromItsFloorToItsWater) {
    generate("--stage coast && thalweg export world --to vox --window 0 130 150 2 --out strip");
    const std::string index = here.read("strip/export.json");
    EXPECT_GE(json_at(index, "figures.models").integer, 3);
    const VoxReader vox(here.read("strip/world.vox"));
    const std::uint32_t sand = thalweg_material_colour(THALWEG_MATERIAL_SAND);
    EXPECT_EQ(static_cast<unsigned char>(vox.palette.at(4 * (THALWEG_MATERIAL_SAND - 1))), sand >> 16U);

    const runtime::World world = open_world();
    const auto floor_m = static_cast<int>(json_at(index, "figures.floor_m").integer);
    std::map<int, std::size_t> counts;
    std::size_t filled = 0;
    for (int y = 0; y < 5; ++y) {
        for (int x = 0; x < 597; ++x) {
            const runtime::Column column = column_at(world, x, 520 + y);
            for (int z = 0;; ++z, ++filled) {
                const double middle_m = floor_m + z + 0.5;
                thalweg_material material = 0;
                ASSERT_TRUE(world.column_materials(column, middle_m, 0, &material, 1));
                if (material == THALWEG_MATERIAL_AIR) break;
                if (middle_m <= column.height_m && middle_m + 1 > column.height_m) {
                    const bool is_brook = column.water_m > column.height_m && column.water_m < middle_m + 1;
                    material = is_brook ? thalweg_material{THALWEG_MATERIAL_WATER} : column.cover;
                }
                ASSERT_EQ(vox.voxels.at({x - 298, 2 - y, z}), material) << x << ", " << y << ", " << z;
                ++counts[material];
            }
        }
    }
    EXPECT_EQ(vox.voxels.size(), filled);
    EXPECT_GT(counts[THALWEG_MATERIAL_WATER], 100U);
    EXPECT_GE(counts.size(), 5U);

    run("thalweg export world --to vox --out usual");
    EXPECT_THAT(here.read("usual/IMPORT.md"), HasSubstr("| 253 x 253 x "));
    const Outcome large = run("thalweg export world --to vox --window 0 0 261 261 --json");
    EXPECT_THAT(large.err, HasSubstr("The ground is hollow"));
    EXPECT_GT(json_at(large.out, "index.figures.voxels").integer, 3 * 1041 * 1041);
    EXPECT_LT(json_at(large.out, "index.figures.voxels").integer, 10 * 1041 * 1041);
}

TEST_F(Chunks, TheExampleBuildsAgainstAnInstalledLibraryByCMakeAndByPkgConfig) {
    setenv("CMAKE", THALWEG_CMAKE, 1);
    setenv("CFLAGS", "-std=c99 -pedantic-errors -Wall -Wextra -Werror -fsanitize=" THALWEG_SANITIZE, 1);
    if (std::strlen(THALWEG_SANITIZE) == 0)
        setenv("CFLAGS", "-std=c99 -pedantic-errors -Wall -Wextra -Werror", 1);
    generate();
    run(R"sh(set -e
        DESTDIR="$HERE" "$CMAKE" --install "$BIN" --component Unspecified --prefix /made
        mv made moved
        "$CMAKE" -G Ninja -S moved/share/thalweg/examples/runtime -B built -DCMAKE_PREFIX_PATH="$HERE/moved"
        "$CMAKE" --build built
        export PKG_CONFIG_PATH=$(dirname "$(find moved -name thalweg.pc)")
        ln -s "$(pkg-config --variable=libdir thalweg)" libraries
        source=moved/share/thalweg/examples/runtime/walk.c
        cc $CFLAGS $source $(pkg-config --cflags --libs thalweg) -o shared
        flags=$(pkg-config --cflags --libs --static thalweg | sed s/-lthalweg/-l:libthalweg.a/)
        cc $CFLAGS $source $flags -o static)sh");
    const std::string said = run("built/walk world").out;
    EXPECT_THAT(said, HasSubstr("The world is 1040 by 1040 m.\nChunk ("));
    EXPECT_THAT(said, HasSubstr("To the north you see"));
    for (const char* other :
         {"built/walk_static world", "./static world", "LD_LIBRARY_PATH=libraries ./shared world"})
        EXPECT_EQ(run(other).out, said);
    EXPECT_EQ(shell("./static nowhere").exit_code, 1);

    EXPECT_EQ(
        run("nm -D --defined-only --format=just-symbols libraries/libthalweg.so | LC_ALL=C sort").out,
        run(R"(grep -oh '^THALWEG_API [^(]*' moved/include/thalweg/*.h | sed 's/.* //' | LC_ALL=C sort)")
            .out);
    EXPECT_THAT(run("ldd libraries/libthalweg.so").out,
                testing::Not(testing::ContainsRegex("tbb|gdal|tiff")));
}

}  // namespace
}  // namespace thalweg::test
