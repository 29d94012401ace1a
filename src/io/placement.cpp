#include "io/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "detail/stored_limits.hpp"
#include "io/crs.hpp"
#include "io/mercator.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// Resampling takes time in step with it.
constexpr double kMostPixelAspect = 1e4;
/// A grid that is never further than this many pixels from square and north-up is taken as such.
constexpr double kNegligibleDrift = 0.1;
/// A projection whose scale is off by more is replaced, or reported. UTM and state planes are well within it.
constexpr double kScaleTolerance = 0.0075;
constexpr double kHighestLatitudeDeg = 85.0;
constexpr double kWorstMercatorScale = 1.5;
constexpr int kMostResampledSide = 1 << 20;

/// The file's samples in its own map coordinates.
struct Footprint {
    MapPoint centre;
    /// From one column to the next, and from one row to the next.
    MapPoint column_step;
    MapPoint row_step;
    /// From the centre to the last column and row, in samples.
    double half_columns = 0.0;
    double half_rows = 0.0;
    /// The rows run north and south; here they have changed places with the columns.
    bool transposed = false;
    bool rotated = false;
    /// Half the sides of the largest north-up rectangle that the samples cover.
    MapPoint half;

    double determinant() const { return column_step.x * row_step.y - row_step.x * column_step.y; }
    double pixel_width() const { return math::hypot(column_step.x, column_step.y); }
    double pixel_height() const { return math::hypot(row_step.x, row_step.y); }
    /// From a map offset from the centre to column and row.
    std::array<double, 6> to_samples() const {
        const double d = determinant();
        return {half_columns, row_step.y / d,     -row_step.x / d,
                half_rows,    -column_step.y / d, column_step.x / d};
    }
};

MapPoint inscribed_half_sides(const Footprint& footprint) {
    // The corners must keep a x + b y <= 1 for the columns, and c x + d y <= 1 for the rows. The greatest
    // area is at the best point of one of these lines, or where they cross.
    const auto t = footprint.to_samples();
    const double a = std::abs(t[1]) / t[0];
    const double b = std::abs(t[2]) / t[0];
    const double c = std::abs(t[4]) / t[3];
    const double d = std::abs(t[5]) / t[3];
    MapPoint best;
    for (const MapPoint p : {MapPoint{0.5 / a, 0.5 / b}, MapPoint{0.5 / c, 0.5 / d},
                             MapPoint{(d - b) / (a * d - b * c), (a - c) / (a * d - b * c)}}) {
        const bool inside =
            p.x > 0 && p.y > 0 && a * p.x + b * p.y <= 1 + 1e-9 && c * p.x + d * p.y <= 1 + 1e-9;
        if (inside && p.x * p.y > best.x * best.y) best = p;
    }
    return best;
}

Footprint find_footprint(const fs::path& path, const RasterHeader& header, const GeoTransform& t) {
    Footprint f{.centre = {t[0] + (t[1] * header.width + t[2] * header.height) / 2,
                           t[3] + (t[4] * header.width + t[5] * header.height) / 2},
                .column_step = {t[1], t[4]},
                .row_step = {t[2], t[5]},
                .half_columns = (header.width - 1) / 2.0,
                .half_rows = (header.height - 1) / 2.0};
    if (!std::isfinite(f.centre.x + f.centre.y) || !std::isnormal(f.determinant())) {
        refuse_file(path, "its georeference gives the pixels no size",
                    "Correct it, with gdal_edit.py for one");
    }
    if (std::max(f.pixel_width(), f.pixel_height()) >
        kMostPixelAspect * std::min(f.pixel_width(), f.pixel_height()))
        refuse_file(path, "its georeference makes the pixels mere lines",
                    "Correct it, with gdal_edit.py for one");
    const auto is_aligned = [](const Footprint& g) {
        return std::abs(g.column_step.y) * g.half_columns < kNegligibleDrift * std::abs(g.row_step.y) &&
               std::abs(g.row_step.x) * g.half_rows < kNegligibleDrift * std::abs(g.column_step.x);
    };
    const Footprint turned{f.centre, f.row_step, f.column_step, f.half_rows, f.half_columns, true};
    if (is_aligned(turned)) f = turned;
    f.rotated = !is_aligned(f);
    if (!f.rotated) f.column_step.y = f.row_step.x = 0.0;
    f.half = f.rotated ? inscribed_half_sides(f)
                       : MapPoint{f.half_columns * f.pixel_width(), f.half_rows * f.pixel_height()};
    return f;
}

