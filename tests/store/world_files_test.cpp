#include "store/world_files.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using test::read_bytes;
using test::write_bytes;
using testing::HasSubstr;

Geology sample_geology(int width, int height) {
    const Frame frame{width, height, 8.0};
    Geology geology{.frame = frame, .place = {32631, "", 500000.5, 4000000.25}, .sea_level_m = 1.0};
    geology.height_m =
        make_grid({}, frame, [](int x, int y) { return static_cast<float>(x * x - 3 * y) / 7; });
    geology.land = make_grid({}, frame, [](int x, int) -> std::uint8_t { return x > 0; });
    geology.fields["uplift"] =
        make_grid({}, frame, [](int x, int y) { return static_cast<float>(x + y) * 1e-9F; });
    return geology;
}

void store(const Context& ctx, const fs::path& folder, const Geology& geology) {
    StagedFolder out(folder, kWorldFolder);
    write_geology(ctx, out, geology);
    write_meta(out, {INT64_MIN, {17, 9, 2.0}, {-512, 1536}, R"({"peak_m": 2.5})"}, geology);
    out.commit();
}

void expect_world(const fs::path& folder, const Geology& expected) {
    const WorldHeader header = read_world_header(folder);
    EXPECT_EQ(header.meta.seed, INT64_MIN);
    EXPECT_EQ(header.meta.frame, (Frame{17, 9, 2.0}));
    EXPECT_EQ(header.meta.elevation_m, (Range<double>{-512, 1536}));
    EXPECT_EQ(header.meta.stats_json, R"({"peak_m":2.5})");
    const Geology read = read_geology({}, folder, header);
    EXPECT_EQ(read.frame, expected.frame);
    EXPECT_EQ(read.place, expected.place);
    EXPECT_EQ(read.sea_level_m, expected.sea_level_m);
    EXPECT_TRUE(read.height_m == expected.height_m);
    EXPECT_TRUE(read.land == expected.land);
    EXPECT_TRUE(read.fields == expected.fields);
}

class WorldFiles : public testing::Test {
protected:
    std::string refusal() const {
        return test::message_of<InputError>([&] { read_geology({}, world, read_world_header(world)); });
    }
    std::string refusal_with(const std::string& from, const std::string& to) const {
        store({}, world, sample_geology(5, 3));
        std::string meta = read_bytes(world / "meta.json");
        write_bytes(world / "meta.json", meta.replace(meta.find(from), from.size(), to));
        return refusal();
    }

    test::ScratchFolder scratch;
    fs::path world = scratch / "world";
};

TEST_F(WorldFiles, ClassesAreStoredAsBytesAndReadByWindow) {
    Geology geology = sample_geology(600, 300);
    geology.frame.wraps = true;
    const auto kind = [](int x, int y) { return static_cast<std::uint8_t>(x < 256 ? 0 : (x + 3 * y) % 254); };
    geology.classes = make_grid({}, geology.frame, kind);
    geology.raised = geology.land.clone();
    store({}, world, geology);
    const WorldHeader header = read_world_header(world);
    const Geology whole = read_geology({}, world, header);
    EXPECT_TRUE(whole.classes == geology.classes && whole.raised == geology.raised);
    EXPECT_TRUE(whole.fields == geology.fields);
    EXPECT_TRUE(read_geology({}, world, header, {-20, 250, 50, 9}).classes ==
                make_grid({}, {50, 9}, [&](int x, int y) { return kind((x + 580) % 600, y + 250); }));

    fs::copy_file(world / "fields/uplift.tif", world / "fields/class.tif",
                  fs::copy_options::overwrite_existing);
    EXPECT_THAT(refusal(), HasSubstr("class.tif is damaged"));
}

TEST_F(WorldFiles, APackedFieldGivesTheSameFiles) {
    Geology geology = sample_geology(600, 300);
    store({}, world, geology);
    pack_field({}, "uplift", geology);
    pack_field({}, "absent", geology);
    ASSERT_TRUE(geology.fields.empty());
    store({}, scratch / "packed", geology);
    for (const char* name : {"meta.json", "fields/uplift.tif"}) {
        EXPECT_TRUE(read_bytes(world / name) == read_bytes(scratch / "packed" / name)) << name;
    }
}

