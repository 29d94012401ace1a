#include "studio/server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <algorithm>
#include <charconv>
#include <random>
#include <thread>
#include <utility>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "pipeline/memory.hpp"

namespace thalweg {

/// From cmake/Web.cmake.
#ifdef THALWEG_HAS_PAGES
std::span<const EmbeddedFile> web_files();
#else
static std::span<const EmbeddedFile> web_files() {
    return {};
}
#endif

namespace studio {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
/// A connection keeps its thread, and a browser opens six. Most only wait.
constexpr std::size_t kThreads = 48;
constexpr std::size_t kLongestPath = 256;
constexpr const char* kPlainText = "text/plain; charset=utf-8";
constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; worker-src 'self' blob:; frame-src 'self'; frame-ancestors 'self'; "
    "base-uri 'none'; form-action 'none'";
constexpr const char* kIcon =
    R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="3" )"
    R"(fill="#3f6b4a"/><path d="M9 0C2 6 14 9 6 16" fill="none" stroke="#bfe3f5" stroke-width="2"/></svg>)";

struct Refusal {
    int status = 0;
    std::string reason;
};

std::string new_token() {
    std::random_device entropy;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

/// In a time that does not tell how much of it was right.
bool same_secret(std::string_view given, std::string_view secret) {
    if (given.size() != secret.size()) return false;
    int difference = 0;
    for (std::size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
    return difference == 0;
}

std::size_t most_bytes(std::string_view path) {
    const bool is_sheet = path == "/api/sheet" || path == "/view/api/textures/set";
    if (path != "/api/start" && !is_sheet) return kMostOtherBytes;
    // A body is held whole, in a string that doubles as it grows.
    const auto room = static_cast<std::size_t>(memory_limit().bytes / 3);
    return std::clamp(room, kMostOtherBytes, is_sheet ? kMostSheetBytes : kMostFileBytes);
}

std::optional<Refusal> check_size(const httplib::Request& request) {
    if (request.path.size() > kLongestPath) return Refusal{414, "The path is too long."};
    // The library would unpack either to any size.
    if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding"))
        return Refusal{411, "Send the body as it is, with a Content-Length."};
    if (!request.has_header("Content-Length")) return std::nullopt;
    const std::string length = request.get_header_value("Content-Length");
    const std::size_t most = request.method == "POST" ? most_bytes(request.path) : 0;
    std::size_t bytes = 0;
    const auto [end, fault] = std::from_chars(length.data(), length.data() + length.size(), bytes);
    if (fault == std::errc() && end == length.data() + length.size() && bytes <= most) return std::nullopt;
    return Refusal{413, fmt::format("That is too large. The most is {} MB.", most >> 20)};
}

/// Answers, and then hangs up, so that a body that was never read is not taken for the next request.
void refuse(const Refusal& refusal, httplib::Response& response) {
    response.status = refusal.status;
    response.set_header("Connection", "close");
    response.set_content_provider(
        refusal.reason.size(), kPlainText,
        [reason = refusal.reason](std::size_t, std::size_t, httplib::DataSink& sink) {
            sink.write(reason.data(), reason.size());
            return false;
        });
}

std::optional<view::Reply> page_at(std::string_view path) {
    if (path == "/favicon.ico") return view::Reply{"image/svg+xml", kIcon};
    const std::string_view name = path == "/"       ? "studio.html"
                                  : path == "/view" ? "view.html"
                                                    : path.substr(1);
    for (const EmbeddedFile& file : web_files()) {
        if (file.path != name) continue;
        const char* type = name.ends_with(".html") ? "html" : name.ends_with(".css") ? "css" : "javascript";
        return view::Reply{fmt::format("text/{}; charset=utf-8", type), std::string(file.bytes)};
    }
    return std::nullopt;
}

void send(view::Reply reply, httplib::Response& response) {
    if (!reply.next) {
        response.body = std::move(reply.body);
        response.set_header("Content-Type", reply.type);
        return;
    }
    const auto stream = std::make_shared<view::Reply>(std::move(reply));
    response.set_chunked_content_provider(stream->type, [stream](std::size_t, httplib::DataSink& sink) {
        std::string bytes = std::exchange(stream->body, {});
        bool more = true;
        try {
            if (bytes.empty()) more = stream->next(bytes);
        } catch (const std::exception&) {
            return false;  // The status has gone out already. A broken stream is all that can be said.
        }
        // An empty chunk would end the response.
        if (bytes.empty() ? !sink.is_writable() : !sink.write(bytes.data(), bytes.size())) return false;
        if (!more) sink.done();
        return true;
    });
}

}  // namespace

bool has_pages() {
    return !web_files().empty();
}

struct Server::State {
    Handler handler;
    std::string token = new_token();
    int port = 0;
    httplib::Server http;
    std::thread listener;

    /// Cookies know no ports, so two studios need two names.
    std::string cookie_name() const { return fmt::format("thalweg{}=", port); }

    bool has_cookie(const httplib::Request& request) const {
        const std::string cookies = fmt::format("; {}", request.get_header_value("Cookie"));
        const std::string name = fmt::format("; {}", cookie_name());
        const std::size_t at = cookies.find(name);
        return at != std::string::npos &&
               same_secret(std::string_view(cookies).substr(at + name.size(), token.size()), token);
    }

    bool brings_token(const httplib::Request& request) const {
        return request.method == "GET" && (request.path == "/" || request.path == "/view") &&
               same_secret(request.get_param_value("token"), token);
    }

    std::optional<Refusal> check(const httplib::Request& request) const {
        // A name that a stranger has pointed at this machine arrives in Host. Port 80 goes without saying.
        const std::string host = request.get_header_value("Host");
        const std::string suffix = port == 80 ? "" : fmt::format(":{}", port);
        if (host != kLoopback + suffix && host != "localhost" + suffix)
            return Refusal{403, "The studio answers only at 127.0.0.1 and localhost, on its own port."};
        if (brings_token(request)) return check_size(request);
        // A page on another port of this machine is sent the cookie too.
        const std::string site = request.get_header_value("Sec-Fetch-Site");
        if ((request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) ||
            (!site.empty() && site != "same-origin" && site != "none"))
            return Refusal{403, "Only the studio's own page may ask this."};
        if (!has_cookie(request))
            return Refusal{403, "Open the address that `thalweg studio` printed. It changes with every run."};
        if (request.method != "GET" && request.method != "POST") return Refusal{405, "Use GET or POST."};
        return check_size(request);
    }

    /// Trades the token in the address for a cookie, and sends the browser on without it.
    void admit(const httplib::Request& request, httplib::Response& response) const {
        httplib::Params rest = request.params;
        rest.erase("token");
        const std::string target =
            rest.empty() ? request.path : httplib::append_query_params(request.path, rest);
        response.set_header("Set-Cookie", cookie_name() + token + "; Path=/; HttpOnly; SameSite=Strict");
        const std::string site = request.get_header_value("Sec-Fetch-Site");
        if (site != "cross-site" && site != "same-site") {
            response.set_redirect(target, 303);
            return;
        }
        // A link in a terminal that is itself a web page: a redirect would still count as that page's.
        response.set_header("Refresh", "0; url=" + target);
        response.set_content("Opening the studio.", kPlainText);
    }

    void answer(const httplib::Request& request, httplib::Response& response) const {
        if (brings_token(request)) {
            admit(request, response);
            return;
        }
        const auto fail = [&](int status, const char* reason) {
            response.status = status;
            response.set_content(reason, kPlainText);
        };
        try {
            const bool post = request.method == "POST";
            const view::Query query({request.params.begin(), request.params.end()});
            std::optional<view::Reply> reply = post ? std::nullopt : page_at(request.path);
            if (!reply) reply = handler({post, request.path, query, request.body});
            if (reply) {
                send(std::move(*reply), response);
            } else {
                fail(404, "There is no such route.");
            }
        } catch (const InputError& error) {
            fail(400, error.what());
        } catch (const std::bad_alloc&) {
            fail(500, "Out of memory.");
        } catch (const std::exception& error) {
            fail(500, error.what());
        }
    }

    void configure() {
        http.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };  // NOLINT(*-owning-memory)
        // The library's own choice, SO_REUSEPORT, would share a port that is in use.
        http.set_socket_options([](int socket) {
            const int yes = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
        });
        http.set_tcp_nodelay(true);
        http.set_keep_alive_max_count(10000);
        http.set_keep_alive_timeout(1);  // Stopping waits for it.
        http.set_default_headers({{"Content-Security-Policy", kPolicy},
                                  {"X-Content-Type-Options", "nosniff"},
                                  {"Referrer-Policy", "same-origin"},
                                  {"Cross-Origin-Resource-Policy", "same-origin"},
                                  {"Cache-Control", "no-store"}});
        http.set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
            // The library has no switch for compression, ranges or forms, and goes by the request.
            auto& plain = const_cast<httplib::Request&>(request);  // NOLINT(*-const-cast)
            plain.headers.erase("Accept-Encoding");
            plain.headers.erase("Content-Type");
            plain.ranges.clear();
            if (const std::optional<Refusal> refusal = check(request)) {
                refuse(*refusal, response);
                return httplib::Server::HandlerResponse::Handled;
            }
            if (!request.has_header("Content-Length")) plain.set_header("Content-Length", "0");
            return httplib::Server::HandlerResponse::Unhandled;
        });
        const httplib::Server::Handler all = [this](const httplib::Request& request,
                                                    httplib::Response& response) {
            answer(request, response);
        };
        http.Get("/.*", all);
        http.Post("/.*", all);
    }
};

Server::Server(int port, Handler handler) : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.handler = std::move(handler);
    state.configure();
    state.port = port == 0                                  ? state.http.bind_to_any_port(kLoopback)
                 : state.http.bind_to_port(kLoopback, port) ? port
                                                            : -1;
    if (state.port < 0) {
        throw InputError(
            fmt::format("port {} {}. Give another with --port, or --port 0 for any that is free.", port,
                        errno == EACCES ? "is kept for the system" : "is in use, perhaps by another studio"));
    }
    state.listener = std::thread([&state] { state.http.listen_after_bind(); });
    // Until then the library ignores `stop`.
    while (!state.http.is_running()) std::this_thread::yield();
}

Server::~Server() {
    state_->http.stop();
    state_->listener.join();
}

int Server::port() const {
    return state_->port;
}

const std::string& Server::token() const {
    return state_->token;
}

std::string Server::address(std::string_view page) const {
    return fmt::format("http://{}:{}{}?token={}", kLoopback, state_->port, page, state_->token);
}

}  // namespace studio
}  // namespace thalweg
