#include "pipeline/runtime_files.hpp"

#include "chunk/surveyor.hpp"
#include "climate/local_rain.hpp"
#include "core/height_steps.hpp"
#include "core/parallel.hpp"
#include "pipeline/class_rules.hpp"
#include "pipeline/detail_stage.hpp"
#include "pipeline/record_writer.hpp"
#include "runtime/packing.hpp"
#include "runtime/recipe.hpp"
#include "runtime/stored_climate.hpp"
#include "runtime/tiff_grid.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// Sites are surveyed this many rows of tiles at a time.
constexpr int kSurveyRows = 4;
/// More than the surveyor reads beyond a tile, in sites.
constexpr int kSurveyHalo = 40;

DetailRecipe detail_recipe(const Manifest& manifest) {
    DetailRules rules = detail_rules(manifest);
    rules.classes.groups.clear();
    return {detail_mode(manifest), rules.params, std::move(rules.classes), manifest.fluvial.k};
}

double snow_line_m(const World& world) {
    const auto snow = world.manifest.layers.find("snow");
    if (snow == world.manifest.layers.end() || snow->second.weight <= 0 || !snow->second.height_m)
        return 1e6;  // Above any ground.
    return world.geology.sea_level_m + snow->second.height_m.value_or(Range<double>{}).lo;
}

Recipe recipe_of(const World& world) {
    const Georeference& place = world.geology.place;
    return {{.settings = {.seed = world.manifest.seed,
                          .base = world.final_grid,
                          .elevation_m = world.statistics.extent.elevation_m,
                          .sea_level_m = world.geology.sea_level_m,
                          .snow_line_m = snow_line_m(world),
                          .dip_deg = world.manifest.detail.strata.dip_deg,
                          .spawn_pad = world.spawn_pad},
             .geology = world.geology.frame,
             .epsg = place.epsg,
             .wkt = place.wkt,
             .easting_m = place.easting_m,
             .northing_m = place.northing_m},
            detail_recipe(world.manifest)};
}

template <class T>
std::uint64_t folded(const Context& ctx, std::uint64_t sum, const Grid<T>& grid) {
    const auto band = [&](int first, int end) {
        return crc_of(std::as_bytes(std::span(grid.row(first), grid.row(end - 1) + grid.width())));
    };
    return parallel_reduce(ctx, grid.height(), sum, band,
                           [](std::uint64_t& total, std::uint32_t part) { total = mix(total ^ part); });
}

/// A field for the surveyor. One that was packed comes back from its file a band at a time, into a grid whose
/// other pages are never touched and so take no memory. The surveyor reads these only for sites.
class SurveyField {
public:
    SurveyField(const Geology& geology, const std::string& name, const fs::path& root)
        : frame_(geology.frame), whole_(geology.field(name)) {
        if (geology.packed_fields.contains(name)) file_.emplace(root / "fields" / (name + ".tif"), frame_);
    }

    const Grid<float>* grid() const { return file_ ? &band_ : whole_; }

    void bring_rows(const Context& ctx, int first, int last) {
        if (!file_) return;
        const TiffGrid& file = *file_;
        band_ = Grid<float>(frame_);
        const TileCut cut(frame_, TiffGrid::kTileSide);
        const std::size_t start = cut.number_at(0, first);
        parallel_for(ctx, static_cast<int>(cut.number_at(frame_.width - 1, last) + 1 - start), [&](int i) {
            const std::vector<float> tile = file.floats(start + i);
            const SampleWindow window = cut.window(start + i);
            for (int y = 0; y < window.height && !tile.empty(); ++y) {
                std::copy_n(&tile[static_cast<std::size_t>(y) * cut.side], window.width,
                            &band_(window.x, window.y + y));
            }
        });
    }

private:
    Frame frame_;
    const Grid<float>* whole_;
    std::optional<TiffGrid> file_;
    Grid<float> band_;
};

/// The stored tiles within one of the surveyor's, by their numbers.
using SiteRecords = std::vector<std::pair<std::size_t, Bytes>>;

