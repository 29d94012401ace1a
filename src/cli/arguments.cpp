#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/commands.hpp"
#include "cli/counts.hpp"
#include "cli/syntax.hpp"
#include "core/error.hpp"
#include "export/export_world.hpp"
#include "pipeline/presets.hpp"
#include "pipeline/text.hpp"
#include "pipeline/version.hpp"

namespace thalweg {
namespace {

constexpr int kMostThreads = 1024;

constexpr const char* kExamples = R"(Examples:
  thalweg generate                      an island, in world/
  thalweg generate --seed 3 --size 1009 a quick look at another
  thalweg studio                        paint a world in the browser, and watch it erode
  thalweg init island                   a commented manifest to edit
  thalweg init --from map.png           a legend and a manifest for a painted map
  thalweg plan manifest.json            what it will become, and what that will cost
  thalweg bake manifest.json            that world, in Bake_001/
  thalweg tiles world                   the same maps, cut into tiles
  thalweg export world --to unreal      a folder that the engine can import
  thalweg chunks world                  a piece of it at 1 m, as a game streams it
  thalweg live world                    rain on it, and see what moves
  thalweg weather --climate alpine      a year of its weather, as a table and a chart
  thalweg globe                         a whole planet with its climate, in globe/
  thalweg stats world                   figures and a verdict

Exit codes: 0 done, 1 the run failed, 2 the input is wrong.
`thalweg COMMAND --help` tells more.)";

constexpr const char* kInitExamples = R"(Examples:
  thalweg init island --seed 42
  thalweg generate island/manifest.json
  thalweg init planet --from map.png
  thalweg bake planet/manifest.json)";

constexpr const char* kGenerateExamples = R"(Examples:
  thalweg generate --seed 42 --out worlds/42
  thalweg generate --stage fluvial --size 447
  thalweg generate island.json --set pipeline.fluvial.k=1e-4
  thalweg generate --source-file N46E007.hgt
  thalweg generate --source-file relief.png --source-elevation -200 1800
  thalweg generate globe --at 46.5 -8.2 --extent 40     a place on the planet in globe/)";

constexpr const char* kGlobeExamples = R"(Examples:
  thalweg globe --seed 42
  thalweg globe --regions 2000000 --plates 30 --land 0.4 --out big
  thalweg globe --source-file earth.png --source-elevation -11000 9000     the climate of a given relief
  thalweg bake globe/planet.json                                           the planet, 100 km round
  thalweg generate globe --at 46.5 -8.2 --extent 40                        one place, at true scale)";

constexpr const char* kStudioExamples = R"(Examples:
  thalweg studio                     start a project, in a new folder here
  thalweg studio planet/manifest.json
  thalweg studio Bake_001            fly over a stored world
  thalweg studio --port 8000 --no-open)";

constexpr const char* kPlanExamples = R"(Examples:
  thalweg plan planet.json
  thalweg plan planet.json --seed 3 --out plan-3)";

constexpr const char* kBakeExamples = R"(Examples:
  thalweg bake planet.json                          into the next of Bake_001, Bake_002...
  thalweg bake planet.json --size 1000              a quick, coarse look
  thalweg bake planet.json --resume                 go on with the last bake that was stopped
  thalweg bake planet.json --out earth --only 3,7   two landmasses, numbered as by `thalweg plan`
  thalweg bake planet.json --out earth --shard 0/8  one of eight jobs that share a folder
  thalweg bake planet.json --out earth --resume     solve the rest, and finish the world)";

constexpr const char* kPaletteExamples = R"(Examples:
  thalweg palette colours.json     then edit it, and add "palette": "colours.json" to the planet block)";

constexpr const char* kTilesExamples = R"(Examples:
  thalweg tiles world
  thalweg tiles world --tile-cells 504 --only 3,2 --only 4,2 --out near-town
  thalweg tiles world --shard 0/8          one of eight jobs that share a folder)";

constexpr const char* kExportExamples = R"(Examples:
  thalweg export world --to unreal                  then follow world/export/unreal/IMPORT.md
  thalweg export world --to unity --size 4097
  thalweg export world --to gltf --max-error 0.5
  thalweg export Bake_001 --to godot --window 20000 8000 2049 2049 --out valley
  thalweg export world --to vox --window 2000 1500 257 257)";

constexpr const char* kChunksExamples = R"(Examples:
  thalweg chunks world                              a kilometre of a high coast, in chunks/
  thalweg chunks world --window 40 40 32 32 --json  with the time that a chunk takes, and a hash)";

