#include "tectonics/plate_fabric.hpp"

#include <array>

#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// A plate has a say wherever its centre is no more than this much further than the nearest, in plates.
constexpr double kBeltWidth = 0.45;

struct Plate {
    /// In plates.
    Vec2 centre;
    Vec2 velocity;
};

using Neighbourhood = std::array<Plate, 25>;

/// One plate lies in each square of a lattice, which repeats after `columns` unless that is 0.
Neighbourhood plates_round(int column, int row, int columns, Seed seed) {
    Neighbourhood plates;
    for (int i = 0; i < 25; ++i) {
        const int x = column + i % 5 - 2;
        const int y = row + i / 5 - 2;
        const Seed own = seed[columns > 0 ? (x % columns + columns) % columns : x][y];
        plates[i] = {{x + own["x"].unit(), y + own["y"].unit()},
                     Vec2::heading(own["heading"].uniform(0, 2 * math::kPi)) * own["speed"].uniform(0.4, 1)};
    }
    return plates;
}

double squeeze(const Neighbourhood& plates, Vec2 place) {
    std::array<double, 25> weights{};
    for (std::size_t i = 0; i < plates.size(); ++i) weights[i] = (plates[i].centre - place).length();
    const double nearest = *std::min_element(weights.begin(), weights.end());
    for (double& weight : weights) weight = math::bump((weight - nearest) / kBeltWidth);

    double sum = 0;
    for (std::size_t i = 0; i < plates.size(); ++i) {
        for (std::size_t j = 0; j < i && weights[i] > 0; ++j) {
            if (weights[j] == 0) continue;
            const Plate& a = plates[i];
            const Plate& b = plates[j];
            const double closing = (a.velocity - b.velocity).dot((b.centre - a.centre).unit());
            sum += weights[i] * weights[j] * (closing > 0 ? math::tanh(1.5 * closing) : 0.15 * closing);
        }
    }
    return sum;
}

}  // namespace

Grid<float> plate_fabric(const Context& ctx, const Positions& positions, double plate_m, double period_m,
                         Seed seed) {
    const int columns = period_m > 0 ? std::max(2, static_cast<int>(std::lround(period_m / plate_m))) : 0;
    const double per_m = columns > 0 ? columns / period_m : 1 / plate_m;
    const Frame& frame = positions.frame;
    Grid<float> fabric(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        std::pair<int, int> square;
        Neighbourhood plates;
        for (int x = 0; x < frame.width; ++x) {
            const Vec2 place = positions.at(x, y) * per_m;
            const std::pair here{static_cast<int>(std::floor(place.x)),
                                 static_cast<int>(std::floor(place.y))};
            if (x == 0 || here != square) plates = plates_round(here.first, here.second, columns, seed);
            square = here;
            fabric(x, y) = static_cast<float>(squeeze(plates, place));
        }
    });
    return fabric;
}

}  // namespace thalweg
