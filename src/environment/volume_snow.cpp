#include "environment/volume_snow.hpp"

#include <utility>

#include "environment/point_pack.hpp"

namespace thalweg::environment {
namespace {

bool sound(const VolumeBounds& bounds) {
    constexpr double kMostVoxels = 1 << 20;
    const auto spans = [&](double length) { return length > 0 && length <= kMostVoxels * bounds.voxel; };
    const Point3 size = bounds.most - bounds.least;
    return bounds.voxel <= 1e9 && bounds.least.length() <= 1e9 && spans(size.x) && spans(size.y) &&
           spans(size.z);
}

}  // namespace

std::optional<double> VolumePose::upright_scale() const {
    const double scale = z_m.z;
    const double slack = 1e-3 * scale;
    const bool upright = z_m.flat().length() <= slack && std::abs(x_m.z) <= slack && std::abs(y_m.z) <= slack;
    const bool even = std::abs(x_m.length() - scale) <= slack && std::abs(y_m.length() - scale) <= slack &&
                      std::abs(x_m.dot(y_m)) <= slack * scale;
    if (scale > 0 && std::isfinite(scale + origin_m.length()) && upright && even) return scale;
    return std::nullopt;
}

VolumeSnow::VolumeSnow(const VolumeBounds& bounds, const DistanceField& field) : bounds_(bounds) {
    if (!sound(bounds))
        throw InputError("a volume's bounds must be numbers, and from 0 to 2^20 voxels long on each side.");
    const Point3 size = bounds.most - bounds.least;
    spacing_ = std::max(bounds.voxel, std::max(size.x, size.y) / kMostColumns);
    across_ = static_cast<int>(std::ceil(size.x / spacing_)) + 1;
    down_ = static_cast<int>(std::ceil(size.y / spacing_)) + 1;
    columns_.resize(static_cast<std::size_t>(across_) * down_);
    rescan(field, bounds.least, bounds.most);
}

VolumeSnow::Column VolumeSnow::scan(const DistanceField& field, int i, int j) const {
    const double voxel = bounds_.voxel;
    const auto at = [&](double z, double east = 0, double south = 0) {
        return field({std::min(bounds_.least.x + i * spacing_, bounds_.most.x) + east,
                      std::min(bounds_.least.y + j * spacing_, bounds_.most.y) + south, z});
    };
    // A field may overstate its distances, so no stride is long. None steps over a roof one voxel thick.
    double air = bounds_.most.z;
    double solid = air;
    for (double gap = at(air); !(gap <= 0); gap = at(solid)) {
        if (solid <= bounds_.least.z) return {};
        air = solid;
        solid = std::max(air - std::min(std::max(0.5 * voxel, 0.7 * gap), 4 * voxel), bounds_.least.z);
    }
    for (int halving = 0; halving < 14; ++halving) {
        const double middle = 0.5 * (air + solid);
        (at(middle) <= 0 ? solid : air) = middle;
    }
    const double top = 0.5 * (air + solid);
    const double near = 0.25 * voxel;
    const double up = std::max(1e-6 * voxel, 1.0 * (at(top + near) - at(top - near)));
    const auto rise = [&](double fall) { return static_cast<float>(std::min(100.0, std::abs(fall) / up)); };
    return {true, static_cast<float>(top), rise(at(top, near, 0) - at(top, -near, 0)),
            rise(at(top, 0, near) - at(top, 0, -near))};
}

const VolumeSnow::Column* VolumeSnow::beside(const Column& from, int i, int j) const {
    if (i < 0 || j < 0 || i >= across_ || j >= down_) return nullptr;
    const Column& other = columns_[j * across_ + i];
    return other.solid && std::abs(other.top - from.top) <= spacing_ ? &other : nullptr;
}

void VolumeSnow::find_slope(int i, int j) {
    Column& column = columns_[j * across_ + i];
    if (!column.solid) return;
    const auto rise = [&](int east, int south, float own_rise) {
        const Column* before = beside(column, i - east, j - south);
        const Column* after = beside(column, i + east, j + south);
        // Between two walls lies either a narrow ledge or a steep face, and only the field can say which.
        if (before == nullptr && after == nullptr) return 1.0 * own_rise;
        const double run = before != nullptr && after != nullptr ? 2 * spacing_ : spacing_;
        return ((after != nullptr ? after : &column)->top - (before != nullptr ? before : &column)->top) /
               run;
    };
    column.holds =
        snow_held(static_cast<float>(math::hypot(rise(1, 0, column.rise_x), rise(0, 1, column.rise_y))));
}

void VolumeSnow::rescan(const DistanceField& field, Point3 least, Point3 most) {
    if (columns_.empty() || !(least.x <= most.x && least.y <= most.y)) return;
    const auto each_column = [&](int margin, const auto& visit) {
        const auto at = [&](double off, int more, int count) {
            return static_cast<int>(std::clamp(std::floor(off / spacing_) + more, 0.0, 1.0 * count));
        };
        const Point3 from = least - bounds_.least;
        const Point3 to = most - bounds_.least;
        for (int j = at(from.y, -margin, down_); j < at(to.y, margin + 2, down_); ++j) {
            for (int i = at(from.x, -margin, across_); i < at(to.x, margin + 2, across_); ++i) visit(i, j);
        }
    };
    each_column(1, [&](int i, int j) {
        Column& column = columns_[j * across_ + i];
        Column found = scan(field, i, j);
        found.thickness = found.solid ? column.thickness : 0;
        rescanned_ = rescanned_ || (column.thickness > 0 && (!found.solid || found.top != column.top));
        column = found;
    });
    each_column(2, [&](int i, int j) { find_slope(i, j); });
}

bool VolumeSnow::update(const VolumePose& pose, const std::function<float(Vec2)>& snow_m) {
    const std::optional<double> scale = pose.upright_scale();
    if (!scale) return clear();
    std::vector<float> wanted(columns_.size());
    float most_change = 0;
    float thickest = 0;
    for (int j = 0; j < down_; ++j) {
        for (int i = 0; i < across_; ++i) {
            const Column& column = columns_[j * across_ + i];
            float& thickness = wanted[j * across_ + i];
            if (column.holds > 0) {
                const Point3 place = pose.origin_m + pose.x_m * (bounds_.least.x + i * spacing_) +
                                     pose.y_m * (bounds_.least.y + j * spacing_);
                thickness = static_cast<float>(std::max(0.0F, snow_m(place.flat())) * column.holds / *scale);
            }
            most_change = std::max(most_change, std::abs(thickness - column.thickness));
            thickest = std::max(thickest, thickness);
        }
    }
    if (thickest == 0) return clear();
    if (!std::exchange(rescanned_, false) && most_change < 0.25 * bounds_.voxel) return false;
    for (std::size_t k = 0; k < wanted.size(); ++k) columns_[k].thickness = wanted[k];
    return true;
}

bool VolumeSnow::clear() {
    bool any = std::exchange(rescanned_, false);
    for (Column& column : columns_) any = std::exchange(column.thickness, 0.0F) > 0 || any;
    return any;
}

std::optional<VolumeSnow::Slab> VolumeSnow::slab_at(double x, double y) const {
    const double u = (x - bounds_.least.x) / spacing_;
    const double v = (y - bounds_.least.y) / spacing_;
    if (!(u > -0.5 && v > -0.5 && u < across_ - 0.5 && v < down_ - 0.5)) return std::nullopt;
    const Column& nearest =
        columns_[static_cast<int>(std::round(v)) * across_ + static_cast<int>(std::round(u))];
    if (!nearest.solid) return std::nullopt;

    // Across a wall the nearest column stands in, or the slab would float beside the step.
    const auto i = static_cast<int>(std::floor(u));
    const auto j = static_cast<int>(std::floor(v));
    const auto blend = [&](float Column::*value) {
        const auto at = [&](int east, int south) {
            const Column* other = beside(nearest, i + east, j + south);
            return (other != nullptr ? *other : nearest).*value;
        };
        const auto east = static_cast<float>(u - i);
        return math::lerp(math::lerp(at(0, 0), at(1, 0), east), math::lerp(at(0, 1), at(1, 1), east),
                          static_cast<float>(v - j));
    };
    return Slab{blend(&Column::top), blend(&Column::thickness)};
}

std::optional<float> VolumeSnow::thickness(double x, double y) const {
    const std::optional<Slab> slab = slab_at(x, y);
    return slab ? std::optional(slab->thickness) : std::nullopt;
}

float VolumeSnow::distance(Point3 point, float bare) const {
    const std::optional<Slab> slab = slab_at(point.x, point.y);
    if (!slab || slab->thickness <= 0) return bare;
    // It reaches a little into the solid, so that no seam opens between them.
    const double root = std::min(0.5 * bounds_.voxel, 1.0 * slab->thickness);
    const double above = point.z - slab->top;
    return std::min(bare, static_cast<float>(std::max(above - slab->thickness, -above - root)));
}

void VolumeSnow::keep(Keeper& keeper) {
    keeper(bounds_.least, bounds_.most, bounds_.voxel, spacing_, across_, down_, columns_, rescanned_);
    keeper.require(spacing_ > 0 && across_ >= 0 && down_ >= 0 &&
                   std::int64_t{across_} * down_ == std::ssize(columns_) &&
                   (columns_.empty() || sound(bounds_)));
}

}  // namespace thalweg::environment
