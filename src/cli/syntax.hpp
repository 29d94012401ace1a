// The command line's grammar as plain data, from which the man page and the shells' completion are written.
#pragma once

#include <string>
#include <vector>

namespace thalweg {

struct OptionSyntax {
    /// "-q", "--quiet"; none for a positional argument.
    std::vector<std::string> flags;
    /// As the help writes it: "DIR", "LO HI". Empty for a switch.
    std::string value;
    std::string help;
    bool required = false;
    bool repeatable = false;
};

struct CommandSyntax {
    std::string name;
    std::string summary;
    /// What its help ends with.
    std::string examples;
    /// Its own, without those of the program, which every command takes too.
    std::vector<OptionSyntax> options;
    std::vector<CommandSyntax> commands;
};

CommandSyntax program_syntax();

}  // namespace thalweg
