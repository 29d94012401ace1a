// host_in_locale WORLD: a game that takes the user's locale, and prints hashes of what the library gives it.
#include <thalweg/environment.h>
#include <thalweg/thalweg.h>

#include <clocale>
#include <cstdio>
#include <locale>
#include <string_view>
#include <vector>

namespace {

template <class T>
void print_hash(const char* name, const std::vector<T>& values) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    std::printf("%s %zx\n", name, std::hash<std::string_view>()(bytes));
}

bool look(const thalweg_world* world, const thalweg_env* env, thalweg_error* error) {
    thalweg_path_point road = THALWEG_PATH_POINT_INIT;
    if (thalweg_env_nearest_path(env, 0, 0, &road, error) != THALWEG_OK) return false;
    print_hash("road", std::vector{road.centre[0], road.centre[1], road.half_width});

    std::vector<float> height_m(THALWEG_CHUNK_COLUMNS);
    thalweg_chunk_buffers buffers = THALWEG_CHUNK_BUFFERS_INIT;
    buffers.count = height_m.size();
    buffers.height_m = height_m.data();
    const auto chunk = [&](int axis) { return static_cast<int>(road.centre[axis]) / THALWEG_CHUNK_SIDE; };
    if (thalweg_world_read_chunk(world, chunk(0), chunk(1), &buffers, error) != THALWEG_OK) return false;
    print_hash("chunk", height_m);
    return true;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
    if (std::setlocale(LC_ALL, "") != nullptr) std::locale::global(std::locale(""));
    std::fprintf(stderr, "%.1f\n", 0.5);
    thalweg_error error{};
    thalweg_world* world = nullptr;
    thalweg_env* env = nullptr;
    const bool ok = thalweg_world_open(argv[1], nullptr, &world, &error) == THALWEG_OK &&
                    thalweg_env_create(world, nullptr, &env, &error) == THALWEG_OK &&
                    look(world, env, &error);
    if (!ok) std::fprintf(stderr, "%s\n", error.message);
    thalweg_env_destroy(env);
    thalweg_world_close(world);
    return ok ? 0 : 1;
}
