// Run by the build: compiles WordNet's database into the tables that built_in.cpp embeds.

#include <filesystem>
#include <fstream>
#include <iostream>

#include "engine/language/wordnet_folder.hpp"
#include "freshet/errors.hpp"
#include "operators/primitives/packed_arrays.hpp"
#include "operators/wordnet/derive.hpp"

namespace {

using namespace freshet;

Blob compile(const std::filesystem::path& folder) {
  const auto database = read_wordnet(folder);
  const Blob morphology = wordnet::derive_morphology(database);
  PackedWriter writer;
  writer.bytes(morphology);
  writer.bytes(wordnet::derive_graph(database));
  writer.bytes(wordnet::derive_senses(database, morphology));
  return std::move(writer).finish();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw UsageError("usage: generate_wordnet WORDNET_FOLDER OUTPUT");
  const Blob tables = compile(argv[1]);
  std::ofstream output(argv[2], std::ios::binary);
  if (!(output << text_of(tables) << std::flush)) throw Error(std::string("cannot write ") + argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
