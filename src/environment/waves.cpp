#include "environment/waves.hpp"

#include "core/next_id.hpp"
#include "environment/floating.hpp"

namespace thalweg::environment {
namespace {

constexpr int kMostSteps = 15;
/// A body with a longer radius than this in a cascade presses only on the coarser ones.
constexpr double kLargestTexels = 32;

bool possible(const WaveSettings& settings) {
    return settings.side >= 64 && settings.side <= kMostWaveSide && settings.side % 16 == 0 &&
           settings.texel_m >= 0.04 && settings.texel_m <= 2;
}

void check(const Body& body) {
    if (possible(body)) return;
    throw InputError(
        "a body needs a finite place, heading and tilt, radii from 0.005 to 200 m, a speed of up to 1000 "
        "m/s, a drive of up "
        "to 100 m/s, and a density of 0 or from 10 to 25 000.");
}

struct Afloat {
    std::uint32_t id = 0;
    Body body;
    Buoyancy buoyancy;

    void keep(Keeper& keeper) { keeper(id, body, buoyancy); }
};

}  // namespace

struct Waves::State {
    State(const WaveSettings& its_settings, Simd its_simd)
        : settings(its_settings),
          simd(its_simd),
          cascades{{{settings.side, settings.texel_m, simd},
                    {settings.side, 4 * settings.texel_m, simd},
                    {settings.side, 16 * settings.texel_m, simd}}} {}

    WaveSettings settings;
    Simd simd;
    std::array<Cascade, kCascades> cascades;
    /// By id.
    std::vector<Afloat> bodies;
    std::uint32_t last_id = 0;
    std::uint64_t steps = 0;
    /// From -1/2 to 1/2 of a step.
    double owed_s = 0;

    Afloat* find(std::uint32_t id) {
        const auto found = std::ranges::lower_bound(bodies, id, {}, &Afloat::id);
        return found != bodies.end() && found->id == id ? &*found : nullptr;
    }

    /// The finest cascade that reaches a place says whether it is dry.
    std::optional<float> sum_at(Vec2 place, bool foam) const {
        float sum = 0;
        bool reached = false;
        for (const Cascade& cascade : cascades) {
            const std::optional<Cascade::Sample> found = cascade.sample(place, foam);
            if (!found) continue;
            if (!reached && found->dry) return 0.0F;
            reached = true;
            sum += found->value;
        }
        return reached ? std::optional(sum) : std::nullopt;
    }

    Immersion immersion(const Body& body, const WaterSource& water) const {
        return immerse(body, water, [&](Vec2 place) { return sum_at(place, false).value_or(0); });
    }

    void press(const Body& body, const WaterSource& water) {
        const std::optional<WaterPoint> found = water.water_at(body.position.flat());
        if (!found || !cascades.back().sample(body.position.flat())) return;
        int finest = 0;
        while (finest + 1 < kCascades &&
               std::max(body.radii_m.x, body.radii_m.y) > kLargestTexels * cascades[finest].texel_m())
            ++finest;
        Patch patch = pressure_of(body, *found, cascades[finest].texel_m());
        if (patch.head_m.empty()) return;
        // A splash that is smaller than a coarser texel would make square rings there.
        if (std::abs(body.velocity_m_s.z) > 1 &&
            std::max(body.radii_m.x, body.radii_m.y) < 4 * settings.texel_m &&
            cascades[0].sample(body.position.flat())) {
            cascades[0].press(patch);
            return;
        }
        for (int k = finest; k < kCascades; ++k) {
            Patch coarse = k + 1 < kCascades ? split_coarse(patch) : Patch{};
            cascades[k].press(patch);
            patch = std::move(coarse);
        }
    }

    /// The offsets, here and in `step`, keep the cascades' occasional work out of the same step.
    void follow(const WaterSource& water, Vec2 focus) {
        for (int k = 0; k < kCascades; ++k) cascades[k].follow(water, focus, steps + k);
    }