SiteRecords survey_tile(const Surveyor& surveyor, const SampleWindow& window) {
    constexpr int kSide = Surveyor::kSiteTile;
    static_assert(kSide % kSiteTileSide == 0);
    std::vector<Site> sites(std::size_t{kSide} * kSide);
    if (!surveyor.sites(window.x / kSide, window.y / kSide, sites)) return {};
    SiteRecords records;
    const TileCut parts(window, kSiteTileSide);
    for (std::size_t i = 0; i < parts.count(); ++i) {
        const SampleWindow part = parts.window(i);
        std::vector<Site> tile;
        tile.reserve(std::size_t{kSiteTileSide} * kSiteTileSide);
        for (int y = 0; y < kSiteTileSide; ++y) {
            const Site* row = &sites[(part.y - window.y + y) * kSide + part.x - window.x];
            tile.insert(tile.end(), row, row + kSiteTileSide);
        }
        if (std::ranges::all_of(tile, [](const Site& site) { return site == Site{}; })) continue;
        records.emplace_back(TileCut(surveyor.world().sites, kSiteTileSide).number_at(part.x, part.y),
                             deflate_record(pack_list<Site>(tile)));
    }
    return records;
}

void write_sites(const Context& ctx, const Surveyor& surveyor, const WorldFacts& facts,
                 std::initializer_list<SurveyField*> fields, const StagedFolder& folder) {
    const Frame& sites = surveyor.world().sites;
    RecordWriter file(folder.file(kSitesFile), label_of(facts.identity, kSitesFile),
                      TileCut(sites, kSiteTileSide).count());
    const auto geology_row = [&](int site_row) {
        return facts.geology.row(static_cast<int>(site_row * sites.cell_m / facts.geology.cell_m));
    };
    constexpr int kBandSites = kSurveyRows * Surveyor::kSiteTile;
    for (int y = 0; y < sites.height; y += kBandSites) {
        const SampleWindow band{0, y, sites.width, std::min(kBandSites, sites.height - y)};
        for (SurveyField* field : fields)
            field->bring_rows(ctx, geology_row(y - kSurveyHalo), geology_row(y + kBandSites + kSurveyHalo));
        const TileCut cut(band, Surveyor::kSiteTile);
        std::vector<SiteRecords> tiles(cut.count());
        parallel_for(ctx, static_cast<int>(tiles.size()),
                     [&](int i) { tiles[i] = survey_tile(surveyor, cut.window(i)); });
        for (const SiteRecords& records : tiles) {
            for (const auto& [number, stored] : records) file.add(number, stored);
        }
    }
    file.finish();
}

void write_river_nodes(const Context& ctx, const Surveyor& surveyor, const WorldFacts& facts,
                       const StagedFolder& folder) {
    std::vector<std::int64_t> numbers;
    std::vector<std::span<const RiverNode>> tiles;
    for (const auto& [number, nodes] : surveyor.river_tiles()) {
        numbers.push_back(number);
        tiles.emplace_back(nodes);
    }
    RecordWriter file(folder.file(kRiverNodesFile), label_of(facts.identity, kRiverNodesFile),
                      1 + tiles.size());
    file.add(0, deflate_record(pack_list<std::int64_t>(numbers)));
    file.add_all(ctx, 1, tiles.size(), [&](std::size_t i) { return pack_list(tiles[i]); });
    file.finish();
}

/// Writes the sites and the rivers, and returns the regions' profiles.
std::vector<RegionProfile> write_survey(const Context& ctx, const World& world, const WorldFacts& facts,
                                        const fs::path& root, const StagedFolder& folder) {
    const Geology& geology = world.geology;
    SurveyField sediment(geology, "sediment", root);
    SurveyField exposure(geology, "exposure", root);
    assert(!geology.packed_fields.contains("aridity") && !geology.packed_fields.contains("glaciation"));
    SurveySource source{detail_source(world.manifest, geology, world.waters, world.spawn_pad),
                        exposure.grid(), geology.field("aridity"), geology.field("glaciation")};
    source.ground.sediment_m = sediment.grid();
    const std::vector<LegendClass>& classes = world.manifest.legend.classes;
    for (std::size_t i = 0; i < classes.size(); ++i) {
        if (classes[i].snow) source.snowy_classes.push_back(static_cast<std::uint8_t>(i));
    }
    const Surveyor surveyor(ctx, facts.settings, std::move(source));
    write_river_nodes(ctx, surveyor, facts, folder);
    write_sites(ctx, surveyor, facts, {&sediment, &exposure}, folder);
    return surveyor.world().profiles;
}

