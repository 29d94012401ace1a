#include "render/text.hpp"

#include <bit>
#include <cmath>
#include <vector>

#include "render/font.hpp"

// Compiled here rather than linked, so that it takes our floating-point flags.
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

namespace thalweg {
namespace {

const stbtt_fontinfo* font() {
    static const stbtt_fontinfo kInfo = [] {
        stbtt_fontinfo info{};
        stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(font_files()[0].bytes.data()), 0);
        return info;
    }();
    return &kInfo;
}

/// The code point at `at`, which moves past it.
int next_letter(std::string_view text, std::size_t& at) {
    const auto lead = static_cast<std::uint8_t>(text[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) return lead < ' ' ? ' ' : lead;
    if (length == 1 || length > 4) return '?';
    int letter = lead & (0x7f >> length);
    for (int i = 1; i < length; ++i) {
        if (at == text.size() || (text[at] & 0xc0) != 0x80) return '?';
        letter = letter << 6 | (text[at++] & 0x3f);
    }
    return letter;
}

struct Glyph {
    int id = 0;
    /// Where it starts in the text, and on the line.
    std::size_t byte = 0;
    float x = 0.0F;
};

struct Line {
    std::vector<Glyph> glyphs;
    float width = 0.0F;
};

Line set_line(std::string_view text, float size) {
    const float scale = stbtt_ScaleForMappingEmToPixels(font(), size);
    Line line;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t byte = at;
        int id = stbtt_FindGlyphIndex(font(), next_letter(text, at));
        if (id == 0) id = stbtt_FindGlyphIndex(font(), '?');
        if (!line.glyphs.empty()) {
            line.width +=
                scale * static_cast<float>(stbtt_GetGlyphKernAdvance(font(), line.glyphs.back().id, id));
        }
        line.glyphs.push_back({id, byte, line.width});
        int advance = 0;
        stbtt_GetGlyphHMetrics(font(), id, &advance, nullptr);
        line.width += scale * static_cast<float>(advance);
    }
    return line;
}

void draw_glyph(Canvas& canvas, int id, float x, int baseline, const TextStyle& style) {
    const float scale = stbtt_ScaleForMappingEmToPixels(font(), style.size);
    const float shift = x - std::floor(x);
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    stbtt_GetGlyphBitmapBoxSubpixel(font(), id, scale, scale, shift, 0.0F, &left, &top, &right, &bottom);
    if (right <= left || bottom <= top) return;
    Mask ink(right - left, bottom - top);
    stbtt_MakeGlyphBitmapSubpixel(font(), ink.data(), ink.width(), ink.height(), ink.width(), scale, scale,
                                  shift, 0.0F, id);
    left += static_cast<int>(std::floor(x));
    top += baseline;
    for (int y = std::max(-top, 0); y < std::min(ink.height(), canvas.height() - top); ++y) {
        for (int i = std::max(-left, 0); i < std::min(ink.width(), canvas.width() - left); ++i) {
            Colour& pixel = canvas(left + i, top + y);
            pixel = blend(pixel, style.colour, static_cast<float>(ink(i, y)) / 255.0F);
        }
    }
}

}  // namespace

float text_width(std::string_view text, float size) {
    return set_line(text, size).width;
}

void draw_text(Canvas& canvas, float x, int baseline, std::string_view text, const TextStyle& style) {
    const Line line = set_line(text, style.size);
    const float left = x - style.anchor * line.width;
    for (const Glyph& glyph : line.glyphs) draw_glyph(canvas, glyph.id, left + glyph.x, baseline, style);
}

std::string fit_text(std::string_view text, float size, float width) {
    constexpr std::string_view kEllipsis = "…";
    const Line line = set_line(text, size);
    if (line.width <= width) return std::string(text);
    const float room = width - text_width(kEllipsis, size);
    std::size_t kept = 0;
    for (const Glyph& glyph : line.glyphs) {
        if (glyph.x <= room) kept = glyph.byte;
    }
    return std::string(text.substr(0, kept)).append(kEllipsis);
}

}  // namespace thalweg
