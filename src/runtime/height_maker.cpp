#include "runtime/height_maker.hpp"

#include "core/height_steps.hpp"
#include "detail/stored_limits.hpp"
#include "runtime/packing.hpp"

namespace thalweg {
namespace {

constexpr int kClasses = static_cast<int>(GeologyGrid::classes);

Mask above(const Grid<float>& values, double level) {
    Mask mask(values.width(), values.height());
    for (std::size_t i = 0; i < mask.size(); ++i) mask[i] = values[i] > level ? 1 : 0;
    return mask;
}

template <class T>
const Grid<T>* unless_empty(const Grid<T>& grid) {
    return grid.empty() ? nullptr : &grid;
}

}  // namespace

HeightMaker::HeightMaker(const std::filesystem::path& world, const Recipe& recipe, TileCache& cache)
    : recipe_(recipe),
      cache_(cache),
      waters_(world / kWaterPatchesFile, label_of(recipe.facts.identity, kWaterPatchesFile)) {
    for (std::size_t i = 0; i < grids_.size(); ++i) {
        if (recipe.seals[i] == 0) continue;
        grids_[i] = std::make_unique<TiffGrid>(world / kGeologyGridFiles[i], recipe.facts.geology);
        grids_[i]->check(grids_[i]->seal() == recipe.seals[i]);
    }
}

Tile<float> HeightMaker::geology_tile(GeologyGrid grid, std::size_t number) const {
    const auto index = static_cast<int>(grid);
    return cache_.get<float>(tile_key(TileLayer::first_geology_grid, number, index), [&] {
        std::vector<float> samples = grids_[index]->floats(number);
        grids_[index]->check(are_possible(samples, kGeologyGridFiles[index]));
        return samples;
    });
}

Grid<std::uint16_t> HeightMaker::make(const SampleWindow& window) const {
    Grid<float> height_m = weather(window);
    if (recipe_.detail.mode == DetailMode::full) carve_waters(window, height_m);
    Grid<std::uint16_t> samples(window.width, window.height);
    HeightSteps(recipe_.facts.settings.elevation_m)({height_m.data(), height_m.size()}, samples.data());
    return samples;
}

Grid<float> HeightMaker::read_floats(GeologyGrid grid, const SampleWindow& window) const {
    if (!grids_[static_cast<int>(grid)]) return {};
    Grid<float> values(window.width, window.height);
    const auto tile = [&](std::size_t number) { return geology_tile(grid, number); };
    copy_from_tiles(recipe_.facts.geology, TiffGrid::kTileSide, tile, window, values.data(), window.width);
    return values;
}

Grid<std::uint8_t> HeightMaker::read_classes(const SampleWindow& window) const {
    if (!grids_[kClasses]) return {};
    Grid<std::uint8_t> values(window.width, window.height);
    const auto tile = [&](std::size_t number) {
        return cache_.get<std::uint8_t>(tile_key(TileLayer::first_geology_grid, number, kClasses),
                                        [&] { return grids_[kClasses]->bytes(number); });
    };
    copy_from_tiles(recipe_.facts.geology, TiffGrid::kTileSide, tile, window, values.data(), window.width);
    return values;
}

Grid<float> HeightMaker::weather(const SampleWindow& window) const {
    const ChunkSettings& settings = recipe_.facts.settings;
    const DetailRecipe& detail = recipe_.detail;
    const SampleWindow needed = geology_window(recipe_.facts.geology, settings.base, detail.params,
                                               detail.mode, window, grids_[kClasses] != nullptr);
    const Grid<float> geology_m = read_floats(GeologyGrid::height, needed);
    const Grid<float> stored_land = read_floats(GeologyGrid::land, needed);
    const Mask land = stored_land.empty() ? above(geology_m, settings.sea_level_m) : above(stored_land, 0);
    const Grid<float> sediment_m = read_floats(GeologyGrid::sediment, needed);
    const Grid<float> erodibility = read_floats(GeologyGrid::erodibility, needed);
    const Grid<float> area_m2 = read_floats(GeologyGrid::drainage_area, needed);
    const Grid<std::uint8_t> classes = read_classes(needed);
    const Detailer detailer({.frame = recipe_.facts.geology,
                             .first_x = needed.x,
                             .first_y = needed.y,
                             .sea_level_m = settings.sea_level_m,
                             .height_m = &geology_m,
                             .land = &land,
                             .sediment_m = unless_empty(sediment_m),
                             .erodibility = unless_empty(erodibility),
                             .drainage_area_m2 = unless_empty(area_m2),
                             .classes = unless_empty(classes),
                             .usual_erodibility = detail.usual_erodibility,
                             .spawn_pad = settings.spawn_pad},
                            settings.base, detail.params, Seed(settings.seed), detail.mode, detail.classes);

    std::optional<DetailScratch> scratch;
    {
        const std::scoped_lock lock(mutex_);
        scratch.swap(idle_);
    }
    if (!scratch) scratch.emplace();
    Grid<float> height_m(window.width, window.height);
    detailer.stream({}, window, *scratch, [&](const SampleWindow& strip, const DetailMaps& maps) {
        for (int y = strip.y; y < strip.end_y(); ++y) {
            std::copy_n(&maps.height_m[static_cast<std::size_t>(y - maps.window.y) * window.width],
                        window.width, height_m.row(y - window.y));
        }
    });
    const std::scoped_lock lock(mutex_);
    scratch.swap(idle_);
    return height_m;
}

// A detailer would do this last, and sample by sample, so it can as well be done afterwards.
void HeightMaker::carve_waters(const SampleWindow& window, Grid<float>& height_m) const {
    const Frame& base = recipe_.facts.settings.base;
    const TileCut parts(window, kWaterTileSide);
    WaterPatch patch;
    for (std::size_t i = 0; i < parts.count(); ++i) {
        const SampleWindow part = parts.window(i);
        waters_.check(
            unpack_waters(waters_.record(TileCut(base, kWaterTileSide).number_at(part.x, part.y)), patch));
        carve(patch, base.cell_m, {part.x, part.y, part.width, part.height}, part.x - window.x,
              part.y - window.y, height_m);
    }
}

}  // namespace thalweg
