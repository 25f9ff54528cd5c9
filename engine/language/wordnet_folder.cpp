#include "engine/language/wordnet_folder.hpp"

#include <fstream>
#include <sstream>

#include "freshet/errors.hpp"

namespace freshet {

std::optional<std::filesystem::path> find_wordnet(const std::filesystem::path& path) {
  for (const std::filesystem::path& folder : {path, path / "dict"}) {
    if (exists(folder / "data.noun")) return folder;
  }
  return std::nullopt;
}

wordnet::Database read_wordnet(const std::filesystem::path& folder) {
  return wordnet::parse_database([&](const std::string& name) {
    std::ifstream file(folder / name, std::ios::binary);
    if (!file) throw InputError((folder / name).string() + ": this part of WordNet's database cannot be read");
    std::ostringstream text;
    text << file.rdbuf();
    return std::move(text).str();
  });
}

}  // namespace freshet
