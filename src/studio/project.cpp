#include "studio/project.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <fstream>

#include "core/parallel.hpp"
#include "paint/classify.hpp"
#include "paint/overlay.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_legend.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/load_painting.hpp"
#include "pipeline/load_palette.hpp"
#include "store/file_batch.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNoMarks =
    "// What each colour of the overlay means. Marks come out in overlay.json, and as a raster beside each "
    "tile.\n"
    "{\n  \"marks\": [\n  ]\n}\n";

/// The page sets no path, and so can lead the server to no file.
std::string sources_of(const Json& manifest) {
    Json sources = Json::object();
    PlanetParams unused;
    const auto note = [&](const char* group, const std::string& key) {
        const Json* block = manifest.find(group);
        if (const Json* value = block ? block->find(key) : nullptr) sources.set(key, *value);
    };
    for (const PlanetFile& file : planet_files(unused)) note("planet", file.key);
    note("source", "path");
    note("source", "kind");
    return to_line(sources);
}

/// A message without its "FILE:LINE: ", since it is shown beside its field.
std::string without_place(std::string_view message, const std::string& file) {
    const std::size_t end = message.find(": ", file.size());
    const bool placed = message.starts_with(file + ':') && end != std::string_view::npos;
    return std::string(placed ? message.substr(end + 2) : message);
}

bool is_png(const fs::path& path) {
    std::string start(4, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == "\x89PNG";
}

/// Whether every pixel has the colour of its byte. With `blank`, byte 0 is transparent.
bool shows_exactly(const Context& ctx, const Grid<Pixel>& pixels, const Grid<std::uint8_t>& bytes,
                   const std::vector<Colour>& colours, bool blank) {
    std::atomic<bool> exact = true;
    parallel_rows(ctx, pixels.height(), [&](int y) {
        const auto same = [&](Pixel pixel, std::uint8_t byte) {
            return blank && byte == 0 ? pixel.alpha == 0 : pixel == Pixel{colours[byte]};
        };
        if (exact && !std::equal(pixels.row(y), pixels.row(y) + pixels.width(), bytes.row(y), same))
            exact = false;
    });
    return exact;
}

Sheet unless_blank(Grid<std::uint8_t> marks) {
    return std::ranges::any_of(marks, std::identity()) ? share(std::move(marks)) : nullptr;
}

/// An edit may add to a legend's list, but not shorten it: the sheets go by its indices.
bool is_setting(const Change& change) {
    const JsonPath& path = change.path;
    if (change.part == kManifest) return !path.empty();
    if (path.size() < 2) return path == JsonPath{"match_distance"};
    return std::holds_alternative<std::string>(path[0]) && std::holds_alternative<std::size_t>(path[1]) &&
           (path.size() > 2 || change.value);
}

void apply(const Change& change, Work& work) {
    std::string& text = work.texts.at(change.part);
    if (change.part == kMarks && text.empty()) text = kNoMarks;
    text = change.value ? with_value(text, change.path, *change.value) : without_value(text, change.path);
    if (change.part != kManifest) return;

    // Of the two widths, the one that was set last holds.
    const JsonPath width{"planet", "width_km"};
    const JsonPath circumference{"planet", "circumference_km"};
    if (change.value && change.path == circumference) text = without_value(text, width);
    if (change.value && change.path == width && change.value->real > 0)
        text = without_value(text, circumference);
    // Even an empty block turns the climate on.
    if (const JsonPath climate{"climate"}; !change.value && change.path.front() == climate.front()) {
        const Json document = parse_lenient_json(text, {});
        if (const Json* block = document.find("climate"); block && block->items.empty())
            text = without_value(text, climate);
    }
}

}  // namespace

bool Work::operator==(const Work& other) const {
    return texts == other.texts && same_pixels(classes, other.classes) && same_pixels(overlay, other.overlay);
}

std::optional<std::string> read_bytes(const fs::path& path) {
    std::error_code unreadable;
    const std::uintmax_t size = fs::file_size(path, unreadable);
    if (unreadable) return std::nullopt;
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return std::nullopt;
    return bytes;
}

bool lies_in(const fs::path& folder, const fs::path& path) {
    std::error_code unreadable;
    const fs::path relative = fs::weakly_canonical(path, unreadable).lexically_relative(folder);
    return !unreadable && !relative.empty() && *relative.begin() != "..";
}

