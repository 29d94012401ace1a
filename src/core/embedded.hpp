#pragma once

#include <span>
#include <string_view>

namespace thalweg {

/// A file that cmake/Embed.cmake built into the program.
struct EmbeddedFile {
    /// Relative, with forward slashes.
    std::string_view path;
    std::string_view bytes;
};

}  // namespace thalweg
