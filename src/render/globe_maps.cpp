#include "render/globe_maps.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "core/vec2.hpp"
#include "render/globe_preview.hpp"
#include "render/maps.hpp"
#include "render/plots.hpp"
#include "render/report.hpp"
#include "render/scale.hpp"
#include "render/shading.hpp"

namespace thalweg {
namespace {

constexpr int kPreviewPlatePx = 1600;
constexpr int kMapPlatePx = 720;
constexpr Colour kInk = rgb(0x23292e);

Ramp either_way() {
    return even_ramp({0x1b3f7a, 0x4f8cc0, 0xb5d3e6, 0xf6f4ee, 0xf0c79a, 0xd0703f, 0x7a1f1f});
}
Ramp rising() {
    return even_ramp({0xf6f4ee, 0xf3dc7d, 0xeea054, 0xd15a47, 0x8c2d5c, 0x2f1a45});
}
Ramp watery() {
    return even_ramp({0xf3ead3, 0xdbe3b8, 0x9dd0b5, 0x5fb0b5, 0x3f83ad, 0x3d5295, 0x33245f});
}

/// How one of the globe's fields is shown.
struct FieldStyle {
    std::string_view name;
    std::string_view title;
    std::string_view description;
};

constexpr auto kFieldStyles = std::to_array<FieldStyle>({
    {"stress", "Stress", "Where plates pull the crust apart (blue) and squeeze it (red)."},
    {"activity", "Tectonic activity", "From quiet cratons and abyssal plains to living plate boundaries."},
    {"uplift", "Uplift", "How fast the rock rises, or sinks in rifts and basins."},
    {"age", "Age of the crust", "Of the sea floor, or since a continent was last deformed."},
    {"drainage", "Drainage", "The land that drains through each place."},
    {"crust", "Crust", "Cratons with their basins and swells, and the shelf and slope."},
    {"sea_floor", "Sea floor", "Ridges over young crust, fracture zones and abyssal hills."},
    {"ranges", "Ranges", "The belts that closing plates raise."},
    {"plateaus", "Plateaus", "Thickened crust behind the ranges."},
    {"forelands", "Foreland basins", "Troughs that a range's weight presses down before it."},
    {"old_ranges", "Old ranges", "The worn belts of past collisions."},
    {"rifts", "Rifts", "Floors and shoulders, where a continent is pulled apart."},
    {"trenches", "Trenches", "Where the sea floor goes under."},
    {"arcs", "Volcanic arcs", "Volcanoes above a sinking plate."},
    {"back_arcs", "Back-arc basins", "Crust that is stretched behind an arc."},
    {"hotspots", "Hotspots", "Chains of volcanoes that plates carry away from fixed plumes."},
    {"rivers", "Rivers", "Valleys cut and basins filled."},
});

Scale scale_of(const NamedField& field) {
    const std::string unit(field.unit);
    if (field.name == "stress") return {"Pulled apart to squeezed", either_way(), {-1, -0.5, 0, 0.5, 1}};
    if (field.name == "activity") return {"Quiet to active", rising(), {0, 0.25, 0.5, 0.75, 1}};
    if (field.name == "uplift") return {unit, either_way(), {-3, -1, -0.2, 0, 0.2, 1, 3}};
    if (field.name == "age") {
        return {"Million years",
                even_ramp({0xc0392b, 0xee9b45, 0xf1e07a, 0x74c08a, 0x3f83ad, 0x7a6a9c, 0xdcd3df}),
                {0, 20, 50, 100, 180, 1000, 3000}};
    }
    if (field.name == "drainage") return {"km²", watery(), {0, 3e4, 1e5, 3e5, 1e6, 3e6}};
    return {"Metres added to the height", either_way(), {-5000, -1500, -300, 0, 300, 1500, 5000}};
}

/// What all the maps share, and the maps themselves.
class Cartographer {
public:
    Cartographer(const Context& ctx, const Atlas& atlas)
        : ctx_(&ctx),
          atlas_(&atlas),
          frame_(atlas.map_frame(std::min(atlas.elevation_m.width(), kWidestGlobeMapPx))),
          height_m_(fit(atlas.elevation_m)),
          shade_(shade_planet(ctx, height_m_, atlas.radius_km)) {}

    /// Each draws one map when it is called.
    std::vector<std::function<DataMap()>> maps() const {
        std::vector<std::function<DataMap()>> maps{[this] { return elevation(); }};
        if (atlas_->climate) add_climate(maps);
        if (!atlas_->globe) return maps;
        maps.emplace_back([this] { return plates(); });
        maps.emplace_back([this] { return crust(); });
        for (const NamedField& field : named_fields(*atlas_->globe))
            maps.emplace_back([this, field] { return field_map(field); });
        return maps;
    }

private:
    Grid<float> fit(const Grid<float>& map) const {
        return resize_map(*ctx_, map, frame_.width, frame_.height);
    }

