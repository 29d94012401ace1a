// The guards and the routes, on a server of the test's own, and the preview against a bake.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmath>
#include <numeric>
#include <set>

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_palette.hpp"
#include "studio/preview.hpp"
#include "studio/projects.hpp"
#include "studio/studio.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

struct Response {
    int status = 0;
    std::string head, body;
};

class StudioTest : public testing::Test {
protected:
    /// `headers` replaces the usual ones.
    Response send(const std::string& line, const std::string& headers, const std::string& body = {}) const {
        const int socket = ::socket(AF_INET, SOCK_STREAM, 0);
        const sockaddr_in address{
            .sin_family = AF_INET, .sin_port = htons(server.port()), .sin_addr = {htonl(INADDR_LOOPBACK)}};
        EXPECT_EQ(::connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
        const std::string request = fmt::format("{} HTTP/1.1\r\n{}\r\n{}", line, headers, body);
        EXPECT_EQ(::send(socket, request.data(), request.size(), MSG_NOSIGNAL), std::ssize(request));
        std::string all;
        std::array<char, 4096> block{};
        for (ssize_t count = 0; (count = ::read(socket, block.data(), block.size())) > 0;)
            all.append(block.data(), count);
        ::close(socket);
        const std::size_t end = all.find("\r\n\r\n");
        return {std::stoi(all.substr(9, 3)), all.substr(0, end), all.substr(end + 4)};
    }

    Response get(const std::string& target) const { return send("GET " + target, host + cookie + closing); }
    Json read(const std::string& route) const { return parse_lenient_json(get("/api/" + route).body, route); }
    Json post(const std::string& route, const std::string& body = {}) const {
        const std::string length = fmt::format("Content-Length: {}\r\n", body.size());
        return parse_lenient_json(send("POST /api/" + route, host + cookie + closing + length, body).body,
                                  route);
    }
    std::string refusal(const std::string& route, const std::string& body = {}) const {
        const Json answer = post(route, body);
        return answer.find("refused") ? answer.find("refused")->text : "it was accepted";
    }

    /// An island of 2 km, in the folder "isle".
    void start() const {
        const Json state = post("start?kind=blank&name=isle&width=100&height=100&widthKm=2");
        post(fmt::format("sheet?sheet=classes&epoch={}", state.find("project")->find("epoch")->integer),
             box(20, 20, 60, 60, 3));
    }

    /// The status of "job" or "preview", once it has ended.
    Json ended(const char* what) const {
        for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
            Json status = *read("status").find(what);
            if (!status.find("state")->text.ends_with("ing")) return status;
        }
    }

    test::ScratchFolder home;
    Studio studio{{}, home.path(), {}};
    Server server{0, [this](const Request& request) { return studio.answer(request); }};
    std::string host = fmt::format("Host: 127.0.0.1:{}\r\n", server.port());
    std::string cookie = fmt::format("Cookie: other=1; thalweg{}={}\r\n", server.port(), server.token());
    std::string closing = "Connection: close\r\n";
};

TEST_F(StudioTest, OnlyItsOwnPageGetsIn) {
    const auto status = [&](const std::string& headers) {
        return send("GET /api/state", headers + closing).status;
    };
    const int port = server.port();
    EXPECT_EQ(status(host + cookie), 200);
    EXPECT_EQ(status(fmt::format("Host: localhost:{0}\r\nOrigin: http://localhost:{0}\r\n", port) + cookie),
              200);
    EXPECT_EQ(status(host), 403);
    EXPECT_EQ(status(host + fmt::format("Cookie: thalweg{}={}\r\n", port, std::string(32, '0'))), 403);
    EXPECT_EQ(status(cookie), 403);
    EXPECT_EQ(status(fmt::format("Host: elsewhere.invalid:{}\r\n", port) + cookie), 403);
    EXPECT_EQ(status(host + cookie + "Origin: http://elsewhere.invalid\r\n"), 403);
    EXPECT_EQ(status(host + cookie + "Origin: http://127.0.0.1\r\n"), 403);
    EXPECT_EQ(status(host + cookie + "Origin: null\r\n"), 403);
    EXPECT_EQ(status(host + cookie + "Sec-Fetch-Site: same-site\r\n"), 403);
    EXPECT_EQ(send("GET /api/state?token=" + server.token(), host + closing).status, 403);
    EXPECT_EQ(send("DELETE /api/state", host + cookie + closing).status, 405);
    EXPECT_EQ(get("/api/save").status, 404);
}

