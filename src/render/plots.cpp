#include "render/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "render/numbers.hpp"

namespace thalweg {
namespace {

constexpr int kWidth = 480;
constexpr int kHeight = 310;
constexpr Range<double> kAcross{64.0, 462.0};
constexpr Range<double> kUp{260.0, 12.0};

struct Datum {
    double x = 0.0;
    double y = 0.0;
};

struct Axis {
    std::string label;
    /// The first and last are the axis's ends.
    std::vector<double> ticks;
    bool logarithmic = false;

    double share(double value) const {
        if (logarithmic) return math::log(value / ticks.front()) / math::log(ticks.back() / ticks.front());
        return (value - ticks.front()) / (ticks.back() - ticks.front());
    }
};

Axis log_axis(std::string label, Range<double> values) {
    Axis axis{std::move(label), {math::pow(10.0, std::floor(math::log10(values.lo) + 1e-9))}, true};
    while (axis.ticks.size() < 2 || axis.ticks.back() < values.hi)
        axis.ticks.push_back(10.0 * axis.ticks.back());
    return axis;
}

class Plot {
public:
    Plot(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {
        for (const double tick : x_.ticks) {
            path("grid", {{tick, y_.ticks.front()}, {tick, y_.ticks.back()}});
            text("middle", left(tick), kUp.lo + 18.0, number_text(tick));
        }
        for (const double tick : y_.ticks) {
            path("grid", {{x_.ticks.front(), tick}, {x_.ticks.back(), tick}});
            text("end", kAcross.lo - 8.0, top(tick) + 4.0, number_text(tick));
        }
        text("middle", kAcross.at(0.5), kHeight - 8.0, x_.label);
        body_ += fmt::format(
            R"svg(<text text-anchor="middle" transform="translate(13 {:.0f}) rotate(-90)">{}</text>)svg",
            kUp.at(0.5), y_.label);
    }

    double left(double x) const { return kAcross.at(x_.share(x)); }
    double top(double y) const { return kUp.at(y_.share(y)); }

    /// Whether it is stroked or filled is up to `style`.
    void path(std::string_view style, const std::vector<Datum>& points) {
        body_ += fmt::format(R"(<path class="{}" d="M)", style);
        for (const auto& [x, y] : points) body_ += fmt::format(" {:.1f},{:.1f}", left(x), top(y));
        body_ += R"("/>)";
    }
    void dot(double x, double y) {
        body_ += fmt::format(R"(<circle class="dot" cx="{:.1f}" cy="{:.1f}" r="3.2"/>)", left(x), top(y));
    }
    void text(std::string_view anchor, double x, double y, const std::string& words,
              std::string_view style = "tick") {
        body_ += fmt::format(R"(<text class="{}" text-anchor="{}" x="{:.1f}" y="{:.1f}">{}</text>)", style,
                             anchor, x, y, words);
    }

    /// With the plot's main figures in its upper right corner.
    std::string finish(const std::string& result) {
        text("end", kAcross.hi - 10.0, kUp.hi + 22.0, result, "result");
        return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{} against {}: {}">{}</svg>)",
                           kWidth, kHeight, y_.label, x_.label, result, body_);
    }

private:
    Axis x_;
    Axis y_;
    std::string body_;
};

}  // namespace

