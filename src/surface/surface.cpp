#include "surface/surface.hpp"

#include <algorithm>
#include <cmath>

#include "detail/loops.hpp"

namespace thalweg {
namespace {

/// How far one deviation of noise moves an edge, in widths of that edge.
constexpr double kEdgeShift = 0.6;
constexpr double kEdgeWavelengthM = 110;
/// The width of an edge between classes, as a share of their blend.
constexpr double kClassEdge = 0.3;
constexpr double kPatchWavelengthM = 1100;

/// The width of the soft edge at `bound`. Heights and distances blur more the further they are from the
/// water.
double edge_width(Channel channel, double bound) {
    switch (channel) {
        case Channel::height:
            return 1.2 + 0.07 * std::abs(bound);
        case Channel::slope:
            return std::min(1.0 + 0.4 * bound, 4.0);
        case Channel::water_distance:
        case Channel::sea_distance:
            // Narrow enough that no noise lifts a layer off the water, or carries it past the last distance.
            return 0.5 * std::min(bound, kWaterDistanceCapM - bound);
        case Channel::curvature:
            return 0.3;
        case Channel::patch:
            return 0.12;
        case Channel::moisture:
            return 0.05;
        default:
            return std::clamp(0.5 * std::min(bound, 1 - bound), 0.002, 0.15);
    }
}

LayerCover cover_of(const LayerRule& rule, Seed seed) {
    LayerCover cover{static_cast<float>(rule.weight)};
    // `values` are all that the channel can hold: an end that lies there confines nothing.
    const auto confine = [&](Channel channel, const std::optional<Range<double>>& range,
                             Range<double> values) {
        const auto add_edge = [&](double bound, double inwards) {
            if (channel == Channel::water_distance || channel == Channel::sea_distance) {
                bound = std::clamp(bound, 0.1, kWaterDistanceCapM - 0.1);
            }
            const double scale = inwards / (edge_width(channel, bound) * rule.softness);
            // Layers that meet at one bound move together, and so leave no gap.
            const double shift = seed[static_cast<int>(channel)].sign() * kEdgeShift * rule.roughness;
            cover.edges.push_back({channel, static_cast<float>(scale),
                                   static_cast<float>(inwards * shift / rule.softness),
                                   static_cast<float>(0.5 - bound * scale)});
        };
        if (range && range->lo > values.lo) add_edge(range->lo, 1);
        if (range && range->hi < values.hi) add_edge(range->hi, -1);
    };
    confine(Channel::height, rule.height_m, {-1e5, 1e5});
    confine(Channel::slope, rule.slope_deg, {0, 90});
    confine(Channel::curvature, rule.curvature, {-1, 1});
    confine(Channel::flow, rule.flow, {0, 1});
    confine(Channel::wear, rule.wear, {0, 1});
    confine(Channel::deposit, rule.deposit, {0, 1});
    confine(Channel::water_distance, rule.water_distance_m, {0, kWaterDistanceCapM});
    confine(Channel::sea_distance, rule.sea_distance_m, {0, kWaterDistanceCapM});
    confine(Channel::bare_rock, rule.bare_rock, {0, 1});
    confine(Channel::patch, rule.patch, {0, 1});
    confine(Channel::moisture, rule.moisture, {0, 1});
    return cover;
}

/// Leaves out the octaves that `frame` is too coarse to show, which would be mere speckle.
Noise noise_on(const Frame& frame, Seed seed, double wavelength_m, int most_octaves, double gain) {
    const double finest_m = 3 * frame.cell_m;
    int octaves = 1;
    while (octaves < most_octaves && wavelength_m / (1 << octaves) >= finest_m) ++octaves;
    return {seed, {std::max(wavelength_m, finest_m), octaves, gain, frame.period_m()}};
}

struct NoiseNeeds {
    bool edges = false;
    bool patches = false;
};

/// One run of a map of class shares.
class ClassRun {
public:
    /// Without a group, the share is `otherwise` everywhere.
    void read(Simd simd, const DetailMaps& maps, int group, float otherwise, std::size_t first,
              std::size_t count) {
        range_ = {otherwise, otherwise};
        if (group == kNoGroup) return;
        const std::vector<float>& map = maps.class_shares[group];
        shares_ = map.empty() ? nullptr : &map[first];
        range_ = map.empty() ? Range<float>{} : range_of(simd, shares_, count);
    }
    bool none() const { return range_.hi <= 0; }
    bool all() const { return range_.lo >= 1; }

