#include "store/geojson.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::array<std::string_view, 4> kEndNames{"river", "lake", "sea", "edge"};
constexpr int kMaxDepth = 12;
constexpr double kMaxHeightM = 1e6;
constexpr double kMaxWidthM = 1e5;

std::int64_t centimetres(double metres) {
    return std::llround(metres * 100);
}

double id_or_nan(int id) {
    return id == kNoId ? std::numeric_limits<double>::quiet_NaN() : id;
}

/// A feature collection, one feature to a line. The origin and each position are rounded apart and added as
/// integers, so that a reader can take the origin off again exactly.
class Writer {
public:
    Writer(const fs::path& path, const Georeference& place)
        : file_(path), east_cm_(centimetres(place.easting_m)), north_cm_(centimetres(place.northing_m)) {
        const auto quoted = [](const std::string& text) {
            return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
        };
        text_ = fmt::format(
            R"({{"type":"FeatureCollection","name":{},"crs":{{"type":"name","properties":{{"name":{}}}}},"features":[)",
            quoted(path.stem().string()), quoted(crs_name(place)));
    }

    void begin_feature(std::span<const NumberProperty> properties) {
        text_ += std::exchange(first_, false) ? "\n" : ",\n";
        text_ += R"({"type":"Feature","properties":{)";
        list(properties, "", "", [&](const NumberProperty& property) {
            text_ += fmt::format("\"{}\":", property.name);
            text_ += std::isfinite(property.value) ? fmt::format("{:.{}f}", property.value, property.decimals)
                                                   : "null";
        });
    }
    void begin_geometry(std::string_view type) {
        text_ += fmt::format(R"(}},"geometry":{{"type":"{}","coordinates":)", type);
    }
    void end_feature() {
        text_ += "}}";
        if (text_.size() > 1 << 20) flush();
    }
    void close() {
        text_ += "\n]}\n";
        flush();
        file_.close();
    }

    void text(std::string_view text) { text_ += text; }
    void length(std::int64_t cm) {
        if (cm < 0) text_ += '-';
        const std::int64_t size = std::abs(cm);
        text_ += fmt::format_int(size / 100).c_str();
        text_ += {'.', static_cast<char>('0' + size / 10 % 10), static_cast<char>('0' + size % 10)};
    }
    /// Without its closing bracket.
    void position(Vec2 at_m) {
        text_ += '[';
        length(east_cm_ + centimetres(at_m.x));
        text_ += ',';
        length(north_cm_ - centimetres(at_m.y));
    }
    template <class Items, class Write>
    void list(const Items& items, std::string_view open, std::string_view close, const Write& write) {
        text_ += open;
        bool first = true;
        for (const auto& item : items) {
            if (!std::exchange(first, false)) text_ += ',';
            write(item);
        }
        text_ += close;
    }

private:
    void flush() {
        file_.write(text_.data(), text_.size());
        text_.clear();
    }

    OutputFile file_;
    std::int64_t east_cm_, north_cm_;
    std::string text_;
    bool first_ = true;
};

void write_reach(const Reach& reach, Writer& out) {
    out.begin_feature(std::vector<NumberProperty>{{"id", id_or_nan(reach.id)},
                                                  {"downstream", id_or_nan(reach.downstream)},
                                                  {"lake", id_or_nan(reach.lake)},
                                                  {"order", static_cast<double>(reach.order)},
                                                  {"drainage_km2", reach.drainage_km2, 4},
                                                  {"discharge_m3_s", reach.discharge_m3_s, 4},
                                                  {"width_m", reach.width_m, 2},
                                                  {"depth_m", reach.depth_m, 2}});
    out.text(fmt::format(R"(,"ends":"{}")", kEndNames[static_cast<int>(reach.ends)]));
    out.list(reach.points, R"(,"widths_m":[)", "]",
             [&](const RiverPoint& point) { out.length(centimetres(point.width_m)); });
    out.list(reach.points, R"(,"depths_m":[)", "]",
             [&](const RiverPoint& point) { out.length(centimetres(point.depth_m)); });
    out.begin_geometry("LineString");
    out.list(reach.points, "[", "]", [&](const RiverPoint& point) {
        out.position(point.at_m);
        out.text(",");
        out.length(centimetres(point.bed_m));
        out.text("]");
    });
    out.end_feature();
}

/// Reads a collection one feature at a time, and checks every value that it hands out.
class Reader {
public:
    Reader(fs::path path, const Frame& frame, const Georeference& place)
        : path_(std::move(path)), frame_(frame), place_(place) {}

