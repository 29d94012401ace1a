#include "store/geojson.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/error.hpp"
#include "store/line_scanner.hpp"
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

std::string opening(const fs::path& path, const Georeference& place) {
    const auto quoted = [](const std::string& text) {
        return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    return fmt::format(
        R"({{"type":"FeatureCollection","name":{},"crs":{{"type":"name","properties":{{"name":{}}}}},"features":[)",
        quoted(path.stem().string()), quoted(crs_name(place)));
}

Vec2 world_position_m(const Georeference& place, double easting_m, double northing_m) {
    return {static_cast<double>(centimetres(easting_m) - centimetres(place.easting_m)) / 100,
            static_cast<double>(centimetres(place.northing_m) - centimetres(northing_m)) / 100};
}

bool lies_in_world(const Frame& frame, Vec2 at_m) {
    const double slack_m = frame.cell_m + 4 * frame.period_m();
    return at_m.x >= -slack_m && at_m.x <= frame.extent_x_m() + slack_m && at_m.y >= -frame.cell_m &&
           at_m.y <= frame.extent_y_m() + frame.cell_m;
}

/// A feature collection, one feature to a line. The origin and each position are rounded apart and added as
/// integers, so that a reader can take the origin off again exactly.
class Writer {
public:
    Writer(const fs::path& path, const Georeference& place)
        : file_(path),
          east_cm_(centimetres(place.easting_m)),
          north_cm_(centimetres(place.northing_m)),
          text_(opening(path, place)) {}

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
        const Vec2 at_m = world_position_m(place_, number(value[0], -1e12, 1e12, "coordinates"),
                                           number(value[1], -1e12, 1e12, "coordinates"));
        if (!lies_in_world(frame_, at_m)) fail("a point lies outside the world");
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

/// `write_reach` backwards. Nothing unless the line is exactly as that leaves it, and sound.
std::optional<Reach> scan_reach(std::string_view line, int id, const Frame& frame,
                                const Georeference& place) {
    LineScanner in(line);
    const auto id_after = [&](std::string_view key, double most) {
        return in.expect(key).skip("null") ? kNoId : static_cast<int>(in.number(0, most));
    };
    in.expect(R"({"type":"Feature","properties":{"id":)").number(id, id);
    Reach reach{.id = id};
    reach.downstream = id_after(R"(,"downstream":)", id - 1);
    reach.lake = id_after(R"(,"lake":)", 1e9);
    reach.order = static_cast<int>(in.expect(R"(,"order":)").number(1, 100));
    reach.drainage_km2 = in.expect(R"(,"drainage_km2":)").number(0, 1e18);
    reach.discharge_m3_s = in.expect(R"(,"discharge_m3_s":)").number(0, 1e18);
    reach.width_m = in.expect(R"(,"width_m":)").number(0, 1e18);
    reach.depth_m = in.expect(R"(,"depth_m":)").number(0, 1e18);
    in.expect(R"(,"ends":")");
    const auto* ends = std::ranges::find_if(kEndNames, [&](std::string_view name) { return in.skip(name); });
    reach.ends = static_cast<ReachEnd>(ends - kEndNames.begin());

    for (in.expect(R"(","widths_m":[)"); reach.points.empty() || in.skip(",");) {
        reach.points.push_back({.width_m = in.number(0.01, kMaxWidthM)});
    }
    std::string_view before = R"(],"depths_m":[)";
    for (RiverPoint& point : reach.points)
        point.depth_m = in.expect(std::exchange(before, ",")).number(0, kMaxHeightM);
    before = R"(]},"geometry":{"type":"LineString","coordinates":[[)";
    for (RiverPoint& point : reach.points) {
        const double easting_m = in.expect(std::exchange(before, "],[")).number(-1e12, 1e12);
        point.at_m = world_position_m(place, easting_m, in.expect(",").number(-1e12, 1e12));
        point.bed_m = in.expect(",").number(-kMaxHeightM, kMaxHeightM);
        if (!lies_in_world(frame, point.at_m)) return std::nullopt;
    }
    const bool sound = in.expect("]]}}").finished() && ends != kEndNames.end() && reach.points.size() >= 2 &&
                       (reach.ends == ReachEnd::river) == (reach.downstream != kNoId) &&
                       (reach.ends == ReachEnd::lake) == (reach.lake != kNoId);
    return sound ? std::optional(std::move(reach)) : std::nullopt;
}

/// Every tile reads a planet's rivers, and this is ten times as quick as a JSON parser. It gives nothing for
/// a file that is damaged or was saved by another program, which the parser then reads or refuses.
std::optional<std::vector<Reach>> scan_reaches(const fs::path& path, const Frame& frame,
                                               const Georeference& place) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    std::string line;
    if (!std::getline(file, line) || line != opening(path, place)) return std::nullopt;
    std::vector<Reach> reaches;
    for (bool more = true; more && std::getline(file, line);) {
        more = line.ends_with(',');
        if (more) line.pop_back();
        std::optional<Reach> reach = scan_reach(line, static_cast<int>(reaches.size()), frame, place);
        if (!reach) return std::nullopt;
        reaches.push_back(std::move(*reach));
    }
    if (!std::getline(file, line) || line != "]}" || std::getline(file, line)) return std::nullopt;
    return reaches;
}

Lake read_lake(const Reader& in, const Json& properties, const Json& coordinates, const Waters& so_far) {
    Lake lake{.id = static_cast<int>(so_far.lakes.size()),
              .level_m = in.property(properties, "level_m", -kMaxHeightM, kMaxHeightM),
              .area_m2 = in.property(properties, "area_m2"),
              .depth_m = in.property(properties, "depth_m"),
              .outlet = in.id(properties, "outlet", so_far.reaches.size()),
              .closed = properties.contains("closed") && in.property(properties, "closed", 0, 1) > 0};
    for (const Json& points : in.array(coordinates, 1, "coordinates")) {
        Ring& ring = lake.shore.rings.emplace_back();
        for (const Json& point : in.array(points, 4, "coordinates")) ring.push_back(in.position(point));
        if (ring.front() != ring.back()) in.fail("a ring is not closed");
        ring.pop_back();
    }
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
    if (auto reaches = scan_reaches(rivers_path, frame, place)) {
        waters.reaches = std::move(*reaches);
    } else {
        Reader rivers(rivers_path, frame, place);
        rivers.read("LineString", [&](const Json& properties, const Json& coordinates) {
            waters.reaches.push_back(read_reach(rivers, properties, coordinates, waters.reaches.size()));
        });
    }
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

}  // namespace thalweg