/// How the footprint's rectangle becomes one in metres.
struct Projection {
    Georeference place;
    MapPoint centre_m;
    MapPoint half_m;
    double pixel_m = 0.0;
    /// From metres north of `centre_m` to the file's y, less that of its centre. Null where they are in
    /// proportion, as x always is.
    std::function<double(double)> map_y;
};

Projection keep_projection(const Footprint& f, const Georeference& place, double unit_m) {
    return {.place = place,
            .centre_m = {f.centre.x * unit_m, f.centre.y * unit_m},
            .half_m = {f.half.x * unit_m, f.half.y * unit_m},
            .pixel_m = std::min(f.pixel_width(), f.pixel_height()) * unit_m};
}

/// Longitude and latitude at shares, -1 to 1, of the way from the centre to the rectangle's sides.
std::optional<MapPoint> degrees_at(const Crs& crs, const Footprint& f, double east, double north) {
    return crs.to_degrees({f.centre.x + east * f.half.x, f.centre.y + north * f.half.y});
}

double wrap_degrees(double longitude) {
    return std::remainder(longitude, 360.0);
}

/// The share by which distances at the centre differ from those on the ground, in the worse direction.
double scale_error(const Crs& crs, const Footprint& f) {
    const auto in_space = [&](MapPoint degrees) {
        const double latitude = math::radians(degrees.y);
        const double a = crs.semi_major_m();
        const double b = crs.semi_minor_m();
        const double norm = math::hypot(a * math::cos(latitude), b * math::sin(latitude));
        const double radius = a * a * math::cos(latitude) / norm;
        return std::array{radius * math::cos(math::radians(degrees.x)),
                          radius * math::sin(math::radians(degrees.x)), b * b * math::sin(latitude) / norm};
    };
    constexpr double kStepM = 100.0;
    const double step = kStepM / crs.unit_m();
    const auto centre = crs.to_degrees(f.centre);
    double worst = 0.0;
    for (const MapPoint offset : {MapPoint{step, 0.0}, MapPoint{0.0, step}}) {
        const auto beside = crs.to_degrees({f.centre.x + offset.x, f.centre.y + offset.y});
        if (!centre || !beside) return 0.0;
        const auto p = in_space(*centre);
        const auto q = in_space(*beside);
        const double ground_m = math::hypot(math::hypot(p[0] - q[0], p[1] - q[1]), p[2] - q[2]);
        worst = std::max(worst, std::abs(kStepM / ground_m - 1.0));
    }
    return worst;
}

/// Whether columns are meridians and rows parallels, as in Web Mercator.
bool is_cylindrical(const Crs& crs, const Footprint& f) {
    const auto north_east = degrees_at(crs, f, 0.5, 1.0);
    const auto south_east = degrees_at(crs, f, 0.5, -1.0);
    const auto north = degrees_at(crs, f, 0.0, 1.0);
    const auto south = degrees_at(crs, f, 0.0, -1.0);
    const auto same = [](double a, double b) { return std::abs(wrap_degrees(a - b)) < 2e-9; };
    return north_east && south_east && north && south && same(north_east->x, south_east->x) &&
           same(north->x, south->x) && same(north_east->y, north->y) && north->y > south->y;
}

