#include "pipeline/load_legend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "paint/legend_keys.hpp"
#include "pipeline/binding.hpp"
#include "pipeline/colour_json.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

constexpr std::size_t kLongestName = 100;

/// One class or mark, as it was written.
struct Entry {
    const Json& json;
    const std::string& file;
    /// "class" or "mark".
    std::string_view noun;

    /// The value at "a" or "a.b". One that only says "no", as false and "auto" do, counts as absent.
    const Json* given(std::string_view key) const {
        const std::size_t dot = key.find('.');
        const Json* value = json.find(key.substr(0, dot));
        if (value && dot != std::string_view::npos) value = value->find(key.substr(dot + 1));
        if (!value || (value->kind == Json::Kind::boolean && !value->boolean)) return nullptr;
        return value->kind == Json::Kind::text && value->text == "auto" ? nullptr : value;
    }

    /// A line alone does not find the entry in a file that a script wrote on one line.
    std::string whose() const {
        const Json* name = json.find("name");
        return name && !name->text.empty() ? fmt::format(" (In {} \"{}\".)", noun, abridge(name->text)) : "";
    }

    [[noreturn]] void refuse(std::string_view key, const std::string& what) const {
        const Json* value = given(key);
        throw InputError(fmt::format("{}: {}{}", place_of(value ? *value : json, file), what, whose()));
    }

    void refuse_both(std::string_view first, std::string_view second, std::string_view cure) const {
        if (!given(first) || !given(second)) return;
        refuse(second, fmt::format("{} and {} contradict each other. {}", first, second, cure));
    }

    std::optional<Colour> colour() const {
        const Json* value = json.find("color");
        if (!value) return std::nullopt;
        const std::optional<Colour> colour = read_colour(*value);
        if (!colour) {
            refuse("color", fmt::format("color must be {}, not {}.", kColourWords, abridge(to_line(*value))));
        }
        return colour;
    }

    void bind(std::span<const Param> params) const {
        if (json.kind != Json::Kind::object) {
            refuse({}, fmt::format(R"(a {} must be an object, {{"name": ..., "color": ...}}, not {}.)", noun,
                                   abridge(to_line(json))));
        }
        Json plain = json;
        std::erase_if(plain.items, [](const Json& member) { return member.key == "color"; });
        if (const Json* one = given("detail.amplitude_m"); one && one->is_number()) {
            Json both = Json::array({*one, *one});
            both.line = one->line;
            plain.set_path("detail.amplitude_m", both);
        }
        try {
            Places places;
            bind_json(plain, file, params, places);
        } catch (const InputError& error) {
            throw InputError(error.what() + whose());
        }
    }

    void check_name(const std::string& name) const {
        if (name.find_first_not_of(' ') == std::string::npos) {
            refuse("name", fmt::format(R"(this {} has no name. Add "name": "...".)", noun));
        }
        const auto is_control = [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; };
        if (name.size() > kLongestName || std::ranges::any_of(name, is_control)) {
            refuse("name", fmt::format("a name is one line of at most {} bytes.", kLongestName));
        }
    }