TEST_F(StudioTest, TheTokenBecomesACookieAndLeavesTheAddress) {
    const Response welcome = send("GET /view?preset=Rain&token=" + server.token(), host + closing);
    EXPECT_EQ(welcome.status, 303);
    EXPECT_THAT(welcome.head, HasSubstr("Location: /view?preset=Rain\r"));
    EXPECT_THAT(welcome.head, HasSubstr(server.token() + "; Path=/; HttpOnly; SameSite=Strict"));
    EXPECT_THAT(welcome.head, HasSubstr("default-src 'none'; script-src 'self';"));
    EXPECT_THAT(send("GET /?token=guess", host + closing).head, Not(HasSubstr("Set-Cookie")));
    EXPECT_NE(Server(0, {}).token(), server.token());
}

TEST_F(StudioTest, RefusesALargeRequestWithoutReadingIt) {
    const auto status = [&](const char* line, std::size_t bytes) {
        return send(line, host + cookie + fmt::format("Content-Length: {}\r\n", bytes)).status;
    };
    EXPECT_EQ(status("POST /api/edit", kMostOtherBytes + 1), 413);
    EXPECT_EQ(status("POST /api/sheet", kMostSheetBytes + 1), 413);
    EXPECT_EQ(status("POST /api/start", kMostFileBytes + 1), 413);
    EXPECT_EQ(status("GET /api/state", 1), 413);
    EXPECT_EQ(send("POST /api/edit", host + cookie + "Transfer-Encoding: chunked\r\n").status, 411);
    EXPECT_EQ(send("POST /api/edit", host + cookie + "Content-Encoding: gzip\r\n").status, 411);
}

TEST_F(StudioTest, SaysWhenAPortIsInUse) {
    EXPECT_THAT(test::message_of<InputError>([&] { const Server second(server.port(), {}); }),
                HasSubstr(fmt::format("port {} is in use", server.port())));
}

TEST_F(StudioTest, ServesAndWritesNothingOutsideTheProject) {
    for (const char* name : {"..", "..%2Fout", "%2Fout", ".hidden"})
        EXPECT_THAT(refusal(fmt::format("start?kind=preset&preset=default&seed=1&name={}", name)),
                    HasSubstr("cannot name"));
    EXPECT_THAT(refusal("start?kind=preset&preset=default&seed=1&name=a%00b"), HasSubstr("zero byte"));
    EXPECT_THAT(refusal("start?kind=file&name=a&file=..%2Fout.png", "x"), HasSubstr("cannot name"));
    EXPECT_THAT(refusal("start?kind=file&name=a&file=notes.png", "no picture"), HasSubstr("notes.png"));
    EXPECT_THAT(refusal("start?kind=open&name=.."), HasSubstr("no project"));
    EXPECT_TRUE(fs::is_empty(home.path()));

    start();
    test::write_bytes(home / "private/secret.png", "secret");
    fs::create_symlink(home / "private", home / "isle/plan");
    EXPECT_EQ(get("/api/file?path=map.png").status, 200);
    for (const std::string& path :
         std::vector<std::string>{"../private/secret.png", "plan/secret.png", home / "private/secret.png",
                                  "legend.json", "legend.json%00.png"})
        EXPECT_EQ(get("/api/file?path=" + path).status, 400) << path;
    EXPECT_EQ(get("/../private/secret.png").status, 404);
    EXPECT_EQ(send("POST /view/api/open?world=..", host + cookie + closing).status, 400);
    post("job?kind=plan");
    EXPECT_THAT(to_line(ended("job")), HasSubstr("leads out"));
}

TEST_F(StudioTest, ANameStaysText) {
    start();
    post("edit", R"([{"file": "legend", "path": ["classes", 3, "name"], "value": "<script>\"</script>"}])");
    const Response state = get("/api/state");
    EXPECT_THAT(state.head, testing::AllOf(HasSubstr("application/json"), HasSubstr("nosniff")));
    EXPECT_EQ(read("state").find("project")->find("classes")->items[3].find("name")->text,
              "<script>\"</script>");
}

