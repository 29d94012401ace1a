// The head names a world, one of its files and a way to spoil that with the body:
//
//     whole       the body is the file
//     record N    it is that record of a runtime file, which gets a true checksum
//     start N     it is only the start of that record
//     samples     it is floats in the middle of a grid, which gets a true seal
//
// The world is then read as a game does, or as the commands do.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "fuzz/targets.hpp"
#include "pipeline/checkpoints.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/record_writer.hpp"
#include "pipeline/stored_world.hpp"
#include "pipeline/tile_folder.hpp"
#include "pipeline/tiles.hpp"
#include "pipeline/world.hpp"
#include "runtime/recipe.hpp"
#include "runtime/stored_environment.hpp"
#include "runtime/tiff_grid.hpp"
#include "store/geojson.hpp"
#include "store/geotiff.hpp"
#include "store/skim_waters.hpp"
#include "store/unfinished_bake.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCheckpoint = "checkpoints/landmass_0001.solved";
constexpr const char* kInputs = "0123456789abcdef";

std::string text_of(const Bytes& bytes) {
    return {bytes.begin(), bytes.end()};
}

const Landmass& landmass() {
    static const Landmass one{.runs = {{1, 2, 5, 0}}, .cells = 3};
    return one;
}

/// A copy of each world. "bare" is the painted one without its tiles, so that a game must make its heights.
const fs::path& worlds() {
    static const test::ScratchFolder scratch;
    static const fs::path folder = [] {
        fs::copy(source_path(kIsland), scratch / "island", fs::copy_options::recursive);
        for (const char* name : {"painted", "bare"})
            fs::copy(source_path(kPainted), scratch / name, fs::copy_options::recursive);
        fs::remove_all(scratch / "bare" / kTilesFolder);
        begin_bake(scratch / "unfinished", kInputs, false);
        SolvedLandmass solved(landmass().cells);
        for (auto* values : {&solved.height_m, &solved.uplift_mm_yr, &solved.erodibility, &solved.sediment_m})
            std::ranges::fill(*values, 1.5F);
        std::ranges::fill(solved.land, 1);
        Checkpoints{scratch / "unfinished", kInputs}.save(1, landmass(), solved);
        return scratch.path();
    }();
    return folder;
}

/// Puts a file back as it was.
class Restorer {
public:
    explicit Restorer(fs::path file) : file_(std::move(file)), bytes_(test::read_bytes(file_)) {}
    Restorer(const Restorer&) = delete;
    Restorer& operator=(const Restorer&) = delete;
    ~Restorer() {
        if (!bytes_.empty()) test::write_bytes(file_, bytes_);
    }

private:
    fs::path file_;
    std::string bytes_;
};

void write_record(const fs::path& file, std::size_t number, std::string_view body, bool only_start) {
    const RecordFile old(file);
    std::vector<Bytes> records(old.records());
    for (std::size_t i = 0; i < records.size(); ++i) records[i] = old.record(i);
    Bytes& changed = records[number % records.size()];
    if (!only_start) changed.resize(body.size());
    std::copy_n(body.begin(), std::min(body.size(), changed.size()), changed.begin());
    RecordWriter writer(file, old.label(), records.size());
    for (std::size_t i = 0; i < records.size(); ++i) writer.add(i, deflate_record(records[i]));
    writer.finish();
}

void write_samples(const fs::path& world, std::string_view name, std::string_view body) {
    Recipe recipe = read_recipe(RecordFile(world / kRecipeFile));
    const Frame& frame = recipe.facts.geology;
    Grid<float> values = read_geotiff({}, world / name, frame);
    const std::size_t first = values.index(0, frame.height / 2);
    body.copy(reinterpret_cast<char*>(&values[first]), sizeof(float) * (values.size() - first));
    write_geotiff({}, world / name, frame, {}, values);
    for (std::size_t i = 0; i < recipe.seals.size(); ++i) {
        if (name == kGeologyGridFiles[i]) recipe.seals[i] = TiffGrid(world / name, frame).seal();
    }
    write_record(world / kRecipeFile, 0, text_of(pack_recipe(recipe)), false);
}

void expect_finite(std::span<const float> values) {
    expect(std::ranges::all_of(values, [](float each) { return std::isfinite(each); }),
           "the ground is finite");
}

