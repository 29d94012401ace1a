// What the page's sky and light need from the server. See docs/viewer-sky.md.
#pragma once

#include <optional>

#include "core/context.hpp"
#include "pipeline/json.hpp"
#include "view/reply.hpp"

namespace thalweg {
class Footing;
}
namespace thalweg::sky {
class Sky;
}

namespace thalweg::view {

/// `AirState` of web/src/view/state.ts.
Json air_state(const sky::Sky& sky);

/// Answers these routes, and gives nothing for any other.
///
/// `air/clouds`: seven floats, which are the sides of `sky::CloudTiles`' map, base and detail, their widths
/// in metres, and the period. Then its bytes: cells and towers interleaved, base, and detail.
///
/// `air/relief?x&y&side&lod`, for the square of samples that starts at (x, y), 2^lod metres apart. All are
/// floats: the heights, with the sea as ground; the share of the sky that is open to each; and then for a
/// square a quarter as wide, pairs of the smoothed height of the valleys' floors and that of all the ground.
std::optional<Reply> answer_air(const Context& ctx, const Footing& footing, std::string_view route,
                                const Query& query);

}  // namespace thalweg::view
