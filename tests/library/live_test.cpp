// The live ground, through its public headers alone.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <thalweg/live.hpp>
#include <thread>
#include <vector>

#include "support/scratch_folder.hpp"

namespace thalweg::test {
namespace {

namespace fs = std::filesystem;

/// An island of 1024 m, at 4 m.
class Live : public testing::Test {
protected:
    void SetUp() override {
        if (!fs::exists(THALWEG_PROGRAM))
            GTEST_SKIP() << "There is no thalweg to make a world. Run scripts/run.";
        world = make_world("world", 7);
        live = open(world);
    }

    runtime::World make_world(const char* name, int seed) const {
        setenv("PROGRAM", THALWEG_PROGRAM, 1);
        setenv("WORLD", (here / name).c_str(), 1);
        const std::string command =
            R"("$PROGRAM" generate --quiet --out "$WORLD" --set vertices_per_side=257 )"
            "--set quad_cm=400 --set spawn_pad_m=20 --seed " +
            std::to_string(seed);
        EXPECT_EQ(std::system(command.c_str()), 0);
        runtime::World made;
        EXPECT_TRUE(made.open((here / name).c_str()));
        return made;
    }

    static runtime::Live open(const runtime::World& from) {
        runtime::LiveDesc desc;
        desc.strength = 30;
        runtime::Live opened;
        EXPECT_TRUE(opened.open(from, desc));
        return opened;
    }

