#include "chunk/patterns.hpp"

namespace thalweg {
namespace {

/// A box with sloping sides and a tilted top, which ends within its radius, at each of some spots.
struct Boxes {
    template <class T>
    using Each = std::array<T, Spots::kCount>;

    /// Along its length and its width, each scaled to reach 1 at a side.
    Each<float> long_x, long_y, wide_x, wide_y;
    Each<float> radius_m, height_m, tilt_long, tilt_wide;
    /// The rows of the planes that it covers, and a bit for each strip of columns.
    Each<std::int32_t> first_row, end_row, strips;
};

constexpr int kStrip = kRunLength / 2;

void shape_boxes(const Spots& spots, const Blocks& blocks, float joints, Boxes& boxes) {
    loops::exactly<Spots::kCount>(0, [&spots, &boxes, blocks, joints](Index i) {
        const Dice dice{spots.bits[i]};
        const float size = dice.unit(1);
        const float radius_m = math::lerp(blocks.radius_m.lo, blocks.radius_m.hi, size * size * size);
        const float turns = joints + 0.25F * blocks.disorder * dice.either(2);
        // The corners reach 1.08 times as far as the ends.
        const float east = 1.1F * sine_of_turns(turns + 0.25F) / radius_m;
        const float south = 1.1F * sine_of_turns(turns) / radius_m;
        const float narrow = 1 + 0.6F * dice.unit(3);
        boxes.long_x[i] = east;
        boxes.long_y[i] = south;
        boxes.wide_x[i] = -south * narrow;
        boxes.wide_y[i] = east * narrow;
        boxes.radius_m[i] = radius_m;
        boxes.height_m[i] = blocks.height * radius_m * (0.6F + 0.8F * dice.unit(4));
        boxes.tilt_long[i] = 0.6F * dice.either(5);
        boxes.tilt_wide[i] = 0.5F * dice.either(6);

        const auto line_past = [](float at) { return static_cast<int>(held(at + 1, 0, kPlaneSide)); };
        boxes.first_row[i] = line_past(spots.y[i] - radius_m);
        boxes.end_row[i] = line_past(spots.y[i] + radius_m);
        const int west = line_past(spots.x[i] - radius_m);
        const int end = line_past(spots.x[i] + radius_m);
        const int strips = (1 << ((end + kStrip - 1) >> 3)) - (1 << (west >> 3));
        const int breadth = std::min(end - west, boxes.end_row[i] - boxes.first_row[i]);
        boxes.strips[i] = pick(breadth * spots.stands[i] > 0, strips, 0);
    });
}

template <int kSide>
void stamp(const Spots& spots, const Boxes& boxes, Index k, float* plane) {
    const int west =
        std::clamp(static_cast<int>(whole_below(spots.x[k])) - kSide / 2 + 1, 0, kPlaneSide - kSide);
    const auto raise = [x = spots.x[k], long_x = boxes.long_x[k], long_y = boxes.long_y[k],
                        wide_x = boxes.wide_x[k], wide_y = boxes.wide_y[k], height_m = boxes.height_m[k],
                        tilt_long = boxes.tilt_long[k],
                        tilt_wide = boxes.tilt_wide[k]](int column, float dy, float& ground_m) {
        const float dx = static_cast<float>(column) - x;
        const float u = dx * long_x + dy * long_y;
        const float v = dx * wide_x + dy * wide_y;
        // Its corners are knocked off.
        const float out = greater(greater(std::abs(u), std::abs(v)), 0.72F * (std::abs(u) + std::abs(v)));
        const float top = 1 + tilt_long * u + tilt_wide * v;
        ground_m = greater(ground_m, height_m * lesser(top, 2.6F * (1 - out)));
    };
    float dy = static_cast<float>(boxes.first_row[k]) - spots.y[k];
    for (Index y = boxes.first_row[k], end = boxes.end_row[k]; y < end; ++y, dy += 1) {
        float* row = plane + y * kPlaneSide + west;
        loops::exactly<kSide>(0, [=](Index i) { raise(west + static_cast<int>(i), dy, row[i]); });
    }
}

/// For each row, a bit for each strip of columns in which `runs` come within `reach` rows to the south.
std::array<std::int32_t, kPlaneSide + 1> strips_below(const PlaneRuns& runs, int reach) {
    std::array<std::int32_t, kPlaneSide + kRunLength + 1> own{};
    for (Index n = 0; n < runs.size(); ++n) {
        const auto first = static_cast<std::uint32_t>(runs[n]);
        const std::int32_t strips = 3 << (first % kPlaneSide / kStrip);
        own[first / kPlaneSide] |= strips;
        own[first / kPlaneSide + 1] |= strips >> (kPlaneSide / kStrip);
    }
    std::array<std::int32_t, kPlaneSide + 1> near{};
    for (Index south = 0; south < reach; ++south)
        loops::exactly<kPlaneSide>(0, [&](Index row) { near[row] |= own[row + south]; });
    return near;
}

}  // namespace

SpotLattice::SpotLattice(const Workbench& bench, std::string_view purpose, double cell_m, float reach_m,
                         float share)
    : seed_(static_cast<std::uint32_t>(bench.seed()[purpose].bits())),
      cell_m_(cell_m),
      period_m_(bench.context().period_m),
      corner_m_{bench.context().origin_x_m - kMargin, bench.context().origin_y_m - kMargin},
      reach_m_(reach_m),
      share_(share) {
    const Spacing across = Spacing::about(cell_m, period_m_);
    width_m_ = 1 / across.per_m;
    round_ = static_cast<std::int32_t>(across.round);
    const auto line = [](double at) { return static_cast<std::int32_t>(floored(at)); };
    west_ = line((corner_m_.x - reach_m) * across.per_m);
    north_ = line((corner_m_.y - reach_m) / cell_m);
    columns_ = line((corner_m_.x + kPlaneSide + reach_m) * across.per_m) + 1 - west_;
    cells_ = columns_ * (line((corner_m_.y + kPlaneSide + reach_m) / cell_m) + 1 - north_);
}

void SpotLattice::find(Simd simd, int first, Spots& spots) const {
    const double per_row = 1.0 / columns_;
    const double per_turn = round_ == 0 ? 0 : 1.0 / round_;
    widely(simd, [*this, &spots, first, per_row, per_turn] {
        loops::exactly<Spots::kCount>(0, [&](Index i) {
            const int cell = first + static_cast<int>(i);
            const int down = static_cast<int>((cell + 0.5) * per_row);
            const int row = north_ + down;
            const int line = west_ + cell - down * columns_;
            const int turn = static_cast<int>(std::floor((line + 0.5) * per_turn));
            const int column = line - turn * round_;
            const std::uint32_t bits = scramble(scramble(seed_ + static_cast<std::uint32_t>(row)) ^
                                                static_cast<std::uint32_t>(column));
            const std::uint32_t jitter = scramble(~bits);
            const auto place_m = [](int whole, std::uint32_t part, double step_m) {
                return std::floor((whole + static_cast<int>(part) * 0x1p-16) * step_m * 128) / 128;
            };
            spots.x_m[i] = place_m(column, jitter & 0xffffU, width_m_);
            spots.y_m[i] = place_m(row, jitter >> 16, cell_m_);
            const auto x = static_cast<float>(spots.x_m[i] + turn * period_m_ - corner_m_.x);
            const auto y = static_cast<float>(spots.y_m[i] - corner_m_.y);
            spots.x[i] = x;
            spots.y[i] = y;
            spots.turn[i] = turn;
            spots.bits[i] = bits;
            const std::int32_t near =
                pick(lesser(x, y) > -reach_m_, pick(greater(x, y) < kPlaneSide + reach_m_, 1, 0), 0);
            spots.stands[i] = pick(cell < cells_, pick(unit_of(bits) < share_, near, 0), 0);
        });
    });
}

float* lay_blocks(Workbench& bench, const Blocks& blocks, const PlaneRuns& wanted) {
    float* plane = bench.plane_of([](Index) { return 0.0F; });
    if (wanted.empty()) return plane;
    const auto joints = static_cast<float>(bench.seed()["joints"].unit());
    const SpotLattice lattice(bench, blocks.purpose, blocks.cell_m, blocks.radius_m.hi, blocks.share);
    widely(bench.simd(), [&, plane] {
        const auto strips = strips_below(wanted, static_cast<int>(2 * blocks.radius_m.hi) + 1);
        lattice.for_batches(bench.simd(), [&](const Spots& spots) {
            Boxes boxes;  // NOLINT(*-member-init)
            shape_boxes(spots, blocks, joints, boxes);
            // Listed first, since no branch could guess which are wanted.
            std::array<std::uint8_t, Spots::kCount> chosen{};
            int count = 0;
            for (int k = 0; k < Spots::kCount; ++k) {
                chosen[count] = static_cast<std::uint8_t>(k);
                count += (strips[boxes.first_row[k]] & boxes.strips[k]) != 0 ? 1 : 0;
            }
            for (int n = 0; n < count; ++n) {
                if (boxes.radius_m[chosen[n]] < 3.9F) {
                    stamp<8>(spots, boxes, chosen[n], plane);
                } else {
                    stamp<16>(spots, boxes, chosen[n], plane);
                }
            }
        });
    });
    return plane;
}

// Each column slides along the fall line to a nearby contour, and reads the noise there. Two sets of
// contours, staggered, hide each other's joins.
float* streaks(Workbench& bench, const Texture& texture, float fall_m) {
    const auto run = [&](Trait along) {
        return bench.spread(bench.knots_of([fall_m, own = bench.knots(along), x = bench.knots(Trait::fall_x),
                                            y = bench.knots(Trait::fall_y)](Index i) {
            return fall_m * own[i] / (x[i] * x[i] + y[i] * y[i] + 0.03F);
        }));
    };
    const Spread run_x = run(Trait::fall_x);
    const Spread run_y = run(Trait::fall_y);
    const float* base = bench.base_m();
    const float per_m = 1 / fall_m;
    const auto read = [&](float stagger) {
        return bench.noise(texture, [=](Column i, Whereabouts own) {
            const float above = fraction(base[i] * per_m + stagger) - 0.5F;
            return Whereabouts{own.x_m + above * run_x[i], own.y_m + above * run_y[i]};
        });
    };
    float* first = read(0);
    const float* second = read(0.5F);
    bench.sweep([=](Column i) {
        const float share = ramp(0, 0.5F, std::abs(fraction(base[i] * per_m) - 0.5F));
        first[i] = math::lerp(first[i], second[i], share) * (1 + 1.5F * share * (1 - share));
    });
    return first;
}

}  // namespace thalweg