void play(const fs::path& world) {
    const FineGround ground(world, std::size_t{16} << 20U, best_simd_level());
    const StoredFooting footing(ground);
    std::vector<Vec2> places{{ground.width_m() / 2, ground.height_m() / 2}, {0, 0}};
    std::vector<RiverNode> nodes;
    for (int tile = 0; tile < 36 && nodes.empty(); ++tile) {
        const int x = tile % 6, y = tile / 6;
        footing.rivers(x, y, nodes);
        if (!nodes.empty()) places.push_back(Vec2{x + 0.5, y + 0.5} * kRiverTileM);
    }
    if (!nodes.empty() && std::abs(nodes[0].x_m) + std::abs(nodes[0].y_m) < 1e4)
        places.back() =
            places.back() + Vec2{nodes[0].x_m - kRiverTileM / 2.0, nodes[0].y_m - kRiverTileM / 2.0};
    for (const Vec2 place : places) {
        const VoxelColumn column = footing.column(static_cast<int>(place.x), static_cast<int>(place.y));
        expect_finite(std::array{column.height_m, column.water_m, column.soil_m, column.bed_lift_m,
                                 ground.world().coarse_height_m(place.x, place.y)});
        expect(static_cast<int>(column.cover) < kMaterials && static_cast<int>(column.family) < kFamilies,
               "a column is of known kinds");
        footing.site(place);
    }
    std::array<float, 64> heights_m{};
    for (const int lod : {4, 6, 8}) {
        footing.read_heights({0, 0, 8, 8}, lod, heights_m.data(), 8);
        expect_finite(heights_m);
    }
    const environment::Settings settings = stored_environment(footing);
    scatter::Paths paths(footing.settings().base.period_m());
    for (const scatter::Path& path : settings.paths) paths.add(path);
    paths.surface_at(places[0]);
    expect(std::isfinite(settings.sky.climate.mean_c + settings.sky.climate.precipitation_mm_yr),
           "the climate is finite");
}

/// The quick reader of waters and the thorough one agree.
void read_shapes(const fs::path& world) {
    const WorldHeader header = read_world_header(world);
    const auto read_with = [&](const auto& read) {
        return read(world / kRiversFile, world / kLakesFile, header.geology_frame, header.place);
    };
    const Waters quick = read_with(skim_waters);
    const Waters full = read_with(read_waters);
    expect(std::ranges::equal(quick.reaches, full.reaches, {}, &Reach::points, &Reach::points) &&
               std::ranges::equal(quick.lakes, full.lakes, {}, &Lake::level_m, &Lake::level_m),
           "skimming finds the same waters");
    read_build_zones(world / kBuildZonesFile, header.geology_frame, header.place, [](const BuildZone&) {});
}

void make_tile(const fs::path& world) {
    const test::ScratchFolder out;
    RunLog log;
    write_tiles({}, {.world = world, .out = out.path(), .tile_cells = 32, .only = {{1, 1}}}, log);
}

void measure(const fs::path& world) {
    RunLog log;
    expect_finite(read_world({}, world, log).geology.height_m);
}

void replace_tiles(const fs::path& world) {
    holds_stale_tiles(world);
    const test::ScratchFolder out;
    fs::copy(world / kTilesFolder, out.path());
    const Json index = Json::object({{"world", "new"}, {"maps", Json::array()}, {"columns", 1}, {"rows", 1}});
    TileFolder(out.path(), index, true).finish();
}

/// A checkpoint is the one that was saved, or else is passed over.
bool resume(const fs::path& world) {
    const std::optional<SolvedLandmass> solved = Checkpoints{world, kInputs}.load(1, landmass());
    expect(!solved || std::ranges::count(solved->height_m, 1.5F) == 3, "a spoiled checkpoint is not used");
    return solved && unfinished_bake(world) == kInputs;
}

/// Whether all who read the file `name` take it.
bool read(const fs::path& world, std::string_view name) {
    if (name.starts_with(kCheckpointsFolder)) return resume(world);
    std::vector<void (*)(const fs::path&)> readers{play};
    if (name.ends_with(".tif")) readers = {play, make_tile, measure};
    if (name == "meta.json" || name == "manifest.json") readers = {make_tile, measure};
    if (name.ends_with(".geojson")) readers = {read_shapes, make_tile};
    if (name == kBuildZonesFile) readers = {read_shapes};
    if (name.ends_with(kTileIndexFile)) readers = {play, replace_tiles};
    const auto takes = [&](const auto& reader) { return passes([&] { reader(world); }); };
    return std::ranges::count_if(readers, takes) == std::ssize(readers);
}