// A river's bed depends on all the rivers that it touches, so it is settled here, once, for the whole world.
void write_water_patches(const Context& ctx, const Waters& waters, const Recipe& recipe,
                         const StagedFolder& folder) {
    const Frame& base = recipe.facts.settings.base;
    const TileCut cut(base, kWaterTileSide);
    RecordWriter file(folder.file(kWaterPatchesFile), label_of(recipe.facts.identity, kWaterPatchesFile),
                      cut.count());
    if (recipe.detail.mode == DetailMode::full) {
        const WaterIndex index(waters, base);
        file.add_all(ctx, 0, cut.count(), [&](std::size_t number) {
            const SampleWindow tile = cut.window(number);
            return pack_waters(index.patch({tile.x, tile.y, tile.width, tile.height}));
        });
    }
    file.finish();
}

/// `fine` on a frame about half as fine, under a tent four cells wide. `step` makes a sample of each mean.
template <class T, class Step>
Grid<std::uint16_t> halved(const Context& ctx, const Grid<T>& fine, const Frame& from, const Frame& to,
                           const Step& step) {
    struct Taps {
        int first;
        std::array<float, 4> weights;
    };
    const auto taps_of = [&](int line) {
        const double at = line * to.cell_m / from.cell_m;
        const auto t = static_cast<float>(at - std::floor(at));
        return Taps{static_cast<int>(at) - 1, {(1 - t) / 4, (2 - t) / 4, (1 + t) / 4, t / 4}};
    };
    std::vector<Taps> columns(to.width);
    for (int x = 0; x < to.width; ++x) columns[x] = taps_of(x);
    Grid<std::uint16_t> coarse(to);
    parallel_bands(ctx, to.height, [&](int first, int end) {
        // From column -1 to two past the last.
        std::vector<float> padded(from.width + 3);
        float* line = padded.data() + 1;
        for (int y = first; y < end; ++y) {
            const Taps down = taps_of(y);
            std::ranges::fill(padded, 0.0F);
            for (int k = 0; k < 4; ++k) {
                const T* row = fine.row(from.row(down.first + k));
                const float weight = down.weights[k];
                for (int x = 0; x < from.width; ++x) line[x] += weight * static_cast<float>(row[x]);
            }
            for (const int x : {-1, from.width, from.width + 1}) line[x] = line[from.column(x)];
            std::uint16_t* out = coarse.row(y);
            for (const auto& [x, w] : columns)
                *out++ = step(w[0] * line[x] + w[1] * line[x + 1] + w[2] * line[x + 2] + w[3] * line[x + 3]);
        }
    });
    return coarse;
}

void write_pyramid(const Context& ctx, const Grid<float>& height_m, const WorldFacts& facts,
                   const StagedFolder& folder) {
    const std::vector<Frame> frames = pyramid_frames(facts.geology);
    std::size_t records = 0;
    for (const Frame& frame : frames) records += TileCut(frame, kHeightTileSide).count();
    RecordWriter file(folder.file(kPyramidFile), label_of(facts.identity, kPyramidFile), records);
    Grid<std::uint16_t> level;
    for (std::size_t i = 0, first = 0; i < frames.size(); ++i) {
        level = i == 0
                    ? halved(ctx, height_m, facts.geology, frames[0], HeightSteps(facts.settings.elevation_m))
                    : halved(ctx, level, frames[i - 1], frames[i], HeightSteps({0, 65535}));
        const TileCut cut(frames[i], kHeightTileSide);
        file.add_all(ctx, first, cut.count(), [&](std::size_t number) {
            const SampleWindow tile = cut.window(number);
            return pack_heights(&level(tile.x, tile.y), level.width(), tile.width, tile.height);
        });
        first += cut.count();
    }
    file.finish();
}

