#include "engine/lsm/file_writer.hpp"

#include <fcntl.h>

#include <array>
#include <utility>

#include "operators/primitives/hash.hpp"

namespace freshet {
namespace {

// A long file goes to disk while it is written, so that its commit has little to wait for.
constexpr std::uint64_t kSyncBytes = 8 << 20;

}  // namespace

FileWriter::FileWriter(Workspace& workspace)
    : workspace_(&workspace),
      name_{.number = workspace.next_file_number()},
      file_(name_.in(workspace.folder()), O_WRONLY | O_CREAT | O_EXCL),
      buffer_(std::make_unique_for_overwrite<std::byte[]>(kBufferBytes + 1)) {}

FileWriter::~FileWriter() {
  std::error_code left_for_the_next_writer;
  if (!finished_) std::filesystem::remove(name_.in(workspace_->folder()), left_for_the_next_writer);
}

void FileWriter::begin_section(std::uint64_t id) {
  end_section();
  sections_.push_back({id, written_ + buffered_, 0});
}

void FileWriter::end_section() {
  static constexpr std::array<std::byte, kSectionAlignment> kZeros{};
  if (sections_.empty()) return;
  sections_.back().size = written_ + buffered_ - sections_.back().offset;
  append(Bytes(kZeros).first(-buffered_ % kSectionAlignment));
}

void FileWriter::append_long(Bytes bytes) {
  const std::size_t room = kBufferBytes - buffered_;
  append(bytes.first(room));
  write_blocks({buffer_.get(), std::exchange(buffered_, 0)});
  for (bytes = bytes.subspan(room); bytes.size() >= kBufferBytes; bytes = bytes.subspan(kBufferBytes)) {
    write_blocks(bytes.first(kBufferBytes));
  }
  append(bytes);
}

void FileWriter::write_blocks(Bytes bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += kBlockBytes) {
    checksums_.push_back(hash64(bytes.subspan(at, std::min(kBlockBytes, bytes.size() - at))));
  }
  file_.write(bytes);
  written_ += bytes.size();
  if (written_ % kSyncBytes == 0) file_.start_sync();
}

SharedFile FileWriter::finish() {
  end_section();
  write_blocks({buffer_.get(), buffered_});
  std::ranges::sort(sections_, {}, &SectionEntry::id);
  const Bytes checksums = std::as_bytes(std::span(checksums_));
  Blob tail(checksums.begin(), checksums.end());
  freshet::append(tail, std::as_bytes(std::span(sections_)));
  freshet::append(tail, object_bytes(FileFooter{written_, sections_.size(), hash64(checksums)}));
  file_.write(tail);

  name_.bytes = written_ + tail.size();
  name_.checksum = hash64(Bytes(tail).subspan(checksums.size()));
  SharedFile file = workspace_->adopt(name_);
  finished_ = true;
  return file;
}

}  // namespace freshet
