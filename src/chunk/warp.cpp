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

/// Places down a line are taken this many at a time.
constexpr std::size_t kBatch = 24;

/// Adds one octave to places on a line from north to south, each a share of the way down a row of cells.
void add_line(Seed seed, const Spacing& across, double x_m, double reach_m,
              std::span<const std::int64_t> rows, const double* shares, Vec2* out) {
    const double u = x_m * across.per_m;
    const std::int64_t column = floored(u);
    const Seed west = seed[across.wrapped(column)];
    const Seed east = seed[across.wrapped(column + 1)];
    const double share = eased(u - static_cast<double>(column));
    const auto along_row = [&](std::int64_t row) {
        const Vec2 from = corner(west, row);
        return (from + (corner(east, row) - from) * share) * reach_m;
    };
    Vec2 north;
    Vec2 south;
    for (std::size_t j = 0; j < rows.size(); ++j) {
        if (j == 0 || rows[j] != rows[j - 1]) {
            north = j > 0 && rows[j] == rows[j - 1] + 1 ? south : along_row(rows[j]);
            south = along_row(rows[j] + 1);
        }
        out[j] = out[j] + (north + (south - north) * shares[j]);
    }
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
        for (std::size_t first = 0; first < y_m.size(); first += kBatch) {
            const std::size_t count = std::min(kBatch, y_m.size() - first);
            std::array<std::int64_t, kBatch> rows{};
            std::array<double, kBatch> shares{};
            for (std::size_t j = 0; j < count; ++j) {
                const double v = y_m[first + j] / cell_m;
                rows[j] = floored(v);
                shares[j] = eased(v - static_cast<double>(rows[j]));
            }
            for (std::size_t i = 0; i < x_m.size(); ++i) {
                add_line(seed, across, x_m[i], reach_m, {rows.data(), count}, shares.data(),
                         &out[i * y_m.size() + first]);
            }
        }
    }
}

}  // namespace thalweg
