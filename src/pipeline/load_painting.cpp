#include "pipeline/load_painting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "pipeline/costs.hpp"
#include "pipeline/text.hpp"

namespace thalweg {

double painting_bytes(const PaintingSize& size) {
    return std::max(static_cast<double>(size.peak_bytes), cost::kBytesPerPixel * size.width * size.height);
}

void check_painting_memory(const std::filesystem::path& path, const MemoryLimit& limit) {
    const PaintingSize size = inspect_painting(path);
    const double bytes = painting_bytes(size);
    if (bytes <= limit.bytes) return;
    throw RunError(fmt::format(
        "too little memory: {}, of {} x {} pixels, needs about {}, and {} allows {}. Scale it down: the "
        "world's size does not depend on it.",
        path.string(), size.width, size.height, bytes_text(bytes), limit.set_by, bytes_text(limit.bytes)));
}

Painting load_painting(const Context& ctx, const std::filesystem::path& path) {
    check_painting_memory(path, memory_limit());
    return read_painting(ctx, path);
}

}  // namespace thalweg
