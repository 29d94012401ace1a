// `thalweg completion`: a script that teaches a shell our commands and flags.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/syntax.hpp"
#include "core/error.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

/// What to offer for a value.
struct Offer {
    enum class Kind { nothing, files, folders, words };

    Kind kind = Kind::nothing;
    /// With spaces between.
    std::string words;
};

bool mentions(const std::string& value, std::initializer_list<const char*> names) {
    return std::ranges::any_of(names,
                               [&](const char* name) { return value.find(name) != std::string::npos; });
}

/// The list that a help text ends with: all that follows a colon, or else "a, b or c".
std::string listed_words(const std::string& help) {
    const std::string text = help.substr(0, help.find_first_of("(;"));
    const std::size_t colon = text.find(':');
    const std::size_t first_end = std::min(text.find(','), text.find(" or "));
    if (colon == std::string::npos && first_end == std::string::npos) return {};
    std::istringstream list(
        text.substr((colon != std::string::npos ? colon : text.rfind(' ', first_end - 1)) + 1));
    std::string words;
    for (std::string word; list >> word;) {
        if (word.ends_with(',')) word.pop_back();
        if (word != "or" && word != "and") words += (words.empty() ? "" : " ") + word;
    }
    return words;
}

Offer offer_for(const OptionSyntax& option) {
    if (mentions(option.value, {"FILE", "MANIFEST", "PAINTING", "DEM"})) return {Offer::Kind::files};
    if (mentions(option.value, {"DIR", "WORLD"})) return {Offer::Kind::folders};
    if (!mentions(option.value, {"NAME", "LEVEL", "TARGET", "SHELL"})) return {};
    const std::string words = listed_words(option.help);
    return {words.empty() ? Offer::Kind::nothing : Offer::Kind::words, words};
}

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char letter : text) {
        if (special.find(letter) != std::string_view::npos) result += '\\';
        result += letter;
    }
    return result;
}

/// As one word, in bash and zsh.
std::string single_quoted(std::string_view text) {
    std::string result = "'";
    for (const char letter : text) result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return result + "'";
}

constexpr const char* kBashStart = R"(# Written by `thalweg completion bash`.
_thalweg_offer() {
    [[ $1 == -W ]] || compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen "$@" -- "$word")
}

_thalweg() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command='' each
    # Bash cuts --flag=value into three words.
    [[ $word == = ]] && word=''
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
)";

std::string bash_offer(const Offer& offer) {
    if (offer.kind == Offer::Kind::files) return "_thalweg_offer -f";
    if (offer.kind == Offer::Kind::folders) return "_thalweg_offer -d";
    return offer.kind == Offer::Kind::words ? "_thalweg_offer -W " + single_quoted(offer.words) : ":";
}

std::string bash_script(const CommandSyntax& program) {
    std::string cases;
    const auto add_values = [&](const std::string& pattern, const CommandSyntax& command) {
        for (const OptionSyntax& option : command.options) {
            if (option.flags.empty() || option.value.empty()) continue;
            cases += fmt::format("    {}:{}:*) {} ;;\n", pattern, option.flags.back(),
                                 bash_offer(offer_for(option)));
        }
    };
    const auto flags_of = [](const CommandSyntax& command) {
        std::string flags;
        for (const OptionSyntax& option : command.options)
            flags += option.flags.empty() ? "" : option.flags.back() + " ";
        return flags;
    };
    add_values("*", program);
    std::string names;
    for (const CommandSyntax& command : program.commands) {
        names += (names.empty() ? "" : " ") + command.name;
        add_values(command.name, command);
        cases += fmt::format("    {}:*:-*) _thalweg_offer -W '{}{}' ;;\n", command.name, flags_of(command),
                             flags_of(program));
        for (const OptionSyntax& option : command.options) {
            if (option.flags.empty())
                cases += fmt::format("    {}:*) {} ;;\n", command.name, bash_offer(offer_for(option)));
        }
    }
    return kBashStart + fmt::format(R"(    for each in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        [[ -z $command && ' {0} ' == *" $each "* ]] && command=$each
    done
    case $command:$before:$word in
{1}    :*:-*) _thalweg_offer -W '{2}' ;;
    :*) _thalweg_offer -W '{0}' ;;
    esac
}}
complete -F _thalweg thalweg
)",
                                    names, cases, flags_of(program));
}