    /// Lays faint relief and the shore over `map`.
    void ground(Canvas& map, float shading = 0.3F) const {
        parallel_rows(*ctx_, frame_.height, [&](int y) {
            for (int x = 0; x < frame_.width; ++x) {
                if (height_m_(x, y) <= 0) continue;
                const bool shore =
                    std::min({height_m_(frame_.column(x - 1), y), height_m_(frame_.column(x + 1), y),
                              height_m_(x, frame_.row(y - 1)), height_m_(x, frame_.row(y + 1))}) <= 0;
                map(x, y) =
                    shore ? blend(map(x, y), kInk, 0.55F) : illuminate(map(x, y), shading * shade_(x, y));
            }
        });
    }

    Canvas sheet(const Canvas& map, Lettering lettering) const {
        lettering.remark = "equirectangular, to scale on the equator";
        return make_sheet(map, frame_.cell_m, lettering);
    }

    DataMap tinted(std::string name, std::string title, std::string description, Grid<float> values,
                   const Scale& scale, float shading = 0.0F) const {
        Canvas map = scale.paint(*ctx_, std::move(values));
        ground(map, shading);
        return {std::move(name), std::move(description), sheet(map, {std::move(title), "", {scale.key}})};
    }

    /// An arrow for each few degrees, as long as `flow(x, y)` says in pixels.
    template <class Flow>
    void draw_arrows(Canvas& map, int spacing, const Flow& flow) const {
        const auto line = [&](Vec2 from, Vec2 step) {
            const int dots = 1 + static_cast<int>(1.5 * step.length());
            for (int i = 0; i <= dots; ++i) {
                const Vec2 at = from + step * (1.0 * i / dots);
                Colour& pixel = map(frame_.column(static_cast<int>(std::lround(at.x))),
                                    frame_.row(static_cast<int>(std::lround(at.y))));
                pixel = blend(pixel, kInk, 0.6F);
            }
        };
        for (int y = spacing / 2; y < frame_.height; y += spacing) {
            for (int x = spacing / 2; x < frame_.width; x += spacing) {
                const Vec2 full = flow(x, y);
                const Vec2 arrow = full.unit() * std::min(full.length(), 0.9 * spacing);
                if (arrow.length() < 2) continue;
                const Vec2 tip = Vec2{1.0 * x, 1.0 * y} + arrow * 0.5;
                line(tip, arrow * -1.0);
                for (const double side : {-2.0, 2.0})
                    line(tip, arrow.unit() * -4.0 + arrow.unit().right() * side);
            }
        }
    }

    DataMap elevation() const {
        const Scale scale(
            "Metres",
            even_ramp({0x10254f, 0x2a5a94, 0x6fa6cb, 0xc2e2e8, 0x86b084, 0xcbce95, 0xc39a6b, 0xf4f1ec}),
            {-8000, -4500, -2000, 0, 1, 700, 2500, 6000});
        return tinted("elevation", "Elevation", "The heights of elevation.tif.", height_m_.clone(), scale,
                      0.6F);
    }

    DataMap field_map(const NamedField& field) const {
        const auto style = std::ranges::find(kFieldStyles, field.name, &FieldStyle::name);
        const FieldStyle own = style != kFieldStyles.end() ? *style : FieldStyle{field.name, field.name};
        return tinted(std::string(field.name), std::string(own.title), std::string(own.description),
                      rasterise(*ctx_, atlas_->globe->mesh, field.values, frame_.width, frame_.height),
                      scale_of(field));
    }

    Grid<std::uint8_t> classes_of(const RegionField<std::uint8_t>& field) const {
        return rasterise_classes(*ctx_, atlas_->globe->mesh, field, frame_.width, frame_.height);
    }

