#include "render/sheet.hpp"

#include <cmath>

#include "render/numbers.hpp"
#include "render/text.hpp"

namespace thalweg {
namespace {

constexpr Colour kPaper = rgb(0xfaf8f3);
constexpr Colour kInk = rgb(0x23292e);
constexpr Colour kPaleInk = rgb(0x5c656c);

// In pixels. Rows count down from the map's lower edge.
constexpr int kMargin = 40;
constexpr int kGap = 64;
constexpr int kScaleBarWidth = 270;
constexpr int kSwatchWidth = 44;
constexpr int kLeastKeyWidth = 450;
constexpr int kMostKeyWidth = 640;
constexpr int kTitleBaseline = 54;
constexpr int kHeadingBaseline = 96;
constexpr int kBarTop = 108;
constexpr int kBarHeight = 16;
constexpr int kLabelBaseline = 151;
constexpr int kFooterHeight = 176;
constexpr float kTitleSize = 32.0F;
constexpr float kSmallSize = 19.0F;

constexpr int kListRowHeight = 32;
constexpr int kListGap = 30;
constexpr float kLongestListLabel = 260.0F;
/// A map wider than this gets lettering of twice the size.
constexpr int kLargeMapPx = 2800;

/// The strip under a map. Its positions are in pixels at a zoom of 1.
struct Footer {
    Canvas canvas;
    int zoom = 1;