    ScratchFolder here;
    fs::path file = here / "partie sauvée";
    runtime::World world;
    runtime::Live live;
};

std::uint64_t hash_of(const runtime::Live& live) {
    std::uint64_t hash = 0;
    EXPECT_TRUE(live.hash(hash));
    return hash;
}

runtime::Edit hole_at(const runtime::Live& live, double x_m, double y_m) {
    float height_m = 0;
    EXPECT_TRUE(live.height(x_m, y_m, height_m));
    runtime::Edit edit;
    edit.centre_m[0] = x_m;
    edit.centre_m[1] = y_m;
    edit.centre_m[2] = height_m;
    edit.radius_m = 5;
    return edit;
}

void play(runtime::Live& live, int first, int end) {
    for (int beat = first; beat < end; ++beat) {
        runtime::Edit edit = hole_at(live, 450 + 2 * beat, 512);
        edit.policy = static_cast<std::uint8_t>(beat % 3);
        edit.grace_beats = 9;
        EXPECT_TRUE(beat % 8 != 0 || live.edit(edit));
        EXPECT_TRUE(live.beat(20, 2));
    }
}

TEST_F(Live, HostsWithOtherBudgetsPathsAndThreadsReachOneHash) {
    play(live, 0, 40);
    for (const double budget_ms : {0.0, 3.0}) {
        runtime::Live other = open(world);
        runtime::Voxels voxels;
        ASSERT_TRUE(voxels.open(other, {sizeof(thalweg_voxels_desc), 2, 0.5, 48}));
        std::atomic<bool> playing = true;
        std::atomic<bool> drawing = true;
        std::atomic<int> frames = 0;
        std::thread beats([&] {
            for (int beat = 0; beat < 40; ++beat) {
                play(other, beat, beat + 1);
                for (const int seen = frames; frames == seen;) std::this_thread::yield();
            }
            playing = false;
        });
        std::thread worker([&] {
            for (; drawing; std::this_thread::yield()) EXPECT_TRUE(voxels.work());
        });
        runtime::VoxelFrame frame;
        std::size_t triangles = 0;
        for (; playing || frame.settled == 0; ++frames, std::this_thread::yield()) {
            EXPECT_TRUE(voxels.set_focus(500 + (budget_ms - 1) * std::min(frames.load(), 40), 512));
            EXPECT_TRUE(voxels.frame(budget_ms, frame));
            for (const thalweg_mesh& mesh : frame) triangles += mesh.surface_index_count / 3;
        }
        drawing = false;
        beats.join();
        worker.join();
        EXPECT_GT(triangles, 100000U);
        EXPECT_EQ(hash_of(other), hash_of(live));
    }
    runtime::Ledger ledger;
    ASSERT_TRUE(live.ledger(ledger));
    EXPECT_EQ(ledger.beats, 40U);
    EXPECT_EQ(ledger.edits, 5U);
    EXPECT_GT(ledger.lowered_m3, 1000);
    EXPECT_EQ(ledger.error_m3, 0);
}

TEST_F(Live, PointsRaysWindowsAndBlocksTellOfOneGround) {
    play(live, 0, 20);
    runtime::Window window;
    window.lod = 4;
    window.width = window.height = 64;
    std::vector<float> change_m(4096);
    ASSERT_TRUE(live.read_change(window, change_m.data(), change_m.size()));
    const auto deepest =
        static_cast<int>(std::min_element(change_m.begin(), change_m.end()) - change_m.begin());
    const int x = deepest % 64;
    const int y = deepest / 64;
    float base_m = 0;
    ASSERT_TRUE(world.height(16 * x, 16 * y, base_m));
    const runtime::Edit hole = hole_at(live, 16 * x, 16 * y);
    EXPECT_LT(change_m[deepest], -0.3);
    EXPECT_EQ(hole.centre_m[2], base_m + change_m[deepest]);

    ASSERT_TRUE(live.edit(hole));
    runtime::Ray ray;
    std::copy_n(hole.centre_m, 3, ray.origin_m);
    runtime::Hit hit;
    ASSERT_TRUE(live.cast_ray(ray, hit));
    EXPECT_NEAR(hit.distance_m, 5, 1e-3);
    EXPECT_GT(hit.column.cover, THALWEG_MATERIAL_WATER);

    runtime::Voxels voxels;
    ASSERT_TRUE(voxels.open(live));
    const thalweg_block block{0, x, y, static_cast<int>(std::floor(hit.position_m[2] / 16))};
    std::vector<float> distances_m(THALWEG_BLOCK_SAMPLES);
    std::vector<thalweg_material> materials(THALWEG_BLOCK_SAMPLES);
    std::int32_t contents = -1;
    ASSERT_TRUE(voxels.read_block(block, distances_m.data(), materials.data(), materials.size(), &contents));
    EXPECT_EQ(contents, THALWEG_BLOCK_MIXED);
    for (int k = 0; k <= THALWEG_BLOCK_SIDE; ++k) {
        float distance_m = 0;
        thalweg_material material = 0;
        ASSERT_TRUE(live.sample(16 * x, 16 * y, 16 * block.z + 0.5 * k, &distance_m, &material));
        EXPECT_NEAR(distances_m[k * 33 * 33], std::clamp(distance_m, -2.0F, 2.0F), 1e-4);
        EXPECT_EQ(materials[k * 33 * 33], material);
    }
}

TEST_F(Live, ASaveGoesOnAsAnUnbrokenRunAndABadOneChangesNothing) {
    play(live, 0, 20);
    ASSERT_TRUE(live.save(file.c_str()));
    const std::string saved = read_bytes(file);
    std::string bytes;
    std::size_t size = 0;
    EXPECT_EQ(live.save_bytes(nullptr, 0, size).code(), THALWEG_SHORT_BUFFER);
    bytes.resize(size);
    ASSERT_TRUE(live.save_bytes(bytes.data(), size, size));
    EXPECT_TRUE(bytes == saved);
    runtime::Live loaded = open(world);
    ASSERT_TRUE(loaded.load(file.c_str()));
    play(live, 20, 40);
    play(loaded, 20, 40);
    const std::uint64_t hash = hash_of(live);
    EXPECT_EQ(hash_of(loaded), hash);

    for (std::size_t at = 0; at < saved.size(); at += 1 + at / 2) {
        bytes = saved;
        bytes[at] = static_cast<char>(bytes[at] ^ 4);
        EXPECT_EQ(live.load_bytes(bytes.data(), bytes.size()).code(), THALWEG_DAMAGED_SAVE) << at;
        EXPECT_EQ(live.load(write_bytes(here / "cut", saved.substr(0, at)).c_str()).code(),
                  THALWEG_DAMAGED_SAVE);
    }
    EXPECT_EQ(live.load((here / "none").c_str()).code(), THALWEG_MISSING_SAVE);
    EXPECT_EQ(hash_of(live), hash);
    const runtime::World elsewhere = make_world("elsewhere", 8);
    EXPECT_EQ(open(elsewhere).load(file.c_str()).code(), THALWEG_FOREIGN_SAVE);
}

TEST_F(Live, AKillDuringASaveLeavesTheLastOneWhole) {
    play(live, 0, 5);
    ASSERT_TRUE(live.save(file.c_str()));
    const std::uint64_t hash = hash_of(live);
    play(live, 5, 10);
    // The limit stops the child in the middle of its write.
    const auto die_saving = [&] {
        const rlimit limit{4096, 4096};
        setrlimit(RLIMIT_FSIZE, &limit);
        std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
        std::ignore = live.save(file.c_str());
    };
    EXPECT_EXIT(die_saving(), testing::KilledBySignal(SIGKILL), "");
    ASSERT_TRUE(live.load(file.c_str()));
    EXPECT_EQ(hash_of(live), hash);

    // What it left goes at a later save, once no writer can still be at it.
    const fs::path theirs = write_bytes(file.string() + ".download.part", "not a draft");
    const auto drafts = [&] {
        std::vector<fs::path> found;
        for (const fs::path& each : fs::directory_iterator(file.parent_path())) {
            if (each.extension() == ".part") found.push_back(each);
        }
        return found;
    };
    ASSERT_TRUE(live.save(file.c_str()));
    ASSERT_EQ(drafts().size(), 2U);
    for (const fs::path& each : drafts())
        fs::last_write_time(each, fs::last_write_time(each) - std::chrono::hours(1));
    ASSERT_TRUE(live.save(file.c_str()));
    EXPECT_EQ(drafts(), std::vector{theirs});
}

TEST_F(Live, MistakesAreRefusedWithTheirCureAndChangeNothing) {
    const std::uint64_t hash = hash_of(live);
    const auto refused = [](const runtime::Status& status, const char* words,
                            int code = THALWEG_BAD_ARGUMENT) {
        EXPECT_EQ(status.code(), code) << words;
        EXPECT_NE(std::string(status.message()).find(words), std::string::npos) << status.message();
    };
    refused(live.beat(NAN), "0 to 500");
    refused(live.beat(1, -1), "0 to 30");
    refused(live.set_strength(101), "0 to 100");
    refused(live.cover(-5, 0), "outside", THALWEG_OUTSIDE_WORLD);
    refused(live.edit(runtime::Edit()), "size");
    runtime::Edit edit = hole_at(live, 500, 500);
    edit.policy = 3;
    refused(live.edit(edit), "policy");
    refused(live.save((here / "no" / "folder").c_str()), "cannot write", THALWEG_FAILED);
    refused(runtime::Live().beat(1), "null");
    EXPECT_EQ(hash_of(live), hash);

    runtime::Voxels voxels;
    refused(voxels.open(live, {sizeof(thalweg_voxels_desc), 4, 1.0, 64}), "0.25 to 0.5");
    refused(voxels.open(live, {sizeof(thalweg_voxels_desc), 7, 0.5, 64}), "1 to 6");
    ASSERT_TRUE(voxels.open(live));
    runtime::VoxelFrame frame;
    float one = 0;
    refused(voxels.set_focus(INFINITY, 0), "finite");
    refused(voxels.frame(-1, frame), "budget_ms");
    refused(voxels.read_block({0, 0, 0, 0}, &one, nullptr, 1), "35937", THALWEG_SHORT_BUFFER);
    refused(voxels.read_block({0, INT32_MAX, 0, 0}, nullptr, nullptr, 0), "beyond", THALWEG_OUTSIDE_WORLD);
}

}  // namespace
}  // namespace thalweg::test
