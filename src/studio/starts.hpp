// The first files of a new project. Each writes them into `folder`, which is empty, and throws InputError for
// a bad choice.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/context.hpp"
#include "pipeline/run_log.hpp"
#include "pipeline/world.hpp"

namespace thalweg::studio {

struct BlankCanvas {
    int width = 0;
    int height = 0;
    double width_km = 0;
    bool wraps = false;
};

/// Makes `home/name`. Throws InputError unless that is a plain name, and new.
std::filesystem::path make_project_folder(const std::filesystem::path& home, const std::string& name);

/// A preset's world up to the coast, on `side` samples a side.
World sample_preset(const Context& ctx, const std::string& preset, const std::string& seed, int side);

void start_blank(const Context& ctx, const std::filesystem::path& folder, const BlankCanvas& canvas);
void start_preset(const std::filesystem::path& folder, const std::string& preset, const std::string& seed);
/// The preset's land and sea, traced in the classes of a blank canvas.
void start_traced(const Context& ctx, const std::filesystem::path& folder, const std::string& preset,
                  const std::string& seed);
/// The planet goes into `folder/globe`, and its miniature becomes the painting.
void start_globe(const Context& ctx, const std::filesystem::path& folder, const std::string& seed,
                 RunLog& log);
/// `as` is "auto", "painting" or "elevation".
void start_from_file(const Context& ctx, const std::filesystem::path& folder, const std::string& name,
                     std::string_view bytes, std::string_view as);

}  // namespace thalweg::studio
