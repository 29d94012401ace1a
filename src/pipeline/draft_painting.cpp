#include "pipeline/draft_painting.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "io/painting.hpp"
#include "pipeline/memory.hpp"
#include "pipeline/text.hpp"

namespace thalweg {

Draft draft_painting(const Context& ctx, const std::filesystem::path& path, RunLog& log) {
    const PaintingSize size = inspect_painting(path);
    const double bytes = 1.0 * size.width * size.height * sizeof(Pixel);
    if (const MemoryLimit limit = memory_limit(); bytes > limit.bytes) {
        throw RunError(fmt::format("{} needs {} of memory, but {} allows {}. Scale it down.", path.string(),
                                   bytes_text(bytes), limit.set_by, bytes_text(limit.bytes)));
    }
    const Painting painting = read_painting(ctx, path);
    for (const std::string& note : painting.notes) log.note({fmt::format("{}: {}", path.string(), note)});
    Draft draft = draft_planet(ctx, painting.pixels);
    if (draft.classes.empty()) {
        throw InputError(fmt::format("{} is transparent all over. Paint some land on it.", path.string()));
    }
    return draft;
}

}  // namespace thalweg
