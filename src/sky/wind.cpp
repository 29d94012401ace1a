#include "sky/wind.hpp"

#include <bit>

#include "chunk/footing.hpp"
#include "sky/limits.hpp"

namespace thalweg::sky {
namespace {

// The ground that bends the wind is read coarsely, which no world needs its detail passes for.
constexpr int kReliefLod = 6;
constexpr double kReliefCellM = 1U << kReliefLod;
constexpr double kSnapM = 4 * kReliefCellM;
constexpr int kReliefSide = 2 * static_cast<int>((Wind::kReachM + kSnapM) / kReliefCellM) + 1;
/// A crest stands above the mean of the ground this many cells round it.
constexpr int kCrestCells = 3;

// The gusts' pattern: x runs downwind, and a gust's width is `kGustTexels`.
constexpr int kGustLength = 256;
constexpr int kGustBreadth = 64;
constexpr double kGustTexels = 12;

/// Along, across and up. The first has a standard deviation of 1.
using Gust = std::array<float, 3>;

/// A sum of waves that all vary downwind, so that the gusts average out at every place.
std::vector<Gust> make_gusts() {
    constexpr int kWaves = 36;
    constexpr std::array<double, 3> kDeviations{1, 0.75, 0.45};
    std::array<float, kGustLength> sines{};
    for (int i = 0; i < kGustLength; ++i)
        sines[i] = static_cast<float>(math::sin(2 * math::kPi * i / kGustLength));
    std::vector<Gust> gusts(std::size_t{kGustLength} * kGustBreadth);
    for (int axis = 0; axis < 3; ++axis) {
        // Kolmogorov's slope: power falls as the wavenumber to the -5/3.
        const auto along = [](int wave) { return 11 + wave + wave * wave / 48; };
        const auto power = [&](int wave) { return math::pow(along(wave), -5.0 / 3); };
        double total = 0;
        for (int wave = 0; wave < kWaves; ++wave) total += power(wave) / 2;
        for (int wave = 0; wave < kWaves; ++wave) {
            const Seed seed = Seed(0)["gusts"][axis][wave];
            const int across =
                seed["across"].between(-along(wave) / 5, along(wave) / 5) * (kGustLength / kGustBreadth);
            const int phase = seed["phase"].between(0, kGustLength - 1);
            const auto height = static_cast<float>(kDeviations[axis] * std::sqrt(power(wave) / total));
            for (int y = 0; y < kGustBreadth; ++y) {
                for (int x = 0; x < kGustLength; ++x) {
                    gusts[y * kGustLength + x][axis] +=
                        height * sines[(phase + along(wave) * x + across * y) & (kGustLength - 1)];
                }
            }
        }
    }
    return gusts;
}

const std::vector<Gust>& gust_pattern() {
    static const std::vector<Gust> gusts = make_gusts();
    return gusts;
}

/// To 3e-8, in a third of the time that `math::log` takes. `x` is positive.
constexpr double quick_log(double x) {
    const auto bits = std::bit_cast<std::int64_t>(x);
    const std::int64_t twos = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52U;
    const auto mantissa = std::bit_cast<double>(bits - twos * (std::int64_t{1} << 52U));
    const double s = (mantissa - 1) / (mantissa + 1);
    const double z = s * s;
    return static_cast<double>(twos) * std::numbers::ln2 +
           s * (2 + z * (2.0 / 3) + z * z * (0.4 + z * (2.0 / 7)));
}

/// Between the four values that `corner(x, y)` gives round `at`, which is not negative.
template <class Corner>
Point3 bilinear(Vec2 at, const Corner& corner) {
    const auto x = static_cast<int>(at.x);
    const auto y = static_cast<int>(at.y);
    const auto along = [&](int row) {
        return corner(x, row) * (x + 1 - at.x) + corner(x + 1, row) * (at.x - x);
    };
    return along(y) * (y + 1 - at.y) + along(y + 1) * (at.y - y);
}

}  // namespace

void GustParams::check() const {
    check_within("the gusts' strength", strength, 0, 0.5);
    check_within("the gusts' width", width_m, 1, 10'000);
    check_within("the gusts' speed", speed_m_s.value_or(0), 0, 200);
}

void GustParams::keep(Keeper& keeper) {
    keeper(strength, width_m, speed_m_s);
    require_sound(keeper, *this);
}

Wind::Wind(Seed seed, const GustParams& gusts, const Footing* footing, const Solids* solids, double level_m)
    : gusts_(gusts),
      footing_(footing),
      solids_(solids),
      level_m_(level_m),
      phase_(Vec2{kGustLength * seed["along"].unit(), kGustBreadth * seed["across"].unit()}) {
    gust_pattern();
}

void Wind::shift(Vec2 metres) {
    const Vec2 phase = phase_ + metres * (kGustTexels / gusts_.width_m);
    phase_ = {phase.x - kGustLength * std::floor(phase.x / kGustLength),
              phase.y - kGustBreadth * std::floor(phase.y / kGustBreadth)};
}

void Wind::blow(double real_s) {
    shift({-real_s * gusts_.speed_m_s.value_or(speed_m_s_), 0});
}

void Wind::follow(Vec2 mean_m_s, Vec2 focus) {
    shift({heading_.dot(focus - focus_), heading_.right().dot(focus - focus_)});
    focus_ = focus;
    speed_m_s_ = mean_m_s.length();
    if (speed_m_s_ > 0) heading_ = mean_m_s.unit();
    survey();
}

void Wind::survey() {
    const auto snapped = [](double at) { return kSnapM * std::floor(at / kSnapM + 0.5) - kReachM - kSnapM; };
    const Vec2 corner{snapped(focus_.x), snapped(focus_.y)};
    if (corner == corner_ && !relief_.empty()) return;

    constexpr int kRead = kReliefSide + 2 * kCrestCells;
    std::vector<float> heights_m(std::size_t{kRead} * kRead);
    if (footing_ != nullptr) {
        const auto first = [](double at) { return static_cast<int>(at / kReliefCellM) - kCrestCells; };
        footing_->read_heights({first(corner.x), first(corner.y), kRead, kRead}, kReliefLod, heights_m.data(),
                               kRead);
        const auto sea_m = static_cast<float>(footing_->settings().sea_level_m);
        for (float& height_m : heights_m) height_m = std::max(height_m, sea_m);
    }
    corner_ = corner;
    relief_.clear();
    for (int y = 0; y < kReliefSide; ++y) {
        for (int x = 0; x < kReliefSide; ++x) {
            const auto height = [&](int dx, int dy) {
                return heights_m[(y + kCrestCells + dy) * kRead + x + kCrestCells + dx];
            };
            constexpr int kFar = kCrestCells;
            const float round_m = height(kFar, 0) + height(-kFar, 0) + height(0, kFar) + height(0, -kFar) +
                                  height(2, 2) + height(2, -2) + height(-2, 2) + height(-2, -2);
            constexpr auto kPerRun = static_cast<float>(0.5 / kReliefCellM);
            relief_.push_back({height(0, 0) - round_m / 8, (height(1, 0) - height(-1, 0)) * kPerRun,
                               (height(0, 1) - height(0, -1)) * kPerRun});
        }
    }
}

bool Wind::covers(Point3 point) const {
    constexpr double kSideM = (kReliefSide - 1) * kReliefCellM;
    const Vec2 at = point.flat() - corner_;
    return at.x >= 0 && at.x < kSideM && at.y >= 0 && at.y < kSideM && std::abs(point.z) <= kFarthestM &&
           !relief_.empty();
}

std::optional<Point3> Wind::at(Point3 point) const {
    if (!covers(point)) return std::nullopt;
    if (footing_ == nullptr) return at(point, level_m_);
    return at(point, std::max<double>(footing_->height_m(point.flat()), footing_->settings().sea_level_m));
}

std::optional<Point3> Wind::at(Point3 point, double ground_m) const {
    if (!covers(point)) return std::nullopt;
    const double above_m = point.z - ground_m;
    double roughness_m = kGrassRoughnessM;
    double open = 1;
    if (solids_ != nullptr) {
        if (solids_->inside(point)) return Point3{};
        const Point3 upwind{-heading_.x, -heading_.y, 0};
        if (solids_->inside(point + upwind * 1.5)) {
            open = 0.25;
        } else if (solids_->inside(point + upwind * 4)) {
            open = 0.6;
        }
        // A patch of snow is felt only near it. At 10 m every profile agrees.
        if (above_m < 10) roughness_m = std::clamp(solids_->roughness_m(point.flat()), 1e-5, 2.0);
    }
    if (above_m <= roughness_m) return Point3{};
    // The surface layer, in which the logarithm holds, ends some hundreds of metres up.
    constexpr double kAt10M = quick_log(10);
    const double rough = quick_log(roughness_m);
    const double profile = (quick_log(std::min(above_m, 500.0)) - rough) / (kAt10M - rough);

    const Point3 relief = bilinear((point.flat() - corner_) * (1 / kReliefCellM), [&](int x, int y) {
        const Relief& cell = relief_[y * kReliefSide + x];
        return Point3{cell.rise_x, cell.rise_y, cell.crest_m};
    });
    // The speed-up on a crest is about twice its height over its half length (Jackson & Hunt 1975), and the
    // flow parts from a lee that is steep.
    const double felt = 1 / (1 + above_m / 100);
    const double rise = std::clamp(heading_.dot(relief.flat()), -1.0, 1.0);
    const double bent =
        std::clamp(2 * relief.z / (kCrestCells * kReliefCellM) + std::min(rise, 0.0), -0.7, 0.8);
    const double mean_m_s = speed_m_s_ * profile * open * (1 + felt * bent);

    const Vec2 away = (point.flat() - focus_) * (kGustTexels / gusts_.width_m);
    // Whole turns of the pattern, and more than the window spans with the narrowest gusts.
    constexpr Vec2 kAhead{1U << 16U, 1U << 16U};
    const Gust* pattern = gust_pattern().data();
    const Point3 gust =
        bilinear(kAhead + phase_ + Vec2{heading_.dot(away), heading_.right().dot(away)},
                 [&](int x, int y) {
                     const Gust& texel =
                         pattern[(y & (kGustBreadth - 1)) * kGustLength + (x & (kGustLength - 1))];
                     return Point3{texel[0], texel[1], texel[2]};
                 }) *
        gusts_.strength;
    const double along = std::max(1 + gust.x, 0.0);
    const Vec2 level = heading_ * along + heading_.right() * gust.y;
    return Point3{level.x, level.y, along * rise * felt + gust.z * std::min(above_m / 10, 1.0)} * mean_m_s;
}

void Wind::keep(Keeper& keeper) {
    keeper(speed_m_s_, heading_, focus_, phase_);
    keeper.require(within_reach({focus_.x, focus_.y, speed_m_s_}) && heading_.length() < 1.01 &&
                   phase_.length() < 2 * kGustLength);
    if (keeper.restoring()) survey();
}

}  // namespace thalweg::sky
