// Streams articles into a store on one thread, and asks about a word on another while they arrive.
//
//   live_query STORE WORD < articles.txt        Each line is an article.

#include <freshet/writer.hpp>

#include <chrono>
#include <future>
#include <iostream>
#include <string>

namespace {

freshet::Snapshot ingest(freshet::Writer& writer) {
  int number = 0;
  for (std::string line; std::getline(std::cin, line);) writer.put({.id = std::to_string(++number), .text = line});
  return writer.settle();
}

void show_neighbors(const freshet::Snapshot& snapshot, const std::string& word) {
  std::cout << "epoch " << snapshot.epoch() << ", " << snapshot.info().articles << " articles:";
  try {
    for (const auto& neighbor : snapshot.neighbors(word, {.count = 5})) std::cout << ' ' << neighbor.word;
  } catch (const freshet::NotFound& unknown) {
    std::cout << ' ' << unknown.what();
  }
  std::cout << std::endl;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw freshet::UsageError("usage: live_query STORE WORD < articles.txt");

  freshet::Writer writer(argv[1]);
  auto settled = std::async(std::launch::async, [&] { return ingest(writer); });
  while (settled.wait_for(std::chrono::milliseconds(250)) == std::future_status::timeout) {
    show_neighbors(writer.snapshot(), argv[2]);
  }
  show_neighbors(settled.get(), argv[2]);
} catch (const freshet::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
