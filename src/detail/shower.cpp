#include "detail/shower.hpp"

#include <array>

#include "detail/swarm.hpp"

namespace thalweg {
namespace {

/// Droplets start in blocks of this many samples a side, which lie on the world's grid, not the window's.
/// Each has its share, at hashed places.
constexpr int kBlock = 4;

float unit(std::uint32_t bits) {
    return static_cast<float>(static_cast<std::int32_t>(bits & 0xffffU)) * 0x1p-16F;
}

/// Takes blocks, and works on enough of them at a time to fill vectors.
class Blocks {
public:
    Blocks(const ParticleParams& params, double density, Seed seed, const SampleWindow& ground, Sheet& sheet)
        : density_(density),
          rounds_(params.rounds),
          seed_(seed.bits()),
          ground_(ground),
          sheet_(&sheet),
          swarm_(params, ground, sheet) {}

    /// Only its first `columns` take droplets.
    void add(int x, int y, int columns) {
        batch_.x[count_] = x;
        batch_.y[count_] = y;
        batch_.last_x[count_] = std::min(x + columns, ground_.end_x()) - 1;
        batch_.bits[count_] = seed_ ^ (std::uint64_t{static_cast<std::uint32_t>(y)} << 32 |
                                       static_cast<std::uint32_t>(sheet_->named_column(x)));
        if (++count_ == kMost) release();
    }

    void finish() {
        release();
        swarm_.run();
    }

private:
    static constexpr int kMost = 64;

    struct Batch {
        template <class T>
        using Each = std::array<T, kMost>;

        Each<std::uint64_t> bits;
        Each<std::int32_t> x, y, last_x;
        /// Rounds the block's share up or down.
        Each<float> chance;
        /// Of each block's present droplet.
        Each<std::int32_t> cell, falls;
        Each<float> across, down;
    };

    double share_with(float more) const { return (density_ + more) / rounds_ * kBlock * kBlock; }

    /// Finds the place of each block's next droplet.
    void place(bool first) {
        const auto stride = static_cast<std::int32_t>(sheet_->stride());
        wide_for(sheet_->simd, 0, count_,
                 [b = &batch_, ground = ground_, stride, size = static_cast<std::int32_t>(sheet_->size()),
                  corner = static_cast<std::int32_t>(sheet_->index(ground_.x, ground_.y))](Index i) {
                     b->bits[i] = mix(b->bits[i]);
                     const auto low = static_cast<std::uint32_t>(b->bits[i]);
                     const auto high = static_cast<std::uint32_t>(b->bits[i] >> 32);
                     const int x = b->x[i] + static_cast<int>(high % kBlock) - ground.x;
                     const int y = b->y[i] + static_cast<int>((high >> 8) % kBlock) - ground.y;
                     const int margin = std::min(std::min(x, b->last_x[i] - ground.x - x),
                                                 std::min(y, ground.height - 1 - y));
                     b->falls[i] = margin >= 0 ? 1 : 0;
                     b->cell[i] = Swarm::in_ring(corner + (margin >= 0 ? y * stride + x : 0), size);
                     b->across[i] = unit(low);
                     b->down[i] = unit(low >> 16);
                 });
        for (int i = 0; first && i < count_; ++i) batch_.chance[i] = unit(batch_.bits[i] >> 48);
    }

    /// A block has the same series of droplets at any density, and takes as many as it needs.
    void release() {
        const float* yield = sheet_->spare_a.data();
        const float* more = sheet_->more_droplets.data();
        const double usual_share = share_with(0);
        const int most = static_cast<int>(share_with(sheet_->most_more_droplets)) + 1;
        for (int number = 1; number <= most; ++number) {
            place(number == 1);
            for (int i = 0; i < count_; ++i) {
                const std::int32_t cell = batch_.cell[i];
                const double share =
                    more == nullptr || more[cell] == 0 ? usual_share : share_with(more[cell]);
                batch_.falls[i] &= (share + batch_.chance[i] >= number ? 1 : 0) & (yield[cell] >= 0 ? 1 : 0);
            }
            // Those that fall are too random to branch on, so they are gathered to the front first.
            std::array<int, kMost> falling{};
            int count = 0;
            for (int i = 0; i < count_; ++i) {
                falling[count] = i;
                count += batch_.falls[i];
            }
            for (const int i : std::span(falling).first(count))
                swarm_.add(batch_.x[i], batch_.cell[i], batch_.across[i], batch_.down[i]);
        }
        count_ = 0;
    }

    alignas(64) Batch batch_{};
    int count_ = 0;
    double density_;
    int rounds_;
    std::uint64_t seed_;
    SampleWindow ground_;
    Sheet* sheet_;
    Swarm swarm_;
};

}  // namespace

void shower(const ParticleParams& params, double density, Seed seed, const SampleWindow& ground,
            Sheet& sheet) {
    Runs land(sheet.runs());
    for (int y = ground.y; y < ground.end_y(); ++y) land.add(sheet.land_in(y));
    const auto into_block = [](int place) { return (place % kBlock + kBlock) % kBlock; };

    // Column by column, so that a swarm stays within ground that the cache holds.
    Blocks blocks(params, density, seed, ground, sheet);
    for (int x = ground.x - into_block(sheet.named_column(ground.x)); x < ground.end_x();) {
        // The last block before a cylinder's seam may be narrow.
        const int columns =
            sheet.frame.wraps ? std::min(kBlock, sheet.frame.width - sheet.named_column(x)) : kBlock;
        static_assert(kBlock <= Sheet::kShoreMargin, "or a block's first column would not show its land");
        if (land.has((std::max(x, ground.x) - sheet.area.x) / kRun)) {
            for (int y = ground.y - into_block(ground.y); y < ground.end_y(); y += kBlock)
                blocks.add(x, y, columns);
        }
        x += columns;
    }
    blocks.finish();
}

}  // namespace thalweg