    void step(const WaterSource& water, Vec2 focus) {
        follow(water, focus);
        for (const Afloat& afloat : bodies) press(afloat.body, water);
        // With the pressure added, a body feels the waves and not its own hollow.
        for (auto& [id, body, buoyancy] : bodies) {
            const Immersion found = immersion(body, water);
            buoyancy = buoyancy_of(body, found);
            Body next = body;
            if (body.density_kg_m3 > 0) {
                float_on(next, found, water);
            } else {
                next.position = body.position + body.velocity_m_s * kStepS;
            }
            if (possible(next)) body = next;
        }
        for (int k = 0; k < kCascades; ++k) cascades[k].step(steps + k);
        ++steps;
    }

    void keep(Keeper& keeper) {
        keeper(cascades, bodies, last_id, steps, owed_s);
        keeper.require(std::abs(owed_s) <= kStepS);
        std::uint32_t before = 0;
        for (const Afloat& afloat : bodies) {
            keeper.require(possible(afloat.body) && afloat.id > before && afloat.id <= last_id);
            before = afloat.id;
        }
    }
};

Waves::Waves(const WaveSettings& settings, Simd simd) {
    if (!possible(settings))
        throw InputError(
            "waves need a side from 64 to 1024 that is a multiple of 16, and a texel from 0.04 to 2 m.");
    state_ = std::make_unique<State>(settings, simd);
}

Waves::Waves(Waves&&) noexcept = default;
Waves& Waves::operator=(Waves&&) noexcept = default;
Waves::~Waves() = default;

const WaveSettings& Waves::settings() const {
    return state_->settings;
}

void Waves::advance(const WaterSource& water, Vec2 focus, double seconds) {
    if (!(seconds >= 0 && std::isfinite(seconds)))
        throw InputError("a step of the waves must be a finite time of 0 or more.");
    if (!(focus.length() < 1e9))
        throw InputError("the focus must be a finite place, within a million kilometres.");
    if (seconds == 0) state_->follow(water, focus);
    // To the nearest step, so that frames of nearly 1/60 s take one each, and not none and two by turns.
    state_->owed_s += std::min(seconds, kMostSteps * kStepS);
    for (; state_->owed_s > kStepS / 2; state_->owed_s -= kStepS) state_->step(water, focus);
}

std::uint32_t Waves::add_body(const Body& body) {
    check(body);
    state_->bodies.push_back({next_id(state_->last_id), body});
    return state_->last_id;
}

bool Waves::set_body(std::uint32_t id, const Body& body) {
    check(body);
    Afloat* found = state_->find(id);
    if (found != nullptr) found->body = body;
    return found != nullptr;
}

bool Waves::remove_body(std::uint32_t id) {
    return std::erase_if(state_->bodies, [&](const Afloat& afloat) { return afloat.id == id; }) > 0;
}

std::optional<Body> Waves::body(std::uint32_t id) const {
    const Afloat* found = state_->find(id);
    return found != nullptr ? std::optional(found->body) : std::nullopt;
}

std::vector<std::uint32_t> Waves::body_ids() const {
    std::vector<std::uint32_t> ids(state_->bodies.size());
    std::ranges::transform(state_->bodies, ids.begin(), [](const Afloat& each) { return each.id; });
    return ids;
}

std::optional<Buoyancy> Waves::buoyancy(std::uint32_t id) const {
    const Afloat* found = state_->find(id);
    return found != nullptr ? std::optional(found->buoyancy) : std::nullopt;
}

Buoyancy Waves::buoyancy(const WaterSource& water, const Body& body) const {
    check(body);
    return buoyancy_of(body, state_->immersion(body, water));
}

std::optional<float> Waves::height_m(Vec2 place) const {
    return state_->sum_at(place, false);
}

std::optional<float> Waves::foam(Vec2 place) const {
    const std::optional<float> sum = state_->sum_at(place, true);
    return sum ? std::min(*sum, 1.0F) : sum;
}

CascadeView Waves::cascade(int index) const {
    if (index < 0 || index >= kCascades)
        throw InputError("the cascades of the waves are numbered 0, 1 and 2.");
    return state_->cascades[index].view();
}

void Waves::keep(Keeper& keeper) {
    WaveSettings settings = state_->settings;
    keeper(settings.side, settings.texel_m);
    keeper.require(possible(settings));
    if (!keeper.restoring()) {
        state_->keep(keeper);
        return;
    }
    auto restored = std::make_unique<State>(settings, state_->simd);
    restored->keep(keeper);
    state_ = std::move(restored);
}

}  // namespace thalweg::environment
