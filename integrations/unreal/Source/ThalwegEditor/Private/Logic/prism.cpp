#include "Logic/prism.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace thalweg::unreal {
namespace {

using Point = Ring::value_type;

struct Edge {
    Point north;
    Point south;

    double x_at(double y) const {
        if (y == south[1]) return south[0];
        return north[0] + (south[0] - north[0]) * (y - north[1]) / (south[1] - north[1]);
    }
};

double twice_signed_area(const Ring& ring) {
    double twice = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Point& next = ring[(i + 1) % ring.size()];
        twice += ring[i][0] * next[1] - next[0] * ring[i][1];
    }
    return twice;
}

/// Twice the signed area of the triangle.
double turn(const Point& a, const Point& b, const Point& c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

double squared_distance(const Point& point, const Point& from, const Point& to) {
    const double dx = to[0] - from[0];
    const double dy = to[1] - from[1];
    const double x = point[0] - from[0];
    const double y = point[1] - from[1];
    const double along = from == to ? 0 : std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0);
    return (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
}

/// Douglas and Peucker's method: adds the corners from `first` up to `end` that matter.
void add_corners(const Ring& ring, std::size_t first, std::size_t end, double tolerance, Ring& kept) {
    std::size_t furthest = first;
    double most = tolerance * tolerance;
    for (std::size_t i = first + 1; i < end; ++i) {
        const double distance = squared_distance(ring[i], ring[first], ring[end % ring.size()]);
        if (distance > most) {
            most = distance;
            furthest = i;
        }
    }
    if (furthest == first) {
        kept.push_back(ring[first]);
        return;
    }
    add_corners(ring, first, furthest, tolerance, kept);
    add_corners(ring, furthest, end, tolerance, kept);
}

/// Whether no two edges cross, and each hole lies in the outline and in no other hole.
bool is_sound(const std::vector<Ring>& rings) {
    std::vector<std::array<Point, 2>> edges;
    for (std::size_t index = 0; index < rings.size(); ++index) {
        const Ring& ring = rings[index];
        for (std::size_t i = 0; i < ring.size(); ++i) edges.push_back({ring[i], ring[(i + 1) % ring.size()]});
        for (std::size_t hole = 1; hole < rings.size(); ++hole) {
            const Point& point = rings[hole][0];
            bool inside = false;
            for (std::size_t i = edges.size() - ring.size(); i < edges.size(); ++i) {
                const auto& [a, b] = edges[i];
                if ((a[1] > point[1]) != (b[1] > point[1]) && (turn(a, b, point) > 0) == (b[1] > a[1]))
                    inside = !inside;
            }
            if (hole != index && inside != (index == 0)) return false;
        }
    }
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const auto& [a, b] = edges[i];
        for (std::size_t other = 0; other < i; ++other) {
            const auto& [c, d] = edges[other];
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0) return false;
        }
    }
    return true;
}

}  // namespace

std::vector<Ring> thinned(const std::vector<Ring>& rings, double tolerance) {
    constexpr int kTries = 8;
    for (int attempt = 0; attempt < kTries; ++attempt, tolerance *= 0.7) {
        std::vector<Ring> fewer;
        for (const Ring& ring : rings) {
            Ring& kept = fewer.emplace_back();
            // A small ring must stay a ring.
            for (int shrunk = 0; shrunk < kTries && kept.size() < 3; ++shrunk) {
                kept.clear();
                add_corners(ring, 0, ring.size(), tolerance / (1 << shrunk), kept);
            }
            if (kept.size() < 3) kept = ring;
        }
        if (is_sound(fewer)) return fewer;
    }
    return rings;
}

// A sweep from north to south. Between two corners' rows the edges keep their order and pair off, and a piece
// grows for as long as the same pair bounds it.
std::vector<Trapezoid> cut_into_trapezoids(const std::vector<Ring>& rings) {
    std::vector<Edge> edges;
    std::vector<double> rows;
    for (const Ring& ring : rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Point& from = ring[i];
            const Point& to = ring[(i + 1) % ring.size()];
            rows.push_back(from[1]);
            if (from[1] != to[1]) edges.push_back(from[1] < to[1] ? Edge{from, to} : Edge{to, from});
        }
    }
    std::sort(rows.begin(), rows.end());
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());

    std::vector<Trapezoid> pieces;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> piece_between;
    for (std::size_t row = 0; row + 1 < rows.size(); ++row) {
        const double north = rows[row];
        const double south = rows[row + 1];
        std::vector<std::pair<double, std::size_t>> crossed;
        for (std::size_t i = 0; i < edges.size(); ++i) {
            if (edges[i].north[1] <= north && edges[i].south[1] >= south)
                crossed.emplace_back(edges[i].x_at((north + south) / 2), i);
        }
        std::sort(crossed.begin(), crossed.end());
        for (std::size_t i = 0; i + 1 < crossed.size(); i += 2) {
            const Edge& west = edges[crossed[i].second];
            const Edge& east = edges[crossed[i + 1].second];
            std::size_t& index =
                piece_between.try_emplace({crossed[i].second, crossed[i + 1].second}, pieces.size())
                    .first->second;
            if (index == pieces.size() || pieces[index].south != north) {
                index = pieces.size();
                pieces.push_back({north, south, west.x_at(north), east.x_at(north)});
            }
            pieces[index].south = south;
            pieces[index].south_west = west.x_at(south);
            pieces[index].south_east = east.x_at(south);
        }
    }
    return pieces;
}

std::vector<Face> prism_faces(const std::vector<Ring>& rings, double bottom, double top) {
    std::vector<Face> faces;
    for (const Trapezoid& piece : cut_into_trapezoids(rings)) {
        Face face{{piece.north_west, piece.north, top}};
        if (piece.north_east > piece.north_west) face.push_back({piece.north_east, piece.north, top});
        face.push_back({piece.south_east, piece.south, top});
        if (piece.south_east > piece.south_west) face.push_back({piece.south_west, piece.south, top});
        if (face.size() < 3) continue;
        faces.push_back(face);
        std::reverse(face.begin(), face.end());
        for (Vector& corner : face) corner[2] = bottom;
        faces.push_back(std::move(face));
    }
    for (std::size_t index = 0; index < rings.size(); ++index) {
        Ring ring = rings[index];
        if ((twice_signed_area(ring) > 0) != (index == 0)) std::reverse(ring.begin(), ring.end());
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Point& a = ring[i];
            const Point& b = ring[(i + 1) % ring.size()];
            if (a == b) continue;
            faces.push_back(
                {{a[0], a[1], bottom}, {b[0], b[1], bottom}, {b[0], b[1], top}, {a[0], a[1], top}});
        }
    }
    return faces;
}

}  // namespace thalweg::unreal
