// engine_fixtures FOLDER: the exports that scripts/prove-engines imports. Beside each is NAME.txt, the truth
// at some of its samples: metres east, metres south, the height, and each layer's weight.
#include <fstream>
#include <iomanip>

#include "export/fixture.hpp"
#include "export/targets.hpp"

namespace thalweg {
namespace {

class WatchedFixture : public ExportFixture {
public:
    using ExportFixture::ExportFixture;
    mutable ExportGrid asked;

    void stream(const Context& ctx, const ExportGrid& grid, bool with_layers,
                const TakeBand& take) const override {
        asked = grid;
        ExportFixture::stream(ctx, grid, with_layers, take);
    }
};

void write(const std::filesystem::path& path, ExportTarget target, int layers, const ExportOptions& options) {
    WatchedFixture world;
    world.scattered = true;
    world.settings.level = "\"); Érd/../\\ | `x`";
    world.settings.layers[1] = "sch\"iste/é";
    for (int i = 3; i < layers; ++i) world.settings.layers.push_back("layer_" + std::to_string(i));
    StagedFolder folder(path, kFixtureFolder);
    target({}, world, options, folder);
    folder.commit();

    // Every fourth takes in the corners and the tiles' edges.
    std::ofstream truth(path.string() + ".txt");
    truth << std::setprecision(10);
    for (int row = 0; row < world.asked.height; row += 4) {
        for (int column = 0; column < world.asked.width; column += 4) {
            const Vec2 at{column * world.asked.cell_x_m, row * world.asked.cell_y_m};
            truth << at.x << ' ' << at.y << ' ' << world.height_m(at.x, at.y);
            for (const int weight : world.weights(at.x, at.y)) truth << ' ' << weight;
            truth << '\n';
        }
    }
}

}  // namespace
}  // namespace thalweg

int main(int count, char** arguments) {
    if (count != 2) return 2;
    const std::filesystem::path folder = arguments[1];
    thalweg::write(folder / "unity", thalweg::export_unity, 6, {.size = 385});
    thalweg::write(folder / "unity-smaller", thalweg::export_unity, 3, {.size = 257});
    thalweg::write(folder / "godot", thalweg::export_godot, 32, {});
}
