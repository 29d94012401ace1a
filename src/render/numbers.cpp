#include "render/numbers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/math.hpp"

namespace thalweg {
namespace {
/// So that a number which is round but for its last bits counts as round.
constexpr double kSlack = 1e-6;
}  // namespace

double round_up(double value) {
    const double decade = math::pow(10.0, std::floor(math::log10(value)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= value * (1.0 - kSlack)) return factor * decade;
    }
    return 10.0 * decade;
}

double round_down(double value) {
    return 1.0 / round_up(1.0 / value);  // The reciprocals of round numbers are round.
}

std::vector<double> round_ticks(Range<double> values, int steps) {
    const double span = values.hi - values.lo;
    const double step = round_up(span > 0.0 ? span / steps : std::max(std::abs(values.lo), kSlack));
    const double first = std::floor(values.lo / step + kSlack);
    const auto count = static_cast<int>(std::max(std::ceil(values.hi / step - kSlack) - first, 1.0));
    std::vector<double> ticks;
    for (int i = 0; i <= count; ++i) ticks.push_back((first + i) * step);
    return ticks;
}

std::string number_text(double value) {
    return fmt::format("{}{:.6g}", value < 0.0 ? "−" : "", std::abs(value));
}

std::string length_text(double metres) {
    return metres < 1000.0 * (1.0 - kSlack) ? fmt::format("{:.3g} m", metres)
                                            : fmt::format("{:.5g} km", std::round(metres / 10.0) / 100.0);
}

}  // namespace thalweg
