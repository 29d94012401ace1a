#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/colour.hpp"
#include "pipeline/json.hpp"

namespace thalweg {

/// What `read_colour` accepts, in words.
constexpr std::string_view kColourWords = R"("#rrggbb", or [r, g, b] in whole numbers from 0 to 255)";

/// Also takes hex as editors copy it: in any case, without the #, as "#rgb", or with an opaque alpha.
std::optional<Colour> read_colour(const Json& value);

/// "#rrggbb"
std::string colour_text(Colour colour);

}  // namespace thalweg