constexpr const char* kLiveExamples = R"(Examples:
  thalweg live world                                before, after and difference pictures, in live/
  thalweg live world --beats 1000 --at 7000,5200    for longer, and somewhere else
  thalweg live world --frame-budget-ms 0.25 --json  with the time that a frame takes, and a hash)";

constexpr const char* kWeatherExamples = R"(Examples:
  thalweg weather --climate tundra --days 30        a table, and a chart in weather/
  thalweg weather --climate desert --days 7305      twenty years
  thalweg weather --start 2025-07-01 --seed 3 --json
  thalweg weather world --at 7000,5200              a world's own climate, at one place)";

constexpr const char* kStatsExamples = R"(Examples:
  thalweg stats world
  thalweg stats N46E007.hgt --json)";

constexpr const char* kSchemaExamples = R"(Examples:
  thalweg schema > thalweg.schema.json     then add "$schema": "thalweg.schema.json" to a manifest)";

constexpr const char* kCompletionExamples = R"(Examples:
  source <(thalweg completion bash)
  thalweg completion fish > ~/.config/fish/completions/thalweg.fish)";

CommandSyntax syntax_of(const CLI::App& app) {
    CommandSyntax syntax{app.get_name(), app.get_description(), app.get_footer()};
    for (const CLI::Option* option : app.get_options()) {
        if (app.get_parent() && app.get_parent()->get_option_no_throw(option->get_name())) continue;
        OptionSyntax& each = syntax.options.emplace_back();
        for (const std::string& name : option->get_snames()) each.flags.push_back('-' + name);
        for (const std::string& name : option->get_lnames()) each.flags.push_back("--" + name);
        if (option->get_items_expected_max() > 0)
            each.value = each.flags.empty() ? option->get_name() : option->get_type_name();
        each.help = option->get_description();
        each.required = option->get_required();
        each.repeatable = option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
    }
    for (const CLI::App* command : app.get_subcommands({})) syntax.commands.push_back(syntax_of(*command));
    return syntax;
}

class Grammar {
public:
    Grammar() {
        app_.option_defaults()->take_last();
        app_.footer(kExamples);
        app_.require_subcommand(0, 1);
        add_run_flags(app_);

        CLI::App& init = add_command("init", run_init, "Write a commented manifest", kInitExamples);
        add_text(init, "DIR", result_.input, "", "Where to write manifest.json (default: here)");
        add_text(init, "--out", result_.input, "DIR", "The same as DIR");
        add_text(init, "--from", result_.from, "PAINTING",
                 "Also draft a legend from this painting's colours");
        add_preset(init);
        add_setting_flags(init);

        CLI::App& generate =
            add_command("generate", run_generate, "Make a world from a seed, an elevation file or a painting",
                        kGenerateExamples);
        add_text(generate, "MANIFEST", result_.input, "", "Settings in JSON; without it, the defaults");
        add_text(generate, "--out", result_.out, "DIR", "The world's folder (default: world)");
        add_preset(generate);
        add_key(generate, "--stage", "stage", "NAME",
                "Stop after forcing, fluvial, coast or detail (default)");
        add_key(generate, "--source-file", "source.path", "FILE", "Take the ground from an elevation file");
        add_place_flags(generate);
        add_grid_flags(generate);
        add_setting_flags(generate);

        CLI::App& plan = add_command(
            "plan", run_plan, "Check a manifest, and show what its bake will make and cost", kPlanExamples);
        add_bake_flags(plan, "Where to draw the input maps (default: plan)");
        add_bake_command();
        add_tiles_command();
        add_export_command();
        add_chunks_command();
        add_live_command();
        add_weather_command();
        add_globe_command();

        CLI::App& studio = add_command("studio", run_studio,
                                       "Paint a world in the browser, or view one in 3D", kStudioExamples);
        add_text(studio, "MANIFEST|WORLD", result_.input, "",
                 "A manifest to edit, or a world or globe to view; without it, a new start");
        add_text(studio, "--port", result_.port, "N",
                 "The port on 127.0.0.1; 0 takes any that is free (default: 7420)");
        studio.add_flag("--no-open", result_.no_open, "Only print the address");

        CLI::App& stats =
            add_command("stats", run_stats, "Measure a world or an elevation file", kStatsExamples);
        add_text(stats, "WORLD|DEM", result_.input, "", "A world's folder or an elevation file")->required();
        add_grid_flags(stats);
        add_setting_flags(stats);

        CLI::App& palette = add_command("palette", run_palette,
                                        "Write the preview's default colours, to edit", kPaletteExamples);
        add_text(palette, "FILE", result_.input, "", "Where to write them")->required();

        CLI::App& schema =
            add_command("schema", run_schema, "Print the manifest's JSON Schema", kSchemaExamples);
        schema.add_flag("--markdown", result_.markdown, "Print the reference tables instead");

        add_command("manual", run_manual, "Print the man page", "Examples:\n  thalweg manual | man -l -");
        CLI::App& completion = add_command("completion", run_completion, "Print a shell's completion script",
                                           kCompletionExamples);
        add_text(completion, "SHELL", result_.input, "", "bash, zsh or fish")->required();
    }