TEST_F(StudioTest, PaintsPreviewsBakesAndExports) {
    start();
    EXPECT_THAT(refusal("sheet?sheet=classes&epoch=-1", box(0, 0, 1, 1, 1)), HasSubstr("replaced"));
    post("edit", R"([{"file": "manifest", "path": ["seed"], "value": "9007199254740993"}])");
    const Json preview = ended("preview");
    ASSERT_EQ(preview.find("state")->text, "done") << to_line(preview);
    EXPECT_EQ(preview.find("revision")->integer, 3);
    EXPECT_THAT(to_line(preview.find("reach")->items[3]), HasSubstr("readsAs"));
    EXPECT_GT(read("probe?x=50&y=50").find("heightM")->real, 5);
    EXPECT_LT(read("probe?x=2&y=2").find("heightM")->real, -5);
    std::set<std::string> pictures;
    for (const Json& layer : preview.find("layers")->items) {
        const std::string picture = get("/api/picture?side=64&layer=" + layer.find("name")->text).body;
        pictures.insert(picture.substr(picture.size() - std::size_t{4} * 64 * 64));
    }
    EXPECT_EQ(pictures.size(), 9U);

    EXPECT_THAT(refusal("job?kind=tiles"), HasSubstr("no bake yet"));
    for (const char* job : {"plan", "bake", "tiles", "export&target=geotiff"}) {
        post(fmt::format("job?kind={}", job));
        EXPECT_THAT(to_line(ended("job")), HasSubstr(R"("state": "done")"));
    }
    EXPECT_THAT(to_line(read("bakes")),
                testing::AllOf(HasSubstr("9007199254740993"),
                               HasSubstr(R"("hasTiles": true, "exports": ["geotiff"])")));
    EXPECT_EQ(get("/api/picture?side=64&layer=relief&bake=Bake_001").status, 200);
    EXPECT_FALSE(read("status").find("unsaved")->boolean);

    // A bake stays as it was when the painting moves on.
    const double baked_m = read("probe?x=50&y=50").find("heightM")->real;
    post(fmt::format("sheet?sheet=classes&epoch={}", read("state").find("project")->find("epoch")->integer),
         box(0, 0, 100, 100, 0));
    ended("preview");
    EXPECT_LT(read("probe?x=50&y=50").find("heightM")->real, 0);
    EXPECT_EQ(read("probe?x=50&y=50&bake=Bake_001").find("heightM")->real, baked_m);

    // A pixel is 20 m, and a final sample 2 m.
    post("job?kind=export&target=geotiff&x=30&y=40&width=10&height=5");
    ended("job");
    EXPECT_EQ(to_line(*read_lenient_json(home / "isle/Bake_001/export/geotiff/export.json").find("window")),
              "[300, 400, 101, 51]");
}

TEST_F(StudioTest, TheViewShowsTheChosenBakeAndKeepsToIt) {
    const auto seed_in_view = [&] {
        return parse_lenient_json(get("/view/api/facts").body, "facts").find("seed")->text;
    };
    start();
    EXPECT_THAT(get("/view/api/facts").body, HasSubstr("no bake yet"));
    for (const char* seed : {"11", "12"}) {
        post("edit", fmt::format(R"([{{"file": "manifest", "path": ["seed"], "value": "{}"}}])", seed));
        post("job?kind=bake");
        ended("job");
        EXPECT_EQ(seed_in_view(), "11");
    }
    EXPECT_EQ(send("POST /view/api/open?world=globe", host + cookie + closing).status, 400);
    EXPECT_EQ(send("POST /view/api/open?world=Bake_002", host + cookie + closing).status, 200);
    EXPECT_EQ(seed_in_view(), "12");
}

TEST_F(StudioTest, ACancelledBakeLeavesNothing) {
    post("start?kind=preset&preset=alpine&seed=1&name=alps");
    post("job?kind=bake");
    EXPECT_THAT(refusal("job?kind=plan"), HasSubstr("another job"));
    post("cancel");
    EXPECT_EQ(ended("job").find("state")->text, "cancelled");
    EXPECT_FALSE(fs::exists(home / "alps/Bake_001"));
}

/// A world 8 km round, with hills across the seam and an island apart.
class PreviewTest : public testing::Test {
protected:
    PreviewTest() {
        project.paint(kPainting, box(0, 10, 50, 80, 3) + box(150, 10, 50, 80, 3) + box(0, 30, 25, 40, 4) +
                                     box(85, 35, 30, 30, 3));
    }

    static Project start(const fs::path& folder) {
        start_blank({}, folder, {200, 100, 8, true});
        return {{}, folder / "manifest.json"};
    }

    Subject subject() const {
        return {project.manifest(), project.frame(), project.work().classes, project.work().overlay};
    }

    test::ScratchFolder folder;
    Project project = start(folder.path());
    Context ctx{make_thread_pool(2)};
};

