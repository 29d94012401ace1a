#include "render/rivers.hpp"

#include <cmath>
#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "render/numbers.hpp"

namespace thalweg {
namespace {

constexpr double kLeastCatchmentPx = 1500.0;
constexpr double kLeastCatchmentCells = 12.0;
constexpr float kWidestPx = 5.0F;
constexpr int kNoNode = -1;

struct Point {
    float x = 0.0F;
    float y = 0.0F;

    Point operator+(Point other) const { return {x + other.x, y + other.y}; }
    Point operator-(Point other) const { return {x - other.x, y - other.y}; }
    Point operator*(float factor) const { return {x * factor, y * factor}; }
    float dot(Point other) const { return x * other.x + y * other.y; }
};

/// A channel cell. Its place is kept as a shift from the cell, so that a seam is no special case.
struct Node {
    std::size_t cell = 0;
    float area_m2 = 0.0F;
    int down = kNoNode;
    /// The largest of the channels that flow in.
    int up = kNoNode;
    /// To the next cell down, in cells.
    Point step;
    Point shift;
};

std::vector<Node> find_channels(const Context& ctx, const Frame& frame, const DrainageView& drainage,
                                float least_m2) {
    const auto search = [&](int first, int end) {
        std::vector<Node> found;
        const std::size_t last = drainage.area_m2.index(frame.width - 1, end - 1);
        for (std::size_t i = drainage.area_m2.index(0, first); i <= last; ++i) {
            if (drainage.area_m2[i] >= least_m2) found.push_back({i, drainage.area_m2[i]});
        }
        return found;
    };
    std::vector<Node> nodes =
        parallel_reduce(ctx, frame.height, std::vector<Node>{}, search,
                        [](auto& all, const auto& band) { all.insert(all.end(), band.begin(), band.end()); });
    for (int i = 0; i < std::ssize(nodes); ++i) {
        Node& node = nodes[i];
        const int direction = drainage.direction[node.cell];
        if (direction == kOutlet) continue;
        const std::size_t next = drainage.area_m2.index(
            frame.column(static_cast<int>(node.cell % frame.width) + kStepX[direction]),
            static_cast<int>(node.cell / frame.width) + kStepY[direction]);
        const auto down = std::ranges::lower_bound(nodes, next, {}, &Node::cell);
        if (down == nodes.end() || down->cell != next) continue;
        node.down = static_cast<int>(down - nodes.begin());
        node.step = {static_cast<float>(kStepX[direction]), static_cast<float>(kStepY[direction])};
        if (down->up == kNoNode || nodes[down->up].area_m2 < node.area_m2) down->up = i;
    }
    return nodes;
}

/// From a node to the next one down, in cells.
Point reach(const std::vector<Node>& nodes, const Node& node) {
    return node.down == kNoNode ? Point{} : node.step + nodes[node.down].shift - node.shift;
}

/// Pulls each node towards its neighbours on the main stem. Tributaries follow, so they stay joined.
void smooth(std::vector<Node>& nodes, int rounds) {
    std::vector<Point> pulls(nodes.size());
    for (int round = 0; round < rounds; ++round) {
        std::ranges::transform(nodes, pulls.begin(), [&](const Node& node) {
            if (node.up == kNoNode || node.down == kNoNode) return Point{};
            return (reach(nodes, node) - reach(nodes, nodes[node.up])) * 0.25F;
        });
        for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i].shift = nodes[i].shift + pulls[i];
    }
}

/// A line with round ends. One narrower than a pixel is drawn fainter instead, so springs fade in.
void stroke(Mask& ink, Point from, Point to, float width_px) {
    const float radius = 0.5F * std::max(width_px, 1.0F) + 0.5F;
    const float strength = 255.0F * saturate(width_px);
    const Point along = to - from;
    const float per_length = 1.0F / std::max(along.dot(along), 1e-6F);
    const auto span = [radius](float a, float b, int size) {
        return Range<int>{std::max(static_cast<int>(std::min(a, b) - radius), 0),
                          std::min(static_cast<int>(std::max(a, b) + radius), size - 1)};
    };
    const Range<int> columns = span(from.x, to.x, ink.width());
    const Range<int> rows = span(from.y, to.y, ink.height());
    for (int y = rows.lo; y <= rows.hi; ++y) {
        for (int x = columns.lo; x <= columns.hi; ++x) {
            const Point offset = Point{static_cast<float>(x), static_cast<float>(y)} - from;
            const Point across = offset - along * saturate(offset.dot(along) * per_length);
            const float cover = saturate(radius - std::sqrt(across.dot(across)));
            ink(x, y) = std::max(ink(x, y), static_cast<std::uint8_t>(strength * cover));
        }
    }
}

/// A quadratic Bézier curve, in pieces of about three pixels.
void stroke_curve(Mask& ink, Point from, Point control, Point to, float width_px) {
    const int pieces = 1 + static_cast<int>(std::sqrt((to - from).dot(to - from)) / 3.0F);
    Point last = from;
    for (int piece = 1; piece <= pieces; ++piece) {
        const float t = static_cast<float>(piece) / static_cast<float>(pieces);
        const Point next = from * math::square(1.0F - t) + control * (2.0F * t * (1.0F - t)) + to * (t * t);
        stroke(ink, last, next, width_px);
        last = next;
    }
}

/// For a river that drains `size` times the least that is drawn.
float line_width_px(float size) {
    const float root = std::sqrt(std::sqrt(size));
    return std::min({0.95F * root, 0.3F + 3.0F * (root - 1.0F), kWidestPx});
}

struct Side {
    Point from, to;
};

/// Paints the pixels that an odd number of sides enclose, and wipes the ink off them.
void fill_polygon(const std::vector<Side>& sides, Colour colour, Canvas& canvas, Mask& ink) {
    const auto ceiling = [](float at, int size) {
        return static_cast<int>(std::clamp(std::ceil(at), 0.0F, static_cast<float>(size)));
    };
    std::vector<std::pair<int, int>> crossings;
    for (const auto& [a, b] : sides) {
        const int end = ceiling(std::max(a.y, b.y), canvas.height());
        for (int y = ceiling(std::min(a.y, b.y), canvas.height()); y < end; ++y) {
            const float x = math::lerp(a.x, b.x, (static_cast<float>(y) - a.y) / (b.y - a.y));
            crossings.emplace_back(y, ceiling(x, canvas.width()));
        }
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
        const auto [y, first] = crossings[i - 1];
        std::fill(canvas.row(y) + first, canvas.row(y) + crossings[i].second, colour);
        std::fill(ink.row(y) + first, ink.row(y) + crossings[i].second, 0);
    }
}

void print(const Context& ctx, const Frame& pixels, const Mask& ink, Colour colour, Canvas& canvas) {
    parallel_cells(ctx, pixels, [&](std::size_t i) {
        if (ink[i] != 0) canvas[i] = blend(canvas[i], colour, static_cast<float>(ink[i]) / 255.0F);
    });
}

}  // namespace

