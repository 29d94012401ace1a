#include "pipeline/draft_painting.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "pipeline/load_painting.hpp"

namespace thalweg {

Draft draft_painting(const Context& ctx, const std::filesystem::path& path, RunLog& log) {
    const Painting painting = load_painting(ctx, path);
    for (const std::string& note : painting.notes) log.note({fmt::format("{}: {}", path.string(), note)});
    Draft draft = draft_planet(ctx, painting.pixels);
    if (draft.classes.empty()) {
        throw InputError(fmt::format("{} is transparent all over. Paint some land on it.", path.string()));
    }
    return draft;
}

}  // namespace thalweg
