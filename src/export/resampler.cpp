// Each row is filtered along its length as it arrives and kept, in a ring, until no later row needs it. So a
// kernel that spans thousands of rows, as on a planet made small, spans only short ones.
#include "export/resampler.hpp"

#include <cmath>
#include <cstring>

#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

/// About how many samples are filtered, or handed on, at a time.
constexpr int kChunkSamples = 1 << 20;
constexpr int kLeastChunkRows = 32;
constexpr int kRowsToTask = 8;
/// Layers are mostly long runs of one value, which are looked for in blocks of this many outputs.
constexpr int kBlock = 32;
/// Between the two passes, a layer's weights are counted in 256ths.
constexpr int kFine = 256;
/// In cells. Nearer to a sample than this is on it.
constexpr double kOnSample = 1e-7;

/// Along one axis: output i blends `count` inputs from `first[i]` on.
struct Taps {
    int count = 1;
    std::vector<int> first;
    /// The input nearest to the output.
    std::vector<int> nearest;
    std::vector<float> weights;

    const float* of(int output) const { return &weights[static_cast<std::size_t>(output) * count]; }
};

/// Of the inputs from `first` on, for an output at `centre`. They sum to 1.
std::vector<double> kernel_weights(Interpolation interpolation, double centre, double width, int first,
                                   int count) {
    std::vector<double> weights(count);
    double total = 0;
    for (int k = 0; k < count; ++k)
        total += weights[k] = kernel_weight(interpolation, std::abs(first + k - centre) / width);
    double lean = 0;
    double spread = 0;
    for (int k = 0; k < count; ++k) {
        weights[k] /= total;
        lean += weights[k] * (first + k - centre);
    }
    if (interpolation == Interpolation::linear) return weights;
    // A widened kernel, sampled, leans a little to one side, by turns, which would ripple every hillside.
    double mass = 0;
    double middle = 0;
    for (int k = 0; k < count; ++k) {
        mass += std::abs(weights[k]);
        middle += std::abs(weights[k]) * k;
    }
    middle /= mass;
    for (int k = 0; k < count; ++k) spread += std::abs(weights[k]) * math::square(k - middle);
    for (int k = 0; k < count; ++k) weights[k] -= lean / spread * std::abs(weights[k]) * (k - middle);
    return weights;
}

/// Output i lies at input `i * step`, or at the last input if that is nearer.
Taps make_taps(int inputs, int outputs, double step, Interpolation interpolation) {
    const int last = inputs - 1;
    const bool same = std::abs(step - 1) * outputs < kOnSample;
    const double width = std::max(1.0, step);
    const double reach = (interpolation == Interpolation::linear ? 1 : 2) * width;
    const int span = same ? 1 : static_cast<int>(std::ceil(2 * reach));
    Taps taps{.count = std::min(span, inputs)};
    std::vector<double> folded(taps.count);
    for (int i = 0; i < outputs; ++i) {
        const double centre = std::min<double>(i * step, last);
        const auto nearest = static_cast<int>(std::lround(centre));
        const int from = same ? nearest : static_cast<int>(std::floor(centre - reach)) + 1;
        const int first = std::clamp(from, 0, inputs - taps.count);
        std::ranges::fill(folded, 0);
        if (std::abs(centre - nearest) < kOnSample && (same || step < 1 || nearest == 0 || nearest == last)) {
            folded[nearest - first] = 1;
        } else {
            const std::vector<double> weights = kernel_weights(interpolation, centre, width, from, span);
            for (int k = 0; k < span; ++k) {
                // Past an edge the ground is itself turned half round that edge, so slopes run on unbent.
                const int edge = std::clamp(from + k, 0, last);
                folded[edge - first] += 2 * weights[k];
                folded[std::clamp(2 * edge - from - k, first, first + taps.count - 1) - first] -= weights[k];
            }
        }
        taps.first.push_back(first);
        taps.nearest.push_back(nearest);
        for (const double weight : folded) taps.weights.push_back(static_cast<float>(weight));
    }
    return taps;
}

/// Calls `work(count)`, with a constant for the usual counts, so that its loops unroll.
template <class Work>
void with_count(int count, const Work& work) {
    if (count == 2) return work(std::integral_constant<int, 2>());
    if (count == 3) return work(std::integral_constant<int, 3>());
    if (count == 4) return work(std::integral_constant<int, 4>());
    return work(count);
}

