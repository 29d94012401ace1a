// The input is requests, parted by lines of "--". Each is `GET PATH?QUERY` or `POST PATH?QUERY`, and then its
// body. They go to the handlers of a studio on a new project, with no socket.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "fuzz/targets.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/text.hpp"
#include "studio/projects.hpp"
#include "studio/studio.hpp"

namespace thalweg::fuzz {
namespace {

namespace fs = std::filesystem;
using studio::Studio;
using Values = std::map<std::string, std::string, std::less<>>;

constexpr std::string_view kBetween = "\n--\n";
constexpr std::size_t kMostRequests = 6;
constexpr std::string_view kSecret = "This file lies outside the project.";
constexpr const char* kProject =
    R"({"seed": 7, // The seed.
  "quad_cm": 2500, "elevation_m": "auto",
  "planet": {"template": "island.png", "legend": "legend.json", "overlay": "overlay.png",
             "overlay_legend": "overlay-legend.json", "circumference_km": 3.3, "cell_m": 50}})";

struct Asked {
    bool post = false;
    std::string_view path;
    Values values;
    std::string_view body;

    explicit Asked(std::string_view text) : body(text) {
        std::string_view line = take_until(body, "\n");
        post = take_until(line, " ") == "POST";
        path = take_until(line, "?");
        while (!line.empty()) {
            std::string_view value = take_until(line, "&");
            const std::string_view name = take_until(value, "=");
            values.emplace(name, value);
        }
    }

    /// Whether it asks for long work that the studio is right to do.
    bool costly() const {
        const auto over = [&](const char* name, double most) {
            return values.contains(name) && std::strtod(values.at(name).c_str(), nullptr) > most;
        };
        const std::string kind = values.contains("kind") ? values.at("kind") : "";
        return kind == "globe" || kind == "traced" || over("side", 128) || over("seconds", 0.1) ||
               over("soak", 1) || over("beats", 2) || over("levels", 1) || over("level", 4) ||
               (kind == "blank" && (over("width", 256) || over("height", 256)));
    }
};

/// A studio in a folder of its own, beside a file that is none of its business.
class Sandbox {
public:
    /// The project has a bake. With `viewing`, the studio is opened on that alone.
    explicit Sandbox(bool viewing) {
        test::write_bytes(scratch_ / "secret.png", std::string(kSecret));
        test::write_bytes(project_ / "manifest.json", kProject);
        fs::copy(source_path(kPainted) / "source", project_);
        fs::copy(source_path(kPainted), project_ / "Bake_001", fs::copy_options::recursive);
        studio_.emplace(viewing ? project_ / "Bake_001" : project_, project_, Context{});
    }

    bool answer(Asked asked) {
        const std::string before = state();
        if (asked.values.contains("epoch") && asked.values["epoch"] == "now" && !before.empty())
            asked.values["epoch"] = to_line(*parse_lenient_json(before, "state").find("epoch"));
        std::optional<view::Reply> reply;
        passes([&] {
            reply = studio_->answer({asked.post, asked.path, view::Query(asked.values), asked.body});
        });
        const bool refused = !reply || reply->body.starts_with(R"({"refused")");
        expect(!refused || state() == before || asked.path == "/api/job",
               "a refused request changes nothing");
        expect(std::distance(fs::directory_iterator(scratch_.path()), {}) == 2 &&
                   test::read_bytes(scratch_ / "secret.png") == kSecret,
               "nothing is written outside the project");
        if (!reply) return false;
        expect(reply->body.find(kSecret) == std::string::npos, "nothing is read outside the project");
        if (reply->type == "application/json") {
            expect(repair_utf8(reply->body) == reply->body, "JSON is in UTF-8");
            if (reply->body.size() < kMostJsonBytes) parse_lenient_json(reply->body, "the reply");
        }
        if (asked.path == "/api/save" && !refused) {
            const studio::Project saved({}, project_ / "manifest.json");
            expect(!saved.unsaved() || state().find(R"("unsaved": true)") == std::string::npos,
                   "a save is whole");
        }
        return !refused;
    }

private:
    /// The project as the page is told of it; empty if there is none.
    std::string state() {
        const std::optional<view::Reply> reply = studio_->answer({false, "/api/state", {}, {}});
        const Json all = parse_lenient_json(reply.value_or(view::Reply()).body, "state");
        const Json& project = *all.find("project");
        return project.items.empty() ? "" : to_line(project);
    }

    test::ScratchFolder scratch_;
    fs::path project_ = scratch_ / "project";
    std::optional<Studio> studio_;
};

/// A view takes long to start, so one serves many inputs.
Sandbox& shared_view() {
    constexpr int kMostUses = 300;
    static std::optional<Sandbox> view;
    static int uses = 0;
    if (uses++ % kMostUses == 0) view.emplace(true);
    return *view;
}

