#include "io/crs.hpp"

#include <cmath>
#include <cstdlib>
#include <string_view>

#include "core/math.hpp"
#include "io/gdal_library.hpp"
#include "store/geotiff_parts.hpp"

namespace thalweg {
namespace {

/// GeoTIFF keeps a code in 16 bits, and reserves those above this.
constexpr long kLastGeoTiffCode = 32766;

std::shared_ptr<void> own(OGRSpatialReferenceH system) {
    if (system == nullptr) return nullptr;
    gdal().OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return {system, gdal().OSRRelease};
}

std::shared_ptr<void> make_transformation(void* from, void* to) {
    return {gdal().OCTNewCoordinateTransformation(from, to), gdal().OCTDestroyCoordinateTransformation};
}

std::optional<MapPoint> transform(void* transformation, MapPoint point, double steps_per_unit) {
    if (transformation == nullptr ||
        gdal().OCTTransform(transformation, 1, &point.x, &point.y, nullptr) == 0 ||
        !std::isfinite(point.x + point.y)) {
        return std::nullopt;
    }
    return MapPoint{std::round(point.x * steps_per_unit) / steps_per_unit,
                    std::round(point.y * steps_per_unit) / steps_per_unit};
}

std::string to_wkt(void* system) {
    char* text = nullptr;
    gdal().OSRExportToWkt(system, &text);
    const std::unique_ptr<char, void (*)(void*)> owner(text, gdal().VSIFree);
    return text != nullptr ? text : "";
}

int epsg_code(void* system) {
    const char* authority = gdal().OSRGetAuthorityName(system, nullptr);
    const char* digits = gdal().OSRGetAuthorityCode(system, nullptr);
    if (authority == nullptr || digits == nullptr || std::string_view(authority) != "EPSG") return 0;
    const long code = std::strtol(digits, nullptr, 10);
    return code > 0 && code <= kLastGeoTiffCode ? static_cast<int>(code) : 0;
}

bool axis_points(void* system, const char* part, int axis, OGRAxisOrientation way) {
    OGRAxisOrientation found = OAO_Other;
    gdal().OSRGetAxis(system, part, axis, &found);
    return found == way;
}

bool import_text(void* system, std::string text) {
    char* cursor = text.data();
    if (gdal().OSRImportFromWkt(system, &cursor) == OGRERR_NONE) return true;
    // ArcInfo's older form has a keyword on each line.
    const std::unique_ptr<char*, void (*)(char**)> lines(gdal().CSLTokenizeString2(text.c_str(), "\r\n", 0),
                                                         gdal().CSLDestroy);
    return gdal().OSRImportFromESRI(system, lines.get()) == OGRERR_NONE;
}

}  // namespace

std::optional<Crs> Crs::parse(const std::string& text) {
    const GdalLibrary& api = gdal();
    Crs crs;
    crs.system_ = own(api.OSRNewSpatialReference(nullptr));
    void* system = crs.system_.get();
    if (!import_text(system, text)) return std::nullopt;
    if (api.OSRIsCompound(system) != 0) {
        crs.height_unit_m_ = api.OSRGetTargetLinearUnits(system, "VERT_CS", nullptr);
        crs.depths_ = axis_points(system, "VERT_CS", 0, OAO_Down);
    }
    api.OSRDemoteTo2D(system, nullptr);
    api.OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);

    const double degrees_per_unit = math::degrees(api.OSRGetAngularUnits(system, nullptr));
    if (std::abs(degrees_per_unit - 1.0) > 1e-6) crs.degrees_per_unit_ = degrees_per_unit;
    if (crs.is_projected()) {
        const Handle geographic = own(api.OSRCloneGeogCS(system));
        if (!geographic) return std::nullopt;
        crs.to_geographic_ = make_transformation(system, geographic.get());
        crs.from_geographic_ = make_transformation(geographic.get(), system);
    }
    return crs;
}

Crs Crs::wgs84() {
    Crs crs;
    crs.system_ = own(gdal().OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG));
    return crs;
}

bool Crs::is_geographic() const {
    return gdal().OSRIsGeographic(system_.get()) != 0;
}

bool Crs::is_projected() const {
    return gdal().OSRIsProjected(system_.get()) != 0;
}

bool Crs::has_westings() const {
    return axis_points(system_.get(), "PROJCS", 0, OAO_West) ||
           axis_points(system_.get(), "PROJCS", 1, OAO_West);
}

std::string Crs::name() const {
    const char* name = gdal().OSRGetName(system_.get());
    return name != nullptr ? name : "unnamed";
}

double Crs::unit_m() const {
    return gdal().OSRGetLinearUnits(system_.get(), nullptr);
}

double Crs::semi_major_m() const {
    return gdal().OSRGetSemiMajor(system_.get(), nullptr);
}

double Crs::semi_minor_m() const {
    return gdal().OSRGetSemiMinor(system_.get(), nullptr);
}

std::optional<MapPoint> Crs::to_degrees(MapPoint point) const {
    const auto angles = is_geographic() ? point : transform(to_geographic_.get(), point, 1e9);
    if (!angles) return std::nullopt;
    return MapPoint{angles->x * degrees_per_unit_, angles->y * degrees_per_unit_};
}

std::optional<MapPoint> Crs::from_degrees(MapPoint degrees) const {
    const MapPoint angles{degrees.x / degrees_per_unit_, degrees.y / degrees_per_unit_};
    return is_geographic() ? angles : transform(from_geographic_.get(), angles, 1e4);
}

Georeference Crs::in_metres() const {
    if (!is_projected()) return {};
    const Handle copy = own(gdal().OSRClone(system_.get()));
    if (unit_m() != 1.0) {
        gdal().OSRSetLinearUnitsAndUpdateParameters(copy.get(), "metre", 1.0);
        gdal().OSRSetProjCS(copy.get(), (name() + ", in metres").c_str());
        return {.wkt = to_wkt(copy.get())};
    }
    if (epsg_code(copy.get()) == 0) gdal().OSRAutoIdentifyEPSG(copy.get());
    const int code = epsg_code(copy.get());
    return code != 0 ? Georeference{.epsg = code} : Georeference{.wkt = to_wkt(system_.get())};
}

Georeference Crs::local_mercator(MapPoint centre) const {
    const Handle mercator = own(gdal().OSRCloneGeogCS(system_.get()));
    gdal().OSRSetProjCS(mercator.get(), std::string(detail::kLocalMercatorName).c_str());
    gdal().OSRSetMercator2SP(mercator.get(), std::abs(centre.y), 0.0, centre.x, 0.0, 0.0);
    return {.wkt = to_wkt(mercator.get())};
}

}  // namespace thalweg
