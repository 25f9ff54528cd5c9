// time-neighbors STORE WORDS: prints the seconds that the library takes for the neighbours of each word in turn, and
// then the nearest of each.

#include <fmt/format.h>

#include <chrono>
#include <string>
#include <vector>

#include "freshet/lists.hpp"
#include "freshet/snapshot.hpp"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const freshet::Snapshot snapshot = freshet::Snapshot::open(argv[1]);
  const std::vector<std::string> words = freshet::read_words(argv[2]);
  const auto nearest_of_each = [&] {
    std::vector<std::string> nearest;
    for (const std::string& word : words) nearest.push_back(snapshot.neighbors(word).at(0).word);
    return nearest;
  };
  nearest_of_each();  // Brings the files' pages in.
  const auto start = std::chrono::steady_clock::now();
  const std::vector<std::string> nearest = nearest_of_each();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  fmt::print("{}\n{}\n", taken.count(), fmt::join(nearest, "\n"));
}
