#include "pipelines/formats/json_dialects.hpp"

#include <fmt/chrono.h>

#include "engine/io/url.hpp"
#include "freshet/errors.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/json_syntax.hpp"
#include "pipelines/formats/web_page.hpp"
#include "pipelines/formats/wikiextractor.hpp"
#include "pipelines/wikitext/escapes.hpp"
#include "pipelines/wikitext/page.hpp"

namespace freshet::input {
namespace {

std::string label_at(const JsonValue& row, std::string_view path) {
  std::string label;
  row.each_at(path, [&](const JsonValue& value) {
    if (!label.empty()) throw InputError(fmt::format("\"{}\" must be a single value", path));
    label = value.label();
  });
  return label;
}

[[noreturn]] void fail_without_text(const JsonValue& row, std::string_view path) {
  constexpr std::size_t kMaxListBytes = 200;
  std::string fields;
  row.each_field([&](const JsonValue& field) {
    if (field && fields.size() + field.name().size() < kMaxListBytes) fields += fmt::format(" \"{}\"", field.name());
  });
  throw InputError(
      fmt::format("the record has no \"{}\" (see `text_field`); it has{}", path, fields.empty() ? " nothing" : fields));
}

std::string text_of_row(const JsonValue& row, const std::vector<std::string>& paths) {
  if (paths.empty()) {
    const JsonValue text = row["text"];
    if (!text) fail_without_text(row, "text");
    return text.is_array() ? text_of_row(row, {"text"}) : std::string(text.string());
  }
  std::string text;
  bool found = false;
  for (const std::string& path : paths) {
    row.each_at(path, [&](const JsonValue& part) {
      append_line(text, part.is_string() ? part.string() : part.label());
      found = true;
    });
  }
  if (!found) fail_without_text(row, paths.front());
  return text;
}

/// BEIR's corpora and the exports of Elasticsearch have "_id", and MongoDB's have an object there.
std::string id_of_row(const JsonValue& row, const IngestOptions& options) {
  if (!options.id_field.empty() || row["id"]) return label_at(row, or_default(options.id_field, "id"));
  const JsonValue id = row["_id"];
  if (!id.is_object()) return label_at(row, "_id");
  return (id["$oid"] ? id["$oid"] : id["$numberLong"]).label();
}

/// FineWiki calls it "version", which in a user's row could mean anything.
std::uint64_t revision_of_row(const JsonValue& row) {
  const JsonValue revision = row["revision"];
  return (!revision && row["in_language"] && row["page_id"] ? row["version"] : revision).whole_number();
}

/// Hugging Face's Parquet has a time of its own type, which pandas writes to JSON as milliseconds.
std::string time_of(const JsonValue& time) {
  constexpr std::uint64_t kMillisecondsPerSecond = 1000;
  constexpr std::uint64_t kYear10000 = 253'402'300'800;
  if (time.is_string()) return std::string(time.string());
  const std::uint64_t seconds = time.is_integer() ? time.whole_number() / kMillisecondsPerSecond : kYear10000;
  return seconds < kYear10000 ? fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(seconds))) : "";
}

/// Visits a list, which Hugging Face's Parquet has as JSON inside a string.
void each_embedded(const JsonValue& list, const JsonValue::Visitor& visit) {
  list.each([&](const JsonValue& item) {
    if (!item.is_string()) return visit(item);
    if (is_blank(item.string())) return;
    const std::string object = fmt::format(R"({{"items":{}}}{:{}})", item.string(), "", kRecordPadding);
    JsonLoader loader;
    loader.load({object.data(), object.size() - kRecordPadding})["items"].each(visit);
  });
}

std::int64_t namespace_of(const JsonValue& id) { return id ? std::atoll(id.label().c_str()) : 0; }