double least_river_area_m2(const View& view) {
    return round_up(std::max(kLeastCatchmentPx * math::square(view.pixels.cell_m),
                             kLeastCatchmentCells * math::square(view.cells.cell_m)));
}

void draw_rivers(const Context& ctx, const View& view, const DrainageView& drainage, Colour colour,
                 Canvas& canvas) {
    const Frame& cells = view.cells;
    const Frame& pixels = view.pixels;
    const auto least_m2 = static_cast<float>(least_river_area_m2(view));
    std::vector<Node> nodes = find_channels(ctx, cells, drainage, least_m2);
    const auto zoom = static_cast<float>(cells.cell_m / pixels.cell_m);
    smooth(nodes, zoom < 4.0F ? 5 : 2);  // Where a cell is many pixels, more would leave the valley.

    Mask ink(pixels);
    const Point origin{static_cast<float>((cells.origin_x_m - pixels.origin_x_m) / pixels.cell_m),
                       static_cast<float>((cells.origin_y_m - pixels.origin_y_m) / pixels.cell_m)};
    for (const Node& node : nodes) {
        if (node.down == kNoNode) continue;
        const Node& down = nodes[node.down];
        const std::size_t row = down.cell / cells.width;
        const Point cell{static_cast<float>(down.cell % cells.width), static_cast<float>(row)};
        const Point bend = origin + (cell + down.shift) * zoom;
        const float width_px = line_width_px(node.area_m2 / least_m2);
        // From the middle of one reach to the middle of the next, so that the curves meet without a corner.
        stroke_curve(ink, bend - reach(nodes, node) * (0.5F * zoom), bend,
                     bend + reach(nodes, down) * (0.5F * zoom), width_px);
    }
    print(ctx, pixels, ink, colour, canvas);
}

void draw_waters(const Context& ctx, const View& view, const Waters& waters, Colour river, Colour lake,
                 Canvas& canvas) {
    const Frame& pixels = view.pixels;
    // A line may run on past the seam, so on a cylinder it is drawn a turn to each side as well.
    const double period_m = view.cells.period_m();
    const std::vector<double> shifts_m =
        period_m > 0 ? std::vector{-period_m, 0.0, period_m} : std::vector{0.0};
    const auto on_canvas = [&](Vec2 at_m, double shift_m) {
        return Point{static_cast<float>((at_m.x + shift_m - pixels.origin_x_m) / pixels.cell_m),
                     static_cast<float>((at_m.y - pixels.origin_y_m) / pixels.cell_m)};
    };

    Mask ink(pixels);
    const double least_km2 = least_river_area_m2(view) / 1e6;
    for (const Reach& each : waters.reaches) {
        if (each.drainage_km2 < least_km2) continue;
        const float mouth_px = line_width_px(static_cast<float>(each.drainage_km2 / least_km2));
        for (std::size_t i = 1; i < each.points.size(); ++i) {
            const RiverPoint& point = each.points[i];
            const double taper = std::min(point.width_m / std::max(each.width_m, 0.01), 1.0);
            const auto width_px =
                static_cast<float>(std::max(mouth_px * taper, point.width_m / pixels.cell_m));
            for (const double shift_m : shifts_m) {
                stroke(ink, on_canvas(each.points[i - 1].at_m, shift_m), on_canvas(point.at_m, shift_m),
                       width_px);
            }
        }
    }
    for (const Lake& each : waters.lakes) {
        for (const double shift_m : shifts_m) {
            std::vector<Side> sides;
            for (const Ring& ring : each.shore.rings) {
                for (std::size_t i = 0; i < ring.size(); ++i) {
                    sides.push_back(
                        {on_canvas(ring[i], shift_m), on_canvas(ring[(i + 1) % ring.size()], shift_m)});
                }
            }
            fill_polygon(sides, lake, canvas, ink);
            for (const Side& side : sides) stroke(ink, side.from, side.to, 1.0F);
        }
    }
    print(ctx, pixels, ink, river, canvas);
}

}  // namespace thalweg
