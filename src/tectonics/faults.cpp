#include "tectonics/faults.hpp"

#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr double kSegmentFromM = 6000;
/// The ramp across the trace and the flank that sinks, as shares of the flank that rises.
constexpr double kRamp = 0.15;
constexpr double kHangingWall = 2.0 / 3.0;
constexpr double kDamageHalfWidthM = 160;
constexpr double kShearHalfWidthM = 120;
constexpr double kStackHeadroom = 0.6;

double footwall_m(const Fault& fault) {
    return std::clamp(0.5 * fault.length_m, 1200.0, 6000.0);
}

using math::bump;

/// An odd ramp under an envelope that reaches zero with zero slope. `d` is in footwall widths.
double cross_section(double d) {
    return d / math::hypot(kRamp, d) * bump(d > 0 ? d : d / kHangingWall);
}

double cross_section_step() {
    double crest = 0;
    double trough = 0;
    for (int i = 0; i <= 1000; ++i) {
        crest = std::max(crest, cross_section(i / 1000.0));
        trough = std::min(trough, cross_section(-i / 1000.0));
    }
    return crest - trough;
}

/// A walk whose heading drifts and is drawn back, less its own chord.
FaultTrace wandering(const Fault& fault, Seed seed) {
    FaultTrace trace{fault};
    auto& wander = trace.wander_m;
    const int steps = static_cast<int>(wander.size()) - 1;
    double heading = seed["start"].uniform(-0.3, 0.3);
    double turn = 0;
    for (int i = 1; i <= steps; ++i) {
        turn = 0.6 * turn + seed[i].uniform(-0.1, 0.1) - 0.06 * heading;
        heading += turn;
        wander[i] = wander[i - 1] + heading * fault.length_m / steps;
    }
    const double drift = wander.back();
    for (int i = 0; i <= steps; ++i) wander[i] -= drift * i / steps;
    return trace;
}

/// The running sums along one row.
struct RowSums {
    explicit RowSums(int width) : total(width), strongest(width), damage(width), carried(width) {}
    std::vector<double> total, strongest, damage;
    std::vector<Vec2> carried;
};

void add_trace(const FaultTrace& trace, const Frame& frame, double period_m, int y, RowSums& sums) {
    static const double step = cross_section_step();
    const Fault& fault = trace.fault;
    const double flank_m = footwall_m(fault);
    const double south_m = frame.y_m(y) - fault.centre_m.y;
    if (std::abs(south_m) >
        0.5 * fault.length_m * std::abs(fault.strike.y) + flank_m * std::abs(fault.strike.x))
        return;

    const auto steps = static_cast<double>(trace.wander_m.size() - 1);
    for (int x = 0; x < frame.width; ++x) {
        Vec2 offset{frame.x_m(x) - fault.centre_m.x, south_m};
        if (period_m > 0) offset.x -= period_m * std::floor(offset.x / period_m + 0.5);
        const double along = offset.dot(fault.strike) / fault.length_m + 0.5;
        const double aside_m = offset.dot(fault.strike.right());
        if (along <= 0 || along >= 1 || std::abs(aside_m) >= flank_m) continue;

        // The wander fades with distance, or each bend would run out across the flanks as a rib.
        const auto knot = std::min(static_cast<std::size_t>(along * steps), trace.wander_m.size() - 2);
        const double wander_m = math::lerp(trace.wander_m[knot], trace.wander_m[knot + 1],
                                           along * steps - static_cast<double>(knot));
        const double across_m = aside_m - wander_m * bump(aside_m / flank_m);
        const double bell = 4 * along * (1 - along);
        const double taper = bell * (2 - bell);

        const double raised_m = fault.throw_m * taper * cross_section(across_m / flank_m) / step;
        sums.total[x] += raised_m;
        sums.strongest[x] = std::max(sums.strongest[x], std::abs(raised_m));
        const double crushing = std::min(1.0, (fault.throw_m + std::abs(fault.slip_m)) / 500);
        sums.damage[x] = std::max(sums.damage[x], crushing * taper * bump(across_m / kDamageHalfWidthM));
        if (fault.slip_m != 0) {
            const double side = across_m / math::hypot(kShearHalfWidthM, across_m) * bump(across_m / flank_m);
            sums.carried[x] = sums.carried[x] + fault.strike * (-0.5 * fault.slip_m * taper * side);
        }
    }
}

/// The identity up to the strongest single fault, and beyond it a bend towards 1.6 times that.
double soft_stack(double total, double strongest) {
    const double excess = std::abs(total) - strongest;
    if (excess <= 0) return total;
    const double headroom = kStackHeadroom * strongest;
    return std::copysign(strongest + headroom * excess / math::hypot(headroom, excess), total);
}

}  // namespace

StrikeField::StrikeField(Seed seed, double grain_m, double period_m)
    : east_(seed["east"], {.wavelength_m = grain_m, .period_m = period_m}),
      south_(seed["south"], {.wavelength_m = grain_m, .period_m = period_m}) {}

Vec2 StrikeField::at(Vec2 position_m) const {
    // A strike has no sense of direction, so half the vector's angle covers them all.
    return Vec2::heading(
        0.5 * math::atan2(south_.at(position_m.x, position_m.y), east_.at(position_m.x, position_m.y)));
}

void trace_fault(const Fault& fault, Seed seed, std::vector<FaultTrace>& traces) {
    const int strands = std::clamp(static_cast<int>(fault.length_m / kSegmentFromM) + 1, 1, 3);
    // Strands overlap by a third, so that where one tapers the next takes up its throw.
    const double strand_m = fault.length_m * 3 / (2 * strands + 1);
    const double step_m = seed["sense"].sign() * seed["step"].uniform(0.06, 0.12) * strand_m;
    for (int i = 0; i < strands; ++i) {
        const double place = i - (strands - 1) / 2.0;
        Fault strand = fault;
        strand.centre_m = fault.centre_m + fault.strike * (place * strand_m * 2 / 3) +
                          fault.strike.right() * (place * step_m);
        strand.length_m = strand_m;
        traces.push_back(wandering(strand, seed[i]));
    }
}

FaultFields draw_faults(const Context& ctx, const Frame& frame, double period_m,
                        const std::vector<FaultTrace>& traces) {
    FaultFields fields{Grid<float>(frame), Grid<float>(frame), Grid<float>(frame), Grid<float>(frame)};
    parallel_rows(ctx, frame.height, [&](int y) {
        RowSums sums(frame.width);
        for (const FaultTrace& trace : traces) add_trace(trace, frame, period_m, y, sums);
        for (int x = 0; x < frame.width; ++x) {
            fields.throw_m(x, y) = static_cast<float>(soft_stack(sums.total[x], sums.strongest[x]));
            fields.damage(x, y) = static_cast<float>(sums.damage[x]);
            fields.carried_x_m(x, y) = static_cast<float>(sums.carried[x].x);
            fields.carried_y_m(x, y) = static_cast<float>(sums.carried[x].y);
        }
    });
    return fields;
}

}  // namespace thalweg
