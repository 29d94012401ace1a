// Snow that lies on a signed-distance volume. See docs/trails.md.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/keeper.hpp"

namespace thalweg::environment {

/// A signed distance, negative inside, at a point in the volume's own units and axes, with z up.
using DistanceField = std::function<float(Point3)>;

/// In the volume's own units.
struct VolumeBounds {
    Point3 least, most;
    double voxel = 1;
};

/// Where the volume's origin lies, and what one unit along each of its axes is, in world metres.
struct VolumePose {
    Point3 origin_m;
    Point3 x_m{1, 0, 0};
    Point3 y_m{0, 1, 0};
    Point3 z_m{0, 0, 1};

    /// Metres to a unit; nothing if it is tilted or stretched, and so takes no snow.
    std::optional<double> upright_scale() const;
};

/// The snow of one volume. It keeps a scan of the top surface, and never the field.
class VolumeSnow {
public:
    /// Past this many voxels along a side, columns are further apart than voxels.
    static constexpr int kMostColumns = 256;

    /// For restoring into.
    VolumeSnow() = default;
    /// Scans the field. Throws InputError for bounds that are empty, not finite or over 2^20 voxels long.
    VolumeSnow(const VolumeBounds& bounds, const DistanceField& field);

    /// After an edit between these corners. Call `update` next.
    void rescan(const DistanceField& field, Point3 least, Point3 most);
    /// `snow_m` gives the depth on level ground under a place in the world: the terrain's, or the point
    /// pack's. The slab changes only once some part of it is a quarter of a voxel out, or was rescanned, or
    /// has all gone. Then this gives true, and the volume needs a new mesh.
    bool update(const VolumePose& pose, const std::function<float(Vec2)>& snow_m);
    /// Whether there was any.
    bool clear();

    /// The field with its snow, from the field's own value at `point`.
    float distance(Point3 point, float bare) const;
    /// In the volume's units. Nothing where no surface lies below.
    std::optional<float> thickness(double x, double y) const;

    void keep(Keeper& keeper);

private:
    struct Column {
        bool solid = false;
        float top = 0;
        /// The field's own steepness there, along x and y.
        float rise_x = 0;
        float rise_y = 0;
        /// The share of the snow that its slope holds.
        float holds = 0;
        float thickness = 0;

        void keep(Keeper& keeper) { keeper(solid, top, rise_x, rise_y, holds, thickness); }
    };
    struct Slab {
        float top, thickness;
    };

    Column scan(const DistanceField& field, int i, int j) const;
    /// Null if it is off the grid, empty, or a wall as seen from `from`.
    const Column* beside(const Column& from, int i, int j) const;
    void find_slope(int i, int j);
    std::optional<Slab> slab_at(double x, double y) const;

    VolumeBounds bounds_;
    double spacing_ = 1;
    std::int32_t across_ = 0;
    std::int32_t down_ = 0;
    std::vector<Column> columns_;
    bool rescanned_ = false;
};

}  // namespace thalweg::environment