/// It blends differences from the nearest sample, so level ground stays level to the bit.
void filter_heights(const Taps& taps, const float* in, float* out) {
    with_count(taps.count, [&](auto count) {
        const float* weights = taps.weights.data();
        for (std::size_t x = 0; x < taps.first.size(); ++x, weights += count) {
            const float* from = in + taps.first[x];
            const float base = in[taps.nearest[x]];
            float rise = 0;
            for (int k = 0; k < count; ++k) rise += weights[k] * (from[k] - base);
            out[x] = base + rise;
        }
    });
}

void filter_layer(const Taps& taps, const std::uint8_t* in, std::uint16_t* out) {
    const auto width = static_cast<int>(taps.first.size());
    with_count(taps.count, [&](auto count) {
        for (int block = 0; block < width; block += kBlock) {
            const int end = std::min(width, block + kBlock);
            const std::uint8_t* run = in + taps.first[block];
            if (std::memcmp(run, run + 1, taps.first[end - 1] - taps.first[block] + count - 1) == 0) {
                std::fill(out + block, out + end, static_cast<std::uint16_t>(*run * kFine));
                continue;
            }
            for (int x = block; x < end; ++x) {
                const std::uint8_t* from = in + taps.first[x];
                const float* weights = taps.of(x);
                float sum = 0;
                for (int k = 0; k < count; ++k) sum += weights[k] * static_cast<float>(from[k]);
                out[x] =
                    static_cast<std::uint16_t>(std::clamp(static_cast<int>(sum * kFine), 0, 255 * kFine));
            }
        }
    });
}

/// `allowed`, widened to hold all of `heights`.
Range<float> holding(Range<float> allowed, std::span<const float> heights) {
    int outside = 0;
    for (const float height : heights)
        outside += static_cast<int>(height < allowed.lo) + static_cast<int>(height > allowed.hi);
    if (outside == 0) return allowed;
    const auto [lowest, highest] = std::ranges::minmax(heights);
    return {std::min(allowed.lo, lowest), std::max(allowed.hi, highest)};
}

}  // namespace

struct GroundResampler::State {
    Frame from;
    ExportGrid to;
    int layers;
    Range<float> elevation_m;
    ExportSource::TakeBand take;

    Taps heights_across = make_taps(from.width, to.width, to.cell_x_m / from.cell_m, Interpolation::cubic);
    Taps heights_down = make_taps(from.height, to.height, to.cell_y_m / from.cell_m, Interpolation::cubic);
    Taps layers_across = make_taps(from.width, to.width, to.cell_x_m / from.cell_m, Interpolation::linear);
    Taps layers_down = make_taps(from.height, to.height, to.cell_y_m / from.cell_m, Interpolation::linear);
    std::size_t width = to.width;
    int chunk_rows = std::max(kLeastChunkRows, kChunkSamples / to.width);
    int ring_rows = std::min(from.height, chunk_rows + heights_down.count);

    Buffer<float> ring_heights{ring_rows * width};
    Buffer<std::uint16_t> ring_layers{ring_rows * width * layers};
    std::vector<Range<float>> ring_limits_m = std::vector<Range<float>>(ring_rows);
    Buffer<float> out_heights{chunk_rows * width};
    Buffer<std::uint8_t> out_layers{chunk_rows * width * layers};
    int next_row = 0;

    float* kept_heights(int row) { return &ring_heights[row % ring_rows * width]; }
    std::uint16_t* kept_layer(int row, int layer) {
        return &ring_layers[(row % ring_rows * layers + layer) * width];
    }
    std::uint8_t* out_layer(int layer) { return &out_layers[width * chunk_rows * layer]; }

    void keep_row(const GroundBand& band, int row) {
        const std::size_t first = static_cast<std::size_t>(row - band.first_row) * from.width;
        ring_limits_m[row % ring_rows] = holding(elevation_m, band.height_m.subspan(first, from.width));
        filter_heights(heights_across, &band.height_m[first], kept_heights(row));
        for (int layer = 0; layer < layers; ++layer)
            filter_layer(layers_across, &band.layers[layer][first], kept_layer(row, layer));
    }

