#include "pipeline/file_stems.hpp"

#include <cctype>
#include <set>

#include "pipeline/text.hpp"

namespace thalweg {
namespace {

constexpr std::size_t kLongestBytes = 64;

/// The letters U+00C0 to U+017F without their accents.
constexpr std::string_view kUnaccented =
    "AAAAAAACEEEEIIIIDNOOOOO OUUUUYTsaaaaaaaceeeeiiiidnooooo ouuuuyty"
    "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
    "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
static_assert(kUnaccented.size() == 0x180 - 0xc0);

bool within(char32_t code, char32_t first, char32_t last) {
    return code >= first && code <= last;
}

/// What stands for one character in a stem: a space if nothing can.
std::string in_stem(char32_t code) {
    if (code < 0x80) {
        const auto letter = static_cast<unsigned char>(code);
        return {std::isalnum(letter) || letter == '_' || letter == '-' ? static_cast<char>(letter) : ' '};
    }
    if (code == U'ß') return "ss";
    if (code == U'Æ' || code == U'æ') return code == U'Æ' ? "Ae" : "ae";
    if (code == U'Œ' || code == U'œ') return code == U'Œ' ? "Oe" : "oe";
    if (within(code, 0xc0, 0x17f)) return {kUnaccented[code - 0xc0]};
    if (within(code, 0x300, 0x36f)) return {};  // An accent that follows its letter.
    const bool other_script =
        within(code, 0x180, 0x2af) || within(code, 0x386, 0x1fbc) || within(code, 0x3041, 0xd7a3);
    return other_script ? to_utf8({&code, 1}) : " ";
}

/// The same for any two stems that a file system may take for one.
std::u32string folded(const std::string& stem) {
    std::u32string codes = code_points(stem);
    for (char32_t& code : codes) {
        if (within(code, 'A', 'Z') || within(code, U'Α', U'Ω') || within(code, U'А', U'Я')) code += 0x20;
        if (code == U'ς') code = U'σ';
        const bool known = code < 0x80 || within(code, U'α', U'ω') || within(code, U'а', U'я');
        const bool may_have_case =
            code < 0x590 || within(code, 0x10a0, 0x1fff) || within(code, 0xa640, 0xabbf);
        if (!known && may_have_case) code = '?';
    }
    return codes;
}

bool is_device_name(const std::string& stem) {
    const std::string name = lower_case(stem);
    const bool port = name.size() == 4 && (name.starts_with("com") || name.starts_with("lpt")) &&
                      name[3] >= '0' && name[3] <= '9';
    return port || name == "con" || name == "prn" || name == "aux" || name == "nul";
}

std::string stem_of(const std::string& name) {
    std::string stem;
    bool gap = false;
    for (const char32_t code : code_points(name)) {
        const std::string part = in_stem(code);
        if (part == " ") {
            gap = !stem.empty();
            continue;
        }
        if (stem.size() + (gap ? 1 : 0) + part.size() > kLongestBytes) break;
        if (gap) stem += '_';
        stem += part;
        gap = false;
    }
    if (stem.empty()) return "layer";
    return is_device_name(stem) ? stem + "_layer" : stem;
}

}  // namespace

std::vector<std::string> file_stems(std::span<const std::string> names) {
    std::vector<std::string> stems(names.size());
    std::set<std::u32string> taken;
    // Names that need no change choose first, so that "a b" never takes the file of "a_b".
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (stem_of(names[i]) == names[i] && taken.insert(folded(names[i])).second) stems[i] = names[i];
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!stems[i].empty()) continue;
        const std::string stem = stem_of(names[i]);
        stems[i] = stem;
        for (int copy = 2; !taken.insert(folded(stems[i])).second; ++copy)
            stems[i] = stem + '_' + std::to_string(copy);
    }
    return stems;
}

}  // namespace thalweg
