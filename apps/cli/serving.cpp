#include "apps/cli/serving.hpp"

#include <cstdlib>
#include <iostream>
#include <memory>

#include "apps/cli/options.hpp"
#include "apps/cli/process.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/mcp/session.hpp"
#include "apps/questions/text.hpp"
#include "apps/server/store_watch.hpp"
#include "freshet/lists.hpp"

namespace freshet::cli {
namespace {

/// Never from the command line, which every user of the machine can see.
std::string read_token(const std::string& file) {
  if (file.empty()) {
    const char* const variable = std::getenv("FRESHET_TOKEN");
    return std::string(questions::trimmed(variable ? variable : ""));
  }
  const ListFile lines = read_lines(file);
  const std::string_view token = lines.rows.empty() ? "" : questions::trimmed(lines.rows.front().text);
  if (token.empty()) throw InputError(file + ": the first line holds no token");
  return std::string(token);
}

}  // namespace

void Serving::declare(Command& command, const std::string& address_option) {
  const std::string help = options_.listen.empty() ? "Serve the HTTP API and the explorer here meanwhile."
                                                   : "Where to listen; " + options_.listen + " by default.";
  command.option(address_option, &options_.listen, help + " The host is 127.0.0.1 unless given.")
      .value_name("[HOST:]PORT");
  command.option("--writable", &options_.writable, "Let HTTP clients post and delete articles.");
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

std::unique_ptr<server::Server> Serving::start(server::ServedStore store, server::IngestStatus* ingest) const {
  if (options_.listen.empty()) {
    if (options_.writable) throw UsageError("--writable needs an address to serve on");
    return nullptr;
  }
  server::ServerOptions options = options_;
  options.token = read_token(token_file_);
  if (!block_file_.empty()) options.blocked_words = read_words(block_file_);
  options.log = warn;
  options.ingest = ingest;
  auto server = std::make_unique<server::Server>(std::move(store), options);
  if (ingest != nullptr) ingest->set_server(server->url(), arguments());
  warn("serving on " + server->url());
  return server;
}

std::vector<std::string> Serving::arguments() const {
  std::vector<std::string> words;
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  if (options_.writable) words.emplace_back("--writable");
  add("--token-file", token_file_);
  for (const std::string& origin : options_.allowed_origins) add("--allow-origin", origin);
  for (const std::string& host : options_.allowed_hosts) add("--allow-host", host);
  add("--block", block_file_);
  return words;
}

void declare_serve(Command& root) {
  struct Call {
    std::string store;
    Serving serving{"8080"};
    WriterOptions writer;
  };
  const auto call = std::make_shared<Call>();
  Command command = root.subcommand("serve", "Answer questions over HTTP, and show the explorer.");
  command.option("STORE", &call->store, "The store's folder. With --writable it may be new.").required();
  call->serving.declare(command, "--listen");
  call->writer.declare_resources(command);
  command.examples({"freshet serve wiki", "freshet serve wiki --listen 0.0.0.0:8080 --writable --token-file token"});
  command.run([call] {
    const Options options = call->writer.options();
    return_freed_memory_promptly(options.memory);
    const Interruption interruption;
    std::optional<Writer> writer;
    if (call->serving.writable()) writer.emplace(call->store, options);
    const auto server = writer ? call->serving.start(&*writer) : call->serving.start(Snapshot::open(call->store));
    try {
      // This commits the upgrade of an old store, now that the server is up.
      if (writer) writer->publish();
    } catch (const StoreError& error) {
      warn(error.what());  // Questions are still answered, and the writer recovers by itself.
    }
    interruption.wait();
  });
}

void declare_mcp(Command& root) {
  struct Call {
    std::string store;
    std::string block_file;
  };
  const auto call = std::make_shared<Call>();
  Command command = root.subcommand("mcp", "Let an assistant search and read a store, by the Model Context Protocol.");
  command.option("STORE", &call->store, "The store's folder.").required();
  command.option("--block", &call->block_file, "Words never to offer, in any form.").value_name("FILE");
  command.examples({"freshet mcp wiki"});
  command.run([call] {
    server::ServerOptions options;
    if (!call->block_file.empty()) options.blocked_words = read_words(call->block_file);
    options.log = warn;
    server::StoreWatch store(Snapshot::open(call->store), options);
    mcp::serve(std::cin, std::cout, [&] { return store.snapshot(); });
  });
}

}  // namespace freshet::cli
