// The sets of textures that a user has given the view. See docs/viewer-marks.md.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "core/context.hpp"
#include "pipeline/json.hpp"
#include "view/reply.hpp"
#include "view/texture_pack.hpp"

namespace thalweg::view {

/// Any thread may call it. Pictures come in a request's body: it is never told a file's path.
class TextureShelf {
public:
    explicit TextureShelf(Context context) : context_(std::move(context)) {}

    /// The routes textures/list, set, clear and pixels. A request that is refused changes nothing.
    std::optional<Reply> answer(std::string_view route, const Query& query, std::string_view body);

private:
    struct Set {
        std::shared_ptr<const PackedTexture> packed;
        double tile_m = 2;
        /// The share of the set's own mean colour.
        double own = 0;
    };

    /// It needs the lock.
    Json list() const;

    Context context_;
    std::mutex mutex_;
    /// Of sand, soil and grass.
    std::array<Set, 3> sets_;
    std::array<std::uint64_t, 3> fingerprints_{};
};

}  // namespace thalweg::view
