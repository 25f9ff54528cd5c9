#include "pipelines/ingest/tar.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <exception>
#include <limits>

namespace freshet::input {

bool is_tar(Lookahead& source) {
  constexpr std::size_t kMagicOffset = 257;
  constexpr std::string_view kMagic = "ustar";
  for (std::size_t wanted = 1;;) {
    const std::string_view head = source.peek(wanted).substr(0, kMagicOffset + kMagic.size());
    if (head.size() < wanted || head.find('\n') != std::string_view::npos) return false;
    if (head.size() == kMagicOffset + kMagic.size()) return head.ends_with(kMagic) && head[kMagicOffset - 1] == '\0';
    wanted = head.size() + 1;
  }
}

// libarchive gets bytes that are already decompressed, since its own gzip filter ignores the checksum.
class TarReader::Impl {
 public:
  explicit Impl(std::unique_ptr<Lookahead> source) : source_(std::move(source)) {
    if (!archive_) throw std::bad_alloc();
    archive_read_support_format_tar(archive_.get());
    checked(archive_read_open(archive_.get(), this, nullptr, supply, nullptr));
  }

  std::optional<Member> next() {
    for (archive_entry* entry = nullptr; read_header(entry);) {
      const char* written = archive_entry_pathname(entry);
      if (archive_entry_filetype(entry) != AE_IFREG || written == nullptr) continue;
      std::string path = written;
      if (path.starts_with("./")) path.erase(0, 2);
      return Member{path, std::make_unique<MemberSource>(*this, fmt::format("{}({})", source_->name(), path))};
    }
    source_->discard(std::numeric_limits<std::uint64_t>::max());
    return std::nullopt;
  }

 private:
  class MemberSource final : public ByteSource {
   public:
    MemberSource(Impl& reader, std::string name) : ByteSource(std::move(name)), reader_(reader) {}

    // Block by block, since archive_read_data() drops what it has copied when it meets a fault.
    std::size_t read(std::span<char> into) override {
      while (unread_.empty() && !ended_) {
        const void* block = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        ended_ =
            reader_.checked(archive_read_data_block(reader_.archive_.get(), &block, &size, &offset)) == ARCHIVE_EOF;
        unread_ = {static_cast<const char*>(block), size};
      }
      return move_bytes(unread_, into);
    }

   private:
    Impl& reader_;
    std::string_view unread_;
    bool ended_ = false;
  };

  bool read_header(archive_entry*& entry) {
    return checked(archive_read_next_header(archive_.get(), &entry)) != ARCHIVE_EOF;
  }

  static la_ssize_t supply(archive*, void* self, const void** block) noexcept {
    auto& reader = *static_cast<Impl*>(self);
    try {
      const std::string_view bytes = reader.source_->peek(1);
      reader.source_->skip(bytes.size());
      *block = bytes.data();
      return static_cast<la_ssize_t>(bytes.size());
    } catch (...) {
      reader.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  /// A warning is about a name's encoding, which does no harm.
  int checked(int status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= ARCHIVE_OK || status == ARCHIVE_WARN) return status;
    const char* cause = archive_error_string(archive_.get());
    source_->fail(fmt::format("the tar archive is damaged or truncated ({})", cause == nullptr ? "unreadable" : cause));
  }

  std::unique_ptr<Lookahead> source_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
};

TarReader::TarReader(std::unique_ptr<Lookahead> source) : impl_(std::make_unique<Impl>(std::move(source))) {}
TarReader::~TarReader() = default;

std::optional<TarReader::Member> TarReader::next() { return impl_->next(); }

}  // namespace freshet::input
