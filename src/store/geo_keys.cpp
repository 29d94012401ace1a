// The tags that place a GeoTIFF on a map.
#include <tiffio.h>

#include <array>
#include <charconv>
#include <optional>
#include <string>

#include "store/geotiff.hpp"
#include "store/geotiff_parts.hpp"

namespace thalweg {
namespace {

// The tags and keys of OGC GeoTIFF.
constexpr std::uint32_t kPixelScaleTag = 33550;
constexpr std::uint32_t kTiePointTag = 33922;
constexpr std::uint32_t kKeyDirectoryTag = 34735;
constexpr std::uint32_t kKeyNumbersTag = 34736;
constexpr std::uint32_t kKeyTextTag = 34737;
constexpr int kModelTypeKey = 1024;
constexpr int kRasterTypeKey = 1025;
constexpr int kCitationKey = 1026;
constexpr int kGeographicCrsKey = 2048;
constexpr int kDatumKey = 2050;
constexpr int kAngularUnitKey = 2054;
constexpr int kEllipsoidKey = 2056;
constexpr int kSemiMajorKey = 2057;
constexpr int kSemiMinorKey = 2058;
constexpr int kProjectedCrsKey = 3072;
constexpr int kProjectedCitationKey = 3073;
constexpr int kProjectionKey = 3074;
constexpr int kMethodKey = 3075;
constexpr int kLinearUnitKey = 3076;
constexpr int kStandardParallelKey = 3078;
constexpr int kOriginLongitudeKey = 3080;
constexpr int kOriginLatitudeKey = 3081;
constexpr int kFalseEastingKey = 3082;
constexpr int kFalseNorthingKey = 3083;
constexpr int kProjectedModel = 1;
constexpr int kGeographicModel = 2;
constexpr int kPixelIsArea = 1;
constexpr int kPixelIsPoint = 2;
constexpr int kMercator = 7;
constexpr int kMetre = 9001;
constexpr int kDegree = 9102;
constexpr int kWgs84 = 4326;
constexpr int kUserDefined = 32767;

void declare_geotiff_tags(TIFF* tiff) {
    static std::string name = "GeoTIFF";
    const auto field = [](std::uint32_t tag, TIFFDataType type) {
        return TIFFFieldInfo{tag,
                             TIFF_VARIABLE,
                             TIFF_VARIABLE,
                             type,
                             FIELD_CUSTOM,
                             1,
                             static_cast<unsigned char>(type != TIFF_ASCII),
                             name.data()};
    };
    const std::array fields{field(kPixelScaleTag, TIFF_DOUBLE), field(kTiePointTag, TIFF_DOUBLE),
                            field(kKeyDirectoryTag, TIFF_SHORT), field(kKeyNumbersTag, TIFF_DOUBLE),
                            field(kKeyTextTag, TIFF_ASCII)};
    TIFFMergeFieldInfo(tiff, fields.data(), fields.size());
}

/// Keys must be added in rising order.
class GeoKeys {
public:
    void code(int key, int value) { add(key, 0, 1, value); }
    void number(int key, double value) {
        add(key, kKeyNumbersTag, 1, numbers_.size());
        numbers_.push_back(value);
    }
    void text(int key, std::string_view value) {
        add(key, kKeyTextTag, value.size() + 1, text_.size());
        text_.append(value).append("|");
    }

    /// The first pixel is at (x, y), and rows run south.
    void write(TIFF* tiff, double x, double y, double pixel_width, double pixel_height) const {
        const std::array scale{pixel_width, pixel_height, 0.0};
        const std::array tie{0.0, 0.0, 0.0, x, y, 0.0};
        declare_geotiff_tags(tiff);
        const auto set = [&](std::uint32_t tag, const auto& values) {
            if (!values.empty()) TIFFSetField(tiff, tag, static_cast<int>(values.size()), values.data());
        };
        set(kPixelScaleTag, scale);
        set(kTiePointTag, tie);
        set(kKeyDirectoryTag, directory_);
        set(kKeyNumbersTag, numbers_);
        if (!text_.empty()) TIFFSetField(tiff, kKeyTextTag, text_.c_str());
    }

private:
    void add(std::size_t key, std::size_t location, std::size_t count, std::size_t value) {
        for (const std::size_t word : {key, location, count, value})
            directory_.push_back(static_cast<std::uint16_t>(word));
        ++directory_[3];
    }

