// The files of --pairs, --items, --titles, --block and --credentials, and how their rows are shown on a terminal.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "apps/cli/batch.hpp"
#include "apps/cli/terminal.hpp"
#include "freshet/lists.hpp"
#include "pipelines/follow/session.hpp"

namespace freshet::cli {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void show(std::string_view question, const std::string& path) {
  TextTable table;
  for (const BatchRow& row : read_batch(*questions::find_question(question), path)) {
    for (const std::string_view name : row.arguments.names()) table.add({row.arguments.find(name)->text, row.fault});
  }
  require(table.text().find_first_of("\x1b\r\t") == std::string::npos);
}

void read(char reader, const std::string& path) {
  if (reader == 'P') return show("similarity", path);
  if (reader == 'I') return show("substitute", path);
  if (reader == 'T') return show("related", path);
  if (reader == 'C') return require(!mediawiki::read_credentials(path).password.empty());
  for (const std::string& word : read_words(path)) require(!word.empty());
}

}  // namespace
}  // namespace freshet::cli

/// The first byte picks the reader.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int kFile = ::memfd_create("batch", 0);
  if (size == 0) return 0;
  std::cerr.setstate(std::ios::failbit);  // No warnings.
  freshet::cli::require(::ftruncate(kFile, 0) == 0 && ::pwrite(kFile, data + 1, size - 1, 0) >= 0);
  try {
    freshet::cli::read(static_cast<char>(data[0]), "/proc/self/fd/" + std::to_string(kFile));
  } catch (const freshet::InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}
