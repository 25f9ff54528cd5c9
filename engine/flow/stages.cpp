#include "engine/flow/stages.hpp"

#include <utility>

#include "engine/indexing/indexing.hpp"
#include "engine/indexing/recorder.hpp"
#include "engine/indexing/tokenizing.hpp"
#include "engine/store/manifest.hpp"

namespace freshet {
namespace {

// Views would keep their files' space in use long after they were replaced.
SharedState without_views(State state) {
  state.views = {};
  return std::make_shared<const State>(std::move(state));
}

Ticket after(Ticket ticket) { return Ticket{raw(ticket) + 1}; }

}  // namespace

Stages::Stages(const SharedState& first, Workspace& workspace, const Resources& resources, bool keep_basis,
               Parallel parallel)
    : workspace_(workspace),
      parallel_(std::move(parallel)),
      admission_(*first, resources.dictionary_caches()),
      exact_{without_views(*first)},
      scheduler_(first, keep_basis, workspace, parallel_),
      committer_(first, commit_steps()) {}

template <class Work>
void Stages::run(Meter& meter, Work work) {
  meter.measure([&]() -> std::uint64_t {
    try {
      if (!committer_.failed()) return work();
    } catch (...) {
      committer_.fail(std::current_exception());
    }
    return 0;
  });
}

void Stages::parse(Batch& batch) {
  run(parse_, [&] {
    parse_batch(batch, exact().state->settings.language);
    return batch.entries.size();
  });
  tokenize_.expect();
}

void Stages::tokenize(Batch& batch) {
  run(tokenize_, [&] {
    tokenize_batch(batch, *exact().state);
    return batch.tokenized.tokens.size();
  });
  admit_.expect();
}

void Stages::admit(Batch& batch) {
  run(admit_, [&] {
    const auto [state, next] = exact();
    admission_.admit(batch, *state, next);
    return batch.changes.size();
  });
  index_.expect();
}

void Stages::index(Batch& batch) {
  run(index_, [&] {
    index_batch(batch);
    return batch.index.contexts.size();
  });
}

std::optional<Recorded> Stages::record(const Draft& draft) {
  const Batch& last = *draft.batches.back();
  run(record_, [&] {
    State state = *exact().state;
    const Delta delta = record_draft(draft, state, workspace_, parallel_);
    provisional_.append(delta);
    Exact next{std::make_shared<const State>(std::move(state)), after(last.ticket)};
    const std::lock_guard lock(exact_mutex_);
    std::swap(exact_, next);
    return delta.articles.size();
  });
  if (last.provisional) return std::nullopt;
  views_.expect();
  return Recorded{exact().state, std::exchange(provisional_, {}), last.closing, last.ticket, draft.bytes};
}

void Stages::make_views(const Recorded& recorded) {
  run(views_, [&] {
    const EpochEnd unless_settled = recorded.closing == Closing::kFinish ? EpochEnd::kFinish : EpochEnd::kPublish;
    scheduler_.begin(*recorded.exact, recorded.delta, recorded.closing == Closing::kSettle ? EpochEnd::kSettle : unless_settled);
    while (ViewUpdate* pass = scheduler_.next_pass()) {
      pass->word_vectors();
      in_parallel(parallel_, [&] { pass->retrofit_words(); }, [&] { pass->article_vectors(); pass->retrofit_articles(); });
      // What came before a settle is published while it runs.
      if (const SharedState early = scheduler_.end_pass()) committer_.offer(early, recorded.last);
    }
    committer_.offer(scheduler_.end(), after(recorded.last));
    return recorded.delta.articles.size();
  });
}

Committer::Steps Stages::commit_steps() {
  const auto commit = [this](const State& state) {
    commit_.expect();
    commit_.measure([&] {
      workspace_.sync(state.files());
      write_manifest(state);
      return 1U;
    });
  };
  return {commit, [this](const State& state) { workspace_.sweep(state.files()); }};
}

void Stages::abandon() {
  scheduler_.interrupt();
  committer_.fail(std::make_exception_ptr(StoreError("the writer has been closed")));
}

Stages::Exact Stages::exact() const {
  const std::lock_guard lock(exact_mutex_);
  return exact_;
}

EngineStatistics Stages::statistics() const {
  const Verdicts& verdicts = admission_.verdicts();
  EngineStatistics statistics{tokenize_.read().items, verdicts.stored, verdicts.unchanged, verdicts.outdated,
                              verdicts.removed};
  for (const Meter* meter : {&parse_, &tokenize_, &admit_, &index_, &record_, &views_, &commit_}) {
    statistics.stages.push_back(meter->read());
  }
  return statistics;
}

}  // namespace freshet
