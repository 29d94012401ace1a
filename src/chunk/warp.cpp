#include "chunk/warp.hpp"

#include <array>

#include "chunk/planes.hpp"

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

using Row = std::array<Vec2, Warp::kAcross>;

/// One octave along the rows of its lattice, at some places from west to east.
class Crossings {
public:
    Crossings(Seed seed, const Spacing& across, std::span<const double, Warp::kAcross> x_m, double reach_m)
        : reach_m_(reach_m) {
        std::int64_t last = 0;
        for (std::size_t i = 0; i < x_m.size(); ++i) {
            const double u = x_m[i] * across.per_m;
            const std::int64_t column = floored(u);
            if (i == 0 || column != last) {
                if (i == 0 || column != last + 1) lines_[count_++] = seed[across.wrapped(column)];
                lines_[count_++] = seed[across.wrapped(column + 1)];
            }
            last = column;
            west_[i] = count_ - 2;
            shares_[i] = eased(u - static_cast<double>(column));
        }
    }

    void along(std::int64_t row, Row& out) {
        for (std::size_t k = 0; k < count_; ++k) corners_[k] = corner(lines_[k], row);
        for (std::size_t i = 0; i < out.size(); ++i) {
            const Vec2 from = corners_[west_[i]];
            out[i] = (from + (corners_[west_[i] + 1] - from) * shares_[i]) * reach_m_;
        }
    }

private:
    double reach_m_;
    /// The columns of the lattice that the places lie between.
    std::array<Seed, 2 * Warp::kAcross> lines_;
    std::array<Vec2, 2 * Warp::kAcross> corners_;
    std::size_t count_ = 0;
    std::array<std::size_t, Warp::kAcross> west_{};
    std::array<double, Warp::kAcross> shares_{};
};

}  // namespace

Vec2 Warp::at(Vec2 place_m) const {
    std::array<double, kAcross> x_m{};
    x_m.fill(place_m.x);
    Row shifts_m;
    at(Simd::scalar, x_m, {&place_m.y, 1}, shifts_m.data());
    return shifts_m[0];
}

void Warp::at(Simd simd, std::span<const double, kAcross> x_m, std::span<const double> y_m, Vec2* out) const {
    std::fill_n(out, y_m.size() * kAcross, Vec2{});
    widely(simd, [&] {
        for (std::size_t octave = 0; octave < kOctaves.size(); ++octave) {
            const auto [cell_m, reach_m] = kOctaves[octave];
            Crossings crossings(seed_[static_cast<std::int64_t>(octave)], Spacing::about(cell_m, period_m_),
                                x_m, reach_m);
            std::array<Row, 2> rows;
            std::int64_t last = 0;
            for (std::size_t j = 0; j < y_m.size(); ++j) {
                const double v = y_m[j] / cell_m;
                const std::int64_t row = floored(v);
                Row& north = rows[row & 1];
                Row& south = rows[~row & 1];
                if (j == 0 || (row != last && row != last + 1)) crossings.along(row, north);
                if (j == 0 || row != last) crossings.along(row + 1, south);
                last = row;
                loops::exactly<kAcross>(
                    0, [&, to = out + j * kAcross, share = eased(v - static_cast<double>(row))](Index i) {
                        to[i] = to[i] + (north[i] + (south[i] - north[i]) * share);
                    });
            }
        }
    });
}

}  // namespace thalweg
