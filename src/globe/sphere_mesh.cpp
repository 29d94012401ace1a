#include "globe/sphere_mesh.hpp"

#include "core/parallel.hpp"

namespace thalweg {
namespace {

using Ring = SphereMesh::Ring;
using Curve = SphereMesh::Curve;

constexpr int kWholeRegion = 1 << 16;

/// The angle of (x, y) in half turns, -1 to 1, to 4e-6 (Abramowitz & Stegun 4.4.47).
float half_turns(float y, float x) {
    const float t = std::min(std::abs(x), std::abs(y)) / std::max({std::abs(x), std::abs(y), 1e-30F});
    const float s = t * t;
    float angle =
        t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
    angle *= std::numbers::inv_pi_v<float>;
    angle = std::abs(y) > std::abs(x) ? 0.5F - angle : angle;
    return std::copysign(x < 0 ? 1.0F - angle : angle, y);
}

/// The colatitude, in half turns, north of which `share` of the sphere lies.
double colatitude_of_share(double share) {
    return 2.0 / math::kPi * math::atan2(std::sqrt(share), std::sqrt(1.0 - share));
}

/// How far round `ring` a longitude lies, in regions from the first one's western edge, plus a whole turn.
float position_on(const Ring& ring, float east) {
    return (east + 1.0F) * static_cast<float>(ring.count) - static_cast<float>(ring.shift) / kWholeRegion;
}

int wrapped(const Ring& ring, int step) {
    while (step >= ring.count) step -= ring.count;
    return ring.first + std::max(step, 0);
}

std::array<float, 4> cubic_weights(float t, Curve curve) {
    const float u = 1.0F - t;
    if (curve == Curve::smooth) {
        constexpr float kSixth = 1.0F / 6;
        return {kSixth * u * u * u, 4 * kSixth + t * t * (0.5F * t - 1), 4 * kSixth + u * u * (0.5F * u - 1),
                kSixth * t * t * t};
    }
    return {-0.5F * t * u * u, 1 + t * t * (1.5F * t - 2.5F), 1 + u * u * (1.5F * u - 2.5F),
            -0.5F * t * t * u};
}

}  // namespace

SphereMesh::Place SphereMesh::Place::of(Vec3 direction) {
    return {half_turns(math::hypot(direction.x, direction.y), direction.z),
            0.5F + 0.5F * half_turns(direction.y, direction.x)};
}

SphereMesh::SphereMesh(const Context& ctx, int regions) : centres_(regions), ring_of_(regions) {
    const double cap = colatitude_of_share(1.0 / regions);
    const int collars = static_cast<int>(std::round((1.0 - 2.0 * cap) * math::kPi / spacing()));
    rings_.push_back({0, 1, 0, 0.0F, 1.0F, 0.0F, static_cast<float>(cap)});
    for (int first = 1, k = 1; k <= collars; ++k) {
        const double edge = math::kPi * (cap + (1.0 - 2.0 * cap) * k / collars);
        const int end = static_cast<int>(std::round(regions * 0.5 * (1.0 - math::cos(edge))));
        const double south = colatitude_of_share(static_cast<double>(end) / regions);
        const double middle = 0.5 * (rings_.back().south + south);
        // Steps of the golden ratio keep the regions of nearby rings out of line.
        rings_.push_back({first, end - first, (k * 40503) % kWholeRegion, static_cast<float>(middle),
                          static_cast<float>(math::cos(math::kPi * middle)),
                          static_cast<float>(math::sin(math::kPi * middle)), static_cast<float>(south)});
        first = end;
    }
    rings_.push_back({regions - 1, 1, 0, 1.0F, -1.0F, 0.0F, 1.0F});

    parallel_rows(ctx, static_cast<int>(rings_.size()), [&](int k) {
        const Ring& ring = rings_[k];
        const double step = 2.0 * math::kPi / ring.count;
        const double start = step * (0.5 + static_cast<double>(ring.shift) / kWholeRegion) - math::kPi;
        const double step_cos = math::cos(step);
        const double step_sin = math::sin(step);
        double x = ring.radius * math::cos(start);
        double y = ring.radius * math::sin(start);
        for (int i = ring.first; i < ring.first + ring.count; ++i) {
            centres_[i] = {static_cast<float>(x), static_cast<float>(y), ring.z};
            ring_of_[i] = static_cast<std::uint16_t>(k);
            const double next_x = x * step_cos - y * step_sin;
            y = x * step_sin + y * step_cos;
            x = next_x;
        }
    });
}

SphereMesh::Place SphereMesh::place(int region) const {
    const Ring& ring = rings_[ring_of_[region]];
    const float steps =
        static_cast<float>(region - ring.first) + static_cast<float>(ring.shift) / kWholeRegion;
    const float east = (steps + 0.5F) / static_cast<float>(ring.count);
    return {ring.colatitude, east < 1.0F ? east : east - 1.0F};
}

SphereMesh::Neighbours SphereMesh::neighbours(int region) const {
    const int k = ring_of_[region];
    const Ring& own = rings_[k];
    Neighbours found;
    const auto add = [&](int other) { found.regions[found.count++] = other; };
    if (own.count == 1) {
        const Ring& next = rings_[k == 0 ? 1 : k - 1];
        for (int i = 0; i < next.count; ++i) add(next.first + i);
        return found;
    }
    const int step = region - own.first;
    add(wrapped(own, step + 1));
    add(wrapped(own, step + own.count - 1));
    for (const Ring* other : {&rings_[k - 1], &rings_[k + 1]}) {
        if (other->count == 1) {
            add(other->first);
            continue;
        }
        // Those whose longitudes overlap. In integers, so that two regions agree on whether they touch.
        const std::int64_t unit = std::int64_t{kWholeRegion} * own.count;
        const std::int64_t west = (std::int64_t{step + own.count} * kWholeRegion + own.shift) * other->count -
                                  std::int64_t{other->shift} * own.count;
        const std::int64_t east = west + std::int64_t{kWholeRegion} * other->count;
        for (std::int64_t i = west / unit; i * unit < east; ++i) add(wrapped(*other, static_cast<int>(i)));
    }
    return found;
}

std::vector<int> SphereMesh::within(Vec3 direction, double radians) const {
    const Place middle = Place::of(direction);
    const auto reach = static_cast<float>(radians / math::kPi);
    const auto chord = static_cast<float>(2.0 * math::sin(0.5 * std::min(radians, math::kPi)));
    std::vector<int> found;
    for (std::size_t k = ring_above(std::max(0.0F, middle.colatitude - reach));
         k < rings_.size() && rings_[k].colatitude <= middle.colatitude + reach; ++k) {
        const Ring& ring = rings_[k];
        const auto take = [&](int step) {
            const int region = wrapped(ring, step);
            const Vec3 apart = centres_[region] - direction;
            if (apart.dot(apart) > chord * chord) return false;
            found.push_back(region);
            return true;
        };
        const int nearest = static_cast<int>(position_on(ring, middle.east)) + ring.count;
        int east = 0;
        while (east < ring.count && take(nearest + east)) ++east;
        for (int west = 1; east + west <= ring.count && take(nearest - west);) ++west;
    }
    return found;
}

/// The last ring whose centres are not south of `colatitude`, and never the southern cap.
int SphereMesh::ring_above(float colatitude) const {
    const int last = static_cast<int>(rings_.size()) - 2;
    int k = std::clamp(static_cast<int>(colatitude * static_cast<float>(last + 1)), 0, last);
    while (k > 0 && rings_[k].colatitude > colatitude) --k;
    while (k < last && rings_[k + 1].colatitude <= colatitude) ++k;
    return k;
}

int SphereMesh::region_at(Place place) const {
    const int k = ring_above(place.colatitude);
    const Ring& ring = rings_[place.colatitude < rings_[k].south ? k : k + 1];
    return wrapped(ring, static_cast<int>(position_on(ring, place.east)));
}

SphereMesh::Stencil SphereMesh::stencil(Place place, Curve curve) const {
    const int k = ring_above(place.colatitude);
    const int last = static_cast<int>(rings_.size()) - 1;
    const float north = rings_[k].colatitude;
    const auto down = cubic_weights((place.colatitude - north) / (rings_[k + 1].colatitude - north), curve);
    Stencil stencil;
    for (int row = 0; row < 4; ++row) {
        // Beyond a pole lies the first ring again, half a turn round.
        const int wanted = k - 1 + row;
        const bool beyond = wanted < 0 || wanted > last;
        const Ring& ring = rings_[wanted < 0 ? 1 : wanted > last ? last - 1 : wanted];
        const float position = position_on(ring, beyond ? place.east + 0.5F : place.east) - 0.5F;
        const int west = static_cast<int>(position);
        const auto along = cubic_weights(std::max(0.0F, position - static_cast<float>(west)), curve);
        int region = wrapped(ring, west - 1);
        for (int column = 0; column < 4; ++column) {
            stencil.regions[4 * row + column] = region;
            stencil.weights[4 * row + column] = down[row] * along[column];
            region = region + 1 == ring.first + ring.count ? ring.first : region + 1;
        }
    }
    return stencil;
}

float SphereMesh::sample(std::span<const float> field, Vec3 direction) const {
    const Stencil taps = stencil(Place::of(direction));
    float sum = 0;
    for (int i = 0; i < 16; ++i) sum += taps.weights[i] * field[taps.regions[i]];
    return sum;
}

float SphereMesh::sample_linear(std::span<const float> field, Place place) const {
    const auto along = [&](const Ring& ring) {
        const float position = position_on(ring, place.east) - 0.5F;
        const int west = static_cast<int>(position);
        return math::lerp(field[wrapped(ring, west)], field[wrapped(ring, west + 1)],
                          position - static_cast<float>(west));
    };
    const Ring* north = &rings_[ring_above(place.colatitude)];
    return math::lerp(along(north[0]), along(north[1]),
                      (place.colatitude - north[0].colatitude) / (north[1].colatitude - north[0].colatitude));
}

namespace {

float middle_of(int pixel, int pixels) {
    return (static_cast<float>(pixel) + 0.5F) / static_cast<float>(pixels);
}

/// The cubic, held within the values of the inner regions so that a cliff does not ring.
float bounded_cubic(const SphereMesh& mesh, std::span<const float> field, SphereMesh::Place place) {
    const SphereMesh::Stencil taps = mesh.stencil(place);
    float sum = 0;
    for (int i = 0; i < 16; ++i) sum += taps.weights[i] * field[taps.regions[i]];
    const auto [least, most] = std::minmax(
        {field[taps.regions[5]], field[taps.regions[6]], field[taps.regions[9]], field[taps.regions[10]]});
    return std::clamp(sum, least, most);
}

}  // namespace

Grid<float> rasterise(const Context& ctx, const SphereMesh& mesh, std::span<const float> field, int width,
                      int height) {
    const int samples = std::max(1, static_cast<int>(std::round(math::kPi / height / mesh.spacing())));
    Grid<float> map(width, height);
    parallel_rows(ctx, height, [&](int y) {
        for (int x = 0; x < width; ++x) {
            if (samples == 1) {
                map(x, y) = bounded_cubic(mesh, field, {middle_of(y, height), middle_of(x, width)});
                continue;
            }
            float sum = 0;
            for (int down = y * samples; down < (y + 1) * samples; ++down) {
                for (int east = x * samples; east < (x + 1) * samples; ++east) {
                    sum += mesh.sample_linear(
                        field, {middle_of(down, height * samples), middle_of(east, width * samples)});
                }
            }
            map(x, y) = sum / static_cast<float>(samples * samples);
        }
    });
    return map;
}

Grid<std::uint8_t> rasterise_classes(const Context& ctx, const SphereMesh& mesh,
                                     std::span<const std::uint8_t> field, int width, int height) {
    Grid<std::uint8_t> map(width, height);
    parallel_rows(ctx, height, [&](int y) {
        std::array<float, 256> votes{};
        for (int x = 0; x < width; ++x) {
            const SphereMesh::Stencil taps = mesh.stencil({middle_of(y, height), middle_of(x, width)});
            for (int i = 0; i < 16; ++i) votes[field[taps.regions[i]]] += taps.weights[i];
            std::uint8_t winner = field[taps.regions[5]];
            for (const int region : taps.regions) {
                if (votes[field[region]] > votes[winner]) winner = field[region];
            }
            for (const int region : taps.regions) votes[field[region]] = 0;
            map(x, y) = winner;
        }
    });
    return map;
}

}  // namespace thalweg