    /// Calls `take(properties, coordinates)` for each feature, whose "id" must be its place.
    template <class Take>
    void read(std::string_view geometry_type, const Take& take) {
        std::error_code error;
        std::ifstream file;
        if (fs::is_regular_file(path_, error)) file.open(path_, std::ios::binary);
        if (!file.is_open()) fail("it is missing or cannot be read");
        int count = 0;
        bool in_features = false;
        const auto on_event = [&](int depth, Json::parse_event_t event, Json& parsed) {
            if (depth > kMaxDepth) fail("it is nested too deeply");
            if (depth == 1 && event == Json::parse_event_t::key) in_features = parsed == "features";
            if (!in_features || depth != 2 || event != Json::parse_event_t::object_end) return true;
            feature_ = count++;
            const Json& properties = member(parsed, "properties");
            const Json& geometry = member(parsed, "geometry");
            check(member(geometry, "type") == geometry_type, "type");
            check(id(properties, "id", count) == feature_, "id");
            take(properties, member(geometry, "coordinates"));
            feature_ = kNoId;
            return false;
        };
        try {
            const Json rest = Json::parse(file, on_event);
            check(member(rest, "features") == Json::array(), "features");
        } catch (const Json::parse_error& fault) {
            fail(fmt::format("it is cut short or damaged at byte {}", fault.byte));
        } catch (const Json::out_of_range&) {
            fail("it holds a number that is out of range");
        }
    }

    [[noreturn]] void fail(std::string_view fault) const {
        throw InputError(
            fmt::format("{}: {}{}. Restore the file from a copy, or make the world again", path_.string(),
                        feature_ == kNoId ? "" : fmt::format("in feature {}, ", feature_), fault));
    }
    void check(bool ok, std::string_view key) const {
        if (!ok) fail(fmt::format("\"{}\" is missing or wrong", key));
    }
    const Json& member(const Json& object, const char* key) const {
        check(object.contains(key), key);
        return object[key];
    }
    const Json& array(const Json& value, std::size_t least, const char* key) const {
        check(value.is_array() && value.size() >= least, key);
        return value;
    }
    double number(const Json& value, double lo, double hi, const char* key) const {
        check(value.is_number() && value.get<double>() >= lo && value.get<double>() <= hi, key);
        return value.get<double>() + 0.0;
    }
    double property(const Json& properties, const char* key, double lo = 0, double hi = 1e18) const {
        return number(member(properties, key), lo, hi, key);
    }
    /// Null, or under `end`.
    int id(const Json& properties, const char* key, std::size_t end) const {
        const Json& value = member(properties, key);
        if (value.is_null()) return kNoId;
        check(value.is_number_unsigned() && value.get<std::size_t>() < end, key);
        return value.get<int>();
    }
    Vec2 position(const Json& value) const {
        array(value, 2, "coordinates");
        const auto cm = [&](int axis) {
            return centimetres(number(value[axis], -1e12, 1e12, "coordinates"));
        };
        const Vec2 at_m{static_cast<double>(cm(0) - centimetres(place_.easting_m)) / 100,
                        static_cast<double>(centimetres(place_.northing_m) - cm(1)) / 100};
        const double slack_m = frame_.cell_m + 4 * frame_.period_m();
        if (at_m.x < -slack_m || at_m.x > frame_.extent_x_m() + slack_m || at_m.y < -frame_.cell_m ||
            at_m.y > frame_.extent_y_m() + frame_.cell_m) {
            fail("a point lies outside the world");
        }
        return at_m;
    }

private:
    fs::path path_;
    Frame frame_;
    Georeference place_;
    int feature_ = kNoId;
};

Reach read_reach(const Reader& in, const Json& properties, const Json& coordinates, std::size_t id) {
    const auto* ends = std::find_if(kEndNames.begin(), kEndNames.end(), [&](std::string_view name) {
        return in.member(properties, "ends") == name;
    });
    in.check(ends != kEndNames.end(), "ends");
    Reach reach{.id = static_cast<int>(id),
                .downstream = in.id(properties, "downstream", id),
                .ends = static_cast<ReachEnd>(ends - kEndNames.begin()),
                .lake = in.id(properties, "lake", std::numeric_limits<int>::max()),
                .order = static_cast<int>(in.property(properties, "order", 1, 100)),
                .drainage_km2 = in.property(properties, "drainage_km2"),
                .discharge_m3_s = in.property(properties, "discharge_m3_s"),
                .width_m = in.property(properties, "width_m"),
                .depth_m = in.property(properties, "depth_m")};
    in.check((reach.ends == ReachEnd::river) == (reach.downstream != kNoId), "downstream");
    in.check((reach.ends == ReachEnd::lake) == (reach.lake != kNoId), "lake");
    const std::size_t count = in.array(coordinates, 2, "coordinates").size();
    const Json& widths = in.array(in.member(properties, "widths_m"), count, "widths_m");
    const Json& depths = in.array(in.member(properties, "depths_m"), count, "depths_m");
    for (std::size_t i = 0; i < count; ++i) {
        const Json& point = in.array(coordinates[i], 3, "coordinates");
        reach.points.push_back({in.position(point),
                                in.number(point[2], -kMaxHeightM, kMaxHeightM, "coordinates"),
                                in.number(widths[i], 0.01, kMaxWidthM, "widths_m"),
                                in.number(depths[i], 0, kMaxHeightM, "depths_m")});
    }
    return reach;
}

