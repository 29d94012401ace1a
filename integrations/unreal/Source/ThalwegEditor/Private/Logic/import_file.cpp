#include "Logic/import_file.hpp"

#include <algorithm>
#include <cmath>

namespace thalweg::unreal {
namespace {

/// Unreal stops the editor at a longer name.
constexpr std::size_t kLongestName = 1023;
constexpr std::size_t kLongestAssetName = 80;
constexpr int kLargestId = 2'000'000'000;

bool suits_asset_name(unsigned char letter) {
    const int lower = letter | 0x20;
    return (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9') || letter == '_' ||
           letter == '-' || letter >= 0x80;
}

/// A value and the way to it. The first mistake is kept, and reading goes on with harmless values.
class Field {
public:
    Field(const Node* node, std::string path, std::string& error)
        : node_(node), path_(std::move(path)), error_(&error) {}

    Field operator[](const char* key) const {
        const Node* found = nullptr;
        if (is(Node::Kind::object, "an object")) {
            for (const Node& item : node_->items) found = item.key == key ? &item : found;
        }
        return {found, path_.empty() ? key : path_ + "." + key, *error_};
    }

    bool present() const { return node_ != nullptr && node_->kind != Node::Kind::other; }

    void require(bool holds, const std::string& wanted) const {
        if (holds || !error_->empty()) return;
        *error_ = "import.json: " + (path_.empty() ? "the file" : path_) + " must be " + wanted +
                  ". Run `thalweg export` again.";
    }

    double number() const {
        if (!is(Node::Kind::number, "a number")) return 0;
        require(std::isfinite(node_->number), "a number");
        return node_->number;
    }

    int whole(int least, int most) const {
        const double value = number();
        const bool fits = value >= least && value <= most && value == std::floor(value);
        if (!fits)
            require(false, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
        return fits ? static_cast<int>(value) : least;
    }

    std::string text() const { return is(Node::Kind::text, "text") ? node_->text : ""; }

    std::string file() const {
        std::string name = text();
        const bool outside = name.empty() || name.front() == '/' || name.find("..") != std::string::npos ||
                             name.find_first_of(":\\") != std::string::npos;
        require(!outside, "a file in the same folder, or below it");
        return name;
    }

    /// `read(item)` for each item of a list.
    template <class Read>
    auto list(const Read& read, std::size_t least = 0) const {
        std::vector<decltype(read(*this))> values;
        if (!is(Node::Kind::array, "a list")) return values;
        if (node_->items.size() < least) require(false, "a list of " + std::to_string(least) + " or more");
        for (const Node& item : node_->items)
            values.push_back(read(Field(&item, path_ + "[" + std::to_string(values.size()) + "]", *error_)));
        return values;
    }

    std::vector<double> numbers(std::size_t count) const {
        std::vector<double> values = list([](const Field& item) { return item.number(); });
        if (values.size() != count) require(false, "a list of " + std::to_string(count) + " numbers");
        values.resize(count);
        return values;
    }

    Vector vector() const {
        const std::vector<double> values = numbers(3);
        return {values[0], values[1], values[2]};
    }

private:
    bool is(Node::Kind kind, const char* wanted) const {
        const bool right = node_ != nullptr && node_->kind == kind;
        if (!right) require(false, wanted);
        return right;
    }

    const Node* node_;
    std::string path_;
    std::string* error_;
};

Layout read_layout(const Field& file) {
    const Field field = file["layout"];
    const Layout layout{field["quads_per_section"].whole(kSectionQuads.back(), kSectionQuads.front()),
                        field["sections_per_component"].whole(1, 2),
                        field["components_x"].whole(1, kMostComponents),
                        field["components_y"].whole(1, kMostComponents)};
    field["quads_per_section"].require(std::find(kSectionQuads.begin(), kSectionQuads.end(),
                                                 layout.quads_per_section) != kSectionQuads.end(),
                                       "7, 15, 31, 63, 127 or 255");
    field.require(layout.components() <= kMostComponents, "of 1024 components or fewer");
    field.require(layout.width() == file["width"].number() && layout.height() == file["height"].number(),
                  "one that has exactly width x height samples");
    return layout;
}

River read_river(const Field& field) {
    River river;
    river.id = field["id"].whole(0, kLargestId);
    river.order = field["order"].whole(1, 100);
    river.points = field["points"].list([](const Field& point) { return point.vector(); }, 2);
    river.widths = field["widths"].numbers(river.points.size());
    river.depths = field["depths"].numbers(river.points.size());
    return river;
}

std::vector<Ring> read_rings(const Field& field) {
    const auto point = [](const Field& pair) {
        const std::vector<double> values = pair.numbers(2);
        return Ring::value_type{values[0], values[1]};
    };
    return field["rings"].list([&](const Field& ring) { return ring.list(point, 3); }, 1);
}

}  // namespace

std::optional<ImportFile> read_import_file(const Node& root, std::string& error) {
    error.clear();
    const Field field(&root, "", error);
    field["format"].require(field["format"].text() == kFormat, std::string("\"").append(kFormat) + "\"");
    if (field["format_version"].whole(1, kLargestId) > kFormatVersion && error.empty())
        error = "import.json is newer than this plug-in. Replace the plug-in with the one beside that file.";

    ImportFile file;
    file.level = field["level"].text();
    file.heightmap = field["heightmap"].file();
    file.layout = read_layout(field);
    file.placement = {field["scale"].vector(), field["location"].vector()};
    const Vector& scale = file.placement.scale;
    field["scale"].require(scale[0] > 0 && scale[1] == scale[0] && scale[2] > 0,
                           "above 0, and the same in X and Y");
    file.streaming_grid_components = field["streaming_grid_components"].whole(1, 64);
    file.layers = field["layers"].list([](const Field& layer) {
        return PaintLayer{layer["name"].text(), layer["file"].file()};
    });
    if (field["spawn"].present()) file.spawn = field["spawn"]["location"].vector();
    file.rivers = field["rivers"].list(read_river);
    file.lakes = field["lakes"].list([](const Field& lake) {
        return Lake{lake["id"].whole(0, kLargestId), lake["level"].number(), read_rings(lake)};
    });
    file.build_zones = field["build_zones"].list(read_rings);
    if (const Field scatter = field["scatter"]; scatter.present()) {
        const auto kind = [](const Field& each) {
            return ScatterKind{asset_name(each["name"].text()), each["shape"].text() == "cone",
                               each["seen_m"].whole(1, 100'000)};
        };
        file.scatter = {scatter["file"].file(), scatter["count"].whole(0, kLargestId),
                        scatter["kinds"].list(kind)};
    }

    std::vector<std::string> names;
    names.reserve(file.layers.size());
    for (const PaintLayer& layer : file.layers) names.push_back(layer.name);
    if (error.empty()) error = layer_names_problem(names);
    if (!error.empty()) return std::nullopt;
    return file;
}

bool same_name(std::string_view a, std::string_view b) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter + 0x20 : letter; };
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [&](char left, char right) { return lower(left) == lower(right); });
}

std::string layer_names_problem(const std::vector<std::string>& names) {
    const auto quoted = [](const std::string& name) {
        return std::string("\"").append(shortened(name, 60)) + "\"";
    };
    const std::string cure = ". Rename it in the manifest's `layers`.";
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i].empty() || same_name(names[i], "None") || names[i].size() > kLongestName)
            return "Unreal cannot call a layer " + quoted(names[i]) + cure;
        for (std::size_t other = 0; other < i; ++other) {
            if (same_name(names[i], names[other]))
                return "Unreal cannot tell the layer " + quoted(names[i]) + " from " + quoted(names[other]) +
                       cure;
        }
    }
    return {};
}