Projection project_to_mercator(const fs::path& path, const Crs& crs, const Footprint& f,
                               std::vector<std::string>& notes) {
    const auto at = [&](double east, double north) {
        return degrees_at(crs, f, east, north).value_or(MapPoint{0.0, 999.0});
    };
    const double north_deg = at(0, 1).y;
    const double south_deg = at(0, -1).y;
    if (north_deg > 91.0 || south_deg < -91.0) {
        refuse_file(path,
                    fmt::format("its system is {}, but its coordinates are not on the globe", crs.name()),
                    "Give it the right system, with gdal_edit.py -a_srs for one");
    }
    // Rounded so that the system's text holds these numbers exactly.
    const auto rounded = [](double degrees) { return std::round(degrees * 1e6) / 1e6; };
    const double centre_deg = wrap_degrees(at(0, 0).x);
    const MapPoint origin{rounded(centre_deg), rounded((north_deg + south_deg) / 2)};
    const Mercator mercator(crs.semi_major_m(), crs.semi_minor_m(), origin.y);
    const double poleward_deg = std::max(north_deg, -south_deg);
    if (poleward_deg > kHighestLatitudeDeg + 0.1 || mercator.scale(poleward_deg) > kWorstMercatorScale) {
        refuse_file(
            path,
            fmt::format("from latitude {:.1f} to {:.1f} it is too tall, or too near a pole, to lay flat "
                        "at true scale",
                        south_deg, north_deg),
            "Crop it, or project it with gdalwarp -t_srs");
    }

    const double north_m = mercator.northing_m(north_deg);
    const double south_m = mercator.northing_m(south_deg);
    const double half_width_deg = 2 * wrap_degrees(at(0.5, 0).x - centre_deg);
    Projection projection{
        .place = crs.local_mercator(origin),
        .centre_m = {(centre_deg - origin.x) * mercator.metres_per_degree_east(), (north_m + south_m) / 2},
        .half_m = {half_width_deg * mercator.metres_per_degree_east(), (north_m - south_m) / 2}};
    projection.pixel_m = f.pixel_height() * projection.half_m.y / f.half.y;
    projection.map_y = [=, centre_m = projection.centre_m.y](double offset_m) {
        const double latitude_deg = mercator.latitude_deg(centre_m + offset_m);
        return crs.from_degrees({origin.x, latitude_deg}).value_or(f.centre).y - f.centre.y;
    };
    notes.push_back(
        fmt::format("Projected from {} to metres, true to scale at latitude {:.3f} and within {:.2f} % "
                    "at the north and south edges.",
                    crs.name(), origin.y, 100 * (mercator.scale(poleward_deg) - 1.0)));
    return projection;
}

/// No survey has pixels of under 5 cm and lies within a few metres of its origin, but not at it.
bool looks_like_degrees(const Footprint& f) {
    const bool at_origin = std::abs(std::abs(f.centre.x) - f.half.x) <= f.pixel_width() &&
                           std::abs(std::abs(f.centre.y) - f.half.y) <= f.pixel_height();
    return f.pixel_height() < (at_origin ? 0.001 : 0.05) && std::abs(f.centre.x) <= 360.0 &&
           std::abs(f.centre.y) + f.half.y <= 90.0;
}

Projection choose_projection(const fs::path& path, const RasterHeader& header, const Footprint& f,
                             Placement& placement) {
    std::vector<std::string>& notes = placement.notes;
    if (header.crs.empty()) {
        const bool degrees = looks_like_degrees(f);
        notes.push_back(
            fmt::format("The file names no coordinate system, so its coordinates were taken as {}.",
                        degrees ? "degrees, which they look like" : "metres"));
        return degrees ? project_to_mercator(path, Crs::wgs84(), f, notes) : keep_projection(f, {}, 1.0);
    }
    const std::optional<Crs> crs = Crs::parse(header.crs);
    if (!crs) refuse_file(path, "its coordinate system cannot be read", "Correct or remove its .prj file");
    placement.height_unit_m = crs->height_unit_m();
    placement.depths = crs->has_depths();
    if (crs->has_westings()) {
        notes.push_back(fmt::format(
            "{} counts westward, so north is not up in this world. To turn it, project the file to its UTM "
            "zone with gdalwarp.",
            crs->name()));
    }
    if (crs->is_geographic()) return project_to_mercator(path, *crs, f, notes);

    const double error = crs->is_projected() ? scale_error(*crs, f) : 0.0;
    placement.map_unit_m = crs->unit_m();
    if (error > kScaleTolerance) {
        if (is_cylindrical(*crs, f)) return project_to_mercator(path, *crs, f, notes);
        notes.push_back(
            fmt::format("Distances in {} are off by {:.1f} % here, and were kept so. For true scale, "
                        "project the file to its UTM zone with gdalwarp.",
                        crs->name(), 100 * error));
    }
    if (crs->unit_m() != 1.0) {
        notes.push_back(
            fmt::format("Distances were converted to metres from units of {:.7g} m.", crs->unit_m()));
    }
    return keep_projection(f, crs->in_metres(), crs->unit_m());
}

bool has_square_pixels(const Footprint& f) {
    const double difference = std::abs(f.pixel_width() - f.pixel_height());
    return !f.rotated && difference * f.half_rows < kNegligibleDrift * f.pixel_width() &&
           difference < 0.001 * f.pixel_width();
}

