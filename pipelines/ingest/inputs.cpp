#include "pipelines/ingest/inputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <set>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/formats/file_names.hpp"
#include "pipelines/formats/web_page.hpp"
#include "pipelines/ingest/feed_channel.hpp"

namespace freshet::input {
namespace {

namespace fs = std::filesystem;

Input local_input(const fs::path& location, std::string path, bool in_folder) {
  struct stat status {};
  if (::stat(location.c_str(), &status) != 0) {
    throw fs::filesystem_error("", location, {errno, std::generic_category()});
  }
  if (!S_ISREG(status.st_mode)) return {Input::Kind::kPipe, location, std::move(path), in_folder};
  // The time of the last change cannot be set back, as that of the last modification can.
  std::string version =
      fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  return {Input::Kind::kFile, location,           std::move(path), in_folder,
          status.st_size,     std::move(version), status.st_mtime};
}

bool is_marker(std::string_view path) { return file_name(path) == kChecksumsFile || file_name(path) == kSuccessFile; }

void list_folder(const fs::path& folder, const std::string& prefix, const fs::path& store, std::vector<Input>& inputs) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    const std::string path = prefix + entry.path().filename().string();
    if (is_companion(path) && !is_marker(path)) continue;
    if (!entry.is_directory()) {
      Input input = local_input(entry.path(), path, true);
      if (input.kind == Input::Kind::kFile) inputs.push_back(std::move(input));
    } else if (std::error_code no_store; !fs::equivalent(entry.path(), store, no_store)) {
      list_folder(entry.path(), path + '/', store, inputs);
    }
  }
}

/// The address of a folder as its server spells it, or nothing for a file.
std::optional<std::string> as_folder(const std::string& url, http::Connection& connection) try {
  constexpr int kMaxTries = 8;
  http::Client& client = connection.client;
  if (url.ends_with('/')) return url;
  const std::optional<http::Url> parts = http::Url::parse(url);
  if (!parts || parts->query || file_name(parts->path).find('.') != kNowhere) return std::nullopt;
  int status = client.send({.url = url, .headers_only = true});
  for (int tries = 1; http::is_throttle(status) && tries < kMaxTries; ++tries) {
    connection.wait_out_throttle(url, status, std::chrono::seconds(1 << (tries - 1)));
    status = client.send({.url = url, .headers_only = true});
  }
  return status == http::kOk && client.url().ends_with('/') ? std::optional(client.url()) : std::nullopt;
} catch (const http::ConnectionError&) {
  return std::nullopt;  // The download tries again, and names the cause.
}

bool is_inside(const http::Url& entry, const http::Url& folder) {
  return entry.scheme == folder.scheme && entry.host == folder.host && entry.port == folder.port &&
         entry.path.size() > folder.path.size() && entry.path.starts_with(folder.path);
}

/// The links of a server's listing that lead into the folder, by their names there. Nothing if it is no web page.
std::optional<std::map<std::string, std::string>> read_listing(const std::string& url, http::Connection& connection) {
  constexpr std::size_t kMaxListingBytes = 16 << 20;
  Lookahead page(std::make_unique<http::Download>(url, 0, connection));
  if (!starts_with_any_case(connection.client.header("Content-Type").value_or(""), "text/html")) return std::nullopt;
  const std::string base = http::resolve(connection.client.url(), "./");
  const http::Url folder = http::Url::parse(base).value_or(http::Url());
  std::map<std::string, std::string> entries;
  const std::string_view html = page.peek(kMaxListingBytes);
  if (html.size() >= kMaxListingBytes) page.fail("the listing is past the limit of 16 MiB");
  const WebPage listing = read_web_page(html, HtmlSource::kListing);
  for (const std::string& address : listing.addresses) {
    std::string link = http::resolve(http::resolve(base, listing.base), address);
    const std::optional<http::Url> entry = http::Url::parse(link);
    if (entry && !entry->query && is_inside(*entry, folder)) {
      entries.try_emplace(entry->path.substr(folder.path.size()), std::move(link));
    }
  }
  return entries;
}

/// Returns false if the address is a file after all.
bool list_url(const std::string& url, const std::string& prefix, http::Connection& connection,
              std::vector<Input>& inputs) {
  constexpr std::ptrdiff_t kMaxDepth = 16;
  if (std::ranges::count(prefix, '/') > kMaxDepth) {
    throw InputError(fmt::format("{}: the folders are nested deeper than the limit of {}",
                                 http::without_credentials(url), kMaxDepth));
  }
  const auto entries = read_listing(url, connection);
  if (!entries) return false;
  for (const auto& [name, link] : *entries) {
    if ((is_companion(name) && !is_marker(name)) || name.starts_with('.')) continue;
    if (name.ends_with('/')) {
      list_url(link, prefix + name, connection, inputs);
    } else {
      inputs.push_back({Input::Kind::kUrl, link, prefix + name, true});
    }
  }
  return true;
}

