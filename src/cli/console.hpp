#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "pipeline/json.hpp"

namespace thalweg {

/// All that the program prints. Results go to stdout; progress, notes and errors go to stderr.
class Console {
public:
    Console(bool json, bool quiet);

    /// A command's one result: `text`, or with --json `object`.
    void result(std::string_view text, const Json& object);
    void error(std::string_view message, int exit_code);

    // --quiet silences these. The bar is drawn only on a terminal.
    void say(std::string_view text);
    void note(std::string_view sentence);
    void stage(std::string name);
    void progress(double fraction);

private:
    /// Replaces the bar, if there is one, with `text`.
    void print(std::string_view text);
    std::string coloured(std::string_view text, int colour) const;

    bool json_;
    bool quiet_;
    bool terminal_;
    bool colour_;
    std::mutex mutex_;
    std::string stage_;
    /// What the bar shows; negative while there is none.
    int percent_ = -1;
};

}  // namespace thalweg
