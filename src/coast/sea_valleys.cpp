#include "coast/sea_valleys.hpp"

namespace thalweg::coast {
namespace {

constexpr double kLeastValleyKm2 = 0.3;

/// A piece of a valley, in cells from its river's mouth, with what it is like at each end.
struct Piece {
    struct End {
        Vec2 place;
        double half_width = 0;
        double depth = 0;
    };
    Anchor mouth;
    End from, to;
};

/// Wanders down the margin, widening and fading as it goes.
std::vector<Piece> trace_valley(const Shore& shore, const Mouth& mouth, const Grid<float>& margin) {
    const Frame& frame = shore.line.frame;
    const double size = std::sqrt(std::sqrt(std::min(mouth.area_km2, 200.0)));
    const double length_m = 1500 * size * size;
    Vec2 heading = shore.seaward[shore.nearest[mouth.at.cell(frame)]];
    std::vector<Piece> pieces;
    Piece::End last;
    double turn = mouth.phase;
    for (double gone_m = 0; gone_m < length_m && mouth.at.reaches(frame, last.place * 0.8);) {
        const auto at = [&](Vec2 step) { return margin[mouth.at.cell(frame, last.place + step)]; };
        const double half_width = std::max(size * (60 + 0.06 * std::min(gone_m, 4000.0)) / frame.cell_m, 1.5);
        if (gone_m == 0) last.half_width = half_width;
        const Vec2 downhill = Vec2{at({2, 0}) - at({-2, 0}), at({0, 2}) - at({0, -2})}.unit();
        // It has reached the floor of a basin, and would climb the other side.
        const bool lost = gone_m > 300 && downhill.dot(heading) < 0.1;
        heading = (heading + downhill * 0.5).unit();
        const double stride = (lost ? 2.0 : 0.6) * half_width;
        gone_m += stride * frame.cell_m;
        turn += 0.55;
        const double depth = lost ? 0.0 : 0.075 * size * math::smoothstep(length_m, 0.4 * length_m, gone_m);
        const Vec2 course = veer(heading, 0.4 * math::sin(turn) + 0.3 * math::sin(0.43 * turn));
        pieces.push_back({mouth.at, last, {last.place + course * stride, half_width, depth}});
        last = pieces.back().to;
        if (lost) break;
    }
    return pieces;
}

}  // namespace

void cut_sea_valleys(const Context& ctx, const Shore& shore, const std::vector<Mouth>& mouths,
                     Grid<float>& margin) {
    const Frame& frame = shore.line.frame;
    std::vector<std::vector<Piece>> bands(band_count(frame.height));
    const auto radius = [](const Piece& piece) {
        return piece.to.half_width + 0.5 * (piece.to.place - piece.from.place).length();
    };
    for (const Mouth& mouth : mouths) {
        if (mouth.area_km2 < kLeastValleyKm2) continue;
        for (const Piece& piece : trace_valley(shore, mouth, margin)) {
            const int row = mouth.at.y + nearest_whole(0.5 * (piece.from.place.y + piece.to.place.y));
            const int reach = static_cast<int>(radius(piece)) + 2;
            for (int band = frame.row(row - reach) / kBandRows; band <= frame.row(row + reach) / kBandRows;
                 ++band) {
                bands[band].push_back(piece);
            }
        }
    }
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        const std::vector<Piece>& pieces = bands[first / kBandRows];
        if (pieces.empty()) return;
        const std::size_t origin = margin.index(0, first);
        std::vector<float> deepest(static_cast<std::size_t>(end - first) * frame.width);
        for (const Piece& piece : pieces) {
            const Piece::End& a = piece.from;
            const Piece::End& b = piece.to;
            piece.mouth.around(
                frame, (a.place + b.place) * 0.5, radius(piece), first, end, [&](std::size_t i, Vec2 p) {
                    const double share = nearest_share(p, a.place, b.place);
                    const Vec2 aside = p - a.place - (b.place - a.place) * share;
                    const double inside =
                        1 - aside.dot(aside) / math::square(math::lerp(a.half_width, b.half_width, share));
                    if (inside <= 0) return;
                    const auto depth =
                        static_cast<float>(math::lerp(a.depth, b.depth, share) * inside * inside * inside);
                    deepest[i - origin] = std::max(deepest[i - origin], depth);
                });
        }
        for (std::size_t i = 0; i < deepest.size(); ++i) margin[origin + i] += deepest[i];
    });
}

}  // namespace thalweg::coast
