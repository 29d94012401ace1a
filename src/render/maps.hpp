// The preview shows whether the ground looks right; these maps show why.
#pragma once

#include <functional>
#include <string>

#include "render/canvas.hpp"
#include "stats/ground.hpp"

namespace thalweg {

struct DataMap {
    /// Its file's stem: "flow".
    std::string name;
    /// A sentence on how to read it.
    std::string description;
    Canvas sheet;
};

/// Hands `take` each map that `ground` has the fields for, one at a time.
void draw_maps(const Context& ctx, const Ground& ground, const Light& light,
               const std::function<void(const DataMap&)>& take);

}  // namespace thalweg
