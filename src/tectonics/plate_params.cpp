#include "tectonics/plate_params.hpp"

namespace thalweg {

void declare(const ParamGroup& pipeline, TectonicParams& params) {
    const ParamGroup plates = pipeline.group("plates");
    plates.add("count", &params.plates.count, {"", 2, 64, "Plates under the map."});
    plates.add("velocity_cm_yr", &params.plates.velocity_cm_yr,
               {"cm/yr", 0, 20, "Speeds of the plates. The faster two meet, the faster their range rises."});
    plates.add("convergent_mm_yr", &params.plates.convergent_mm_yr,
               {"mm/yr", 0, 20, "Uplift at a range's crest, from the slowest collision to the fastest."});
    plates.add("band_km", &params.plates.band_km, {"km", 0.2, 200, "Width of a range."});
    plates.add("divergent_mm_yr", &params.plates.divergent_mm_yr,
               {"mm/yr", -20, 0, "Subsidence of a rift's floor against its shoulders."});
    plates.add("rift_km", &params.plates.rift_km, {"km", 0.2, 200, "Width of a rift, shoulder to shoulder."});
    plates.add("intraplate_mm_yr", &params.plates.intraplate_mm_yr,
               {"mm/yr", 0, 20, "Uplift of the quiet plains."});
    plates.add("low_uplift_fraction", &params.plates.low_uplift_fraction,
               {"", 0, 1, "Share of the land that is left as plain."});
    plates.add("hill_fraction", &params.plates.hill_fraction,
               {"", 0, 0.9, "Share of the rest that is hills rather than mountains."});

    const ParamGroup continent = pipeline.group("continent");
    continent.add("land_fraction", &params.continent.land_fraction,
                  {"", 0.02, 0.8, "Share of the map that is land."});
    continent.add("sea_floor_m", &params.continent.sea_floor_m,
                  {"m", -11000, 0, "Height against sea level of the deep floor, and of the shelf's edge."});
    continent.add("breakup", &params.continent.breakup,
                  {"", 0, 1, "0 makes one island; 1 scatters the land as many."});
    continent.add(
        "drowned", &params.continent.drowned,
        {"", 0, 0.7,
         "Share of the eroded land that then sinks, leaving inlets in its valleys and islands of its "
         "hills. land_fraction is what stays dry."});

    const ParamGroup faults = pipeline.group("faults");
    faults.add("major", &params.faults.major, {"", 0, 200, "Number of range-front faults."});
    faults.add("minor", &params.faults.minor, {"", 0, 1000, "Number of lesser faults."});
    faults.add("length_km", &params.faults.length_km,
               {"km", 0.2, 500, "Length of a fault; the major ones take the upper half."});
    faults.add("spacing_km", &params.faults.spacing_km,
               {"km", 0.1, 100, "Distance from a minor fault to the one that it runs beside."});
    faults.add("throw_major_m", &params.faults.throw_major_m,
               {"m", 0, 5000, "The step across a major fault, before erosion."});
    faults.add("throw_minor_m", &params.faults.throw_minor_m,
               {"m", 0, 5000, "The step across a minor fault, before erosion."});
    faults.add("strike_slip_m", &params.faults.strike_slip_m,
               {"m", 0, 5000, "How far a strike-slip fault offsets the ranges and rocks that it cuts."});

    const ParamGroup lithology = pipeline.group("lithology");
    lithology.add("types", &params.lithology.types, {"", 1, 16, "Kinds of rock, in about equal shares."});
    lithology.add(
        "k_multipliers", &params.lithology.k_multipliers,
        {"", 0.01, 100, "Erodibility of each kind. With more or fewer kinds, they span this list."});

    const ParamGroup relief = pipeline.group("relief");
    relief.add("octaves", &params.relief.octaves,
               {"", 1, 12, "Octaves of the noise that erosion starts on."});
    relief.add("gain", &params.relief.gain, {"", 0, 1, "Height of each octave against the one before."});
    relief.add("base_frequency_m", &params.relief.base_frequency_m,
               {"m", 50, 1e6, "Wavelength of the first octave."});
    relief.add("amplitude_m", &params.relief.amplitude_m,
               {"m", 0, 2000, "Height of that noise, on plains and in ranges. It only breaks symmetry."});
    relief.add("crest_weight", &params.relief.crest_weight, {"", 0, 1, "Share of it that is sharp crests."});

    const ParamGroup hillslopes = pipeline.group("hillslopes");
    hillslopes.add("bedding", &params.hillslopes.bedding,
                   {"", 0, 2,
                    "How much the rock's folded beds differ. Hard ones make ridges, crags and gorges. 0 is "
                    "massive rock."});
    hillslopes.add(
        "rounding", &params.hillslopes.rounding,
        {"", 0, 3, "How far soil rounds the crests, most in gentle country. 0 leaves them sharp."});

    const ParamGroup volcanoes = pipeline.group("volcanoes");
    volcanoes.add("count", &params.volcanoes.count,
                  {"", 0, 12, "Volcanoes: a large one, and smaller ones beside it."});
    volcanoes.add("radius_km", &params.volcanoes.radius_km,
                  {"km", 0.5, 100, "Radius of the largest at its foot."});
    volcanoes.add(
        "style", &params.volcanoes.style,
        {.help = "\"varied\" is a chain of cones, shields and calderas of different ages. \"regular\" is "
                 "like cones round a central one.",
         .choices = {"varied", "regular"}});

    const ParamGroup plateau = pipeline.group("plateau");
    plateau.add(
        "height_m", &params.plateau.height_m,
        {"m", 0, 9000,
         "Height of a flat caprock, above which the land is planed; at most the summit's. 0 has none."});
    plateau.add("benches", &params.plateau.benches,
                {"", 1, 12, "Cliffs, each with a bench under it, from the caprock down to the sea."});
    plateau.add(
        "style", &params.plateau.style,
        {.help = "\"varied\" has long canyons, mesas, and beds that thicken and fade. \"regular\" is one "
                 "table with even steps.",
         .choices = {"varied", "regular"}});
}

TectonicParams first_edition_tectonics() {
    TectonicParams params;
    params.continent.drowned = 0;
    params.hillslopes = {.bedding = 0, .rounding = 0};
    params.volcanoes.style = params.plateau.style = "regular";
    return params;
}

}  // namespace thalweg
