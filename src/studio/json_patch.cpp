#include "studio/json_patch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/text.hpp"

namespace thalweg::studio {
namespace {

constexpr std::size_t kNone = std::string::npos;
constexpr std::string_view kSpaces = " \t";
constexpr std::string_view kLineEnds = "\r\n";

/// Where a value lies, in code units.
struct Node {
    /// At its key, if it has one.
    std::size_t begin = 0;
    std::size_t key_end = 0;
    std::size_t value = 0;
    std::size_t end = 0;
    /// The comma that follows it.
    std::size_t comma = kNone;
    std::vector<Node> items;
};

struct Splice {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// UTF-8.
    std::string text;
};

/// A file whose quotes are curly is written anew, in UTF-8.
std::string with_straight_quotes(std::string_view bytes) {
    const std::string text = decode_text(bytes);
    const std::string straight = straighten_quotes(text);
    return straight == text ? std::string(bytes) : straight;
}

/// A file's bytes, and beside them one letter for each code unit, on which the syntax is read whatever the
/// encoding.
class Text {
public:
    explicit Text(std::string_view file) : bytes_(with_straight_quotes(file)) {
        const std::string_view bytes = bytes_;
        // As `decode_text` tells them.
        big_endian_ = bytes.starts_with("\xfe\xff") || (bytes.size() >= 2 && bytes[0] == 0);
        unit_ = big_endian_ || bytes.starts_with("\xff\xfe") || (bytes.size() >= 2 && bytes[1] == 0) ? 2 : 1;
        for (std::size_t i = 0; i + unit_ <= bytes.size(); i += unit_) {
            const bool ascii = unit_ == 1 || bytes[i + (big_endian_ ? 0 : 1)] == 0;
            letters_ += ascii ? bytes[i + (big_endian_ ? 1 : 0)] : '\xff';
        }
        if (letters_.ends_with('\x1a')) letters_.pop_back();  // The end-of-file mark of DOS stays last.
        const std::size_t first = letters_.find_first_of(kLineEnds);
        if (first != kNone)
            line_end_ = letters_.substr(first, letters_.compare(first, 2, "\r\n") == 0 ? 2 : 1);
    }

    /// Empty text has no root, and gives one that starts at its end.
    Node root() const { return read_value(skip_trivia(0)); }
    char at(std::size_t i) const { return i < letters_.size() ? letters_[i] : '\0'; }
    std::size_t size() const { return letters_.size(); }
    const std::string& line_end() const { return line_end_; }

    Json parse(std::size_t begin, std::size_t end) const {
        return parse_lenient_json(bytes_.substr(begin * unit_, (end - begin) * unit_), "the file");
    }

    std::size_t line_start(std::size_t i) const {
        return i == 0 ? 0 : letters_.find_last_of(kLineEnds, i - 1) + 1;
    }
    std::size_t skip_spaces(std::size_t i) const {
        return std::min(letters_.find_first_not_of(kSpaces, i), size());
    }
    bool starts_line(std::size_t i) const { return skip_spaces(line_start(i)) == i; }
    bool ends_line(std::size_t i) const { return kLineEnds.find(at(i)) != kNone; }
    std::string indent_at(std::size_t i) const {
        const std::size_t start = line_start(i);
        return letters_.substr(start, skip_spaces(start) - start);
    }

    /// Where the line ends, if only blanks and comments come first.
    std::size_t end_of_line(std::size_t i) const {
        const std::size_t end = skip_trivia(i, true);
        return ends_line(end) ? end : kNone;
    }

    /// The splices must not overlap. Two at one place keep their order.
    std::string apply(std::vector<Splice> splices) const {
        std::ranges::stable_sort(splices, {}, &Splice::begin);
        std::string out;
        std::size_t done = 0;
        for (const Splice& splice : splices) {
            out.append(bytes_.substr(done, splice.begin * unit_ - done)).append(encode(splice.text));
            done = splice.end * unit_;
        }
        return out.append(bytes_.substr(done));
    }

private:
    /// Outside strings, all that is not ASCII is a BOM or a no-break space.
    std::size_t skip_trivia(std::size_t i, bool within_line = false) const {
        while (i < size() && !(within_line && ends_line(i))) {
            if (at(i) == '/' && at(i + 1) == '/') {
                i = std::min(letters_.find_first_of(kLineEnds, i), size());
            } else if (at(i) == '/' && at(i + 1) == '*') {
                i = std::min(letters_.find("*/", i + 2), size() - 2) + 2;
            } else if (is_blank(at(i))) {
                ++i;
            } else {
                break;
            }
        }
        return i;
    }

