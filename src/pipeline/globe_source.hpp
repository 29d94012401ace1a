// A place on a globe as the source of a flat world.
#pragma once

#include "atlas/places.hpp"
#include "pipeline/manifest.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

/// Throws RunError, naming what would fit, unless memory holds these regions and maps of these pixels.
void check_globe_memory(int regions, double pixels, double other_bytes = 0);

/// Makes the globe and reads the surroundings of the manifest's place, for a world on `frame`. What the
/// manifest left to the globe, its place and its climate, is written into it. Throws InputError for open sea.
Surroundings visit_globe(const Context& ctx, Manifest& manifest, const Frame& frame, RunLog& log);

/// Each place has its own ranges and rocks.
Seed seed_of_place(const Manifest& manifest);

/// "12.5° N, 40.25° W"
std::string coordinates_text(double latitude_deg, double longitude_deg);

}  // namespace thalweg
