#include "cli/program.hpp"
#include "core/hash.hpp"
#include "core/simd.hpp"

namespace thalweg::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(Program, GenerateWritesAWholeWorldAndTalksOnlyOnStderr) {
    const Outcome outcome =
        run("thalweg generate --stage fluvial --size 65 --seed -3 --threads 2 --simd scalar");
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("world/preview.png"));
    EXPECT_EQ(outcome.err.find_first_of("\r\x1b"), std::string::npos);
    for (const char* name : {"manifest.json", "geology.tif", "fields/uplift.tif", "fields/erodibility.tif",
                             "fields/drainage_area.tif", "preview.png", "maps/slope.png", "report.html"}) {
        EXPECT_TRUE(here.contents("world").contains(name)) << name;
    }
    const std::string meta = here.read("world/meta.json");
    EXPECT_EQ(json_at(meta, "seed").integer, -3);
    EXPECT_EQ(json_at(meta, "geology.width").integer, 65);
    const std::string record = here.read("world/run.json");
    EXPECT_GT(json_at(record, "stages.fluvial.cell_steps").integer, 0);
    EXPECT_TRUE(json_at(record, "stages.fluvial.seconds").is_number());
    EXPECT_EQ(json_at(record, "threads").integer, 2);
    EXPECT_EQ(json_at(record, "simd").text, "scalar");
}

TEST_F(Program, EveryThreadCountAndSimdLevelGivesTheSameFiles) {
    const std::string command = "thalweg generate --set vertices_per_side=597 --set quad_cm=600 ";
    run(command + "--threads 1 --simd scalar --out first");
    // The same on every machine. A deliberate change to the terrain changes these two.
    EXPECT_EQ(fingerprint(here.read("first/height.png")), 8029912768505333116U);
    EXPECT_EQ(fingerprint(here.read("first/layers/rock.png")), 15917911634328666855U);
    // These two never change.
    run(command + "--set edition=1 --out old");
    EXPECT_EQ(fingerprint(here.read("old/height.png")), 6228511597031477661U);
    EXPECT_EQ(fingerprint(here.read("old/layers/rock.png")), 10368353044757630242U);
    for (const char* threads : {"1", "2", "7"}) {
        for (const Simd level : supported_simd_levels()) {
            std::string again = command;
            again.append("--threads ").append(threads).append(" --simd ").append(simd_name(level));
            run(again);
            EXPECT_EQ(world_files("world"), world_files("first")) << again;
        }
    }
}

TEST_F(Program, TheStoredManifestMakesTheSameWorldAndAnotherSeedDoesNot) {
    run("thalweg generate --set pipeline.fluvial.k=6.1e-5 --size 300 --set elevation_m=auto --out a");
    run("thalweg generate a/manifest.json --out b");
    EXPECT_EQ(world_files("a"), world_files("b"));
    run("thalweg generate a/manifest.json --out b --seed 8");
    EXPECT_NE(world_files("a")["geology.tif"], world_files("b")["geology.tif"]);
}

TEST_F(Program, AWorldFromAFileNeedsNeitherThatFileNorItsOldPlace) {
    here.write("my maps/hill.asc", ascii_grid(hillside));
    here.write("my maps/hill.json", R"({"source": {"kind": "file", "path": "hill.asc"}})");
    run("thalweg generate 'my maps/hill.json' && rm -r 'my maps' && mv world moved");
    const auto before = world_files("moved");
    run("thalweg generate moved --out moved");
    EXPECT_EQ(world_files("moved"), before);
}

TEST_F(Program, AWorldKeepsTheSidecarOfARawFile) {
    std::string samples;
    for (int i = 0; i < 90 * 70; ++i) samples += {'\0', static_cast<char>(i % 90)};
    here.write("wide.r16", samples);
    here.write("wide.json", R"({"width": 90, "height": 70})");
    run("thalweg generate --source-file wide.r16 --source-elevation 10 900 --size 65 && rm wide.*");
    const auto before = world_files("world");
    run("thalweg generate world");
    EXPECT_EQ(world_files("world"), before);
}

