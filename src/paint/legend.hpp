// What each colour of a painting means. See docs/legend.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/colour.hpp"
#include "core/params.hpp"

namespace thalweg {

constexpr int kMostClasses = 254;

/// Ground as an author pictures it.
struct Pictured {
    /// The 99.5th percentile of the class's heights above the sea.
    double peak_m = 300;
    /// The median slope of its raised ground.
    double slope_deg = 12;
};

/// The gentle ground between a class's massifs, or at its shore. At most one is set; with neither, it is a
/// plain that suits the class.
struct Floor {
    std::optional<double> uplift_mm_yr;
    std::optional<double> slope_deg;
};

/// Makes a class a plain with hill masses standing out of it.
struct Massif {
    /// The share of the class that is raised.
    double fraction = 0.2;
    /// "blocks" cuts the planet's fabric. "ranges" lets moving plates raise belts.
    std::string pattern = "blocks";
    Floor floor;
};

struct ClassFaults {
    double per_1000km2 = 25;
    Range<double> throw_m{120, 400};
    Range<double> length_km{6, 18};
};

/// Each connected patch of the class is one crater.
struct Crater {
    /// Above the ground round the patch, which for an island is the sea.
    double rim_m = 180;
    double floor_m = 20;
    /// Where the rim stands and the inner wall ends, from 0 at the patch's edge to 1 at its centre.
    double rim_at = 0.3;
    double wall_at = 0.55;
};

/// What the detail passes do on a class. One that is not set keeps the manifest's number.
struct ClassDetail {
    std::optional<double> droplets_per_cell;
    std::optional<double> strata_contrast;
    std::optional<Range<double>> amplitude_m;
};

struct LegendClass {
    std::string name;
    /// Only a derived class has none.
    std::optional<Colour> colour;
    /// An outline: it dissolves into the nearest class, or at a pole into the derived one.
    bool stroke = false;
    bool derived = false;

    bool sea = false;
    double depth_m = 180;

    /// A land class is either pictured, or stated by the two rates below.
    std::optional<Pictured> pictured;
    double uplift_mm_yr = 0.045;
    double k_mult = 1;

    std::optional<Massif> massif;
    /// How far from the sea the class reaches its full steepness.
    double coastal_plain_km = 0;
    Floor coastal_floor;
    std::optional<ClassFaults> faults;
    /// How much of the planet's rock provinces shows, 0 to 1.
    double lithology_mix = 1;
    std::optional<Crater> crater;
    bool snow = false;
    ClassDetail detail;

    bool land() const { return !sea && !stroke; }
};

struct Legend {
    /// A class is known by its index here.
    std::vector<LegendClass> classes;
    /// A pixel further than this from every colour, in RGB, still takes a class but is reported.
    double match_distance = 60;
};

}  // namespace thalweg
