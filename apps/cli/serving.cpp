#include "apps/cli/serving.hpp"

#include <cstdlib>

#include "apps/cli/terminal.hpp"
#include "apps/cli/word_list.hpp"
#include "engine/io/delimited_text.hpp"
#include "engine/io/line_reader.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::cli {
namespace {

/// Never from the command line, which every user of the machine can see.
std::string read_token(const std::string& file) {
  if (file.empty()) {
    const char* const variable = std::getenv("FRESHET_TOKEN");
    return std::string(trim(variable ? variable : ""));
  }
  LineReader reader(file);
  const std::string_view token = trim(reader.next().value_or(""));
  if (token.empty()) throw InputError(file + ": the first line holds no token");
  return std::string(token);
}

}  // namespace

void Serving::declare(Command& command, const std::string& address_option) {
  const std::string help = options_.listen.empty() ? "Serve the HTTP API and the explorer here meanwhile."
                                                   : "Where to listen; " + options_.listen + " by default.";
  command.option(address_option, &options_.listen, help + " The host is 127.0.0.1 unless given.")
      .value_name("[HOST:]PORT");
  command.flag("--writable", &options_.writable, "Let HTTP clients post and delete articles.");
  command
      .option("--token-file", &token_file_,
              "The bearer token that a write must carry; else that in $FRESHET_TOKEN. Needed beyond loopback.")
      .value_name("FILE");
  command.option("--allow-origin", &options_.allowed_origins, "Let this site's pages read, or * for all. Repeats.")
      .value_name("URL");
  command.option("--allow-host", &options_.allowed_hosts, "A name by which a proxy reaches the server. Repeats.")
      .value_name("NAME");
  command.option("--block", &block_file_, "Words to keep out of the server's answers, in any form.").value_name("FILE");
}

template <class Store>
std::unique_ptr<server::Server> Serving::start_on(Store&& store) const {
  if (options_.listen.empty()) {
    if (options_.writable) throw UsageError("--writable needs an address to serve on");
    return nullptr;
  }
  server::ServerOptions options = options_;
  options.token = read_token(token_file_);
  if (!block_file_.empty()) options.blocked_words = read_word_list(block_file_);
  auto server = std::make_unique<server::Server>(std::forward<Store>(store), options);
  warn("serving on " + server->url());
  return server;
}

std::unique_ptr<server::Server> Serving::start(Engine& engine) const { return start_on(engine); }

std::unique_ptr<server::Server> Serving::start(Snapshot snapshot) const { return start_on(std::move(snapshot)); }

}  // namespace freshet::cli
