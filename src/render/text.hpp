#pragma once

#include <string>
#include <string_view>

#include "render/canvas.hpp"

namespace thalweg {

struct TextStyle {
    /// The em, in pixels.
    float size = 16.0F;
    Colour colour;
    /// Where in the line its position lies: 0 is the left end, 0.5 the middle, 1 the right end.
    float anchor = 0.0F;
};

// Text is UTF-8. A byte that is not, or a letter that the typeface lacks, shows as a question swatch.
float text_width(std::string_view text, float size);
void draw_text(Canvas& canvas, float x, int baseline, std::string_view text, const TextStyle& style);
/// `text`, cut short with an ellipsis if it is wider than `width`.
std::string fit_text(std::string_view text, float size, float width);

}  // namespace thalweg