    static bool is_blank(char letter) {
        const auto code = static_cast<unsigned char>(letter);
        return code <= ' ' || code >= 0x80;
    }

    std::size_t skip_scalar(std::size_t i) const {
        if (at(i) == '"') {
            for (++i; i < size() && at(i) != '"';) i += at(i) == '\\' ? 2 : 1;
            return std::min(i + 1, size());
        }
        if (i < size()) ++i;
        while (!is_blank(at(i)) && std::string_view(",]}/").find(at(i)) == kNone) ++i;
        return i;
    }

    Node read_value(std::size_t i) const {
        Node node{.begin = i, .value = i};
        const char open = at(i);
        if (open != '{' && open != '[') {
            node.end = skip_scalar(i);
            return node;
        }
        for (i = skip_trivia(i + 1); i < size() && at(i) != '}' && at(i) != ']';) {
            const std::size_t key_end = open == '{' ? skip_scalar(i) : i;
            Node item = read_value(open == '{' ? skip_trivia(skip_trivia(key_end) + 1) : i);
            item.begin = i;
            item.key_end = key_end;
            i = skip_trivia(item.end);
            if (at(i) == ',') {
                item.comma = i;
                i = skip_trivia(i + 1);
            }
            node.items.push_back(std::move(item));
        }
        node.end = i + 1;
        return node;
    }

    std::string encode(const std::string& text) const {
        if (unit_ == 1) return text;
        std::string out;
        const auto put = [&](char32_t code) {
            out += static_cast<char>(big_endian_ ? code >> 8 : code);
            out += static_cast<char>(big_endian_ ? code : code >> 8);
        };
        for (const char32_t code : code_points(text)) {
            if (code >= 0x10000) put(0xd800 + ((code - 0x10000) >> 10));
            put(code >= 0x10000 ? 0xdc00 + (code & 0x3ffU) : code);
        }
        return out;
    }