bool run(std::string_view head, std::string_view body) {
    const std::string input = fmt::format("{}\n{}", head, body);
    std::optional<Sandbox> own;
    std::string_view rest = input;
    bool accepted = true;
    for (std::size_t count = 0; count < kMostRequests && !rest.empty(); ++count) {
        const Asked asked(take_until(rest, kBetween));
        if (asked.costly()) return false;
        const bool of_view = asked.path.starts_with("/view/") && !own;
        if (!of_view && !asked.path.starts_with("/api/") && !own) return false;
        if (!of_view && !own) own.emplace(false);
        accepted &= (of_view ? shared_view() : *own).answer(asked);
    }
    return accepted;
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
Texts seeds() {
    const std::string picture = source_bytes(fmt::format("{}/source/island.png", kPainted));
    return {
        "GET /api/status\n--\nGET /api/bakes\n--\nGET /api/declarations\n--\nGET /api/sheet?sheet=overlay",
        "POST /api/edit?tab=1\n"
        R"([{"file": "manifest", "path": ["seed"], "value": "12"},
            {"file": "manifest", "path": ["planet", "width_km"], "value": 3},
            {"file": "manifest", "path": ["climate", "latitude_deg"], "value": 40},
            {"file": "manifest", "path": ["climate", "latitude_deg"]}])"
        "\n--\nPOST /api/save",
        "POST /api/edit\n"
        R"([{"file": "legend", "path": ["classes", 3, "peak_m"], "value": 200},
            {"file": "legend", "path": ["classes", 7], "value": {"name": "new", "color": "#010203"}},
            {"file": "marks", "path": ["marks", 0, "color"], "value": "#000000"}])"
        "\n--\nPOST /api/save?overwrite=true\n--\nPOST /api/revert",
        fmt::format("POST /api/sheet?sheet=classes&epoch=now\n{}\n--\nPOST /api/hold",
                    studio::box(3, 4, 20, 9, 2)),
        fmt::format("POST /api/sheet?sheet=overlay&epoch=now\n{}\n--\nPOST /api/save",
                    studio::box(0, 0, 5, 5, 1)),
        "POST /api/remove?file=legend&index=2&into=3\n--\nPOST /api/remove?file=marks&index=1\n--\nPOST "
        "/api/save",
        "POST /api/start?kind=blank&name=new&width=32&height=16&widthKm=0.5&wraps=true",
        "POST /api/start?kind=preset&name=new&preset=alpine&seed=3\n--\nPOST /api/start?kind=open&name=.",
        "POST /api/start?kind=file&name=new&file=a.asc&as=elevation\n"
        "ncols 2 nrows 2 xllcorner 100 yllcorner 100 cellsize 30 1 2 3 4",
        "POST /api/job?kind=export&target=godot&bake=Bake_001&x=10&y=10&width=50&height=50\n--\nPOST "
        "/api/cancel",
        "GET /api/picture?bake=Bake_001&layer=relief&side=24&x=10&y=10&width=50&height=40\n--\n"
        "GET /api/probe?bake=Bake_001&x=100&y=70\n--\nGET /api/heights?bake=Bake_001&side=16",
        "GET /api/file?path=Bake_001/source/island.png",
        "GET /view/api/facts\n--\nGET /view/api/place?x=1500&y=1200\n--\nGET /view/api/query?x=1500&y=1200",
        "GET /view/api/ground/tile?level=1&x=5&y=4",
        "GET /view/api/air/relief?side=64&lod=5&x=3&y=3",
        "GET /view/api/scatter/tile?layer=stones&x=20&y=20\n--\nGET /view/api/paths?x=1500&y=1200&texel_m=1",
        "POST /view/api/set?hour=7.5&date=2025-01-21&time_scale=60&climate=alpine&preset=Snow&running=0\n--\n"
        "GET /view/api/forecast",
        "POST /view/api/use?path=1,1,9,9&path_kind=stone&path_width=3&tracks=0,0,3,3&tracks_kind=feet&"
        "hull=5,5,9,9&drop=2,2&strike=40,40&brush=2&policy=natural&dig_along=1500,1200,300,1501,1200,0",
        fmt::format("POST /view/api/textures/set?layer=sand&tile_m=2&own=0.5&colour={}\n{}", picture.size(),
                    picture)};
}
// NOLINTEND(bugprone-suspicious-missing-comma)

Texts words() {
    Texts all = json_words();
    Manifest manifest;
    add_words(declare(manifest), all);
    all.insert(all.end(), {"\n--\nPOST /api/save",
                           "\n--\nPOST /api/revert",
                           "\n--\nPOST /api/job?kind=bake",
                           "../secret.png",
                           "Bake_001",
                           "plan",
                           "tiles",
                           "unreal",
                           "gltf",
                           "slope",
                           "flow",
                           "class",
                           "basins",
                           "landmasses",
                           "trees",
                           "boulders",
                           "wheels",
                           "nan",
                           "painting",
                           R"("stroke")",
                           R"("sea")",
                           R"("derived")",
                           R"("name")",
                           R"("value")"});
    return all;
}

}  // namespace

const Target kStudio{"studio", run, seeds, words};

}  // namespace thalweg::fuzz