    void box(int left, int top, int width, int height, Colour colour) {
        fill_rectangle(canvas, left * zoom, top * zoom, width * zoom, height * zoom, colour);
    }
    void text(int x, int baseline, std::string_view words, TextStyle style) {
        style.size *= static_cast<float>(zoom);
        draw_text(canvas, static_cast<float>(x * zoom), baseline * zoom, words, style);
    }
    void label(int x, const std::string& words) { text(x, kLabelBaseline, words, {kSmallSize, kInk, 0.5F}); }
    void swatch(int left, int top, int width, const Swatch& colours) {
        box(left, top - 1, width, kBarHeight + 2, colours.outline);
        box(left + 1, top, width - 2, kBarHeight, colours.fill);
    }
};

void draw_key(Footer& footer, int left, int width, const Key& key) {
    footer.text(left, kHeadingBaseline, key.heading, {kSmallSize, kPaleInk});
    const auto count = static_cast<int>(key.labels.size());
    if (key.swatches) {
        const int each = width / count;
        for (int i = 0; i < count; ++i) {
            footer.box(left + i * each, kBarTop, each - 4, kBarHeight, key.ramp[i].colour);
            footer.label(left + i * each + each / 2, key.labels[i]);
        }
        return;
    }
    const ColourTable colours(key.ramp);
    footer.box(left, kBarTop - 1, width + 1, kBarHeight + 2, kPaleInk);
    for (int x = 1; x < width; ++x) {
        footer.box(left + x, kBarTop, 1, kBarHeight,
                   colours(static_cast<float>(x) / static_cast<float>(width)));
    }
    for (int i = 0; i < count; ++i) {
        const int x = left + i * width / (count - 1);
        footer.box(x, kBarTop + kBarHeight, 1, 7, kPaleInk);
        footer.label(x, key.labels[i]);
    }
}

void draw_scale_bar(Footer& footer, int right, double pixel_m) {
    constexpr int kThickness = 7;
    const double length_m = round_down(kScaleBarWidth * pixel_m);
    const auto width = static_cast<int>(std::lround(length_m / pixel_m));
    const int left = right - width;
    const int top = kBarTop + kBarHeight - kThickness;
    footer.box(left, top - 1, width + 1, kThickness + 2, kInk);
    const int parts = number_text(length_m).front() == '2' ? 4 : 5;
    for (int part = 1; part < parts; part += 2) {
        const int from = part * width / parts;
        footer.box(left + from, top, (part + 1) * width / parts - from, kThickness, kPaper);
    }
    footer.label(left, "0");
    footer.text(right, kLabelBaseline, length_text(length_m), {kSmallSize, kInk, 0.7F});
}

int swatches_width(const Lettering& lettering) {
    return static_cast<int>(lettering.swatches.size()) * (kSwatchWidth + kGap);
}

struct ListEntry {
    int left = 0;
    int top = 0;
    Swatch swatch;
};

/// Flows the list as words do, between the margin and the scale bar.
std::vector<ListEntry> set_list(int width, const Lettering& lettering) {
    std::vector<ListEntry> entries;
    int left = kMargin;
    int top = lettering.keys.empty() ? kHeadingBaseline - kBarHeight : kFooterHeight;
    for (Swatch swatch : lettering.list) {
        swatch.label = fit_text(swatch.label, kSmallSize, kLongestListLabel);
        const int own = kListGap + static_cast<int>(text_width(swatch.label, kSmallSize));
        if (left > kMargin && left + own > width - 2 * kMargin - kScaleBarWidth) {
            left = kMargin;
            top += kListRowHeight;
        }
        entries.push_back({left, top, std::move(swatch)});
        left += own + kListGap;
    }
    return entries;
}

Canvas make_footer(int width_px, int zoom, double pixel_m, const Lettering& lettering) {
    const int width = width_px / zoom;
    const std::vector<ListEntry> list = set_list(width, lettering);
    const int height = std::max(kFooterHeight, list.empty() ? 0 : list.back().top + kMargin);
    Footer footer{Canvas(width_px, height * zoom, kPaper), zoom};
    footer.box(0, 0, width + 1, 1, kPaleInk);
    const int right = width - kMargin;
    footer.text(right, kTitleBaseline, lettering.remark, {kSmallSize, kPaleInk, 1.0F});
    const float title_room =
        static_cast<float>(right - 2 * kMargin) - text_width(lettering.remark, kSmallSize);
    footer.text(kMargin, kTitleBaseline, fit_text(lettering.title, kTitleSize, title_room),
                {kTitleSize, kInk});

    const int keys = std::max(static_cast<int>(lettering.keys.size()), 1);
    const int key_width =
        std::min((right - kMargin - kScaleBarWidth - swatches_width(lettering)) / keys - kGap, kMostKeyWidth);
    int left = kMargin;
    for (const Key& key : lettering.keys) {
        draw_key(footer, left, key_width, key);
        left += key_width + kGap;
    }
    for (const Swatch& swatch : lettering.swatches) {
        footer.swatch(left, kBarTop, kSwatchWidth, swatch);
        footer.label(left + kSwatchWidth / 2, swatch.label);
        left += kSwatchWidth + kGap;
    }
    for (const ListEntry& entry : list) {
        footer.swatch(entry.left, entry.top, kListGap - 8, entry.swatch);
        footer.text(entry.left + kListGap, entry.top + kBarHeight - 1, entry.swatch.label,
                    {kSmallSize, kInk});
    }
    draw_scale_bar(footer, right, pixel_m * zoom);
    return std::move(footer.canvas);
}

}  // namespace

Canvas make_sheet(const Canvas& map, double pixel_m, const Lettering& lettering) {
    const int keys = std::max(static_cast<int>(lettering.keys.size()), 1);
    const int least_width =
        2 * kMargin + kScaleBarWidth + swatches_width(lettering) + keys * (kLeastKeyWidth + kGap);
    const int width = std::max(map.width(), least_width);
    const int zoom = width > std::max(kLargeMapPx, 2 * least_width - 2 * keys * kGap) ? 2 : 1;
    const Canvas footer = make_footer(width, zoom, pixel_m, lettering);
    Canvas sheet(width, map.height() + footer.height());
    if (width > map.width()) fill_rectangle(sheet, 0, 0, width, map.height(), kPaper);
    for (int y = 0; y < map.height(); ++y) {
        std::copy_n(map.row(y), map.width(), sheet.row(y) + (width - map.width()) / 2);
    }
    std::copy(footer.begin(), footer.end(), sheet.row(map.height()));
    return sheet;
}

}  // namespace thalweg
