// What the studio's routes do, without the HTTP. web/src/studio/api.ts is their client.
#pragma once

#include <filesystem>

#include "core/context.hpp"
#include "studio/server.hpp"

namespace thalweg::studio {

class Studio {
public:
    /// `input` is a manifest, a project's folder, a stored world or a globe. Empty, the page offers a start
    /// in `home`. Throws InputError if it is none of these.
    Studio(const std::filesystem::path& input, const std::filesystem::path& home, const Context& ctx);
    Studio(const Studio&) = delete;
    Studio& operator=(const Studio&) = delete;
    ~Studio();

    /// "/view" for a stored world or a globe, and otherwise "/".
    std::string_view first_page() const;

    /// Any thread may call it.
    std::optional<view::Reply> answer(const Request& request);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg::studio
