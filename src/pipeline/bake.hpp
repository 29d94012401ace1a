// A world up to its coast, made so that the work can be shared out, stopped and taken up again.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "pipeline/world.hpp"

namespace thalweg {

struct BakeRequest {
    /// Empty chooses among Bake_001, Bake_002... in the working directory.
    std::filesystem::path out;
    bool resume = false;
    /// Landmasses by number. With none and no `shards`, the bake is whole.
    std::vector<Range<int>> only;
    int shard = 0;
    int shards = 0;
    /// Hears of the folder once it is marked as an unfinished bake.
    std::function<void(const std::filesystem::path& folder)> on_begun;
    /// Called once the world is computed, before its files are written.
    std::function<void()> on_storing;

    bool partial() const { return !only.empty() || shards > 0; }
};

/// Landmasses by number.
struct PartialBake {
    /// Those of this job.
    std::vector<int> chosen;
    /// In the folder now, whichever job solved them.
    std::vector<int> solved;
    std::vector<int> missing;
    /// Pooled over the chosen ones, before the coast. Empty if there are none.
    std::optional<Statistics> statistics;
};

/// With neither `world` nor `partial`, the folder held the finished world already.
struct BakeResult {
    std::filesystem::path folder;
    std::optional<World> world;
    std::optional<PartialBake> partial;
};

BakeResult bake(const Context& ctx, const Manifest& manifest, const BakeRequest& request, RunLog& log);

}  // namespace thalweg
