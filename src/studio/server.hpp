// HTTP on loopback, for the studio's own page alone. See docs/studio-server.md.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "view/reply.hpp"

namespace thalweg::studio {

/// A request that has passed the guards.
struct Request {
    bool post = false;
    std::string_view path;
    const view::Query& query;
    std::string_view body;
};

/// Gives nothing for a path that it does not know. Many threads call it at once.
using Handler = std::function<std::optional<view::Reply>(const Request&)>;

/// The most that a request may carry: a dropped file, a sheet's pixels, and anything else.
constexpr std::size_t kMostFileBytes = std::size_t{1} << 30;
constexpr std::size_t kMostSheetBytes = std::size_t{256} << 20;
constexpr std::size_t kMostOtherBytes = std::size_t{4} << 20;

/// Whether this build holds the pages.
bool has_pages();

/// Serves the pages, and hands all else to a handler, on threads of its own, for as long as it lives.
class Server {
public:
    /// Port 0 takes any that is free. Throws InputError if the port cannot be had.
    Server(int port, Handler handler);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    int port() const;
    const std::string& token() const;
    /// What lets a browser in to the page "/" or "/view".
    std::string address(std::string_view page) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg::studio
