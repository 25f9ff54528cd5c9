#include <map>

#include "engine/check/audit.hpp"
#include "engine/store/fingerprint.hpp"
#include "engine/store/naming.hpp"

namespace freshet {
namespace {

class RecordAudit {
 public:
  explicit RecordAudit(const State& state) : state_(state), catalogue_(state.catalogue) {}

  void run() {
    check_dictionary(catalogue_.keys());
    check_dictionary(catalogue_.titles());
    check_dictionary(catalogue_.forms());
    check_dictionary(catalogue_.words());
    catalogue_.for_each_record([&](ArticleId id, const Record& record) { recount(id, record); });
    recount_imported_links();
    for (const auto& [table, expected] : pairs_) {
      SetHash stored;
      catalogue_.table(table).scan([&](Key pair, Bytes) { stored.add(pair); });
      require(stored == expected, "the indexes of titles and links");
    }
    for (std::uint32_t title = 0; title < catalogue_.titles().size(); ++title) check_naming(TitleId{title});
    require(totals_ == state_.totals, "the totals");
  }

 private:
  void require(bool agree, std::string_view what) const { require_recount(state_, agree, what); }

  template <class Id>
  void check_dictionary(const Dictionary<Id>& dictionary) const {
    dictionary.for_each(
        [&](Id id, std::string_view text) { require(dictionary.find(text) == id, "the dictionaries"); });
  }

  void recount(ArticleId id, const Record& record) {
    totals_.add(record);
    totals_.links += state_.links().targets(id).size();
    const auto expect = [&](CatalogueTable table, TitleId title) {
      if (title != kNo<TitleId>) pairs_[table].add(pair_key(raw(title), raw(id)));
    };
    expect(CatalogueTable::kClaims, record.title);
    expect(CatalogueTable::kRedirectsTo, record.redirect);
    for (const TitleId alias : catalogue_.aliases(id)) expect(CatalogueTable::kClaims, alias);
    for (const TitleId link : catalogue_.links(id)) expect(CatalogueTable::kLinksTo, link);
    if (record.is_article()) return;
    const Digest content = record.is_live() ? RecordDigest(catalogue_.keys().text(id), catalogue_.title_of(record),
                                                           catalogue_.titles().text(record.redirect))
                                                  .digest()
                                            : Digest();
    require(record.content == content, "the redirects' fingerprints");
  }

  void recount_imported_links() {
    catalogue_.table(CatalogueTable::kImportedOut).scan([&](Key pair, Bytes) {
      const auto from = static_cast<ArticleId>(pair >> 32);
      const auto to = static_cast<ArticleId>(pair & ~0U);
      for (const ArticleId end : {from, to}) {
        require(catalogue_.record(end).value_or(Record{}).is_article(), "the imported links");
      }
      pairs_[CatalogueTable::kImportedIn].add(pair_key(raw(to), raw(from)));
      totals_.content += imported_link_digest(catalogue_.keys().text(from), catalogue_.keys().text(to));
    });
  }

  void check_naming(TitleId title) {
    std::vector<Claim> claims;
    for (const auto id : catalogue_.table(CatalogueTable::kClaims).paired_with<ArticleId>(raw(title))) {
      claims.push_back({id, catalogue_.keys().text(id), catalogue_.record(id).value()});
    }
    const Claim* winner = strongest_claim(title, claims);
    require(catalogue_.naming(title) == (winner != nullptr ? std::optional(winner->naming()) : std::nullopt),
            "the records that titles name");
    totals_.redirects += winner != nullptr && winner->record.title != title ? 1 : 0;
  }

  const State& state_;
  const Catalogue& catalogue_;
  Totals totals_{.words = state_.totals.words};  // audit_texts() counts those.
  std::map<CatalogueTable, SetHash> pairs_{{CatalogueTable::kClaims, {}},
                                           {CatalogueTable::kLinksTo, {}},
                                           {CatalogueTable::kRedirectsTo, {}},
                                           {CatalogueTable::kImportedIn, {}}};
};

}  // namespace

void audit_records(const State& state) { RecordAudit(state).run(); }

}  // namespace freshet
