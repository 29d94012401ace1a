// The runtime's rocks and plants, as the page draws them. See docs/viewer-scatter.md.
#pragma once

#include "view/map_feed.hpp"
#include "view/session.hpp"

namespace thalweg::view {

/// Answers `scatter/tile?layer=&x=&y=`, with the bytes that web/src/view/scatter/tiles.ts reads, and
/// `scatter/season?x=&y=`. Any thread may call it.
std::optional<Reply> answer_scatter(Session& session, const Footing& footing, const scatter::WarmthAt& warmth,
                                    std::string_view route, const Query& query);

/// The wind with its gusts at the height of trees' crowns, round the focus.
MapWindow wind_map(const sky::Wind& wind, Point3 focus);

}  // namespace thalweg::view
