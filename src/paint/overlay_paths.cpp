#include "paint/overlay_paths.hpp"

#include <map>
#include <numbers>
#include <unordered_map>
#include <unordered_set>

namespace thalweg {
namespace {

/// How far a simplified line may stray from the smooth one.
constexpr double kTolerancePx = 0.3;

struct Node {
    Vec2 at;
    /// From it to the edge of the stroke.
    double radius = 0;
};

struct Edge {
    int from = 0;
    int to = 0;
    /// The pixels between its nodes.
    std::vector<Vec2> between;

    void reverse() {
        std::swap(from, to);
        std::reverse(between.begin(), between.end());
    }
};

int whole(double coordinate) {
    return static_cast<int>(std::floor(coordinate));
}

/// Binomial passes that hold the ends.
void smooth(std::vector<Vec2>& points, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        Vec2 before = points.front();
        for (std::size_t i = 1; i + 1 < points.size(); ++i)
            before = std::exchange(points[i], (before + points[i] * 2 + points[i + 1]) * 0.25);
    }
}

/// Douglas and Peucker's.
std::vector<Vec2> simplify(const std::vector<Vec2>& points) {
    std::vector<Vec2> kept{points.front()};
    std::vector<std::size_t> ends{points.size() - 1};
    for (std::size_t first = 0; !ends.empty();) {
        const Vec2 chord = points[ends.back()] - points[first];
        double worst = kTolerancePx * kTolerancePx;
        std::size_t split = 0;
        for (std::size_t i = first + 1; i < ends.back(); ++i) {
            const Vec2 out = points[i] - points[first];
            const Vec2 off =
                out - chord * std::clamp(out.dot(chord) / std::max(chord.dot(chord), 1e-9), 0.0, 1.0);
            if (off.dot(off) > worst) split = i;
            worst = std::max(worst, off.dot(off));
        }
        if (split != 0) {
            ends.push_back(split);
            continue;
        }
        first = ends.back();
        ends.pop_back();
        kept.push_back(points[first]);
    }
    return kept;
}

/// A patch's skeleton as a graph. Its points lie inside the frame until `lines` unrolls them.
class Network {
public:
    Network(const Frame& frame, const Mask& strokes, const Mask& skeleton)
        : frame_(frame), strokes_(strokes), skeleton_(skeleton) {}

    void trace(std::span<const Regions::Run> patch) {
        const auto each_pixel = [&](const auto& visit) {
            for (const Regions::Run& run : patch) {
                for (int x = run.first; x < run.end; ++x) {
                    if (skeleton_(x, run.y) != 0) visit(skeleton_.index(x, run.y));
                }
            }
        };
        each_pixel([&](std::size_t pixel) {
            if (neighbours(pixel).size() != 2) trace_from(pixel);
        });
        each_pixel([&](std::size_t pixel) {
            if (nodes_.empty()) trace_from(pixel);  // A bare ring.
        });
    }

    /// The spurs go first, or the forks along a rough edge would merge into one.
    void tidy() {
        while (prune_spurs()) join_at_bends();
        merge_close_forks();
        join_at_bends();
    }

    std::vector<PixelLine> lines() const {
        const std::vector<std::vector<int>> meeting = edges_at_nodes();
        std::map<int, int> numbers;
        const auto number = [&](int node) { return numbers.try_emplace(node, numbers.size()).first->second; };
        std::vector<PixelLine> lines;
        for (const Edge& edge : edges_) {
            std::vector<Vec2> points = unrolled(edge);
            const double width = median_width(points);
            // Thinning bends a line as it nears a fork.
            const auto bent = [&](int node) {
                return meeting[node].size() > 2 ? std::min<std::ptrdiff_t>(whole(nodes_[node].radius),
                                                                           std::ssize(edge.between) / 3)
                                                : 0;
            };
            points.erase(points.end() - 1 - bent(edge.to), points.end() - 1);
            points.erase(points.begin() + 1, points.begin() + 1 + bent(edge.from));
            smooth(points, std::clamp(whole(2 * width), 4, 32));
            lines.push_back({simplify(points), width, number(edge.from), number(edge.to)});
        }
        return lines;
    }

private:
    Vec2 centre(std::size_t pixel) const {
        const std::size_t row = pixel / frame_.width;
        return {static_cast<double>(pixel % frame_.width) + 0.5, static_cast<double>(row) + 0.5};
    }

