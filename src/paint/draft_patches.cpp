#include "paint/draft_patches.hpp"

#include <algorithm>
#include <numeric>

#include "core/distance.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

using Labels = Grid<std::uint8_t>;

/// Colours closer than this are shades of one.
constexpr double kShade = 32;

/// Gives each unsure sample the nearest label.
void dissolve(const Context& ctx, Labels& labels) {
    const Frame frame{labels.width(), labels.height()};
    const Mask sure =
        make_mask(ctx, frame, [&](std::size_t i) { return labels[i] != FoundColours::kUnsure; });
    const DistanceField field = distance_transform(ctx, frame, sure);
    for (std::size_t i = 0; i < labels.size(); ++i) {
        labels[i] = field.nearest[i] == DistanceField::kNone ? 0 : labels[field.nearest[i]];
    }
}

void measure(const Labels& labels, std::vector<Patch>& patches) {
    for (Patch& patch : patches) {
        patch = {.colour = patch.colour, .blank = patch.blank, .contact = std::vector(patches.size(), 0.0)};
    }
    const int width = labels.width();
    const int height = labels.height();
    const double step = 1.0 / std::max(width, height);
    const auto touch = [&](std::uint8_t a, std::uint8_t b) {
        if (a == b) return;
        patches[a].contact[b] += step;
        patches[b].contact[a] += step;
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            Patch& patch = patches[labels(x, y)];
            patch.share += 1;
            if (y < height / 6 || y >= height - height / 6) patch.polar += 1;
            if (x == 0) patch.edges[0] += 1.0 / height;
            if (x == width - 1) patch.edges[1] += 1.0 / height;
            if (y == 0) patch.edges[2] += 1.0 / width;
            if (y == height - 1) patch.edges[3] += 1.0 / width;
            if (x > 0) touch(labels(x, y), labels(x - 1, y));
            if (y > 0) touch(labels(x, y), labels(x, y - 1));
        }
    }
    for (Patch& patch : patches) {
        patch.polar /= std::max(patch.share, 1.0);
        patch.share /= static_cast<double>(labels.size());
    }
}

double outline(const Patch& patch) {
    return std::accumulate(patch.contact.begin(), patch.contact.end(), 0.0);
}

/// Whether a colour that was broad enough to be taken for a fill is a pen's after all.
/// `area` is the painting's, in squares of its longer side.
bool is_stroke(const std::vector<Patch>& patches, std::size_t index, double area) {
    const Patch& patch = patches[index];
    if (patch.blank || patch.share > 0.25 || outline(patch) == 0) return false;
    const double width = 2 * patch.share * area / outline(patch);
    const bool dark = brightness(patch.colour) < 70 && chroma(patch.colour) < 60;
    const bool white = brightness(patch.colour) > 235 && chroma(patch.colour) < 20;
    const Patch& largest = *std::ranges::max_element(patches, {}, &Patch::share);
    const bool lines_shore = largest.contact[index] > 0.7 * outline(largest);
    const bool frames = std::ranges::min(patch.edges) > 0.95 && patch.colour.b < patch.colour.r + 12;
    return (frames && width < 0.08) || ((dark || (white && lines_shore)) && width < 0.012);
}

/// Joins neighbours whose colours are too close to be two things. Water never joins land.
void find_families(std::vector<Patch>& patches) {
    const auto cool = [](const Patch& patch) { return patch.colour.b > patch.colour.r + 8; };
    for (std::size_t i = 0; i < patches.size(); ++i) patches[i].family = i;
    for (std::size_t i = 0; i < patches.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const Patch& a = patches[i];
            const Patch& b = patches[j];
            if (a.blank || b.blank || cool(a) != cool(b) || colour_distance(a.colour, b.colour) > kShade ||
                a.contact[j] < 0.15 * std::min(outline(a), outline(b))) {
                continue;
            }
            const std::size_t kept = std::min(a.family, b.family);
            const std::size_t merged = std::max(a.family, b.family);
            for (Patch& patch : patches) patch.family = patch.family == merged ? kept : patch.family;
        }
    }
}

}  // namespace

int chroma(Colour colour) {
    return std::max({colour.r, colour.g, colour.b}) - std::min({colour.r, colour.g, colour.b});
}

Patches find_patches(const Context& ctx, FoundColours found) {
    Labels& labels = found.labels;
    std::vector<Patch> all;
    all.reserve(found.fills.size());
    for (const Colour fill : found.fills) all.push_back({.colour = fill});
    std::ranges::replace(labels, FoundColours::kBlank, static_cast<std::uint8_t>(all.size()));
    all.push_back({.blank = true});
    dissolve(ctx, labels);
    measure(labels, all);

    Patches result{.strokes = std::move(found.inks)};
    const double area =
        1.0 * std::min(labels.width(), labels.height()) / std::max(labels.width(), labels.height());
    // Two colours always stay: thin dark shapes on one background are a mask's islands.
    auto spare = std::ranges::count_if(all, [](const Patch& patch) { return patch.share > 0; }) - 2;
    std::vector<std::uint8_t> renamed(all.size(), FoundColours::kUnsure);
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Patch& patch = all[i];
        if (patch.share == 0) continue;
        if (spare > 0 && is_stroke(all, i, area)) {
            --spare;
            // A shade of a wider colour is only its ringing, and should go to that colour.
            const auto rings = [&](const Patch& other) {
                return !other.blank && other.share > patch.share &&
                       colour_distance(other.colour, patch.colour) < kShade;
            };
            if (std::ranges::any_of(all, rings)) continue;
            result.strokes.push_back(patch.colour);
            result.stroke_caps_pole |= brightness(patch.colour) > 200 && patch.edges[0] < 0.5 &&
                                       std::max(patch.edges[2], patch.edges[3]) > 0.5;
        } else {
            renamed[i] = static_cast<std::uint8_t>(result.patches.size());
            result.patches.push_back(patch);
        }
    }
    for (std::uint8_t& label : labels) label = renamed[label];
    dissolve(ctx, labels);
    measure(labels, result.patches);
    find_families(result.patches);
    result.labels = std::move(labels);
    return result;
}

}  // namespace thalweg
