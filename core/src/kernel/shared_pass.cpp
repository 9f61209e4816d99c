#include "kernel/shared_pass.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "kernel/evaluator.h"

namespace widemargin {
namespace {

/// Long beside a message, and short beside a pass, since the piece where the threads meet is computed twice.
constexpr double piece_work = 4e5;
/// A pass of fewer pieces is over before a helper has packed its terms.
constexpr int least_shared_pieces = 4;

PassWork sums_of(const Space& space, const Pass& pass) {
  const std::shared_ptr evaluator = Evaluator::create(space, {&pass.terms, 1}, pass.precise, pass.queries);
  const auto compute = [&space, evaluator, sums = std::vector<double>()](std::span<const int> rows) mutable {
    sums.assign(rows.size(), 0);
    evaluator->add(space.points(), rows, sums.data());
    return std::as_bytes(std::span(sums));
  };
  return {compute, evaluator->cost()};
}

/// Each row's values are padded to the width of a panel.
template <class T>
PassWork values_of(const Space& space, const Pass& pass) {
  const auto panel = std::make_shared<Panel<T>>(space, pass.terms.support, pass.queries);
  const auto compute = [&space, panel, values = std::vector<T>()](std::span<const int> rows) mutable {
    values.resize(rows.size() * panel->width());
    std::vector<T*> out(rows.size());
    for (int r = 0; r < count(rows); ++r) out[r] = values.data() + (r * panel->width());
    panel->evaluate(space.points(), rows, out.data());
    return std::as_bytes(std::span(values));
  };
  return {compute, panel->cost()};
}

PassWork work_of(const Space& space, const Pass& pass) {
  if (pass.kind == PassKind::sums) return sums_of(space, pass);
  return pass.precise ? values_of<double>(space, pass) : values_of<float>(space, pass);
}

std::span<const int> rows_of(const Pass& pass, int piece) {
  const int first = piece * pass.piece_rows;
  return std::span(pass.rows).subspan(first, std::min(pass.piece_rows, count(pass.rows) - first));
}

}  // namespace

Task run_pass(const Space& space, Pass& pass, Receiver receive, bool may_stop, Budget& budget) {
  const auto work = work_of(space, pass);
  budget.charge(space.points().entries_per_row() * count(pass.terms.support));
  pass.piece_rows *= 1 + static_cast<int>(piece_work / (pass.piece_rows * (1 + work.cost)));
  const int pieces = (count(pass.rows) + pass.piece_rows - 1) / pass.piece_rows;

  PassSharing alone;
  const bool shared =
      budget.sharing() != nullptr && budget.sharing()->helpers() > 0 && pieces >= least_shared_pieces;
  PassSharing& sharing = shared ? *budget.sharing() : alone;
  sharing.offer_ = &pass;
  sharing.receive_ = std::move(receive);
  sharing.received_.assign(pieces, 0);
  ++sharing.offers_;
  for (int piece = 0; piece < pieces; ++piece) {
    if (sharing.received_[piece] != 0) continue;
    // The host sends the offer, and hands in pieces, during pauses.
    if (shared) budget.pause();
    co_await budget;
    if (may_stop && piece > 0 && budget.expired()) break;
    if (sharing.received_[piece] != 0) continue;
    const std::span rows = rows_of(pass, piece);
    sharing.accept(sharing.offers_, piece, work.compute(rows).data());
    budget.charge(count(rows) * work.cost);
  }
  sharing.offer_ = nullptr;
}

bool PassSharing::accept(int number, int piece, const void* results) {
  if (number != offer_number() || std::exchange(received_[piece], 1) != 0) return false;
  receive_(piece * offer_->piece_rows, count(rows_of(*offer_, piece)), results);
  return true;
}

std::vector<double> PassSharing::offer() const {
  const Pass& pass = *offer_;
  std::vector<double> numbers;
  for (const int number :
       {count(received_), static_cast<int>(pass.kind), static_cast<int>(pass.precise), pass.piece_rows,
        static_cast<int>(pass.queries), count(pass.terms.support), count(pass.terms.coef)})
    numbers.push_back(number);
  for (const int point : pass.terms.support) numbers.push_back(point);
  for (const double coef : pass.terms.coef) numbers.push_back(coef);
  for (const int row : pass.rows) numbers.push_back(row);
  return numbers;
}

void PassSharing::take_up(std::span<const double> offer) {
  auto next = offer.begin() + 1;
  const auto integer = [&next] { return static_cast<int>(*next++); };
  taken_ = {.kind = static_cast<PassKind>(integer()),
            .precise = integer() != 0,
            .piece_rows = integer(),
            .queries = static_cast<Queries>(integer())};
  taken_.terms.support.resize(integer());
  taken_.terms.coef.resize(integer());
  for (int& point : taken_.terms.support) point = integer();
  for (double& coef : taken_.terms.coef) coef = *next++;
  while (next != offer.end()) taken_.rows.push_back(integer());
  work_ = work_of(*space_, taken_);
}

std::vector<double> PassSharing::compute(int piece) {
  const std::span bytes = work_.compute(rows_of(taken_, piece));
  std::vector<double> words((bytes.size() + sizeof(double) - 1) / sizeof(double));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace widemargin
