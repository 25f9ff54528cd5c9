#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <typeindex>

namespace freshet {

/// At most one value of each type, made when it is first asked for. A copy starts empty. Safe to use from any thread.
class Memo {
 public:
  Memo() = default;
  Memo(const Memo& /*other*/) {}
  Memo& operator=(const Memo& /*other*/) {
    slots_.clear();
    return *this;
  }

  /// `make` returns a T. Those who ask for another type meanwhile do not wait.
  template <class T, class Make>
  const T& get(Make make) const {
    Slot& slot = slot_of(typeid(T));
    const std::lock_guard lock(slot.mutex);
    if (!slot.value) slot.value = std::make_shared<T>(make());
    return *static_cast<const T*>(slot.value.get());
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const void> value;
  };

  Slot& slot_of(std::type_index type) const {
    const std::lock_guard lock(mutex_);
    return slots_[type];
  }

  mutable std::mutex mutex_;
  mutable std::map<std::type_index, Slot> slots_;
};

}  // namespace freshet
