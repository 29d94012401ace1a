// Guesses what an unknown painting shows. See docs/legend.md.
#pragma once

#include <string>
#include <vector>

#include "core/colour.hpp"
#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

enum class Guess {
    ocean,
    shelf,
    /// Its colour says nothing of its relief, so plates raise ranges on it.
    land,
    plain,
    forest,
    desert,
    mountain,
    ice,
    line,
};

struct DraftClass {
    Guess guess = Guess::land;
    Colour colour;
    /// Of the painting's area.
    double share = 0;
    /// Of a sea: from 0 for the palest to 1 for the darkest.
    double deepness = 1;
    /// It has no colour, and takes the strokes at a pole.
    bool derived = false;

    bool sea() const { return guess == Guess::ocean || guess == Guess::shelf; }
};

struct Draft {
    /// In the order of `Guess`, and then the largest first. Empty if the painting is wholly transparent.
    std::vector<DraftClass> classes;
    bool wraps = false;
    double width_km = 0;
    /// Sentences on how the painting was read.
    std::vector<std::string> reasons;
};

Draft draft_planet(const Context& ctx, const Grid<Pixel>& pixels);

}  // namespace thalweg
