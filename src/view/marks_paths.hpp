// The masks that the page draws paths from. See docs/viewer-marks.md.
#pragma once

#include "view/session.hpp"

namespace thalweg::view {

/// The route `paths`: 512² texels of `texel_m`, of which (256, 256) stands at `x` and `y`. The reply is empty
/// if no path shows.
///
/// They are those of `scatter::PathMaskWindow`, with two changes. A path is widened to four texels if it is
/// narrower, so that filtering still finds its centre line. And A holds its true half width, which is
/// 0.125 * 2^(A / 8) metres.
Reply path_mask(Session& session, const Footing& footing, const Query& query);

}  // namespace thalweg::view