Polygon read_polygon(const Reader& in, const Json& coordinates) {
    Polygon polygon;
    for (const Json& points : in.array(coordinates, 1, "coordinates")) {
        Ring& ring = polygon.rings.emplace_back();
        for (const Json& point : in.array(points, 4, "coordinates")) ring.push_back(in.position(point));
        if (ring.front() != ring.back()) in.fail("a ring is not closed");
        ring.pop_back();
    }
    return polygon;
}

Lake read_lake(const Reader& in, const Json& properties, const Json& coordinates, const Waters& so_far) {
    Lake lake{.id = static_cast<int>(so_far.lakes.size()),
              .level_m = in.property(properties, "level_m", -kMaxHeightM, kMaxHeightM),
              .area_m2 = in.property(properties, "area_m2"),
              .depth_m = in.property(properties, "depth_m"),
              .outlet = in.id(properties, "outlet", so_far.reaches.size()),
              .closed = properties.contains("closed") && in.property(properties, "closed", 0, 1) > 0};
    lake.shore = read_polygon(in, coordinates);
    return lake;
}

}  // namespace

void write_polygons(const fs::path& path, const Georeference& place,
                    std::span<const PolygonFeature> features) {
    Writer out(path, place);
    for (const PolygonFeature& feature : features) {
        out.begin_feature(feature.properties);
        out.begin_geometry("Polygon");
        out.list(feature.polygon.rings, "[", "]", [&](Ring ring) {
            ring.push_back(ring.front());
            out.list(ring, "[", "]", [&](Vec2 at_m) {
                out.position(at_m);
                out.text("]");
            });
        });
        out.end_feature();
    }
    out.close();
}

void write_waters(const fs::path& rivers_path, const fs::path& lakes_path, const Georeference& place,
                  const Waters& waters) {
    Writer out(rivers_path, place);
    for (const Reach& reach : waters.reaches) write_reach(reach, out);
    out.close();

    std::vector<PolygonFeature> lakes;
    lakes.reserve(waters.lakes.size());
    for (const Lake& lake : waters.lakes) {
        lakes.push_back({lake.shore,
                         {{"id", id_or_nan(lake.id)},
                          {"level_m", lake.level_m, 2},
                          {"area_m2", lake.area_m2, 1},
                          {"depth_m", lake.depth_m, 2},
                          {"outlet", id_or_nan(lake.outlet)}}});
        if (lake.closed) lakes.back().properties.push_back({"closed", 1});
    }
    write_polygons(lakes_path, place, lakes);
}

Waters read_waters(const fs::path& rivers_path, const fs::path& lakes_path, const Frame& frame,
                   const Georeference& place) {
    Waters waters;
    Reader rivers(rivers_path, frame, place);
    rivers.read("LineString", [&](const Json& properties, const Json& coordinates) {
        waters.reaches.push_back(read_reach(rivers, properties, coordinates, waters.reaches.size()));
    });
    Reader lakes(lakes_path, frame, place);
    lakes.read("Polygon", [&](const Json& properties, const Json& coordinates) {
        waters.lakes.push_back(read_lake(lakes, properties, coordinates, waters));
    });
    for (const Reach& reach : waters.reaches) {
        if (reach.lake >= static_cast<int>(waters.lakes.size()))
            lakes.fail(fmt::format("it lacks lake {}, in which river {} ends", reach.lake, reach.id));
    }
    return waters;
}

void write_build_zones(const fs::path& path, const Georeference& place, std::span<const BuildZone> zones) {
    std::vector<PolygonFeature> features;
    features.reserve(zones.size());
    for (const BuildZone& zone : zones) {
        features.push_back({zone.outline,
                            {{"id", static_cast<double>(features.size())},
                             {"area_m2", zone.area_m2},
                             {"mean_slope_deg", zone.mean_slope_deg, 2},
                             {"mean_height_m", zone.mean_height_m, 2}}});
    }
    write_polygons(path, place, features);
}

void read_build_zones(const fs::path& path, const Frame& frame, const Georeference& place,
                      const std::function<void(const BuildZone&)>& take) {
    Reader in(path, frame, place);
    in.read("Polygon", [&](const Json& properties, const Json& coordinates) {
        take({read_polygon(in, coordinates), in.property(properties, "area_m2"),
              in.property(properties, "mean_slope_deg", 0, 90),
              in.property(properties, "mean_height_m", -kMaxHeightM, kMaxHeightM)});
    });
}

}  // namespace thalweg
