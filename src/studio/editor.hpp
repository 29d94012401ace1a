// The routes that open, read, change, save and build the project.
#pragma once

#include "studio/bell.hpp"
#include "studio/jobs.hpp"
#include "studio/preview.hpp"
#include "studio/server.hpp"

namespace thalweg::studio {

/// What the other routes need of the project, which a long edit must not keep from them.
struct Outline {
    /// Empty while none is open.
    std::filesystem::path folder;
    Frame canvas;
    int revision = 0;
    std::string editor;
    bool unsaved = false;
    std::vector<std::string> changed_on_disk;
    std::string recovery_error;
};

/// Any thread may call it.
class Editor {
public:
    /// New projects go into `home`. With a `manifest_file` that one is open, and `home` is its folder.
    Editor(Context context, std::filesystem::path home, const std::filesystem::path& manifest_file,
           Preview& preview, Jobs& jobs, Bell& bell);

    // Each gives nothing for a route that is not its own.
    std::optional<view::Reply> get(std::string_view route, const view::Query& query);
    std::optional<view::Reply> post(std::string_view route, const Request& request);

    Outline outline();
    /// Brings the outline's `changed_on_disk` up to date, unless an edit is under way.
    void look_at_disk();

private:
    // With `project_mutex_` held.
    Project& open_project();
    void update_outline(const std::function<void(Outline&)>& more = {});
    /// After every change to the project.
    void edited(const view::Query& query, bool afresh = false);
    void open(Project opened, const view::Query& query);
    Json state_json() const;
    void write_first_files(const std::filesystem::path& folder, const Request& request);
    Json start(const Request& request);
    Json save(bool overwrite);
    Json start_job(const view::Query& query);
    std::optional<Json> change_project(std::string_view route, const Request& request);

    Context ctx_;
    std::filesystem::path home_;
    Preview& preview_;
    Jobs& jobs_;
    Bell& bell_;

    std::mutex project_mutex_;
    std::optional<Project> project_;
    /// Not from 0, so that a page that has outlived one run reads the next one's sheets.
    int epoch_ = static_cast<int>(std::chrono::system_clock::now().time_since_epoch() /
                                  std::chrono::milliseconds(10) % 1'000'000'000);
    int revision_ = 0;

    std::mutex outline_mutex_;
    Outline outline_;
};

}  // namespace thalweg::studio