bool run(std::string_view head, std::string_view body) {
    const std::string_view world_name = take_until(head, " ");
    const std::string_view name = take_until(head, " ");
    const std::string_view way = take_until(head, " ");
    const std::string relative = fmt::format("./{}/{}", world_name, name);
    std::error_code absent;
    if (relative.find("..") != std::string::npos || relative.find('\0') != std::string::npos ||
        world_name.find('/') != std::string::npos || name.starts_with('/') || world_name.empty() ||
        !fs::is_regular_file(worlds() / relative, absent))
        return false;
    const fs::path world = worlds() / world_name;
    Json manifest;
    if (name.ends_with("manifest.json") && passes([&] { manifest = parse_lenient_json(body, {}); }) &&
        leads_outside(manifest))
        return false;

    const Restorer file(world / name), recipe(world / kRecipeFile);
    if (name.ends_with(".bin") && (way == "record" || way == "start")) {
        write_record(world / name, take_number(head), body, way == "start");
    } else if (way == "samples") {
        if (!name.ends_with(".tif") || !passes([&] { write_samples(world, name, body); })) return false;
    } else {
        test::write_bytes(world / name, std::string(body));
    }
    return read(world, name);
}

Texts seeds() {
    Texts all;
    const auto add = [&](std::string_view world, std::string_view name, std::string_view way,
                         std::string_view body) {
        all.push_back(fmt::format("{} {} {}\n{}", world, name, way, body));
    };
    const auto add_whole = [&](std::string_view world, std::string_view name) {
        add(world, name, "whole", test::read_bytes(worlds() / world / name));
    };
    const auto add_record = [&](std::string_view world, std::string_view name, std::string_view way,
                                std::size_t number) {
        const std::string record = text_of(RecordFile(worlds() / world / name).record(number));
        add(world, name, fmt::format("{} {}", way, number), way == "start" ? record.substr(0, 256) : record);
    };
    for (const char* world : {"island", "painted"}) {
        // Without the figures, which are most of it.
        Json meta = read_lenient_json(worlds() / world / "meta.json");
        std::erase_if(meta.items, [](const Json& member) { return member.items.size() > 5; });
        if (!meta.find("stats")) meta.set("stats", Json::object());
        add(world, "meta.json", "whole", to_line(meta));
        for (const char* name : {"manifest.json", kRiversFile}) add_whole(world, name);
        for (const char* name : {kRecipeFile, kRiverNodesFile}) {
            for (const std::size_t number : {0, 1}) add_record(world, name, "record", number);
        }
    }
    for (const char* name :
         {"meta.json", kLakesFile, kBuildZonesFile, "overlay.json", "fields/class.tif", kPyramidFile})
        add_whole("painted", name);
    add_whole("bare", "fields/sediment.tif");
    add_record("bare", kRecipeFile, "record", 0);
    add_whole("painted", "tiles/tiles.json");
    add_whole("unfinished", kCheckpoint);
    add_whole("unfinished", "checkpoints/unfinished.txt");
    add_record("painted", kRecipeFile, "record", 2);
    add_record("bare", kWaterPatchesFile, "record", 0);
    add_record("painted", "tiles/runtime_x0_y0.bin", "start", 0);
    for (const char* name : {kSitesFile, kPyramidFile, kHeightsFile}) add_record("island", name, "start", 0);
    for (const char* name : {"geology.tif", "fields/sediment.tif", "fields/erodibility.tif",
                             "fields/drainage_area.tif", "fields/uplift.tif", "fields/moisture.tif"}) {
        const std::vector<float> samples(64, 0.5F);
        add("bare", name, "samples", {reinterpret_cast<const char*>(samples.data()), 4 * samples.size()});
    }
    return all;
}

Texts words() {
    Texts all = json_words();
    all.insert(all.end(), {R"("class")", R"("raised")", R"("land")", R"("coast")", R"("lake")", R"("river")",
                           R"("stone")", R"("closed")", "0.00", "99999.99", "island", "painted", "bare"});
    return all;
}

}  // namespace

const Target kWorld{"world", run, seeds, words};

}  // namespace thalweg::fuzz
