#include "pipelines/ingest/feeder.hpp"

#include <utility>

namespace freshet::input {

void Feeder::feed(Document& document, std::string name, Position start, bool reaches_end) {
  position_ = std::move(start);
  Current current{document, std::make_shared<const Origin>(Origin{std::move(name), document.format()}),
                  Cutter(document.text(), *document.format(), position_.line)};
  read(current);
  if (reaches_end) packer_.add(current.origin, current.cutter.take_rest());
  position_ = {position_.trail, position_.share, position_.member + 1};
  if (is_due()) flush();
}

void Feeder::read(Current& current) try {
  current_ = &current;
  while (current.cutter.read()) {
    throw_if_stopped();
    if (current.cutter.full() || is_due()) {
      collect(current);
      flush();
    }
  }
  collect(*std::exchange(current_, nullptr));
} catch (...) {
  current_ = nullptr;
  collect(current);
  throw;
}

void Feeder::on_wait() {
  throw_if_stopped();
  // Readers, and a second writer, should find a store even before the first byte comes.
  destination_.engine();
  if (current_ != nullptr) collect(*current_);
  flush();
}

void Feeder::collect(Current& current) {
  packer_.add(current.origin, current.cutter.take());
  position_.place = current.document.place_after(current.cutter.position());
  position_.line = current.cutter.line();
}

void Feeder::flush() {
  if (!packer_.empty()) {
    InputBatch parcel = packer_.pack();
    parcel.bookmarks[kPositionBookmark] = position_.bookmark();
    destination_.engine().submit(std::move(parcel));
    has_submitted_ = true;
  }
  last_flush_ = Clock::now();
}

void Feeder::close() {
  // A run of one parcel is as quickly repeated as resumed, and a position would cost it an epoch to erase.
  if (!has_submitted_) position_ = {};
  flush();
}

bool Feeder::is_due() const { return packer_.full() || Clock::now() - last_flush_ > kWaitInterval; }

void Feeder::throw_if_stopped() const {
  if (job_.stop.stop_requested() || tally_->halted) throw Stopped();
}

}  // namespace freshet::input
