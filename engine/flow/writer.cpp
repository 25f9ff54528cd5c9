#include "freshet/writer.hpp"

#include "engine/flow/engine.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

// The readers of dumps learn this from their parsers.
void require_utf8(const Article& article) {
  const auto require = [](std::string_view text, const std::string& what) {
    if (!is_utf8(text)) throw InputError(what + " is not UTF-8");
  };
  require(article.id, "the id");
  require(article.title, "the title");
  require(article.text, "the text");
  require(article.redirect_to, "the target");
  for (const std::string& link : article.links_out) require(link, "a link");
  for (const std::string& alias : article.redirects) require(alias, "a redirect");
}

}  // namespace

class Writer::Impl : public Engine {
 public:
  using Engine::Engine;

  ~Impl() {
    try {
      publish();
    } catch (const std::exception&) {
      // The store is at its last epoch, and a destructor has no one to tell.
    }
  }
};

Writer::Writer(const std::filesystem::path& folder, const Options& options)
    : impl_(std::make_unique<Impl>(folder, options)) {}
Engine& Engine::of(Writer& writer) { return *writer.impl_; }

Writer::Writer(Writer&&) noexcept = default;
Writer& Writer::operator=(Writer&&) noexcept = default;
Writer::~Writer() = default;

void Writer::put(Article article) {
  require_utf8(article);
  validate(article);
  impl_->put(std::move(article));
}

void Writer::remove(const ArticleName& name) { impl_->remove({&name, 1}); }
Snapshot Writer::publish() { return impl_->publish(); }
Snapshot Writer::settle() { return impl_->settle(); }
Snapshot Writer::snapshot() const { return impl_->snapshot(); }

}  // namespace freshet
