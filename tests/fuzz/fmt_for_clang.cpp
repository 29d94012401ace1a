// Clang 18 and later spell this function's symbol otherwise than the compiler that built Debian's fmt 9.
#include <fmt/format.h>

#if FMT_VERSION / 10000 == 9
template void fmt::detail::vformat_to(buffer<char>&, string_view, format_args, locale_ref);
#endif
