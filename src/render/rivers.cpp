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

std::vector<Node> find_channels(const Context& ctx, const Frame& frame, const Drainage& drainage,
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

}  // namespace

double least_river_area_m2(const View& view) {
    return round_up(std::max(kLeastCatchmentPx * math::square(view.pixels.cell_m),
                             kLeastCatchmentCells * math::square(view.cells.cell_m)));
}

void draw_rivers(const Context& ctx, const View& view, const Drainage& drainage, Colour colour,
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
        const float size = std::sqrt(std::sqrt(node.area_m2 / least_m2));
        const float width_px = std::min({0.95F * size, 0.3F + 3.0F * (size - 1.0F), kWidestPx});
        // From the middle of one reach to the middle of the next, so that the curves meet without a corner.
        stroke_curve(ink, bend - reach(nodes, node) * (0.5F * zoom), bend,
                     bend + reach(nodes, down) * (0.5F * zoom), width_px);
    }
    parallel_cells(ctx, pixels, [&](std::size_t i) {
        if (ink[i] != 0) canvas[i] = blend(canvas[i], colour, static_cast<float>(ink[i]) / 255.0F);
    });
}

}  // namespace thalweg
