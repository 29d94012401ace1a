// What `bake`, `generate` and `tiles` write for the runtime, as the runtime reads it.
#include <cmath>
#include <thread>

#include "cli/maps.hpp"
#include "core/hash.hpp"
#include "runtime/open_world.hpp"
#include "store/world_files.hpp"

namespace thalweg::test {
namespace {

namespace fs = std::filesystem;

/// Of a diagonal of chunks that passes both ends of a small world, and of every level of detail.
std::vector<std::uint64_t> prints(const OpenWorld& world, int chunks = 40) {
    std::vector<std::uint64_t> found;
    ChunkScratch scratch;
    const auto chunk = std::make_unique<Chunk>();
    for (int i = -1; i < chunks; ++i) {
        world.chunk(i, i / 2, scratch, *chunk);
        found.push_back(fingerprint(*chunk));
    }
    std::vector<float> heights_m(std::size_t{20} * 20);
    for (int lod = 0; lod <= OpenWorld::kMostLod; ++lod) {
        world.read_heights({-3, -2, 20, 20}, lod, scratch, heights_m.data(), 20);
        found.push_back(fingerprint(heights_m));
    }
    return found;
}

class RuntimeFiles : public Maps {
protected:
    fs::path at(const std::string& name) const { return here.path() / name; }

    /// Compares all the base heights of `folder` with world/height.png, and returns how many tiles were made.
    std::uint64_t tiles_made_for(const std::string& folder) const {
        const Picture wanted = picture("world/height.png");
        const OpenWorld world(at(folder));
        std::vector<std::uint16_t> samples(wanted.samples.size());
        for (int y = 0; y < wanted.height; y += 100) {
            for (int x = 0; x < wanted.width; x += 150) {
                world.chunk_source().heights(
                    {x, y, std::min(150, wanted.width - x), std::min(100, wanted.height - y)},
                    &samples[static_cast<std::size_t>(y) * wanted.width + x], wanted.width);
            }
        }
        EXPECT_TRUE(samples == wanted.samples) << folder;
        return world.cache_use().tiles_made;
    }

