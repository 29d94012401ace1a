#include "environment/environment.hpp"

#include <cmath>

namespace thalweg::environment {
namespace {

/// Snow hides grass from the wind, and is there to drift, from this depth.
constexpr float kDriftingSnowM = 0.05F;
/// The wind at 10 m that lifts dry snow (Li & Pomeroy 1997).
constexpr double kDriftThresholdMS = 7.7;

VoxelColumn nearest_column(const Footing& footing, Vec2 place) {
    return footing.column(static_cast<int>(std::floor(place.x + 0.5)),
                          static_cast<int>(std::floor(place.y + 0.5)));
}

template <class System>
bool keep_part(Keeper& keeper, std::string_view name, std::optional<System>& system) {
    if (!system && !keeper.restoring()) return false;
    return keeper.part(name, [&] {
        if (system) system->keep(keeper);
    });
}

}  // namespace

Environment::Environment(Settings settings, const Footing* footing)
    : settings_(std::move(settings)),
      footing_(footing),
      paths_(footing != nullptr ? footing->settings().base.period_m() : 0),
      sky_(settings_.sky, footing, this) {
    for (const scatter::Path& path : settings_.paths) paths_.add(path);
    if (settings_.pack) pack_.emplace();
    if (settings_.trails) trails_.emplace(*settings_.trails);
    if (footing == nullptr) return;
    stored_water_.emplace(*footing);
    if (settings_.ground) ground_.emplace(*footing, *settings_.ground, settings_.sky.simd);
    if (settings_.waves) waves_.emplace(*settings_.waves, settings_.sky.simd);
    if (settings_.rocks) rocks_.emplace(*footing, &paths_);
    if (settings_.plants) plants_.emplace(*footing, &paths_, settings_.warmth);
}

void Environment::follow_focus() {
    if (ground_) ground_->follow(sky_.focus().flat(), &shelter_);
    if (trails_) trails_->follow(sky_.focus().flat());
}

// The windows move with the first piece, since only then has the sky accepted the step.
template <class Pass>
void Environment::weather(const Pass& pass) {
    bool followed = false;
    pass([this, &followed](const sky::Piece& piece) {
        if (!std::exchange(followed, true)) follow_focus();
        const double seconds = piece.hours * 3600;
        if (pack_) pack_->advance(piece.mean, seconds);
        if (ground_) ground_->advance(piece.mean, seconds, &shelter_);
        if (trails_) trails_->advance(seconds, *this);
    });
    if (!followed) follow_focus();
}

void Environment::update(double real_s) {
    const double before_s = sky_.real_s();
    weather([&](const sky::OnPiece& on_piece) { sky_.update(real_s, on_piece); });
    if (waves_) waves_->advance(*water(), sky_.focus().flat(), sky_.real_s() > before_s ? real_s : 0);
}

void Environment::fast_forward(double game_hours) {
    weather([&](const sky::OnPiece& on_piece) { sky_.fast_forward(game_hours, on_piece); });
}

void Environment::set_time(sky::GameTime time) {
    weather([&](const sky::OnPiece& on_piece) { sky_.set_time(time, on_piece); });
}

void Environment::set_pack(double depth_m, double water_mm, double wetness) {
    PointPack pack = pack_.value_or(PointPack{});
    pack.set(depth_m, water_mm, wetness);
    if (pack_) pack_ = pack;
    if (ground_) ground_->refill(pack, &shelter_);
}

bool Environment::press(const Imprint& imprint) {
    return trails_ && trails_->press(imprint, *this);
}

const WaterSource* Environment::water() const {
    if (ground_) return &*ground_;
    return pointer(stored_water_);
}

float Environment::exposure_at(Point3 point) const {
    return shelter_.size() == 0 ? 1 : shelter_.exposure(point, fall_slant(sky_.conditions(), point.z));
}

std::optional<scatter::Leaf> Environment::leaf_at(scatter::PlantKind kind, Point3 place) const {
    if (!plants_) return std::nullopt;
    return plants_->leaf_at(kind, place, sky::year_share(sky_.clock().time),
                            sky_.location().latitude_deg < 0);
}

float Environment::snow_m(Vec2 place) const {
    const float packed_m = pack_ ? static_cast<float>(pack_->depth_m) : 0;
    return ground_ ? ground_->snow_depth_m(place).value_or(packed_m) : packed_m;
}

float Environment::wetness_at(Vec2 place) const {
    const float packed = pack_ ? static_cast<float>(pack_->wetness) : 0;
    return ground_ ? ground_->wetness(place).value_or(packed) : packed;
}

Underfoot Environment::underfoot(Vec2 place) const {
    Underfoot found{.height_m = sky_.location().reference_m, .wetness = wetness_at(place)};
    if (const Footing* surface = settings_.trail_footing != nullptr ? settings_.trail_footing : footing_) {
        const VoxelColumn column = nearest_column(*surface, place);
        found.height_m = surface->height_m(place);
        found.material = column.cover;
        found.loose_m = std::max(column.soil_m, VoxelColumn::kCoverM);
        if (column.water_m != kNoWater) found.wetness = 1;
    }
    if (const std::optional<scatter::PathPoint> path = paths_.surface_at(place);
        path && path->coverage > 0.5) {
        if (path->kind == scatter::PathKind::stone) found.material = Material::granite;
        if (path->kind == scatter::PathKind::gravel) found.material = Material::gravel;
    }
    const float packed_mm = pack_ ? static_cast<float>(pack_->water_mm) : 0;
    const float water_mm = ground_ ? ground_->snow_water_mm(place).value_or(packed_mm) : packed_mm;
    if (const float depth_m = snow_m(place); depth_m > 0) found.snow_kg_m3 = water_mm / depth_m;
    return found;
}

Blown Environment::blown(Vec2 place) const {
    const sky::Conditions& now = sky_.conditions();
    const double wind_m_s = now.wind_m_s.length();
    const float depth_m = snow_m(place);
    Blown carried{.sand = static_cast<float>(sky::sand_flux_kg_m_s(wind_m_s, wetness_at(place), depth_m))};
    if (depth_m < kDriftingSnowM || wind_m_s < kDriftThresholdMS) return carried;
    // Tabler 1991. Thawing snow sticks.
    if (now.temperature_at(sky_.focus().z) < 0)
        carried.snow = static_cast<float>(math::pow(wind_m_s, 3.8) / 233'847);
    return carried;
}

bool Environment::inside(Point3 point) const {
    return shelter_.size() > 0 && shelter_.inside(point);
}

double Environment::roughness_m(Vec2 place) const {
    return snow_m(place) >= kDriftingSnowM ? sky::kSmoothRoughnessM : sky::kGrassRoughnessM;
}

void Environment::keep(Keeper& keeper) {
    keeper.require(keeper.part("sky", [&] { sky_.keep(keeper); }));
    keeper.part("shelter", [&] { shelter_.keep(keeper); });
    keeper.part("paths", [&] { paths_.keep(keeper); });
    keep_part(keeper, "pack", pack_);
    const bool mapped = keep_part(keeper, "ground", ground_);
    keep_part(keeper, "trails", trails_);
    keep_part(keeper, "waves", waves_);
    if (ground_ && !mapped) {
        follow_focus();
        if (ground_ && pack_) ground_->refill(*pack_, &shelter_);
    }
}

std::unique_ptr<Environment> Environment::restored(Keeper& saved) const {
    auto fresh = std::make_unique<Environment>(settings_, footing_);
    fresh->keep(saved);
    return fresh;
}

}  // namespace thalweg::environment
