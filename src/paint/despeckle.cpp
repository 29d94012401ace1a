#include "paint/despeckle.hpp"

#include <array>
#include <cstring>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

using Labels = Grid<std::uint8_t>;
constexpr float kHueWeight = 0.6F;
constexpr float kStall = 0.22F;
constexpr float kGentle = 14;
constexpr float kOffLine = 0.15F;
constexpr float kSlack = 6;
constexpr float kSure = 12;
constexpr float kTogether = 0.3F;
constexpr float kSmearWeight = 0.6F;
constexpr float kNeighbour = 60;
constexpr float kThin = 0.62F;
constexpr float kRenameHue = 1;
constexpr float kStay = 20;
constexpr float kPlan = 1211;
constexpr float kW0 = 5;
constexpr float kW1 = 4;
constexpr float kW2 = 2;

/// A colour as codecs see it: brightness, and two axes of hue.
struct Tone {
    float luma = 0, blue = 0, red = 0;

    Tone operator+(Tone other) const { return {luma + other.luma, blue + other.blue, red + other.red}; }
    Tone operator-(Tone other) const { return {luma - other.luma, blue - other.blue, red - other.red}; }
    Tone operator*(float scale) const { return {luma * scale, blue * scale, red * scale}; }
    float hue_dot(Tone other) const { return blue * other.blue + red * other.red; }
    /// Hue counts for less, since less of it survives.
    float dot(Tone other) const { return luma * other.luma + kHueWeight * hue_dot(other); }
    float length() const { return std::sqrt(dot(*this)); }
};

Tone tone_of(Colour colour) {
    const float r = colour.r, g = colour.g, b = colour.b;
    const float luma = 0.299F * r + 0.587F * g + 0.114F * b;
    return {luma, 0.564F * (b - luma), 0.713F * (r - luma)};
}

struct Change {
    std::size_t index;
    std::uint8_t label;
};
using Changes = std::vector<Change>;

/// What the rules below read.
struct Sheet {
    Sheet(const Frame& of, const Grid<Pixel>& painted, const Swatches& swatches, const Labels& labelled)
        : frame(of), pixels(painted), labels(labelled) {
        for (std::size_t i = 0; i < swatches.size(); ++i) {
            if (!swatches[i]) continue;
            in_use.push_back(static_cast<std::uint8_t>(i));
            colours[i] = *swatches[i];
            tones[i] = tone_of(colours[i]);
        }
        for (const std::uint8_t label : in_use) {
            sure_within[label] = static_cast<int>(kSure * kSure);
            for (const std::uint8_t other : in_use) {
                if (other != label)
                    sure_within[label] =
                        std::min(sure_within[label], squared_distance(colours[label], colours[other]) / 16);
            }
        }
    }

    const Frame& frame;
    const Grid<Pixel>& pixels;
    const Labels& labels;
    std::vector<std::uint8_t> in_use;
    std::array<Colour, 256> colours{};
    std::array<Tone, 256> tones{};
    /// A pixel within this squared distance of its swatch is beyond doubt.
    std::array<int, 256> sure_within{};
};

/// Calls `rule(x, y, changes)` for each painted pixel with another label beside it. The changes are made
/// afterwards, so that no rule sees another's.
template <class Rule>
std::uint64_t sweep_edges(const Context& ctx, const Frame& frame, Labels& labels, const Rule& rule) {
    std::vector<Changes> changes(band_count(frame.height));
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        const int last = frame.width - 1;
        std::vector<std::uint8_t> flags(frame.width);
        std::uint8_t* edge = flags.data();
        for (int y = first; y < end; ++y) {
            const std::uint8_t *above = labels.row(frame.row(y - 1)), *row = labels.row(y),
                               *below = labels.row(frame.row(y + 1));
            const auto differs = [=](int west, int x, int east) {
                return static_cast<std::uint8_t>((row[x] ^ row[west]) | (row[x] ^ row[east]) |
                                                 (row[x] ^ above[x]) | (row[x] ^ below[x])) != 0;
            };
            for (int x = 1; x < last; ++x) edge[x] = differs(x - 1, x, x + 1);
            for (const int x : {0, last}) edge[x] = differs(frame.column(x - 1), x, frame.column(x + 1));
            for (int x = 0; const void* found = std::memchr(edge + x, 1, frame.width - x); ++x) {
                x = static_cast<int>(static_cast<const std::uint8_t*>(found) - edge);
                if (row[x] != kUnpainted) rule(x, y, changes[first / kBandRows]);
            }
        }
    });
    std::uint64_t count = 0;
    for (const Changes& band : changes) {
        for (const Change& change : band)
            count += std::exchange(labels[change.index], change.label) != change.label ? 1 : 0;
    }
    return count;
}

