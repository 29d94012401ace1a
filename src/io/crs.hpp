#pragma once

#include <memory>
#include <optional>
#include <string>

#include "store/world.hpp"

namespace thalweg {

struct MapPoint {
    double x = 0.0;
    double y = 0.0;
};

/// A coordinate reference system, through GDAL. Whatever its own axis order, easting comes before northing.
class Crs {
public:
    /// From WKT or the text of a .prj file; empty if it is neither.
    static std::optional<Crs> parse(const std::string& text);
    static Crs wgs84();

    bool is_geographic() const;
    bool is_projected() const;
    std::string name() const;
    /// Metres in a unit of x and y, unless it is geographic.
    double unit_m() const;
    /// Metres in a unit of height, if it says.
    std::optional<double> height_unit_m() const { return height_unit_m_; }
    /// Whether its vertical axis points down, and whether a horizontal one points west.
    bool has_depths() const { return depths_; }
    bool has_westings() const;
    double semi_major_m() const;
    double semi_minor_m() const;

    /// To and from longitude and latitude in degrees on its own datum. Empty outside the projection. Results
    /// are rounded to about 0.1 mm, which hides the differences among machines' maths libraries.
    std::optional<MapPoint> to_degrees(MapPoint point) const;
    std::optional<MapPoint> from_degrees(MapPoint degrees) const;

    /// The same system, in metres if it was not.
    Georeference in_metres() const;
    /// Mercator on the same datum, with x = 0 at `centre`'s longitude and true scale at its latitude.
    Georeference local_mercator(MapPoint centre) const;

private:
    using Handle = std::shared_ptr<void>;

    Handle system_;
    /// Null unless it is projected.
    Handle to_geographic_;
    Handle from_geographic_;
    double degrees_per_unit_ = 1.0;
    std::optional<double> height_unit_m_;
    bool depths_ = false;
};

}  // namespace thalweg
