#include "store/world_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "detail/stored_limits.hpp"
#include "store/geotiff.hpp"
#include "store/unfinished_bake.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::string_view kMetaFile = "meta.json";
constexpr std::string_view kHeightFile = "geology.tif";
constexpr std::string_view kLandFile = "fields/land.tif";
constexpr const char* kClassField = "class";
constexpr const char* kRaisedField = "raised";
constexpr std::uintmax_t kMaxMetaBytes = 64 << 20;
constexpr int kMaxMetaDepth = 64;
constexpr std::int64_t kMaxSide = 1 << 22;

std::string field_file(const std::string& name) {
    return "fields/" + name + ".tif";
}

bool is_field_name(const std::string& name) {
    return !name.empty() &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

std::set<std::string> field_names(const Geology& geology) {
    std::set<std::string> names;
    for (const auto& field : geology.fields) names.insert(field.first);
    for (const auto& field : geology.packed_fields) names.insert(field.first);
    if (!geology.classes.empty()) names.insert(kClassField);
    if (!geology.raised.empty()) names.insert(kRaisedField);
    return names;
}

void write_field(const Context& ctx, const StagedFolder& folder, const Geology& geology,
                 const std::string& name) {
    assert(is_field_name(name) && field_file(name) != kLandFile);
    const fs::path path = folder.file(field_file(name));
    if (const Grid<float>* values = geology.field(name)) {
        write_geotiff(ctx, path, geology.frame, geology.place, *values);
    } else if (geology.packed_fields.contains(name)) {
        write_geotiff(path, geology.frame, geology.place, geology.packed_fields.at(name));
    } else {
        write_byte_geotiff(ctx, path, geology.frame, geology.place,
                           name == kClassField ? geology.classes : geology.raised);
    }
}

/// Nearly always the heights say where the land is, and no mask is stored.
bool needs_land_file(const Geology& geology) {
    return !geology.land.empty() &&
           !std::equal(geology.land.begin(), geology.land.end(), geology.height_m.begin(),
                       [&](std::uint8_t land, float height_m) {
                           return (land != 0) == (height_m > geology.sea_level_m);
                       });
}

[[noreturn]] void throw_damaged(const fs::path& path, std::string_view fault) {
    throw InputError(
        fmt::format("{}: {}. Restore it from a copy, or make the world again from its manifest.json.",
                    path.string(), fault));
}

Json parse_meta(const fs::path& path) {
    std::error_code error;
    if (fs::file_size(path, error) > kMaxMetaBytes && !error) throw_damaged(path, "it is too large");
    std::ifstream file(path, std::ios::binary);
    if (!file) throw_damaged(path, "it cannot be read");
    try {
        return Json::parse(file, [&](int depth, Json::parse_event_t, Json&) {
            if (depth > kMaxMetaDepth) throw_damaged(path, "it is nested too deeply");
            return true;
        });
    } catch (const Json::parse_error& fault) {
        throw_damaged(path, fmt::format("it is cut short or damaged at byte {}", fault.byte));
    } catch (const Json::exception&) {
        throw_damaged(path, "it holds a number that is out of range");
    }
}

/// Looks values up by dotted key, and names the key of any that is missing or wrong.
class MetaReader {
public:
    explicit MetaReader(const fs::path& path) : path_(path), root_(parse_meta(path)) {}

    void check(bool ok, std::string_view key) const {
        if (!ok) throw_damaged(path_, fmt::format("\"{}\" is missing or wrong", key));
    }
    const Json& at(const std::string& key, bool (Json::*has_type)() const noexcept) const {
        const Json* value = &root_;
        for (std::size_t start = 0; start < key.size();) {
            const std::size_t end = std::min(key.find('.', start), key.size());
            const auto member = value->find(key.substr(start, end - start));
            check(member != value->end(), key);
            value = &*member;
            start = end + 1;
        }
        check((value->*has_type)(), key);
        return *value;
    }
    bool has(const std::string& name) const { return root_.contains(name); }
    double number(const std::string& key) const { return at(key, &Json::is_number).get<double>(); }
    bool flag(const std::string& key) const { return at(key, &Json::is_boolean).get<bool>(); }
    double number(const std::string& key, double most) const {
        check(std::abs(number(key)) <= most, key);
        return number(key);
    }
    std::int64_t integer(const std::string& key) const {
        return at(key, &Json::is_number_integer).get<std::int64_t>();
    }
    int integer(const std::string& key, std::int64_t lo, std::int64_t hi) const {
        const std::int64_t value = integer(key);
        check(value >= lo && value <= hi, key);
        return static_cast<int>(value);
    }
    Frame frame(const std::string& prefix) const {
        const Frame frame{.width = integer(prefix + "width", 2, kMaxSide),
                          .height = integer(prefix + "height", 2, kMaxSide),
                          .cell_m = number(prefix + "cell_m"),
                          .wraps = flag("wraps")};
        check(is_possible(frame), prefix + "cell_m");
        return frame;
    }

private:
    fs::path path_;
    Json root_;
};

bool has_meta(const fs::path& folder) {
    std::error_code error;
    return fs::is_regular_file(folder / kMetaFile, error);
}

}  // namespace