    /// Its version, and then the number of keys.
    std::vector<std::uint16_t> directory_{1, 1, 0, 0};
    std::vector<double> numbers_;
    std::string text_;
};

struct LocalMercator {
    int geographic_epsg;
    double parallel_deg;
    double meridian_deg;
};

/// What a survey in degrees is projected to. Empty for any other system, or on a datum without a code.
std::optional<LocalMercator> find_local_mercator(std::string_view wkt) {
    const std::size_t projection = wkt.find(R"("]],PROJECTION["Mercator_2SP"])");
    if (!wkt.starts_with(R"(PROJCS[")" + std::string(detail::kLocalMercatorName) + '"') ||
        projection == std::string_view::npos || wkt.find(R"(UNIT["degree")") > projection) {
        return std::nullopt;
    }
    const auto last_number = [](std::string_view text, std::string_view label) -> std::optional<double> {
        const std::size_t at = text.rfind(label);
        double value = 0;
        if (at == std::string_view::npos ||
            std::from_chars(text.data() + at + label.size(), text.data() + text.size(), value).ec !=
                std::errc())
            return std::nullopt;
        return value;
    };
    const std::string_view geographic = wkt.substr(0, projection);
    const auto code = last_number(geographic.substr(geographic.rfind('[') + 1), R"("EPSG",")");
    const auto parallel = last_number(wkt, R"("standard_parallel_1",)");
    const auto meridian = last_number(wkt, R"("central_meridian",)");
    if (!code || !parallel || !meridian || !(*code > 0 && *code < kUserDefined)) return std::nullopt;
    return LocalMercator{static_cast<int>(*code), *parallel, *meridian};
}

}  // namespace

void detail::set_georeference(TIFF* tiff, const Frame& frame, const Georeference& place) {
    const std::optional<LocalMercator> mercator = find_local_mercator(place.wkt);
    GeoKeys keys;
    keys.code(kModelTypeKey, place.epsg != 0 || mercator ? kProjectedModel : kUserDefined);
    keys.code(kRasterTypeKey, kPixelIsPoint);
    if (place.epsg != 0) {
        keys.code(kProjectedCrsKey, place.epsg);
    } else if (mercator) {
        keys.text(kCitationKey, detail::kLocalMercatorName);
        keys.code(kGeographicCrsKey, mercator->geographic_epsg);
        keys.code(kProjectedCrsKey, kUserDefined);
        keys.code(kProjectionKey, kUserDefined);
        keys.code(kMethodKey, kMercator);
    } else if (!place.wkt.empty()) {
        // How ArcGIS and GDAL carry a system that has no code.
        keys.text(kProjectedCitationKey, "ESRI PE String = " + place.wkt);
    } else {
        keys.text(kCitationKey, kLocalGridName);
    }
    keys.code(kLinearUnitKey, kMetre);
    if (mercator) {
        keys.number(kStandardParallelKey, mercator->parallel_deg);
        keys.number(kOriginLongitudeKey, mercator->meridian_deg);
        for (const int key : {kOriginLatitudeKey, kFalseEastingKey, kFalseNorthingKey}) keys.number(key, 0);
    }
    keys.write(tiff, place.easting_m, place.northing_m, frame.cell_m, frame.cell_m);
}

void detail::set_georeference(TIFF* tiff, const Frame& frame, WholeSphere sphere) {
    const bool earth = sphere.radius_m == 6371e3;
    GeoKeys keys;
    keys.code(kModelTypeKey, kGeographicModel);
    keys.code(kRasterTypeKey, kPixelIsArea);
    keys.code(kGeographicCrsKey, earth ? kWgs84 : kUserDefined);
    if (!earth) {
        keys.code(kDatumKey, kUserDefined);
        keys.code(kAngularUnitKey, kDegree);
        keys.code(kEllipsoidKey, kUserDefined);
        keys.number(kSemiMajorKey, sphere.radius_m);
        keys.number(kSemiMinorKey, sphere.radius_m);
    }
    keys.write(tiff, -180, 90, 360.0 / frame.width, 180.0 / frame.height);
}

}  // namespace thalweg
