#include "detail/classes.hpp"

#include <cmath>
#include <stdexcept>

#include "core/math.hpp"

namespace thalweg {
namespace {

/// Of a box that is applied twice, so a blend is four times as wide.
constexpr double kBlendRadiusM = 90;
constexpr double kShareRadiusM = 30;
/// Where the narrow blur finds no land class, as on a delta built out into painted sea, the wide one decides.
constexpr double kWideSay = 0.02;

constexpr double kWanderWaveM = 450;
constexpr double kWanderDeviationM = 28;
constexpr double kMostWanderM = 80;

/// Sums are of whole numbers, so that they do not depend on where a window begins.
constexpr double kUnits = 1 << 20;
/// Keeps those sums within 64 bits on the finest of grids.
constexpr int kMostRadius = 96;

int cells_in(const Frame& geology, double length_m) {
    return std::clamp(static_cast<int>(std::lround(length_m / geology.cell_m)), 1, kMostRadius);
}

/// Replaces each of the first values with the sum of itself and the next `2 * radius`.
void sum_along(std::vector<std::int64_t>& values, std::size_t count, int radius) {
    const std::size_t span = 2 * static_cast<std::size_t>(radius);
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < span; ++i) sum += values[i];
    for (std::size_t i = 0; i + span < count; ++i) {
        sum += values[i + span];
        const std::int64_t leaving = values[i];
        values[i] = sum;
        sum -= leaving;
    }
}

/// The sum of the last `2 * radius + 1` rows that it was given.
class RowSum {
public:
    RowSum(int width, int radius) : rows_(2 * radius + 1, std::vector<std::int64_t>(width)), sum_(width) {}

    const std::vector<std::int64_t>& add(const std::vector<std::int64_t>& row) {
        std::vector<std::int64_t>& oldest = rows_[count_++ % rows_.size()];
        for (std::size_t x = 0; x < sum_.size(); ++x) sum_[x] += row[x] - oldest[x];
        std::copy_n(row.begin(), oldest.size(), oldest.begin());
        return sum_;
    }

private:
    std::vector<std::vector<std::int64_t>> rows_;
    std::vector<std::int64_t> sum_;
    std::size_t count_ = 0;
};

}  // namespace

bool ClassRules::any() const {
    return !(more_droplets.empty() && more_contrast.empty() && more_soil_m.empty() && more_rock_m.empty() &&
             groups.empty());
}

int class_reach(const Frame& geology) {
    return 2 * cells_in(geology, kBlendRadiusM) + cells_in(geology, kMostWanderM);
}

ClassPatch::ClassPatch(Simd simd, const DetailSource& source, const ClassRules& rules, Seed seed,
                       const SampleWindow& window)
    : simd_(simd),
      source_(&source),
      rules_(&rules),
      seed_(seed),
      window_(window),
      wide_(window.grown(2 * cells_in(source.frame, kBlendRadiusM))) {
    if (source.classes == nullptr || !rules.any()) return;
    std::ranges::copy(rules.land, land_.begin());
    const SampleWindow read = window.grown(class_reach(source.frame));
    for (int y = read.y; y < read.end_y(); ++y) {
        for (int x = read.x; x < read.end_x(); ++x) present_[class_at(x, y)] = true;
    }
}

std::uint8_t ClassPatch::class_at(int x, int y) const {
    const Grid<std::uint8_t>& classes = *source_->classes;
    const int column = source_->column(x);
    const int row = source_->row(y);
    if (column < 0 || column >= classes.width() || row < 0 || row >= classes.height())
        throw std::out_of_range("detail was given too little of the classes");
    return classes(column, row);
}

bool ClassPatch::matters(const ClassRules::ByClass& values) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (present_[i] && land_[i] && values[i] != 0) return true;
    }
    return false;
}

