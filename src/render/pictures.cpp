#include "render/pictures.hpp"
