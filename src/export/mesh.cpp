// Greedy insertion (Garland & Heckbert 1995): the sample that is furthest from a Delaunay triangulation joins
// it, until none is too far. Every triangle is checked against all of its samples, so the bound is true.
// The sides are settled first, each as a profile by itself (Douglas & Peucker 1973).
#include "export/mesh.hpp"

#include <bit>
#include <cmath>
#include <queue>

namespace thalweg {
namespace {

constexpr int kNone = -1;

/// Twice the area; positive where the three run anticlockwise on the map.
int turn(MeshPoint a, MeshPoint b, MeshPoint c) {
    return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

/// Whether `d` is strictly within the circle through a triangle. Exact.
bool encircles(MeshPoint a, MeshPoint b, MeshPoint c, MeshPoint d) {
    const auto lift = [d](MeshPoint p) -> std::int64_t {
        return (p.x - d.x) * (p.x - d.x) + (p.y - d.y) * (p.y - d.y);
    };
    return lift(a) * turn(d, b, c) + lift(b) * turn(d, c, a) + lift(c) * turn(d, a, b) > 0;
}

/// Triangle t owns the half-edges 3t to 3t + 2, each of which starts at the corner of the same index.
class Delaunay {
public:
    std::vector<MeshPoint> points;
    std::vector<std::uint32_t> corners{0, 1, 2, 2, 3, 0};
    /// Triangles that were made or altered, some more than once. The caller empties it.
    std::vector<int> changed{0, 1};

    Delaunay(int last_x, int last_y) : points{{0, 0}, {0, last_y}, {last_x, last_y}, {last_x, 0}} {}

    int triangles() const { return static_cast<int>(corners.size() / 3); }
    std::array<MeshPoint, 3> triangle(int t) const {
        return {start(3 * t), start(3 * t + 1), start(3 * t + 2)};
    }

    /// A triangle that holds `point`, by walking towards it from the latest.
    int locate(MeshPoint point) const {
        int t = triangles() - 1;
        for (int side = 0; side < 3;) {
            const int edge = 3 * t + side++;
            if (turn(start(edge), start(next(edge)), point) >= 0) continue;
            t = twins_[edge] / 3;
            side = 0;
        }
        return t;
    }

    /// `point` lies in triangle `t` or on its edge, and is not yet a corner.
    void insert(MeshPoint point, int t) {
        // The hole that the point opens, as a chain of edges, and the triangles that are free to fill it.
        std::array<Rim, 4> rims{};
        std::array<int, 2> freed{t, kNone};
        int count = 0;
        int split = kNone;
        for (int edge = 3 * t; edge < 3 * t + 3; ++edge) {
            if (turn(start(edge), start(next(edge)), point) == 0) split = edge;
        }
        if (split == kNone) {
            for (int edge = 3 * t; edge < 3 * t + 3; ++edge) rims[count++] = rim(edge);
        } else {
            for (const int edge : {split, twins_[split]}) {
                if (edge == kNone) continue;
                freed[count / 2] = edge / 3;
                rims[count++] = rim(next(edge));
                rims[count++] = rim(next(next(edge)));
            }
        }

        const auto apex = static_cast<std::uint32_t>(points.size());
        points.push_back(point);
        std::array<int, 4> fan{};
        for (int i = 0; i < count; ++i) {
            fan[i] = i < 2 && freed[i] != kNone ? freed[i] : add_triangle();
            set(fan[i], rims[i], apex);
            unchecked_.push_back(fan[i]);
        }
        const bool closed = count > 2;
        for (int i = 0; i < (closed ? count : 1); ++i) join(3 * fan[i] + 1, 3 * fan[(i + 1) % count] + 2);
        restore_empty_circles();
    }

private:
    struct Rim {
        std::uint32_t from, to;
        int twin;
    };

    static int next(int edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
    MeshPoint start(int edge) const { return points[corners[edge]]; }
    Rim rim(int edge) const { return {corners[edge], corners[next(edge)], twins_[edge]}; }

    int add_triangle() {
        corners.insert(corners.end(), 3, 0);
        twins_.insert(twins_.end(), 3, kNone);
        return triangles() - 1;
    }

    void join(int edge, int twin) {
        twins_[edge] = twin;
        if (twin != kNone) twins_[twin] = edge;
    }

    /// Its first edge is `base`. The two others are left unjoined.
    void set(int t, const Rim& base, std::uint32_t apex) {
        corners[3 * t] = base.from;
        corners[3 * t + 1] = base.to;
        corners[3 * t + 2] = apex;
        join(3 * t, base.twin);
        twins_[3 * t + 1] = twins_[3 * t + 2] = kNone;
        changed.push_back(t);
    }

    /// Lawson's flips, of the first edge of each triangle round the new point.
    void restore_empty_circles() {
        while (!unchecked_.empty()) {
            const int t = unchecked_.back();
            unchecked_.pop_back();
            const int across = twins_[3 * t];
            if (across == kNone) continue;
            const auto [a, b, apex] = triangle(t);
            if (!encircles(a, b, apex, start(next(next(across))))) continue;
            const int other = across / 3;
            const Rim first = rim(next(across));
            const Rim second = rim(next(next(across)));
            const int after = twins_[3 * t + 1];
            const int before = twins_[3 * t + 2];
            set(t, first, corners[3 * t + 2]);
            set(other, second, corners[3 * t + 2]);
            join(3 * t + 1, 3 * other + 2);
            join(3 * t + 2, before);
            join(3 * other + 1, after);
            unchecked_.push_back(t);
            unchecked_.push_back(other);
        }
    }

    std::vector<int> twins_{kNone, kNone, 5, kNone, kNone, 2};
    std::vector<int> unchecked_;
};

class Refiner {
public:
    /// `tolerance_m` is for the sides.
    Refiner(const Grid<float>& height_m, const Grid<float>& tolerance_m)
        : height_m_(height_m),
          strictness_(height_m.width(), height_m.height()),
          mesh_(height_m.width() - 1, height_m.height() - 1) {
        const int last_x = height_m.width() - 1;
        const int last_y = height_m.height() - 1;
        for (const int y : {0, last_y}) settle_side(tolerance_m, {0, y}, {1, 0}, last_x);
        for (const int x : {0, last_x}) settle_side(tolerance_m, {x, 0}, {0, 1}, last_y);
    }

    /// Until every sample is within its tolerance.
    const Delaunay& refine(const Grid<float>& tolerance_m) {
        for (int y = 1, last_x = height_m_.width() - 1; y < height_m_.height() - 1; ++y) {
            const float* tolerances = tolerance_m.row(y);
            float* row = strictness_.row(y);
            for (int x = 1; x < last_x; ++x) row[x] = 1 / tolerances[x];
        }
        for (const MeshPoint at : mesh_.points) strictness_(at.x, at.y) = 0;
        scanned_at_.clear();
        for (int t = 0; t < mesh_.triangles(); ++t) mesh_.changed.push_back(t);
        for (;;) {
            scan_changed();
            if (queue_.empty()) return mesh_;
            const Candidate worst = queue_.top();
            queue_.pop();
            if (scanned_at_[worst.triangle] != worst.scanned_at) continue;
            strictness_(worst.at.x, worst.at.y) = 0;
            mesh_.insert(worst.at, worst.triangle);
        }
    }

private:
    /// A triangle's worst sample. It is stale if the triangle has been scanned since.
    struct Candidate {
        /// In tolerances.
        float error;
        int triangle;
        int scanned_at;
        MeshPoint at;

        bool operator<(const Candidate& other) const {
            if (error != other.error) return error < other.error;
            return std::pair(scanned_at, triangle) < std::pair(other.scanned_at, other.triangle);
        }
    };

    double height(MeshPoint at) const { return height_m_(at.x, at.y); }

    void settle_side(const Grid<float>& tolerance_m, MeshPoint from, MeshPoint step, int cells) {
        const auto along = [&](int i) { return MeshPoint{from.x + i * step.x, from.y + i * step.y}; };
        for (std::vector<std::pair<int, int>> open{{0, cells}}; !open.empty();) {
            const auto [first, last] = open.back();
            open.pop_back();
            const double start_m = height(along(first));
            const double rise_m = (height(along(last)) - start_m) / (last - first);
            double worst = 1;
            int split = kNone;
            for (int i = first + 1; i < last; ++i) {
                const MeshPoint at = along(i);
                const double error =
                    std::abs(height(at) - start_m - rise_m * (i - first)) / tolerance_m(at.x, at.y);
                if (error <= worst) continue;
                worst = error;
                split = i;
            }
            if (split == kNone) continue;
            mesh_.insert(along(split), mesh_.locate(along(split)));
            open.emplace_back(first, split);
            open.emplace_back(split, last);
        }
    }

    void scan_changed() {
        const auto now = static_cast<int>(mesh_.points.size());
        scanned_at_.resize(mesh_.triangles());
        for (const int t : mesh_.changed) {
            if (std::exchange(scanned_at_[t], now) != now) scan(t, now);
        }
        mesh_.changed.clear();
    }

    void scan(int t, int now) {
        const std::array<MeshPoint, 3> corners = mesh_.triangle(t);
        const MeshPlane plane(corners, height(corners[0]), height(corners[1]), height(corners[2]));
        const auto per_x = static_cast<float>(plane.per_x);
        // Positive floats sort as their bits do. With the column in place of the lowest bits, one maximum of
        // integers, which vectorises, finds both the error and its place.
        constexpr std::int32_t kColumnBits = kLargestMeshSide - 1;
        std::int32_t worst = 0;
        int worst_y = 0;
        for_each_span(corners, [&](int y, int first, int end) {
            const float* heights = height_m_.row(y);
            const float* strictness = strictness_.row(y);
            const auto start_m = static_cast<float>(plane.at(first, y));
            std::int32_t most = 0;
            for (int x = first; x < end; ++x) {
                const float off_m = heights[x] - start_m - per_x * static_cast<float>(x - first);
                const auto bits = std::bit_cast<std::int32_t>(std::abs(off_m) * strictness[x]);
                most = std::max(most, (bits & ~kColumnBits) | x);
            }
            worst_y = most > worst ? y : worst_y;
            worst = std::max(worst, most);
        });
        const auto error = std::bit_cast<float>(worst | kColumnBits);
        if (error > 1) queue_.push({error, t, now, {worst & kColumnBits, worst_y}});
    }

    const Grid<float>& height_m_;
    /// 1 over the tolerance; 0 on the sides and at points of the mesh, so that rounding cannot choose them.
    Grid<float> strictness_;
    Delaunay mesh_;
    /// For each triangle, how many points the mesh had.
    std::vector<int> scanned_at_;
    std::priority_queue<Candidate> queue_;
};

}  // namespace

Triangulation triangulate(const Grid<float>& height_m, std::span<const Grid<float>> tolerances_m) {
    assert(std::min(height_m.width(), height_m.height()) >= 2);
    assert(std::max(height_m.width(), height_m.height()) <= kLargestMeshSide);
    Refiner refiner(height_m, tolerances_m.front());
    Triangulation result;
    result.levels.resize(tolerances_m.size());
    for (std::size_t level = tolerances_m.size(); level-- > 0;) {
        const Delaunay& mesh = refiner.refine(tolerances_m[level]);
        result.levels[level] = mesh.corners;
        if (level == 0) result.points = mesh.points;
    }
    return result;
}

}  // namespace thalweg
