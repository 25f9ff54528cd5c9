#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/heap.hpp"
#include "apps/cli/interruption.hpp"
#include "apps/cli/serving.hpp"
#include "apps/cli/writer_options.hpp"
#include "engine/flow/engine.hpp"

namespace freshet::cli {
namespace {

struct ServeCall {
  void run() const {
    const Options options = writer.options();
    return_freed_memory_promptly();
    const Interruption interruption;
    std::optional<Engine> engine;
    if (serving.writable()) engine.emplace(store, options);
    const auto server = engine ? serving.start(*engine) : serving.start(Snapshot::open(store));
    interruption.wait();
  }

  std::string store;
  Serving serving{"8080"};
  WriterOptions writer;
};

}  // namespace

void declare_serve(Command& program) {
  const auto call = std::make_shared<ServeCall>();
  Command command = program.subcommand("serve", "Answer questions over HTTP, and show the explorer.");
  command.option("STORE", &call->store, "The store's folder. With --writable it may be new.").required();
  call->serving.declare(command, "--listen");
  call->writer.declare_resources(command);
  command.examples({"freshet serve wiki", "freshet serve wiki --listen 0.0.0.0:8080 --writable --token-file token"});
  command.run([call] { call->run(); });
}

}  // namespace freshet::cli
