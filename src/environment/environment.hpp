// The sky and all that it does to the ground, stepped together. See docs/environment.md.
#pragma once

#include "environment/ground_maps.hpp"
#include "environment/trails.hpp"
#include "environment/waves.hpp"
#include "scatter/paths.hpp"
#include "scatter/plants.hpp"
#include "scatter/rocks.hpp"
#include "sky/sky.hpp"

namespace thalweg::environment {

/// A system without settings is off, and takes no time and no memory. Paths and blockers cost nothing until
/// there are some.
struct Settings {
    sky::SkySettings sky;
    bool pack = true;
    std::optional<TrailSettings> trails = TrailSettings{};
    /// These four are off where there is no terrain.
    std::optional<GroundSettings> ground = GroundSettings{};
    std::optional<WaveSettings> waves = WaveSettings{};
    bool rocks = true;
    bool plants = true;

    /// The world's own, which come before any that the host adds.
    std::vector<scatter::Path> paths;
    scatter::WarmthAt warmth;
    /// Where trails are pressed, if not into the terrain. It must outlast the environment.
    const Footing* trail_footing = nullptr;
};

/// Metres throughout. A call that is given a bad value throws InputError and changes nothing. Queries may run
/// on many threads at once, between calls that change it.
class Environment final : private TrailGround, private sky::Solids {
public:
    /// `footing` may be null, and must outlast it.
    Environment(Settings settings, const Footing* footing);
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    ~Environment() override = default;

    /// The first update only latches the clock, and fills the windows round the focus.
    void update(double real_s);
    /// Passes game time alone.
    void fast_forward(double game_hours);
    /// As `Sky::set_time`: a jump passes no weather, and leaves the ground as it is.
    void set_time(sky::GameTime time);
    /// The windows follow at the next update.
    void set_focus(Point3 focus) { sky_.set_focus(focus); }
    /// Lays this on the maps too.
    void set_pack(double depth_m, double water_mm, double wetness);
    /// Whether it touched the ground. Never, with trails off.
    bool press(const Imprint& imprint);

    /// Let time pass only through the calls above.
    sky::Sky& sky() { return sky_; }
    const sky::Sky& sky() const { return sky_; }
    Shelter& shelter() { return shelter_; }
    const Shelter& shelter() const { return shelter_; }
    scatter::Paths& paths() { return paths_; }
    const scatter::Paths& paths() const { return paths_; }
    /// Each of these is null while its system is off.
    const Footing* footing() const { return footing_; }
    const PointPack* pack() const { return pointer(pack_); }
    GroundMaps* ground() { return pointer(ground_); }
    const GroundMaps* ground() const { return pointer(ground_); }
    Trails* trails() { return pointer(trails_); }
    const Trails* trails() const { return pointer(trails_); }
    Waves* waves() { return pointer(waves_); }
    const Waves* waves() const { return pointer(waves_); }
    const scatter::Rocks* rocks() const { return pointer(rocks_); }
    const scatter::Plants* plants() const { return pointer(plants_); }
    /// The maps, or without them the terrain's own water.
    const WaterSource* water() const;

    /// The share of what falls that reaches a point.
    float exposure_at(Point3 point) const;
    /// On the maps, or else the point pack's. This is what lies on volumes and fills trails.
    float snow_m(Vec2 place) const override;
    /// Today's, for a plant that stands there. Nothing with plants off.
    std::optional<scatter::Leaf> leaf_at(scatter::PlantKind kind, Point3 place) const;

    /// Saves. To restore, call `restored`.
    void keep(Keeper& keeper);
    /// A new environment with this one's systems and the saved state. Maps that the save lacks are filled
    /// from its point pack. Throws SaveError.
    std::unique_ptr<Environment> restored(Keeper& saved) const;

private:
    template <class Optional>
    static auto pointer(Optional& system) -> decltype(&*system) {
        return system ? &*system : nullptr;
    }

    Underfoot underfoot(Vec2 place) const override;
    Blown blown(Vec2 place) const override;
    bool inside(Point3 point) const override;
    double roughness_m(Vec2 place) const override;
    float wetness_at(Vec2 place) const;

    void follow_focus();
    /// Has the ground take the weather of each piece of time that `pass` gives it.
    template <class Pass>
    void weather(const Pass& pass);

    Settings settings_;
    const Footing* footing_;
    Shelter shelter_;
    scatter::Paths paths_;
    std::optional<PointPack> pack_;
    std::optional<GroundMaps> ground_;
    std::optional<StoredWater> stored_water_;
    std::optional<Trails> trails_;
    std::optional<Waves> waves_;
    std::optional<scatter::Rocks> rocks_;
    std::optional<scatter::Plants> plants_;
    /// Last, since its wind asks the others what stands on the ground.
    sky::Sky sky_;
};

}  // namespace thalweg::environment