/// Gathers a tree of Structured Contents.
void read_parts(const JsonValue& parts, std::string_view link_prefix, Article& article) {
  each_embedded(parts, [&](const JsonValue& part) {
    if (part["type"].string() == "section" && part["name"].string() != "Abstract") {
      append_line(article.text, part["name"].string());
    }
    append_line(article.text, part["value"].string());
    part["values"].each([&](const JsonValue& value) { append_line(article.text, value.string()); });
    part["links"].each([&](const JsonValue& link) {
      const std::string_view url = link["url"].string();
      if (url.starts_with(link_prefix)) {
        const std::string_view path = url.substr(link_prefix.size());
        article.links_out.push_back(http::unescape(path.substr(0, path.find("?action="))));
      }
    });
    read_parts(part["has_parts"], link_prefix, article);
  });
}

void read_structured_contents(const JsonValue& page, Article& article) {
  const std::string_view url = page["url"] ? page["url"].string() : page["is_part_of"]["url"].string();
  const std::string link_prefix = url.empty() ? "/wiki/" : http::resolve(url, "/wiki/");
  const JsonValue sections = page["article_sections"] ? page["article_sections"] : page["sections"];
  read_parts(sections, link_prefix, article);
  // The first section repeats the abstract.
  if (is_blank(article.text)) article.text = page["abstract"].string();
  read_parts(page["infoboxes"], link_prefix, article);
  each_embedded(page["tables"], [&](const JsonValue& table) {
    for (const char* cells : {"headers.value", "rows.value"}) {
      table.each_at(cells, [&](const JsonValue& cell) { append_line(article.text, cell.string()); });
    }
  });
}

}  // namespace

Article article_of_row(const JsonValue& row, const IngestOptions& options) {
  Article article{.id = id_of_row(row, options),
                  .revision = revision_of_row(row),
                  .title = label_at(row, or_default(options.title_field, "title")),
                  .redirect_to = row["redirect_to"].label(),
                  .deleted = row["deleted"].boolean()};
  if (article.id.empty() && !options.id_field.empty()) {
    throw InputError(fmt::format("the record has no \"{}\", which `id_field` names", options.id_field));
  }
  if (!article.deleted && article.redirect_to.empty()) {
    article.text = text_of_row(row, options.text_fields);
    // BEIR's corpora have documents that are only a title, and judge some of them relevant.
    if (article.text.empty() && !row["id"] && row["_id"].is_string()) article.text = article.title;
    row.each_at(or_default(options.links_field, "links_out"),
                [&](const JsonValue& link) { article.links_out.push_back(link.label()); });
    row.each_at(or_default(options.tags_field, "tags"), [&](const JsonValue& tag) {
      // Unless it is asked for, a field of that name but of another shape is the user's own.
      if (tag.is_string() || tag.is_integer() || !options.tags_field.empty()) article.tags.push_back(tag.label());
    });
  }
  return article;
}

void read_cirrus(const JsonValue& page, const std::string& action_id, const IngestOptions& options, const Sites& sites,
                 ParsedRecords& parsed) {
  const std::string_view wiki = page["wiki"].string();
  parsed.note_edit_time(page["timestamp"].string());
  if (!wants_namespace(options, namespace_of(page["namespace"])) || !wants_wiki(options, wiki)) {
    ++parsed.unwanted;
    return;
  }
  // Titles come without their prefix, and only the page's own namespace is given a name.
  const auto title_of = [&](const JsonValue& named) {
    const std::int64_t id = namespace_of(named["namespace"]);
    const std::string_view space = id == namespace_of(page["namespace"]) ? page["namespace_text"].string() : "";
    const std::string prefix = id == 0 ? "" : space.empty() ? sites.of(wiki).prefix_of(id) : std::string(space) + ':';
    return named["title"] ? prefix + named["title"].label() : "";
  };
  Article article{.id = page["page_id"] ? page["page_id"].label() : action_id,
                  .revision = page["version"].whole_number(),
                  .title = title_of(page),
                  .case_sensitive_titles = sites.of(wiki).case_sensitive()};
  if (page["page_type"].string() == "redirect") {
    const JsonValue target = page["redirect_target"];
    if (target["interwiki"].string().empty()) article.redirect_to = title_of(target);
    return parsed.add(std::move(article));
  }
  if (!page["text"] && !page["source_text"]) fail_without_text(page, "text");
  const std::string_view source = page["source_text"].string();
  article.text = page["text"].string();
  if (page["text"]) {
    // The index takes headings, tables and captions out of the text.
    for (const char* field : {"heading", "auxiliary_text"}) {
      page[field].each([&](const JsonValue& part) { append_line(article.text, part.string()); });
    }
  } else {
    render_wikitext(source, sites.of(wiki), article);
  }
  if (!is_blank(source)) keep_as_article(article);
  page["outgoing_link"].each([&](const JsonValue& link) { article.links_out.push_back(link.label()); });
  page["category"].each([&](const JsonValue& category) { article.tags.push_back(category.label()); });
  page["redirect"].each([&](const JsonValue& redirect) {
    if (wants_namespace(options, namespace_of(redirect["namespace"]))) article.redirects.push_back(title_of(redirect));
  });
  parsed.add(std::move(article));
}

