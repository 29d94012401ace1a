#include "studio/replies.hpp"

#include <cstring>

#include "core/parallel.hpp"
#include "pipeline/colour_json.hpp"
#include "pipeline/plan.hpp"
#include "pipeline/text.hpp"

namespace thalweg::studio {

using view::Reply;

Json preview_json(const Preview::Snapshot& snapshot) {
    constexpr std::array kStates{"solving", "refining", "done", "failed"};
    const Progress& progress = snapshot.progress;
    Json reaches = Json::array();
    Json layers = Json::array();
    if (const Shared<Scene>& scene = snapshot.scene) {
        for (const Layer& layer : layers_of(*scene))
            layers.items.push_back(Json::object({{"name", layer.name}, {"title", layer.title}}));
        for (std::size_t i = 0; i < scene->legend.classes.size(); ++i) {
            const LegendClass& kind = scene->legend.classes[i];
            const double share = i < progress.shares.size() ? progress.shares[i] : 0;
            Json& reach = reaches.items.emplace_back(Json::object({{"share", share}}));
            if (!kind.land()) continue;
            if (share == 0) {
                if (kind.pictured) reach.set("readsAs", reads_as(kind.pictured->slope_deg));
                continue;
            }
            reach.set("peakM", progress.reach[i].peak_m);
            reach.set("slopeDeg", progress.reach[i].slope_deg);
            reach.set("readsAs", reads_as(progress.reach[i].slope_deg));
            reach.set("remark", shortfall_of(kind, progress.reach[i]));
        }
    }
    Json json = Json::object({{"serial", snapshot.scene ? snapshot.serial : 0},
                              {"revision", snapshot.revision},
                              {"state", kStates[static_cast<int>(progress.state)]},
                              {"cellM", progress.cell_m},
                              {"finestCellM", progress.finest_cell_m},
                              {"reach", reaches},
                              {"layers", layers}});
    if (!progress.error.empty()) json.set("error", progress.error);
    return json;
}

Reply picture_reply(const Context& ctx, const Picture& picture, const Frame& canvas, int serial,
                    int revision) {
    constexpr int kRampSteps = 24;
    std::vector<std::string> ramp;
    if (!picture.key.ramp.empty()) {
        const ColourTable colours(picture.key.ramp);
        for (int i = 0; i <= kRampSteps; ++i)
            ramp.push_back(colour_text(colours(static_cast<float>(i) / kRampSteps)));
    }
    const Area& area = picture.area;
    const Canvas& pixels = picture.canvas;
    std::string head = to_line(Json::object(
        {{"rect", Json::object({{"x", area.x * canvas.width},
                                {"y", area.y * canvas.height},
                                {"width", area.width * canvas.width},
                                {"height", area.height * canvas.height}})},
         {"width", pixels.width()},
         {"height", pixels.height()},
         {"serial", serial},
         {"revision", revision},
         {"key", Json::object(
                     {{"caption", picture.key.heading}, {"ramp", ramp}, {"labels", picture.key.labels}})}}));
    head.resize((head.size() + 3) / 4 * 4, ' ');

    Reply reply;
    reply.append(std::array{static_cast<std::uint32_t>(head.size())});
    reply.body += head;
    const std::size_t first = reply.body.size();
    reply.body.resize(first + sizeof(Pixel) * pixels.size());
    char* out = reply.body.data() + first;
    parallel_cells(ctx, {pixels.width(), pixels.height()}, [out, in = pixels.data()](std::size_t i) {
        const Pixel pixel{in[i]};
        std::memcpy(out + sizeof(Pixel) * i, &pixel, sizeof(Pixel));
    });
    return reply;
}

}  // namespace thalweg::studio