bool is_made(const fs::path& folder) {
    std::error_code unreadable;
    return fs::exists(folder / "meta.json", unreadable);
}

bool has_globe(const fs::path& folder) {
    return !folder.empty() && is_made(folder / "globe") && lies_in(folder, folder / "globe");
}

std::vector<Colour> class_colours(const Legend& legend) {
    Colour spare = rgb(0xe8eef2);
    while (std::ranges::count(legend.classes, spare, &LegendClass::colour) > 0) --spare.r;
    std::vector<Colour> colours;
    colours.reserve(legend.classes.size());
    for (const LegendClass& kind : legend.classes) colours.push_back(kind.colour.value_or(spare));
    return colours;
}

std::vector<Colour> mark_colours(const MarkLegend& legend) {
    std::vector<Colour> colours(1);
    for (const Mark& mark : legend.marks) colours.push_back(mark.colour);
    return colours;
}

Project::Project(Context context, const fs::path& manifest_file)
    : Project(std::move(context), manifest_file, FilesAlone()) {
    recover();
}

Project::Project(Context context, const fs::path& manifest_file, FilesAlone /*tag*/)
    : ctx_(std::move(context)) {
    finish_interrupted_batch(manifest_file);
    Manifest manifest = load_manifest_file(manifest_file);
    palette_of(manifest);
    folder_ = fs::canonical(fs::absolute(manifest_file).parent_path());
    files_[kManifest].path = folder_ / manifest_file.filename();
    if (manifest.painted()) {
        const PlanetParams& planet = manifest.planet;
        const std::array paths{planet.legend, planet.overlay_legend, planet.painting, planet.overlay};
        for (std::size_t i = 0; i < paths.size(); ++i) {
            if (!paths[i].empty()) files_[kLegend + i].path = fs::canonical(paths[i]);
        }
    }
    // Before they are read: a change in between is then noticed.
    for (File& file : files_) {
        file.look();
        file.expected = file.found;
    }
    for (std::size_t part = 0; part < kTexts; ++part)
        saved_.texts[part] = read_bytes(files_[part].path).value_or("");
    if (manifest.painted()) {
        if (!files_[kMarks].path.empty()) manifest.marks = load_mark_legend(files_[kMarks].path);
        read_sheets(manifest);
    }
    adopt(saved_);
}

void Project::read_sheets(const Manifest& manifest) {
    saved_class_colours_ = class_colours(manifest.legend);
    saved_mark_colours_ = mark_colours(manifest.marks);
    const auto note = [&](const File& file, const std::vector<std::string>& sentences) {
        for (const std::string& sentence : sentences)
            notes_.push_back(fmt::format("{}: {}", file.path.filename().string(), sentence));
    };
    {
        File& file = files_[kPainting];
        const Painting painting = load_painting(ctx_, file.path);
        Classified read = classify(ctx_, painting.pixels, manifest.legend, manifest.planet.width_km <= 0);
        note(file, painting.notes);
        note(file, describe(read.report, manifest.legend));
        file.exact = is_png(file.path) &&
                     shows_exactly(ctx_, painting.pixels, read.classes, saved_class_colours_, false);
        saved_.classes = share(std::move(read.classes));
    }
    File& file = files_[kOverlay];
    if (file.path.empty()) return;
    const Painting painting = load_painting(ctx_, file.path);
    const MarkSheet read = classify_marks(ctx_, painting.pixels, manifest.marks);
    note(file, describe(read, manifest.marks));
    const Frame sheet{saved_.classes->width(), saved_.classes->height()};
    const Frame own{read.marks.width(), read.marks.height()};
    file.exact = own == sheet && is_png(file.path) &&
                 shows_exactly(ctx_, painting.pixels, read.marks, saved_mark_colours_, true);
    const auto under = [](int pixel, int from, int to) {
        return static_cast<int>((2LL * pixel + 1) * to / (2LL * from));
    };
    saved_.overlay = unless_blank(make_grid(ctx_, sheet, [&](int x, int y) {
        return read.marks(under(x, sheet.width, own.width), under(y, sheet.height, own.height));
    }));
}

Json Project::document(Part part) const {
    return parse_lenient_json(work_.texts.at(part), files_[part].path.string());
}

