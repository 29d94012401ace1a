// A first pass rewrites the text as strict JSON with the same lines, and nlohmann's parser reads that.
#include "pipeline/lenient_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/error.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kBlank = " \t\n";
/// Far more than any file needs. A million `{},` fit in 4 MB, and their tree would take 300 MB.
constexpr std::size_t kMostItems = 250'000;

[[noreturn]] void fail(const std::string& name, int line, const std::string& what) {
    throw InputError(fmt::format("{}:{}: {}", name, line, what));
}

int count_lines(std::string_view text) {
    return static_cast<int>(std::ranges::count(text, '\n'));
}

/// Whether every backslash in a string's body starts one of JSON's escapes.
bool escapes_are_valid(std::string_view body) {
    for (std::size_t i = body.find('\\'); i != kNone; i = body.find('\\', i + 2)) {
        const std::string_view rest = body.substr(i + 1);
        const bool simple = rest.find_first_of("\"\\/bfnrt") == 0;
        const bool unicode = rest.starts_with('u') && rest.size() >= 5 &&
                             rest.substr(1, 4).find_first_not_of("0123456789abcdefABCDEF") == kNone;
        if (!simple && !unicode) return false;
    }
    return true;
}

/// Of the closing quote of the string that `rest` starts with, or of the end of its line.
std::size_t end_of_string(std::string_view rest) {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != '"' && rest[end] != '\n') {
        end += rest[end] == '\\' && !rest.substr(end + 1).starts_with('\n') ? 2 : 1;
    }
    return std::min(end, rest.size());
}

/// Copies the string that `rest` starts with, and returns its length; 0 if its line does not close it.
std::size_t copy_string(std::string_view rest, std::string& out) {
    const std::size_t end = end_of_string(rest);
    if (end >= rest.size() || rest[end] != '"') return 0;

    const std::string_view body = rest.substr(1, end - 1);
    const bool literal_backslashes = !escapes_are_valid(body);  // "C:\maps\island.tif"
    out += '"';
    for (const char letter : body) {
        if (literal_backslashes && (letter == '\\' || letter == '"')) out += '\\';
        out += letter == '\t' ? std::string_view("\\t") : std::string_view(&letter, 1);
    }
    out += '"';
    return end + 1;
}

std::string make_strict(std::string_view text, const std::string& name) {
    std::string out;
    std::size_t open_comma = kNone;  // In `out`: a comma after a value, with only blanks behind it so far.
    char previous = '[';
    for (std::size_t i = 0; i < text.size();) {
        const std::string_view rest = text.substr(i);
        const auto fail_here = [&](const char* what) { fail(name, 1 + count_lines(out), what); };
        if (rest.starts_with("//")) {
            i += std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            const std::size_t end = rest.find("*/", 2);
            if (end == kNone) fail_here("this comment never ends. Close it with */.");
            out.append(" ").append(count_lines(rest.substr(0, end)), '\n');
            i += end + 2;
        } else if (rest.starts_with("\xc2\xa0")) {  // A no-break space, pasted from a web page.
            out += ' ';
            i += 2;
        } else if (kBlank.find(rest[0]) != kNone) {
            out += text[i++];
        } else {
            const char letter = rest[0];
            if (letter == '\0') fail_here("this is not a text file. Save it as JSON in UTF-8.");
            if ((letter == '}' || letter == ']') && open_comma != kNone) out[open_comma] = ' ';
            open_comma = letter == ',' && previous != '[' && previous != '{' ? out.size() : kNone;
            previous = letter;
            if (letter != '"') {
                out += text[i++];
                continue;
            }
            const std::size_t length = copy_string(rest, out);
            if (length == 0) fail_here("this text has no closing quote. Add one on the same line.");
            i += length;
        }
    }
    return out;
}

/// What to change, from the parser's complaint and the line that it stopped on.
std::string_view suggest_cure(std::string_view complaint, std::string_view line) {
    const auto says = [&](std::string_view words) { return complaint.find(words) != kNone; };
    const auto shows = [&](std::string_view words) { return line.find(words) != kNone; };
    if (says("unexpected end of input")) return "The text ends too soon: is a } or ] missing?";
    if (says("overflow")) return "The number is too large.";
    if (shows("“") || shows("”") || shows("‘") || shows("'"))
        return "Keys and text take straight double quotes (\").";
    if (says("expected end of input")) return "Something follows the last }: is there one } too many?";
    if (says("object separator")) return "A colon goes between a key and its value.";
    if (says("object key")) return "A key in double quotes belongs here. Decimals take a point, as in 0.5.";
    if (says("expected '}'") || says("expected ']'")) return "Is a comma or a bracket missing before this?";
    return "A value is a number such as 0.5, true, false, \"text\", a [list] or an {object}.";
}

