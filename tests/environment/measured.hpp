#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/keeper.hpp"

namespace thalweg::environment {

/// Shows a measured value in the results that `--gtest_output` writes.
inline double noted(const std::string& name, double value) {
    testing::Test::RecordProperty(name, fmt::format("{:.6g}", value));
    return value;
}

template <class System>
std::vector<std::uint8_t> saved(System& system) {
    Keeper saver;
    system.keep(saver);
    return saver.take_bytes();
}

template <class System>
void restore(System& system, std::span<const std::uint8_t> bytes) {
    Keeper restorer(bytes);
    system.keep(restorer);
}

}  // namespace thalweg::environment
