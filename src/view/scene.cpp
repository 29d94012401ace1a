#include "view/scene.hpp"

#include <fmt/core.h>

#include "view/live_scene.hpp"
#include "view/tools.hpp"

namespace thalweg::view {
namespace {

constexpr double kMostSoakHours = 720;
constexpr double kMostSeconds = 120;
/// A preset that the user picks comes in over this much real time.
constexpr double kBlendS = 3;

std::string letters_of(std::string_view name) {
    std::string letters;
    for (const char letter : name) {
        if (letter >= 'A' && letter <= 'Z')
            letters += static_cast<char>(letter - 'A' + 'a');
        else if (letter != '_' && letter != '-' && letter != ' ')
            letters += letter;
    }
    return letters;
}

/// Nothing for "auto".
std::optional<sky::Preset> preset_named(std::string_view name) {
    std::string known;
    for (std::size_t each = 0; each < sky::kPresetNames.size(); ++each) {
        const auto preset = static_cast<sky::Preset>(each);
        if (letters_of(name) == letters_of(sky::kPresetNames[each])) return preset;
        known += preset_title(preset) + ", ";
    }
    if (name == "auto") return std::nullopt;
    throw InputError(fmt::format("there is no preset \"{:.40}\". Choose from {}or auto.", name, known));
}

sky::Climate climate_named(std::string_view name, const sky::Climate& own) {
    if (name == "own") return own;
    if (const std::optional<sky::ClimateKind> kind = sky::parse_climate(name)) return sky::climate_of(*kind);
    throw InputError(fmt::format(
        "there is no climate \"{:.40}\". Choose from temperate, desert, tundra, tropical, alpine or own.",
        name));
}

sky::GameTime time_named(const Query& query, sky::Date date, double hour) {
    if (query.has("hour")) hour = std::fmod(query.number("hour", 0, 24), 24);
    if (!query.has("date")) return sky::time_of(date, hour);
    const std::optional<sky::Date> named = sky::Date::parse(query.text("date"));
    if (!named)
        throw InputError(fmt::format("date is \"{:.40}\". Write it as 2025-06-21.", query.text("date")));
    return sky::time_of(*named, hour);
}

void force(sky::Sky& sky, std::optional<sky::Preset> preset, double blend_hours) {
    if (preset)
        sky.force(*preset, blend_hours);
    else
        sky.release(blend_hours);
}

}  // namespace

Vec2 place_of(const Query& query) {
    return {query.number("x", -kFarthestM, kFarthestM), query.number("y", -kFarthestM, kFarthestM)};
}

Point3 point_of(const Query& query) {
    const Vec2 place = place_of(query);
    return {place.x, place.y, query.number("z", -kFarthestM, kFarthestM)};
}

std::string preset_title(sky::Preset preset) {
    std::string title;
    bool starts = true;
    for (const char letter : sky::kPresetNames[static_cast<std::size_t>(preset)]) {
        if (letter != '_') title += starts ? static_cast<char>(letter - 'a' + 'A') : letter;
        starts = letter == '_';
    }
    return title;
}

Scene::Scene(environment::Settings settings, const Footing& footing, const Query& address)
    : own_climate_(settings.sky.climate),
      running_(address.has("running") && address.whole("running", 0, 1) == 1) {
    constexpr double kUsualHour = 10;
    const sky::GameTime time = time_named(address, settings.sky.date, kUsualHour);
    const std::optional<sky::Preset> preset =
        address.has("preset") ? preset_named(address.text("preset")) : sky::Preset::partly_cloudy;
    const double seconds = address.has("seconds") ? address.number("seconds", 0, kMostSeconds) : 0;
    if (address.has("climate")) climate_ = address.text("climate");
    if (address.has("seed")) settings.sky.seed = address.whole("seed", INT32_MIN, INT32_MAX);
    settings.sky.climate = climate_named(climate_, own_climate_);
    settings.sky.date = sky::date_of(time);
    settings.sky.hour = sky::hour_of(time);

    environment_ = std::make_unique<environment::Environment>(std::move(settings), &footing);
    sky::Sky& sky = environment_->sky();
    environment_->set_focus(point_of(address));
    force(sky, preset, 0);
    environment_->update(0);
    soak(address, time);
    force(sky, preset, 0);

    live_ = std::make_shared<LiveScene>(footing, address);
    use_tools(*environment_, address);
    sky.set_paused(true);
    for (double passed = kStepS; passed < seconds; passed += kStepS) step();
    if (address.has("strike")) strike(*environment_, address.places("strike", 1, 1)[0]);
    step();
    sky.set_paused(false);
    sky.refresh_shadows();
}

/// "6" or "6,Snow": that many hours of the scene's weather, or of another, lead up to the scene.
void Scene::soak(const Query& address, sky::GameTime until) {
    if (!address.has("soak")) return;
    const std::string& given = address.text("soak");
    const std::size_t comma = given.find(',');
    const double hours = Query("soak", given.substr(0, comma)).number("soak", 0, kMostSoakHours);
    if (comma != std::string::npos) force(environment_->sky(), preset_named(given.substr(comma + 1)), 0);
    environment_->set_time(until - static_cast<sky::GameTime>(hours * sky::kHourMs));
    environment_->fast_forward(hours);
    environment_->set_time(until);
}

void Scene::set(const Query& query) {
    sky::Sky& sky = environment_->sky();
    if (query.has("hour") || query.has("date"))
        environment_->set_time(time_named(query, sky.clock().date(), sky.clock().hour()));
    if (query.has("time_scale")) sky.set_time_scale(query.number("time_scale", 0, 21'600));
    if (query.has("running")) running_ = query.whole("running", 0, 1) == 1;
    if (query.has("climate")) {
        sky.set_climate(climate_named(query.text("climate"), own_climate_));
        climate_ = query.text("climate");
    }
    if (query.has("preset"))
        force(sky, preset_named(query.text("preset")), running_ ? kBlendS * sky.clock().scale / 3600 : 0);
    live_->set(query);
    if (!running_) sky.refresh_shadows();
}

void Scene::step() {
    environment_->update(kStepS);
    wind_drift_m_ = wind_drift_m_ + environment_->sky().conditions().wind_m_s * kStepS;
}

}  // namespace thalweg::view
