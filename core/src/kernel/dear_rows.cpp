#include "kernel/dear_rows.h"

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "kernel/shared_pass.h"

namespace widemargin {
namespace {

/// A panel of the columns is read this many rows at a time, which keeps slices of work short.
constexpr int panel_batch = 32;
/// Values are copied this many columns at a time: a cache line of each row that they go to.
constexpr int copied_columns = 16;

/// rows[r][columns[c]] = value(c, r).
template <class T>
void copy_transposed(std::span<T* const> rows, std::span<const int> columns, auto value) {
  for (int first = 0; first < count(columns); first += copied_columns) {
    const int last = std::min(count(columns), first + copied_columns);
    for (int r = 0; r < count(rows); ++r) {
      T* row = rows[r];
      for (int c = first; c < last; ++c) row[columns[c]] = value(c, r);
    }
  }
}

}  // namespace

int threads_of(const Budget& budget) {
  return 1 + (budget.sharing() != nullptr ? budget.sharing()->helpers() : 0);
}

void Foresight::begin(std::span<const int> selected, const std::vector<std::uint8_t>& stored) {
  if (!missing_.empty()) last_share_ = static_cast<double>(asked_) / count(missing_);
  missing_.clear();
  is_unasked_.assign(stored.size(), 0);
  for (const int point : selected) {
    if (stored[point] != 0 || is_unasked_[point] != 0) continue;
    missing_.push_back(point);
    is_unasked_[point] = 1;
  }
  unknown_ = static_cast<int>(std::count(stored.begin(), stored.end(), 0));
  asked_ = 0;
  taken_ = false;
}

bool Foresight::ask(int point) {
  if (std::exchange(is_unasked_[point], 0) == 0) return false;
  ++asked_;
  return true;
}

bool Foresight::pays(const Tuning::Batches& tuning, int threads) const {
  if (taken_ || missing_.empty()) return false;
  const double share = std::max(last_share_, static_cast<double>(asked_) / count(missing_));
  // For each row: a wasted one is computed against all unknown points, and a lone one against the missing.
  return (1 - share) * unknown_ / threads < share * count(missing_) * tuning.lone_factor;
}

std::vector<int> Foresight::take_missing() {
  taken_ = true;
  return missing_;
}

template <class T>
Task DearRows<T>::store(std::span<const int> missing, const CacheRoom& room, Budget& budget) const {
  const Tuning::Batches& tuning = room.tuning;
  while (!missing.empty() && !budget.expired()) {
    std::vector<int> unknown;
    std::vector<int> known;
    std::vector<const T*> mirrored;
    for (int c = 0; c < count(columns); ++c) {
      const T* row = mirror->find(c);
      (row == nullptr ? unknown : known).push_back(c);
      if (row != nullptr) mirrored.push_back(row);
    }
    // Either the batch is packed and the unknown columns pass by it, or it passes by a panel of all columns.
    const int batches = (count(missing) + tuning.largest - 1) / tuning.largest;
    const int size = std::min(count(missing), round_up(count(missing) / batches, simd::tile<T>));
    const double pass_work =
        ((round_up(size, simd::tile<T>) + tuning.loading_values) * count(unknown) / threads_of(budget)) +
        (tuning.mirror_work / space->cost() * size * count(columns));
    const bool by_pass = pass_work < static_cast<double>(size) * count(columns);

    Pass pass{.kind = PassKind::values, .precise = std::is_same_v<T, double>, .piece_rows = copied_columns};
    std::vector<T*> out;
    for (const int source : missing.first(size)) {
      T* row = rows->allocate(source);
      if (row == nullptr) break;
      std::fill(row + count(columns), row + rows->width(), T{0});
      out.push_back(row);
      pass.terms.support.push_back(sources[source]);
    }
    if (out.empty()) co_return;

    room.record(by_pass ? Path::batch_by_pass : Path::batch_by_panel);
    if (by_pass) {
      for (const int c : unknown) pass.rows.push_back(columns[c]);
      // The known columns are copied a share with each piece, so that helpers do not wait for that.
      int arrived = 0;
      int copied = 0;
      const auto mirror_up_to = [&](int end) {
        copy_transposed<T>(out, std::span(known).subspan(copied, end - copied),
                           [from = mirrored.data() + copied, places = missing.data()](int c, int r) {
                             return from[c][places[r]];
                           });
        copied = end;
      };
      const auto receive = [&, width = round_up(count(out), simd::tile<T>)](int first, int length,
                                                                            const void* results) {
        copy_transposed<T>(out, std::span(unknown).subspan(first, length),
                           [=](int c, int r) { return static_cast<const T*>(results)[(c * width) + r]; });
        arrived += length;
        mirror_up_to(static_cast<int>(static_cast<double>(arrived) * count(known) / count(unknown)));
      };
      co_await run_pass(*space, pass, receive, false, budget);
      mirror_up_to(count(known));
      budget.charge(tuning.mirror_work * count(out) * count(columns));
    } else {
      if (!*panel) panel->emplace(*space, columns, Queries::members);
      for (int first = 0; first < count(out); first += panel_batch) {
        const auto batch =
            std::span(pass.terms.support).subspan(first, std::min(panel_batch, count(out) - first));
        (*panel)->evaluate(space->points(), batch, &out[first]);
        budget.charge(count(batch) * (*panel)->cost());
        co_await budget;
      }
    }
    missing = missing.subspan(out.size());
  }
}

template struct DearRows<float>;
template struct DearRows<double>;

}  // namespace widemargin
