#include "sky/lightning.hpp"

#include "chunk/footing.hpp"
#include "sky/limits.hpp"

namespace thalweg::sky {
namespace {

/// Each slot holds one strike or none, which at any real rate is as good as Poisson's arrivals.
constexpr std::int64_t kSlotUs = 100'000;
constexpr double kStrokeGapS = 0.06;
constexpr double kDecayS = 0.043;
constexpr double kShinesS = 0.6;
constexpr double kSilentM = 20'000;
constexpr std::size_t kMostScripted = 1000;

}  // namespace

double Strike::flash(double now_s) const {
    const double age_s = now_s - time_s;
    if (age_s < 0 || age_s >= kShinesS) return 0;
    const double last = std::min(std::floor(age_s / kStrokeGapS), strokes - 1.0);
    return math::exp(-(age_s - last * kStrokeGapS) / kDecayS);
}

void Strike::keep(Keeper& keeper) {
    keeper(time_s, position, strokes, shape);
    keeper.require(strokes >= 1 && strokes <= 4 && within_reach(position));
}

void Thunder::keep(Keeper& keeper) {
    keeper(strike, time_s, distance_m, loudness);
}

Lightning::Lightning(Seed seed, const Footing* footing, double level_m)
    : seed_(seed), footing_(footing), level_m_(level_m) {}

void Lightning::script(Point3 position, int strokes) {
    if (!within_reach(position))
        throw InputError("the strike's position is not in any world. Give finite metres.");
    check_within("the number of strokes", strokes, 1, 4);
    if (scripted_.size() + rolling_.size() >= kMostScripted)
        throw InputError("1000 strikes are waiting or have yet to be heard. Update before adding more.");
    scripted_.push_back({0, position, strokes, 0});
}

Point3 Lightning::target(Seed seed, Vec2 focus) const {
    // It takes the highest of three places that lie close together, and so mostly in one tile of heights.
    constexpr int kLod = 6;
    constexpr double kCellM = 1U << kLod;
    const double distance_m = 300 * math::pow(8000.0 / 300, std::sqrt(seed["distance"].unit()));
    const double bearing = seed["bearing"].uniform(0, 2 * math::kPi);
    Point3 highest;
    for (int i = 0; i < 3; ++i) {
        const Vec2 place = focus + Vec2::heading(bearing + i * 400 / distance_m) * distance_m;
        double height_m = level_m_;
        if (footing_ != nullptr) {
            const Vec2 cell{std::floor(place.x / kCellM), std::floor(place.y / kCellM)};
            const Vec2 in = place * (1 / kCellM) - cell;
            std::array<float, 4> round{};
            footing_->read_heights({static_cast<int>(cell.x), static_cast<int>(cell.y), 2, 2}, kLod,
                                   round.data(), 2);
            height_m = std::max(math::lerp(math::lerp<double>(round[0], round[1], in.x),
                                           math::lerp<double>(round[2], round[3], in.x), in.y),
                                footing_->settings().sea_level_m);
        }
        if (i == 0 || height_m > highest.z) highest = {place.x, place.y, height_m};
    }
    return highest;
}

void Lightning::update(std::int64_t from_us, std::int64_t to_us, const Storm& storm) {
    const auto seconds = [](std::int64_t us) { return 1e-6 * static_cast<double>(us); };
    const double now_s = seconds(to_us);
    strikes_.clear();
    thunder_.clear();

    const double chance = storm.strikes_per_min * seconds(kSlotUs) / 60;
    for (std::int64_t slot = from_us / kSlotUs; chance > 0 && slot * kSlotUs < to_us; ++slot) {
        const Seed seed = seed_[slot];
        if (seed.unit() >= chance) continue;
        const std::int64_t time_us = slot * kSlotUs + seed["time"].between(0, kSlotUs - 1);
        if (time_us < from_us || time_us >= to_us) continue;
        strikes_.push_back({seconds(time_us), target(seed, storm.focus.flat()), seed["strokes"].between(1, 4),
                            static_cast<std::uint32_t>(seed["shape"].bits())});
    }
    for (Strike strike : scripted_) {
        strike.time_s = now_s;
        strike.shape = static_cast<std::uint32_t>(seed_["scripted"][to_us][std::ssize(strikes_)].bits());
        strikes_.push_back(strike);
    }
    scripted_.clear();

    rolling_.insert(rolling_.end(), strikes_.begin(), strikes_.end());
    shining_.insert(shining_.end(), strikes_.begin(), strikes_.end());
    std::erase_if(shining_, [&](const Strike& strike) { return now_s - strike.time_s >= kShinesS; });

    // The sound is heard where the focus is when it arrives.
    const double speed_m_s = sound_speed_m_s(storm.temperature_c);
    std::erase_if(rolling_, [&](const Strike& strike) {
        const double distance_m = (strike.position - storm.focus).length();
        const double heard_s = std::max(strike.time_s + distance_m / speed_m_s, seconds(from_us));
        if (heard_s <= now_s && distance_m <= kSilentM)
            thunder_.push_back({strike, heard_s, distance_m, 300 / std::max(distance_m, 300.0)});
        return heard_s <= now_s || (now_s - strike.time_s) * speed_m_s > kSilentM;
    });
    std::ranges::stable_sort(thunder_, {}, &Thunder::time_s);
}

std::optional<Strike> Lightning::flashing(double now_s) const {
    if (shining_.empty()) return std::nullopt;
    return *std::ranges::max_element(shining_, {}, [&](const Strike& strike) { return strike.flash(now_s); });
}

void Lightning::keep(Keeper& keeper) {
    keeper(scripted_, rolling_, shining_, strikes_, thunder_);
}

}  // namespace thalweg::sky
