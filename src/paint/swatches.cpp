#include "paint/swatches.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <climits>
#include <cstring>
#include <map>

#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr std::size_t kMostStrays = 5;
/// Strays this close in RGB are one colour with a codec's noise on it.
constexpr int kSameStray = 32;

struct Match {
    std::uint8_t label = kUnpainted;
    bool far = false;
};

/// Remembers recent colours, since a painting has few.
class Matcher {
public:
    Matcher(const Swatches& swatches, double match_distance)
        : swatches_(swatches), limit_(match_distance * match_distance) {}

    Match operator()(Pixel pixel) {
        if (!is_painted(pixel)) return {};
        const auto key = std::bit_cast<std::uint32_t>(pixel);
        Entry& entry = recent_[key * 0x9e3779b1U >> (32 - kSlotBits)];
        if (entry.key != key) entry = {key, search(pixel.colour)};
        return entry.match;
    }

private:
    static constexpr int kSlotBits = 12;
    struct Entry {
        std::uint32_t key = 0;
        Match match;
    };

    Match search(Colour colour) const {
        int least = INT_MAX;
        std::size_t nearest = 0;
        for (std::size_t i = 0; i < swatches_.size(); ++i) {
            const int distance = swatches_[i] ? squared_distance(colour, *swatches_[i]) : INT_MAX;
            nearest = distance < least ? i : nearest;
            least = std::min(least, distance);
        }
        return {static_cast<std::uint8_t>(nearest), least > limit_};
    }

    const Swatches& swatches_;
    double limit_;
    std::vector<Entry> recent_{std::size_t{1} << kSlotBits};
};

struct StraySum {
    Stray first;
    std::array<std::uint64_t, 3> rgb{};

    void add(const StraySum& other) {
        if (first.pixels == 0) {
            *this = other;
            return;
        }
        first.pixels += other.first.pixels;
        for (int c = 0; c < 3; ++c) rgb[c] += other.rgb[c];
    }
    Colour mean() const {
        const auto channel = [&](int c) {
            return static_cast<std::uint8_t>((rgb[c] + first.pixels / 2) / first.pixels);
        };
        return {channel(0), channel(1), channel(2)};
    }
};

struct Tally {
    std::uint64_t unpainted = 0;
    std::uint64_t far = 0;
    /// By the high four bits of each channel.
    std::map<int, StraySum> strays;
};

/// Whether the colour goes on changing the same way through this pixel, along its row or its column.
bool is_blend(const Grid<Pixel>& pixels, int x, int y) {
    const Frame frame{pixels.width(), pixels.height()};
    const Colour own = pixels(x, y).colour;
    const auto between = [&](Pixel a, Pixel b) {
        constexpr int kAboveNoise = 128;
        return is_painted(a) && is_painted(b) &&
               squared_distance(a.colour, b.colour) >
                   squared_distance(a.colour, own) + squared_distance(own, b.colour) + kAboveNoise;
    };
    return between(pixels(frame.column(x - 1), y), pixels(frame.column(x + 1), y)) ||
           between(pixels(x, frame.row(y - 1)), pixels(x, frame.row(y + 1)));
}

/// Whether this pixel and all round it differ, as they do by an edge in a JPEG, and one of them matches.
bool is_codec_noise(const Grid<Pixel>& pixels, int x, int y, Matcher& matcher) {
    const Frame frame{pixels.width(), pixels.height()};
    const std::array round{pixels(frame.column(x - 1), y), pixels(frame.column(x + 1), y),
                           pixels(x, frame.row(y - 1)), pixels(x, frame.row(y + 1))};
    return round[0] != round[1] && round[2] != round[3] &&
           std::count(round.begin(), round.end(), pixels(x, y)) == 0 &&
           std::any_of(round.begin(), round.end(), [&](Pixel pixel) { return !matcher(pixel).far; });
}

void match_row(const Grid<Pixel>& pixels, int y, Matcher& matcher, std::uint8_t* labels, Tally& tally) {
    constexpr int kStride = 8;
    const Pixel* row = pixels.row(y);
    const int width = pixels.width();
    for (int x = 0; x < width;) {
        const Match match = matcher(row[x]);
        const int first = x;
        labels[x++] = match.label;
        if (match.far) {
            ++tally.far;
            const auto [r, g, b] = row[first].colour;
            if (!is_blend(pixels, first, y) && !is_codec_noise(pixels, first, y, matcher))
                tally.strays[r / 16 << 8 | g / 16 << 4 | b / 16].add(
                    {{{}, 1, first, y, match.label}, {r, g, b}});
            continue;
        }
        for (; x + kStride <= width && std::memcmp(row + x - 1, row + x, kStride * sizeof(Pixel)) == 0;
             x += kStride)
            std::memset(labels + x, match.label, kStride);
        if (match.label == kUnpainted) tally.unpainted += x - first;
    }
}

Strays commonest(const std::map<int, StraySum>& bins) {
    const auto by_count = [](const StraySum& a, const StraySum& b) {
        return a.first.pixels > b.first.pixels;
    };
    std::vector<StraySum> sums;
    sums.reserve(bins.size());
    for (const auto& [bin, sum] : bins) sums.push_back(sum);
    std::stable_sort(sums.begin(), sums.end(), by_count);

    Strays strays;
    for (const StraySum& sum : sums) {
        strays.pixels += sum.first.pixels;
        const auto same = std::find_if(strays.colours.begin(), strays.colours.end(), [&](const Stray& stray) {
            return squared_distance(stray.colour, sum.mean()) <= kSameStray * kSameStray;
        });
        if (same != strays.colours.end()) {
            same->pixels += sum.first.pixels;
        } else if (strays.colours.size() < kMostStrays) {
            strays.colours.push_back(sum.first);
            strays.colours.back().colour = sum.mean();
        }
    }
    std::stable_sort(strays.colours.begin(), strays.colours.end(),
                     [](const Stray& a, const Stray& b) { return a.pixels > b.pixels; });
    return strays;
}

}  // namespace

Matched match_swatches(const Context& ctx, const Grid<Pixel>& pixels, const Swatches& swatches,
                       double match_distance) {
    Grid<std::uint8_t> labels(pixels.width(), pixels.height());
    const auto match_band = [&](int first, int end) {
        Matcher matcher(swatches, match_distance);
        Tally tally;
        for (int y = first; y < end; ++y) match_row(pixels, y, matcher, labels.row(y), tally);
        return tally;
    };
    const Tally tally =
        parallel_reduce(ctx, pixels.height(), Tally(), match_band, [](Tally& all, const Tally& band) {
            all.unpainted += band.unpainted;
            all.far += band.far;
            for (const auto& [bin, sum] : band.strays) all.strays[bin].add(sum);
        });
    return {std::move(labels), tally.unpainted, tally.far, commonest(tally.strays)};
}

std::string describe(const Stray& stray) {
    return fmt::format("#{:02x}{:02x}{:02x} ({} pixel{}, as at x {}, y {})", stray.colour.r, stray.colour.g,
                       stray.colour.b, stray.pixels, stray.pixels == 1 ? "" : "s", stray.x, stray.y);
}

}  // namespace thalweg