TEST_F(Program, SourceElevationTakesNegativeNumbers) {
    here.write("ramp.r16", std::string(6400, '\0') + std::string(6400, '\xff'));
    const Outcome outcome =
        run("thalweg generate --source-file ramp.r16 --source-elevation -200 -50.5 --stage fluvial --json");
    EXPECT_EQ(to_line(json_at(outcome.out, "stats.height_m")), "[-200, -50.5]");
    EXPECT_EQ(json_at(here.read("world/meta.json"), "width").integer, 7141);
}

TEST_F(Program, StatsAgreesWithWhatGenerateStored) {
    here.write("hill.asc", ascii_grid(hillside));
    const auto measured = [&](const std::string& subject) {
        return to_line(json_at(run("thalweg stats --json " + subject).out, ""));
    };
    const auto stored = [&](const std::string& flags) {
        return to_line(json_at(run("thalweg generate --json " + flags).out, "stats"));
    };
    const std::string island = stored("--size 300 --set pipeline.fluvial.m=0.45 --set elevation_m=auto");
    EXPECT_EQ(measured("world"), island);
    EXPECT_EQ(measured("hill.asc"), stored("--source-file hill.asc"));
    EXPECT_THAT(run("thalweg stats hill.asc").out, HasSubstr("km"));
}

TEST_F(Program, InitWritesAManifestThatRunsAndNeverOverwrites) {
    run("thalweg init island --seed 5 && thalweg generate island/manifest.json --size 65");
    EXPECT_EQ(json_at(here.read("world/meta.json"), "seed").integer, 5);
    const auto before = here.contents();
    EXPECT_EQ(shell("thalweg init island").exit_code, 2);
    EXPECT_EQ(here.contents(), before);
}

TEST_F(Program, QuietSilencesNotesAndJsonIsOneObject) {
    const std::string command = "thalweg generate --size 65 --set pipeline.fluvial.fill_every=1";
    EXPECT_THAT(run(command).err, HasSubstr("needless"));
    const Outcome outcome = run(command + " --quiet --json");
    EXPECT_EQ(outcome.err, "");
    EXPECT_THAT(to_line(json_at(outcome.out, "run.notes")), HasSubstr("needless"));
    EXPECT_EQ(json_at(shell("thalweg generate --sise 65 --json").out, "exit_code").integer, 2);
}

TEST_F(Program, HelpHasExamples) {
    for (const std::string command : {"", "init", "generate", "tiles", "stats", "schema"}) {
        EXPECT_THAT(run("thalweg " + command + " --help").out, HasSubstr("Examples:\n  thalweg " + command));
    }
    EXPECT_THAT(run("thalweg --version").out, testing::StartsWith("thalweg "));
}

TEST_F(Program, ATerminalGetsBarsAndColourUnlessToldOtherwise) {
    if (shell("script -qec true /dev/null </dev/null").exit_code != 0) GTEST_SKIP() << "no pseudo-terminal";
    const std::string command = " TERM=xterm script -qec 'thalweg generate --size 65' /dev/null </dev/null";
    EXPECT_THAT(run("NO_COLOR=" + command).out, HasSubstr("\x1b["));
    EXPECT_THAT(run("NO_COLOR=1" + command).out,
                testing::AllOf(HasSubstr("\rfluvial"), Not(HasSubstr("\x1b"))));
}

TEST_F(Program, AValidatorWithTheSchemaAgreesWithTheReader) {
    if (shell("/usr/bin/python3 -c 'import jsonschema'").exit_code != 0)
        GTEST_SKIP() << "no python3-jsonschema";
    run("thalweg schema > schema.json && thalweg generate --size 65");
    const auto validate = [&](const std::string& text) {
        here.write("m.json", text);
        return shell("/usr/bin/python3 -m jsonschema -i m.json schema.json").exit_code == 0;
    };
    EXPECT_TRUE(validate(here.read("world/manifest.json")));
    EXPECT_TRUE(validate(R"({"$schema": "s", "seed": 7.0, "elevation_m": {"min": 0, "max": 9, "_": 0},
                             "layers": {"_note": "x", "rock": {"slope_deg": [30, 90]}}})"));
    EXPECT_FALSE(validate(R"({"pipeline": {"fluvial": {"stpes": 1}}})"));
    EXPECT_FALSE(validate(R"({"layers": {"rock": {"slope_deg": [30, 91]}}})"));
}

