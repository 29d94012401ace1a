// A world on disk, opened so that any window of its final ground can be made.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/class_rules.hpp"
#include "pipeline/load_manifest.hpp"
#include "store/world_files.hpp"
#include "surface/surface.hpp"
#include "water/water_pieces.hpp"

namespace thalweg {

struct StoredWorld {
    std::filesystem::path folder;
    std::string fingerprint;
    /// It names only the fields that detail reads.
    WorldHeader header;
    Manifest manifest;
    DetailRules rules;

    Surface surface() const;
    /// Throws RunError if the world has been made again since it was opened.
    void check_unchanged() const;
};

/// Throws InputError for a world that stopped before the coast stage, or for `assignments` that disagree with
/// its settings.
StoredWorld open_world(const std::filesystem::path& folder, const std::vector<Assignment>& assignments = {});

/// Makes detailers, each with the part of the geology that it needs for one window.
class Detailers {
public:
    /// They serve `boxes`, or the whole world if there are none. It borrows `world`.
    Detailers(const StoredWorld& world, DetailMode mode, std::optional<std::vector<SampleBox>> boxes);

    /// A detailer must not outlive this.
    std::shared_ptr<const Detailer> read(const Context& ctx, const SampleWindow& window);
    /// The first call makes the index, which is slow enough to be worth starting early, beside other work.
    const WaterIndex& waters();

private:
    const StoredWorld& world_;
    DetailMode mode_;
    std::optional<std::vector<SampleBox>> boxes_;
    /// Until they are in the index, which all the detailers share.
    Waters waters_;
    std::optional<WaterIndex> index_;
    std::once_flag indexed_;
};

}  // namespace thalweg
