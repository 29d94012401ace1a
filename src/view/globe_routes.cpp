#include "view/globe_routes.hpp"

#include <fmt/core.h>

#include "atlas/atlas.hpp"
#include "core/error.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/text.hpp"
#include "render/globe_maps.hpp"
#include "runtime/input_file.hpp"
#include "store/geotiff.hpp"

namespace thalweg::view {
namespace {

namespace fs = std::filesystem;

constexpr int kWidestGlobePx = 16384;
/// Every WebGL2 device that can run the view takes a texture of this width.
constexpr int kWidestHeightsPx = 4096;

}  // namespace

std::optional<GlobeRoutes> GlobeRoutes::open(const fs::path& folder, const Context& context) {
    if (!is_file(folder / "elevation.tif") || !is_file(folder / "meta.json")) return std::nullopt;
    Json meta = read_lenient_json(folder / "meta.json");
    const Json* kind = meta.find("kind");
    if (kind == nullptr || kind->text != "globe") return std::nullopt;
    return GlobeRoutes(folder, context, std::move(meta));
}

GlobeRoutes::GlobeRoutes(fs::path folder, Context context, Json meta)
    : folder_(std::move(folder)), context_(std::move(context)), meta_(std::move(meta)) {
    const Json* width = meta_.find("width");
    const Json* radius = meta_.find("radius_km");
    if (width == nullptr || width->integer < 2 || width->integer > kWidestGlobePx || radius == nullptr ||
        radius->real <= 0 || meta_.find("places") == nullptr) {
        throw InputError(fmt::format("{}: width, radius_km or places is wrong. Run `thalweg globe` again.",
                                     (folder_ / "meta.json").string()));
    }
    width_ = static_cast<int>(width->integer);

    // A link could lead out of the folder.
    std::error_code unreadable;
    const auto offer = [&](const fs::path& file) {
        if (file.extension() == ".png" && fs::is_regular_file(fs::symlink_status(file, unreadable)))
            layers_.emplace(repair_utf8(file.stem().string()), file);
    };
    offer(folder_ / "preview.png");
    if (fs::is_symlink(folder_ / "maps", unreadable)) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "maps", unreadable))
        offer(entry.path());
}

std::optional<Reply> GlobeRoutes::answer(std::string_view route, const Query& query) const {
    if (route == "globe/heights") return heights();
    if (route == "globe/layer") return layer(query.text("name"));
    if (route != "facts") return std::nullopt;
    Json names = Json::array();
    for (const auto& [name, file] : layers_) names.items.emplace_back(name);
    return json_reply(Json::object({{"kind", "globe"},
                                    {"name", fs::weakly_canonical(folder_).filename().string()},
                                    {"radius_km", *meta_.find("radius_km")},
                                    {"places", *meta_.find("places")},
                                    {"layers", names},
                                    {"map_width", std::min(width_, kWidestGlobeMapPx)},
                                    {"heights_width", std::min(width_, kWidestHeightsPx)}}));
}

/// Rows of float32 metres from the north, half as many as they are wide.
Reply GlobeRoutes::heights() const {
    Grid<float> height_m =
        read_geotiff(context_, folder_ / "elevation.tif", {width_, Atlas::map_height(width_), 1.0, true});
    if (width_ > kWidestHeightsPx)
        height_m = resize_map(context_, height_m, kWidestHeightsPx, Atlas::map_height(kWidestHeightsPx));
    Reply reply;
    reply.append(height_m);
    return reply;
}

Reply GlobeRoutes::layer(const std::string& name) const {
    const auto found = layers_.find(name);
    if (found == layers_.end())
        throw InputError(
            fmt::format("This globe has no layer \"{}\". Choose one from the menu.", abridge(name)));
    const InputFile file(found->second);
    Reply reply{"image/png"};
    reply.append(file.read(0, file.size()));
    return reply;
}

}  // namespace thalweg::view
