// What a bake will make and what it will cost, found without eroding anything at full size.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/layout.hpp"
#include "pipeline/painted_source.hpp"

namespace thalweg {

struct Expense {
    /// On this run's threads.
    double seconds = 0;
    double memory_bytes = 0;
    double disk_bytes = 0;
};

struct Plan {
    Layout layout;
    double land_share = 0;
    Expense bake;
    /// Of all of them.
    Expense tiles;
    /// On disk until the bake is finished.
    double checkpoint_bytes = 0;

    // Of a painted world alone.
    LaidPlanet planet;
    /// By class.
    std::vector<double> shares;
    std::vector<ClassReach> reach;
    std::vector<Feature> features;
    /// What the preview's colours mean.
    std::string preview_key;
};

/// The share of `classes` that each of the first `count` takes.
std::vector<double> class_shares(const Context& ctx, const Grid<std::uint8_t>& classes, std::size_t count);

/// Ground of this median slope, in a word or two: "rolling".
const char* reads_as(double slope_deg);

/// Empty unless a land class misses what it asks.
const char* shortfall_of(const LegendClass& entry, const ClassReach& reach);

/// Draws the input maps into `folder`, whole or not at all. It refuses what `bake` would refuse at once.
Plan make_plan(const Context& ctx, const Manifest& manifest, const std::filesystem::path& folder,
               RunLog& log);

}  // namespace thalweg
