#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "apps/cli/command.hpp"
#include "freshet/options.hpp"

namespace freshet::cli {

struct Setting;

/// The options of a command that writes to a store. It must stay where it is once they are declared.
class WriterOptions {
 public:
  /// --threads, --memory and --keep-basis.
  void declare_resources(Command& command);
  /// --language and all else that is fixed when a store is made, and --config.
  void declare_settings(Command& command);

  /// The command line's values, and the --config file's for the rest. Throws UsageError.
  Options options() const;

 private:
  void declare(Command& command, std::span<const Setting> settings);

  std::map<const Setting*, std::optional<std::string>> values_;
  std::string config_file_;
  bool keep_basis_ = false;
};

}  // namespace freshet::cli
