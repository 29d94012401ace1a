#include "detail/sheet.hpp"

#include <array>

namespace thalweg {

void Sheet::hold(int most_rows) {
    rows = std::min(most_rows, area.height);
    const std::array planes{&height_m, &base_m, &base_slope, &dry,     &channel_m, &hardness,     &bare,
                            &visits,   &wear_m, &deposit_m,  &spare_a, &spare_b,   &more_droplets};
    // Planes begin three cache lines apart within a page, or a sweep over many would crowd one cache set.
    constexpr std::size_t kPage = 1024;
    const auto length = static_cast<std::size_t>(size() + kRun);
    const std::size_t pitch = (length / kPage + 1) * kPage + 48;
    if (tally.size() < pitch) {
        // With room to spare, since windows vary, and a page costs nothing until it is touched.
        tally = Buffer<std::uint64_t>(2 * pitch);
        memory = Buffer<float>(planes.size() * tally.size());
    }
    for (std::size_t i = 0; i < planes.size(); ++i) *planes[i] = {&memory[i * pitch], length};
    hillside = wear_m;
    more_contrast = deposit_m;
    more_soil_m = visits;
    more_rock_m = spare_b;

    x_m.clear();
    for (int x = area.x; x < area.end_x() + kRun; ++x)
        x_m.push_back(static_cast<float>(frame.x_m(named_column(x))));
}

void Sheet::set(const SampleWindow& part, Plane plane, float value) const {
    sweep(part, [to = plane.data(), value](Index i) { to[i] = value; });
}

void Sheet::copy_land(const SampleWindow& part, Plane from, Plane to) const {
    sweep_land(part, [in = from.data(), out = to.data()](Index i) { out[i] = in[i]; });
}

}  // namespace thalweg
