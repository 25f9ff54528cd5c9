#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <random>

#include "engine/lsm/changes.hpp"
#include "freshet/errors.hpp"
#include "scratch_folder.hpp"

namespace freshet {
namespace {

using Model = std::map<Key, std::string>;

Model scanned(const TableStack& stack, Key first, Key last) {
  Model found;
  stack.scan(first, last, [&](Key key, Bytes value) { found.emplace(key, text_of(value)); });
  return found;
}

class Storage : public testing::TestWithParam<unsigned> {
 protected:
  SharedFile write_file(const std::string& text) {
    FileWriter file(workspace_);
    file.add_section(7, bytes_of(text));
    return file.finish();
  }
  auto names(const FileName& name) const {
    return testing::ThrowsMessage<StoreError>(testing::HasSubstr((folder_ / name.text()).string()));
  }

  ScratchFolder folder_;
  Directory directory_{folder_.path(), Directory::Use::kWriting};
  Workspace workspace_{directory_, 0};
};
INSTANTIATE_TEST_SUITE_P(Seeds, Storage, testing::Range(0U, 4U));

// The seeds cover dense and sparse keys, with values of one size and of many.
TEST_P(Storage, LayersBehaveAsAMap) {
  std::mt19937_64 random(GetParam());
  const Key spread = GetParam() % 2 == 0 ? 1 : kLastKey / 200;
  const auto any_key = [&] { return random() % 201 * spread; };
  Layers layers;
  Model model;
  for (int epoch = 0; epoch < 60; ++epoch) {
    TableChanges changes;
    for (auto left = epoch % 20 == 0 ? 2000 : random() % 10; left > 0; --left) {
      const Key key = any_key();
      if (epoch > 0 && random() % 3 == 0) {
        changes.erase(key);
        model.erase(key);
      } else {
        changes.put(key, bytes_of(model[key] = std::string(GetParam() < 2 ? 8 : random() % 90, 'a' + epoch % 26)));
      }
    }
    layers = apply_changes(layers, {&changes, 1}, workspace_);
    const TableStack stack(layers, 0);
    ASSERT_LT(stack.depth(), 12);
    ASSERT_EQ(scanned(stack, 0, kLastKey), model);
    for (int probe = 0; probe < 20; ++probe) {
      const Key first = any_key();
      const Key last = std::max(first, any_key());
      ASSERT_EQ(scanned(stack, first, last), Model(model.lower_bound(first), model.upper_bound(last)));
      ASSERT_EQ(text_of(stack.find(first).value_or(bytes_of("none"))), model.contains(first) ? model[first] : "none");
    }
  }
}

TEST_F(Storage, AFlippedByteIsNeverAnsweredFrom) {
  const std::string text(3 * kBlockBytes, 'a');
  const FileName name = write_file(text)->name();
  const auto flip = [&](std::uint64_t at) {
    std::fstream file(folder_ / name.text(), std::ios::in | std::ios::out | std::ios::binary);
    const auto byte = static_cast<char>(file.seekg(static_cast<std::streamoff>(at)).get() ^ 1);
    file.seekp(static_cast<std::streamoff>(at)).put(byte);
  };
  const auto read = [&] { StoreFile(directory_, name, StoreFile::Origin::kDisk).section(7).all(); };
  for (std::uint64_t at = 0; at < name.bytes; at += at < text.size() ? 1024 : 1) {
    flip(at);
    EXPECT_THAT(read, names(name)) << "byte " << at;
    flip(at);
  }
  EXPECT_NO_THROW(read());
}

TEST_F(Storage, ATruncatedFileIsNamed) {
  const FileName name = write_file("otter")->name();
  std::filesystem::resize_file(folder_ / name.text(), name.bytes - 1);
  EXPECT_THAT([&] { StoreFile(directory_, name, StoreFile::Origin::kDisk); }, names(name));
}

TEST_F(Storage, ASweepSparesFilesOnTheirWayToACommit) {
  const auto exists = [&](const FileName& name) { return std::filesystem::exists(folder_ / name.text()); };
  const std::vector<SharedFile> old{write_file("old")};
  const std::vector<SharedFile> current{write_file("current")};
  const SharedFile coming = write_file("coming");
  const FileName dropped = write_file("dropped")->name();
  workspace_.sync(old);
  workspace_.sync(current);
  workspace_.sweep(current);
  EXPECT_TRUE(exists(current[0]->name()) && exists(coming->name()));
  EXPECT_FALSE(exists(old[0]->name()) || exists(dropped));
  EXPECT_EQ(text_of(old[0]->section(7).all()), "old");
}

}  // namespace
}  // namespace freshet
