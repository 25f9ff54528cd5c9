#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/lsm/posix.hpp"
#include "engine/lsm/store_file.hpp"
#include "engine/lsm/workspace.hpp"

namespace freshet {

/// Writes a StoreFile, section by section. A file that is not finished is removed.
class FileWriter {
 public:
  explicit FileWriter(Workspace& workspace);
  ~FileWriter();

  Workspace& workspace() const { return *workspace_; }

  /// Ends the last section.
  void begin_section(std::uint64_t id);
  void append(Bytes bytes) {
    if (bytes.size() > kBufferBytes - buffered_) return append_long(bytes);
    std::ranges::copy(bytes, &buffer_[buffered_]);
    buffered_ += bytes.size();
  }
  void add_section(std::uint64_t id, Bytes bytes) {
    begin_section(id);
    append(bytes);
  }

  /// The file can be read at once, but is durable only when a commit names it.
  SharedFile finish();

 private:
  static constexpr std::size_t kBufferBytes = 64 * kBlockBytes;

  void append_long(Bytes bytes);
  void end_section();
  void write_blocks(Bytes bytes);

  Workspace* workspace_;
  FileName name_;
  Descriptor file_;
  std::unique_ptr<std::byte[]> buffer_;
  std::size_t buffered_ = 0;
  std::uint64_t written_ = 0;
  std::vector<std::uint64_t> checksums_;
  std::vector<SectionEntry> sections_;
  bool finished_ = false;
};

}  // namespace freshet