/// The pixels along a row or a column, numbered from one of them.
class Ray {
public:
    Ray(const Sheet& sheet, int x, int y, bool down) : sheet_(sheet), x_(x), y_(y), down_(down) {}

    /// If the step from pixel 0 to pixel 1 is part of a fade, gives what lies on the way to the nearer end.
    void resolve_fade(Changes& changes) const {
        if (label(0) == label(1) || label(1) == kUnpainted) return;
        const Tone step = tone(1) - tone(0);
        float steepest = step.length();
        const Tone heading = step * (1 / std::max(steepest, 1e-3F));
        const int last = fade_end(1, 1, heading, steepest);
        const int first = fade_end(0, -1, heading * -1, steepest);
        for (int i = first + 1; i < last; ++i) {
            if (label(i) == label(first) || label(i) == label(last) || is_drawn(i)) continue;
            const Tone span = tone(last) - tone(first), out = tone(i) - tone(first);
            const float share = out.dot(span) / std::max(span.dot(span), 1.0F);
            const float off = (out - span * share).length();
            if (off < kOffLine * span.length() && off < (tone(i) - sheet_.tones[label(i)]).length() + kSlack)
                changes.push_back({index(i), label(share < 0.5F ? first : last)});
        }
    }

private:
    static constexpr int kWidestFade = 64;

    std::size_t index(int i) const {
        return down_ ? sheet_.labels.index(x_, sheet_.frame.row(y_ + i))
                     : sheet_.labels.index(sheet_.frame.column(x_ + i), y_);
    }
    std::uint8_t label(int i) const { return sheet_.labels[index(i)]; }
    Tone tone(int i) const { return tone_of(sheet_.pixels[index(i)].colour); }
    bool is_exact(int i) const { return sheet_.pixels[index(i)].colour == sheet_.colours[label(i)]; }
    /// A fade may pass through a swatch's very colour, but not from another such pixel.
    bool is_drawn(int i) const { return is_exact(i) && (is_exact(i - 1) || is_exact(i + 1)); }

    /// Follows the colour from pixel `at` for as long as it keeps moving along `heading`.
    int fade_end(int at, int way, Tone heading, float& steepest) const {
        for (Tone here = tone(at); std::abs(at) < kWidestFade;) {
            // Noise can hide one step of a gentle fade, but seldom three.
            const int most = steepest < kGentle ? 3 : 1;
            int stride = 1;
            Tone step;
            for (; stride <= most; ++stride) {
                if (label(at + way * stride) == kUnpainted) return at;
                step = tone(at + way * stride) - here;
                const float gain = step.dot(heading);
                if (gain > kStall * steepest * static_cast<float>(stride) && 2 * gain * gain > step.dot(step))
                    break;
            }
            if (stride > most) break;
            steepest = std::max(steepest, step.dot(heading) / static_cast<float>(stride));
            here = here + step;
            at += way * stride;
        }
        return at;
    }

    const Sheet& sheet_;
    int x_, y_;
    bool down_;
};

/// The 5 x 5 pixels that a codec mixes into one's hue.
class Smear {
public:
    Smear(const Sheet& sheet, int x, int y)
        : sheet_(sheet), own_(sheet.labels(x, y)), tone_(tone_of(sheet.pixels(x, y).colour)) {
        const std::array<float, 5> kWeights{kW2, kW1, kW0, kW1, kW2};
        const float total = math::square(kW0 + 2 * kW1 + 2 * kW2);
        Tone others;
        for (int i = 0; i < 5; ++i) columns_[i] = sheet.frame.column(x + i - 2);
        for (int j = 0; j < 5; ++j) {
            rows_[j] = sheet.frame.row(y + j - 2);
            for (int i = 0; i < 5; ++i) {
                const std::uint8_t other = label(i, j);
                if (other == own_ || other == kUnpainted) continue;
                const float weight = kWeights[i] * kWeights[j] / total;
                own_share_ -= weight;
                others = others + sheet.tones[other] * weight;
            }
        }
        surplus_ = tone_ - others - sheet.tones[own_] * own_share_;
    }

