// `thalweg manual`: the man page, in roff.
#include <fmt/core.h>

#include <sstream>

#include "cli/commands.hpp"
#include "cli/syntax.hpp"
#include "pipeline/presets.hpp"
#include "pipeline/version.hpp"

namespace thalweg {
namespace {

constexpr const char* kEnding = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
The run failed, and left the previous output as it was.
.TP
.B 2
The input is wrong.
The message names the place and the cure.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
These lie under the folder that Thalweg was installed in, such as
.IR /usr .
.TP
.I share/doc/thalweg/
The full manual, in Markdown.
.TP
.I share/thalweg/examples/
Manifests and a painted map to start from.
.TP
.I share/thalweg/integrations/
The engines' importers.
)";

/// One line of text that roff takes for nothing else.
std::string roff(std::string_view text) {
    std::string line = text.starts_with('.') ? "\\&" : "";
    for (const char letter : text) {
        if (letter == '\\') {
            line += "\\e";
        } else if (letter == '-') {
            line += "\\-";
        } else if (letter == '\'') {
            line += "\\(aq";
        } else {
            line += letter;
        }
    }
    return line;
}

std::string options_text(const CommandSyntax& command) {
    std::string text;
    for (const OptionSyntax& option : command.options) {
        std::string head;
        for (const std::string& flag : option.flags)
            head += fmt::format("{}\\fB{}\\fR", head.empty() ? "" : ", ", roff(flag));
        if (!option.value.empty())
            head += fmt::format("{}\\fI{}\\fR", head.empty() ? "" : " ", roff(option.value));
        text += fmt::format(".TP\n{}\n{}\n", head, roff(option.help));
    }
    return text;
}

/// The help sets a remark beside its example, which a page has no room for.
std::string examples_text(const CommandSyntax& command) {
    std::string text;
    std::istringstream lines(command.examples);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("  ")) continue;
        line.erase(0, 2);
        if (const std::size_t gap = line.find("  "); gap != std::string::npos) {
            text += "# " + roff(line.substr(line.find_first_not_of(' ', gap))) + '\n';
            line.erase(gap);
        }
        text += roff(line) + '\n';
    }
    return text.empty() ? text : ".PP\n.EX\n" + text + ".EE\n";
}

std::string usage(const CommandSyntax& command) {
    std::string text = "thalweg " + command.name;
    for (const OptionSyntax& option : command.options) {
        if (option.flags.empty()) text += option.required ? " " + option.value : " [" + option.value + "]";
    }
    return roff(text);
}

}  // namespace

void run_manual(const Arguments& /*arguments*/, Console& console) {
    const CommandSyntax program = program_syntax();
    std::string page = fmt::format(
        ".TH THALWEG 1 \"\" \"Thalweg {}\" \"User Commands\"\n.nh\n.ad l\n"
        ".SH NAME\nthalweg \\- make eroded land for games and maps\n"
        ".SH SYNOPSIS\n.B thalweg\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n{}\n.SH COMMON "
        "OPTIONS\n{}.SH COMMANDS\n",
        version(), roff(program.summary), options_text(program));
    for (const CommandSyntax& command : program.commands) {
        page += fmt::format(".SS {}\n{}.\n{}{}", usage(command), roff(command.summary), options_text(command),
                            examples_text(command));
    }
    page += ".SH PRESETS\n";
    for (const Preset& preset : presets())
        page += fmt::format(".TP\n.B {}\n{}\n", roff(preset.name), roff(preset.summary));
    page += kEnding;
    console.result(page, Json::object({{"manual", page}}));
}

}  // namespace thalweg
