#include "view/texture_shelf.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "pipeline/load_painting.hpp"
#include "view/session.hpp"

namespace thalweg::view {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kLayers{"sand", "soil", "grass"};
constexpr std::array kTiltsDeg{4.0, 10.0, 14.0};
/// In the order of their files in a body.
constexpr std::array<std::pair<std::string_view, Grid<Pixel> TextureMaps::*>, 5> kMaps{{
    {"colour", &TextureMaps::colour},
    {"normal", &TextureMaps::normal},
    {"roughness", &TextureMaps::roughness},
    {"occlusion", &TextureMaps::occlusion},
    {"height", &TextureMaps::height},
}};
constexpr int kLeastSide = 16;
constexpr int kMostSide = 8192;

/// The readers take files, so a picture passes through one in a folder that only this user can enter.
class Draft {
public:
    explicit Draft(std::string_view bytes) {
        std::string folder = fs::temp_directory_path() / "thalweg-texture-XXXXXX";
        if (::mkdtemp(folder.data()) == nullptr)
            throw RunError(fmt::format("cannot make {}. Set TMPDIR to a folder that has room.", folder));
        path_ = fs::path(folder) / "picture";
        std::ofstream file(path_, std::ios::binary);
        written_ = !(file << bytes).flush().fail();
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        std::error_code ignored;
        fs::remove_all(path_.parent_path(), ignored);
    }

    const fs::path& path() const {
        if (written_) return path_;
        throw RunError(fmt::format("cannot write {}. Set TMPDIR to a folder that has room.", path_.string()));
    }

private:
    fs::path path_;
    bool written_ = false;
};

Grid<Pixel> read_map(const Context& ctx, std::string_view name, std::string_view bytes) {
    const Draft draft(bytes);
    try {
        const auto [width, height, peak_bytes] = inspect_painting(draft.path());
        if (std::min(width, height) < kLeastSide || std::max(width, height) > kMostSide) {
            throw InputError(fmt::format("it is {} x {} pixels. Give one of {} to {} a side.", width, height,
                                         kLeastSide, kMostSide));
        }
        return load_painting(ctx, draft.path()).pixels;
    } catch (const InputError& error) {
        std::string_view fault = error.what();
        if (const std::string place = fmt::format("{}: ", draft.path().string()); fault.starts_with(place))
            fault.remove_prefix(place.size());
        throw InputError(fmt::format("the {} map: {}", name, fault));
    }
}

void check_normals(const Grid<Pixel>& normal) {
    std::array<double, 3> mean{};
    for (const Pixel& pixel : normal) {
        const std::array parts{pixel.colour.r, pixel.colour.g, pixel.colour.b};
        for (std::size_t c = 0; c < 3; ++c)
            mean[c] += (parts[c] - 127.5) / static_cast<double>(normal.size());
    }
    if (mean[2] > 32 && mean[2] > 2 * std::hypot(mean[0], mean[1])) return;
    throw InputError(
        "the normal map does not face upwards. Give a tangent-space one, which looks pale blue.");
}

/// The query has the length of each map that the body holds.
TextureMaps read_maps(const Context& ctx, const Query& query, std::string_view body) {
    if (!query.has("colour"))
        throw InputError("the set has no colour map. Give one, with or without the others.");
    std::size_t total = 0;
    for (const auto& [name, map] : kMaps) total += query.has(name) ? query.whole(name, 0, INT32_MAX) : 0;
    if (total != body.size()) {
        throw InputError(fmt::format(
            "the maps' lengths come to {} bytes, but the body has {}. Send them again.", total, body.size()));
    }
    TextureMaps maps;
    maps.flipped = query.has("flip") && query.whole("flip", 0, 1) == 1;
    for (const auto& [name, map] : kMaps) {
        if (!query.has(name)) continue;
        const auto length = static_cast<std::size_t>(query.whole(name, 0, INT32_MAX));
        maps.*map = read_map(ctx, name, body.substr(0, length));
        body.remove_prefix(length);
    }
    if (!maps.normal.empty()) check_normals(maps.normal);
    return maps;
}

std::size_t layer_of(const Query& query) {
    const auto* found = std::ranges::find(kLayers, query.text("layer"));
    if (found != kLayers.end()) return static_cast<std::size_t>(found - kLayers.begin());
    throw InputError(
        fmt::format("layer is \"{:.40}\". Choose from sand, soil or grass.", query.text("layer")));
}

}  // namespace

Json TextureShelf::list() const {
    Json all = Json::object();
    for (std::size_t layer = 0; layer < kLayers.size(); ++layer) {
        const Set& set = sets_[layer];
        if (!set.packed) continue;
        const auto [red, green, blue] = set.packed->albedo;
        all.set(kLayers[layer], Json::object({{"fingerprint", fmt::format("{:x}", fingerprints_[layer])},
                                              {"tile_m", set.tile_m},
                                              {"own", set.own},
                                              {"albedo", Json::array({red, green, blue})}}));
    }
    return all;
}

std::optional<Reply> TextureShelf::answer(std::string_view route, const Query& query, std::string_view body) {
    if (route == "textures/list") {
        const std::scoped_lock lock(mutex_);
        return json_reply(list());
    }
    if (route != "textures/set" && route != "textures/clear" && route != "textures/pixels")
        return std::nullopt;
    const std::size_t layer = layer_of(query);

    // Packed outside the lock, so that the present set is served meanwhile.
    std::shared_ptr<const PackedTexture> fresh;
    const auto named = [&](const auto& map) { return query.has(map.first); };
    if (route == "textures/set" && (!body.empty() || std::ranges::any_of(kMaps, named))) {
        TextureMaps maps = read_maps(context_, query, body);
        maps.tilt_deg = kTiltsDeg[layer];
        fresh = std::make_shared<PackedTexture>(pack_texture(maps));
    }

    const std::scoped_lock lock(mutex_);
    Set set = route == "textures/clear" ? Set() : sets_[layer];
    if (fresh) set.packed = fresh;
    if (route != "textures/clear" && !set.packed)
        throw InputError(
            fmt::format("{} has no set of textures. Give it a colour map first.", kLayers[layer]));
    if (route == "textures/pixels") {
        Reply reply;
        reply.append(set.packed->bytes);
        return reply;
    }
    if (query.has("tile_m")) set.tile_m = query.number("tile_m", 0.1, 16);
    if (query.has("own")) set.own = query.number("own", 0, 1);
    sets_[layer] = set;
    if (fresh) fingerprints_[layer] = fingerprint(fresh->bytes);
    return json_reply(list());
}

}  // namespace thalweg::view
