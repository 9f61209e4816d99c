// A primal active-set method (Scheinberg, 2006), for where SMO zigzags: a large C, a kernel of low rank,
// a thin margin. It moves all free variables at once, and ends exactly.
//
// Each group has an anchor a, which takes up the others' changes so that its sum stays fixed. The other free
// variables form the basis, whose Hessian Hᵤᵥ = (φᵤ − φₐ)·(φᵥ − φₐ) is kept positive definite and factored.
// Every step uses its direction's true slope and curvature, so singular and indefinite kernels need no care.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "dual/problem.h"
#include "dual/set_rows.h"
#include "support/cholesky.h"
#include "support/dense.h"

namespace widemargin {

class ActiveSet {
 public:
  /// `accuracy` is the relative error of the kernel values.
  ActiveSet(Problem& problem, SetRows<double>& rows, double accuracy)
      : problem_(&problem),
        rows_(&rows),
        accuracy_(accuracy),
        members_(problem.size()),
        product_(rows.width()) {}

  /// Brings a free variable into the basis, unless it depends on those that are there.
  void admit(int v) {
    const int a = anchor_of(v);
    if (a < 0) {
      anchors_[problem_->group_of(v)] = v;
    } else {
      const double size = std::abs((*rows_)[v][v]) + std::abs((*rows_)[a][a]);
      if (!factor_.append(hessian_column(v), least_pivot_roundings * accuracy_ * size)) return;
      basis_.push_back(v);
    }
    members_[v] = 1;
  }

  /// Takes one step, unless the gap is within `target` or no step helps. It moves `beta` and `gradient`.
  bool step(double target) {
    if (!settled_ && newton_step()) return true;
    settled_ = true;
    double residual = 0;
    for (const int v : basis_) residual = std::max(residual, std::abs(excess(v)));
    const Candidate candidate = worst_outsider();
    if (std::max(residual, candidate.violation) <= target / 2) return false;
    if (candidate.violation > residual && enter(candidate)) return true;
    return newton_step();
  }

  [[nodiscard]] bool is_member(int v) const { return members_[v] != 0; }
  [[nodiscard]] int basis_size() const { return count(basis_); }
  /// How far its steps have lowered the objective.
  [[nodiscard]] double gain() const { return gain_; }

 private:
  /// A pivot is a sum of four kernel values, and means nothing until it is well above their rounding.
  static constexpr double least_pivot_roundings = 16;

  struct Candidate {
    int variable = -1;
    /// The anchor to move against, for a group that has none.
    int partner = -1;
    double violation = 0;
    double sign = 0;
  };

  [[nodiscard]] int anchor_of(int v) const { return anchors_[problem_->group_of(v)]; }
  [[nodiscard]] double excess(int v) const {
    return problem_->gradient[v] - problem_->gradient[anchor_of(v)];
  }

  [[nodiscard]] Candidate worst_outsider() const {
    const Problem& problem = *problem_;
    Candidate worst;
    for (int group = 0; group < problem.group_count(); ++group) {
      Extremes ends;
      int riser = -1;
      int faller = -1;
      for (int v = problem.begin(group); v < problem.end(group); ++v) {
        const double g = problem.gradient[v];
        // A variable that cannot move that way is passed over without a branch that could not be foreseen.
        const int outside = 1 - members_[v];
        if ((outside & static_cast<int>(problem.can_rise(v)) & static_cast<int>(g < ends.lowest_rising)) !=
            0) {
          ends.lowest_rising = g;
          riser = v;
        }
        if ((outside & static_cast<int>(problem.can_fall(v)) & static_cast<int>(g > ends.highest_falling)) !=
            0) {
          ends.highest_falling = g;
          faller = v;
        }
      }
      const auto consider = [&worst](Candidate candidate) {
        if (candidate.violation > worst.violation) worst = candidate;
      };
      if (anchors_[group] < 0) {
        consider({riser, faller, ends.gap(), 1});
      } else {
        const double bias = problem.gradient[anchors_[group]];
        consider({riser, -1, bias - ends.lowest_rising, 1});
        consider({faller, -1, ends.highest_falling - bias, -1});
      }
    }
    return worst;
  }