void ClassPatch::wander() {
    const Frame& frame = source_->frame;
    const NoiseParams shape{kWanderWaveM, 3, 0.6, frame.period_m()};
    const Noise east(seed_["east"], shape);
    const Noise south(seed_["south"], shape);
    const auto most = static_cast<float>(cells_in(frame, kMostWanderM));
    const auto cells = [most, scale = static_cast<float>(kWanderDeviationM / frame.cell_m)](float noise) {
        return static_cast<int>(std::clamp(noise * scale, -most, most) + (most + 0.5F)) -
               static_cast<int>(most);
    };
    std::vector<float> x_m(wide_.width), y_m(x_m), to_east(x_m), to_south(x_m);
    for (int i = 0; i < wide_.width; ++i) x_m[i] = static_cast<float>(frame.x_m(frame.column(wide_.x + i)));
    classes_.reserve(wide_.size());
    for (int y = wide_.y; y < wide_.end_y(); ++y) {
        std::ranges::fill(y_m, static_cast<float>(frame.y_m(y)));
        east.at(simd_, x_m, y_m, to_east);
        south.at(simd_, x_m, y_m, to_south);
        for (int i = 0; i < wide_.width; ++i) {
            const std::uint8_t moved = class_at(wide_.x + i + cells(to_east[i]), y + cells(to_south[i]));
            classes_.push_back(land_[moved] ? moved : class_at(wide_.x + i, y));
        }
    }
}

ClassPatch::Sums ClassPatch::mean(const ClassRules::ByClass& values, double radius_m) {
    if (classes_.empty()) wander();
    std::array<std::int64_t, 256> units{};
    for (std::size_t i = 0; i < values.size(); ++i)
        units[i] = land_[i] ? std::llround(values[i] * kUnits) : 0;
    const int radius = cells_in(source_->frame, radius_m);
    const double per_sum = 1 / (kUnits * math::square(math::square(2.0 * radius + 1)));
    const SampleWindow read = window_.grown(2 * radius);

    Sums means;
    means.reserve(window_.size());
    std::vector<std::int64_t> row(read.width);
    RowSum once(window_.width, radius);
    RowSum twice(window_.width, radius);
    for (int y = read.y; y < read.end_y(); ++y) {
        const std::uint8_t* own =
            &classes_[static_cast<std::size_t>(y - wide_.y) * wide_.width + (read.x - wide_.x)];
        for (int x = 0; x < read.width; ++x) row[x] = units[own[x]];
        sum_along(row, read.width, radius);
        sum_along(row, read.width - 2 * radius, radius);
        const std::vector<std::int64_t>& sums = twice.add(once.add(row));
        if (y < read.y + 4 * radius) continue;
        for (const std::int64_t sum : sums) means.push_back(static_cast<double>(sum) * per_sum);
    }
    return means;
}

const ClassPatch::Sums& ClassPatch::land_mean(double radius_m, Sums& kept) {
    if (kept.empty()) kept = mean(ClassRules::ByClass(rules_->land.size(), 1.0), radius_m);
    return kept;
}

std::vector<float> ClassPatch::blend(const ClassRules::ByClass& values) {
    if (!matters(values)) return {};
    const Sums sum = mean(values, kBlendRadiusM);
    const Sums& land = land_mean(kBlendRadiusM, land_far_);
    std::vector<float> blended(sum.size());
    for (std::size_t i = 0; i < sum.size(); ++i)
        blended[i] = static_cast<float>(sum[i] / std::max(land[i], 1e-12));
    return blended;
}

std::vector<float> ClassPatch::share(const ClassRules::ByClass& members) {
    if (!matters(members)) return {};
    const Sums near = mean(members, kShareRadiusM);
    const Sums far = mean(members, kBlendRadiusM);
    const Sums& land_near = land_mean(kShareRadiusM, land_near_);
    const Sums& land_far = land_mean(kBlendRadiusM, land_far_);
    std::vector<float> shares(near.size());
    for (std::size_t i = 0; i < near.size(); ++i) {
        shares[i] = static_cast<float>((near[i] + kWideSay * far[i]) /
                                       std::max(land_near[i] + kWideSay * land_far[i], 1e-12));
    }
    return shares;
}

}  // namespace thalweg
