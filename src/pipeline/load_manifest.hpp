#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/manifest.hpp"

namespace thalweg {

/// One `key=value` of a command line. `origin` names the flag in messages.
struct Assignment {
    std::string key;
    std::string value;
    std::string origin = "--set";
};

/// Each member overrides those before it, and all override the defaults of the `source.kind` that they name.
struct ManifestSources {
    std::string preset = "default";
    /// Null for none.
    Json document;
    /// Where `document` came from. It names it in messages, and the paths in it are relative to it.
    std::filesystem::path file;
    std::vector<Assignment> assignments;
    /// An editor's legend, which stands for the file. Then none of the planet block's files is looked at.
    const Legend* legend = nullptr;
};

/// Throws InputError, with the place and the cure, for anything that is not a sound manifest.
Manifest load_manifest(const ManifestSources& sources);
Manifest load_manifest_file(const std::filesystem::path& file);

/// Sentences about settings that were given but will have no effect on this run.
std::vector<std::string> idle_settings(Manifest manifest);
/// The keys, and whole groups, that can have none.
std::vector<std::string_view> idle_keys(const Manifest& manifest);

}  // namespace thalweg
