#include "pipelines/ingest/page_folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <utility>

#include "engine/io/decoding.hpp"
#include "engine/store/page_url.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/formats/detection.hpp"
#include "pipelines/formats/html_parser.hpp"
#include "pipelines/formats/web_page.hpp"

namespace freshet::input {
namespace {

namespace fs = std::filesystem;

/// Followed by the prefix of its ids, a colon and its address, both escaped. The value is its Extent as a number, and
/// the hashes of the ids that it owns.
constexpr std::string_view kFolderBookmark = "source.folder:";
constexpr std::string_view kArchiveMark = "!/";

/// Empty above the root.
std::string_view parent_of(std::string_view folder) { return folder_of(folder.substr(0, folder.size() - 1)); }

/// What is on a server is taken to exist, and a member of an archive for as long as the archive does.
bool is_there(std::string_view folder, std::string_view path = {}) {
  if (http::is_url(folder)) return true;
  std::error_code unreadable;
  if (fs::exists(std::string(folder).append(path), unreadable)) return true;
  return folder.ends_with(kArchiveMark) &&
         fs::is_regular_file(folder.substr(0, folder.size() - kArchiveMark.size()), unreadable);
}

bool have_same_bytes(const std::string& one, const std::string& other) {
  std::ifstream first(one, std::ios::binary);
  std::ifstream second(other, std::ios::binary);
  using Reader = std::istreambuf_iterator<char>;
  return first && second && std::equal(Reader(first), Reader(), Reader(second), Reader());
}

bool is_one_article(const Input& input, const IngestOptions& options) try {
  constexpr std::size_t kEnoughBytes = 1024;
  if (input.folder.empty()) return false;
  const FileKind kind = kind_of_file(input.path, options);
  if (kind != FileKind::kUnnamed || input.kind != Input::Kind::kFile) return is_article_file(kind);
  return starts_as_html(trim(as_utf8(open_bytes(input.location))->peek(kEnoughBytes)));
} catch (const InputError&) {
  return false;  // Reading it will name the fault.
}

/// What the start of an HTML file says of it.
WebPage head_of(const Input& page) try {
  constexpr std::size_t kEnoughBytes = 256 << 10;
  const auto bytes = as_utf8(open_bytes(page.location));
  std::string_view head = bytes->peek(kEnoughBytes).substr(0, kEnoughBytes);
  head = head.substr(0, head.rfind('>') + 1);  // Not amid a character.
  return read_web_page(decode_html(head).value_or(std::string(head)));
} catch (const InputError&) {
  return {};  // Reading it will name the fault.
}

/// Tells a site's pages which descriptions and keywords most of them have, by an even sample.
void mark_boilerplate(std::span<Input* const> pages) {
  constexpr std::size_t kSampleSize = 15;
  const std::size_t size = std::min(pages.size(), kSampleSize);
  if (size < 2) return;
  std::map<std::string, std::size_t> counts;
  const auto boilerplate = std::make_shared<std::set<std::string>>();
  for (std::size_t number = 0; number < size; ++number) {
    const WebPage head = head_of(*pages[number * pages.size() / size]);
    for (const std::string& words : std::set{head.description, head.keywords}) {
      if (++counts[words] > size / 2) boilerplate->insert(words);
    }
  }
  for (Input* page : pages) page->place.boilerplate = boilerplate;
}

std::string clash(const std::string& first, const std::string& second, const std::string& id) {
  return fmt::format(
      "{} and {} would both get the id \"{}\"; name a folder that holds both, or ingest each with its own `id_prefix`",
      first, second, id);
}

}  // namespace

PageFolders::PageFolders(std::optional<Snapshot> store, const IngestOptions& options)
    : store_(std::move(store)), options_(options) {
  if (store_) load(State::of(*store_).bookmarks);
  had_folders_ = !folders_.empty();
}

void PageFolders::load(const Bookmarks& bookmarks) {
  for (const auto& [name, value] : bookmarks) {
    if (!name.starts_with(kFolderBookmark)) continue;
    std::string_view address = std::string_view(name).substr(kFolderBookmark.size());
    const std::string_view id_prefix = take_until(address, ":");
    std::istringstream fields(value);
    int extent = 0;
    fields >> extent >> std::hex;
    const auto known =
        folders_.emplace(Folder{http::unescape(address), http::unescape(id_prefix)}, Extent{extent}).first;
    if (known->second == Extent::kFirst) firsts_.push_back(&known->first);
    for (std::uint32_t hash = 0; fields >> hash;) owners_[hash] = &known->first;
  }
}

Bookmarks PageFolders::take_changes() {
  if (changed_.empty()) return {};
  std::map<const Folder*, std::set<std::uint32_t>> pages;
  for (const auto& [hash, owner] : owners_) pages[owner].insert(hash);
  Bookmarks bookmarks;
  for (const Folder& folder : std::exchange(changed_, {})) {
    std::string& value = bookmarks[fmt::format("{}{}:{}", kFolderBookmark, http::escape(folder.id_prefix),
                                               http::escape(folder.address, "/"))];
    const auto known = folders_.find(folder);
    if (known == folders_.end()) continue;
    value = std::to_string(static_cast<int>(known->second));
    for (const std::uint32_t hash : pages[&known->first]) value += fmt::format(" {:x}", hash);
  }
  return bookmarks;
}

void PageFolders::place(std::span<Input> inputs) {
  std::vector<Input*> pages;
  for (Input& input : inputs) {
    if (is_one_article(input, options_)) pages.push_back(&input);
  }
  // Outer folders come first, and single files last, so that the order of the arguments changes no id.
  std::map<std::pair<bool, std::string>, std::vector<const Input*>> arguments;
  for (const Input* page : pages) arguments[{!page->in_folder, page->folder}].push_back(page);
  for (const auto& [argument, its_pages] : arguments) make_home_for(its_pages);

  for (Input& input : inputs) {
    // A table among pages is of their source, and `prune` must not take it for the store's own.
    const std::vector<const Folder*> homes = input.in_folder ? homes_of(input) : std::vector<const Folder*>();
    input.place = {input.path, input.path, homes.empty() ? options_.id_prefix : homes.front()->id_prefix,
                   input.place.among_pages};
  }
  std::map<std::string, const Input*> by_id;
  std::map<const Folder*, std::vector<Input*>> sites;
  for (Input* page : pages) {
    std::vector<const Folder*> homes = homes_of(*page);
    if (homes.empty()) homes.push_back(&folders_.find({page->folder, options_.id_prefix})->first);
    const Folder* const home = homes.front();
    std::erase_if(homes, [&](const Folder* other) { return other->id_prefix != home->id_prefix; });
    const std::string address = page->address();
    page->place = {address.substr(homes.back()->address.size()), address.substr(home->address.size()), home->id_prefix};
    const std::string id = home->id_prefix + page->place.id;
    const Input* const first = by_id.try_emplace(id, page).first->second;
    if (page->kind == Input::Kind::kUrl ? first->location != page->location : first->version != page->version) {
      throw UsageError(clash(first->name(), page->name(), id));
    }
    if (first == page) claim(id, home, page->name(), page->kind == Input::Kind::kFile ? page->location : "");
    if (first == page && page->kind == Input::Kind::kFile && kind_of_file(page->path, options_) == FileKind::kHtml) {
      sites[home].push_back(page);
    }
  }
  for (const auto& [home, its_pages] : sites) mark_boilerplate(its_pages);
}

FilePlace PageFolders::place_member(const Input& archive, const std::string& path) {
  // Whether the archive has pages, only the rest of it would tell.
  FilePlace place{path, path, archive.place.id_prefix, archive.place.among_pages || describes_folder(path)};
  if (!is_article_file(kind_of_file(path, options_))) return place;
  const Folder folder{archive.address().append(kArchiveMark), place.id_prefix};
  const bool has_address = !archive.folder.empty();
  if (has_address) add(folder, /*is_tree=*/true);
  claim(place.id_prefix + path, has_address ? &folders_.find(folder)->first : nullptr,
        fmt::format("{}({})", archive.name(), path), {});
  return place;
}

void PageFolders::make_home_for(std::span<const Input* const> pages) {
  const Input& page = *pages.front();
  const std::string& address = page.folder;
  // The whole truth gives the ids that a new store would have.
  if (page.in_folder && options_.prune) {
    forget_if([&](const Folder& known) {
      return known.id_prefix == options_.id_prefix && known.address != address && known.address.starts_with(address);
    });
  }
  if (!homes_of({.folder = address}).empty()) return;
  if (const std::optional<Folder> root = former_root(address)) return add(*root, /*is_tree=*/true);
  if (!had_folders_ && !options_.prune) refuse_chance_matches(pages);
  add({address, options_.id_prefix}, page.in_folder);
}

// Where no page has a known file, a folder that has few of the store's ids is taken to be another one.
void PageFolders::refuse_chance_matches(std::span<const Input* const> pages) const {
  const auto has_stored_id = [&](const Input* page) { return is_stored(options_.id_prefix + page->path); };
  const auto match = std::ranges::find_if(pages, has_stored_id);
  if (match == pages.end() || 2 * std::ranges::count_if(pages, has_stored_id) > std::ssize(pages)) return;
  throw InputError(
      fmt::format("{} would replace the page \"{}{}\", whose file the store does not know; keep them apart with "
                  "`id_prefix`, or name this file alone if it is that page",
                  (*match)->name(), options_.id_prefix, (*match)->path));
}

void PageFolders::add(const Folder& folder, bool is_tree) {
  const auto known = folders_.find(folder);
  if (known != folders_.end() && (!is_tree || known->second != Extent::kFiles)) return;
  Extent extent = Extent::kFiles;
  if (is_tree) {
    forget_if([](const Folder& other) { return !is_there(other.address); });
    const bool has_first = std::ranges::count(firsts_, folder.id_prefix, &Folder::id_prefix) > 0;
    extent = has_first ? Extent::kTree : Extent::kFirst;
  }
  const Folder& added = folders_.insert_or_assign(folder, extent).first->first;
  if (extent == Extent::kFirst) firsts_.push_back(&added);
  changed_.insert(folder);
}

void PageFolders::forget_if(const std::function<bool(const Folder&)>& is_gone) {
  std::erase_if(folders_, [&](const Folders::value_type& known) {
    if (!is_gone(known.first)) return false;
    std::erase(firsts_, &known.first);
    std::erase_if(owners_, [&](const auto& owned) { return owned.second == &known.first; });
    changed_.insert(known.first);
    return true;
  });
}

// A folder may have moved, or have been read before stores remembered their folders. It is then this one, or the one
// above it, that holds most of the pages whose files are unknown.
std::optional<PageFolders::Folder> PageFolders::former_root(const std::string& folder) {
  if (http::is_url(folder)) return std::nullopt;
  if (!orphans_) orphans_ = sample_of_orphans();
  std::optional<Folder> best;
  std::ptrdiff_t most = 0;
  for (const auto& [id_prefix, paths] : *orphans_) {
    for (std::string_view root = folder; !root.empty(); root = parent_of(root)) {
      const auto found = std::ranges::count_if(paths, [&](const std::string& path) { return is_there(root, path); });
      if (found <= std::max(most, std::ssize(paths) / 2)) continue;
      most = found;
      best = {std::string(root), id_prefix};
    }
  }
  return best;
}

// Some of the stored pages whose files are not where the store last saw them.
PageFolders::Orphans PageFolders::sample_of_orphans() const {
  constexpr std::size_t kSampleSize = 100;
  Orphans orphans;
  if (!store_) return orphans;
  const State& state = State::of(*store_);
  const std::uint32_t keys = state.catalogue.keys().size();
  for (std::uint32_t key = 0; key < keys; ++key) {
    const std::string id(state.catalogue.given_id(ArticleId{key}));
    if (!id.starts_with(options_.id_prefix) || id.find('.') == kNowhere || !is_article_file(kind_of_file(id))) continue;
    const std::string id_prefix(options_.id_prefix.empty() ? id_prefix_of(id, state.bookmarks) : options_.id_prefix);
    std::vector<std::string>& paths = orphans[id_prefix];
    if (paths.size() < kSampleSize && is_stored(id) && !rival_for(id, nullptr))
      paths.push_back(id.substr(id_prefix.size()));
  }
  return orphans;
}

// Without an `id_prefix` of its own, a run takes that of the folder.
std::vector<const PageFolders::Folder*> PageFolders::homes_of(const Input& input) const {
  std::vector<const Folder*> homes;
  const std::string address = input.address();
  for (std::string_view above = folder_of(address); !above.empty(); above = parent_of(above)) {
    for (auto known = folders_.lower_bound({std::string(above)});
         known != folders_.end() && known->first.address == above; ++known) {
      const auto& [folder, extent] = *known;
      if (!options_.id_prefix.empty() && folder.id_prefix != options_.id_prefix) continue;
      const auto owner = owners_.find(dictionary_hash(folder.id_prefix + address.substr(above.size())));
      const bool is_listed = above == folder_of(address) && owner != owners_.end() && owner->second == &folder;
      if (extent != Extent::kFiles || is_listed) homes.push_back(&folder);
    }
  }
  return homes;
}

std::optional<std::string> PageFolders::rival_for(const std::string& id, const Folder* home) const {
  const auto owner = owners_.find(dictionary_hash(id));
  for (const Folder* folder : owner == owners_.end() ? firsts_ : std::vector{owner->second}) {
    if (folder == home || !id.starts_with(folder->id_prefix)) continue;
    const std::string path = id.substr(folder->id_prefix.size());
    if (is_there(folder->address, path)) return folder->address + path;
  }
  return std::nullopt;
}

void PageFolders::claim(const std::string& id, const Folder* home, const std::string& name, const std::string& file) {
  if (const std::string& first = claims_.try_emplace(id, name).first->second; first != name) {
    throw InputError(clash(first, name, id));
  }
  // `prune` would remove the other file's page in any case.
  if (const auto rival = !options_.prune && is_stored(id) ? rival_for(id, home) : std::nullopt) {
    if (have_same_bytes(*rival, file)) return;
    throw InputError(fmt::format("{} would replace {}, which has the id \"{}\"; keep them apart with `id_prefix`", name,
                                 *rival, id));
  }
  const std::uint32_t hash = dictionary_hash(id);
  if (const auto owner = owners_.find(hash); owner != owners_.end()) {
    if (owner->second == home) return;
    changed_.insert(*owner->second);
    owners_.erase(owner);
  }
  if (home == nullptr || folders_.at(*home) == Extent::kFirst) return;
  owners_[hash] = home;
  changed_.insert(*home);
}

bool PageFolders::is_stored(const std::string& id) const {
  if (!store_) return false;
  const Catalogue& catalogue = State::of(*store_).catalogue;
  const std::optional<ArticleId> key = catalogue.keys().find(key_of_id(id));
  return key && catalogue.record(*key).value_or(Record()).is_live();
}

}  // namespace freshet::input
