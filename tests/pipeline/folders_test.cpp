#include <gmock/gmock.h>

#include "pipeline/bake_folders.hpp"
#include "pipeline/scratch.hpp"
#include "pipeline/tile_folder.hpp"
#include "store/checked_file.hpp"
#include "store/output_file.hpp"
#include "store/world_files.hpp"
#include "support/traced_child.hpp"

namespace thalweg::test {
namespace {

namespace fs = std::filesystem;

void write_row_of_tiles(const fs::path& path, int columns) {
    TileFolder folder(
        path,
        Json::object({{"world", "w"}, {"maps", Json::array({"height"})}, {"columns", columns}, {"rows", 1}}),
        true);
    for (int x = 0; x < columns; ++x) {
        const fs::path draft = folder.draft(tile_file_name("height", x, 0));
        write_file(draft, std::to_string(columns));
        folder.publish({draft});
    }
    folder.finish();
}

TEST(TileFolder, AKillAtAnyMomentOfReplacingLeavesOneWholeSet) {
    const InMemory in_memory;
    const Scratch here;
    const fs::path tiles = here.path() / "tiles";
    write_row_of_tiles(tiles, 2);
    here.write("tiles/notes.txt", "mine");
    const auto two = here.contents("tiles");
    write_row_of_tiles(tiles, 3);
    const auto three = here.contents("tiles");
    ASSERT_EQ(three.size(), 5U);
    int call = 0;
    for (; act_and_die(call, [&] { write_row_of_tiles(tiles, 2); }); ++call) {
        ASSERT_THAT(here.contents("tiles"), testing::AnyOf(two, three)) << call;
        write_row_of_tiles(tiles, 3);
        ASSERT_EQ(here.contents(".").size(), 1 + three.size()) << call;
    }
    if (call == 0) GTEST_SKIP() << "this system does not allow ptrace";
    EXPECT_EQ(here.contents("tiles"), two);
}

TEST(Checkpoints, ADraftGoesOnceItsFileIsThere) {
    const Scratch here;
    for (const char* name :
         {"land_1.bin", "land_1.bin.0a.part", "land_2.bin.0b.part", "own.bin", "own.bin.1.part"})
        here.write(name, "bytes");
    remove_spent_drafts(here.path(), "land_");
    EXPECT_EQ(here.contents().size(), 4U);
    EXPECT_FALSE(here.contents().contains("land_1.bin.0a.part"));
}

TEST(BakeFolders, TheNextBakeClearsWhatAKilledOneLeftAndSparesALivingOne) {
    const Scratch here;
    const StagedFolder living(make_next_bake(here.path()), kWorldFolder);
    living.write("geology.tif", "half");
    make_next_bake(here.path());
    here.write(".Bake_002.thalweg-Ab12Cd/new/geology.tif", "half");
    EXPECT_EQ(make_next_bake(here.path()).filename(), "Bake_003");
    EXPECT_FALSE(fs::exists(here.path() / ".Bake_002.thalweg-Ab12Cd"));
    EXPECT_TRUE(fs::exists(living.file("geology.tif")));
}

}  // namespace
}  // namespace thalweg::test
