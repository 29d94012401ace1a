#include "core/keeper.hpp"

#include <gtest/gtest.h>

namespace thalweg {
namespace {

std::vector<std::uint8_t> saved(const std::function<void(Keeper&)>& keep) {
    Keeper keeper;
    keep(keeper);
    return keeper.take_bytes();
}

TEST(Keeper, WhatAnOlderReleaseDidNotSaveKeepsItsDefault) {
    double depth = 0.25;
    const auto old = saved([&](Keeper& keeper) { keeper.part("snow", [&] { keeper(depth); }); });

    double restored = 0;
    double age = 7;
    std::string name = "usual";
    Keeper keeper(old);
    EXPECT_TRUE(keeper.part("snow", [&] { keeper(restored, age); }));
    EXPECT_FALSE(keeper.part("ice", [&] { keeper(name); }));
    EXPECT_EQ(restored, depth);
    EXPECT_EQ(age, 7);
    EXPECT_EQ(name, "usual");
}

TEST(Keeper, RefusesANumberThatIsNotFiniteAndAListLongerThanItsBytes) {
    double number = NAN;
    const auto unsound = saved([&](Keeper& keeper) { keeper(number); });
    Keeper first(unsound);
    EXPECT_THROW(first(number), SaveError);

    std::vector<float> list(100, 1.0F);
    const auto whole = saved([&](Keeper& keeper) { keeper(list); });
    Keeper second{std::span(whole).first(40)};
    EXPECT_THROW(second(list), SaveError);
}

}  // namespace
}  // namespace thalweg