    /// Empty if the world gives `sound`, and else what was wrong with it.
    std::optional<WorldFault> fault_of(const std::string& folder,
                                       const std::vector<std::uint64_t>& sound) const {
        try {
            const OpenWorld world(at(folder));
            world.prefetch({0, 0, 1e4, 1e4});
            EXPECT_EQ(prints(world, 1), sound);
            return std::nullopt;
        } catch (const WorldError& error) {
            return error.fault();
        }
    }
};

TEST_F(RuntimeFiles, StoredAndMadeHeightsAreThoseOfThePicture) {
    generate("--threads 3");
    generate("--stage coast --out bare --threads 1");
    EXPECT_EQ(tiles_made_for("world"), 0U);
    EXPECT_EQ(tiles_made_for("bare"), 9U);
    EXPECT_EQ(prints(OpenWorld(at("world"))), prints(OpenWorld(at("bare"))));
    auto files = here.contents("world/runtime");
    EXPECT_EQ(files.erase("heights.bin"), 1U);
    EXPECT_EQ(files, here.contents("bare/runtime"));

    run("thalweg tiles bare --tile-cells 150 --only 0,0");
    EXPECT_EQ(tiles_made_for("bare"), 8U);
    run("for i in 0 1; do thalweg tiles bare --tile-cells 150 --shard $i/2 & done; wait");
    EXPECT_EQ(tiles_made_for("bare"), 0U);
    for (const int cells : {52, 128}) {
        run(fmt::format("thalweg tiles bare --tile-cells {}", cells));
        EXPECT_EQ(tiles_made_for("bare"), 0U) << cells;
    }
}

TEST_F(RuntimeFiles, HeightsOfOtherGroundAreNotUsed) {
    generate("--out bare --set pipeline.water.least_river_km2=0.02");
    run("thalweg tiles bare && cp bare/runtime/heights.bin stale.bin");
    generate();
    generate("--stage coast --out bare");
    EXPECT_EQ(tiles_made_for("bare"), 9U);
    run("cp stale.bin bare/runtime/heights.bin && thalweg tiles bare --no-detail");
    EXPECT_EQ(tiles_made_for("bare"), 9U);
    run("sed -i 's/\"fine_passes\": 24/\"fine_passes\": 2/' bare/manifest.json && thalweg tiles bare");
    EXPECT_EQ(tiles_made_for("bare"), 9U);
}

TEST_F(RuntimeFiles, APlanetIsTheSameFromABakeAndRightRoundItsSeam) {
    paint_planet();
    run("thalweg generate planet.json && thalweg bake planet.json --out bare");
    EXPECT_EQ(tiles_made_for("bare"), 18U);
    EXPECT_TRUE(here.read("world/runtime/sites.bin") == here.read("bare/runtime/sites.bin"));
    const OpenWorld world(at("world"));
    EXPECT_EQ(prints(world), prints(OpenWorld(at("bare"))));
    run("thalweg tiles bare --tile-cells 250");
    EXPECT_EQ(tiles_made_for("bare"), 0U);

    ChunkScratch scratch;
    for (int lod = 1; lod <= 5; ++lod) {
        std::array<float, 16> west_m{};
        std::array<float, 16> east_m{};
        world.read_heights({-8, 600 >> lod, 16, 1}, lod, scratch, west_m.data(), 16);
        world.read_heights({(2400 >> lod) - 8, 600 >> lod, 16, 1}, lod, scratch, east_m.data(), 16);
        EXPECT_THAT(west_m, testing::Pointwise(testing::FloatNear(1e-3F), east_m)) << lod;
    }
    EXPECT_NEAR(world.coarse_height_m(-1, 600), world.coarse_height_m(2399, 600), 1e-3);
}

TEST_F(RuntimeFiles, AnElevationFileIsTheSameFromABake) {
    here.write("hill.asc", ascii_grid(hillside));
    run("thalweg generate --source-file hill.asc && thalweg generate --source-file hill.asc --stage coast "
        "--out bare");
    EXPECT_EQ(tiles_made_for("bare"), 1U);
    EXPECT_EQ(prints(OpenWorld(at("world"))), prints(OpenWorld(at("bare"))));
}

TEST_F(RuntimeFiles, AContinentOfWideCellsTakesLittleRoom) {
    here.write("hill.asc", ascii_grid(hillside));
    run("sed -i 's/cellsize .*/cellsize 50000/' hill.asc && thalweg generate --source-file hill.asc --stage "
        "coast");
    ASSERT_GT(OpenWorld(at("world")).facts().geology.extent_x_m(), 3e6);
    EXPECT_LT(fs::file_size(at("world/runtime/rivers.bin")), 1000U);
    EXPECT_FALSE(prints(OpenWorld(at("world")), 2).empty());
}

TEST_F(RuntimeFiles, EveryLevelFollowsTheGroundWhateverTheWindow) {
    generate("--set sea_level_m=500 --set elevation_m=auto");
    const OpenWorld world(at("world"));
    const Geology geology = read_geology({}, at("world"), read_world_header(at("world")));
    ASSERT_EQ(geology.frame.cell_m, 16);
    EXPECT_EQ(world.coarse_height_m(16 * 30, 16 * 20), geology.height_m(30, 20));
    EXPECT_EQ(world.coarse_height_m(1e300, -1e300), geology.height_m(65, 0));
    ChunkScratch scratch;
    for (int lod = 0; lod <= 7; ++lod) {
        const int side = 1040 >> lod;
        const auto read = [&](const SampleWindow& window) {
            Grid<float> heights_m(window.width, window.height);
            world.read_heights(window, lod, scratch, heights_m.data(), window.width);
            return heights_m;
        };
        const Grid<float> all_m = read({0, 0, side, side});
        EXPECT_EQ(read({side - 2, side / 2, 1, 1})[0], all_m(side - 2, side / 2)) << lod;
        double apart_m = 0;
        for (int i = 0; i < side * side; ++i)
            apart_m += std::abs(all_m[i] - world.coarse_height_m(i % side << lod, i / side << lod));
        EXPECT_LT(apart_m / side / side, std::max(3.0, 0.1 * (1 << lod))) << lod;
    }
    EXPECT_THROW(world.read_heights({1 << 30, 0, 1, 1}, 0, scratch, nullptr, 1), InputError);
}

TEST_F(RuntimeFiles, TheCacheIsBoundedAndChangesNoResult) {
    generate("--stage coast");
    OpenWorld world(at("world"));
    EXPECT_FALSE(world.ready(8, 8));
    world.coarse_height_m(500, 500);
    EXPECT_EQ(world.cache_use().tiles_made, 0U);
    EXPECT_TRUE(world.prefetch({-1e300, 0, 2e300, 1e6}));
    EXPECT_TRUE(world.ready(8, 8));
    const std::uint64_t read = world.cache_use().tiles_read;
    ChunkScratch scratch;
    world.chunk(8, 8, scratch, *std::make_unique<Chunk>());
    EXPECT_EQ(world.cache_use().tiles_read, read);
    const std::vector<std::uint64_t> alone = prints(world, 16);

    const OpenWorld shared(at("world"));
    {
        std::array<std::jthread, 8> threads;
        for (std::jthread& thread : threads)
            thread = std::jthread([&] { EXPECT_EQ(prints(shared, 16), alone); });
    }
    EXPECT_LE(shared.cache_use().tiles_made, 9U);

    run("thalweg tiles world");
    for (const std::size_t budget : {300'000, 0}) {
        world.set_cache_budget(budget);
        EXPECT_LE(world.cache_use().used_bytes, budget);
        EXPECT_FALSE(world.prefetch({0, 0, 1000, 1000}));
        EXPECT_EQ(prints(world, 16), alone);
        EXPECT_LE(world.cache_use().used_bytes, budget);
    }
}

TEST_F(RuntimeFiles, DamageIsAnErrorAndNeverOtherGround) {
    const std::string small =
        "thalweg generate --set vertices_per_side=65 --set quad_cm=800 "
        "--set pipeline.water.least_river_km2=0.005 --set pipeline.particle.droplets=0";
    run(small + " && " + small + " --stage coast --out bare && cp -r bare tiled && thalweg tiles tiled");
    const std::vector<std::uint64_t> sound = prints(OpenWorld(at("world")), 1);
    for (const std::string name :
         {"world/runtime/world.bin", "world/runtime/sites.bin", "world/runtime/rivers.bin",
          "world/runtime/pyramid.bin", "world/runtime/heights.bin", "bare/runtime/waters.bin",
          "tiled/tiles/runtime_x0_y0.bin", "world/geology.tif", "bare/fields/erodibility.tif"}) {
        const std::string folder = name.substr(0, name.find('/'));
        const std::string whole = here.read(name);
        const bool ours = name.ends_with(".bin");
        for (std::size_t i = 0; i < whole.size(); i += i < 56 ? 1 : whole.size() / 16) {
            std::string flipped = whole;
            flipped[i] = static_cast<char>(~flipped[i]);
            here.write(name, flipped);
            const std::optional<WorldFault> fault = fault_of(folder, sound);
            // A TIFF also has tags that are never read.
            if (!ours) continue;
            EXPECT_EQ(fault, i / 4 == 2 ? WorldFault::newer : WorldFault::damaged) << name << " " << i;
            here.write(name, whole.substr(0, i));
            EXPECT_EQ(fault_of(folder, sound), WorldFault::damaged) << name << " " << i;
        }
        here.write(name, whole.substr(0, whole.size() / 2));
        EXPECT_EQ(fault_of(folder, sound), WorldFault::damaged) << name;
        here.write(name, whole);
        EXPECT_EQ(fault_of(folder, sound), std::nullopt) << name;
    }

    run("cp bare/fields/uplift.tif bare/fields/erodibility.tif && rm tiled/runtime/sites.bin");
    EXPECT_EQ(fault_of("bare", sound), WorldFault::damaged);
    EXPECT_EQ(fault_of("tiled", sound), WorldFault::missing);
    EXPECT_EQ(fault_of("nowhere", sound), WorldFault::missing);
    here.write("world/meta.json", fmt::format("{{\"format_version\": {}}}", kFormatVersion + 1));
    EXPECT_EQ(fault_of("world", sound), WorldFault::newer);
    here.write("world/meta.json", here.read("bare/meta.json").substr(0, 500));
    EXPECT_EQ(fault_of("world", sound), WorldFault::damaged);
}

TEST_F(RuntimeFiles, TheFrozenWorldStillOpens) {
    fs::copy(THALWEG_SOURCE_DIR "/tests/cli/data/full_world", at("world"), fs::copy_options::recursive);
    EXPECT_EQ(tiles_made_for("world"), 0U);
    EXPECT_TRUE(OpenWorld(at("world")).prefetch({0, 0, 2048, 2048}));
}

}  // namespace
}  // namespace thalweg::test
