#include "trial/weather_chart.hpp"

#include <fmt/core.h>

#include "core/math.hpp"
#include "render/numbers.hpp"
#include "render/text.hpp"

namespace thalweg {
namespace {

// It is drawn twice as large as it is shown, which smooths its edges.
constexpr int kWidth = 2400;
constexpr int kHeight = 1400;
constexpr int kLeft = 150;
constexpr int kRight = kWidth - 110;
constexpr int kMostBars = 740;
constexpr int kMostLabels = 13;

constexpr float kLabelSize = 28;
constexpr Colour kPaper = rgb(0xffffff);
constexpr Colour kInk = rgb(0x22272e);
constexpr Colour kFaint = rgb(0x646c76);
constexpr Colour kGrid = rgb(0xe4e7eb);
constexpr Colour kRange = rgb(0xf5cfb0);
constexpr Colour kMean = rgb(0xb8461b);
constexpr Colour kRain = rgb(0x2563a8);
constexpr Colour kSnow = rgb(0x9cc9e8);

using Periods = std::vector<sky::ClimateSummary>;

/// Where a period begins, or a share of the way through one.
int column_of(const Periods& periods, double place) {
    return kLeft + static_cast<int>((kRight - kLeft) * place / static_cast<double>(periods.size()));
}

struct Key {
    std::string_view name;
    Colour colour;
};

struct Panel {
    int top;
    int bottom;
    std::vector<double> ticks;

    int row_of(double value) const {
        const double share = (value - ticks.front()) / (ticks.back() - ticks.front());
        return bottom - static_cast<int>(std::lround((bottom - top) * share));
    }

    void fill(Canvas& canvas, int left, int width, Range<double> values, Colour colour) const {
        fill_rectangle(canvas, left, row_of(values.hi), width, row_of(values.lo) - row_of(values.hi), colour);
    }

    void draw_frame(Canvas& canvas, std::string_view name, const std::array<Key, 2>& keys) const {
        for (const double tick : ticks) {
            fill_rectangle(canvas, kLeft, row_of(tick), kRight - kLeft, 2, kGrid);
            draw_text(canvas, kLeft - 16, row_of(tick) + 10, number_text(tick), {kLabelSize, kFaint, 1});
        }
        draw_text(canvas, kLeft, top - 22, name, {kLabelSize + 2, kInk});
        float right = kRight;
        for (const Key& key : {keys[1], keys[0]}) {
            draw_text(canvas, right, top - 22, key.name, {kLabelSize, kFaint, 1});
            right -= text_width(key.name, kLabelSize) + 36;
            fill_rectangle(canvas, static_cast<int>(right), top - 44, 24, 24, key.colour);
            right -= 36;
        }
    }

