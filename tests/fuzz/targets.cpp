#include "fuzz/targets.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/scratch_folder.hpp"

namespace thalweg::fuzz {

bool Target::accepts(std::string_view input) const {
    const std::string_view head = take_until(input, "\n");
    return run(head, input);
}

std::span<const Target* const> targets() {
    static constexpr std::array kAll{&kManifest, &kLegend, &kPatcher, &kHeights, &kWorld, &kSaves, &kStudio};
    return kAll;
}

const Target* target_called(std::string_view name) {
    const auto found = std::ranges::find(targets(), name, &Target::name);
    return found == targets().end() ? nullptr : *found;
}

std::filesystem::path source_path(std::string_view relative) {
    return std::filesystem::path(THALWEG_SOURCE_DIR) / relative;
}

std::string source_bytes(std::string_view relative) {
    expect(std::filesystem::is_regular_file(source_path(relative)), relative);
    return test::read_bytes(source_path(relative));
}

std::string_view take_until(std::string_view& text, std::string_view mark) {
    const std::string_view taken = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(taken.size() + mark.size(), text.size()));
    return taken;
}

int take_number(std::string_view& text) {
    const std::string_view digits = take_until(text, " ");
    int number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return std::max(number, 0);
}

void add_words(const std::vector<Param>& params, Texts& words) {
    const auto add = [&](std::string_view word) {
        std::string quoted(1, '"');
        quoted.append(word) += '"';
        if (std::ranges::count(words, quoted) == 0) words.push_back(quoted);
    };
    for (const Param& param : params) {
        for (std::string_view key = param.key; !key.empty();) add(take_until(key, "."));
        for (const auto& choice : param.info.choices) add(choice);
    }
}

Texts json_words() {
    return {
        "true",    "false",   "null",    "{}",      "[]",      "[0, 0]",      "\"\"",           "\"auto\"",
        "\"min\"", "\"max\"", "\"_\"",   "// c\n",  "/* c */", "/*\n*/",      "\r\n",           "\r",
        ",",       "\\\\",    "\\u0000", "\\ud83d", "\\\"",    "\xc2\xa0",    "\xef\xbb\xbf",   "\xff\xfe",
        "\xe9",    "“",       "”",       "\x93",    "\x1a",    "\"$schema\"", "\"C:\\maps\\a\""};
}

bool leads_outside(const Json& manifest) {
    const auto leaves = [](const Json& value) {
        return value.text.find_first_of("/\\\b\f\n\r\t") == 0 || value.text.find("..") != std::string::npos;
    };
    return std::ranges::any_of(manifest.items,
                               [&](const Json& group) { return std::ranges::any_of(group.items, leaves); });
}

}  // namespace thalweg::fuzz