std::string asset_name(std::string_view text) {
    std::string name(shortened(text, kLongestAssetName));
    std::replace_if(
        name.begin(), name.end(), [](char letter) { return !suits_asset_name(letter); }, '_');
    return name.empty() ? "World" : name;
}

std::string map_package(std::string_view level) {
    const bool is_path = level.starts_with("/Game/") && !level.ends_with('/') &&
                         level.find("//") == std::string_view::npos && level.size() <= kLongestName &&
                         std::all_of(level.begin(), level.end(),
                                     [](char letter) { return letter == '/' || suits_asset_name(letter); });
    return is_path ? std::string(level) : "/Game/Maps/" + asset_name(level);
}

std::string layer_info_package(std::string_view level, const PaintLayer& layer) {
    const auto last_part = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
    // The files' names differ where the layers' own might, once cut down to an asset's, be alike.
    const std::string file = last_part(layer.file);
    return "/Game/Thalweg/" + last_part(map_package(level)) + "/LI_" +
           asset_name(file.substr(0, file.rfind('.')));
}

std::string_view shortened(std::string_view text, std::size_t bytes) {
    if (text.size() <= bytes) return text;
    while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xc0) == 0x80) --bytes;
    return text.substr(0, bytes);
}

}  // namespace thalweg::unreal
