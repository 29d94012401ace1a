// The order in which a planet's landmasses are solved, and the memory that this takes. No bit depends on it.
#pragma once

#include <functional>
#include <vector>

#include "pipeline/manifest.hpp"
#include "pipeline/solved_landmass.hpp"

namespace thalweg {

/// Takes a landmass as it is finished, with the threads that solved it. Several threads may call it at once.
using LandmassSink = std::function<void(const Context& own, int number, SolvedLandmass solved)>;

/// Solves the landmasses with these `numbers`: large ones in turn on all threads, then small ones side by
/// side.
void solve_landmasses(const Context& ctx, const Manifest& manifest, const PlanetSettings& settings,
                      const Survey& survey, const std::vector<Landmass>& landmasses,
                      const std::vector<int>& numbers, const LandmassSink& sink);

/// The most that a run holds while it solves those, and keeps the results if `keeps` is set.
double solving_bytes(const Frame& planet, const std::vector<Landmass>& landmasses,
                     const std::vector<int>& numbers, int threads, bool keeps);

/// On one thread.
double solving_seconds(const Landmass& landmass);

/// The numbers in share `shard` of `shards`, which take about equally long. Some may be empty.
std::vector<int> landmass_shard(const std::vector<Landmass>& landmasses, int shard, int shards);

/// 0 to the last.
std::vector<int> all_numbers(const std::vector<Landmass>& landmasses);

}  // namespace thalweg
