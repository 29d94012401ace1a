#include "voxel/seam.hpp"

#include <algorithm>
#include <bit>

namespace thalweg::voxel {
namespace {

/// Of a page's marks.
constexpr std::uint64_t kWestColumn = 0x0101010101010101U;
constexpr std::uint64_t kEastColumn = kWestColumn << 7U;

bool overlap(const SampleWindow& a, const SampleWindow& b) {
    return a.x < b.end_x() && b.x < a.end_x() && a.y < b.end_y() && b.y < a.end_y();
}

}  // namespace

Seam::Seam(const VoxelSettings& settings)
    : half_voxel_grains_(static_cast<std::int32_t>(settings.voxel_m / 2 / kGrainM)),
      order_(settings.cursor_order),
      mark_neighbours_(settings.mark_neighbours) {}

SampleWindow Seam::pages_of(const SampleWindow& squares) {
    const int x = floor_div(squares.x, kPageSide);
    const int y = floor_div(squares.y, kPageSide);
    return {x, y, floor_div(squares.end_x() - 1, kPageSide) + 1 - x,
            floor_div(squares.end_y() - 1, kPageSide) + 1 - y};
}

Seam::Page* Seam::find(int x, int y) {
    const auto found = pages_.find(key_of(x, y));
    return found == pages_.end() ? nullptr : &found->second;
}

/// No patch reads a square whose page is absent.
void Seam::gather(const SampleWindow& window) {
    gathered_.assign(window.size(), 0);
    for_each_in(pages_of(window), [&](int x, int y) {
        const Page* page = find(x, y);
        if (page == nullptr) return;
        const SampleWindow own = squares_of(x, y);
        const int west = std::max(own.x, window.x);
        const int count = std::min(own.end_x(), window.end_x()) - west;
        for (int j = std::max(own.y, window.y); j < std::min(own.end_y(), window.end_y()); ++j) {
            std::copy_n(&page->written[(j - own.y) * kPageSide + west - own.x], count,
                        &gathered_[(j - window.y) * window.width + west - window.x]);
        }
    });
}

void Seam::add(Patch& patch, const Difference& land) {
    const SampleWindow window = patch.squares_under(land.squares, 1);
    for_each_in(pages_of(window), [&](int x, int y) {
        const auto [found, fresh] = pages_.try_emplace(key_of(x, y));
        Page& page = found->second;
        if (fresh) {
            land.read(squares_of(x, y), page.written.data());
            page.heard = news_;
        }
        page.patches.push_back(&patch);
    });
    gather(window);
    patch.write(land.squares, window.grown(-1), window, gathered_.data());
}

void Seam::remove(const Patch& patch, const Squares& squares) {
    for_each_in(pages_of(patch.squares_under(squares, 1)), [&](int x, int y) {
        std::vector<Patch*>& patches = find(x, y)->patches;
        std::erase(patches, &patch);
        if (patches.empty()) pages_.erase(key_of(x, y));
    });
}

void Seam::hear(bool exactly) {
    ++news_;
    lap_due_ = true;
    exact_lap_due_ |= exactly;
}

void Seam::look_over(const SampleWindow& squares) {
    lap_due_ |= pages_of(squares) != window_;
    window_ = pages_of(squares);
}

std::pair<int, int> Seam::under_cursor() const {
    // A prime above any window's size steps through all of it.
    constexpr std::uint64_t kPrime = 2654435761U;
    const auto n = static_cast<int>(
        order_ < 8 ? cursor_ : (std::uint64_t{cursor_} + order_) % lap_.size() * kPrime % lap_.size());
    const bool by_columns = (order_ & 4U) != 0;
    const int i = by_columns ? n / lap_.height : n % lap_.width;
    const int j = by_columns ? n % lap_.height : n / lap_.width;
    return {(order_ & 1U) != 0 ? lap_.end_x() - 1 - i : lap_.x + i,
            (order_ & 2U) != 0 ? lap_.end_y() - 1 - j : lap_.y + j};
}

void Seam::mark(int x, int y, std::uint64_t squares) {
    Page* page = squares == 0 ? nullptr : find(x, y);
    if (page == nullptr) return;
    if (page->marks == 0) owed_.emplace_back(x, y);
    page->marks |= squares;
}

void Seam::compare(int x, int y, Page& page, const Difference& land) {
    decltype(page.written) now;
    land.read(squares_of(x, y), now.data());
    std::uint64_t moved = 0;
    for (std::size_t k = 0; k < now.size(); ++k) {
        if (std::abs(now[k] - page.written[k]) < threshold_) continue;
        page.written[k] = now[k];
        moved |= std::uint64_t{1} << k;
    }
    if (!mark_neighbours_) return mark(x, y, moved);
    // Spread sideways into the pages west, here and east, and from each of those up and down.
    const std::array across{(moved & kWestColumn) << 7U,
                            moved | (moved & ~kWestColumn) >> 1U | (moved & ~kEastColumn) << 1U,
                            (moved & kEastColumn) >> 7U};
    for (int k = 0; k < 3; ++k) {
        mark(x + k - 1, y - 1, across[k] << 56U);
        mark(x + k - 1, y, across[k] | across[k] << 8U | across[k] >> 8U);
        mark(x + k - 1, y + 1, across[k] >> 56U);
    }
}

int Seam::rewrite(int x, int y, const Squares& squares, const std::function<void(const Patch&)>& rewrote) {
    Page* page = find(x, y);
    if (page == nullptr) return 0;
    const SampleWindow own = squares_of(x, y);
    // The marks as rectangles: runs along a row, each as far down as it goes on.
    std::vector<SampleWindow> runs;
    for (std::uint64_t left = page->marks; left != 0;) {
        const int first = std::countr_zero(left);
        SampleWindow run{own.x + first % kPageSide, own.y + first / kPageSide,
                         std::min(std::countr_one(left >> first), kPageSide - first % kPageSide), 0};
        for (std::uint64_t row = ((std::uint64_t{1} << run.width) - 1) << first;
             row != 0 && (left & row) == row; row <<= 8U) {
            left &= ~row;
            ++run.height;
        }
        runs.push_back(run);
    }
    gather(own.grown(1));
    int columns = 0;
    for (Patch* patch : page->patches) {
        const SampleWindow under = patch->squares_under(squares, 0);
        bool touched = false;
        for (const SampleWindow& run : runs) {
            if (!overlap(run, under)) continue;
            columns += patch->write(squares, run, own.grown(1), gathered_.data());
            touched = true;
        }
        if (touched) rewrote(*patch);
    }
    page->marks = 0;
    return columns;
}

// A lap ends before its marks are paid, so that a square is written once for all its neighbours; and they are
// all paid before the next lap, so that no weather can starve them.
int Seam::step(const Difference& land, const std::function<void(const Patch&)>& rewrote) {
    constexpr int kPagesInStep = 16;
    if (cursor_ < lap_.size()) {
        for (int k = 0; k < kPagesInStep && cursor_ < lap_.size(); ++k, ++cursor_) {
            const auto [x, y] = under_cursor();
            Page* page = find(x, y);
            if (page != nullptr && (std::exchange(page->heard, news_) != news_ || threshold_ == 1))
                compare(x, y, *page, land);
        }
    } else if (!owed_.empty()) {
        const int columns = rewrite(owed_.front().first, owed_.front().second, land.squares, rewrote);
        owed_.pop_front();
        return columns;
    } else if (std::exchange(lap_due_, false)) {
        lap_ = window_;
        cursor_ = 0;
        threshold_ = std::exchange(exact_lap_due_, false) ? 1 : half_voxel_grains_;
    }
    return 0;
}

}  // namespace thalweg::voxel
