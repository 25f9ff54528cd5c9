#include "pipelines/ingest/destination.hpp"

#include <thread>
#include <utility>

#include "engine/store/manifest.hpp"
#include "operators/language/languages.hpp"

namespace freshet::input {

Destination::Destination(std::filesystem::path folder, Options options, Attend attend)
    : folder_(std::move(folder)),
      options_(std::move(options)),
      attend_(std::move(attend)),
      language_is_settled_(store_exists(folder_)) {
  if (language_is_settled_) engine();
}

void Destination::settle_language(const std::string& stated) {
  if (!std::exchange(language_is_settled_, true) && !options_.language && !stated.empty()) {
    options_.language = stated;
    if (engine_) {
      const Info info = engine_->publish().info();
      if (info.language != primary_language(stated) && info.articles + info.redirects == 0) unmake();
    }
  }
  engine();
}

Engine& Destination::engine() {
  if (!engine_) attendants_ = attend_(engine_.emplace(folder_, options_));
  return *engine_;
}

Workers Destination::workers() {
  return {options_.threads > 0 ? options_.threads : std::max(1U, std::thread::hardware_concurrency()),
          [this](std::function<void()> task) { language_is_settled_ ? engine().enqueue(std::move(task)) : task(); }};
}

void Destination::unmake() {
  attendants_.reset();
  engine_.reset();
  // In one step, so that a kill leaves no half of a store. The next engine clears its files away.
  std::filesystem::rename(manifest_in(folder_), next_manifest_in(folder_));
}

}  // namespace freshet::input
