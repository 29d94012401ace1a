// What goes to the page, in the shapes that web/src/studio/api.ts declares.
#pragma once

#include "studio/preview.hpp"
#include "view/reply.hpp"

namespace thalweg::studio {

using view::json_reply;

/// `Preview`.
Json preview_json(const Preview::Snapshot& snapshot);

/// `Picture`: the length of a head in JSON, that head, and then the pixels.
view::Reply picture_reply(const Context& ctx, const Picture& picture, const Frame& canvas, int serial = 0,
                          int revision = 0);

}  // namespace thalweg::studio
