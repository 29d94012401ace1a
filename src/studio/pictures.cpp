#include "studio/pictures.hpp"

#include <algorithm>

#include "studio/replies.hpp"
#include "studio/starts.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;
using view::Query;
using view::Reply;

constexpr int kMostPictureSide = 4096;
constexpr int kLeastSampleSide = 65;
constexpr int kMostSampleSide = 513;

Reply sample(const Context& ctx, const Query& query) {
    const int side = query.whole("side", kLeastSampleSide, kMostSampleSide);
    const Scene scene = scene_of(ctx, sample_preset(ctx, query.text("preset"), query.text("seed"), side));
    return picture_reply(ctx, draw_scene(ctx, scene, "relief", {}, 2 * side), scene.world);
}

Reply file(const fs::path& folder, const std::string& name) {
    const bool allowed = !folder.empty() && name.find('\0') == std::string::npos && name.ends_with(".png") &&
                         lies_in(folder, folder / name);
    std::optional<std::string> bytes = allowed ? read_bytes(folder / name) : std::nullopt;
    if (!bytes) throw InputError("there is no such picture in the project's folder.");
    return {"image/png", std::move(*bytes)};
}

}  // namespace

std::optional<Area> area_of(const Query& query, const Frame& canvas) {
    if (!query.has("width")) return std::nullopt;
    const double width = canvas.width;
    const double height = canvas.height;
    return Area{
        query.number("x", -2 * width, 2 * width) / width, query.number("y", -height, 2 * height) / height,
        query.number("width", 1e-3, 2 * width) / width, query.number("height", 1e-3, 3 * height) / height};
}

std::optional<Reply> Pictures::get(std::string_view route, const Query& query, const Outline& project) {
    if (route == "heights") return heights(query, project);
    if (route == "probe") return json_reply(probe(query, project));
    if (route == "sample") return sample(ctx_, query);
    if (route == "file") return file(project.folder, query.text("path"));
    if (route != "picture") return std::nullopt;
    Reply reply;
    preview_.look([&](const Preview::Snapshot& live) { reply = picture(query, project, live); });
    return reply;
}

Shared<Scene> Pictures::scene_for(const Query& query, const Outline& project, Shared<Scene> live) {
    if (!query.has("bake")) return live;
    const fs::path folder = find_bake(project.folder, query.text("bake"));
    constexpr std::size_t kCompared = 2;
    const fs::file_time_type time = fs::last_write_time(folder / "meta.json");
    const std::lock_guard lock(scenes_mutex_);
    const auto found = std::ranges::find_if(
        scenes_, [&](const StoredScene& each) { return each.folder == folder && each.time == time; });
    if (found != scenes_.end()) {
        std::rotate(scenes_.begin(), found, found + 1);
    } else {
        scenes_.resize(std::min(scenes_.size(), kCompared - 1));
        scenes_.insert(scenes_.begin(), {folder, time, std::make_shared<Scene>(read_scene(ctx_, folder))});
    }
    return scenes_.front().scene;
}

Reply Pictures::picture(const Query& query, const Outline& project, const Preview::Snapshot& live) {
    const Shared<Scene> scene = scene_for(query, project, live.scene);
    const int side = query.whole("side", 1, kMostPictureSide);
    // A page may ask just as another project is opened, which is no fault of its own.
    if (!scene) return picture_reply(ctx_, {Canvas(1, 1, Palette().water.back().colour)}, project.canvas);
    const Area area = area_of(query, project.canvas).value_or(Area());
    const float top_m = live.scene ? live.scene->extremes_m().hi : 0;
    return picture_reply(ctx_, draw_scene(ctx_, *scene, query.text("layer"), area, side, top_m),
                         project.canvas, live.serial, live.revision);
}

/// Width and height as 32-bit numbers, and then the rows as floats.
Reply Pictures::heights(const Query& query, const Outline& project) {
    const Shared<Scene> scene = scene_for(query, project, preview_.snapshot().scene);
    if (!scene) throw InputError("there is no preview yet. Wait for one.");
    const Grid<float> height_m = scene_heights(ctx_, *scene, {}, query.whole("side", 1, kMostPictureSide));
    Reply reply;
    reply.append(std::array<std::int32_t, 2>{height_m.width(), height_m.height()});
    reply.append(height_m);
    return reply;
}

Json Pictures::probe(const Query& query, const Outline& project) {
    constexpr double kFar = 1e9;
    const Shared<Scene> scene = scene_for(query, project, preview_.snapshot().scene);
    if (!scene) return Json::object({{"heightM", Json()}, {"slopeDeg", Json()}});
    const Probe found = probe_scene(*scene, query.number("x", -kFar, kFar) / project.canvas.width,
                                    query.number("y", -kFar, kFar) / project.canvas.height);
    return Json::object({{"heightM", found.height_m}, {"slopeDeg", found.slope_deg}});
}

}  // namespace thalweg::studio