TEST_F(WorldFiles, AWindowEqualsThatPartOfTheWholeEvenAcrossTheSeam) {
    Geology geology = sample_geology(700, 513);
    geology.frame.wraps = true;
    store({}, world, geology);
    for (const SampleWindow& window : {SampleWindow{250, 255, 300, 258}, {-20, 3, 50, 1}, {690, 0, 700, 9}}) {
        const Geology part = read_geology({}, world, read_world_header(world), window);
        const auto cut = [&](const auto& whole) {
            return make_grid({}, {window.width, window.height}, [&](int x, int y) {
                return whole(geology.frame.column(window.x + x), window.y + y);
            });
        };
        EXPECT_TRUE(part.height_m == cut(geology.height_m));
        EXPECT_TRUE(part.land == cut(geology.land));
        EXPECT_TRUE(part.fields.at("uplift") == cut(geology.fields.at("uplift")));
    }
}

TEST_F(WorldFiles, ReadBackExactlyAndAreTheSameAtAnyThreadCount) {
    const Geology geology = sample_geology(700, 513);
    store({}, world, geology);
    expect_world(world, geology);
    for (const int threads : {2, 7}) {
        store({make_thread_pool(threads)}, scratch / "again", geology);
        EXPECT_TRUE(read_bytes(world / "geology.tif") == read_bytes(scratch / "again/geology.tif"));
    }
}

TEST_F(WorldFiles, StoreNoMaskWhereHeightsTellTheLand) {
    Geology geology = sample_geology(5, 3);
    for (std::size_t i = 0; i < geology.land.size(); ++i) geology.land[i] = geology.height_m[i] > 1.0F;
    store({}, world, geology);
    EXPECT_FALSE(fs::exists(world / "fields/land.tif"));
    expect_world(world, geology);
}

TEST_F(WorldFiles, FormatOneStillOpens) {
    expect_world(THALWEG_SOURCE_DIR "/tests/store/data/format_1", sample_geology(5, 3));
}

TEST_F(WorldFiles, AreReplacedEvenWithoutTheirLedger) {
    store({}, world, sample_geology(9, 9));
    fs::remove(world / ".thalweg");
    store({}, world, sample_geology(5, 3));
    expect_world(world, sample_geology(5, 3));
    EXPECT_FALSE(fs::exists(world / "geology.kept.tif"));
    write_bytes(scratch / "other/meta.json", R"({"format_version": 1})");
    EXPECT_THROW(StagedFolder(scratch / "other", kWorldFolder), InputError);
}

TEST_F(WorldFiles, NameWhatIsWrongWithMeta) {
    EXPECT_THAT(refusal(), HasSubstr("does not exist"));
    EXPECT_THAT(refusal_with("\"format_version\": 1", "\"format_version\": 2"), HasSubstr("newer Thalweg"));
    EXPECT_THAT(refusal_with("\"width\": 5", "\"width\": \"5\""), HasSubstr("geology.width"));
    EXPECT_THAT(refusal_with("\"width\": 5", "\"width\": 6"), HasSubstr("5 x 3 samples"));
    EXPECT_THAT(refusal_with("\"uplift\"", "\"../geology\""), HasSubstr("geology.fields"));
    EXPECT_THAT(refusal_with("\"uplift\"", "\"rain\""), HasSubstr("rain.tif is missing"));
    EXPECT_THAT(refusal_with("}", ""), HasSubstr("damaged at byte"));
}

TEST_F(WorldFiles, RefuseTruncatedAndCorruptGrids) {
    store({}, world, sample_geology(40, 30));
    std::string bytes = read_bytes(world / "geology.tif");
    for (const std::size_t size : {std::size_t{0}, std::size_t{7}, bytes.size() / 2}) {
        write_bytes(world / "geology.tif", bytes.substr(0, size));
        EXPECT_THAT(refusal(), HasSubstr("geology.tif is cut short"));
    }
    bytes[bytes.size() / 2] ^= 4;
    write_bytes(world / "geology.tif", bytes);
    EXPECT_THAT(refusal(), HasSubstr("damaged at tile 0"));
}

}  // namespace
}  // namespace thalweg