    void draw_zero(Canvas& canvas) const {
        if (ticks.front() <= 0 && ticks.back() >= 0)
            fill_rectangle(canvas, kLeft, row_of(0), kRight - kLeft, 2, kFaint);
    }
};

/// Marks the shortest round stretch of the calendar whose labels have room.
void draw_dates(Canvas& canvas, const Periods& periods, Period period, const std::array<Panel, 2>& panels) {
    struct Stride {
        Period unit;
        int count;
    };
    constexpr auto kStrides = std::to_array<Stride>({{Period::day, 1},
                                                     {Period::day, 2},
                                                     {Period::day, 7},
                                                     {Period::month, 1},
                                                     {Period::month, 3},
                                                     {Period::month, 6},
                                                     {Period::year, 1},
                                                     {Period::year, 2},
                                                     {Period::year, 5},
                                                     {Period::year, 10}});
    for (const auto [unit, count] : kStrides) {
        if (unit < period) continue;
        std::vector<int> marked;
        for (int i = 0; i < std::ssize(periods); ++i) {
            const sky::Date date = periods[i].whole.date();
            const int number = unit == Period::day ? i : (unit == Period::month ? date.month - 1 : date.year);
            const bool opens =
                unit == Period::day || (date.day == 1 && (unit == Period::month || date.month == 1));
            if (opens && number % count == 0) marked.push_back(i);
        }
        if (std::ssize(marked) > kMostLabels) continue;
        for (const int i : marked) {
            const int x = column_of(periods, i + 0.5);
            for (const Panel& panel : panels)
                fill_rectangle(canvas, x, panel.top, 2, panel.bottom - panel.top + 10, kGrid);
            draw_text(canvas, static_cast<float>(x), panels[1].bottom + 48,
                      period_text(unit, periods[i].whole.date()), {kLabelSize, kFaint, 0.5F});
        }
        return;
    }
}

void draw_temperatures(Canvas& canvas, const Periods& periods, const Panel& panel) {
    const auto last = static_cast<double>(periods.size() - 1);
    const auto value = [&](double sky::DayRecord::*number, int x) {
        const double at = std::clamp((x - kLeft) * (last + 1) / (kRight - kLeft) - 0.5, 0.0, last);
        const auto before = static_cast<std::size_t>(at);
        return math::lerp(periods[before].whole.*number,
                          periods[std::min(before + 1, periods.size() - 1)].whole.*number,
                          at - std::floor(at));
    };
    for (int x = kLeft; x < kRight; ++x)
        panel.fill(canvas, x, 1, {value(&sky::DayRecord::low_c, x), value(&sky::DayRecord::high_c, x)},
                   kRange);
    panel.draw_zero(canvas);
    for (int x = kLeft; x + 3 < kRight; ++x) {
        const int from = panel.row_of(value(&sky::DayRecord::mean_c, x + 1));
        const int to = panel.row_of(value(&sky::DayRecord::mean_c, x + 2));
        fill_rectangle(canvas, x, std::min(from, to) - 2, 4, std::abs(to - from) + 4, kMean);
    }
}

void draw_falls(Canvas& canvas, const Periods& periods, const Panel& panel) {
    for (int i = 0; i < std::ssize(periods); ++i) {
        const sky::DayRecord& whole = periods[i].whole;
        const int left = column_of(periods, i);
        const int width = column_of(periods, i + 1) - left;
        const int gap = width / 10;
        panel.fill(canvas, left + gap, width - 2 * gap, {0, whole.snow_mm}, kSnow);
        panel.fill(canvas, left + gap, width - 2 * gap, {whole.snow_mm, whole.precipitation_mm}, kRain);
    }
    panel.draw_zero(canvas);
}

}  // namespace

Canvas draw_weather_chart(const Context& ctx, std::span<const sky::DayRecord> days, std::string_view title,
                          std::string_view subtitle) {
    const Period period = period_for(days, kMostBars);
    const Periods periods = summarise_by(period, days);
    Range<double> degrees{days.front().low_c, days.front().low_c + 1};
    double most_mm = 1;
    for (const sky::ClimateSummary& each : periods) {
        degrees = {std::min(degrees.lo, each.whole.low_c), std::max(degrees.hi, each.whole.high_c)};
        most_mm = std::max(most_mm, each.whole.precipitation_mm);
    }

    Canvas canvas(kWidth, kHeight);
    fill_rectangle(canvas, 0, 0, kWidth, kHeight, kPaper);
    draw_text(canvas, kLeft, 78, title, {46, kInk});
    draw_text(canvas, kLeft, 128, subtitle, {kLabelSize + 2, kFaint});
    const std::array panels{Panel{230, 790, round_ticks(degrees, 8)},
                            Panel{900, 1300, round_ticks({0, most_mm}, 5)}};
    const char* unit = std::array{"day", "month", "year"}[static_cast<std::size_t>(period)];
    panels[0].draw_frame(canvas, fmt::format("Temperature of each {}, °C", unit),
                         {{{"Mean", kMean}, {"Low to high", kRange}}});
    panels[1].draw_frame(canvas, fmt::format("Precipitation in each {}, mm of water", unit),
                         {{{"Rain", kRain}, {"Snow", kSnow}}});
    draw_dates(canvas, periods, period, panels);
    draw_temperatures(canvas, periods, panels[0]);
    draw_falls(canvas, periods, panels[1]);
    return shrink(ctx, canvas, kWidth / 2);
}

}  // namespace thalweg
