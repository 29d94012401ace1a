#pragma once

#include <vector>

#include "core/noise.hpp"
#include "detail/detail_params.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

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

    static std::vector<Level> build_column(const StrataParams& params, double cell_m, Seed seed);

    /// As stated; and at a contrast of 1, of which a painted class takes its share.
    std::vector<Level> column_, full_column_;
    float levels_per_m_;
    float contrast_;
    /// 0 for scattered ledges, up to 1 for unbroken cliffs and benches.
    float stepping_;
    float tilt_m_, fold_m_;
    Noise tilt_, folds_, breaks_;
};

}  // namespace thalweg
