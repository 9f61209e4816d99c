// Resumable work. Long jobs are coroutines that read as plain loops and pause when their budget is spent.
#pragma once

#include <coroutine>
#include <cstdlib>
#include <limits>
#include <utility>

namespace widemargin {

class PassSharing;

/// How much work may be done before the next pause, in units of very roughly a nanosecond.
class Budget {
 public:
  void grant(double work) { left_ = work; }
  void charge(double work) {
    left_ -= work;
    total_ += work;
  }
  /// `co_await budget.spend(work)` charges it, and pauses if that was the last.
  [[nodiscard]] Budget& spend(double work) {
    charge(work);
    return *this;
  }
  /// All that has been charged.
  [[nodiscard]] double total() const { return total_; }
  /// Gives up what is left.
  void pause() { left_ = 0; }
  [[nodiscard]] bool spent() const { return left_ <= 0; }

  /// Once time is up, each job ends as soon as it has a usable answer.
  void expire() { expired_ = true; }
  [[nodiscard]] bool expired() const { return expired_ && !in_grace_; }
  /// Lets a short job that has no usable answer yet run to its end.
  void set_grace(bool in_grace) { in_grace_ = in_grace; }

  /// The other threads that may take a share of the work, or null.
  [[nodiscard]] PassSharing* sharing() const { return sharing_; }
  void share_with(PassSharing& sharing) { sharing_ = &sharing; }

  // `co_await budget` pauses if it is spent.
  [[nodiscard]] bool await_ready() const { return !spent(); }
  void await_suspend(std::coroutine_handle<> /*paused*/) const {}
  void await_resume() const {}

 private:
  double left_ = std::numeric_limits<double>::infinity();
  double total_ = 0;
  bool expired_ = false;
  bool in_grace_ = false;
  PassSharing* sharing_ = nullptr;
};

/// A coroutine that starts when it is awaited or run. Its arguments must outlive it.
///
/// `run` resumes the innermost task from a loop. Handing control from task to task instead would need tail
/// calls, which WebAssembly lacks in older browsers.
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    Handle awaited;

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::abort(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  /// Works until the budget is spent, and says whether the task has ended.
  bool run(const Budget& budget) {
    while (!handle_.done() && !budget.spent()) {
      Handle innermost = handle_;
      for (Handle next; (next = innermost.promise().awaited) && !next.done();) innermost = next;
      innermost.promise().awaited = {};
      innermost.resume();
    }
    return handle_.done();
  }

  static bool await_ready() { return false; }
  void await_suspend(Handle waiting) const { waiting.promise().awaited = handle_; }
  static void await_resume() {}

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace widemargin
