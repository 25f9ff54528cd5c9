#pragma once

#include <mutex>
#include <optional>

#include "engine/flow/meter.hpp"
#include "engine/flow/resources.hpp"
#include "engine/indexing/admission.hpp"
#include "engine/views/scheduler.hpp"

namespace freshet {

/// An exact state on its way to being an epoch.
struct Recorded {
  SharedState exact;
  Delta delta;
  Closing closing;
  Ticket last;
  std::uint64_t bytes;
};

/// What each node of the flow graph does. None throws, since that would cancel the graph: a failure goes to the
/// committer, and later messages pass through to no effect.
class Stages {
 public:
  /// The workspace must outlive it.
  Stages(const SharedState& first, Workspace& workspace, const Resources& resources, bool keep_basis,
         Parallel parallel);

  void expect_batch() { parse_.expect(); }
  void parse(Batch& batch);
  void tokenize(Batch& batch);
  void admit(Batch& batch);
  void index(Batch& batch);

  void expect_draft() { record_.expect(); }
  /// None if the draft is provisional.
  std::optional<Recorded> record(const Draft& draft);
  void make_views(const Recorded& recorded);

  /// Ends all work as soon as it can.
  void abandon();

  Committer& committer() { return committer_; }
  ViewScheduler& scheduler() { return scheduler_; }
  const Admission& admission() const { return admission_; }
  EngineStatistics statistics() const;

 private:
  struct Exact {
    SharedState state;  // Without views.
    Ticket next{};      // The first that it lacks.
  };

  template <class Work>
  void run(Meter& meter, Work work);
  Exact exact() const;
  Committer::Steps commit_steps();

  Workspace& workspace_;
  Parallel parallel_;
  Meter parse_{{"parse", "records", {}}};
  Meter tokenize_{{"tokenise", "words", {"parse"}}};
  Meter admit_{{"admit", "changes", {"tokenise"}}};
  Meter index_{{"index", "tokens", {"admit"}}};
  Meter record_{{"count and link", "articles", {"index"}}};
  Meter views_{{"vectors", "articles", {"count and link"}}};
  Meter commit_{{"publish", "epochs", {"vectors"}}};

  Admission admission_;
  mutable std::mutex exact_mutex_;
  Exact exact_;
  Delta provisional_;
  ViewScheduler scheduler_;
  Committer committer_;
};

}  // namespace freshet
