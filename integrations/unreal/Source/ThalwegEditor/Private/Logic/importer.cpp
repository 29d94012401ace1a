#include "Logic/importer.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <locale>
#include <sstream>
#include <utility>

#include "Logic/markers.hpp"

namespace thalweg::unreal {
namespace {

// What an import leaves in a landscape's tags for the next one.
constexpr std::string_view kLevelTag = "Thalweg.Level=";
constexpr std::string_view kEncodingTag = "Thalweg.Z=";
constexpr std::string_view kBaseTag = "Thalweg.Base=";
/// Marks the actors that the next import of a level replaces.
constexpr std::string_view kMarkerTag = "Thalweg.Of=";

constexpr std::size_t kLevelBytes = 200;
/// A scale that was typed by hand may have been rounded by this share.
constexpr double kScaleTolerance = 1e-3;

template <class... Parts>
std::string joined(const Parts&... parts) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::setprecision(9);
    (text << ... << parts);
    return text.str();
}

std::optional<std::string> tag_value(const LandscapeState& landscape, std::string_view prefix) {
    for (const std::string& tag : landscape.tags) {
        if (tag.starts_with(prefix)) return tag.substr(prefix.size());
    }
    return std::nullopt;
}

const EditLayer* find_layer(const LandscapeState& landscape, std::string_view name) {
    for (const EditLayer& layer : landscape.edit_layers) {
        if (same_name(layer.name, name)) return &layer;
    }
    return nullptr;
}

/// The heights that the landscape's samples stood for at its first import. They stay so, since another Z
/// scale would stretch the sculpting. Its transform may differ by now: the user is free to move it.
Placement encoding_of(const LandscapeState& landscape) {
    std::istringstream text(tag_value(landscape, kEncodingTag).value_or(""));
    text.imbue(std::locale::classic());
    Placement recorded;
    text >> recorded.scale[0] >> recorded.scale[2] >> recorded.location[2];
    return text && recorded.scale[2] > 0 ? recorded : landscape.placement;
}

/// The layer whose ground `Generated` has to cancel: the bottom one of a landscape that was made some other
/// way. Every other layer is the user's work, and goes on adding to ours.
const EditLayer* base_layer(const LandscapeState& landscape) {
    const std::optional<std::string> id = tag_value(landscape, kBaseTag);
    if (id && find_layer(landscape, kGeneratedLayer) != nullptr) {
        for (const EditLayer& layer : landscape.edit_layers) {
            if (layer.id == *id) return &layer;
        }
        return nullptr;
    }
    const EditLayer& bottom = landscape.edit_layers.front();
    return same_name(bottom.name, kGeneratedLayer) || same_name(bottom.name, kSculptLayer) ? nullptr
                                                                                           : &bottom;
}

class Import {
public:
    Import(const ImportFile& file, Editor& editor)
        : file_(file), editor_(editor), level_(shortened(file.level, kLevelBytes)) {}

    Outcome run(std::optional<int> chosen) {
        std::vector<int> ours;
        for (int index = 0; index < editor_.landscape_count(); ++index) {
            const std::optional<std::string> level = tag_value(editor_.landscape(index), kLevelTag);
            if (level && same_name(*level, level_)) ours.push_back(index);
        }
        if (!chosen && !ours.empty()) chosen = ours.front();
        for (const int index : ours) {
            if (index == chosen) continue;
            return refuse("The landscape \"", editor_.landscape(index).label, "\" also belongs to \"", level_,
                          "\". Remove its Thalweg tags, or give this world another `level` in its manifest.");
        }
        return chosen ? rewrite(*chosen) : create();
    }

private:
    template <class... Parts>
    static Outcome refuse(const Parts&... parts) {
        return {Outcome::Kind::refused, joined(parts...)};
    }

    template <class Sample>
    std::string take(std::optional<Picture<Sample>> picture, const std::string& name,
                     std::vector<Sample>& samples) const {
        const int width = file_.layout.width();
        const int height = file_.layout.height();
        if (!picture || picture->width != width || picture->height != height) {
            return joined(name, " must be a grey PNG of ", 8 * sizeof(Sample), " bits and ", width, " x ",
                          height, " samples. Run `thalweg export` again.");
        }
        samples = std::move(picture->samples);
        return {};
    }

