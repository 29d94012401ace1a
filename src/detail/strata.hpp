#pragma once

#include <vector>

#include "core/noise.hpp"
#include "detail/detail_params.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

struct SampleRun;

/// How beds lie. Each part is a noise, seeded by its name, that is scaled by its deviation and added to a
/// height. The tilt is a very long wave, because a plane would not close round a cylinder.
struct BedLie {
    static constexpr double kTiltWaveM = 11000;
    static constexpr double kFoldWaveM = 1100;

    explicit BedLie(double dip_deg);
    float tilt_m, folds_m;
};

/// Tilted, folded beds. Where rock is bare, a hard bed stands out as a ledge and a soft one lies back.
class Strata {
public:
    Strata(const StrataParams& params, const Frame& frame, Seed seed);

    /// Changes `height_m`, `hardness` and `bare`. It reads no neighbour.
    void apply(const SampleWindow& part, Sheet& sheet) const;

private:
    /// One level of the column of rock.
    struct Level {
        /// How far the ground here moves up, for its thin bed's ledge and for its thick bed's cliff.
        float ledge_m, cliff_m;
        /// From -1, soft, to 1.
        float hardness;
        /// Moves the noise that breaks a ledge, so that each breaks in places of its own.
        float shift_m;
    };

    struct Beds;

    static std::vector<Level> build_column(const StrataParams& params, double cell_m, Seed seed);
    /// Also shifts `run` to where the noise that breaks each ledge is read.
    void find_beds(const Sheet& sheet, SampleRun& run, Beds& beds) const;

    /// As stated; and at a contrast of 1, of which a painted class takes its share.
    std::vector<Level> column_, full_column_;
    float levels_per_m_;
    float contrast_;
    /// 0 for scattered ledges, up to 1 for unbroken cliffs and benches.
    float stepping_;
    BedLie lie_;
    Noise tilt_, folds_, breaks_;
};

}  // namespace thalweg
