#include "runtime/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "detail/stored_limits.hpp"

namespace thalweg {
namespace {

/// Writes every number as 8 bytes, and a list as its length and then its items.
struct Packer {
    Bytes bytes;

    template <class Stored>
    void word(Stored& value) {
        bytes.resize(bytes.size() + sizeof(value));
        std::memcpy(&bytes[bytes.size() - sizeof(value)], &value, sizeof(value));
    }
    void check_room(std::uint64_t /*words*/) const {}
};

struct Unpacker {
    const InputFile& file;
    std::span<const std::uint8_t> rest;

    template <class Stored>
    void word(Stored& value) {
        check_room(1);
        std::memcpy(&value, rest.data(), sizeof(value));
        rest = rest.subspan(sizeof(value));
    }
    void check_room(std::uint64_t words) const { file.check(words <= rest.size() / 8); }
};

// One description of the layout serves both ways.

template <class Archive, class Number>
void pass_one(Archive& archive, Number& value) {
    auto stored =
        static_cast<std::conditional_t<std::is_floating_point_v<Number>, double, std::int64_t>>(value);
    archive.word(stored);
    value = static_cast<Number>(stored);
}

template <class Archive, class... Numbers>
void pass(Archive& archive, Numbers&... values) {
    (pass_one(archive, values), ...);
}

template <class Item, class Archive, class List>
void pass_list(Archive& archive, List& list) {
    std::uint64_t size = list.size();
    pass(archive, size);
    archive.check_room(size);
    list.resize(static_cast<std::size_t>(size));
    for (auto&& item : list) {
        auto value = static_cast<Item>(item);
        pass(archive, value);
        item = static_cast<typename List::value_type>(value);
    }
}

template <class Archive>
void pass_facts(Archive& archive, WorldFacts& facts) {
    ChunkSettings& settings = facts.settings;
    pass(archive, facts.identity, settings.seed);
    for (Frame* frame : {&settings.base, &facts.geology}) {
        pass(archive, frame->width, frame->height, frame->cell_m, frame->wraps, frame->origin_x_m,
             frame->origin_y_m);
    }
    pass(archive, settings.elevation_m.lo, settings.elevation_m.hi, settings.sea_level_m,
         settings.snow_line_m, settings.dip_deg);
    bool has_pad = settings.spawn_pad.has_value();
    SpawnPad pad = settings.spawn_pad.value_or(SpawnPad{});
    pass(archive, has_pad, pad.x_m, pad.y_m, pad.level_m, pad.radius_m);
    if (has_pad) settings.spawn_pad = pad;
    pass(archive, facts.epsg, facts.easting_m, facts.northing_m);
    pass_list<std::uint8_t>(archive, facts.wkt);
}

template <class Archive>
void pass_detail(Archive& archive, DetailRecipe& recipe) {
    // The bindings name every member, so a new parameter does not compile until it is stored.
    auto& [spawn_pad_m, thermal, strata, roughness, particle] = recipe.params;
    auto& [coarse_passes, fine_passes, talus_deg] = thermal;
    auto& [period_m, contrast, dip_deg] = strata;
    auto& [octaves, amplitude_m] = roughness;
    auto& [droplets, lifetime, rounds, scale, min_erode_slope, max_change, inertia, capacity, max_load,
           erode_rate, deposit_rate, evaporation, gravity] = particle;
    pass(archive, recipe.mode, recipe.usual_erodibility, spawn_pad_m, coarse_passes, fine_passes, talus_deg,
         period_m, contrast, dip_deg, octaves, amplitude_m.lo, amplitude_m.hi, droplets, lifetime, rounds,
         scale, min_erode_slope, max_change, inertia, capacity, max_load, erode_rate, deposit_rate,
         evaporation, gravity);
    ClassRules& classes = recipe.classes;
    pass_list<bool>(archive, classes.land);
    for (auto* list :
         {&classes.more_droplets, &classes.more_contrast, &classes.more_soil_m, &classes.more_rock_m}) {
        pass_list<double>(archive, *list);
    }
}

template <class Archive>
void pass_recipe(Archive& archive, Recipe& recipe) {
    pass_facts(archive, recipe.facts);
    pass_detail(archive, recipe.detail);
    for (std::uint32_t& seal : recipe.seals) pass(archive, seal);
}

bool is_sound(const WorldFacts& facts) {
    const ChunkSettings& settings = facts.settings;
    return fit_together(facts.geology, settings.base) && is_height(settings.elevation_m.lo) &&
           is_height(settings.elevation_m.hi) && settings.elevation_m.lo <= settings.elevation_m.hi &&
           is_height(settings.sea_level_m) && is_height(settings.snow_line_m) &&
           std::abs(settings.dip_deg) <= 60 && is_possible(settings.spawn_pad.value_or(SpawnPad{})) &&
           std::isfinite(facts.easting_m + facts.northing_m);
}

/// Whether a manifest could have given it.
bool is_within_bounds(const Param& param) {
    const auto within = [&](double value) { return value >= param.info.min && value <= param.info.max; };
    if (const auto* whole = std::get_if<int*>(&param.target)) return within(**whole);
    if (const auto* wide = std::get_if<std::int64_t*>(&param.target))
        return within(static_cast<double>(**wide));
    if (const auto* real = std::get_if<double*>(&param.target)) return within(**real);
    const auto* range = std::get_if<Range<double>*>(&param.target);
    return range == nullptr || (within((*range)->lo) && within((*range)->hi));
}

bool is_sound(DetailRecipe recipe) {
    std::vector<Param> params;
    declare(ParamGroup(params), recipe.params);
    const ClassRules& classes = recipe.classes;
    // The widest that a legend and a manifest can differ.
    const auto fits = [&](const ClassRules::ByClass& list, double most) {
        return (list.empty() || list.size() == classes.land.size()) &&
               std::all_of(list.begin(), list.end(), [most](double more) { return std::abs(more) <= most; });
    };
    return recipe.mode >= DetailMode::full && recipe.mode <= DetailMode::untouched &&
           recipe.usual_erodibility >= 0 && recipe.usual_erodibility <= 1 &&
           std::all_of(params.begin(), params.end(), is_within_bounds) && classes.land.size() <= 256 &&
           fits(classes.more_droplets, 40) && fits(classes.more_contrast, 1) &&
           fits(classes.more_soil_m, 500) && fits(classes.more_rock_m, 500);
}

}  // namespace

std::string tile_heights_name(int x, int y) {
    return "runtime_x" + std::to_string(x) + "_y" + std::to_string(y) + ".bin";
}

Bytes pack_recipe(Recipe recipe) {
    Packer packer;
    pass_recipe(packer, recipe);
    return std::move(packer.bytes);
}

Recipe read_recipe(const RecordFile& file) {
    const Bytes bytes = file.record(0);
    Unpacker unpacker{file, bytes};
    Recipe recipe;
    pass_recipe(unpacker, recipe);
    file.check(unpacker.rest.empty() && is_sound(recipe.facts) && is_sound(recipe.detail) &&
               recipe.seals[0] != 0);
    return recipe;
}

std::uint64_t label_of(std::uint64_t identity, std::string_view file) {
    return Seed(static_cast<std::int64_t>(identity))[file].bits();
}

std::uint64_t label_of(std::uint64_t identity, const SampleWindow& window) {
    return Seed(static_cast<std::int64_t>(identity))[window.x][window.y][window.width][window.height].bits();
}

std::vector<Frame> pyramid_frames(const Frame& geology) {
    std::vector<Frame> frames;
    for (int cells = geology.cells_across(); cells > 2;) {
        cells = (cells + 1) / 2;
        Frame& frame = frames.emplace_back(geology);
        frame.width = geology.wraps ? cells : cells + 1;
        frame.cell_m = geology.extent_x_m() / cells;
        const std::int64_t across = geology.cells_across();
        frame.height = static_cast<int>((std::int64_t{geology.height - 1} * cells + across - 1) / across) + 1;
    }
    return frames;
}

}  // namespace thalweg
