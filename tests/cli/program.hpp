// Runs the real program, as a user at a shell would.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "pipeline/lenient_json.hpp"
#include "pipeline/scratch.hpp"

namespace thalweg::test {

struct Outcome {
    int exit_code = 0;
    std::string out;
    std::string err;
};

class Program : public testing::Test {
protected:
    /// Runs a shell command in `here`, with the program on its path.
    Outcome shell(const std::string& command) const {
        const Scratch streams;
        setenv("HERE", here.path().c_str(), 1);
        setenv("STREAMS", streams.path().c_str(), 1);
        setenv("BIN", std::filesystem::path(THALWEG_PROGRAM).parent_path().c_str(), 1);
        const std::string line =
            R"(cd "$HERE"; PATH="$BIN:$PATH"; exec >"$STREAMS/out" 2>"$STREAMS/err"; )" + command;
        const int status = std::system(line.c_str());
        return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams.read("out"),
                streams.read("err")};
    }

    /// For a command that must succeed.
    Outcome run(const std::string& command) const {
        Outcome outcome = shell(command);
        EXPECT_EQ(outcome.exit_code, 0) << command << "\n" << outcome.err;
        return outcome;
    }

    /// A world's files but for run.json.
    auto world_files(const std::string& folder) const {
        auto files = here.contents(folder);
        EXPECT_EQ(files.erase("run.json"), 1U);
        return files;
    }

    Scratch here;
};

/// The value at "a.b.c" in the JSON `text`; null if there is none.
inline Json json_at(const std::string& text, const std::string& dotted) {
    const Json document = parse_lenient_json(text, "output");
    const Json* value = &document;
    std::istringstream names(dotted);
    for (std::string name; value && std::getline(names, name, '.');) value = value->find(name);
    return value ? *value : Json();
}

/// An Esri grid of 70 x 70 samples, each given by `sample(x, y)`.
template <class Sample>
std::string ascii_grid(Sample sample) {
    std::string text =
        "ncols 70\nnrows 70\nxllcorner 5000\nyllcorner 9000\ncellsize 30\nNODATA_value -9999\n";
    for (int i = 0; i < 70 * 70; ++i)
        text += std::to_string(sample(i % 70, i / 70)) + (i % 70 < 69 ? " " : "\n");
    return text;
}

inline int hillside(int x, int y) {
    return 100 + 3 * x + std::abs(y - 35);
}

}  // namespace thalweg::test