    /// How much the classes let through at each sample; null where that is all or none.
    const float* cover(const ClassEdges& edges, const SurfaceRun& run) {
        if (none() || all()) return nullptr;
        for (std::size_t i = 0; i < run.count; ++i) {
            const float share = held(shares_[i], 0.0F, 1.0F);
            // The noise fades towards both ends, so it cannot carry a layer away from its class.
            const float shift = held(run.noise[i], -kMostEdgeNoise, kMostEdgeNoise) * edges.noise_gain * 4 *
                                share * (1 - share);
            cover_[i] = ramp(-0.5F, 0.5F, (share - 0.5F) * edges.scale + shift);
        }
        return cover_.data();
    }

private:
    const float* shares_ = nullptr;
    Range<float> range_;
    std::array<float, SurfaceRun::kMost> cover_{};
};

struct LayerClasses {
    ClassRun only, also;
};

/// Makes `pruned` the same as `covers` on this run, less the edges that no sample is near and the layers that
/// are absent or hidden. Most runs then need little noise, or none.
NoiseNeeds prune(Simd simd, std::span<const LayerCover> covers, std::span<const LayerClasses> classes,
                 SurfaceRun& run, std::span<LayerCover> pruned) {
    std::array<std::optional<Range<float>>, kChannels> ranges;
    ranges[static_cast<std::size_t>(Channel::patch)] = {-1.0F, 2.0F};  // Not yet known.
    NoiseNeeds needs;
    bool hidden = false;
    for (std::size_t layer = covers.size(); layer-- > 1;) {
        LayerCover& cover = pruned[layer];
        const auto& [only, also] = classes[layer];
        cover.weight = hidden || only.none() ? 0.0F : covers[layer].weight;
        cover.edges.clear();
        cover.lifted_edges = 0;
        for (std::size_t i = also.all() ? covers[layer].lifted_edges : 0;
             i < covers[layer].edges.size() && cover.weight > 0; ++i) {
            const SoftEdge& edge = covers[layer].edges[i];
            const bool lifted = i < covers[layer].lifted_edges && !also.none();
            auto& range = ranges[static_cast<std::size_t>(edge.channel)];
            if (!range) range = range_of(simd, run[edge.channel], run.count);
            // The kernel's own operations, in its order, so that rounding cannot make the two disagree.
            const float at_lo = range->lo * edge.scale;
            const float at_hi = range->hi * edge.scale;
            const float shift = kMostEdgeNoise * std::abs(edge.noise_gain);
            if (std::max(at_lo, at_hi) + shift + edge.offset <= 0 && !lifted) cover.weight = 0;
            if (std::min(at_lo, at_hi) - shift + edge.offset < 1) cover.edges.push_back(edge);
            if (lifted) cover.lifted_edges = cover.edges.size();
        }
        if (cover.weight == 0) continue;
        hidden = cover.weight == 1 && cover.edges.empty() && only.all();
        needs.edges = needs.edges || !only.all() || !(also.all() || also.none());
        for (const SoftEdge& edge : cover.edges) {
            needs.edges = true;
            needs.patches = needs.patches || edge.channel == Channel::patch;
        }
    }
    return needs;
}

std::size_t index_in(const SampleWindow& window, int x, int y) {
    return static_cast<std::size_t>(y - window.y) * window.width + (x - window.x);
}

}  // namespace

Surface::Surface(const Frame& frame, double sea_level_m, const LayerRules& rules, Seed seed,
                 const LayerGroups& groups)
    : frame_(frame),
      sea_level_m_(static_cast<float>(sea_level_m)),
      names_(stacked_layers(rules)),
      edge_noise_(noise_on(frame, seed["layer edges"], kEdgeWavelengthM, 5, 0.72)),
      patch_noise_(noise_on(frame, seed["layer patches"], kPatchWavelengthM, 3, 0.65)) {
    for (const std::string& name : names_) {
        const LayerRule& rule = rules.at(name);
        const LayerGroup group = groups.contains(name) ? groups.at(name) : LayerGroup();
        class_edges_.push_back({group, static_cast<float>(std::max(1 / (kClassEdge * rule.softness), 1.0)),
                                static_cast<float>(kEdgeShift * rule.roughness / rule.softness)});
        LayerCover& cover = covers_.emplace_back(cover_of(rule, seed["layer shifts"]));
        if (group.also == kNoGroup) continue;
        const auto slopes =
            std::stable_partition(cover.edges.begin(), cover.edges.end(),
                                  [](const SoftEdge& edge) { return edge.channel != Channel::slope; });
        cover.lifted_edges = slopes - cover.edges.begin();
    }
}

void Surface::paint(Simd simd, const DetailMaps& maps, const SampleWindow& window,
                    std::span<std::uint8_t* const> planes, std::size_t stride) const {
    assert(planes.size() == kMapNames.size() + names_.size());
    SurfaceRun run;
    std::vector<LayerCover> pruned(covers_.size());
    std::vector<LayerClasses> classes(covers_.size());
    std::vector<float> x_m(window.width);
    for (int i = 0; i < window.width; ++i)
        x_m[i] = static_cast<float>(frame_.x_m(frame_.column(window.x + i)));
    std::array<float, SurfaceRun::kMost> y_m{};
    std::vector<std::uint8_t*> out(planes.size());

    for (int row = 0; row < window.height; ++row) {
        y_m.fill(static_cast<float>(frame_.y_m(window.y + row)));
        for (std::size_t done = 0; done < x_m.size(); done += run.count) {
            run.count = std::min(SurfaceRun::kMost, x_m.size() - done);
            for (std::size_t i = 0; i < out.size(); ++i) out[i] = planes[i] + row * stride + done;
            const std::size_t first = index_in(maps.window, window.x, window.y + row) + done;
            measure_run(simd, maps, first, sea_level_m_, run, out.data());
            for (std::size_t i = 0; i < classes.size(); ++i) {
                classes[i].only.read(simd, maps, class_edges_[i].groups.only, 1, first, run.count);
                classes[i].also.read(simd, maps, class_edges_[i].groups.also, 0, first, run.count);
            }
            const NoiseNeeds needs = prune(simd, covers_, classes, run, pruned);
            const std::span<const float> xs = std::span(x_m).subspan(done);
            if (needs.edges) edge_noise_.at(simd, xs, y_m, {run.noise.data(), run.count});
            if (needs.patches) patch_noise_.at(simd, xs, y_m, {run[Channel::patch], run.count});
            for (std::size_t i = 0; i < classes.size(); ++i) {
                pruned[i].only = classes[i].only.cover(class_edges_[i], run);
                pruned[i].also = classes[i].also.cover(class_edges_[i], run);
            }
            stack_run(simd, pruned, run, out.data() + kMapNames.size());
        }
    }
}

void shade(Simd simd, const DetailMaps& maps, double cell_m, const SampleWindow& window, std::uint8_t* plane,
           std::size_t stride) {
    const SampleWindow& known = maps.window;
    const auto per_m = static_cast<float>(0.5 / cell_m);
    std::vector<float> line(window.width + 2);
    for (int y = window.y; y < window.end_y(); ++y) {
        const auto row = [&](int at) {
            return &maps.height_m[index_in(known, window.x, std::clamp(at, known.y, known.end_y() - 1))];
        };
        const float* north = row(y - 1);
        const float* here = row(y);
        const float* south = row(y + 1);
        line.front() = here[window.x > known.x ? -1 : 0];
        std::copy_n(here, window.width, &line[1]);
        line.back() = here[window.width - (window.end_x() < known.end_x() ? 0 : 1)];
        std::uint8_t* out = plane + (y - window.y) * stride;
        const float* across = line.data();
        wide_for(simd, 0, window.width, [=](Index x) {
            const float east = (across[x + 2] - across[x]) * per_m;
            const float down = (south[x] - north[x]) * per_m;
            const float lit =
                (0.70710678F + 0.5F * (east + down)) / std::sqrt(1.0F + east * east + down * down);
            out[x] = static_cast<std::uint8_t>(255.0F * held(lit, 0.0F, 1.0F));
        });
    }
}

}  // namespace thalweg