void read_enterprise(const JsonValue& page, const IngestOptions& options, const Sites& sites, ParsedRecords& parsed) {
  const std::string_view wiki = page["is_part_of"]["identifier"].string();
  parsed.note_edit_time(time_of(page["date_modified"]));
  if (!wants_namespace(options, namespace_of(page["namespace"]["identifier"])) || !wants_wiki(options, wiki)) {
    ++parsed.unwanted;
    return;
  }
  // A snapshot names no namespaces, but each page lists its categories under the local name.
  Site site = sites.of(wiki);
  page.each_at("categories.0.name", [&](const JsonValue& category) {
    const std::string_view name = category.string();
    if (name.find(':') != std::string_view::npos) {
      site.add_namespace(Site::kCategoryNamespace, name.substr(0, name.find(':')));
    }
  });
  const JsonValue body = page["article_body"];
  Article article = to_article({page["identifier"].label(), page["version"]["identifier"].whole_number(),
                                page["name"].label(), body["wikitext"].string()},
                               site);
  article.deleted = page["event"]["type"].string() == "delete";
  if (!body["wikitext"] && body["html"]) render_html(body["html"].string(), article);
  if (!body["wikitext"] && !body["html"] && !article.deleted) {
    read_structured_contents(page, article);
    if (article.text.empty() && !page["abstract"]) return parsed.add_textless(article.id);
  }
  page.each_at("categories.name", [&](const JsonValue& category) {
    article.tags.emplace_back(category.string().substr(category.string().find(':') + 1));
  });
  page["redirects"].each([&](const JsonValue& redirect) {
    std::string title = redirect["name"].label();
    if (wants_namespace(options, site.resolve(title).namespace_id)) article.redirects.push_back(std::move(title));
  });
  parsed.add(std::move(article));
}

void read_wikiextractor(const JsonValue& row, ParsedRecords& parsed) {
  // Its "revid" is the last editor's id in some versions, so it cannot order revisions.
  Article article{.id = row["id"].label(), .title = decode_entities(row["title"].label())};
  read_extracted_body(text_of_row(row, {}), article);
  parsed.add(std::move(article));
}

void read_segment_wiki(const JsonValue& row, const Sites& sites, ParsedRecords& parsed) {
  const Site& site = sites.of({});
  Article article{.title = row["title"].label()};
  if (!row["section_texts"]) fail_without_text(row, "section_texts");
  row["section_texts"].each([&](const JsonValue& section) { render_wikitext(section.string(), site, article); });
  const auto add_link = [&](std::string_view written) {
    Target target = site.resolve(written);
    if (!target.title.empty()) article.links_out.push_back(std::move(target.title));
  };
  const JsonValue links = row["interlinks"];
  links.each_field([&](const JsonValue& link) { add_link(link.name()); });
  links.each([&](const JsonValue& pair) {
    if (pair.is_array()) pair.each_at("0", [&](const JsonValue& target) { add_link(target.string()); });
  });
  parsed.add(std::move(article));
}

}  // namespace freshet::input
