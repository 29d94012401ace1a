#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "pipeline/solved_landmass.hpp"

namespace thalweg {

/// The solved landmasses in a folder that `begin_bake` has marked. Any number of threads and jobs may share
/// it.
struct Checkpoints {
    std::filesystem::path world_folder;
    /// From `solver_fingerprint`.
    std::string inputs;
    /// Whether to load those that are there, or to solve everything afresh.
    bool reuse = true;

    /// Does nothing once another run has finished the bake or taken the folder over.
    void save(int number, const Landmass& landmass, const SolvedLandmass& solved) const;
    /// Empty if it is missing, damaged or of other inputs.
    std::optional<SolvedLandmass> load(int number, const Landmass& landmass) const;
    /// A quick look, which does not see every damage.
    bool has(int number, const Landmass& landmass) const;
    std::filesystem::path file(int number) const;
};

}  // namespace thalweg