/// Hears the parser's events and builds the tree, with lines.
class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
public:
    TreeBuilder(const std::string& text, std::string name)
        : text_(text), stream_(text), name_(std::move(name)) {}

    Json build() {
        nlohmann::json::sax_parse(stream_, this);
        return std::move(root_);
    }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(std::int64_t value) override { return add(value); }
    bool number_unsigned(std::uint64_t value) override {
        const bool fits = value <= static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());
        return fits ? add(value) : add(static_cast<double>(value));
    }
    bool number_float(double value, const std::string& /*spelling*/) override { return add(value); }
    bool string(std::string& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& key) override {
        Level& level = open_.back();
        level.key = key;
        level.key_line = line();
        const auto [first, is_new] = level.lines.emplace(key, level.key_line);
        if (!is_new && !is_comment_key(key)) {
            fail(name_, level.key_line,
                 fmt::format("repeated key \"{}\", first given on line {}. Keep one of them.", abridge(key),
                             first->second));
        }
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const int number = line();
        const std::size_t start = text_.rfind('\n', counted_) + 1;
        std::string_view shown = text_.substr(start, text_.find('\n', start) - start);
        const std::string_view cure = suggest_cure(error.what(), shown);
        shown.remove_prefix(std::max(shown.find_first_not_of(kBlank),
                                     counted_ > start + 50 ? counted_ - start - 40 : std::size_t{0}));
        fail(name_, number, fmt::format("not valid JSON at `{}`. {}", abridge(shown), cure));
    }

private:
    struct Level {
        Json value;
        std::string key;
        int key_line = 0;
        std::map<std::string, int> lines;
    };

    /// The line of the last character that the parser has read, blanks aside.
    int line() {
        const auto read =
            static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        const std::size_t last = text_.substr(0, read).find_last_not_of(kBlank);
        line_ += count_lines(text_.substr(counted_, last - counted_));
        counted_ = last;
        return line_;
    }

    bool add(Json value) {
        if (value.line == 0) value.line = line();
        if (open_.empty()) {
            root_ = std::move(value);
            return true;
        }
        Level& level = open_.back();
        if (level.value.kind == Json::Kind::object) {
            if (is_comment_key(level.key)) return true;
            value.key = level.key;
            value.line = level.key_line;
        }
        if (level.value.items.size() == kMostItems)
            fail(name_, value.line,
                 fmt::format("a list is past the limit of {} items. Shorten it.", kMostItems));
        level.value.items.push_back(std::move(value));
        return true;
    }

    bool open(Json value) {
        value.line = line();
        if (std::ssize(open_) == kMostJsonDepth) {
            fail(name_, value.line,
                 fmt::format("nested deeper than the limit of {} levels.", kMostJsonDepth));
        }
        open_.push_back({std::move(value)});
        return true;
    }

    bool close() {
        Json value = std::move(open_.back().value);
        open_.pop_back();
        return add(std::move(value));
    }

    std::string_view text_;
    std::istringstream stream_;
    std::string name_;
    std::vector<Level> open_;
    Json root_;
    std::size_t counted_ = 0;
    int line_ = 1;
};

}  // namespace

bool is_comment_key(std::string_view key) {
    return key.starts_with('_') || key == "$schema";
}

std::string straighten_quotes(std::string_view text) {
    std::string out;
    bool in_curly = false;
    while (!text.empty()) {
        const bool curly = text.starts_with("“") || text.starts_with("”") || text.starts_with("„");
        std::size_t length = curly ? 3 : 1;
        if (in_curly) {
            in_curly = !curly && text[0] != '"' && text[0] != '\n';
            if (text.starts_with("\\\"") || text.starts_with("\\\\")) length = 2;
        } else if (text.starts_with("//")) {
            length = text.find('\n');
        } else if (text.starts_with("/*")) {
            length = std::min(text.find("*/", 2), text.size()) + 2;
        } else if (text[0] == '"') {
            length = end_of_string(text) + 1;
        } else {
            in_curly = curly;
        }
        out += curly ? "\"" : text.substr(0, length);
        text.remove_prefix(std::min(length, text.size()));
    }
    return out;
}

Json parse_lenient_json(std::string_view bytes, const std::string& name) {
    if (bytes.size() > kMostJsonBytes) {
        throw InputError(fmt::format("{}: larger than the limit of {} MB. Is this the right file?", name,
                                     kMostJsonBytes >> 20));
    }
    const std::string text = make_strict(straighten_quotes(decode_text(bytes)), name);
    if (text.find_first_not_of(kBlank) == kNone) return Json::object();
    return TreeBuilder(text, name).build();
}

Json read_lenient_json(const std::filesystem::path& path) {
    // A pipe has no size to ask for, so read until the limit is passed.
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::string block(std::size_t{1} << 16, '\0');
    while (file && bytes.size() <= kMostJsonBytes) {
        file.read(block.data(), std::ssize(block));
        bytes.append(block, 0, file.gcount());
    }
    if (!file && !file.eof()) {
        throw InputError(
            fmt::format("{}: cannot be read: {}. Check the path.", path.string(), std::strerror(errno)));
    }
    return parse_lenient_json(bytes, path.string());
}

}  // namespace thalweg
