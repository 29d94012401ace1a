// The head is `[PATH]` to remove a value or `[PATH, VALUE]` to set one, and the body is any JSON. The same
// change is made to the parsed tree, and the two must agree.
#include <fmt/core.h>

#include <algorithm>

#include "fuzz/targets.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/text.hpp"
#include "studio/json_patch.hpp"

namespace thalweg::fuzz {
namespace {

using studio::JsonPath;
using studio::Step;
using Kind = Json::Kind;

/// Null if there is none.
Json* item_of(Json& parent, const Step& step) {
    if (const auto* index = std::get_if<std::size_t>(&step))
        return parent.kind == Kind::array && *index < parent.items.size() ? &parent.items[*index] : nullptr;
    const auto found = std::ranges::find(parent.items, std::get<std::string>(step), &Json::key);
    return parent.kind == Kind::object && found != parent.items.end() ? &*found : nullptr;
}

/// Members come in any order, and a range that was written with "min" and "max" stays so.
bool same(const Json& patched, const Json& wanted) {
    if (wanted.kind == Kind::array && wanted.items.size() == 2 && patched.find("min") && patched.find("max"))
        return same(*patched.find("min"), wanted.items[0]) && same(*patched.find("max"), wanted.items[1]);
    if (wanted.items.empty()) return to_line(patched) == to_line(wanted);
    if (patched.kind != wanted.kind || patched.items.size() != wanted.items.size()) return false;
    if (wanted.kind == Kind::array) return std::ranges::equal(patched.items, wanted.items, same);
    return std::ranges::all_of(wanted.items, [&](const Json& member) {
        return patched.find(member.key) && same(*patched.find(member.key), member);
    });
}

/// Whether taking bytes out of `whole` can give `part`.
bool lies_within(std::string_view part, std::string_view whole) {
    for (const char byte : whole) {
        if (part.starts_with(byte)) part.remove_prefix(1);
    }
    return part.empty();
}

int depth_of(const Json& value) {
    int deepest = 0;
    for (const Json& item : value.items) deepest = std::max(deepest, depth_of(item));
    return deepest + 1;
}

bool check_setting(std::string_view bytes, Json tree, const JsonPath& path, const Json& value) {
    std::string patched;
    if (!passes([&] { patched = studio::with_value(bytes, path, value); })) return false;
    Json* node = &tree;
    bool added = false;
    bool replaced = false;
    for (const Step& step : path) {
        if (!item_of(*node, step)) {
            const auto* key = std::get_if<std::string>(&step);
            const bool fits =
                key ? node->kind == Kind::object
                    : node->kind == Kind::array && std::get<std::size_t>(step) == node->items.size();
            if (!fits) {
                node->kind = key ? Kind::object : Kind::array;
                node->items.clear();
            }
            replaced |= !fits && !added;
            added = true;
            node->items.emplace_back().key = key ? *key : "";
        }
        node = item_of(*node, step);
        expect(node != nullptr, "a path that leads nowhere is refused");
    }
    const std::string key = node->key;
    (*node = value).key = key;
    expect(same(parse_lenient_json(patched, "patched"), tree), "a patch sets its value and no other");
    expect(!added || replaced || lies_within(bytes, patched), "adding a value takes no byte away");
    expect(studio::with_value(patched, path, value) == patched, "setting a value again changes nothing");
    return true;
}

bool check_removal(std::string_view bytes, Json tree, const JsonPath& path) {
    std::string patched;
    if (!passes([&] { patched = studio::without_value(bytes, path); })) return false;
    Json* parent = nullptr;
    Json* node = &tree;
    for (const Step& step : path) {
        if (node) node = item_of(*(parent = node), step);
    }
    if (node) parent->items.erase(parent->items.begin() + (node - parent->items.data()));
    expect(node || patched == bytes, "removing what is absent changes nothing");
    expect(same(parse_lenient_json(patched, "patched"), tree), "a patch removes its value and no other");
    expect(lies_within(patched, bytes), "removing a value adds no byte");
    return true;
}

bool run(std::string_view head, std::string_view body) {
    Json change, tree;
    const bool parsed = passes([&] {
        change = parse_lenient_json(head, "head");
        tree = parse_lenient_json(body, "body");
    });
    if (!parsed || change.items.empty()) return false;
    // A file with curly quotes is written anew, and its bytes are kept from then on.
    const std::string text = decode_text(body);
    const std::string straight = straighten_quotes(text);
    if (straight != text) body = straight;
    JsonPath path;
    for (const Json& step : change.items[0].items) {
        if (is_comment_key(step.text)) return false;  // The tree has none to compare.
        path.push_back(step.kind == Kind::text ? Step(step.text)
                                               : Step(static_cast<std::size_t>(step.integer)));
    }
    if (std::ssize(path) + depth_of(change) > kMostJsonDepth) return false;
    return change.items.size() == 1 ? check_removal(body, tree, path)
                                    : check_setting(body, tree, path, change.items[1]);
}

Texts seeds() {
    const std::string odd =
        "\xef\xbb\xbf{\r\n\t\"a\" /* , */ : [1 /* } */ , 2, // ]\r\n], \"_\": \"C:\\maps\",\r\n"
        "\t\"b\": {\"min\": 1e0, \"max\": 2}, \"c\": { // empty\r\n}\r\n, \"\xe9\": \"\\\"\"}";
    std::string little = "\xff\xfe", big;
    for (const char letter : std::string_view("{\n \"a\": [1,\n 2] // c\n}\n")) {
        little += {letter, '\0'};
        big += {'\0', letter};
    }
    Texts all{
        fmt::format(R"([["classes", 2, "massif", "fraction"], 0.3]{}{})", '\n',
                    source_bytes("examples/painted/legend.json")),
        fmt::format(R"([["planet", "width_km"]]{}{})", '\n', source_bytes("examples/painted/manifest.json"))};
    for (const char* change : {R"([["a"]])", R"([["a", 1]])", R"([["a"], [1, 3]])", R"([["b"], [0, 5]])",
                               R"([["c", "d", 0], {"é": "😀"}])"}) {
        for (const std::string& text : {odd, little, big, std::string("// nothing")})
            all.push_back(fmt::format("{}\n{}", change, text));
    }
    return all;
}

Texts words() {
    Texts all = json_words();
    all.insert(all.end(), {R"("a")", R"("b")", R"("a": 1)", R"("\u0061")"});
    return all;
}

}  // namespace

const Target kPatcher{"patcher", run, seeds, words};

}  // namespace thalweg::fuzz
