#include "pipelines/follow/credentials.hpp"

#include <vector>

#include "engine/io/line_reader.hpp"
#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::follow {

Credentials read_credentials(const std::string& file) {
  std::vector<std::string> fields;
  const auto add = [&](std::string_view text) {
    if (!trim(text).empty()) fields.emplace_back(trim(text));
  };

  LineReader lines(file);
  while (const auto line = lines.next()) {
    // No user's name holds a colon.
    const std::size_t colon = fields.empty() ? line->find(':') : std::string_view::npos;
    add(line->substr(0, colon));
    if (colon != std::string_view::npos) add(line->substr(colon + 1));
    if (fields.size() > 2) break;
  }
  if (fields.size() != 2) {
    throw InputError(file + ": expected two lines, a name such as Alice@freshet and then its bot password");
  }
  return {fields[0], fields[1]};
}

}  // namespace freshet::follow
