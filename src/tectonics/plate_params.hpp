#pragma once

#include <string>
#include <vector>

#include "core/params.hpp"

namespace thalweg {

// `declare` documents each member.

struct PlateParams {
    int count = 6;
    Range<double> velocity_cm_yr{1, 5};
    Range<double> convergent_mm_yr{2, 5};
    Range<double> band_km{2, 4};
    Range<double> divergent_mm_yr{-2, -1};
    Range<double> rift_km{3, 6};
    double intraplate_mm_yr = 0.2;
    Range<double> low_uplift_fraction{0.2, 0.4};
    double hill_fraction = 0.58;
};

struct ContinentParams {
    Range<double> land_fraction{0.51, 0.57};
    Range<double> sea_floor_m{-180, -30};
    double breakup = 0;
    double drowned = 0.05;
};

struct FaultParams {
    Range<int> major{3, 6};
    Range<int> minor{10, 30};
    Range<double> length_km{2, 15};
    Range<double> spacing_km{1, 4};
    Range<double> throw_major_m{100, 400};
    Range<double> throw_minor_m{20, 80};
    Range<double> strike_slip_m{200, 800};
};

struct LithologyParams {
    int types = 3;
    std::vector<double> k_multipliers{0.5, 1.0, 3.0};
};

struct ReliefParams {
    int octaves = 7;
    double gain = 0.45;
    double base_frequency_m = 4000;
    Range<double> amplitude_m{50, 150};
    double crest_weight = 0.12;
};

struct HillslopeParams {
    double bedding = 0.7;
    double rounding = 1;
};

struct VolcanoParams {
    int count = 0;
    double radius_km = 4.5;
    std::string style = "varied";
};

struct PlateauParams {
    double height_m = 0;
    int benches = 3;
    std::string style = "varied";
};

struct TectonicParams {
    PlateParams plates;
    ContinentParams continent;
    FaultParams faults;
    LithologyParams lithology;
    ReliefParams relief;
    HillslopeParams hillslopes;
    VolcanoParams volcanoes;
    PlateauParams plateau;
};

/// Declares the groups plates, continent, faults, lithology, relief, hillslopes, volcanoes and plateau.
void declare(const ParamGroup& pipeline, TectonicParams& params);

/// The defaults of a manifest's edition 1.
TectonicParams first_edition_tectonics();

}  // namespace thalweg
