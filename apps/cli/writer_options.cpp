#include "apps/cli/writer_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/io/delimited_text.hpp"
#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::cli {

void WriterOptions::declare_resources(Command& command) {
  declare(command, resource_settings());
  command.flag("--keep-basis", &keep_basis_, "Fit no new basis, so that exported vectors stay comparable.");
}

void WriterOptions::declare_settings(Command& command) {
  declare(command, store_settings());
  command.option("--config", &config_file_, "Settings in TOML, such as window = 5. The command line wins over them.")
      .value_name("FILE");
}

Options WriterOptions::options() const {
  Options options = config_file_.empty() ? Options() : read_config(config_file_);
  for (const auto& [setting, text] : values_) {
    if (text) setting->apply(*text, "--", options);
  }
  options.keep_basis |= keep_basis_;
  return options;
}

void WriterOptions::declare(Command& command, std::span<const Setting> settings) {
  for (const Setting& each : settings) {
    command.option(std::string("--") + each.name, &values_[&each], each.help).value_name(each.value_name);
  }
}

void declare_namespaces(Command& command, std::string* list) {
  command.option("--namespaces", list, "The namespaces to read, by number; 0, the articles, by default.")
      .value_name("N,...");
}

std::vector<int> parse_namespaces(const std::string& list) {
  if (list.empty()) return {0};
  std::set<int> ids;
  for (std::size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    const std::string_view item = trim(std::string_view(list).substr(start, end - start));
    const auto id = to_number<int>(item);
    if (!id || *id < 0) throw UsageError(fmt::format("--namespaces: \"{}\" is not a whole number of at least 0", item));
    ids.insert(*id);
  }
  return {ids.begin(), ids.end()};
}

}  // namespace freshet::cli