/// Leaves a folder of pages without their attachments, and any other without the pages that only describe it.
void drop_bystanders(std::vector<Input>& files, const std::string& folder, const http::Connection::Warn& warn) {
  const auto is_a_page = [](const Input& file) { return is_page(kind_of_file(file.path)); };
  const auto is_attached = [](const Input& file) { return is_attachment(file.path); };
  const bool is_of_pages =
      std::ranges::any_of(files, [&](const Input& file) { return is_a_page(file) && !is_front_page(file.path); }) ||
      (std::ranges::any_of(files, is_a_page) &&
       std::ranges::all_of(files, [&](const Input& file) { return is_attached(file) || describes_folder(file.path); }));
  if (const auto first = std::ranges::find_if(files, is_attached); is_of_pages && first != files.end()) {
    const std::string example = first->path;
    const std::size_t count = std::erase_if(files, is_attached);
    warn(fmt::format("{}: skipping {}{} beside the pages", folder, example,
                     count > 1 ? fmt::format(" and {} more", count - 1) : ""));
  }
  std::set<std::string, std::less<>> folders_of_dumps;
  for (Input& file : files) {
    file.place.among_pages = is_of_pages || describes_folder(file.path);
    if (must_be_corpus(file.path, file.place.among_pages)) folders_of_dumps.emplace(folder_of(file.path));
  }
  std::erase_if(files, [&](const Input& file) {
    return is_front_page(file.path) && (!is_of_pages || folders_of_dumps.contains(folder_of(file.path)));
  });
}

/// As Input::folder, for a folder on a server or for a file in it.
std::string remote_folder(const std::string& url) {
  return http::unescape(http::without_credentials(http::resolve(url, "./")));
}

std::string local_folder(const fs::path& folder) { return fs::canonical(folder.empty() ? "." : folder) / ""; }

void add_folder(std::vector<Input> files, const std::string& folder, const std::string& name,
                const http::Connection::Warn& warn, Listing& listing) {
  for (Input& file : files) file.folder = folder;
  const auto is_a_marker = [](const Input& file) { return is_marker(file.path); };
  std::ranges::copy_if(files, std::back_inserter(listing.markers), is_a_marker);
  std::erase_if(files, is_a_marker);
  if (files.empty() && http::is_url(name)) throw InputError(name + ": the page lists no files");
  drop_bystanders(files, name, warn);
  std::ranges::move(files, std::back_inserter(listing.inputs));
}

void add_url(const std::string& url, http::Connection& connection, Listing& listing) {
  std::vector<Input> files;
  if (const auto folder = as_folder(url, connection); folder && list_url(*folder, "", connection, files)) {
    return add_folder(std::move(files), remote_folder(*folder), http::without_credentials(url), connection.warn,
                      listing);
  }
  const std::string path = http::Url::parse(url).value_or(http::Url()).path;
  listing.inputs.push_back(
      {.kind = Input::Kind::kUrl, .location = url, .path = std::string(file_name(path)), .folder = remote_folder(url)});
}

void add_checksums_beside(const fs::path& file, Listing& listing) {
  const fs::path folder = file.parent_path();
  if (std::error_code absent;
      fs::is_regular_file(file, absent) && fs::is_regular_file(folder / kChecksumsFile, absent)) {
    listing.markers.push_back(
        {.location = folder / kChecksumsFile, .path = std::string(kChecksumsFile), .folder = local_folder(folder)});
  }
}

void add_path(const std::string& path, const fs::path& store, const http::Connection::Warn& warn, Listing& listing) {
  if (fs::is_directory(path)) {
    std::vector<Input> files;
    list_folder(path, "", store, files);
    return add_folder(std::move(files), local_folder(path), path, warn, listing);
  }
  Input& input = listing.inputs.emplace_back(local_input(path, std::string(file_name(path)), false));
  if (input.kind != Input::Kind::kFile) return;
  input.folder = local_folder(fs::path(path).parent_path());
  add_checksums_beside(path, listing);
}

}  // namespace

Listing list_inputs(std::span<const IngestInput> arguments, const fs::path& store, http::Connection& connection) try {
  Listing listing;
  for (const IngestInput& argument : arguments) {
    if (const Feed* const feed = std::get_if<Feed>(&argument)) {
      FeedChannel& channel = FeedChannel::of(*feed);
      listing.inputs.push_back(
          {.kind = Input::Kind::kFeed, .location = channel.name(), .path = channel.name(), .feed = &channel});
      add_checksums_beside(channel.name(), listing);
    } else if (const auto& name = std::get<std::string>(argument); name == "-") {
      listing.inputs.push_back({Input::Kind::kPipe, name, name});
    } else if (http::is_url(name)) {
      add_url(name, connection, listing);
    } else {
      add_path(name, store, connection.warn, listing);
    }
  }
  return listing;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

}  // namespace freshet::input
