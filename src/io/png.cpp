#include "io/png.hpp"
