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

void draw_label(Canvas& footer, int x, const std::string& label) {
    draw_text(footer, static_cast<float>(x), kLabelBaseline, label, {kSmallSize, kInk, 0.5F});
}

void draw_key(Canvas& footer, int left, int width, const Key& key) {
    draw_text(footer, static_cast<float>(left), kHeadingBaseline, key.heading, {kSmallSize, kPaleInk});
    const auto count = static_cast<int>(key.labels.size());
    if (key.swatches) {
        const int each = width / count;
        for (int i = 0; i < count; ++i) {
            fill_rectangle(footer, left + i * each, kBarTop, each - 4, kBarHeight, key.ramp[i].colour);
            draw_label(footer, left + i * each + each / 2, key.labels[i]);
        }
        return;
    }
    const ColourTable colours(key.ramp);
    fill_rectangle(footer, left, kBarTop - 1, width + 1, kBarHeight + 2, kPaleInk);
    for (int x = 1; x < width; ++x) {
        fill_rectangle(footer, left + x, kBarTop, 1, kBarHeight,
                       colours(static_cast<float>(x) / static_cast<float>(width)));
    }
    for (int i = 0; i < count; ++i) {
        const int x = left + i * width / (count - 1);
        fill_rectangle(footer, x, kBarTop + kBarHeight, 1, 7, kPaleInk);
        draw_label(footer, x, key.labels[i]);
    }
}

void draw_scale_bar(Canvas& footer, int right, double pixel_m) {
    constexpr int kThickness = 7;
    const double length_m = round_down(kScaleBarWidth * pixel_m);
    const auto width = static_cast<int>(std::lround(length_m / pixel_m));
    const int left = right - width;
    const int top = kBarTop + kBarHeight - kThickness;
    fill_rectangle(footer, left, top - 1, width + 1, kThickness + 2, kInk);
    const int parts = number_text(length_m).front() == '2' ? 4 : 5;
    for (int part = 1; part < parts; part += 2) {
        const int from = part * width / parts;
        fill_rectangle(footer, left + from, top, (part + 1) * width / parts - from, kThickness, kPaper);
    }
    draw_label(footer, left, "0");
    draw_text(footer, static_cast<float>(right), kLabelBaseline, length_text(length_m),
              {kSmallSize, kInk, 0.7F});
}

int swatches_width(const Lettering& lettering) {
    return static_cast<int>(lettering.swatches.size()) * (kSwatchWidth + kGap);
}

Canvas make_footer(int width, double pixel_m, const Lettering& lettering) {
    Canvas footer(width, kFooterHeight, kPaper);
    fill_rectangle(footer, 0, 0, width, 1, kPaleInk);
    const int right = width - kMargin;
    draw_text(footer, static_cast<float>(right), kTitleBaseline, lettering.remark,
              {kSmallSize, kPaleInk, 1.0F});
    const float title_room =
        static_cast<float>(right - 2 * kMargin) - text_width(lettering.remark, kSmallSize);
    draw_text(footer, kMargin, kTitleBaseline, fit_text(lettering.title, kTitleSize, title_room),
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
        fill_rectangle(footer, left, kBarTop - 1, kSwatchWidth, kBarHeight + 2, swatch.outline);
        fill_rectangle(footer, left + 1, kBarTop, kSwatchWidth - 2, kBarHeight, swatch.fill);
        draw_label(footer, left + kSwatchWidth / 2, swatch.label);
        left += kSwatchWidth + kGap;
    }
    draw_scale_bar(footer, right, pixel_m);
    return footer;
}

}  // namespace

Canvas make_sheet(const Canvas& map, double pixel_m, const Lettering& lettering) {
    const int keys = std::max(static_cast<int>(lettering.keys.size()), 1);
    const int width = std::max(map.width(), 2 * kMargin + kScaleBarWidth + swatches_width(lettering) +
                                                keys * (kLeastKeyWidth + kGap));
    Canvas sheet(width, map.height() + kFooterHeight);
    if (width > map.width()) fill_rectangle(sheet, 0, 0, width, map.height(), kPaper);
    for (int y = 0; y < map.height(); ++y) {
        std::copy_n(map.row(y), map.width(), sheet.row(y) + (width - map.width()) / 2);
    }
    const Canvas footer = make_footer(width, pixel_m, lettering);
    std::copy(footer.begin(), footer.end(), sheet.row(map.height()));
    return sheet;
}

}  // namespace thalweg