    /// A corner counts only where no way leads round it.
    std::vector<std::size_t> neighbours(std::size_t pixel) const {
        const int x = whole(centre(pixel).x), y = whole(centre(pixel).y);
        const auto set = [&](int dx, int dy) { return is_set(frame_, skeleton_, x + dx, y + dy); };
        std::vector<std::size_t> found;
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                if ((dx == 0 && dy == 0) || !set(dx, dy) ||
                    (dx != 0 && dy != 0 && (set(dx, 0) || set(0, dy))))
                    continue;
                found.push_back(skeleton_.index(frame_.column(x + dx), y + dy));
            }
        }
        return found;
    }

    double distance_out(Vec2 from, Vec2 heading, double most) const {
        constexpr double kStep = 0.25;
        double distance = kStep / 2;
        while (distance < most && is_set(frame_, strokes_, whole(from.x + heading.x * distance),
                                         whole(from.y + heading.y * distance)))
            distance += kStep;
        return distance - kStep / 2;
    }

    int node_at(std::size_t pixel) {
        const auto [entry, added] = node_at_.try_emplace(pixel, nodes_.size());
        if (added) {
            constexpr int kRays = 16;
            Node node{centre(pixel), static_cast<double>(frame_.height)};
            for (int ray = 0; ray < kRays; ++ray)
                node.radius = std::min(
                    node.radius, distance_out(node.at, Vec2::heading(2 * std::numbers::pi * ray / kRays),
                                              node.radius + 1));
            nodes_.push_back(node);
        }
        return entry->second;
    }

    void trace_from(std::size_t start) {
        const int from = node_at(start);
        for (std::size_t at : neighbours(start)) {
            if (walked_.contains(at)) continue;
            Edge edge{from};
            for (std::size_t before = start; !node_at_.contains(at);) {
                const std::vector<std::size_t> next = neighbours(at);
                if (next.size() != 2) break;
                walked_.insert(at);
                edge.between.push_back(centre(at));
                before = std::exchange(at, next[0] == before ? next[1] : next[0]);
            }
            edge.to = node_at(at);
            edges_.push_back(std::move(edge));
        }
        walked_.insert(start);
    }

    std::vector<Vec2> unrolled(const Edge& edge) const {
        std::vector<Vec2> points{nodes_[edge.from].at};
        points.insert(points.end(), edge.between.begin(), edge.between.end());
        points.push_back(nodes_[edge.to].at);
        for (std::size_t i = 1; i < points.size() && frame_.wraps; ++i)
            points[i].x += frame_.width * std::round((points[i - 1].x - points[i].x) / frame_.width);
        return points;
    }

    double length(const Edge& edge) const { return polyline_length(unrolled(edge)); }

    double median_width(const std::vector<Vec2>& points) const {
        constexpr std::size_t kSpan = 4;
        std::vector<double> widths;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec2 across =
                (points[std::min(i + kSpan, points.size() - 1)] - points[i - std::min(i, kSpan)])
                    .unit()
                    .right();
            widths.push_back(distance_out(points[i], across, frame_.height) +
                             distance_out(points[i], across * -1, frame_.height));
        }
        std::nth_element(widths.begin(), widths.begin() + std::ssize(widths) / 2, widths.end());
        return widths[widths.size() / 2];
    }

    /// A loop is listed twice.
    std::vector<std::vector<int>> edges_at_nodes() const {
        std::vector<std::vector<int>> meeting(nodes_.size());
        for (int i = 0; i < std::ssize(edges_); ++i) {
            meeting[edges_[i].from].push_back(i);
            meeting[edges_[i].to].push_back(i);
        }
        return meeting;
    }

    void drop_marked_edges() {
        std::erase_if(edges_, [](const Edge& edge) { return edge.from < 0; });
    }

    /// Thinning splits a crossing of wide strokes into forks that lie within each other's reach.
    void merge_close_forks() {
        std::vector<std::vector<int>> meeting = edges_at_nodes();
        for (Edge& edge : edges_) {
            const int from = edge.from, to = edge.to;
            if (from == to && edge.between.size() < 4) edge.from = -1;
            if (from == to || meeting[from].size() < 3 || meeting[to].size() < 3) continue;
            if (length(edge) > nodes_[from].radius + nodes_[to].radius + 0.5) continue;
            if (!edge.between.empty()) nodes_[from].at = edge.between[edge.between.size() / 2];
            edge.from = -1;
            for (const int i : std::exchange(meeting[to], {})) {
                if (edges_[i].from == to) edges_[i].from = from;
                if (edges_[i].to == to) edges_[i].to = from;
                meeting[from].push_back(i);
            }
        }
        drop_marked_edges();
    }

    /// Makes one edge of two that meet at a node with no other.
    void join_at_bends() {
        std::vector<std::vector<int>> meeting = edges_at_nodes();
        for (int node = 0; node < std::ssize(nodes_); ++node) {
            if (meeting[node].size() != 2 || meeting[node][0] == meeting[node][1]) continue;
            int kept = meeting[node][0], added = meeting[node][1];
            if (edges_[kept].between.size() < edges_[added].between.size()) std::swap(kept, added);
            Edge& head = edges_[kept];
            Edge& tail = edges_[added];
            if (head.to != node) head.reverse();
            if (tail.from != node) tail.reverse();
            head.between.push_back(nodes_[node].at);
            head.between.insert(head.between.end(), tail.between.begin(), tail.between.end());
            head.to = tail.to;
            std::replace(meeting[tail.to].begin(), meeting[tail.to].end(), added, kept);
            tail = {-1};
        }
        drop_marked_edges();
    }

    /// A spur is a dead end that barely leaves the stroke that it forks from. Returns whether there was one.
    bool prune_spurs() {
        const std::vector<std::vector<int>> meeting = edges_at_nodes();
        std::vector<int> spurs;
        for (int fork = 0; fork < std::ssize(nodes_); ++fork) {
            if (meeting[fork].size() < 3) continue;
            std::vector<std::pair<double, int>> here;
            for (const int i : meeting[fork]) {
                const int tip = edges_[i].from + edges_[i].to - fork;
                if (meeting[tip].size() != 1) continue;
                const double reach = length(edges_[i]) + nodes_[tip].radius;
                if (reach < 2 * nodes_[fork].radius + 2) here.emplace_back(reach, i);
            }
            std::sort(here.begin(), here.end());
            if (here.size() == meeting[fork].size())
                here.resize(here.size() - 2);  // A blot keeps its longest axis.
            for (const auto& [reach, i] : here) spurs.push_back(i);
        }
        for (const int i : spurs) edges_[i].from = -1;
        drop_marked_edges();
        return !spurs.empty();
    }

    const Frame& frame_;
    const Mask& strokes_;
    const Mask& skeleton_;
    std::vector<Node> nodes_;
    std::vector<Edge> edges_;
    std::unordered_map<std::size_t, int> node_at_;
    /// The pixels between nodes that some edge holds, and the nodes whose edges are all traced.
    std::unordered_set<std::size_t> walked_;
};

}  // namespace

std::vector<PixelLine> trace_lines(const Frame& frame, const Mask& strokes, const Mask& skeleton,
                                   std::span<const Regions::Run> patch) {
    Network network(frame, strokes, skeleton);
    network.trace(patch);
    network.tidy();
    return network.lines();
}

double polyline_length(std::span<const Vec2> points) {
    double length = 0;
    for (std::size_t i = 1; i < points.size(); ++i) length += (points[i] - points[i - 1]).length();
    return length;
}

}  // namespace thalweg