    DataMap plates() const {
        const Globe& globe = *atlas_->globe;
        const std::vector<Swatch> kinds{{"Ridge", rgb(0xd9382b), kInk},
                                        {"Rift", rgb(0xf08c1e), kInk},
                                        {"Transform", rgb(0x3c9a4b), kInk},
                                        {"Subduction", rgb(0x1f4fa8), kInk},
                                        {"Collision", rgb(0x7b2d8e), kInk}};
        const Grid<std::uint8_t> plate = classes_of(globe.plate);
        const Grid<std::uint8_t> boundary = classes_of(globe.boundary);
        const ColourTable hues(
            even_ramp({0xeec4bd, 0xf1e0b0, 0xc9e2b4, 0xb4dfdc, 0xbcc9ec, 0xe2c3e6, 0xeec4bd}));
        Canvas map = make_grid(*ctx_, frame_, [&](int x, int y) {
            // The golden angle keeps plates with near numbers apart.
            const Colour own = hues(static_cast<float>(plate(x, y) * 382 % 1000) / 1000);
            return boundary(x, y) == 0 ? own : blend(own, kinds[boundary(x, y) - 1].fill, 0.85F);
        });
        ground(map);
        draw_arrows(map, 30, [&](int x, int y) {
            const double longitude_deg = column_longitude_deg(x, frame_.width);
            const Vec3 up = Vec3::towards(row_latitude_deg(y, frame_.height), longitude_deg);
            const Vec3 east = Vec3::towards(0, longitude_deg + 90);
            const Vec3 motion = globe.plates[plate(x, y)].spin.cross(up);
            return Vec2{motion.dot(east), motion.dot(east.cross(up))} * (0.35 * globe.radius_km);
        });
        return {"plates", "Plates, how they move, and what happens where they meet.",
                sheet(map, {.title = "Plates", .list = kinds})};
    }

    DataMap crust() const {
        const std::vector<Swatch> kinds{{"Oceanic", rgb(0x9dbfda), kInk},
                                        {"Continental", rgb(0xe3d3a4), kInk},
                                        {"Island arc", rgb(0xd0703f), kInk},
                                        {"Hotspot", rgb(0x8c2d5c), kInk}};
        const Grid<std::uint8_t> kind = classes_of(atlas_->globe->crust);
        Canvas map = make_grid(*ctx_, frame_, [&](int x, int y) { return kinds[kind(x, y)].fill; });
        ground(map);
        return {"crust_kind", "Continental crust runs on under the shelves.",
                sheet(map, {.title = "Kinds of crust", .list = kinds})};
    }

    DataMap class_map(const char* name, const char* title, const char* description,
                      const Grid<std::uint8_t>& classes, std::span<const ClimateClass> key,
                      bool by_code) const {
        Canvas map = make_grid(*ctx_, frame_, [&](int x, int y) {
            const std::uint8_t id = classes((2 * x + 1) * classes.width() / (2 * frame_.width),
                                            (2 * y + 1) * classes.height() / (2 * frame_.height));
            return id == 0 ? kMapSea : key[id].colour;
        });
        ground(map);
        Lettering lettering{title};
        for (const ClimateClass& each : key.subspan(1))
            lettering.list.push_back({std::string(by_code ? each.code : each.name), each.colour, kInk});
        return {name, description, sheet(map, lettering)};
    }

    DataMap drift_map(const std::string& name, const std::string& title, const char* description,
                      const Drift& drift, Grid<float> under, const Scale& scale, double px_per_m_s,
                      bool at_sea) const {
        Canvas map = scale.paint(*ctx_, std::move(under));
        if (at_sea) {
            parallel_cells(*ctx_, frame_,
                           [&](std::size_t i) { map[i] = height_m_[i] > 0 ? rgb(0xdedbd2) : map[i]; });
        }
        ground(map);
        const Grid<float> east = fit(drift.east);
        const Grid<float> north = fit(drift.north);
        draw_arrows(map, 20, [&](int x, int y) {
            return at_sea && height_m_(x, y) > 0 ? Vec2{} : Vec2{east(x, y), -north(x, y)} * px_per_m_s;
        });
        return {name, description, sheet(map, {title, "", {scale.key}})};
    }

    void add_climate(std::vector<std::function<DataMap()>>& maps) const {
        const ClimateMaps* fine = &atlas_->climate_maps;
        const PlanetClimate* climate = &*atlas_->climate;
        const auto degrees = [](const char* heading) {
            return Scale(heading, either_way(), {-40, -20, -10, 0, 10, 20, 35});
        };
        maps.emplace_back([=, this] {
            return class_map("koppen", "Köppen classes",
                             "A is tropical, B arid, C temperate, D cold and E polar.", fine->koppen,
                             koppen_classes(), true);
        });
        maps.emplace_back([=, this] {
            return class_map("biomes", "Biomes", "What grows, from the warmth and the rain of each month.",
                             fine->biome, biomes(), false);
        });
        maps.emplace_back([=, this] {
            return tinted("temperature", "Temperature", "The mean of the year, at the ground.",
                          fit(fine->temperature_c), degrees("°C"));
        });
        maps.emplace_back([=, this] {
            return tinted("rain", "Rain", "Rain and snow in a year. Ranges have a wet side and a dry one.",
                          fit(fine->rain_mm_yr),
                          Scale("mm a year", watery(), {0, 250, 500, 1000, 1500, 2500, 4000}));
        });
        for (const auto& [month, name, title] :
             {std::tuple(kJanuary, "january", "January"), std::tuple(kJuly, "july", "July")}) {
            maps.emplace_back([this, own = &climate->months[month], name = name, title = title] {
                return drift_map(
                    fmt::format("winds_{}", name), fmt::format("Winds and rain in {}", title),
                    "Monsoons are where the two months differ.", own->wind, fit(own->rain_mm),
                    Scale("mm in the month", even_ramp({0xf6f0de, 0xdbe3b8, 0x9dd0b5, 0x6db4c4, 0x6f8fd0}),
                          {0, 30, 80, 160, 320}),
                    2.2, false);
            });
        }
        maps.emplace_back([=, this] {
            return drift_map("currents", "Ocean currents",
                             "The year's mean currents, over the sea's temperature.", climate->current,
                             fit(climate->sea_temperature_c),
                             Scale("°C", even_ramp({0x7fa8d6, 0xb5d3e6, 0xf6f4ee, 0xf0c79a, 0xdd8a5c}),
                                   {-2, 6, 14, 22, 30}),
                             110, true);
        });
    }