/// Over the bake's land, with a blur of 1 km taken from both.
double valley_correlation(const Scene& scene, const Geology& baked) {
    const Frame frame{baked.frame.width,      baked.frame.height - 1, baked.frame.cell_m, true,
                      baked.frame.cell_m / 2, baked.frame.cell_m / 2};
    const Grid<float> shown_m = scene_heights({}, scene, {}, frame.width);
    const Grid<float> baked_m = resample({}, baked.frame, baked.height_m, frame, Interpolation::linear);
    const auto valleys = [&](const Grid<float>& height_m) {
        Grid<float> dry_m =
            make_grid({}, frame, [&](int x, int y) { return std::fmax(height_m(x, y), 0.0F); });
        const Grid<float> broad_m = gaussian_blur({}, frame, dry_m, 1000);
        std::vector<double> over_land;
        for (std::size_t i = 0; i < dry_m.size(); ++i) {
            if (baked_m[i] > 0) over_land.push_back(dry_m[i] - broad_m[i]);
        }
        const double mean =
            std::accumulate(over_land.begin(), over_land.end(), 0.0) / static_cast<double>(over_land.size());
        for (double& value : over_land) value -= mean;
        return over_land;
    };
    const auto dot = [](const auto& a, const auto& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    const std::vector<double> a = valleys(shown_m);
    const std::vector<double> b = valleys(baked_m);
    return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

TEST_F(PreviewTest, HasTheBakesValleysAndEndsAsTheBake) {
    // Large worlds end with the last scene of separate landmasses.
    const Scene blank{.palette = palette_of(project.manifest()), .legend = project.manifest().legend};
    Scene scene = blank;
    Scene refined = blank;
    Progress progress;
    const Frame notes = project.frame().with_cell(100);
    Laying laying;
    const auto solve = [&] {
        scene = blank;
        const Publish publish = [&](const auto& change) {
            refined = scene;
            change(scene, progress);
        };
        solve_painted(ctx, subject(), {notes, Mask(notes, 1)}, laying, publish, [] {});
    };
    // The second lays only the tiles round its strokes.
    solve();
    project.paint(kPainting, box(0, 4, 3, 9, 2) + box(105, 50, 23, 7, 0) + box(47, 60, 9, 3, 4));
    solve();
    project.save(false);
    RunLog log;
    const Geology baked = make_world(ctx, project.manifest(), log).geology;
    EXPECT_FALSE(refined.patches.back().patch->whole());
    EXPECT_GT(valley_correlation(refined, baked), 0.99);

    const Patch& last = *scene.patches.at(0).patch;
    EXPECT_EQ(last.land, baked.land);
    EXPECT_EQ(last.height_m, make_grid({}, baked.frame, [&](int x, int y) {
                  return baked.land(x, y) != 0 ? baked.height_m(x, y) : 0.0F;
              }));
}

TEST_F(PreviewTest, AStrokeLeavesFarGroundSharpAndItsLandmassGoesFirst) {
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<Preview::Snapshot> seen;
    std::optional<Preview> preview;
    preview.emplace(ctx, [&] {
        const std::lock_guard lock(mutex);
        seen.push_back(preview->snapshot());
        changed.notify_all();
    });
    const auto show = [&](int revision) {
        preview->show(subject(), revision);
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] {
            return seen.back().revision == revision && seen.back().progress.state >= Progress::State::done;
        });
        std::erase_if(seen, [&](const Preview::Snapshot& each) { return each.revision != revision; });
        return seen;
    };
    const Shared<Scene> before = show(1).back().scene;

    // The second stroke overtakes the first, whose place must still be redrawn.
    project.paint(kPainting, box(95, 72, 12, 12, 4));
    preview->show(subject(), 2);
    project.paint(kPainting, box(90, 40, 20, 20, 4));
    const std::vector<Preview::Snapshot> after = show(3);
    const Scene& first = *after.front().scene;
    EXPECT_GT(after.front().progress.cell_m, 8);
    EXPECT_EQ(probe_scene(first, 0.02, 0.5).height_m, probe_scene(*before, 0.02, 0.5).height_m);
    EXPECT_LT(probe_scene(*before, 0.505, 0.78).height_m, 0);
    EXPECT_GT(probe_scene(first, 0.505, 0.78).height_m, 0);
    const auto is_new_landmass = [](const Shown& shown) { return !shown.kept && !shown.patch->whole(); };
    const auto refining = std::ranges::find_if(
        after, [&](const auto& each) { return std::ranges::any_of(each.scene->patches, is_new_landmass); });
    ASSERT_NE(refining, after.end());
    for (const Shown& shown : refining->scene->patches) {
        if (!is_new_landmass(shown)) continue;
        EXPECT_NEAR(shown.patch->anchor_m.x, 4000, 1000) << "the island lies half way round";
    }

    // A name shapes no ground.
    project.edit({{kLegend, {"classes", 3U, "name"}, "downs"}});
    EXPECT_EQ(show(4).front().scene->patches.at(0).patch, after.back().scene->patches.at(0).patch);
}

}  // namespace
}  // namespace thalweg::studio
