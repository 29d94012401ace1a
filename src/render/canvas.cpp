#include "render/canvas.hpp"

#include <cmath>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "io/png.hpp"

namespace thalweg {
namespace {

static_assert(sizeof(Colour) == 3, "a canvas's bytes are handed to encoders as they lie");

/// The pixels of a long line that one pixel of a short line covers, and the weight of each.
struct Footprint {
    int first = 0;
    std::vector<float> weights;
};

std::vector<Footprint> footprints(int long_line, int short_line) {
    std::vector<Footprint> result(short_line);
    for (int i = 0; i < short_line; ++i) {
        // In units that make both kinds of pixel whole.
        const int from = i * long_line;
        const int to = from + long_line;
        result[i].first = from / short_line;
        for (int edge = result[i].first * short_line; edge < to; edge += short_line) {
            const int overlap = std::min(to, edge + short_line) - std::max(from, edge);
            result[i].weights.push_back(static_cast<float>(overlap) / static_cast<float>(long_line));
        }
    }
    return result;
}

}  // namespace

ColourTable::ColourTable(const Ramp& ramp) {
    assert(!ramp.empty());
    for (int i = 0; i <= kSteps; ++i) {
        const double at = static_cast<double>(i) / kSteps;
        const auto above = std::ranges::find_if(ramp, [at](const ColourStop& stop) { return stop.at > at; });
        if (above == ramp.begin() || above == ramp.end()) {
            colours_[i] = above == ramp.begin() ? ramp.front().colour : ramp.back().colour;
        } else {
            const ColourStop& below = *(above - 1);
            colours_[i] = blend(below.colour, above->colour,
                                static_cast<float>((at - below.at) / (above->at - below.at)));
        }
    }
}

Ramp even_ramp(std::initializer_list<std::uint32_t> colours) {
    Ramp ramp;
    for (const std::uint32_t hex : colours) {
        ramp.push_back(
            {static_cast<double>(ramp.size()) / static_cast<double>(colours.size() - 1), rgb(hex)});
    }
    return ramp;
}

void fill_rectangle(Canvas& canvas, int left, int top, int width, int height, Colour colour) {
    for (int y = std::max(top, 0); y < std::min(top + height, canvas.height()); ++y) {
        for (int x = std::max(left, 0); x < std::min(left + width, canvas.width()); ++x)
            canvas(x, y) = colour;
    }
}

Canvas shrink(const Context& ctx, const Canvas& canvas, int longest_side) {
    const int longest = std::max({canvas.width(), canvas.height(), longest_side});
    Canvas small(std::max(canvas.width() * longest_side / longest, 1),
                 std::max(canvas.height() * longest_side / longest, 1));
    const std::vector<Footprint> columns = footprints(canvas.width(), small.width());
    const std::vector<Footprint> rows = footprints(canvas.height(), small.height());
    parallel_rows(ctx, small.height(), [&](int y) {
        // Starting from a half makes the final truncation round.
        std::vector<float> sums(sizeof(Colour) * canvas.width(), 0.5F);
        int row = rows[y].first;
        for (const float weight : rows[y].weights) {
            const auto* bytes = reinterpret_cast<const std::uint8_t*>(canvas.row(row++));
            for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * static_cast<float>(bytes[i]);
        }
        for (int x = 0; x < small.width(); ++x) {
            std::array<float, 3> sum{};
            const float* from = &sums[sizeof(Colour) * columns[x].first];
            for (const float weight : columns[x].weights) {
                for (float& channel : sum) channel += weight * *from++;
            }
            small(x, y) = {static_cast<std::uint8_t>(sum[0]), static_cast<std::uint8_t>(sum[1]),
                           static_cast<std::uint8_t>(sum[2])};
        }
    });
    return small;
}

std::string to_png(const Context& ctx, const Canvas& canvas) {
    return encode_png(ctx, {canvas.width(), canvas.height(), PngFormat::rgb8},
                      std::as_bytes(std::span(canvas.data(), canvas.size())));
}

}  // namespace thalweg
