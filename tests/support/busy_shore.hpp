// Every system of the environment at work, through the C API: in rain and at time scale 60, a walker follows
// a shore, with a hull alongside and the focus between them. It uses no function that differs between
// machines.
#pragma once

#include <thalweg/environment.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>

namespace thalweg::test {

using Env = std::unique_ptr<thalweg_env, decltype(&thalweg_env_destroy)>;

/// Calls a function of the C API, and throws its message if it fails.
template <class Function, class... Arguments>
void must(Function function, Arguments... arguments) {
    thalweg_error error;
    if (function(arguments..., &error) != THALWEG_OK) throw std::runtime_error(error.message);
}

inline Env make_env(const thalweg_world* world, const thalweg_env_desc& desc = THALWEG_ENV_DESC_INIT) {
    thalweg_env* made = nullptr;
    must(thalweg_env_create, world, &desc, &made);
    return {made, thalweg_env_destroy};
}

inline std::uint64_t hash_of(const Env& env) {
    std::uint64_t hash = 0;
    must(thalweg_env_hash, env.get(), &hash);
    return hash;
}

class BusyShore {
public:
    static constexpr double kStepS = 1.0 / 60;
    using Place = std::array<double, 2>;

    /// It starts where a line from the world's north-west corner to its highest ground first meets land.
    explicit BusyShore(const thalweg_world* world, double speed_m_s = 2)
        : world_(world), speed_m_s_(speed_m_s) {
        must(thalweg_world_facts, world, &facts_);
        level_m_ = facts_.sea_level_m;
        Place peak{};
        for (int k = 0; k < 32 * 32; ++k) {
            const int row = k / 32;
            const Place at{facts_.width_m * (k % 32) / 32, facts_.height_m * row / 32};
            if (above_water_m(at) > above_water_m(peak)) peak = at;
        }
        for (int k = 0; k < 8192 && above_water_m(walker_) < kShoreM; ++k)
            walker_ = {peak[0] * k / 8192, peak[1] * k / 8192};
        steer(1);
    }

    /// It starts on the shore to the east of `afloat`, which may lie in a lake.
    BusyShore(const thalweg_world* world, double speed_m_s, Place afloat)
        : world_(world), speed_m_s_(speed_m_s), walker_(afloat) {
        must(thalweg_world_facts, world, &facts_);
        float level_m = 0;
        must(thalweg_world_water, world, afloat[0], afloat[1], &level_m);
        level_m_ = level_m;
        while (walker_[0] < facts_.width_m && above_water_m(walker_) < kShoreM) ++walker_[0];
        steer(1);
    }

    /// An hour of rain has fallen on it.
    Env start(thalweg_env_desc desc = THALWEG_ENV_DESC_INIT) {
        desc.time_scale = 60;
        Env env = make_env(world_, desc);
        must(thalweg_env_force, env.get(), THALWEG_WEATHER_RAIN, 0);
        must(thalweg_env_set_focus, env.get(), focus().data());
        must(thalweg_env_update, env.get(), 0);
        must(thalweg_env_fast_forward, env.get(), 1);
        const thalweg_body body = hull();
        must(thalweg_env_add_body, env.get(), &body, &hull_);
        return env;
    }

    /// The host's own work, between updates.
    void move() {
        steer(0.02);
        const double inland = std::clamp(kShoreM - above_water_m(walker_), -0.5, 0.5);
        velocity_ = {speed_m_s_ * (uphill_[1] + inland * uphill_[0]),
                     speed_m_s_ * (inland * uphill_[1] - uphill_[0])};
        walker_ = {walker_[0] + velocity_[0] * kStepS, walker_[1] + velocity_[1] * kStepS};
        foot_m_ = level_m_ + above_water_m(walker_);
        ++steps_;
    }

    void update(const Env& env) const {
        const thalweg_body body = hull();
        must(thalweg_env_set_body, env.get(), hull_, &body);
        constexpr int kStrideSteps = 20;
        if (steps_ % kStrideSteps == 0) {
            const thalweg_imprint foot{
                sizeof(foot), 0, {walker_[0], walker_[1], foot_m_}, 0, 0.27, 0.1, 785, 0, 0};
            must(thalweg_env_press, env.get(), &foot, nullptr);
            must(thalweg_env_lift, env.get(), 0U);
        }
        must(thalweg_env_set_focus, env.get(), focus().data());
        must(thalweg_env_update, env.get(), kStepS);
    }

    void run(const Env& env, int steps) {
        for (int step = 0; step < steps; ++step) {
            move();
            update(env);
        }
    }

    std::array<double, 3> focus() const {
        return {walker_[0] - 5 * uphill_[0], walker_[1] - 5 * uphill_[1], level_m_ + 2};
    }

private:
    static constexpr double kShoreM = 0.3;

    double above_water_m(Place at) const {
        float height_m = 0;
        must(thalweg_world_height, world_, std::clamp(at[0], 0.0, facts_.width_m),
             std::clamp(at[1], 0.0, facts_.height_m), &height_m);
        return height_m - level_m_;
    }

    void steer(double share) {
        const auto [x, y] = walker_;
        const auto unit = [](Place way) {
            const double length = std::sqrt(way[0] * way[0] + way[1] * way[1]) + 1e-9;
            return Place{way[0] / length, way[1] / length};
        };
        const Place rise = unit({above_water_m({x + 12, y}) - above_water_m({x - 12, y}),
                                 above_water_m({x, y + 12}) - above_water_m({x, y - 12})});
        uphill_ =
            unit({uphill_[0] + share * (rise[0] - uphill_[0]), uphill_[1] + share * (rise[1] - uphill_[1])});
    }

    thalweg_body hull() const {
        return {sizeof(thalweg_body),
                0,
                {walker_[0] - 12 * uphill_[0], walker_[1] - 12 * uphill_[1], level_m_ + 0.1},
                {velocity_[0], velocity_[1], 0},
                {1, 0.6, 0.3},
                0,
                {0, 0},
                0,
                {0, 0}};
    }

    const thalweg_world* world_;
    thalweg_facts facts_ = THALWEG_FACTS_INIT;
    double speed_m_s_;
    Place walker_{};
    Place uphill_{};
    Place velocity_{};
    double level_m_ = 0;
    double foot_m_ = 0;
    std::uint32_t hull_ = 0;
    int steps_ = 0;
};

}  // namespace thalweg::test