    void blend_heights(int row, float* out) {
        const std::size_t count = width;
        const float* base = kept_heights(heights_down.nearest[row]);
        Range<float> limits_m = elevation_m;
        std::fill_n(out, count, 0.0F);
        for (int k = 0; k < heights_down.count; ++k) {
            const int input = heights_down.first[row] + k;
            const float* in = kept_heights(input);
            const float weight = heights_down.of(row)[k];
            for (std::size_t x = 0; x < count; ++x) out[x] += weight * (in[x] - base[x]);
            const Range<float>& own_m = ring_limits_m[input % ring_rows];
            limits_m = {std::min(limits_m.lo, own_m.lo), std::max(limits_m.hi, own_m.hi)};
        }
        for (std::size_t x = 0; x < count; ++x)
            out[x] = std::min(std::max(base[x] + out[x], limits_m.lo), limits_m.hi);
    }

    /// It rounds the running total and not each layer. So they sum to 255, and an absent layer stays absent.
    void blend_layers(int row, std::size_t at, std::vector<float>& totals,
                      std::vector<std::uint8_t>& givens) {
        const std::size_t count = width;
        totals.assign(count, 0.5F);
        givens.assign(count, 0);
        float* __restrict total = totals.data();
        std::uint8_t* __restrict given = givens.data();
        for (int layer = 0; layer + 1 < layers; ++layer) {
            for (int k = 0; k < layers_down.count; ++k) {
                const std::uint16_t* in = kept_layer(layers_down.first[row] + k, layer);
                const float weight = std::max(0.0F, layers_down.of(row)[k] / kFine);
                for (std::size_t x = 0; x < count; ++x) total[x] += weight * static_cast<float>(in[x]);
            }
            std::uint8_t* out = out_layer(layer) + at;
            for (std::size_t x = 0; x < count; ++x) {
                const auto so_far =
                    static_cast<std::uint8_t>(static_cast<int>(total[x] < 255 ? total[x] : 255));
                out[x] = static_cast<std::uint8_t>(so_far - given[x]);
                given[x] = so_far;
            }
        }
        std::uint8_t* out = out_layer(layers - 1) + at;
        for (std::size_t x = 0; x < count; ++x) out[x] = static_cast<std::uint8_t>(255 - given[x]);
    }

    /// Hands on every row that needs no input from `end_input` on.
    void hand_on(const Context& ctx, int end_input) {
        const auto ready = [&](int row) {
            return row < to.height && heights_down.first[row] + heights_down.count <= end_input;
        };
        while (ready(next_row)) {
            int rows = 1;
            while (rows < chunk_rows && ready(next_row + rows)) ++rows;
            const auto blend = [&](int first, int end) {
                std::vector<float> totals;
                std::vector<std::uint8_t> givens;
                for (int y = first; y < end; ++y) {
                    blend_heights(next_row + y, &out_heights[y * width]);
                    if (layers > 0) blend_layers(next_row + y, y * width, totals, givens);
                }
            };
            parallel_bands(ctx, rows, blend, kRowsToTask);
            GroundBand band{next_row, rows, {out_heights.data(), rows * width}};
            for (int layer = 0; layer < layers; ++layer)
                band.layers.emplace_back(out_layer(layer), rows * width);
            take(band);
            next_row += rows;
        }
    }
};

GroundResampler::GroundResampler(const Frame& from, const ExportGrid& to, int layers,
                                 const Range<double>& elevation_m, ExportSource::TakeBand take)
    : state_(new State{from,
                       to,
                       layers,
                       {static_cast<float>(elevation_m.lo), static_cast<float>(elevation_m.hi)},
                       std::move(take)}) {}

GroundResampler::~GroundResampler() = default;

void GroundResampler::add(const Context& ctx, const GroundBand& band) {
    State& state = *state_;
    const int end_row = band.first_row + band.rows;
    for (int row = band.first_row; row < end_row; row += state.chunk_rows) {
        const int rows = std::min(state.chunk_rows, end_row - row);
        const auto keep = [&](int first, int end) {
            for (int y = first; y < end; ++y) state.keep_row(band, row + y);
        };
        parallel_bands(ctx, rows, keep, kRowsToTask);
        state.hand_on(ctx, row + rows);
    }
}

}  // namespace thalweg
