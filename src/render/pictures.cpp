#include "render/pictures.hpp"

#include "render/maps.hpp"
#include "render/preview.hpp"
#include "render/report.hpp"

namespace thalweg {

void draw_pictures(const Context& ctx, const Ground& ground, const Statistics& statistics,
                   const Caption& caption, const Palette& palette, const FileSink& sink,
                   const PictureExtras& extras) {
    constexpr int kPreviewPlatePx = 1400;
    constexpr int kMapPlatePx = 720;
    const auto publish = [&](const std::string& file, const std::string& description, const Canvas& sheet,
                             int plate_px) {
        sink(file, to_png(ctx, sheet));
        return Plate{file, description, to_jpeg(shrink(ctx, sheet, plate_px))};
    };

    const Plate preview = publish(
        "preview.png",
        "Shaded relief, with north up. " + describe_tints(statistics, ground.sea_level_m, palette),
        draw_preview(ctx, ground, statistics, caption.title, palette, extras.waters), kPreviewPlatePx);
    ctx.progress(0.4);
    std::vector<Plate> maps;
    draw_maps(ctx, ground, palette.light, [&](const DataMap& map) {
        maps.push_back(publish("maps/" + map.name + ".png", map.description, map.sheet, kMapPlatePx));
        const auto done = static_cast<double>(maps.size());
        ctx.progress(0.4 + 0.6 * done / (done + 1.0));
    });
    sink("report.html", report_html(caption, statistics, preview, maps, extras.sections));
    ctx.progress(1.0);
}

}  // namespace thalweg
