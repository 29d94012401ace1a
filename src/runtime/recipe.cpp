#include "runtime/recipe.hpp"

#include <cmath>
#include <cstring>

namespace thalweg {
namespace {

constexpr int kMostSide = 1 << 22;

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

bool is_sound(const Frame& frame) {
    return frame.width >= 2 && frame.width <= kMostSide && frame.height >= 2 && frame.height <= kMostSide &&
           frame.cell_m > 0 && std::isfinite(frame.cell_m);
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
    file.check(unpacker.rest.empty() && is_sound(recipe.facts.settings.base) &&
               is_sound(recipe.facts.geology) && recipe.seals[0] != 0);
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