    CommandSyntax syntax() const { return syntax_of(app_); }

    Arguments parse(int argc, const char* const* argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::CallForHelp&) {
            result_.help = app_.help() + '\n';
            result_.command = run_help;
            return result_;
        } catch (const CLI::CallForVersion&) {
            result_.command = run_version;
            return result_;
        } catch (const CLI::ParseError& error) {
            const auto chosen = app_.get_subcommands();
            if (chosen.empty()) refuse_command(error.what());
            throw InputError(
                fmt::format("{}. See `thalweg {} --help`.", error.what(), chosen[0]->get_name()));
        }
        if (!result_.command) refuse_command("no command was given");
        result_.assignments.insert(result_.assignments.end(), keys_.begin(), keys_.end());
        return result_;
    }

private:
    [[noreturn]] void refuse_command(std::string_view what) const {
        std::string names;
        for (const CLI::App* command : app_.get_subcommands({})) names += ", " + command->get_name();
        throw InputError(
            fmt::format("{}. The commands are {}; see `thalweg --help`.", what, names.substr(2)));
    }

    CLI::App& add_command(const char* name, Command command, const char* summary, const char* examples) {
        CLI::App& sub = *app_.add_subcommand(name, summary);
        sub.footer(examples);
        sub.callback([this, command] { result_.command = command; });
        add_run_flags(sub);
        return sub;
    }

    /// An empty value is refused: it is most often a shell variable that was never set.
    template <class Take>
    static CLI::Option* add_value(CLI::App& app, const char* flag, const char* type, const char* help,
                                  Take take) {
        const auto checked = [flag, take](const CLI::results_t& values) {
            if (values.back().empty()) throw InputError(fmt::format("{} is empty. Give it a value.", flag));
            take(values.back());
            return true;
        };
        return app.add_option(flag, CLI::callback_t(checked), help)->type_name(type);
    }

    static CLI::Option* add_text(CLI::App& app, const char* flag, std::string& text, const char* type,
                                 const char* help) {
        return add_value(app, flag, type, help, [&text](const std::string& value) { text = value; });
    }

    /// A flag that stands for a manifest's key, whose declaration then checks it.
    void add_key(CLI::App& app, const char* flag, const char* key, const char* type, const char* help) {
        add_value(app, flag, type, help, [this, flag, key](const std::string& value) {
            const std::string_view name = key;
            if (name == "size" && value == "0") {
                throw InputError(fmt::format("--size: size must be {} or more, not 0.", kLeastSide));
            }
            if (name == "source.path") keys_.push_back({"source.kind", "file", flag});
            keys_.push_back({key, value, flag});
        });
    }

    void add_only(CLI::App& app, const char* type, const char* help) {
        const auto take = [this](const CLI::results_t& values) {
            result_.only = values;
            return true;
        };
        app.add_option("--only", CLI::callback_t(take), help)->take_all()->type_name(type);
    }

    /// What `plan` and `bake` share.
    void add_bake_flags(CLI::App& app, const char* out_help) {
        add_text(app, "MANIFEST", result_.input, "", "Settings in JSON")->required();
        add_text(app, "--out", result_.out, "DIR", out_help);
        add_preset(app);
        add_place_flags(app);
        add_key(app, "--size", "size", "N",
                "Samples along the geology grid's longer side, over the same ground; 65 or more");
        add_setting_flags(app);
    }

    void add_bake_command() {
        CLI::App& bake =
            add_command("bake", run_bake, "Store a world up to the coast, ready for tiles", kBakeExamples);
        add_bake_flags(bake, "The world's folder (default: the next of Bake_001, Bake_002...)");
        add_only(bake, "3,7,10-20", "Solve just these landmasses, into checkpoints");
        add_text(bake, "--shard", result_.shard, "I/N",
                 "Solve just the Ith of N even shares of the landmasses, counted from 0");
        bake.add_flag("--resume", result_.resume, "Keep the folder's checkpoints, solve the rest and finish");
    }

    void add_tiles_command() {
        CLI::App& tiles =
            add_command("tiles", run_tiles, "Make a stored world's full-resolution tiles", kTilesExamples);
        add_text(tiles, "WORLD", result_.input, "", "A world's folder")->required();
        add_text(tiles, "--out", result_.out, "DIR", "The tiles' folder (default: WORLD/tiles)");
        add_text(tiles, "--tile-cells", result_.tile_cells, "N",
                 "Cells along a tile, which has N + 1 samples (default: 1024; 2500 on a painted world)");
        add_only(tiles, "X,Y", "Just this tile, from 0,0 in the north-west; repeatable");
        add_text(tiles, "--shard", result_.shard, "I/N",
                 "Every Nth tile, starting at I, which counts from 0");
        tiles.add_flag("--no-detail", result_.no_detail, "The upsampled geology alone");
        add_setting_flags(tiles);
    }

    void add_export_command() {
        CLI::App& app =
            add_command("export", run_export, "Write a stored world for an engine, a 3D program or a GIS",
                        kExportExamples);
        add_text(app, "WORLD", result_.input, "", "A world's folder")->required();
        add_text(app, "--to", result_.target, "TARGET", ("One of " + export_target_names()).c_str());
        add_text(app, "--out", result_.out, "DIR", "The export's folder (default: WORLD/export/TARGET)");
        add_window(app, kSampleWindowExample,
                   "Just W x H final samples, from column X and row Y; 0 0 is the north-west");
        add_text(app, "--size", result_.export_size, "N",
                 "Samples along the longer side (default: what the target takes that best keeps the detail)");
        add_text(app, "--max-error", result_.max_error, "M",
                 "A mesh's greatest vertical error, in metres (default: 1)");
        add_text(app, "--scatter", result_.scatter, "WHAT",
                 "Rocks and plants as instances: none, trees or all (default: trees, but none for geotiff)");
    }

    void add_live_command() {
        CLI::App& app = add_command(
            "live", run_live, "Erode a stored world as a game would, under a moving focus", kLiveExamples);
        Arguments::Live& live = result_.live;
        add_text(app, "WORLD", result_.input, "", "A world's folder")->required();
        add_text(app, "--out", result_.out, "DIR", "The pictures' folder (default: live)");
        add_text(app, "--beats", live.beats, "N", "How many beats of erosion (default: 200)");
        add_text(app, "--strength", live.strength, "X", "Of the erosion, from 0 to 100 (default: 10)");
        add_text(app, "--rain", live.rain, "MM", "Millimetres an hour (default: 10)");
        add_text(app, "--waves", live.waves, "M", "Their height in metres (default: 2)");
        add_text(app, "--at", live.at, "X,Y",
                 "Where to stand, in metres from the north-west (default: a high coast)");
        add_text(app, "--radius", live.radius, "M", "How far the finest voxels reach (default: 256)");
        add_text(app, "--frame-budget-ms", live.frame_budget, "MS",
                 "What the seam may spend in a frame (default: 0.5)");
    }

    void add_weather_command() {
        CLI::App& app = add_command("weather", run_weather, "Run a climate's weather, and report its days",
                                    kWeatherExamples);
        Arguments::Weather& weather = result_.weather;
        add_text(app, "WORLD", result_.input, "", "A world's folder, whose climate to use");
        add_text(app, "--climate", weather.climate, "NAME", "temperate, desert, tundra, tropical or alpine");
        add_text(app, "--days", weather.days, "N", "How many, from 1 to 36525 (default: 365)");
        add_text(app, "--start", weather.start, "DATE", "The first day (default: 2025-01-01)");
        add_text(app, "--seed", weather.seed, "N", "Any 64-bit whole number");
        add_text(app, "--at", weather.at, "X,Y", "A place in WORLD, in metres from the north-west");
        add_text(app, "--out", result_.out, "DIR", "The chart's folder (default: weather)");
    }

    void add_chunks_command() {
        CLI::App& app =
            add_command("chunks", run_chunks, "Draw a window of a stored world at 1 m, as a game gets it",
                        kChunksExamples);
        add_text(app, "WORLD", result_.input, "", "A world's folder")->required();
        add_text(app, "--out", result_.out, "DIR", "The maps' folder (default: chunks)");
        add_window(app, kChunkWindowExample,
                   "W x H chunks of 64 m, from column X and row Y; 0 0 is the north-west (default: 16 x 16 "
                   "of a high coast)");
    }

    void add_window(CLI::App& app, const char* example, const char* help) {
        const auto take = [this, example](const CLI::results_t& values) {
            result_.window = values;
            if (values.size() == 4) return true;
            throw InputError(
                fmt::format("--window takes four numbers, X Y W H, as in --window {}.", example));
        };
        app.add_option("--window", CLI::callback_t(take), help)->type_size(4)->type_name("X Y W H");
    }

    void add_globe_command() {
        CLI::App& globe =
            add_command("globe", run_globe, "Make a spherical planet, with its climate", kGlobeExamples);
        add_text(globe, "MANIFEST", result_.input, "", "Settings in JSON; without it, the defaults");
        add_text(globe, "--out", result_.out, "DIR", "The globe's folder (default: globe)");
        add_key(globe, "--regions", "globe.regions", "N", "Regions of the mesh, from 2000 to 10 million");
        add_key(globe, "--plates", "globe.plates", "N", "Tectonic plates");
        add_key(globe, "--land", "globe.land_share", "SHARE",
                "Share of the surface above the sea, such as 0.29");
        add_key(globe, "--size", "globe.map_width", "N", "Width of the maps in pixels");
        globe.add_flag_callback(
            "--no-climate",
            [this] {
                keys_.push_back({"globe.climate", "false", "--no-climate"});
            },
            "The relief alone");
        add_key(globe, "--source-file", "source.path", "FILE", "Take the relief from an equirectangular map");
        add_source_elevation(globe);
        add_setting_flags(globe);
    }

    void add_place_flags(CLI::App& app) {
        const auto take = [this](const CLI::results_t& degrees) {
            keys_.push_back({"source.kind", "globe", "--at"});
            keys_.push_back({"source.latitude_deg", degrees.front(), "--at"});
            keys_.push_back({"source.longitude_deg", degrees.back(), "--at"});
            return true;
        };
        app.add_option("--at", CLI::callback_t(take), "Take the ground from this place on the seed's globe")
            ->type_size(2)
            ->type_name("LAT LON");
        add_key(app, "--extent", "source.extent_km", "KM", "The side of that place");
    }

    void add_preset(CLI::App& app) {
        std::string help = "Settings to start from:";
        for (const Preset& preset : presets()) help += " " + std::string(preset.name);
        add_value(app, "--preset", "NAME", help.c_str(), [this](const std::string& name) {
            result_.preset = name;
            result_.preset_given = true;
        });
    }

    void add_grid_flags(CLI::App& app) {
        add_key(app, "--size", "size", "N",
                "Samples a side of the last grid, over the same ground; 65 or more");
        add_source_elevation(app);
    }

    void add_source_elevation(CLI::App& app) {
        const auto take = [this](const CLI::results_t& ends) {
            keys_.push_back({"source.elevation_m", ends.front() + ", " + ends.back(), "--source-elevation"});
            return true;
        };
        app.add_option("--source-elevation", CLI::callback_t(take),
                       "Metres for black and white in a bare image")
            ->type_size(2)
            ->type_name("LO HI");
    }

    void add_setting_flags(CLI::App& app) {
        add_key(app, "--seed", "seed", "N", "Any 64-bit whole number");
        const auto take = [this](const CLI::results_t& pairs) {
            for (const std::string& pair : pairs) {
                const std::size_t equals = pair.find('=');
                if (equals == std::string::npos || equals == 0) {
                    throw InputError(fmt::format(
                        "--set: \"{}\" is not KEY=VALUE. Write it as in --set pipeline.fluvial.k=1e-4.",
                        abridge(pair)));
                }
                result_.assignments.push_back({CLI::detail::trim_copy(pair.substr(0, equals)),
                                               CLI::detail::trim_copy(pair.substr(equals + 1))});
            }
            return true;
        };
        app.add_option("--set", CLI::callback_t(take), "Override a manifest's key; repeatable")
            ->take_all()
            ->type_name("a.b.c=VALUE");
    }

    void add_run_flags(CLI::App& app) {
        const char* group = "Common options";
        app.add_option("--threads", result_.threads, "Threads to use (default, or 0: every core)")
            ->check(CLI::Range(0, kMostThreads).description(""))
            ->type_name("N")
            ->group(group);
        add_text(app, "--simd", result_.simd, "LEVEL", "scalar, sse4, avx2, avx512, neon or best")
            ->group(group);
        app.add_flag("--json")
            ->description("Print one JSON object on stdout")
            ->group(group);  // Read by main.
        app.add_flag("-q,--quiet", result_.quiet, "No progress, notes or summary")->group(group);
        app.set_version_flag("--version", std::string(version()), "Print the version and exit")->group(group);
    }

    CLI::App app_{"Thalweg makes eroded land from a seed, an elevation file or a painted map.", "thalweg"};
    Arguments result_;
    std::vector<Assignment> keys_;
};

}  // namespace

CommandSyntax program_syntax() {
    return Grammar().syntax();
}

Arguments parse_arguments(int argc, const char* const* argv) {
    return Grammar().parse(argc, argv);
}

}  // namespace thalweg
