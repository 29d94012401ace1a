#include "cli/plan_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/world_summary.hpp"
#include "core/table.hpp"
#include "pipeline/colour_json.hpp"
#include "pipeline/solve_landmasses.hpp"
#include "pipeline/text.hpp"
#include "stats/figures.hpp"

namespace thalweg {
namespace {

constexpr std::size_t kLandmassesListed = 12;

std::string seconds_text(double seconds) {
    if (seconds < 100) return fmt::format("{:.0f} s", std::max(seconds, 1.0));
    return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

/// One line of the class table.
struct ClassLine {
    const LegendClass& entry;
    double share;
    ClassReach reach;

    bool has_ground() const { return entry.land() && share > 0; }
    const char* kind() const { return entry.stroke ? "stroke" : entry.sea ? "sea" : "land"; }

    std::string asks() const {
        if (entry.stroke) return "outline";
        if (entry.sea) return fmt::format("sea, {:g} m deep", entry.depth_m);
        if (const auto& wish = entry.pictured)
            return fmt::format("{:g} m at {:g}°", wish->peak_m, wish->slope_deg);
        return fmt::format("{:g} mm/yr, k x {:g}", entry.uplift_mm_yr, entry.k_mult);
    }

    std::string shortfall() const { return has_ground() ? shortfall_of(entry, reach) : ""; }

    std::string remarks() const {
        if (!has_ground()) return share > 0 || entry.stroke ? "" : "not in the painting";
        std::vector<std::string> parts;
        if (entry.massif) {
            parts.push_back(fmt::format("{:.0f} % raised, on a floor of {:.1f}°", 100 * reach.raised_share,
                                        reach.floor_slope_deg));
        }
        if (entry.faults)
            parts.push_back(fmt::format("{} fault{}", reach.faults, reach.faults == 1 ? "" : "s"));
        if (entry.crater) parts.push_back(fmt::format("craters add a rim of {:g} m", entry.crater->rim_m));
        if (!shortfall().empty()) parts.push_back(shortfall());
        return fmt::format("{}", fmt::join(parts, "; "));
    }

    TableRow row() const {
        TableRow cells{abridge(entry.name),
                       entry.colour ? colour_text(*entry.colour) : "",
                       percent_text(share),
                       asks(),
                       "",
                       "",
                       "",
                       remarks()};
        if (has_ground()) {
            cells[4] = fmt::format("{:.0f} m", reach.peak_m);
            cells[5] = fmt::format("{:.1f}°", reach.slope_deg);
            cells[6] = reads_as(reach.slope_deg);
        }
        return cells;
    }

    Json asked_json() const {
        if (entry.stroke) return Json::object();
        if (entry.sea) return Json::object({{"depth_m", entry.depth_m}});
        if (const auto& wish = entry.pictured) {
            return Json::object({{"peak_m", wish->peak_m}, {"slope_deg", wish->slope_deg}});
        }
        return Json::object({{"uplift_mm_yr", entry.uplift_mm_yr}, {"k_mult", entry.k_mult}});
    }

    Json json() const {
        Json object = Json::object({{"name", entry.name},
                                    {"color", entry.colour ? Json(colour_text(*entry.colour)) : Json()},
                                    {"kind", kind()},
                                    {"share", share},
                                    {"asked", asked_json()}});
        if (has_ground()) {
            object.set("peak_m", reach.peak_m);
            object.set("slope_deg", reach.slope_deg);
            object.set("reads_as", reads_as(reach.slope_deg));
            object.set("raised_share", reach.raised_share);
            object.set("floor_slope_deg", reach.floor_slope_deg);
            object.set("faults", reach.faults);
            object.set("as_asked", shortfall().empty());
        }
        object.set("remark", remarks());
        return object;
    }
};

std::vector<ClassLine> class_lines(const Manifest& manifest, const Plan& plan) {
    std::vector<ClassLine> lines;
    lines.reserve(plan.shares.size());
    for (std::size_t i = 0; i < plan.shares.size(); ++i) {
        lines.push_back({manifest.legend.classes[i], plan.shares[i], plan.reach[i]});
    }
    return lines;
}

std::ptrdiff_t pieces_of(const Plan& plan, std::size_t mark) {
    return std::ranges::count(plan.features, static_cast<int>(mark), &Feature::mark);
}

double area_km2(const Landmass& landmass) {
    return static_cast<double>(landmass.cells) * landmass.frame.cell_m * landmass.frame.cell_m / 1e6;
}

std::string classes_text(const Manifest& manifest, const Plan& plan) {
    std::vector<TableRow> rows{{"Class", "Colour", "Share", "Asks", "Peak", "Slope", "Reads as"}};
    for (const ClassLine& line : class_lines(manifest, plan)) rows.push_back(line.row());
    return "\nClasses, with the peak and the slope that each will reach\n" + table_text(rows, "<<><>><<");
}

std::string marks_text(const Manifest& manifest, const Plan& plan) {
    std::vector<TableRow> rows{{"Mark", "Colour", "Kind", "Pieces"}};
    for (const Mark& mark : manifest.marks.marks) {
        rows.push_back({abridge(mark.name), colour_text(mark.colour), mark.kind,
                        std::to_string(pieces_of(plan, rows.size() - 1)),
                        mark.coast_jitter ? fmt::format("coast jitter x {:g}", *mark.coast_jitter) : ""});
    }
    return rows.size() == 1 ? "" : "\nMarks\n" + table_text(rows, "<<<><");
}

std::string landmasses_text(const Plan& plan) {
    const std::vector<Landmass>& landmasses = plan.planet.landmasses;
    if (landmasses.empty()) return "\nNo landmasses\n";
    std::vector<TableRow> rows{{"Number", "Area", "Cells", "Centre, east and south"}};
    const std::size_t listed = std::min(landmasses.size(), kLandmassesListed);
    for (std::size_t i = 0; i < listed; ++i) {
        const Landmass& each = landmasses[i];
        const char* edge = plan.layout.geology.wraps ? "touches a pole" : "touches the edge";
        rows.push_back(
            {std::to_string(i), fmt::format("{:.2f} km²", area_km2(each)), std::to_string(each.cells),
             fmt::format("{:.1f} km, {:.1f} km", each.centre_m.x / 1000, each.centre_m.y / 1000),
             fmt::format("{}{}{}", each.rings_planet ? "rings the planet" : "",
                         each.rings_planet && each.touches_edge ? ", " : "", each.touches_edge ? edge : "")});
    }
    std::string text = fmt::format("\n{} landmass{}, largest first\n", landmasses.size(),
                                   landmasses.size() == 1 ? "" : "es");
    text += table_text(rows, ">>><<");
    if (listed < landmasses.size()) {
        text +=
            fmt::format("  and smaller ones up to number {}, which --json lists\n", landmasses.size() - 1);
    }
    return text;
}

std::string expenses_text(const Plan& plan, int threads) {
    const auto row = [](const char* name, const Expense& expense) {
        return TableRow{name, seconds_text(expense.seconds), bytes_text(expense.memory_bytes),
                        bytes_text(std::max(expense.disk_bytes, 1e6))};
    };
    std::vector<TableRow> rows{
        {"", "Time", "Memory", "Disk"}, row("bake", plan.bake), row("tiles", plan.tiles)};
    if (plan.checkpoint_bytes >= 1e6) {
        rows[1].push_back(
            fmt::format("and {} of checkpoints while it runs", bytes_text(plan.checkpoint_bytes)));
    }
    return fmt::format("\nExpected on {} thread{}\n", threads, threads == 1 ? "" : "s") +
           table_text(rows, "<>>><");
}

Json expense_json(const Expense& expense) {
    return Json::object({{"seconds", std::ceil(expense.seconds * 10) / 10},
                         {"memory_mb", std::ceil(expense.memory_bytes / 1e6)},
                         {"disk_mb", std::ceil(expense.disk_bytes / 1e6)}});
}

Json landmass_json(const Plan& plan, int number, int threads) {
    const std::vector<Landmass>& landmasses = plan.planet.landmasses;
    const Landmass& landmass = landmasses[number];
    const double bytes = solving_bytes(plan.layout.geology, landmasses, {number}, threads, false);
    return Json::object({{"id", number},
                         {"cells", landmass.cells},
                         {"area_km2", area_km2(landmass)},
                         {"centre_m", Json::array({landmass.centre_m.x, landmass.centre_m.y})},
                         {"rings_planet", landmass.rings_planet},
                         {"touches_edge", landmass.touches_edge},
                         {"memory_mb", std::ceil(bytes / 1e6)}});
}

Json painting_json(const ClassifyReport& report) {
    Json colours = Json::array();
    for (const Stray& stray : report.unmatched.colours) {
        colours.items.push_back(Json::object({{"color", colour_text(stray.colour)},
                                              {"pixels", stray.pixels},
                                              {"x", stray.x},
                                              {"y", stray.y}}));
    }
    return Json::object({{"width", report.width},
                         {"height", report.height},
                         {"unmatched_pixels", report.unmatched.pixels},
                         {"unmatched_colors", colours},
                         {"despeckled_pixels", report.despeckled},
                         {"transparent_pixels", report.transparent},
                         {"stroke_pixels", report.dissolved + report.polar},
                         {"seam_rows", report.seam_rows},
                         {"seam_shore_rows", report.seam_shore_rows}});
}

Json overlay_figures(const Manifest& manifest, const Plan& plan) {
    Json marks = Json::array();
    for (const Mark& mark : manifest.marks.marks) {
        marks.items.push_back(Json::object({{"name", mark.name},
                                            {"color", colour_text(mark.colour)},
                                            {"kind", mark.kind},
                                            {"pieces", pieces_of(plan, marks.items.size())}}));
    }
    return Json::object({{"marks", marks}, {"dropped_pixels", plan.planet.overlay.dropped}});
}

}  // namespace

std::string plan_text(const Manifest& manifest, const Plan& plan, int threads) {
    const Frame& fine = plan.layout.final_grid;
    std::string text = fmt::format("Ground   {}\n", ground_text(plan.layout.geology));
    text += fmt::format("Tiles    {} x {} samples {:.4g} m apart\n", fine.width, fine.height, fine.cell_m);
    text += fmt::format("Land     {}\n", percent_text(plan.land_share));
    if (manifest.painted()) {
        text += fmt::format("Preview  {}\n", plan.preview_key);
        text += classes_text(manifest, plan) + marks_text(manifest, plan) + landmasses_text(plan);
    }
    return text + expenses_text(plan, threads);
}

Json plan_json(const Manifest& manifest, const Plan& plan, int threads) {
    Json classes = Json::array();
    for (const ClassLine& line : class_lines(manifest, plan)) classes.items.push_back(line.json());
    Json landmasses = Json::array();
    for (const int number : all_numbers(plan.planet.landmasses)) {
        landmasses.items.push_back(landmass_json(plan, number, threads));
    }
    Json bake = expense_json(plan.bake);
    bake.set("checkpoints_mb", std::ceil(plan.checkpoint_bytes / 1e6));
    return Json::object(
        {{"seed", manifest.seed},
         {"wraps", plan.layout.geology.wraps},
         {"geology", frame_json(plan.layout.geology)},
         {"final", frame_json(plan.layout.final_grid)},
         {"land_share", plan.land_share},
         {"classes", classes},
         {"landmasses", landmasses},
         {"painting", manifest.painted() ? painting_json(plan.planet.report) : Json()},
         {"overlay", plan.planet.overlay.marks.empty() ? Json() : overlay_figures(manifest, plan)},
         {"preview", plan.preview_key},
         {"expected",
          Json::object({{"threads", threads}, {"bake", bake}, {"tiles", expense_json(plan.tiles)}})}});
}

}  // namespace thalweg