void Project::adopt(Work work) {
    const auto parse = [&](Part part) {
        return parse_lenient_json(work.texts[part], files_[part].path.string());
    };
    const Legend legend = work.classes ? read_legend(parse(kLegend), "legend") : Legend();
    const Json document = parse(kManifest);
    Manifest manifest = load_manifest({.document = document, .file = manifest_file(), .legend = &legend});
    if (manifest.painted() != (work.classes != nullptr))
        throw InputError("that would change the kind of world. Edit the manifest's file for it.");
    if (!work.texts[kMarks].empty()) manifest.marks = read_mark_legend(parse(kMarks), "marks");
    if (manifest.runs_detail_stage()) manifest.stage = "coast";
    frame_ = lay_out(manifest).geology;
    manifest_ = std::move(manifest);
    work_ = std::move(work);
    unsaved_ = work_ != saved_;
}

void Project::paint(Part part, std::string_view rectangles) {
    if (!work_.classes) throw InputError("this world is not painted, so it has no sheets.");
    if (part == kPainting) {
        Grid<std::uint8_t> pixels = work_.classes->clone();
        const std::vector<LegendClass>& kinds = manifest_.legend.classes;
        unpack_rectangles(rectangles, static_cast<int>(kinds.size()), pixels);
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            if (kinds[i].stroke && std::ranges::find(pixels, i) != pixels.end())
                throw InputError("an outline class is no brush. Choose a land or a sea.");
        }
        work_.classes = share(std::move(pixels));
    } else {
        Grid<std::uint8_t> pixels = work_.overlay
                                        ? work_.overlay->clone()
                                        : Grid<std::uint8_t>(work_.classes->width(), work_.classes->height());
        unpack_rectangles(rectangles, static_cast<int>(manifest_.marks.marks.size()) + 1, pixels);
        work_.overlay = unless_blank(std::move(pixels));
    }
    unsaved_ = work_ != saved_;
}

void Project::edit(const std::vector<Change>& changes) {
    try {
        Work work = work_;
        for (const Change& change : changes) {
            if (!is_setting(change) || (change.part != kManifest && !work.classes))
                throw InputError("there is no such setting. Load the page again.");
            apply(change, work);
            parse_lenient_json(work.texts[change.part], "legend");  // The next patch relies on it.
        }
        if (sources_of(parse_lenient_json(work.texts[kManifest], {})) != sources_of(document(kManifest)))
            throw InputError(
                "the studio does not change which files a manifest names. Edit its file for that.");
        if (work.classes) {
            const Legend legend = read_legend(parse_lenient_json(work.texts[kLegend], {}), "legend");
            for (std::size_t i = 0; i < manifest_.legend.classes.size(); ++i) {
                if (legend.classes[i].stroke && !manifest_.legend.classes[i].stroke &&
                    std::ranges::find(*work.classes, i) != work.classes->end()) {
                    throw InputError(
                        "this class is on the sheet, so it cannot be an outline. Paint over it first.");
                }
            }
        }
        adopt(std::move(work));
    } catch (const InputError& error) {
        std::string message = error.what();
        for (const std::string& file :
             {manifest_file().string(), std::string("legend"), std::string("marks")})
            message = without_place(message, file);
        throw InputError(message);
    }
}

void Project::remove(Part part, std::size_t index, std::size_t into) {
    const std::vector<LegendClass>& kinds = manifest_.legend.classes;
    const bool is_class = part == kLegend;
    if (index >= (is_class ? kinds.size() : manifest_.marks.marks.size()))
        throw InputError("there is no such class or mark. Load the page again.");
    if (is_class && (into >= kinds.size() || into == index || kinds[into].stroke))
        throw InputError("its pixels need another class to go to. Choose a land or a sea.");

    Work work = work_;
    work.texts[part] = without_value(work.texts[part], JsonPath{is_class ? "classes" : "marks", index});
    const std::size_t gone = is_class ? index : index + 1;
    std::array<std::uint8_t, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) table[byte] = byte > gone ? byte - 1 : byte;
    table[gone] = is_class ? table[into] : 0;
    if (Sheet& sheet = is_class ? work.classes : work.overlay) {
        Grid<std::uint8_t> pixels = make_grid(ctx_, {sheet->width(), sheet->height()},
                                              [&](int x, int y) { return table[(*sheet)(x, y)]; });
        sheet = is_class ? share(std::move(pixels)) : unless_blank(std::move(pixels));
    }
    adopt(std::move(work));
}

Project Project::reverted() const {
    return {ctx_, manifest_file(), FilesAlone()};
}

}  // namespace thalweg::studio
