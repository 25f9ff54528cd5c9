#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace freshet::vectors {

/// A file that takes its name only once it is complete, so that a failure leaves what was there. The path "-" is
/// standard output; that, a pipe and a device are written as they are. Throws Error if writing fails.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty if there is none.
  std::FILE* file_ = nullptr;
};

}  // namespace freshet::vectors
