#pragma once

#include <span>
#include <string>
#include <string_view>

#include "freshet/options.hpp"

namespace freshet::cli {

/// One of the Options, by the name that a command line and a configuration file both give it.
struct Setting {
  const char* name;
  const char* value_name;
  const char* help;
  void (*assign)(Options&, const std::string& text);

  /// Throws UsageError for a wrong value, with `origin` before the setting's name.
  void apply(const std::string& text, std::string_view origin, Options& options) const;
};

/// What each run may choose anew.
std::span<const Setting> resource_settings();
/// What is fixed when a store is made.
std::span<const Setting> store_settings();

/// The settings in a TOML file. Throws UsageError with the file and the line.
Options read_config(const std::string& path);

}  // namespace freshet::cli
