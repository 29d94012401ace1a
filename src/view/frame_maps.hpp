// The runtime's maps, as one page has yet to get them.
#pragma once

#include <map>

#include "environment/environment.hpp"
#include "pipeline/json.hpp"
#include "view/map_feed.hpp"

namespace thalweg::view {

class FrameMaps {
public:
    /// Copies what may have changed. The slow maps are read only if `all` is set.
    std::vector<MapWindow> read(const environment::Environment& environment, bool all);
    /// Gives each one's `MapHead`, of web/src/view/live_map.ts, and appends its changes to `halves`.
    Json encode(const std::vector<MapWindow>& windows, std::string& halves);

private:
    std::map<std::string, MapFeed> feeds_;
    std::vector<MapWindow> slow_;
    std::optional<std::uint64_t> trails_revision_;
};

}  // namespace thalweg::view