    [[noreturn]] void refuse_colourless() const {
        refuse({}, fmt::format(R"(this {} has no colour. Add "color": "#rrggbb".)", noun));
    }

    template <class Item>
    void check_unique(const Item& item, const std::vector<Item>& earlier) const {
        for (const Item& other : earlier) {
            if (other.name == item.name) {
                refuse("name", fmt::format("an earlier {} has the same name. Rename one.", noun));
            }
            if (json.find("color") && other.colour == item.colour) {
                refuse("color", fmt::format("{} \"{}\" has the same colour. Give each its own.", noun,
                                            abridge(other.name)));
            }
        }
    }
};

/// Binds the document's own keys, and returns its list called `key`.
const Json& bind_document(const Json& document, const std::string& name, const std::string& key,
                          std::vector<Param> params) {
    const Json* list = document.find(key);
    if (list && std::cmp_greater(list->items.size(), kMostClasses)) {
        throw InputError(fmt::format("{}: {} {} are more than the limit of {}. Merge some.",
                                     place_of(list->items[kMostClasses], name), list->items.size(), key,
                                     kMostClasses));
    }
    // Declared only so that a slip of the pen is led to it.
    std::string unused;
    params.push_back({key, &unused, {}});
    Json rest = document;
    std::erase_if(rest.items, [&](const Json& member) { return member.key == key; });
    Places places;
    bind_json(rest, name, params, places);

    if (!list || list->kind != Json::Kind::array) {
        throw InputError(fmt::format(R"({}: it needs a list, "{}": [{{"name": ..., "color": ...}}, ...].)",
                                     place_of(list ? *list : document, name), key));
    }
    return *list;
}

/// Refuses keys that belong to another kind of class.
void check_kind(const Entry& entry, const LegendClass& read) {
    for (const Json& member : entry.json.items) {
        const std::string& key = member.key;
        if (key == "name" || key == "color" || key == "stroke" || !entry.given(key)) continue;
        if (read.stroke) {
            entry.refuse(key, fmt::format("a stroke dissolves into other classes, so it takes no {}. Remove "
                                          "that, or \"stroke\".",
                                          key));
        }
        if (key == "derived" || key == "sea") continue;
        if (read.sea && key != "depth_m") {
            entry.refuse(key, fmt::format("{} is for land, but this is a sea. Remove it, or \"sea\".", key));
        }
        if (!read.sea && key == "depth_m") {
            entry.refuse(key, R"(depth_m is for a sea. Add "sea": true, or remove it.)");
        }
    }
}

void check_ground(const Entry& entry, const LegendClass& read) {
    for (const char* pictured : {"peak_m", "slope_deg"}) {
        for (const char* physical : {"uplift_mm_yr", "k_mult"}) {
            entry.refuse_both(pictured, physical, "Give peak_m and slope_deg, or uplift_mm_yr and k_mult.");
        }
    }
    entry.refuse_both("massif.floor_mm_yr", "massif.floor_slope_deg", "Keep one.");
    entry.refuse_both("coastal_floor_mm_yr", "coastal_floor_slope_deg", "Keep one.");
    for (const char* key : {"coastal_floor_mm_yr", "coastal_floor_slope_deg"}) {
        if (entry.given(key) && !entry.given("coastal_plain_km")) {
            entry.refuse(key, fmt::format("{} needs a plain to act on. Add coastal_plain_km.", key));
        }
    }
    if (!read.massif) return;
    const Floor& floor = read.massif->floor;
    if (read.pictured && floor.slope_deg.value_or(0) > read.pictured->slope_deg) {
        entry.refuse(
            "massif.floor_slope_deg",
            fmt::format("massif.floor_slope_deg is steeper than the massifs' {:.3g} degrees. Lower it.",
                        read.pictured->slope_deg));
    }
    if (!read.pictured && floor.uplift_mm_yr.value_or(0) > read.uplift_mm_yr) {
        entry.refuse("massif.floor_mm_yr",
                     fmt::format("massif.floor_mm_yr is more than the massifs' uplift_mm_yr of {}. Lower it.",
                                 read.uplift_mm_yr));
    }
}

void check_crater(const Entry& entry, const Crater& crater) {
    if (crater.rim_at >= crater.wall_at) {
        entry.refuse("crater", fmt::format("crater.rim_at ({}) must be less than crater.wall_at ({}): both "
                                           "count from the patch's edge to its centre.",
                                           crater.rim_at, crater.wall_at));
    }
    if (crater.floor_m >= crater.rim_m) {
        entry.refuse("crater", fmt::format("crater.floor_m ({}) must be below crater.rim_m ({}).",
                                           crater.floor_m, crater.rim_m));
    }
}

LegendClass read_class(const Entry& entry) {
    ClassKeys keys;
    entry.bind(declare(keys));
    LegendClass read = std::move(keys.entry);
    entry.check_name(read.name);
    read.colour = entry.colour();
    if (!read.colour && !read.derived) entry.refuse_colourless();
    read.pictured = picture(keys.peak_m, keys.slope_deg);
    if (entry.given("massif")) read.massif = keys.massif;
    if (entry.given("faults")) read.faults = keys.faults;
    if (entry.given("crater")) read.crater = keys.crater;

    check_kind(entry, read);
    check_ground(entry, read);
    check_crater(entry, keys.crater);
    return read;
}

Mark read_mark(const Entry& entry) {
    MarkKeys keys;
    entry.bind(declare(keys));
    entry.check_name(keys.entry.name);
    const std::optional<Colour> colour = entry.colour();
    if (!colour) entry.refuse_colourless();
    keys.entry.colour = *colour;
    return keys.entry;
}

}  // namespace

Legend read_legend(const Json& document, const std::string& name) {
    Legend legend;
    const Json& list = bind_document(document, name, "classes", declare(legend));
    for (const Json& item : list.items) {
        const Entry entry{item, name, "class"};
        LegendClass read = read_class(entry);
        entry.check_unique(read, legend.classes);
        if (read.derived && std::ranges::any_of(legend.classes, &LegendClass::derived)) {
            entry.refuse("derived", "an earlier class is derived too, and only one can take the poles.");
        }
        legend.classes.push_back(std::move(read));
    }
    const auto takes_pixels = [](const LegendClass& each) { return each.colour && !each.stroke; };
    if (std::ranges::none_of(legend.classes, takes_pixels)) {
        throw InputError(fmt::format("{}: no class can take a pixel. Add a land or a sea that has a colour.",
                                     place_of(list, name)));
    }
    return legend;
}

MarkLegend read_mark_legend(const Json& document, const std::string& name) {
    MarkLegend legend;
    for (const Json& item : bind_document(document, name, "marks", declare(legend)).items) {
        const Entry entry{item, name, "mark"};
        Mark read = read_mark(entry);
        entry.check_unique(read, legend.marks);
        legend.marks.push_back(std::move(read));
    }
    return legend;
}

Legend load_legend(const std::filesystem::path& path) {
    return read_legend(read_lenient_json(path), path.string());
}

MarkLegend load_mark_legend(const std::filesystem::path& path) {
    return read_mark_legend(read_lenient_json(path), path.string());
}

}  // namespace thalweg
