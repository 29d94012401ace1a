// The routes that show ground: the live preview's, a bake's, or a preset's.
#pragma once

#include "studio/editor.hpp"

namespace thalweg::studio {

/// The rectangle `x`, `y`, `width`, `height` of a query, which counts in the pixels of `canvas`, if it has
/// one.
std::optional<Area> area_of(const view::Query& query, const Frame& canvas);

/// Any thread may call it.
class Pictures {
public:
    Pictures(Context context, Preview& preview) : ctx_(std::move(context)), preview_(preview) {}

    /// Gives nothing for a route that is not its own.
    std::optional<view::Reply> get(std::string_view route, const view::Query& query, const Outline& project);

private:
    struct StoredScene {
        std::filesystem::path folder;
        std::filesystem::file_time_type time;
        Shared<Scene> scene;
    };

    /// That of the bake that the query names, or else `live`.
    Shared<Scene> scene_for(const view::Query& query, const Outline& project, Shared<Scene> live);
    view::Reply picture(const view::Query& query, const Outline& project, const Preview::Snapshot& live);
    view::Reply heights(const view::Query& query, const Outline& project);
    Json probe(const view::Query& query, const Outline& project);

    Context ctx_;
    Preview& preview_;
    std::mutex scenes_mutex_;
    /// The bakes drawn last, latest first.
    std::vector<StoredScene> scenes_;
};

}  // namespace thalweg::studio