    /// Returns what is wrong, if anything is.
    std::string read_ground(Ground& ground) {
        std::string problem = take(editor_.read_heightmap(file_.heightmap), file_.heightmap, ground.heights);
        for (const PaintLayer& layer : file_.layers) {
            if (!problem.empty()) break;
            problem = take(editor_.read_weightmap(layer.file), layer.file, ground.weights.emplace_back());
        }
        return problem;
    }

    /// Returns what is wrong, if anything is.
    std::string add_scatter(const Placement& encoding, std::vector<Marker>& markers) {
        if (file_.scatter.count == 0) return {};
        std::optional<std::vector<Marker>> made =
            make_scatter(file_, editor_.read_bytes(file_.scatter.file), encoding);
        if (!made) return joined(file_.scatter.file, " is missing or damaged. Run `thalweg export` again.");
        for (Marker& marker : *made) markers.push_back(std::move(marker));
        return {};
    }

    Outcome create() {
        Ground ground;
        if (const std::string problem = read_ground(ground); !problem.empty()) return refuse(problem);
        std::vector<Marker> markers = make_markers(file_, ground.heights, file_.placement);
        if (const std::string problem = add_scatter(file_.placement, markers); !problem.empty())
            return refuse(problem);
        const int index = editor_.landscape_count();
        const std::string package = map_package(file_.level);
        const std::string label = package.substr(package.rfind('/') + 1);
        if (!editor_.create_landscape(file_, label, kGeneratedLayer, std::move(ground)))
            return refuse("The level would not take a new landscape. Unlock it, or open another.");
        editor_.add_edit_layer(index, kSculptLayer);
        finish(index, file_.placement, "", std::move(markers));
        editor_.split_for_streaming(index, file_.streaming_grid_components);
        return {Outcome::Kind::created,
                joined("Created the landscape \"", label,
                       "\". Sculpt and paint in its Sculpt edit layer: the next "
                       "import rewrites Generated."),
                index};
    }

    /// Why this landscape cannot take the file's ground; empty if it can.
    std::string mismatch(const LandscapeState& landscape) const {
        const Layout& layout = file_.layout;
        const std::string name = "The landscape \"" + landscape.label + "\"";
        if (!landscape.wholly_loaded)
            return name + " is not all loaded. Load the whole of it in the World Partition window.";
        if (landscape.width != layout.width() || landscape.height != layout.height()) {
            return joined(name, " has ", landscape.width, " x ", landscape.height,
                          " samples, and this export has ", layout.width(), " x ", layout.height(),
                          ". Export the same ground with --size ",
                          std::max(landscape.width, landscape.height),
                          ", or delete the landscape, and its sculpting, to start again.");
        }
        if (const double scale = encoding_of(landscape).scale[0];
            std::abs(scale / file_.placement.scale[0] - 1) > kScaleTolerance) {
            return joined(name, " has samples ", scale, " cm apart, and this export has them ",
                          file_.placement.scale[0],
                          " cm apart. Export ground of the same extent, or give this world another `level`.");
        }
        if (landscape.edit_layers.empty())
            return name + " has no edit layers. Tick Enable Edit Layers in its details.";
        const EditLayer* generated = find_layer(landscape, kGeneratedLayer);
        if (generated != nullptr && generated->locked)
            return name + " has its Generated edit layer locked. Unlock it in Landscape mode.";
        return {};
    }

