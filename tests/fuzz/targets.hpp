// What the fuzzer and the tests feed to our parsers, and what must hold. See docs/reliability.md.
//
// Every input is a line that says what to do, and then the bytes to do it with.
#pragma once

#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/params.hpp"
#include "pipeline/json.hpp"

namespace thalweg::fuzz {

using Texts = std::vector<std::string>;

struct Target {
    std::string_view name;
    /// Whether the input was accepted. Any exception is a finding.
    bool (*run)(std::string_view head, std::string_view body);
    /// Inputs that are accepted.
    Texts (*seeds)();
    /// The dictionary.
    Texts (*words)();

    bool accepts(std::string_view input) const;
};

extern const Target kManifest, kLegend, kPatcher, kHeights, kWorld, kSaves, kStudio;
std::span<const Target* const> targets();
/// Null if there is none.
const Target* target_called(std::string_view name);

/// One change, chosen by `seed`, that is likely to leave the input well formed: mostly a number made extreme.
std::string mutate(std::string input, const Texts& words, std::uint64_t seed);

// What the targets share.

inline void expect(bool holds, std::string_view promise) {
    if (!holds) throw std::logic_error(std::string(promise));
}

/// Whether `work` ends without the one error that bad input may cause.
template <class Work>
bool passes(const Work& work) {
    try {
        work();
        return true;
    } catch (const InputError& error) {
        expect(std::string_view(error.what()).size() > 10, "a refusal says why");
        return false;
    }
}

/// A file or a folder of the repository.
std::filesystem::path source_path(std::string_view relative);
std::string source_bytes(std::string_view relative);
/// Worlds that release 0.1 stored: an island with its heights, and a painted cylinder with its tiles.
constexpr std::string_view kIsland = "tests/cli/data/full_world";
constexpr std::string_view kPainted = "tests/fuzz/data/painted_world";

/// Takes from `text` what lies before `mark`, and the mark.
std::string_view take_until(std::string_view& text, std::string_view mark);
/// The same for a whole number before a space; 0 for anything else.
int take_number(std::string_view& text);

/// Adds each part of each key, and each choice, in quotes.
void add_words(const std::vector<Param>& params, Texts& words);
/// Those of JSON as people write it.
Texts json_words();
/// Whether a manifest names a file outside its own folder, which no target may open.
bool leads_outside(const Json& manifest);

}  // namespace thalweg::fuzz
