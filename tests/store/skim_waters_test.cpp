#include "store/skim_waters.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "store/geojson.hpp"
#include "support/river_ground.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

TEST(SkimWaters, GivesTheShapesThatWereWrittenAndLeavesOtherFilesToTheFullReader) {
    const test::RiverGround ground = test::valley_with_hollow();
    const Waters waters = test::waters_of(ground, 300);
    const Georeference place{.epsg = 32611, .easting_m = 376313.655, .northing_m = -7917.827};
    const test::ScratchFolder folder;
    write_waters(folder / kRiversFile, folder / kLakesFile, place, waters);
    const auto skim = [&] {
        return skim_waters(folder / kRiversFile, folder / kLakesFile, ground.frame, place);
    };

    Waters shapes;
    for (const Reach& reach : waters.reaches)
        shapes.reaches.push_back({.id = reach.id, .points = reach.points});
    for (const Lake& lake : waters.lakes)
        shapes.lakes.push_back({.id = lake.id, .level_m = lake.level_m, .shore = lake.shore});
    ASSERT_FALSE(shapes.lakes.empty() || shapes == waters);
    EXPECT_TRUE(skim() == shapes);

    std::string text = test::read_bytes(folder / kRiversFile);
    test::write_bytes(folder / kRiversFile, text.substr(0, text.rfind("]}")));
    EXPECT_THROW(skim(), InputError);
    test::write_bytes(folder / kRiversFile, text.insert(text.rfind(",["), " "));
    EXPECT_TRUE(skim() == waters);
}

}  // namespace
}  // namespace thalweg
