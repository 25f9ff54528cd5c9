#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace freshet {

/// Bytes that are read once, in order. Every failure is an InputError that starts with the source's name.
class ByteSource {
 public:
  explicit ByteSource(std::string name) : name_(std::move(name)) {}
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// Fills the front of `into`, which is not empty, and waits for no more than one byte. Returns 0 at the end.
  virtual std::size_t read(std::span<char> into) = 0;
  /// False if read() is known to have to wait for a pipe or the network.
  virtual bool ready() { return true; }

  /// Reads past that many bytes, or to the end.
  void discard(std::uint64_t size);

  const std::string& name() const noexcept { return name_; }
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string name_;
};

/// A source whose next bytes can be looked at before they are read.
class Lookahead final : public ByteSource {
 public:
  explicit Lookahead(std::unique_ptr<ByteSource> source) : ByteSource(source->name()), source_(std::move(source)) {}

  /// All the bytes at hand: at least `size` of them, or fewer at the end. Valid until the next peek().
  std::string_view peek(std::size_t size);
  /// Moves past bytes that peek() has shown.
  void skip(std::size_t size) noexcept { ahead_.remove_prefix(size); }

  std::size_t read(std::span<char> into) override;
  bool ready() override { return !ahead_.empty() || source_->ready(); }

 private:
  std::unique_ptr<ByteSource> source_;
  std::string buffer_;
  std::string_view ahead_;
};

/// Moves as much as fits from the front of `from`, and returns how much that was.
std::size_t move_bytes(std::string_view& from, std::span<char> into);

/// Called by a source each kWaitInterval that it waits for a pipe or the network. It may throw to end the wait.
using WaitHandler = std::function<void()>;

/// Short enough to feel immediate.
inline constexpr std::chrono::milliseconds kWaitInterval{100};

/// The bytes of a file or a pipe, as they are stored.
class FileSource final : public ByteSource {
 public:
  /// The path "-" is standard input.
  explicit FileSource(const std::string& path, WaitHandler on_wait = {});
  ~FileSource() override;

  std::size_t read(std::span<char> into) override;
  bool ready() override { return readable_within(std::chrono::milliseconds(0)); }

  /// For a regular file only.
  void seek(std::uint64_t offset);

 private:
  bool readable_within(std::chrono::milliseconds time) const;
  [[noreturn]] void fail_with_errno() const;

  int descriptor_;
  WaitHandler on_wait_;
};

}  // namespace freshet