    std::string bytes_;
    bool big_endian_ = false;
    std::size_t unit_ = 1;
    std::string letters_;
    std::string line_end_ = "\n";
};

const Node* find_item(const Text& text, const Node& node, const Step& step) {
    if (const std::size_t* index = std::get_if<std::size_t>(&step))
        return text.at(node.value) == '[' && *index < node.items.size() ? &node.items[*index] : nullptr;
    if (text.at(node.value) != '{') return nullptr;
    const auto found = std::ranges::find_if(node.items, [&](const Node& item) {
        return text.parse(item.begin, item.key_end).text == std::get<std::string>(step);
    });
    return found == node.items.end() ? nullptr : &*found;
}

/// `value` inside the objects and arrays that `path` names.
Json nested(std::span<const Step> path, const Json& value) {
    if (path.empty()) return value;
    const Json inner = nested(path.subspan(1), value);
    if (const std::string* key = std::get_if<std::string>(&path.front()))
        return Json::object({{*key, inner}});
    if (std::get<std::size_t>(path.front()) == 0) return Json::array({inner});
    throw InputError("there is no such item. Load the page again.");
}

/// Only the numbers that differ are written, so that the others keep their spelling and their comments.
void replace(const Text& text, const Node& node, const Json& value, std::vector<Splice>& splices) {
    if (value.kind == Json::Kind::array && text.at(node.value) == '[' &&
        node.items.size() == value.items.size()) {
        for (std::size_t i = 0; i < node.items.size(); ++i)
            replace(text, node.items[i], value.items[i], splices);
        return;
    }
    const Node* low = find_item(text, node, "min");
    const Node* high = find_item(text, node, "max");
    if (value.kind == Json::Kind::array && value.items.size() == 2 && low && high) {
        replace(text, *low, value.items[0], splices);
        replace(text, *high, value.items[1], splices);
    } else if (to_line(text.parse(node.value, node.end)) != to_line(value)) {
        splices.push_back({node.value, node.end, to_line(value)});
    }
}

std::vector<Splice> insert(const Text& text, const Node& parent, const std::string& item) {
    const auto line_after = [&](std::size_t at, const std::string& indent, const char* comma) {
        return Splice{at, at, fmt::format("{}{}{}{}", text.line_end(), indent, item, comma)};
    };
    if (parent.items.empty()) {
        const std::size_t end = text.end_of_line(parent.value + 1);
        if (end == kNone) return {{parent.value + 1, parent.value + 1, item}};
        return {line_after(end, text.indent_at(parent.value) + "  ", "")};
    }
    const Node& last = parent.items.back();
    const std::string indent = text.indent_at(last.begin);
    const std::size_t end = text.end_of_line(last.comma == kNone ? last.end : last.comma + 1);
    if (end == kNone) return {{last.end, last.end, fmt::format(", {}", item)}};
    if (last.comma != kNone) return {line_after(end, indent, ",")};

    // After the last member it would need a comma there, and so change two lines.
    const std::size_t count = parent.items.size();
    const std::size_t before =
        text.end_of_line((count > 1 ? parent.items[count - 2].comma : parent.value) + 1);
    if (text.at(parent.value) == '[') return {{last.end, last.end, ","}, line_after(end, indent, "")};
    if (before != kNone) return {line_after(before, indent, ",")};
    return {{last.end, last.end, fmt::format(", {}", item)}};
}

std::vector<Splice> erase(const Text& text, const Node& parent, const Node& item) {
    std::vector<Splice> splices;
    Splice own{item.begin, item.end, ""};
    if (item.comma == text.skip_spaces(item.end)) {
        own.end = text.skip_spaces(item.comma + 1);
    } else if (item.comma != kNone) {
        splices.push_back({item.comma, item.comma + 1, ""});
    } else if (const std::size_t count = parent.items.size(); count > 1) {
        const std::size_t comma = parent.items[count - 2].comma;
        if (text.skip_spaces(comma + 1) == item.begin) {
            own.begin = comma;
        } else {
            splices.push_back({comma, comma + 1, ""});
        }
    }
    if (const std::size_t after = text.skip_spaces(own.end);
        text.starts_line(own.begin) && text.ends_line(after)) {
        own = {text.line_start(own.begin),
               after + (text.at(after) == '\r' && text.at(after + 1) == '\n' ? 2 : 1), ""};
    }
    splices.push_back(own);
    return splices;
}

}  // namespace

std::string with_value(std::string_view bytes, std::span<const Step> path, const Json& value) {
    const Text text(bytes);
    const Node root = text.root();
    if (root.value == text.size()) {
        const bool on_new_line = text.line_start(root.value) == root.value;
        return text.apply(
            {{root.value, root.value,
              (on_new_line ? "" : text.line_end()) + to_line(nested(path, value)) + text.line_end()}});
    }
    const Node* node = &root;
    for (; !path.empty(); path = path.subspan(1)) {
        const Node* item = find_item(text, *node, path.front());
        if (!item) break;
        node = item;
    }
    if (!path.empty()) {
        const std::string* key = std::get_if<std::string>(&path.front());
        const std::string item = to_line(nested(path.subspan(1), value));
        if (key && text.at(node->value) == '{')
            return text.apply(insert(text, *node, fmt::format("{}: {}", to_line(*key), item)));
        if (!key && text.at(node->value) == '[' && std::get<std::size_t>(path.front()) == node->items.size())
            return text.apply(insert(text, *node, item));
    }
    std::vector<Splice> splices;
    replace(text, *node, nested(path, value), splices);
    return text.apply(std::move(splices));
}

std::string without_value(std::string_view bytes, std::span<const Step> path) {
    const Text text(bytes);
    const Node root = text.root();
    const Node* parent = nullptr;
    const Node* node = &root;
    for (const Step& step : path) {
        parent = node;
        node = find_item(text, *parent, step);
        if (!node) return std::string(bytes);
    }
    if (!parent) throw InputError("the whole of a file cannot be removed. Name a key.");
    return text.apply(erase(text, *parent, *node));
}

}  // namespace thalweg::studio
