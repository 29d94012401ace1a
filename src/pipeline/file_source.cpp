#include "pipeline/file_source.hpp"

#include <algorithm>
#include <deque>

#include "erosion/direction.hpp"
#include "io/elevation.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/text.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

ElevationOptions reading_options(const Manifest& manifest, const Frame& canvas) {
    const SourceParams& source = manifest.source;
    ElevationOptions options{.elevation_m = source.elevation_m,
                             .flip_y = source.flip,
                             .flip_x = source.flip_x,
                             .smoothing_px = source.smoothing,
                             .height_unit = source.height_unit,
                             .voids = source.voids,
                             .sea_level_m = manifest.sea_level_m,
                             .size = requested_geology_side(manifest),
                             .canvas = canvas};
    if (options.size < manifest.size) {
        // Detail makes up what a survey lacks; it is no reason to throw away what the survey has.
        ElevationOptions whole = options;
        whole.size = 0;
        const ElevationProbe own = probe_elevation(source.path, whole);
        if (own.georeferenced)
            options.size = std::max(own.frame.width, own.frame.height) > manifest.size ? manifest.size : 0;
    }
    return options;
}

/// A basin below sea level that the sea cannot reach is land.
Mask find_land(const Frame& frame, const Grid<float>& height_m, float sea_level_m) {
    Mask land(frame, 1);
    std::deque<std::pair<int, int>> front;
    const auto flood = [&](int x, int y) {
        if (land(x, y) == 0 || height_m(x, y) > sea_level_m) return;
        land(x, y) = 0;
        front.emplace_back(x, y);
    };
    for (int x = 0; x < frame.width; ++x) {
        flood(x, 0);
        flood(x, frame.height - 1);
    }
    for (int y = 0; y < frame.height; ++y) {
        flood(0, y);
        flood(frame.width - 1, y);
    }
    for (; !front.empty(); front.pop_front()) {
        const auto [x, y] = front.front();
        for (int d = 0; d < 8; ++d) flood(frame.column(x + kStepX[d]), frame.row(y + kStepY[d]));
    }
    return land;
}

/// Whether `name` is a header, projection, world file or mask of `main`.
bool describes(const fs::path& name, const fs::path& main) {
    const std::string lowered = lower_case(name.string());
    // Beside any other kind of file, a .json of the same name is likelier to be its manifest.
    const std::string kind = lower_case(main.extension().string());
    const bool raw = kind == ".r16" || kind == ".r32" || kind == ".raw";
    if (raw && lowered == lower_case(main.stem().string()) + ".json") return true;
    for (const char* ending : {".hdr", ".prj", ".stx", ".tfw", ".tifw", ".tiffw", ".blw", ".bilw", ".pgw",
                               ".pngw", ".wld", ".aux.xml", ".msk"}) {
        if (lowered == lower_case(main.stem().string()) + ending) return true;
        if (lowered == lower_case(main.string()) + ending) return true;
    }
    return false;
}

}  // namespace

FileHeader inspect_source_file(const Manifest& manifest, const Frame& canvas) {
    const ElevationProbe probe = probe_elevation(manifest.source.path, reading_options(manifest, canvas));
    return {probe.georeferenced, probe.frame, std::min(probe.file_width, probe.file_height),
            static_cast<double>(probe.peak_bytes)};
}

Geology read_source_file(const Context& ctx, const Manifest& manifest, const Frame& canvas, RunLog& log) {
    Elevation file = read_elevation(ctx, manifest.source.path, reading_options(manifest, canvas));
    log.note(file.notes);
    Mask land = find_land(file.frame, file.height_m, static_cast<float>(manifest.sea_level_m));
    if (std::ranges::find(land, 1) == land.end()) {
        log.note({"All of the file lies at or below sea level. Lower sea_level_m to treat it as land."});
    }
    return {file.frame, std::move(file.place), manifest.sea_level_m, std::move(land),
            std::move(file.height_m)};
}

std::string keep_source_file(const Manifest& manifest, const StagedFolder& folder) {
    const fs::path file = manifest.source.path;
    const auto inside = [](const fs::path& path) {
        return "source/" + repair_utf8(path.filename().string());
    };
    copy_bytes(file, folder.file(inside(file)));

    std::error_code unlisted;
    for (const auto& entry : fs::directory_iterator(fs::absolute(file).parent_path(), unlisted)) {
        if (describes(entry.path().filename(), file.filename()) && entry.is_regular_file()) {
            copy_bytes(entry.path(), folder.file(inside(entry.path())));
        }
    }
    return inside(file);
}

}  // namespace thalweg
