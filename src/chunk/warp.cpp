#include "chunk/warp.hpp"

#include <array>

#include "chunk/lattice.hpp"

namespace thalweg {
namespace {

struct Octave {
    double cell_m, reach_m;
};
constexpr std::array<Octave, 2> kOctaves{{{37, 6.4}, {14, 2.0}}};

/// Each part from -1 to 1.
Vec2 corner(Seed column, std::int64_t row) {
    const std::uint64_t bits = mix(column.bits() + static_cast<std::uint64_t>(row));
    return {static_cast<double>(static_cast<std::int32_t>(bits >> 32)) * 0x1p-31,
            static_cast<double>(static_cast<std::int32_t>(bits)) * 0x1p-31};
}

double eased(double t) {
    return t * t * (3 - 2 * t);
}

}  // namespace

Vec2 Warp::at(Vec2 place_m) const {
    Vec2 shift_m;
    at({&place_m.x, 1}, {&place_m.y, 1}, {&shift_m, 1});
    return shift_m;
}

void Warp::at(std::span<const double> x_m, std::span<const double> y_m, std::span<Vec2> out) const {
    std::ranges::fill(out, Vec2{});
    for (std::size_t octave = 0; octave < kOctaves.size(); ++octave) {
        const auto [cell_m, reach_m] = kOctaves[octave];
        const Seed seed = seed_[static_cast<std::int64_t>(octave)];
        const Spacing across = Spacing::about(cell_m, period_m_);
        const double rows_per_m = 1 / cell_m;
        for (std::size_t i = 0; i < x_m.size(); ++i) {
            const double u = x_m[i] * across.per_m;
            const std::int64_t column = floored(u);
            const Seed west = seed[across.wrapped(column)];
            const Seed east = seed[across.wrapped(column + 1)];
            const double share = eased(u - static_cast<double>(column));
            const auto along_row = [&](std::int64_t row) {
                const Vec2 from = corner(west, row);
                return from + (corner(east, row) - from) * share;
            };
            Vec2 north;
            Vec2 south;
            std::int64_t known = 0;
            for (std::size_t j = 0; j < y_m.size(); ++j) {
                const double v = y_m[j] * rows_per_m;
                const std::int64_t row = floored(v);
                if (j == 0 || row != known) {
                    north = j > 0 && row == known + 1 ? south : along_row(row);
                    south = along_row(row + 1);
                    known = row;
                }
                Vec2& sum = out[i * y_m.size() + j];
                sum = sum + (north + (south - north) * eased(v - static_cast<double>(row))) * reach_m;
            }
        }
    }
}

}  // namespace thalweg
