#pragma once

#include <gtest/gtest.h>

#include "support/scratch_folder.hpp"

namespace thalweg::test {

/// An island of 1024 m, at 4 m, that the program makes.
class SmallIsland : public testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(THALWEG_PROGRAM))
            GTEST_SKIP() << "There is no thalweg to make a world. Run scripts/run.";
        setenv("PROGRAM", THALWEG_PROGRAM, 1);
        setenv("WORLD", folder.c_str(), 1);
        ASSERT_EQ(
            std::system(R"("$PROGRAM" generate --quiet --out "$WORLD" --set vertices_per_side=257 )"
                        "--set quad_cm=400 --set spawn_pad_m=20 --set pipeline.water.least_river_km2=0.01"),
            0);
    }

    ScratchFolder here;
    std::filesystem::path folder = here / "île du nord";
};

}  // namespace thalweg::test
