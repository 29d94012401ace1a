#include "paint/despeckle.hpp"

#include <array>
#include <cstring>
#include <span>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

using Labels = Grid<std::uint8_t>;

/// A fade ends where its step falls under this share of its steepest.
constexpr float kStall = 0.22F;
/// A step that a codec's noise can hide.
constexpr float kGentle = 8;
/// A blend lies within this share of a fade's length from the line between its ends, and no more than the
/// slack further from that line than from its own swatch.
constexpr float kOffLine = 0.15F;
constexpr float kSlack = 8;
/// A soft edge rises by this much in five pixels, and by this share of that at each step.
constexpr float kLeastRise = 12;
constexpr float kLeastStep = 0.1F;

/// In RGB, the noise on a pixel that is plainly its swatch.
constexpr int kSure = 16;
/// A label that holds less of a pixel's surroundings is a thin feature.
constexpr float kThin = 0.5F;
/// The weights of a neighbour's label, of hue against brightness, and of both on a soft edge.
constexpr float kVote = 60;
constexpr float kHueTrust = 0.15F;
constexpr float kSoftTrust = 0.1F;
/// The share of a pixel's surroundings that is expected to change label when it does.
constexpr float kTogether = 0.12F;

/// A colour as codecs see it: brightness, and two axes of hue.
struct Tone {
    float luma = 0, blue = 0, red = 0;

    Tone operator+(Tone other) const { return {luma + other.luma, blue + other.blue, red + other.red}; }
    Tone operator-(Tone other) const { return {luma - other.luma, blue - other.blue, red - other.red}; }
    Tone operator*(float scale) const { return {luma * scale, blue * scale, red * scale}; }
    float hue_dot(Tone other) const { return blue * other.blue + red * other.red; }
    float dot(Tone other) const { return luma * other.luma + hue_dot(other); }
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
            sure_within[label] = kSure * kSure;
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

/// Applies rules to the painted pixels that have another label beside them. A sweep's changes are made after
/// it, so that no rule sees another's.
class Sweeper {
public:
    Sweeper(const Context& ctx, const Frame& frame, Labels& labels)
        : ctx_(ctx),
          frame_(frame),
          labels_(labels),
          stirred_(frame.width / kBlock + 1, frame.height / kBlock + 1) {}

    /// `rule(x, y, changes)` adds to the changes.
    template <class Rule>
    void everywhere(const Rule& rule) {
        std::vector<Changes> changes(band_count(frame_.height));
        parallel_bands(ctx_, frame_.height, [&](int first, int end) {
            std::vector<std::uint8_t> edges(frame_.width);
            for (int y = first; y < end; ++y) {
                mark_edges(y, edges.data());
                for (int x = 0; const void* found = std::memchr(edges.data() + x, 1, frame_.width - x); ++x) {
                    x = static_cast<int>(static_cast<const std::uint8_t*>(found) - edges.data());
                    if (labels_(x, y) != kUnpainted) rule(x, y, changes[first / kBandRows]);
                }
            }
        });
        for (const Changes& band : changes) {
            for (const Change& change : band) apply(change);
        }
    }

    /// Elsewhere a rule that has been tried would find nothing new.
    template <class Rule>
    void near_changes(const Rule& rule) {
        if (changed_ == 0) return;
        everywhere([&](int x, int y, Changes& changes) {
            if (stirred_(x / kBlock, y / kBlock) != 0) rule(x, y, changes);
        });
    }

    std::uint64_t changed() const { return changed_; }

private:
    static constexpr int kBlock = 4;

    void mark_edges(int y, std::uint8_t* edges) const {
        const std::uint8_t* above = labels_.row(frame_.row(y - 1));
        const std::uint8_t* row = labels_.row(y);
        const std::uint8_t* below = labels_.row(frame_.row(y + 1));
        const auto differs = [=](int west, int x, int east) {
            return static_cast<std::uint8_t>((row[x] ^ row[west]) | (row[x] ^ row[east]) |
                                             (row[x] ^ above[x]) | (row[x] ^ below[x])) != 0;
        };
        const int last = frame_.width - 1;
        for (int x = 1; x < last; ++x) edges[x] = differs(x - 1, x, x + 1);
        for (const int x : {0, last}) edges[x] = differs(frame_.column(x - 1), x, frame_.column(x + 1));
    }

    void apply(const Change& change) {
        if (std::exchange(labels_[change.index], change.label) == change.label) return;
        ++changed_;
        const auto x = static_cast<int>(change.index % frame_.width),
                   y = static_cast<int>(change.index / frame_.width);
        for (const int dy : {-2, 2}) {
            for (const int dx : {-2, 0, 2})
                stirred_(frame_.column(x + dx) / kBlock, frame_.row(y + dy) / kBlock) = 1;
        }
    }

    const Context& ctx_;
    const Frame& frame_;
    Labels& labels_;
    /// The blocks of pixels in which, or by which, a label has changed.
    Mask stirred_;
    std::uint64_t changed_ = 0;
};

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

/// The 5 x 5 pixels that a codec mixes into the middle one's hue. Costs are in squared levels of brightness.
class Smear {
public:
    Smear(const Sheet& sheet, int x, int y)
        : sheet_(sheet), own_(sheet.labels(x, y)), tone_(tone_of(sheet.pixels(x, y).colour)) {
        for (int i = 0; i < kSide; ++i) {
            columns_[i] = sheet.frame.column(x + i - kMiddle);
            rows_[i] = sheet.frame.row(y + i - kMiddle);
        }
        Tone others;
        int count = 0;
        for (int j = 0; j < kSide; ++j) {
            for (int i = 0; i < kSide; ++i) {
                if (label(i, j) == own_ || label(i, j) == kUnpainted) continue;
                others = others + sheet.tones[label(i, j)];
                ++count;
            }
        }
        own_share_ = 1 - static_cast<float>(count) / (kSide * kSide);
        surplus_ = tone_ - others * (1.0F / (kSide * kSide)) - sheet.tones[own_] * own_share_;
    }