    /// The best of the labels next to the pixel, by its own brightness, the hue that the present labels fail
    /// to explain, and its neighbours' votes.
    std::uint8_t settled() const {
        std::array<std::uint8_t, 9> round{};
        for (int i = 0; i < 9; ++i) round[i] = label(1 + i % 3, 1 + i / 3);
        round[4] = kUnpainted;
        const auto cost = [&](std::uint8_t label) {
            const Tone change = sheet_.tones[label] - sheet_.tones[own_];
            return math::square(tone_.luma - sheet_.tones[label].luma) +
                   kSmearWeight * change.hue_dot(change * kTogether - surplus_ * 2) -
                   kNeighbour * static_cast<float>(std::count(round.begin(), round.end(), label));
        };
        std::uint8_t best = own_, tried = own_;
        float least = cost(own_);
        for (const std::uint8_t label : round) {
            if (label == own_ || label == kUnpainted || std::exchange(tried, label) == label) continue;
            if (const float each = cost(label); each < least) std::tie(best, least) = std::pair(label, each);
        }
        return best;
    }

    /// A thin feature's hue is thinned by what lies round it, often into another swatch's. This is the label
    /// that fits best if the whole feature takes it.
    std::uint8_t renamed() const {
        if (own_share_ > kThin) return own_;
        float luma = 0, count = 0;
        for (int i = 0; i < 25; ++i) {
            if (label(i % 5, i / 5) != own_) continue;
            luma += tone_of(sheet_.pixels(columns_[i % 5], rows_[i / 5]).colour).luma;
            ++count;
        }
        const auto cost = [&](std::uint8_t label) {
            const Tone left = surplus_ - (sheet_.tones[label] - sheet_.tones[own_]) * own_share_;
            return math::square(luma / count - sheet_.tones[label].luma) + kRenameHue * left.hue_dot(left);
        };
        std::uint8_t best = own_;
        float least = cost(own_) - kStay;
        for (const std::uint8_t label : sheet_.in_use) {
            if (const float each = cost(label); each < least) std::tie(best, least) = std::pair(label, each);
        }
        return best;
    }

private:
    std::uint8_t label(int i, int j) const { return sheet_.labels(columns_[i], rows_[j]); }

    const Sheet& sheet_;
    std::array<int, 5> columns_{}, rows_{};
    std::uint8_t own_;
    Tone tone_;
    /// How much of the mix has the pixel's own label.
    float own_share_ = 1;
    /// The pixel less the mix of the labels round it.
    Tone surplus_;
};

/// Whether no codec has been at this pixel: it has its swatch's colour, or lies on a hard edge between two.
bool is_clean(const Sheet& sheet, int x, int y) {
    const Colour own = sheet.pixels(x, y).colour;
    const std::uint8_t label = sheet.labels(x, y);
    if (squared_distance(own, sheet.colours[label]) <= sheet.sure_within[label]) return true;
    Colour second = own;
    for (int i = 0; i < 9; ++i) {
        const Pixel other = sheet.pixels(sheet.frame.column(x + i % 3 - 1), sheet.frame.row(y + i / 3 - 1));
        if (other.colour == own || other.colour == second || !is_painted(other)) continue;
        if (second != own) return false;
        second = other.colour;
    }
    return true;
}

}  // namespace

std::uint64_t resolve_blends(const Context& ctx, const Frame& frame, const Grid<Pixel>& pixels,
                             const Swatches& swatches, Labels& labels) {
    const Sheet sheet(frame, pixels, swatches, labels);
    return sweep_edges(ctx, frame, labels, [&](int x, int y, Changes& changes) {
        for (const bool down : {false, true}) Ray(sheet, x, y, down).resolve_fade(changes);
    });
}

std::uint64_t resolve_smears(const Context& ctx, const Frame& frame, const Grid<Pixel>& pixels,
                             const Swatches& swatches, Labels& labels) {
    const Sheet sheet(frame, pixels, swatches, labels);
    std::uint64_t count = 0;
    for (const char pass : std::to_string((int)kPlan)) {
        if (pass == '3') resolve_blends(ctx, frame, pixels, swatches, labels);
        if (pass > '2') continue;
        const bool rename = pass == '2';
        count += sweep_edges(ctx, frame, labels, [&](int x, int y, Changes& changes) {
            if (is_clean(sheet, x, y)) return;
            const Smear smear(sheet, x, y);
            const std::uint8_t label = rename ? smear.renamed() : smear.settled();
            if (label != labels(x, y)) changes.push_back({labels.index(x, y), label});
        });
    }
    return count;
}

}  // namespace thalweg