/// Rain varies smoothly, so a few of its samples are enough.
sky::BakedClimate baked_climate(const World& world, const Grid<float>& rain_mm_yr) {
    const Frame& fine = world.geology.frame;
    const Frame frame = fine.with_cell(
        std::max(fine.cell_m, std::sqrt(fine.extent_x_m() * fine.extent_y_m()) / (fine.wraps ? 256 : 128)));
    const auto nearest = [&](int line) {
        return static_cast<int>(std::lround(line * frame.cell_m / fine.cell_m));
    };
    std::vector<float> factors;
    double sum_mm = 0;
    double weights = 0;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            const int column = fine.column(nearest(x));
            const int row = fine.row(nearest(y));
            factors.push_back(rain_mm_yr(column, row));
            // The sea counts only where there is nothing else.
            const double weight = world.geology.land(column, row) != 0 ? 1 : 1e-9;
            sum_mm += weight * factors.back();
            weights += weight;
        }
    }
    const double mean_mm = sum_mm / weights;
    for (float& factor : factors) factor = static_cast<float>(std::min(factor / mean_mm, 100.0));
    const SettledClimate climate = settle(world.manifest.climate);
    return {world.manifest.climate.latitude_deg,
            climate.wind_from_deg,
            mean_mm,
            climate.temperature_c,
            {frame, std::move(factors)}};
}

}  // namespace

std::uint64_t runtime_identity(const Context& ctx, const World& world) {
    // Sediment and drainage are left out: neither changes unless the heights do.
    const Geology& geology = world.geology;
    std::uint64_t sum = folded(ctx, fingerprint(pack_recipe(recipe_of(world))), geology.height_m);
    sum = folded(ctx, sum, geology.classes);
    if (const Grid<float>* erodibility = geology.field("erodibility")) sum = folded(ctx, sum, *erodibility);
    const auto add = [&](const auto& list) { sum = mix(sum ^ crc_of(std::as_bytes(std::span(list)))); };
    for (const Reach& reach : world.waters.reaches) add(reach.points);
    for (const Lake& lake : world.waters.lakes) {
        add(std::array{lake.level_m});
        for (const Ring& ring : lake.shore.rings) add(ring);
    }
    return sum;
}

void write_runtime_files(const Context& ctx, const World& world, std::uint64_t identity,
                         const StagedFolder& folder) {
    const fs::path root = folder.file(kGeologyGridFiles[0]).parent_path();
    Recipe recipe = recipe_of(world);
    recipe.facts.identity = identity;
    for (std::size_t i = 0; i < recipe.seals.size(); ++i) {
        const bool unread =
            static_cast<GeologyGrid>(i) == GeologyGrid::classes && !recipe.detail.classes.any();
        const fs::path path = root / kGeologyGridFiles[i];
        if (!unread && is_file(path)) recipe.seals[i] = TiffGrid(path, recipe.facts.geology).seal();
    }

    // Each job starts with a serial stretch, which the other fills.
    std::vector<RegionProfile> profiles;
    parallel_for(ctx, 2, [&](int job) {
        if (job == 0) {
            profiles = write_survey(ctx, world, recipe.facts, root, folder);
        } else {
            write_water_patches(ctx, world.waters, recipe, folder);
            write_pyramid(ctx, world.geology.height_m, recipe.facts, folder);
        }
    });
    const Grid<float>* rain_mm_yr = world.geology.field("rainfall");
    RecordWriter file(folder.file(kRecipeFile), 0, kClimateRecord + (rain_mm_yr != nullptr ? 1 : 0));
    file.add(0, deflate_record(pack_recipe(recipe)));
    file.add(1, deflate_record(pack_list<RegionProfile>(profiles)));
    if (rain_mm_yr != nullptr)
        file.add(kClimateRecord, deflate_record(pack_climate(baked_climate(world, *rain_mm_yr))));
    file.finish();
}

std::optional<std::uint64_t> stored_identity(const fs::path& folder, const Manifest& manifest) {
    try {
        const Recipe stored = read_recipe(RecordFile(folder / kRecipeFile, 0));
        Recipe asked = stored;
        asked.detail = detail_recipe(manifest);
        if (pack_recipe(asked) != pack_recipe(stored)) return std::nullopt;
        return stored.facts.identity;
    } catch (const WorldError&) {
        return std::nullopt;
    }
}

}  // namespace thalweg