    std::uint8_t best_label() const {
        // On a soft edge brightness is as mixed as hue, and says little.
        if (rises_steadily(1, 0) || rises_steadily(0, 1)) return settled(kSoftTrust);
        const std::uint8_t label = own_share_ < kThin ? renamed() : own_;
        return label != own_ ? label : settled(1);
    }

private:
    static constexpr int kSide = 5;
    static constexpr int kMiddle = 2;

    std::uint8_t label(int i, int j) const { return sheet_.labels(columns_[i], rows_[j]); }
    float luma(int i, int j) const { return tone_of(sheet_.pixels(columns_[i], rows_[j]).colour).luma; }

    bool rises_steadily(int dx, int dy) const {
        const auto along = [&](int i) { return luma(kMiddle + i * dx, kMiddle + i * dy); };
        const float rise = along(kMiddle) - along(-kMiddle);
        for (int i = -kMiddle; i < kMiddle; ++i) {
            if ((along(i + 1) - along(i)) * rise <= kLeastStep * rise * rise) return false;
        }
        return std::abs(rise) > kLeastRise;
    }

    /// Of `labels`, the one with the least cost under `to_beat`; else the pixel's own.
    template <class Cost>
    std::uint8_t cheapest(std::span<const std::uint8_t> labels, float to_beat, const Cost& cost) const {
        std::uint8_t best = own_, tried = own_;
        for (const std::uint8_t label : labels) {
            if (label == own_ || label == kUnpainted || std::exchange(tried, label) == label) continue;
            if (const float each = cost(label); each < to_beat) {
                best = label;
                to_beat = each;
            }
        }
        return best;
    }

    /// The best of the labels next to the pixel: by its brightness, by the hue that the present labels fail
    /// to explain, and by its neighbours' votes.
    std::uint8_t settled(float trust) const {
        const std::array round{label(1, 1), label(2, 1), label(3, 1), label(3, 2),
                               label(3, 3), label(2, 3), label(1, 3), label(1, 2)};
        const auto cost = [&](std::uint8_t label) {
            const Tone change = sheet_.tones[label] - sheet_.tones[own_];
            const float misfit = math::square(tone_.luma - sheet_.tones[label].luma) +
                                 kHueTrust * change.hue_dot(change * kTogether - surplus_ * 2);
            return trust * misfit - kVote * static_cast<float>(std::count(round.begin(), round.end(), label));
        };
        return cheapest(round, cost(own_), cost);
    }

    /// A thin feature's hue is diluted by what lies round it, often into another swatch's. This is the label
    /// that fits best if the whole feature takes it.
    std::uint8_t renamed() const {
        float sum = 0, count = 0;
        for (int j = 0; j < kSide; ++j) {
            for (int i = 0; i < kSide; ++i) {
                if (label(i, j) != own_) continue;
                sum += luma(i, j);
                ++count;
            }
        }
        const auto cost = [&](std::uint8_t label) {
            const Tone left = surplus_ - (sheet_.tones[label] - sheet_.tones[own_]) * own_share_;
            return math::square(sum / count - sheet_.tones[label].luma) + left.hue_dot(left);
        };
        // Some files keep their hue sharp, and then the pixel fits as it stands.
        const Tone off = tone_ - sheet_.tones[own_];
        return cheapest(sheet_.in_use, std::min(cost(own_), off.dot(off)) - kVote, cost);
    }

    const Sheet& sheet_;
    std::array<int, kSide> columns_{}, rows_{};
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

auto fade_rule(const Sheet& sheet) {
    return [&sheet](int x, int y, Changes& changes) {
        for (const bool down : {false, true}) Ray(sheet, x, y, down).resolve_fade(changes);
    };
}

auto smear_rule(const Sheet& sheet) {
    return [&sheet](int x, int y, Changes& changes) {
        if (is_clean(sheet, x, y)) return;
        const std::uint8_t label = Smear(sheet, x, y).best_label();
        if (label != sheet.labels(x, y)) changes.push_back({sheet.labels.index(x, y), label});
    };
}

}  // namespace

std::uint64_t resolve_fades(const Context& ctx, const Frame& frame, const Grid<Pixel>& pixels,
                            const Swatches& swatches, Labels& labels) {
    const Sheet sheet(frame, pixels, swatches, labels);
    Sweeper sweep(ctx, frame, labels);
    sweep.everywhere(fade_rule(sheet));
    return sweep.changed();
}

std::uint64_t despeckle(const Context& ctx, const Frame& frame, const Grid<Pixel>& pixels,
                        const Swatches& swatches, Labels& labels) {
    const Sheet sheet(frame, pixels, swatches, labels);
    Sweeper sweep(ctx, frame, labels);
    sweep.everywhere(fade_rule(sheet));
    sweep.everywhere(smear_rule(sheet));
    // A fade's end may itself have been mislabelled, and each label that is mended is evidence for the next.
    sweep.near_changes(fade_rule(sheet));
    for (int pass = 0; pass < 2; ++pass) sweep.near_changes(smear_rule(sheet));
    return sweep.changed();
}

}  // namespace thalweg
