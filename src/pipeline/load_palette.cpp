#include "pipeline/load_palette.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "pipeline/colour_json.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

std::vector<Param> declare_numbers(Palette& palette) {
    std::vector<Param> params;
    const ParamGroup root(params);
    root.add("land_top_m", &palette.land_top_m,
             {"m", 0, 1e5,
              "The height above the sea at which the ramp ends. \"auto\" follows each world's summit."});
    root.add("ice_from_m", &palette.ice_from_m,
             {"m", 0, 1e5, "Above this height over the sea, land of any class fades to ice."});
    const ParamGroup light = root.group("light");
    light.add("azimuth_deg", &palette.light.azimuth_deg, {"deg", -360, 360, "Clockwise from north."});
    light.add("altitude_deg", &palette.light.altitude_deg, {"deg", 1, 90, "Above the horizon."});
    light.add("exaggeration", &palette.light.exaggeration,
              {"", 0, 100, "Multiplies slopes before they are lit. \"auto\" gives gentle worlds more."});
    return params;
}

[[noreturn]] void refuse(const Json& value, const std::string& name, std::string_view what,
                         std::string_view wanted) {
    throw InputError(fmt::format("{}: {} must be {}, not {}.", place_of(value, name), what, wanted,
                                 abridge(to_line(value))));
}

Colour colour_of(const Json& value, const std::string& name, std::string_view what) {
    const std::optional<Colour> colour = read_colour(value);
    if (!colour) refuse(value, name, what, kColourWords);
    return *colour;
}

/// `{"at": 0.5, "color": ...}`, or `[0.5, ...]` for short.
ColourStop stop_of(const Json& stop, const std::string& name) {
    const bool named = stop.kind == Json::Kind::object;
    if (stop.items.size() != 2 || (named && !(stop.find("at") && stop.find("color")))) {
        refuse(stop, name, "a stop", R"({"at": 0.5, "color": "#rrggbb"})");
    }
    const Json& at = named ? *stop.find("at") : stop.items.front();
    if (!at.is_number() || at.real < 0 || at.real > 1) {
        refuse(at, name, "a stop's \"at\"", "a share of the ramp from 0 to 1 (land_top_m gives the metres)");
    }
    return {at.real, colour_of(named ? *stop.find("color") : stop.items.back(), name, "a stop's \"color\"")};
}

Ramp ramp_of(const Json& stops, const std::string& name) {
    if (const std::optional<Colour> plain = read_colour(stops)) return {{0.0, *plain}};
    if (stops.kind != Json::Kind::array || stops.items.empty()) {
        refuse(stops, name, stops.key, "a list of stops, or one colour");
    }
    Ramp ramp;
    for (const Json& item : stops.items) {
        const ColourStop stop = stop_of(item, name);
        if (!ramp.empty() && stop.at < ramp.back().at) {
            throw InputError(
                fmt::format("{}: the stop at {} follows one at {}. Put the stops of {} in rising order.",
                            place_of(item, name), stop.at, ramp.back().at, stops.key));
        }
        ramp.push_back(stop);
    }
    return ramp;
}

std::string ramp_text(const Ramp& ramp) {
    std::string text = "[";
    for (const ColourStop& stop : ramp) {
        text += fmt::format("{}\n    {{ \"at\": {}, \"color\": \"{}\" }}", &stop == ramp.data() ? "" : ",",
                            to_line(stop.at), colour_text(stop.colour));
    }
    return text + "\n  ]";
}

}  // namespace

Palette read_palette(const Json& document, const std::string& name) {
    Palette palette;
    std::vector<Param> params = declare_numbers(palette);
    // Declared only so that a slip of the pen is led to them.
    std::string unused;
    Json numbers = document;
    for (const char* key : {"ramp", "water", "rivers", "ice"}) {
        params.push_back({key, &unused, {}});
        std::erase_if(numbers.items, [&](const Json& member) { return member.key == key; });
    }
    std::erase_if(numbers.items, [](const Json& member) {
        return member.key == "land_top_m" && member.kind == Json::Kind::null;
    });
    Places places;
    bind_json(numbers, name, params, places);
    if (palette.land_top_m == 0.0) palette.land_top_m.reset();

    if (const Json* stops = document.find("ramp")) palette.ramp = ramp_of(*stops, name);
    if (const Json* stops = document.find("water")) palette.water = ramp_of(*stops, name);
    if (const Json* colour = document.find("rivers")) palette.rivers = colour_of(*colour, name, "rivers");
    if (const Json* colour = document.find("ice")) palette.ice = colour_of(*colour, name, "ice");
    return palette;
}

Palette load_palette(const std::filesystem::path& path) {
    return read_palette(read_lenient_json(path), path.string());
}

Palette palette_of(const Manifest& manifest) {
    return manifest.planet.palette.empty() ? Palette() : load_palette(manifest.planet.palette);
}

std::string palette_text(Palette palette) {
    std::string heights, light;
    for (const Param& param : declare_numbers(palette)) {
        const std::string value = to_line(value_of(param));
        if (const std::size_t dot = param.key.find('.'); dot == std::string::npos) {
            heights += fmt::format("  // {}\n  \"{}\": {},\n", param.info.help, param.key, value);
        } else {
            light += fmt::format("{}\n    // {}\n    \"{}\": {}", light.empty() ? "" : ",", param.info.help,
                                 param.key.substr(dot + 1), value);
        }
    }
    return fmt::format(
        R"(// The colours of preview.png. Name this file as "palette" in a manifest's "planet" block.
// It changes no height. A colour is "#rrggbb" or [r, g, b], and a key that is left out keeps its default.
{{
  // The land, from the sea's level at 0 to land_top_m at 1.
  "ramp": {},
{}
  // The sea, from the shore at 0 to the deepest water at 1. Lakes take the colour at 0.2.
  "water": {},
  // Rivers, and the line of the shore.
  "rivers": "{}",
  // Classes with "snow": true.
  "ice": "{}",

  "light": {{{}
  }}
}}
)",
        ramp_text(palette.ramp), heights, ramp_text(palette.water), colour_text(palette.rivers),
        colour_text(palette.ice), light);
}

}  // namespace thalweg