constinit const FolderKind kWorldFolder{"world", kMetaFile, is_world};

void pack_field(const Context& ctx, const std::string& name, Geology& geology) {
    if (const auto field = geology.fields.extract(name)) {
        geology.packed_fields[name] = pack_field(ctx, geology.frame, field.mapped());
    }
}

void write_geology(const Context& ctx, const StagedFolder& folder, const Geology& geology) {
    const auto write = [&](std::string_view name, const auto& values) {
        write_geotiff(ctx, folder.file(name), geology.frame, geology.place, values);
    };
    const std::set<std::string> names = field_names(geology);
    // Side by side, so that one file's writing overlaps another's coding.
    parallel_for(ctx, static_cast<int>(names.size()) + 1, [&](int i) {
        if (i == 0) {
            write(kHeightFile, geology.height_m);
        } else {
            write_field(ctx, folder, geology, *std::next(names.begin(), i - 1));
        }
    });
    if (needs_land_file(geology)) write(kLandFile, geology.land);
}

void write_meta(const StagedFolder& folder, const WorldMeta& meta, const Geology& geology) {
    Json root{
        {"format_version", kFormatVersion},
        {"stage", meta.stage},
        {"seed", meta.seed},
        {"cell_m", meta.frame.cell_m},
        {"width", meta.frame.width},
        {"height", meta.frame.height},
        {"elevation_m", {meta.elevation_m.lo, meta.elevation_m.hi}},
        {"sea_level_m", geology.sea_level_m},
        {"wraps", geology.frame.wraps},
        {"geology",
         {{"cell_m", geology.frame.cell_m},
          {"width", geology.frame.width},
          {"height", geology.frame.height},
          {"fields", field_names(geology)},
          {"land_mask", needs_land_file(geology)}}},
        {"place",
         {{"epsg", geology.place.epsg},
          {"wkt", geology.place.wkt},
          {"easting_m", geology.place.easting_m},
          {"northing_m", geology.place.northing_m}}},
    };
    if (const auto& pad = meta.spawn_pad) {
        root["spawn_pad"] = {
            {"x_m", pad->x_m}, {"y_m", pad->y_m}, {"level_m", pad->level_m}, {"radius_m", pad->radius_m}};
    }
    root.update(Json::parse(meta.figures_json));
    root["stats"] = Json::parse(meta.stats_json);
    // A coordinate system's name may come in any encoding.
    folder.write(kMetaFile, root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

bool is_world(const fs::path& folder) {
    if (!has_meta(folder)) return false;
    try {
        const Json root = parse_meta(folder / kMetaFile);
        return root.contains("format_version") && root.contains("geology") && root.contains("cell_m");
    } catch (const InputError&) {
        return false;
    }
}

WorldHeader read_world_header(const fs::path& folder) {
    if (!has_meta(folder)) finish_interrupted_commit(folder);
    if (!has_meta(folder) && unfinished_bake(folder)) {
        throw InputError(
            fmt::format("{0} is a partial bake, and not yet a world. Finish it with: thalweg bake MANIFEST "
                        "--resume --out {0}",
                        folder.string()));
    }
    if (!has_meta(folder)) {
        std::error_code error;
        throw InputError(fmt::format(
            "{} is not a Thalweg world: {}. Name a folder that `thalweg generate` wrote.", folder.string(),
            fs::exists(folder, error) ? "it has no meta.json" : "it does not exist"));
    }
    const MetaReader meta(folder / kMetaFile);
    const std::int64_t version = meta.integer("format_version");
    meta.check(version >= 1, "format_version");
    if (version > kFormatVersion) {
        throw InputError(
            fmt::format("{} is a world of format {}, and this Thalweg reads up to format {}. "
                        "Use a newer Thalweg.",
                        folder.string(), version, kFormatVersion));
    }

    WorldHeader header;
    header.meta.seed = meta.integer("seed");
    header.meta.frame = meta.frame("");
    const Json& range = meta.at("elevation_m", &Json::is_array);
    meta.check(range.size() == 2 && range[0].is_number() && range[1].is_number(), "elevation_m");
    header.meta.elevation_m = {range[0].get<double>(), range[1].get<double>()};
    const auto [lowest_m, highest_m] = header.meta.elevation_m;
    meta.check(is_height(lowest_m) && is_height(highest_m) && lowest_m <= highest_m, "elevation_m");
    header.meta.stats_json = meta.at("stats", &Json::is_object).dump();
    if (meta.has("stage")) header.meta.stage = meta.at("stage", &Json::is_string).get<std::string>();
    if (meta.has("spawn_pad")) {
        header.meta.spawn_pad = {meta.number("spawn_pad.x_m"), meta.number("spawn_pad.y_m"),
                                 meta.number("spawn_pad.level_m"), meta.number("spawn_pad.radius_m")};
        meta.check(is_possible(*header.meta.spawn_pad), "spawn_pad");
    }
    header.geology_frame = meta.frame("geology.");
    header.place = {.epsg = meta.integer("place.epsg", 0, 32766),
                    .wkt = meta.at("place.wkt", &Json::is_string).get<std::string>(),
                    .easting_m = meta.number("place.easting_m", kMostExtentM),
                    .northing_m = meta.number("place.northing_m", kMostExtentM)};
    header.sea_level_m = meta.number("sea_level_m");
    meta.check(is_height(header.sea_level_m), "sea_level_m");
    header.has_land_mask = meta.flag("geology.land_mask");
    for (const Json& name : meta.at("geology.fields", &Json::is_array)) {
        meta.check(name.is_string() && is_field_name(name.get<std::string>()), "geology.fields");
        header.field_names.push_back(name.get<std::string>());
    }
    header.has_classes = std::erase(header.field_names, kClassField) > 0;
    return header;
}

Geology read_geology(const Context& ctx, const fs::path& folder, const WorldHeader& header) {
    return read_geology(ctx, folder, header, {0, 0, header.geology_frame.width, header.geology_frame.height});
}

Geology read_geology(const Context& ctx, const fs::path& folder, const WorldHeader& header,
                     const SampleWindow& window) {
    const Frame& frame = header.geology_frame;
    Geology geology{.frame = frame, .place = header.place, .sea_level_m = header.sea_level_m};
    const auto above = [&](const Grid<float>& values, double level) {
        return make_grid(ctx, {window.width, window.height},
                         [&](int x, int y) -> std::uint8_t { return values(x, y) > level; });
    };
    const auto read = [&](std::string_view file) {
        Grid<float> values = read_geotiff(ctx, folder / file, frame, window);
        if (!are_possible({values.data(), values.size()}, file))
            throw_damaged(folder / file, "it holds a void, or a number that no ground has");
        return values;
    };
    geology.height_m = read(kHeightFile);
    geology.land =
        header.has_land_mask ? above(read(kLandFile), 0.0) : above(geology.height_m, header.sea_level_m);
    if (header.has_classes)
        geology.classes = read_byte_geotiff(ctx, folder / field_file(kClassField), frame, window);
    for (const std::string& name : header.field_names) {
        if (name == kRaisedField) {
            geology.raised = read_byte_geotiff(ctx, folder / field_file(name), frame, window);
        } else {
            geology.fields[name] = read(field_file(name));
        }
    }
    return geology;
}

}  // namespace thalweg