    /// Edit layers add up around the middle sample, so `Generated` holds what the base lacks. Returns what is
    /// wrong, if anything is.
    std::string fit_heights(int index, const Placement& encoding, const EditLayer* base,
                            std::vector<std::uint16_t>& heights) {
        const auto [lowest, highest] = std::minmax_element(heights.begin(), heights.end());
        const double lowest_cm = file_.placement.z_cm(*lowest);
        const double highest_cm = file_.placement.z_cm(*highest);
        if (encoding.sample_at(lowest_cm) <= -0.5 || encoding.sample_at(highest_cm) >= kTopSample + 0.5) {
            return joined(
                "The ground runs from ", std::floor(lowest_cm / 100), " to ", std::ceil(highest_cm / 100),
                " m, but the landscape holds ", std::round(encoding.z_cm(0) / 100), " to ",
                std::round(encoding.z_cm(kTopSample) / 100),
                " m, and another Z scale would stretch its sculpting. Make the world fit, or start a new "
                "landscape with a wider `elevation_m`.");
        }
        std::vector<std::uint16_t> below;
        if (base != nullptr) below = editor_.layer_heights(index, *base);
        for (std::size_t i = 0; i < heights.size(); ++i) {
            double sample = encoding.sample_at(file_.placement.z_cm(heights[i]));
            if (base != nullptr) {
                sample -= base->alpha * (below[i] - kMiddleSample);
                if (sample <= -0.5 || sample >= kTopSample + 0.5) {
                    return joined("The ground differs from the edit layer \"", base->name,
                                  "\" by more than a layer can hold. Rename that layer to Generated, to have "
                                  "it rewritten.");
                }
            }
            heights[i] = static_cast<std::uint16_t>(std::lround(sample));
        }
        return {};
    }

    Outcome rewrite(int index) {
        editor_.load_whole(index);
        const LandscapeState before = editor_.landscape(index);
        if (const std::string problem = mismatch(before); !problem.empty()) return refuse(problem);
        Ground ground;
        if (const std::string problem = read_ground(ground); !problem.empty()) return refuse(problem);
        const Placement encoding = encoding_of(before);
        const EditLayer* base = base_layer(before);
        std::vector<Marker> markers = make_markers(file_, ground.heights, encoding);
        if (const std::string problem = add_scatter(encoding, markers); !problem.empty())
            return refuse(problem);
        if (const std::string problem = fit_heights(index, encoding, base, ground.heights); !problem.empty())
            return refuse(problem);

        if (find_layer(before, kGeneratedLayer) == nullptr) {
            if (!editor_.add_edit_layer(index, kGeneratedLayer))
                return refuse("The landscape \"", before.label,
                              "\" has no room for another edit layer. Merge two.");
            if (find_layer(before, kSculptLayer) == nullptr) editor_.add_edit_layer(index, kSculptLayer);
        }
        const LandscapeState after = editor_.landscape(index);
        editor_.rewrite_layer(index, *find_layer(after, kGeneratedLayer), file_, ground);
        finish(index, encoding, base != nullptr ? base->id : "", std::move(markers));

        std::string message = joined("Rewrote the Generated edit layer of \"", before.label, "\".");
        if (base != nullptr) {
            message +=
                joined(" It cancels the heights of \"", base->name,
                       "\", sculpting included, but mixes with that layer's paint until you clear it.");
        }
        return {Outcome::Kind::rewritten, message, index};
    }

    /// Leaves the record for the next import, and replaces the last one's actors.
    void finish(int index, const Placement& encoding, const std::string& base_id,
                std::vector<Marker> markers) {
        const LandscapeState landscape = editor_.landscape(index);
        std::vector<std::string> tags = landscape.tags;
        std::erase_if(tags, [](const std::string& tag) {
            return tag.starts_with(kLevelTag) || tag.starts_with(kEncodingTag) || tag.starts_with(kBaseTag);
        });
        tags.push_back(joined(kLevelTag, level_));
        tags.push_back(joined(kEncodingTag, std::setprecision(17), encoding.scale[0], ' ', encoding.scale[2],
                              ' ', encoding.location[2]));
        tags.push_back(joined(kBaseTag, base_id));
        editor_.set_tags(index, tags);

        const std::string marker_tag = joined(kMarkerTag, level_);
        if (const auto earlier = tag_value(landscape, kLevelTag); earlier && *earlier != level_)
            editor_.remove_actors(joined(kMarkerTag, *earlier));
        editor_.remove_actors(marker_tag);
        for (Marker& marker : markers) {
            marker.tags.push_back(marker_tag);
            editor_.add_actor(index, marker);
        }
    }

    const ImportFile& file_;
    Editor& editor_;
    std::string level_;
};

}  // namespace

Outcome run_import(const ImportFile& file, Editor& editor, std::optional<int> chosen) {
    return Import(file, editor).run(chosen);
}

}  // namespace thalweg::unreal