    const Context* ctx_;
    const Atlas* atlas_;
    Frame frame_;
    Grid<float> height_m_;
    Grid<float> shade_;
};

std::vector<FigureSection> sections_of(const AtlasFigures& figures) {
    const auto metres = [](double value) { return number_text(std::round(value)) + " m"; };
    std::vector<FigureSection> sections{{"Figures",
                                         {{"Land", percent_text(figures.land_share)},
                                          {"Highest ground", metres(figures.elevation_m.hi)},
                                          {"Mean height of the land", metres(figures.mean_land_m)},
                                          {"Deepest sea", metres(figures.elevation_m.lo)},
                                          {"Mean depth of the sea", metres(figures.mean_sea_m)}}}};
    if (figures.koppen_shares.empty()) return sections;
    FigureSection climate{"Climate",
                          {{"Mean temperature", fmt::format("{:.1f} °C", figures.mean_temperature_c)},
                           {"Rain on land", fmt::format("{:.0f} mm a year", figures.land_rain_mm_yr)}}};
    for (const char* group : {"A, tropical", "B, arid", "C, temperate", "D, cold", "E, polar"}) {
        double share = 0;
        for (std::size_t i = 1; i < figures.koppen_shares.size(); ++i)
            share += koppen_classes()[i].code[0] == group[0] ? figures.koppen_shares[i] : 0;
        climate.figures.push_back({group, percent_text(share) + " of the land"});
    }
    FigureSection cover{"Biomes"};
    for (std::size_t i = 1; i < figures.biome_shares.size(); ++i)
        cover.figures.push_back({std::string(biomes()[i].name), percent_text(figures.biome_shares[i])});
    sections.insert(sections.end(), {climate, cover});
    return sections;
}

}  // namespace

std::string place_flags(const GlobePlace& place) {
    return fmt::format("--at {} {} --extent {}", place.latitude_deg, place.longitude_deg, place.extent_km);
}

void draw_atlas(const Context& ctx, const Atlas& atlas, const AtlasFigures& figures,
                const std::vector<GlobePlace>& places, const Caption& caption, Seed seed,
                const FileSink& sink) {
    const auto publish = [&](const std::string& file, const std::string& description, const Canvas& sheet,
                             int plate_px) {
        sink(file, to_png(ctx, sheet));
        return Plate{file, description, to_jpeg(shrink(ctx, sheet, plate_px))};
    };
    GlobeReport report{.caption = caption, .sections = sections_of(figures)};
    {
        const Canvas preview = draw_planet(ctx, atlas, seed["grain"]);
        report.pictures = {
            publish("globe.png", "Both sides of the planet.",
                    draw_hemispheres(ctx, preview, atlas.elevation_m), kPreviewPlatePx),
            publish("preview.png",
                    atlas.climate
                        ? "Shaded relief in the colours that the climate gives it. The left edge is 180° W."
                        : "Shaded relief, tinted by height. The left edge is 180° W.",
                    preview, kPreviewPlatePx)};
    }
    ctx.progress(0.3);

    const Cartographer cartographer(ctx, atlas);
    const auto maps = cartographer.maps();
    report.maps.resize(maps.size());
    parallel_for(ctx, static_cast<int>(maps.size()), [&](int i) {
        const DataMap map = maps[i]();
        report.maps[i] = publish("maps/" + map.name + ".png", map.description, map.sheet, kMapPlatePx);
    });

    for (const GlobePlace& place : places) {
        report.places.push_back({place.name, number_text(place.height_m) + " m",
                                 "thalweg generate manifest.json " + place_flags(place)});
    }
    report.histogram_svg =
        height_histogram_plot(figures.height_shares, AtlasFigures::kLowestM, AtlasFigures::kStepM,
                              percent_text(figures.land_share) + " land");
    sink("report.html", globe_report_html(report));
}

}  // namespace thalweg
