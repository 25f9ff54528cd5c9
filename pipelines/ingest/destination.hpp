#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/flow/engine.hpp"
#include "engine/io/bzip2_source.hpp"
#include "freshet/options.hpp"

namespace freshet::input {

/// The store that an ingest writes. A new one is made as late as can be, so that it takes the language of its input.
class Destination {
 public:
  /// Starts what runs beside an engine, such as a server. The result is destroyed before that engine is.
  using Attend = std::function<std::shared_ptr<void>(Engine&)>;

  /// Opens the store at once if it exists.
  Destination(std::filesystem::path folder, Options options, Attend attend);

  /// Takes the language that the first input states, if any. A store that was made while waiting for it is made anew.
  void settle_language(const std::string& stated);
  /// Makes the store if there is none yet.
  Engine& engine();
  bool is_open() const noexcept { return engine_.has_value(); }

  /// The engine's threads, and the caller's until the language is settled.
  Workers workers();

 private:
  void unmake();

  std::filesystem::path folder_;
  Options options_;
  Attend attend_;
  bool language_is_settled_;
  std::optional<Engine> engine_;
  std::shared_ptr<void> attendants_;
};

}  // namespace freshet::input