  /// v against each variable of the basis, and then against itself.
  std::vector<double> hessian_column(int v) {
    const double* own = (*rows_)[v];
    const double* anchor = (*rows_)[anchor_of(v)];
    std::vector<double> column(basis_.size() + 1);
    for (int k = 0; k < count(column); ++k) {
      const int u = k < count(basis_) ? basis_[k] : v;
      column[k] = (own[u] - anchor[u]) - (own[anchor_of(u)] - anchor[anchor_of(u)]);
    }
    return column;
  }

  bool newton_step() {
    std::vector<double> direction(basis_.size());
    for (int k = 0; k < count(basis_); ++k) direction[k] = -excess(basis_[k]);
    factor_.solve(direction);
    return move(basis_, std::move(direction));
  }

  /// The newcomer moves by one, and the basis by −H⁻¹h, which keeps its own gradients equal.
  bool enter(const Candidate& candidate) {
    const int v = candidate.variable;
    if (candidate.partner >= 0) admit(candidate.partner);
    std::vector<double> direction = hessian_column(v);
    factor_.solve(direction);
    for (double& entry : direction) entry *= -candidate.sign;
    direction.back() = candidate.sign;
    std::vector<int> variables = basis_;
    variables.push_back(v);
    const bool moved = move(std::move(variables), std::move(direction));
    if (!moved) drop_bounded();
    if (problem_->is_free(v)) admit(v);
    return moved;
  }

  /// Moves along a direction in `variables` to its lowest point or the first bound.
  bool move(std::vector<int> variables, std::vector<double> direction) {
    Problem& problem = *problem_;
    double slope = 0;
    std::array<double, 2> totals{};
    for (int k = 0; k < count(variables); ++k) {
      slope += direction[k] * excess(variables[k]);
      totals[problem.group_of(variables[k])] += direction[k];
    }
    if (!(slope < 0)) return false;
    for (int group = 0; group < 2; ++group) {
      if (totals[group] == 0) continue;
      variables.push_back(anchors_[group]);
      direction.push_back(-totals[group]);
    }

    std::vector<const double*> rows(variables.size());
    for (int k = 0; k < count(variables); ++k) rows[k] = (*rows_)[variables[k]];
    std::ranges::fill(product_, 0);
    add_rows(rows, direction.data(), product_);
    double curvature = 0;
    double limit = infinity;
    for (int k = 0; k < count(variables); ++k) {
      curvature += direction[k] * product_[variables[k]];
      limit = std::min(limit, problem.room(variables[k], direction[k]) / std::abs(direction[k]));
    }
    settled_ = curvature * limit > -slope;
    const double length = settled_ ? -slope / curvature : limit;
    if (!std::isfinite(length)) return false;
    gain_ -= length * (slope + (length * curvature / 2));

    for (int k = 0; k < count(variables); ++k) problem.shift(variables[k], length * direction[k]);
    add_scaled(problem.gradient.data(), length, product_.data(), problem.size());
    drop_bounded();
    return true;
  }

  void drop_bounded() {
    const auto remove = [this](int k) {
      factor_.remove(k);
      basis_.erase(basis_.begin() + k);
    };
    for (int k = count(basis_) - 1; k >= 0; --k) {
      if (problem_->is_free(basis_[k])) continue;
      members_[basis_[k]] = 0;
      remove(k);
    }
    for (int group = 0; group < 2; ++group) {
      int& anchor = anchors_[group];
      if (anchor < 0 || problem_->is_free(anchor)) continue;
      members_[anchor] = 0;
      // The group's first basis variable takes over. Measuring later ones from it keeps R triangular.
      int heir = -1;
      for (int k = 0; k < count(basis_); ++k) {
        if (problem_->group_of(basis_[k]) != group) continue;
        if (heir < 0) {
          heir = k;
        } else {
          factor_.subtract(heir, k);
        }
      }
      anchor = heir < 0 ? -1 : basis_[heir];
      if (heir >= 0) remove(heir);
    }
  }

  Problem* problem_;
  SetRows<double>* rows_;
  double accuracy_;
  std::array<int, 2> anchors_{-1, -1};
  std::vector<int> basis_;
  Cholesky factor_;
  /// Whether each variable is an anchor or in the basis.
  std::vector<std::uint8_t> members_;
  std::vector<double> product_;
  /// Whether the last step ended at the lowest point of its face.
  bool settled_ = false;
  double gain_ = 0;
};

}  // namespace widemargin
