// What the 3D view needs of a folder that `thalweg globe` wrote.
#pragma once

#include <filesystem>
#include <optional>

#include "core/context.hpp"
#include "pipeline/json.hpp"
#include "view/reply.hpp"

namespace thalweg::view {

class GlobeRoutes {
public:
    /// Nothing if the folder is no globe's. Throws InputError if it is a damaged one.
    static std::optional<GlobeRoutes> open(const std::filesystem::path& folder, const Context& context);

    /// The routes "facts", "globe/heights" and "globe/layer?name=".
    std::optional<Reply> answer(std::string_view route, const Query& query) const;

private:
    GlobeRoutes(std::filesystem::path folder, Context context, Json meta);

    Reply heights() const;
    Reply layer(const std::string& name) const;

    std::filesystem::path folder_;
    Context context_;
    Json meta_;
    int width_ = 0;
    /// The pictures, by the names that the page asks for. No other file is served.
    std::map<std::string, std::filesystem::path> layers_;
};

}  // namespace thalweg::view
