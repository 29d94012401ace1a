#include "runtime/base_heights.hpp"

#include "runtime/json_facts.hpp"
#include "runtime/packing.hpp"

namespace thalweg {
namespace {

constexpr int kSide = kHeightTileSide;
/// The longest side of a window that is made at once, which bounds the working memory.
constexpr int kMostMadeSide = 5 * kSide;

/// Reads the part of a tile that a file of the heights in `stored` has.
void read_part(const RecordFile& file, const SampleWindow& stored, const SampleWindow& tile,
               std::uint16_t* samples) {
    const TileCut cut(stored, kSide);
    const std::size_t number = cut.number_at(tile.x, tile.y);
    const SampleWindow part = cut.window(number);
    file.check(unpack_heights(file.record(number),
                              samples + std::ptrdiff_t{part.y - tile.y} * kSide + (part.x - tile.x), kSide,
                              part.width, part.height));
}

}  // namespace

/// Some tiles that this thread alone reads or makes, for as long as it lives.
class BaseHeights::Claim {
public:
    explicit Claim(const BaseHeights& owner) : owner_(owner) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() {
        const std::scoped_lock lock(owner_.mutex_);
        for (const std::size_t number : numbers_) owner_.in_hand_.erase(number);
        owner_.released_.notify_all();
    }

    /// Those of `wanted` that no other thread has. It waits until there is at least one.
    const std::vector<std::size_t>& take(const std::vector<std::size_t>& wanted) {
        numbers_.reserve(wanted.size());
        std::unique_lock lock(owner_.mutex_);
        owner_.released_.wait(lock, [&] {
            for (const std::size_t number : wanted) {
                if (owner_.in_hand_.insert(number).second) numbers_.push_back(number);
            }
            return !numbers_.empty();
        });
        return numbers_;
    }

private:
    const BaseHeights& owner_;
    std::vector<std::size_t> numbers_;
};

BaseHeights::BaseHeights(const std::filesystem::path& world, const Recipe& recipe, const HeightMaker& maker,
                         TileCache& cache)
    : recipe_(recipe),
      maker_(maker),
      cache_(cache),
      cut_(recipe.facts.settings.base, kSide),
      tile_folder_(world / "tiles") {
    if (!is_file(world / kHeightsFile)) return;
    if (whole_.emplace(world / kHeightsFile).label() != label_of(recipe.facts.identity, cut_.whole))
        whole_.reset();
}

std::vector<Tile<std::uint16_t>> BaseHeights::tiles(std::span<const std::size_t> numbers) const {
    const auto cached = [&](std::size_t number) {
        return cache_.find<std::uint16_t>(tile_key(TileLayer::heights, number));
    };
    std::vector<Tile<std::uint16_t>> tiles(numbers.size());
    std::ranges::transform(numbers, tiles.begin(), cached);
    for (;;) {
        std::vector<std::size_t> wanted;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            if (!tiles[i]) wanted.push_back(numbers[i]);
        }
        if (wanted.empty()) return tiles;

        Claim claim(*this);
        Found found;
        std::vector<std::size_t> unstored;
        for (const std::size_t number : claim.take(wanted)) {
            if (auto tile = cached(number)) {
                found[number] = std::move(tile);
            } else if (Samples samples = read(number); !samples.empty()) {
                found[number] = cache_.keep(tile_key(TileLayer::heights, number), std::move(samples));
            } else {
                unstored.push_back(number);
            }
        }
        make(std::move(unstored), found);
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            if (!tiles[i]) tiles[i] = found[numbers[i]];
        }
    }
}

BaseHeights::Samples BaseHeights::read(std::size_t number) const {
    if (!whole_) return read_from_tile_folder(cut_.window(number));
    Samples samples(std::size_t{kSide} * kSide);
    read_part(*whole_, cut_.whole, cut_.window(number), samples.data());
    return samples;
}

// The folder is looked at afresh each time, since `thalweg tiles` may be filling it.
BaseHeights::Samples BaseHeights::read_from_tile_folder(const SampleWindow& window) const {
    const int cells = stored_tile_cells(tile_folder_);
    if (cells == 0) return {};
    const Frame& base = recipe_.facts.settings.base;
    // Its tiles share their edges, so the grid's last sample is in the tile of the one before.
    const auto tile_of = [&](int sample, int grid_cells) { return std::min(sample, grid_cells - 1) / cells; };
    const int across = base.cells_across();
    const int down = base.height - 1;
    Samples samples(std::size_t{kSide} * kSide);
    for (int y = tile_of(window.y, down); y <= tile_of(window.end_y() - 1, down); ++y) {
        for (int x = tile_of(window.x, across); x <= tile_of(window.end_x() - 1, across); ++x) {
            const SampleWindow stored{x * cells, y * cells, std::min(cells, across - x * cells) + 1,
                                      std::min(cells, down - y * cells) + 1};
            const std::filesystem::path path = tile_folder_ / tile_heights_name(x, y);
            if (!is_file(path)) return {};
            const RecordFile file(path);
            if (file.label() != label_of(recipe_.facts.identity, stored)) return {};
            read_part(file, stored, window, samples.data());
        }
    }
    return samples;
}

void BaseHeights::make(std::vector<std::size_t> numbers, Found& found) const {
    std::ranges::sort(numbers);
    while (!numbers.empty()) {
        SampleWindow block = cut_.window(numbers.front());
        std::vector<std::size_t> members;
        std::vector<std::size_t> others;
        for (const std::size_t number : numbers) {
            const SampleWindow joined = block.joined(cut_.window(number));
            const bool fits = joined.width <= kMostMadeSide && joined.height <= kMostMadeSide;
            if (fits) block = joined;
            (fits ? members : others).push_back(number);
        }
        const Grid<std::uint16_t> made = maker_.make(block);
        for (const std::size_t number : members) {
            const SampleWindow tile = cut_.window(number);
            Samples samples(std::size_t{kSide} * kSide);
            for (int y = 0; y < tile.height; ++y) {
                std::copy_n(&made(tile.x - block.x, tile.y - block.y + y), tile.width,
                            &samples[static_cast<std::size_t>(y) * kSide]);
            }
            found[number] = cache_.keep(tile_key(TileLayer::heights, number), std::move(samples), true);
        }
        numbers = std::move(others);
    }
}

}  // namespace thalweg
