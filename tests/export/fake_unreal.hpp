// An editor that keeps landscapes as Unreal is documented to, and reads an export with libpng and nlohmann's
// JSON.
#pragma once

#include <png.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "Logic/editor.hpp"

namespace thalweg::test {

inline unreal::Node to_node(const nlohmann::json& value) {
    using Kind = unreal::Node::Kind;
    if (value.is_number()) return {.kind = Kind::number, .number = value.get<double>()};
    if (value.is_string()) return {.kind = Kind::text, .text = value.get<std::string>()};
    if (!value.is_structured()) return {};
    unreal::Node node{.kind = value.is_array() ? Kind::array : Kind::object};
    for (const auto& member : value.items()) {
        node.items.push_back(to_node(member.value()));
        node.items.back().key = member.key();
    }
    return node;
}

template <class Sample>
std::optional<unreal::Picture<Sample>> read_grey_png(const std::filesystem::path& path) {
    FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) return std::nullopt;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    std::optional<unreal::Picture<Sample>> result;
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY &&
        png_get_bit_depth(png, info) == 8 * sizeof(Sample)) {
        auto& picture = result.emplace(static_cast<int>(png_get_image_width(png, info)),
                                       static_cast<int>(png_get_image_height(png, info)));
        for (int y = 0; y < picture.height; ++y) {
            const png_byte* row = png_get_rows(png, info)[y];
            for (int x = 0; x < picture.width; ++x)
                picture.samples.push_back(sizeof(Sample) == 1 ? row[x] : row[2 * x] * 256 + row[2 * x + 1]);
        }
    }
    png_destroy_read_struct(&png, &info, nullptr);
    std::fclose(file);
    return result;
}

class FakeUnreal : public unreal::Editor {
public:
    struct Content {
        std::vector<std::uint16_t> heights;
        std::map<std::string, std::vector<std::uint8_t>> paint;

        bool operator==(const Content&) const = default;
    };

    struct Landscape {
        unreal::LandscapeState state;
        /// By the edit layer's id.
        std::map<std::string, Content> layers;
        int streaming_grid = 0;

        unreal::EditLayer& edit_layer(const std::string& name) {
            return state.edit_layers.at(std::ranges::find(state.edit_layers, name, &unreal::EditLayer::name) -
                                        state.edit_layers.begin());
        }
        Content& content(const std::string& name) { return layers.at(edit_layer(name).id); }

        /// What the player stands on.
        double z_cm(int x, int y) const {
            double sum = 0;
            for (const unreal::EditLayer& layer : state.edit_layers)
                sum += layer.alpha * (layers.at(layer.id).heights[y * state.width + x] - 32768);
            return in_world({0, 0, sum / 128})[2];
        }
        unreal::Vector in_world(unreal::Vector point) const {
            for (int axis = 0; axis < 3; ++axis)
                point[axis] = point[axis] * state.placement.scale[axis] + state.placement.location[axis];
            return point;
        }
    };

    std::filesystem::path folder;
    std::vector<Landscape> landscapes;
    std::vector<unreal::Marker> actors;
    std::size_t most_edit_layers = 8;
    /// Counts every call that alters the level.
    int changes = 0;

    std::optional<unreal::Picture<std::uint16_t>> read_heightmap(const std::string& file) override {
        return read_grey_png<std::uint16_t>(folder / file);
    }
    std::optional<unreal::Picture<std::uint8_t>> read_weightmap(const std::string& file) override {
        return read_grey_png<std::uint8_t>(folder / file);
    }
    std::vector<std::uint8_t> read_bytes(const std::string& file) override {
        std::ifstream stream(folder / file, std::ios::binary);
        return {std::istreambuf_iterator<char>(stream), {}};
    }
    int landscape_count() override { return static_cast<int>(landscapes.size()); }
    unreal::LandscapeState landscape(int index) override { return landscapes.at(index).state; }
    void load_whole(int /*index*/) override {}
    std::vector<std::uint16_t> layer_heights(int index, const unreal::EditLayer& layer) override {
        return landscapes.at(index).layers.at(layer.id).heights;
    }

    bool create_landscape(const unreal::ImportFile& file, const std::string& label,
                          const std::string& edit_layer, unreal::Ground ground) override {
        landscapes.push_back({{label, file.layout.width(), file.layout.height(), file.placement}});
        add_edit_layer(landscape_count() - 1, edit_layer);
        rewrite_layer(landscape_count() - 1, landscapes.back().state.edit_layers[0], file, ground);
        return true;
    }
    bool add_edit_layer(int index, const std::string& name) override {
        Landscape& landscape = landscapes.at(index);
        if (landscape.layers.size() == most_edit_layers) return false;
        const std::string id = "id" + std::to_string(++changes);
        landscape.state.edit_layers.push_back({id, name});
        landscape.layers[id].heights.assign(
            static_cast<std::size_t>(landscape.state.width) * landscape.state.height, 32768);
        return true;
    }
    void rewrite_layer(int index, const unreal::EditLayer& layer, const unreal::ImportFile& file,
                       const unreal::Ground& ground) override {
        Content& content = landscapes.at(index).layers.at(layer.id) = {ground.heights};
        for (std::size_t i = 0; i < file.layers.size(); ++i)
            content.paint[file.layers[i].name] = ground.weights.at(i);
        ++changes;
    }
    void set_tags(int index, const std::vector<std::string>& tags) override {
        landscapes.at(index).state.tags = tags;
        ++changes;
    }
    void split_for_streaming(int index, int components) override {
        landscapes.at(index).streaming_grid = components;
        ++changes;
    }
    void remove_actors(const std::string& tag) override {
        std::erase_if(actors,
                      [&](const unreal::Marker& actor) { return std::ranges::count(actor.tags, tag) > 0; });
        ++changes;
    }
    void add_actor(int /*index*/, const unreal::Marker& marker) override {
        actors.push_back(marker);
        ++changes;
    }
};

}  // namespace thalweg::test
