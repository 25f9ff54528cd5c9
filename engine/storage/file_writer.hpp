#pragma once

#include <cstdint>
#include <vector>

#include "engine/storage/posix.hpp"
#include "engine/storage/store_file.hpp"
#include "engine/storage/workspace.hpp"

namespace freshet {

/// Writes a StoreFile, section by section. A file that is not finished is removed.
class FileWriter {
 public:
  explicit FileWriter(Workspace& workspace);
  ~FileWriter();

  Workspace& workspace() const { return *workspace_; }

  /// Ends the last section.
  void begin_section(std::uint64_t id);
  void append(Bytes bytes);
  void add_section(std::uint64_t id, Bytes bytes) {
    begin_section(id);
    append(bytes);
  }

  /// The file can be read at once, but is durable only when a commit names it.
  SharedFile finish();

 private:
  void pad();
  void write_blocks(Bytes bytes);

  Workspace* workspace_;
  FileName name_;
  Descriptor file_;
  Blob buffer_;
  std::uint64_t size_ = 0;
  std::uint64_t unsynced_ = 0;
  std::vector<std::uint64_t> checksums_;
  std::vector<SectionEntry> sections_;
  bool finished_ = false;
};

}  // namespace freshet
