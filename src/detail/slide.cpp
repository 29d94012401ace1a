#include "detail/slide.hpp"

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detail/slide.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Calls `visit(bit, first)` for each run of one word of `Runs`, with the place of its first sample in the
/// row.
template <class Visit>
HWY_INLINE void for_runs(std::size_t word, std::uint64_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        visit(bit, (static_cast<Index>(word) * Runs::kInWord + bit) * kRun);
    }
}

/// `shed` of shedding.hpp, for a vector of samples. Returns a bit for each one that sheds.
template <class D>
HWY_INLINE std::uint32_t shed_lanes(D d, const float* h, Index north, Index south, const float* stands,
                                    float* shed_x, float* shed_y) {
    const auto zero = hn::Zero(d);
    const auto own = hn::Load(d, h);
    const auto to_west = own - hn::LoadU(d, h - 1);
    const auto to_east = own - hn::LoadU(d, h + 1);
    const auto to_north = own - hn::Load(d, h + north);
    const auto to_south = own - hn::Load(d, h + south);
    const auto x = hn::Max(hn::Max(to_west, to_east), zero);
    const auto y = hn::Max(hn::Max(to_north, to_south), zero);
    const auto drop = hn::Sqrt(x * x + y * y);
    const auto share = hn::Set(d, 0.5F) * hn::Max(x, y) * hn::Max(drop - hn::Load(d, stands), zero) /
                       (drop * (x + y) + hn::Set(d, 1e-20F));
    const auto out_x = share * x;
    const auto out_y = share * y;
    // Less than this never shows, and would keep the ground awake for ever.
    const auto moves = out_x + out_y > hn::Set(d, 0.002F);
    hn::Store(hn::IfThenElseZero(moves, hn::IfThenElse(to_east > to_west, out_x, hn::Neg(out_x))), d, shed_x);
    hn::Store(hn::IfThenElseZero(moves, hn::IfThenElse(to_south > to_north, out_y, hn::Neg(out_y))), d,
              shed_y);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(d, moves, bits.data());
    return bits[0] | std::uint32_t{bits[1]} << 8U;
}

/// `north` and `south` lead from the heights `h` to the rows on either side.
void weigh_row(const Runs& chosen, const float* h, Index north, Index south, const float* stands,
               Slide::Row& row, Runs& stirred) {
    const hn::CappedTag<float, kRun> d;
    constexpr std::uint32_t kWestEnd = (1U << Slide::kReach) - 1;
    constexpr std::uint32_t kEastEnd = kWestEnd << (kRun - Slide::kReach);
    float* shed_x = &row.x[kRun];
    float* shed_y = &row.y[kRun];
    std::uint64_t carried = 0;
    for (std::size_t word = 0; word < chosen.words().size(); ++word) {
        const std::uint64_t weighed = chosen.words()[word];
        for_runs(word, row.shedding.words()[word] & ~weighed, [&](int /*bit*/, Index first) HWY_ATTR {
            std::fill_n(shed_x + first, kRun, 0.0F);
            std::fill_n(shed_y + first, kRun, 0.0F);
        });
        std::uint64_t any = 0, at_west = 0, at_east = 0;
        for_runs(word, weighed, [&](int bit, Index first) HWY_ATTR {
            std::uint32_t samples = 0;
            for (std::size_t lane = 0; lane < kRun; lane += hn::Lanes(d)) {
                const Index i = first + static_cast<Index>(lane);
                samples |= shed_lanes(d, h + i, north, south, stands + i, shed_x + i, shed_y + i) << lane;
            }
            any |= std::uint64_t{samples != 0} << bit;
            at_west |= std::uint64_t{(samples & kWestEnd) != 0} << bit;
            at_east |= std::uint64_t{(samples & kEastEnd) != 0} << bit;
        });
        row.shedding.words()[word] = any;
        stirred.words()[word] = any | at_west >> 1U | at_east << 1U | carried;
        if (word > 0) stirred.words()[word - 1] |= at_west << (Runs::kInWord - 1);
        carried = at_east >> (Runs::kInWord - 1);
    }
}

/// `gain` of shedding.hpp, added to the heights `h`.
void move_row(const Runs& chosen, const Slide::Row& north, const Slide::Row& own, const Slide::Row& south,
              float* h) {
    const hn::CappedTag<float, kRun> d;
    const float* x = &own.x[kRun];
    const float* y = &own.y[kRun];
    const float* from_north = &north.y[kRun];
    const float* from_south = &south.y[kRun];
    const auto between = [d](const float* before, const float* after) HWY_ATTR {
        return hn::Max(hn::LoadU(d, before), hn::Zero(d)) - hn::Min(hn::LoadU(d, after), hn::Zero(d));
    };
    for (std::size_t word = 0; word < chosen.words().size(); ++word) {
        for_runs(word, chosen.words()[word], [&](int /*bit*/, Index first) HWY_ATTR {
            for (Index i = first; i < first + kRun; i += static_cast<Index>(hn::Lanes(d))) {
                const auto gain = between(x + i - 1, x + i + 1) + between(from_north + i, from_south + i) -
                                  (hn::Abs(hn::Load(d, x + i)) + hn::Abs(hn::Load(d, y + i)));
                hn::Store(hn::Load(d, h + i) + gain, d, h + i);
            }
        });
    }
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

Slide::Slide(const SampleWindow& ground, int margin, Sheet& sheet)
    : ground_(ground), margin_(margin), sheet_(&sheet), within_(sheet.runs()), chosen_(sheet.runs()) {
    for (int x = ground.x; x < ground.end_x(); x += kRun) within_.add((x - sheet.area.x) / kRun);
    // With a run to spare at either end.
    const std::size_t length = static_cast<std::size_t>(sheet.runs() + 2) * kRun;
    for (Row& row : rows_) row = {Buffer<float>(length), Buffer<float>(length), Runs(sheet.runs())};
    stirred_.fill(Runs(sheet.runs()));
}

void Slide::step(int y, const Slide* last) {
    if (y < margin_ - 1 || y > ground_.height - margin_) return;
    choose(y, last);
    weigh(y);
    if (y > margin_) move(y - 1);
}

void Slide::choose(int y, const Slide* last) {
    const auto land = sheet_->land_in(ground_.y + y).words();
    const auto chosen = chosen_.words();
    std::ranges::fill(chosen, last == nullptr ? ~std::uint64_t{0} : 0);
    for (int near = y - kReach; last != nullptr && near <= y + kReach; ++near)
        chosen_.add(last->stirred_[near % kFlagRows]);
    for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] &= land[i] & within_.words()[i];
}

void Slide::weigh(int y) {
    const int at = ground_.y + y;
    const Index start = sheet_->index(sheet_->area.x, at);
    THALWEG_DISPATCH(sheet_->simd, weigh_row)
    (chosen_, &sheet_->height_m[start], sheet_->down(at, -1), sheet_->down(at, 1), &sheet_->spare_a[start],
     rows_[y % kRows], stirred_[y % kFlagRows]);
}

void Slide::move(int y) {
    const Row& north = rows_[(y - 1) % kRows];
    const Row& south = rows_[(y + 1) % kRows];
    const auto chosen = chosen_.words();
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        chosen[i] = within_.words()[i] & (stirred_[y % kFlagRows].words()[i] | north.shedding.words()[i] |
                                          south.shedding.words()[i]);
    }
    THALWEG_DISPATCH(sheet_->simd, move_row)
    (chosen_, north, rows_[y % kRows], south,
     &sheet_->height_m[sheet_->index(sheet_->area.x, ground_.y + y)]);
}

}  // namespace thalweg
#endif