std::string zsh_specs(const CommandSyntax& command, std::string_view indent) {
    std::string specs;
    for (const OptionSyntax& option : command.options) {
        const Offer offer = offer_for(option);
        std::string action = " ";
        if (offer.kind == Offer::Kind::files) action = "_files";
        if (offer.kind == Offer::Kind::folders) action = "_files -/";
        if (offer.kind == Offer::Kind::words) action = "(" + offer.words + ")";
        std::string values;
        std::istringstream names(option.value);
        for (std::string name; names >> name;) values += fmt::format(":{}:{}", escaped(name, ":"), action);
        if (option.flags.empty()) specs += fmt::format(" \\\n{}{}", indent, single_quoted(values));
        for (const std::string& flag : option.flags) {
            const std::string spec =
                fmt::format("{}{}{}[{}]{}", option.repeatable ? "*" : "", flag, values.empty() ? "" : "=",
                            escaped(option.help, "[]\\"), values);
            specs += fmt::format(" \\\n{}{}", indent, single_quoted(spec));
        }
    }
    return specs;
}

std::string zsh_script(const CommandSyntax& program) {
    std::string summaries;
    std::string cases;
    for (const CommandSyntax& command : program.commands) {
        summaries += "\n    " + single_quoted(command.name + ":" + command.summary);
        cases += fmt::format("{}) _arguments $common{} ;;\n", command.name, zsh_specs(command, "    "));
    }
    return fmt::format(R"(#compdef thalweg
# Written by `thalweg completion zsh`.
local curcontext=$curcontext state state_descr line
local -A opt_args
local -a common=({}) subcommands=({})
_arguments -C $common ':command:->command' '*::argument:->argument' && return
if [[ $state == command ]]; then
    _describe command subcommands
    return
fi
case $words[1] in
{}esac
)",
                       zsh_specs(program, "    "), summaries, cases);
}

std::string fish_script(const CommandSyntax& program) {
    const auto word = [](std::string_view text) { return fmt::format("'{}'", escaped(text, "'\\")); };
    std::string script = "# Written by `thalweg completion fish`.\ncomplete -c thalweg -f\n";
    const auto add = [&](const std::string& condition, const CommandSyntax& command) {
        for (const OptionSyntax& option : command.options) {
            script += "complete -c thalweg" + condition;
            for (const std::string& flag : option.flags)
                script += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
            const Offer offer = offer_for(option);
            if (!option.flags.empty() && !option.value.empty())
                script += offer.kind == Offer::Kind::files ? " -r" : " -x";
            if (offer.kind == Offer::Kind::files) script += " -F";
            if (offer.kind == Offer::Kind::folders) script += " -a '(__fish_complete_directories)'";
            if (offer.kind == Offer::Kind::words) script += " -a " + word(offer.words);
            script += option.flags.empty() ? "\n" : " -d " + word(option.help) + "\n";
        }
    };
    add("", program);
    std::string names;
    for (const CommandSyntax& command : program.commands) names += " " + command.name;
    for (const CommandSyntax& command : program.commands) {
        script += fmt::format("complete -c thalweg -n 'not __fish_seen_subcommand_from{}' -a {} -d {}\n",
                              names, command.name, word(command.summary));
        add(fmt::format(" -n '__fish_seen_subcommand_from {}'", command.name), command);
    }
    return script;
}

}  // namespace

void run_completion(const Arguments& arguments, Console& console) {
    const std::string& shell = arguments.input;
    if (shell != "bash" && shell != "zsh" && shell != "fish")
        throw InputError(
            fmt::format("there is no completion for \"{}\". Choose bash, zsh or fish.", abridge(shell)));
    const CommandSyntax program = program_syntax();
    const std::string script = shell == "bash"  ? bash_script(program)
                               : shell == "zsh" ? zsh_script(program)
                                                : fish_script(program);
    console.result(script, Json::object({{"script", script}}));
}

}  // namespace thalweg
