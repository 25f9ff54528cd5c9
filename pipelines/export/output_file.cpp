#include "pipelines/export/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "freshet/errors.hpp"

namespace freshet::vectors {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path), target_(path) {
  for (const char* extension : {".gz", ".zst", ".bz2", ".xz"}) {
    if (path.ends_with(extension)) {
      throw UsageError("output is not compressed; write to - and pipe it into a compressor");
    }
  }
  if (path == "-") {
    file_ = ::fdopen(::dup(STDOUT_FILENO), "wb");
  } else if (fs::exists(target_) && (!fs::is_regular_file(target_) || path.starts_with("/dev/std"))) {
    file_ = std::fopen(path.c_str(), "wb");
  } else {
    // Through any symbolic link, which is to stay one.
    target_ = fs::weakly_canonical(target_);
    draft_ = fmt::format("{}.{}.part", target_.string(), ::getpid());
    file_ = std::fopen(draft_.c_str(), "wbx");
  }
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void OutputFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, std::generic_category().message(errno)));
}

}  // namespace freshet::vectors