std::string slope_area_plot(const SlopeAreaFit& fit, const std::string& slope_label) {
    constexpr double kKm2 = 1e6;
    const Range<double> areas_m2{fit.points.front().area_m2, fit.points.back().area_m2};
    const auto line = [&](double area_m2) { return fit.steepness * math::pow(area_m2, -fit.concavity); };
    Range<double> slopes{std::ranges::min(fit.points, {}, &SlopeAreaPoint::slope_p25).slope_p25,
                         std::ranges::max(fit.points, {}, &SlopeAreaPoint::slope_p75).slope_p75};
    if (fit.fitted) {
        slopes = {std::min({slopes.lo, line(areas_m2.lo), line(areas_m2.hi)}),
                  std::max({slopes.hi, line(areas_m2.lo), line(areas_m2.hi)})};
    }
    Plot plot(log_axis("Drainage area, km²", {areas_m2.lo / kKm2, areas_m2.hi / kKm2}),
              log_axis(slope_label, slopes));

    std::vector<Datum> band;
    for (const SlopeAreaPoint& point : fit.points) {
        band.push_back({point.area_m2 / kKm2, point.slope_p75});
        band.insert(band.begin(), {point.area_m2 / kKm2, point.slope_p25});
    }
    plot.path("area", band);
    if (fit.fitted) {
        plot.path("guide",
                  {{areas_m2.lo / kKm2, line(areas_m2.lo)}, {areas_m2.hi / kKm2, line(areas_m2.hi)}});
    }
    for (const SlopeAreaPoint& point : fit.points) plot.dot(point.area_m2 / kKm2, point.slope);
    return plot.finish(fit.fitted ? fmt::format("concavity {:.2f}, R² {:.2f}", fit.concavity, fit.r2)
                                  : "too few channels for a line");
}

std::string hypsometry_plot(const Statistics& statistics) {
    const Range<double> heights_m = statistics.land_height_m;
    const std::vector<double> ticks_m =
        round_ticks({heights_m.lo, std::max(heights_m.hi, heights_m.lo + 1.0)}, 6);
    Plot plot({"Land above this height, %", round_ticks({0.0, 100.0}, 5)}, {"Height, m", ticks_m});
    const std::vector<double>& above = statistics.hypsometry.share_above;
    std::vector<Datum> curve;
    for (std::size_t i = 0; i < above.size(); ++i) {
        const double height_m = heights_m.at(static_cast<double>(i) / static_cast<double>(above.size() - 1));
        curve.push_back({100.0 * above[i], height_m});
    }
    plot.path("curve", curve);
    curve.push_back({0.0, heights_m.lo});
    plot.path("area", curve);
    return plot.finish(fmt::format("integral {:.2f}", statistics.hypsometry.integral));
}

std::string slope_plot(const SlopeFigures& slopes) {
    const std::vector<double> degrees = round_ticks({0.0, slopes.p99_deg < 55.0 ? 60.0 : 90.0}, 9);
    // Room above the tallest bar keeps it clear of the figures.
    const std::vector<double> shares = round_ticks({0.0, 115.0 * std::ranges::max(slopes.histogram)}, 6);
    Plot plot({"Slope, degrees", degrees}, {"Land, % in each degree", shares});
    for (int i = 0; i < std::lround(degrees.back()); ++i) {
        const double share = 100.0 * slopes.histogram[i];
        plot.path("dot", {{i + 0.1, 0.0}, {i + 0.1, share}, {i + 0.9, share}, {i + 0.9, 0.0}});
    }
    plot.path("guide", {{kGentleSlopeDeg, 0.0}, {kGentleSlopeDeg, shares.back()}});
    return plot.finish(
        fmt::format("median {:.1f}°, {:.0f} % under 15°", slopes.median_deg, 100.0 * slopes.under_15_share));
}

std::string height_histogram_plot(const std::vector<double>& shares, double lowest_m, double step_m,
                                  const std::string& result) {
    const std::vector<double> percents = round_ticks({0.0, 115.0 * std::ranges::max(shares)}, 6);
    Plot plot({"Height, km", round_ticks({-8.0, 6.0}, 7)},
              {fmt::format("Surface, % in each {} m", step_m), percents});
    for (std::size_t i = 0; i < shares.size(); ++i) {
        const double from_km = (lowest_m + (static_cast<double>(i) + 0.1) * step_m) / 1000;
        const double to_km = from_km + 0.8 * step_m / 1000;
        if (from_km < -8 || to_km > 6) continue;
        plot.path("dot",
                  {{from_km, 0.0}, {from_km, 100 * shares[i]}, {to_km, 100 * shares[i]}, {to_km, 0.0}});
    }
    plot.path("guide", {{0.0, 0.0}, {0.0, percents.back()}});
    return plot.finish(result);
}

}  // namespace thalweg
