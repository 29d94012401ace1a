#include "store/skim_waters.hpp"

#include <cmath>
#include <fstream>

#include "store/geojson.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr double kMostHeightM = 1e6;
constexpr double kMostWidthM = 1e5;

/// One feature's line. After the first surprise it is no longer `ok`, and what it gives means nothing.
class Line {
public:
    Line(std::string_view text, const Frame& frame, const Georeference& place)
        : rest_(text),
          frame_(&frame),
          east_cm_(std::llround(place.easting_m * 100)),
          north_cm_(std::llround(place.northing_m * 100)) {}

    bool ok() const { return ok_; }
    void require(bool holds) { ok_ = ok_ && holds; }
    bool take(char letter) {
        if (!ok_ || !rest_.starts_with(letter)) return false;
        rest_.remove_prefix(1);
        return true;
    }
    void expect(std::string_view text) {
        require(rest_.starts_with(text));
        if (ok_) rest_.remove_prefix(text.size());
    }
    void skip_past(std::string_view text) {
        rest_.remove_prefix(std::min(rest_.find(text), rest_.size()));
        expect(text);
    }
    /// Calls `item()` for each of a list that is not empty.
    template <class Item>
    void list(const Item& item) {
        require(take('['));
        for (bool more = ok_; more; more = take(',')) item();
        require(take(']'));
    }
    void finish() { require(rest_ == "}}" || rest_ == "}},"); }

    double length_m(double lo, double hi) {
        const double value = static_cast<double>(centimetres()) / 100;
        require(value >= lo && value <= hi);
        return value;
    }
    /// Without its closing bracket.
    Vec2 position() {
        require(take('['));
        const double x = static_cast<double>(centimetres() - east_cm_) / 100;
        require(take(','));
        const double y = static_cast<double>(north_cm_ - centimetres()) / 100;
        const double slack_m = frame_->cell_m + 4 * frame_->period_m();
        require(x >= -slack_m && x <= frame_->extent_x_m() + slack_m && y >= -frame_->cell_m &&
                y <= frame_->extent_y_m() + frame_->cell_m);
        return {x, y};
    }

private:
    std::size_t add_digits(std::int64_t& value) {
        constexpr std::size_t kMostDigits = 12;
        std::size_t count = 0;
        for (; count < std::min(rest_.size(), kMostDigits) && rest_[count] >= '0' && rest_[count] <= '9';
             ++count)
            value = 10 * value + (rest_[count] - '0');
        rest_.remove_prefix(count);
        return count;
    }
    std::int64_t centimetres() {
        const bool negative = take('-');
        std::int64_t value = 0;
        require(add_digits(value) > 0 && take('.') && add_digits(value) == 2);
        return negative ? -value : value;
    }

    std::string_view rest_;
    const Frame* frame_;
    std::int64_t east_cm_, north_cm_;
    bool ok_ = true;
};

void skim(Line& line, Reach& reach) {
    std::vector<RiverPoint>& points = reach.points;
    line.skip_past(R"(,"widths_m":)");
    line.list([&] { points.push_back({.width_m = line.length_m(0.01, kMostWidthM)}); });
    points.shrink_to_fit();
    const auto for_points = [&](const auto& read) {
        std::size_t count = 0;
        line.list([&] {
            line.require(count < points.size());
            if (line.ok()) read(points[count++]);
        });
        line.require(count == points.size() && count >= 2);
    };
    line.expect(R"(,"depths_m":)");
    for_points([&](RiverPoint& point) { point.depth_m = line.length_m(0, kMostHeightM); });
    line.expect(R"(},"geometry":{"type":"LineString","coordinates":)");
    for_points([&](RiverPoint& point) {
        point.at_m = line.position();
        line.require(line.take(','));
        point.bed_m = line.length_m(-kMostHeightM, kMostHeightM);
        line.require(line.take(']'));
    });
}

void skim(Line& line, Lake& lake) {
    line.expect(R"(,"level_m":)");
    lake.level_m = line.length_m(-kMostHeightM, kMostHeightM);
    line.require(line.take(','));
    line.skip_past(R"(},"geometry":{"type":"Polygon","coordinates":)");
    line.list([&] {
        Ring& ring = lake.shore.rings.emplace_back();
        line.list([&] {
            ring.push_back(line.position());
            line.require(line.take(']'));
        });
        line.require(ring.size() >= 4 && ring.front() == ring.back());
        if (line.ok()) ring.pop_back();
    });
}

template <class Feature>
bool skim_file(const fs::path& path, const Frame& frame, const Georeference& place,
               std::vector<Feature>& features) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return false;
    std::ifstream file(path, std::ios::binary);
    std::string text;
    if (!std::getline(file, text) || !text.ends_with(R"("features":[)")) return false;
    while (std::getline(file, text) && text != "]}") {
        const auto id = static_cast<int>(features.size());
        Line line(text, frame, place);
        line.expect(R"({"type":"Feature","properties":{"id":)" + std::to_string(id));
        skim(line, features.emplace_back(Feature{.id = id}));
        line.finish();
        if (!line.ok()) return false;
    }
    return file && !std::getline(file, text);
}

}  // namespace

Waters skim_waters(const fs::path& rivers_path, const fs::path& lakes_path, const Frame& frame,
                   const Georeference& place) {
    Waters waters;
    if (skim_file(rivers_path, frame, place, waters.reaches) &&
        skim_file(lakes_path, frame, place, waters.lakes))
        return waters;
    waters = {};
    return read_waters(rivers_path, lakes_path, frame, place);
}

}  // namespace thalweg
