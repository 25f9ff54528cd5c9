#pragma once

#include <cstddef>
#include <cstdint>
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

  /// Fills all of `into`, or less at the end.
  std::size_t read_fully(std::span<char> into);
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

}  // namespace freshet
