// The land as the weather and the players change it. It knows no camera and no frame. See docs/live.md.
#pragma once

#include "core/keeper.hpp"
#include "core/simd.hpp"
#include "voxel/ground.hpp"

namespace thalweg::voxel {

struct LandSettings {
    static constexpr double kMostStrength = 100;

    /// At 1, heavy rain cuts a steep gully by about a millimetre a beat.
    double strength = 1;
    /// Erodes all land of a world that does not wrap. Otherwise only what `cover` names.
    bool cover_all = true;
    /// It changes no result.
    Simd simd = best_simd_level();
};

/// What one beat brings, everywhere alike.
struct Forces {
    static constexpr double kMostRainMmH = 500;
    static constexpr double kMostWavesM = 30;

    /// 10 is heavy rain.
    double rain_mm_h = 0;
    /// Their height in the open sea.
    double waves_m = 0;
};

/// In cubic metres.
struct Ledger {
    std::int64_t squares = 0;
    double lowered_m3 = 0;
    double raised_m3 = 0;
    double in_water_m3 = 0;
    /// Carried over the world's edge, or out to the deep sea.
    double gone_m3 = 0;
    /// What natural edits brought, less what they took.
    double placed_m3 = 0;
    /// What the others fail to account for. It is summed in whole grains, so it is exactly 0.
    double error_m3 = 0;
};

/// Any thread may call any method. `ground` and `edit` never wait for a beat; the others do. A mistake throws
/// InputError and changes nothing.
class LiveLand {
public:
    /// The footing must outlast it.
    explicit LiveLand(const Footing& footing, const LandSettings& settings = {});
    LiveLand(const LiveLand&) = delete;
    LiveLand& operator=(const LiveLand&) = delete;
    ~LiveLand();

    /// Erodes the landmass at a place from the next beat on. False if the place is in the sea.
    bool cover(Vec2 place);
    void set_strength(double strength);
    void beat(const Forces& forces);
    /// It shows at once, and the water meets it in the next beat to start. Returns its number, from 0.
    std::uint64_t edit(const Edit& edit);

    /// After the last whole beat, with every edit so far.
    Ground ground() const;
    Ledger ledger() const;
    /// Of all that is saved.
    std::uint64_t hash() const;

    /// For `seal_save`.
    std::vector<std::uint8_t> save() const;
    /// Throws SaveError.
    void restore(std::span<const std::uint8_t> saved);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg::voxel
