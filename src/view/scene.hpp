// The living world that the page draws, and what the page may do to it.
#pragma once

#include <memory>

#include "environment/environment.hpp"
#include "view/reply.hpp"

namespace thalweg::view {

class LiveScene;

/// One thread at a time may use it.
class Scene {
public:
    static constexpr double kStepS = 1.0 / 60;

    /// Sets up what an address names, on a world with these settings. Equal addresses give equal scenes.
    Scene(environment::Settings settings, const Footing& footing, const Query& address);

    /// Changes whichever of the hour, date, time scale, climate, preset and `running` the query has.
    void set(const Query& query);
    void step();

    environment::Environment& environment() { return *environment_; }
    const environment::Environment& environment() const { return *environment_; }
    /// Any thread may use it, even after the scene has gone.
    const std::shared_ptr<LiveScene>& live() const { return live_; }
    bool running() const { return running_; }
    /// How far the wind has blown in the real time that has passed.
    Vec2 wind_drift_m() const { return wind_drift_m_; }
    /// A preset's name, or "own" for the world's.
    const std::string& climate() const { return climate_; }

private:
    void soak(const Query& address, sky::GameTime until);

    sky::Climate own_climate_;
    std::string climate_ = "own";
    bool running_ = false;
    Vec2 wind_drift_m_;
    std::unique_ptr<environment::Environment> environment_;
    std::shared_ptr<LiveScene> live_;
};

/// The `x` and `y` of a query, and its `z` too.
Vec2 place_of(const Query& query);
Point3 point_of(const Query& query);
/// As the address has it: "PartlyCloudy".
std::string preset_title(sky::Preset preset);

}  // namespace thalweg::view