TEST_F(Program, TheManPageHasEveryFlagOfEveryCommandsHelp) {
    const std::string missing = run(R"(thalweg manual | sed 's/\\-/-/g' >page
        for command in $(thalweg --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
            sed -n "/^.SH COMMON/,/^.SH/p; /^.SS thalweg $command/,/^.S[SH]/p" page >part
            for flag in $(thalweg $command --help | sed -n 's/^  \(-.,\)*\(--[a-z-]*\).*/\2/p'); do
                grep -qF -- "fB$flag\\" part && echo $flag >>found || echo $command $flag
            done
        done)")
                                    .out;
    EXPECT_EQ(missing, "");
    EXPECT_THAT(here.read("found"), testing::AllOf(HasSubstr("--tile-cells"), HasSubstr("--simd")));
}

TEST_F(Program, BashCompletesCommandsFlagsChoicesAndPaths) {
    here.write("my world/a.json", "");
    here.write("my.json", "");
    here.write("offer", R"(source <(thalweg completion bash)
        COMP_WORDS=(thalweg "$@") COMP_CWORD=$#
        _thalweg
        printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort | tr '\n' ,)");
    const auto offers = [&](const std::string& words) { return run("bash offer " + words).out; };
    EXPECT_EQ(offers("--threads 2 gen"), "generate,");
    EXPECT_EQ(offers("tiles --ti"), "--tile-cells,");
    EXPECT_EQ(offers("generate --ti"), ",");
    EXPECT_EQ(offers("generate --stage ''"), "coast,detail,fluvial,forcing,");
    EXPECT_EQ(offers("bake --simd = a"), "avx2,avx512,");
    EXPECT_EQ(offers("export w --to un"), "unity,unreal,");
    EXPECT_EQ(offers("init --preset def"), "default,");
    EXPECT_EQ(offers("generate my"), "my world,my.json,");
    EXPECT_EQ(offers("tiles my"), "my world,");
    EXPECT_EQ(shell("thalweg completion csh").exit_code, 2);
}

TEST_F(Program, AnInstalledCopyBringsItsManualAndRunsItsExamples) {
    setenv("CMAKE", THALWEG_CMAKE, 1);
    // A component of its own keeps this from replacing the build folder's list of installed files.
    run(R"(DESTDIR="$HERE" "$CMAKE" --install "$BIN" --component Unspecified --prefix '/my tools')");
    run("'my tools/bin/thalweg' generate 'my tools/share/thalweg/examples/block.json' --stage fluvial --size "
        "65");
    EXPECT_EQ(run("gzip -dc 'my tools/share/man/man1/thalweg.1.gz'").out, run("thalweg manual").out);
    const auto files = here.contents("my tools/share");
    for (const char* name : {"zsh/site-functions/_thalweg", "fish/vendor_completions.d/thalweg.fish",
                             "bash-completion/completions/thalweg", "doc/thalweg/copyright",
                             "doc/thalweg/docs/commands.md", "thalweg/integrations/unreal/Thalweg.uplugin"}) {
        EXPECT_TRUE(files.contains(name)) << name;
    }
}

TEST_F(Program, APresetIsNeverSilentlyIgnored) {
    run("thalweg generate --stage forcing --size 65 --seed 3");
    EXPECT_THAT(run("thalweg generate world --preset volcanic --set pipeline.volcanoes.count=2").err,
                HasSubstr("--preset volcanic sets"));
    run("thalweg generate --stage forcing --size 65 --seed 3 --preset volcanic --out alone "
        "--set pipeline.volcanoes.count=2");
    EXPECT_EQ(here.read("world/manifest.json"), here.read("alone/manifest.json"));

    here.write("own.json", R"({"stage": "forcing", "size": 65, "pipeline": {"volcanoes": {"count": 1}}})");
    EXPECT_THAT(run("thalweg generate own.json --preset volcanic").err,
                HasSubstr("own.json overrides what --preset volcanic gives for pipeline.volcanoes.count."));
}

TEST_F(Program, ASampleOfParametersHoldsAtBothEnds) {
    if (shell("/usr/bin/python3 -c 'import numpy, osgeo'").exit_code != 0)
        GTEST_SKIP() << "python3-gdal is not installed";
    const Outcome outcome =
        shell("/usr/bin/python3 -B '" THALWEG_SOURCE_DIR
              "/tests/proofs/parameters.py' --program \"$BIN/thalweg\" --sample 5 --jobs 1");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace thalweg::test