void keep_samples(const Footprint& f, Placement& placement) {
    const int last_column = static_cast<int>(2 * f.half_columns);
    const int last_row = static_cast<int>(2 * f.half_rows);
    placement.frame = {last_column + 1, last_row + 1, f.pixel_width() * placement.map_unit_m};
    placement.sampling.across = [=](int x) { return f.column_step.x > 0 ? x : last_column - x; };
    placement.sampling.down = [=](int y) { return f.row_step.y < 0 ? y : last_row - y; };
}

void choose_samples(const fs::path& path, const Footprint& f, const Projection& projection, int size,
                    Placement& placement) {
    const MapPoint half_m = projection.half_m;
    const double cell_m = size > 0 ? 2 * std::max(half_m.x, half_m.y) / (size - 1) : projection.pixel_m;
    const double columns = std::max(std::round(2 * half_m.x / cell_m), 1.0) + 1;
    const double rows = std::max(std::round(2 * half_m.y / cell_m), 1.0) + 1;
    if (!std::isnormal(cell_m) || (size == 0 && std::max(columns, rows) > kMostResampledSide)) {
        refuse_file(path, "its pixels are too far from square to keep its resolution",
                    "Choose one with --size");
    }
    placement.frame = {static_cast<int>(columns), static_cast<int>(rows), cell_m};

    const std::array<double, 6> t = f.to_samples();
    if (f.rotated) placement.sampling.rotation = t;
    placement.sampling.across = [=](int x) {
        const double offset = (x - (columns - 1) / 2) * cell_m * f.half.x / half_m.x;
        return f.rotated ? offset : t[0] + t[1] * offset;
    };
    placement.sampling.down = [=, map_y = projection.map_y](int y) {
        const double north_m = ((rows - 1) / 2 - y) * cell_m;
        const double offset = map_y ? map_y(north_m) : north_m * f.half.y / half_m.y;
        return f.rotated ? offset : t[3] + t[5] * offset;
    };
}

}  // namespace

Placement place_on_map(const fs::path& path, const RasterHeader& header, int size) {
    const Footprint f = find_footprint(path, header, header.transform.value_or(GeoTransform{}));
    Placement placement;
    const Projection projection = choose_projection(path, header, f, placement);
    placement.pixel_m = projection.pixel_m;
    placement.sampling.transposed = f.transposed;

    const bool own_size = size == 0 || size == std::max(header.width, header.height);
    if (own_size && !projection.map_y && has_square_pixels(f)) {
        keep_samples(f, placement);
    } else {
        choose_samples(path, f, projection, size, placement);
        if (f.rotated) {
            const double kept =
                f.half.x * f.half.y / (f.half_columns * f.half_rows * std::abs(f.determinant()));
            placement.notes.push_back(fmt::format(
                "The file is rotated; the largest north-up rectangle in it, {:.0f} % of its area, was kept.",
                100 * kept));
        }
        placement.notes.push_back(fmt::format(
            "Its {} x {} samples were resampled to {} x {}, {:.4g} m apart.", header.width, header.height,
            placement.frame.width, placement.frame.height, placement.frame.cell_m));
    }
    placement.place = projection.place;
    placement.place.easting_m = projection.centre_m.x - placement.frame.extent_x_m() / 2;
    placement.place.northing_m = projection.centre_m.y + placement.frame.extent_y_m() / 2;
    const double farthest_m =
        std::max({std::abs(placement.place.easting_m), std::abs(placement.place.northing_m),
                  placement.frame.extent_x_m(), placement.frame.extent_y_m()});
    if (!(farthest_m <= kMostExtentM && placement.frame.cell_m >= kLeastCellM)) {
        refuse_file(path,
                    fmt::format("cells of {:.3g} m that reach to {:.3g} m are on no planet",
                                placement.frame.cell_m, farthest_m),
                    "Correct its corner and the size of its pixels");
    }
    return placement;
}

Placement place_on_canvas(const RasterHeader& header, const Frame& canvas) {
    const int side = std::min(header.width, header.height);
    const auto stretch = [=](int file_count, int canvas_count) {
        return [=, first = (file_count - side) / 2](int i) {
            return first + i * (side - 1.0) / (canvas_count - 1);
        };
    };
    Placement placement{
        .frame = canvas,
        .sampling = {stretch(header.width, canvas.width), stretch(header.height, canvas.height)},
        .pixel_m = canvas.extent_x_m() / (side - 1)};
    if (header.width != header.height) {
        placement.notes.push_back(
            fmt::format("The {} x {} image was cropped to its centre square.", header.width, header.height));
    }
    return placement;
}

}  // namespace thalweg
