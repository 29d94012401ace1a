#pragma once

#include <stdexcept>
#include <string>

namespace thalweg {

/// What the user gave us is wrong. The message names the file, the place and the cure. Exit code 2.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& message) : std::runtime_error(message) {}
};

/// The input was sound but the run could not finish: a full disk, too little memory. Exit code 1.
class RunError : public std::runtime_error {
public:
    explicit RunError(const std::string& message) : std::runtime_error(message) {}
};

}  // namespace thalweg
