#include "export/unreal_size.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/error.hpp"
#include "pipeline/map_stream.hpp"

namespace thalweg {
namespace {

int longer_side(const unreal::Layout& layout) {
    return std::max(layout.width(), layout.height());
}

int longer_cells(const Frame& frame) {
    return std::max(frame.width, frame.height) - 1;
}

int shorter_cells(const Frame& frame) {
    return std::min(frame.width, frame.height) - 1;
}

/// The components that cover the shorter side, where `along` of them cover the longer.
std::int64_t components_across(const Frame& frame, std::int64_t along) {
    return std::max<std::int64_t>(
        1, (along * shorter_cells(frame) + longer_cells(frame) - 1) / longer_cells(frame));
}

/// With `along` x `across` components of `side` quads, if the importer takes it and no component is left
/// empty.
std::optional<UnrealSize> size_with(const Frame& frame, int side, int along, int across) {
    const bool tall = frame.height > frame.width;
    const std::optional<unreal::Layout> layout =
        unreal::importer_layout((tall ? across : along) * side + 1, (tall ? along : across) * side + 1);
    if (!layout || layout->components() > unreal::kMostComponents) return std::nullopt;
    const double stretch = std::max(static_cast<double>(longer_cells(frame)) / (along * side),
                                    static_cast<double>(shorter_cells(frame)) / (across * side));
    if ((along - 1) * side * stretch >= longer_cells(frame) - 1e-6) return std::nullopt;
    return UnrealSize{*layout, frame.cell_m * stretch};
}

std::vector<UnrealSize> accepted_sizes(const Frame& frame) {
    std::vector<UnrealSize> sizes;
    for (const int quads : unreal::kSectionQuads) {
        for (const int side : {2 * quads, quads}) {
            const int most =
                side == unreal::kLargestComponentQuads ? (kMostPngSide - 1) / side : unreal::kPanelComponents;
            for (int along = 1; along <= most; ++along) {
                // With one fewer, it is the shorter side that fits exactly.
                const auto across = static_cast<int>(components_across(frame, along));
                for (const int each : {across, across - 1}) {
                    if (const auto size = size_with(frame, side, along, each)) sizes.push_back(*size);
                }
            }
        }
    }
    return sizes;
}

/// Samples cost memory, and components draw calls and time to import. Filling is worse than either: it shows.
double cost(const Frame& frame, const UnrealSize& size) {
    const double cells = (size.layout.width() - 1.0) * (size.layout.height() - 1.0);
    const double growth = cells / ((frame.width - 1.0) * (frame.height - 1.0));
    const double filled = 1 - frame.extent_x_m() * frame.extent_y_m() / (cells * size.cell_m * size.cell_m);
    return growth * (1 + 3 * filled + 0.5 * size.layout.components() / unreal::kMostComponents);
}

/// The fewest components that make up `size` exactly, or that cover it where it is too large for the search.
std::optional<std::int64_t> components_needed(const Frame& frame, int size) {
    const auto count = [&](std::int64_t along) { return along * components_across(frame, along); };
    constexpr int kLargest = unreal::kLargestComponentQuads;
    if (size - 1 > unreal::kPanelComponents * kLargest) return count((size - 2) / kLargest + 1);
    for (const int quads : unreal::kSectionQuads) {
        for (const int side : {2 * quads, quads}) {
            if (size > 1 && (size - 1) % side == 0) return count((size - 1) / side);
        }
    }
    return std::nullopt;
}

[[noreturn]] void refuse(const Frame& frame, const std::vector<UnrealSize>& sizes, int size, bool asked) {
    const UnrealSize* below = nullptr;
    const UnrealSize* above = nullptr;
    const auto rank = [&](const UnrealSize& each) {
        return std::pair(std::abs(static_cast<std::int64_t>(longer_side(each.layout)) - size),
                         cost(frame, each));
    };
    for (const UnrealSize& each : sizes) {
        const UnrealSize*& nearest = longer_side(each.layout) > size ? above : below;
        if (!nearest || rank(each) < rank(*nearest)) nearest = &each;
    }
    std::string good;
    for (const UnrealSize* near : {below, above}) {
        if (!near) continue;
        good +=
            fmt::format("{}--size {} ({} components, {:.3g} m between samples)", good.empty() ? "" : " or ",
                        longer_side(near->layout), near->layout.components(), near->cell_m);
    }

    const std::optional<std::int64_t> needed = components_needed(frame, size);
    std::string why = "is no size that Unreal's importer takes without padding";
    if (needed && *needed > unreal::kMostComponents) {
        why = fmt::format("would need {} landscape components, and Unreal should have at most {}", *needed,
                          unreal::kMostComponents);
    } else if (size > kMostPngSide) {
        why = fmt::format("is past the limit of {} samples a side for one height.png", kMostPngSide);
    }
    const int most = unreal::kPanelComponents * unreal::kLargestComponentQuads + 1;
    const std::string window =
        above ? ""
              : fmt::format(", or export a part at full detail, as in --window 0 0 {} {}",
                            std::min(frame.width, most), std::min(frame.height, most));
    const std::string what = asked ? fmt::format("--size {}", size)
                                   : fmt::format("a world of {} x {} samples", frame.width, frame.height);
    throw InputError(fmt::format("{} {}. Use {}{}.", what, why, good, window));
}

}  // namespace

UnrealSize choose_unreal_size(const Frame& frame, std::optional<int> size) {
    const std::vector<UnrealSize> sizes = accepted_sizes(frame);
    const UnrealSize* best = nullptr;
    for (const UnrealSize& each : sizes) {
        if (size ? longer_side(each.layout) != *size : each.cell_m > frame.cell_m) continue;
        if (each.layout.width() == frame.width && each.layout.height() == frame.height) return each;
        if (!best || cost(frame, each) < cost(frame, *best)) best = &each;
    }
    if (!best) refuse(frame, sizes, size.value_or(longer_cells(frame) + 1), size.has_value());
    return *best;
}

}  // namespace thalweg
