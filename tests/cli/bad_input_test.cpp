#include <unistd.h>

#include <csignal>

#include "cli/program.hpp"

namespace thalweg::test {
namespace {

/// Every test starts with a world in place, which no failure may touch.
class BadInput : public Program {
protected:
    void SetUp() override { run("thalweg generate --size 65"); }

    void expect_failure(const std::string& command, int exit_code, const std::string& words) const {
        SCOPED_TRACE(command);
        const auto before = here.contents();
        const Outcome outcome = shell(command);
        EXPECT_EQ(outcome.exit_code, exit_code);
        EXPECT_THAT(outcome.err, testing::HasSubstr(words));
        EXPECT_EQ(outcome.out, "");
        EXPECT_EQ(here.contents(), before);
    }
};

TEST_F(BadInput, InAManifest) {
    here.write("key.json", "{\n\"sead\": 1}");
    here.write("type.json", "{\n\"seed\": \"one\"}");
    here.write("range.json", "{\"pipeline\": {\"fluvial\":\n{\"k\": -1}}}");
    here.write("cut.json", "{\"pipeline\": {");
    expect_failure("thalweg generate key.json", 2, R"(key.json:2: unknown key "sead". Did you mean "seed"?)");
    expect_failure("thalweg generate type.json", 2, "type.json:2: seed must be a whole number");
    expect_failure("thalweg generate range.json", 2,
                   "range.json:2: pipeline.fluvial.k must be a number from");
    here.write("bare.json",
               R"({"layers": {"rock": {"weight": 0}, "scree": {"weight": 0}, "grass": {"weight": 0},
        "forest_floor": {"weight": 0}, "sand": {"weight": 0}, "mud": {"weight": 0}, "snow": {"weight": 0}}})");
    expect_failure("thalweg generate bare.json", 2, "Give one a weight");
    expect_failure("thalweg generate cut.json", 2, "cut.json:1: ");
    expect_failure("thalweg generate absent.json", 2, "absent.json: cannot be read");
    expect_failure("thalweg generate world/preview.png", 2, "preview.png");
}

TEST_F(BadInput, OnTheCommandLine) {
    expect_failure("thalweg", 2, "generate");
    expect_failure("thalweg generat", 2, "generate");
    expect_failure("thalweg generate --sise 65", 2, "--sise");
    expect_failure("thalweg generate --size 64", 2, "65 or more");
    expect_failure("thalweg generate --size 0", 2, "65 or more");
    expect_failure("thalweg generate --seed 9223372036854775808", 2, "64 bits");
    expect_failure("thalweg generate --set seed", 2, "KEY=VALUE");
    expect_failure("thalweg generate --out ''", 2, "--out");
    expect_failure("thalweg generate --threads -1", 2, "--threads");
    expect_failure("thalweg generate --preset moon", 2, "default");
    expect_failure("thalweg generate --stage shore", 2, "\"coast\"");
    expect_failure("thalweg stats .", 2, "world");
#ifdef __x86_64__
    expect_failure("thalweg generate --simd neon", 2, "lacks \"neon\"");
#endif
}

TEST_F(BadInput, InAnElevationFile) {
    here.write("cut.asc", ascii_grid(hillside).substr(0, 9000));
    here.write("void.asc", ascii_grid([](int, int) { return -9999; }));
    here.write("cut.tif", here.read("world/geology.tif").substr(0, 3000));
    here.write("bare.r16", std::string(12800, 'a'));
    for (const std::string name : {"cut.asc", "void.asc", "cut.tif", "absent.tif"}) {
        expect_failure("thalweg generate --source-file " + name, 2, name);
    }
    expect_failure("thalweg generate --source-file bare.r16", 2, "--source-elevation");
}

TEST_F(BadInput, AHugeSize) {
    expect_failure("thalweg generate --stage fluvial --size 1000000", 1, "covers the same ground and fits");
    expect_failure("thalweg generate --size 32770", 2, "thalweg tiles");
    expect_failure("thalweg generate --size 99999999999", 2, "--size: size must be");
#ifndef __SANITIZE_ADDRESS__
    expect_failure("ulimit -v 2000000; thalweg generate --stage fluvial --size 5000", 1, "ulimit -v allows");
#endif
}

TEST_F(BadInput, ARangeThatClipsNamesOneThatFits) {
    const std::string command = "thalweg generate --size 65 --set elevation_m=";
    expect_failure(command + "0,10", 1, "The range that fits is [");
    const std::string message = shell(command + "0,10").err;
    const std::size_t start = message.rfind('[');
    const std::string fitting = message.substr(start, message.rfind(']') + 1 - start);
    const Outcome outcome = run(command + "'" + fitting + "' --json");
    EXPECT_EQ(to_line(json_at(outcome.out, "stats.clipped_share")), "0");
}

TEST_F(BadInput, AFolderThatIsNotOurs) {
    here.write("thesis/draft.txt", "mine");
    expect_failure("thalweg generate --out thesis", 2, "thesis");
    expect_failure("thalweg generate --out thesis/draft.txt/world", 2, "draft.txt");
}

TEST_F(BadInput, AFolderThatCannotBeWritten) {
    // Root writes anywhere until it gives up the capability.
    const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-all " : "";
    run("mkdir locked && chmod 555 locked");
    if (shell(as_user + "test ! -w locked").exit_code != 0) GTEST_SKIP() << "permissions do not bind here";
    expect_failure(as_user + "thalweg generate --out locked/world", 2, "locked");
}

TEST_F(BadInput, ADiskThatFills) {
    expect_failure("ulimit -f 8; thalweg generate --size 65 --seed 2", 1, "error: ");
}

TEST_F(BadInput, AnInterruptLeavesNothingBehind) {
    // The note is printed once the run is under way; the solve would then take minutes.
    const std::string start =
        "thalweg generate --size 1025 --set source.kind=block --set pipeline.fluvial.steps=20000 "
        "--set pipeline.fluvial.fill_every=1";
    const std::string signal_it =
        R"((until grep -q needless "$STREAMS/err" || ! kill -0 $$; do sleep 0.05; done; kill -INT $$) & )";
    std::signal(SIGINT, SIG_DFL);  // A test runner in the background hands it down ignored.
    expect_failure(signal_it + "exec " + start, 128 + SIGINT, "needless");
}

}  // namespace
}  // namespace thalweg::test
