// Every threshold by which a solver chooses its path, grouped by the step that uses it. None changes what
// "optimal" promises. Tests shrink them, so that small problems reach every path.
//
// "Rows" are those of one problem, such as a pair of classes. A unit of "work" is very roughly a nanosecond.
#pragma once

#include <cmath>

namespace widemargin {

struct Tuning {
  // The dual methods.

  struct Plan {
    /// Problems of up to this many rows are finished exactly, so that they agree with a solution by hand.
    int exact_rows = 100;
    /// That needs double precision throughout, which costs too much for the pairs of a larger set than this.
    int exact_set_rows = 300;
    /// Single precision has the range for kernel values of these magnitudes: typical, and largest.
    double least_single_magnitude = 1e-6;
    double largest_single_magnitude = 1e9;
    /// Descents before a refusal. All but the first are in double precision, from a fresh gradient.
    int attempts = 5;
    /// Along a path, multipliers grow with C while fewer than this share of them are free.
    double free_share = 0.7;

    [[nodiscard]] bool suits_single(double typical, double largest) const {
      return typical > least_single_magnitude && largest < largest_single_magnitude;
    }
  } plan;

  struct Cache {
    /// Kernel rows are stored for up to this many rows × √(the work of a value). In a larger problem,
    /// computing a value again is as quick as fetching it.
    double rows_at_unit_cost = 5000;
    /// With an inverted index, or many free variables, they are stored until they would take too much room.
    int most_rows = 12000;
    /// The linear kernel passes the other rows by w alone, which is cheap. So its limit is lower.
    int linear_rows = 600;
  } cache;

  struct Lattice {
    /// Shorter rows spend more of their time on φ than on the dot product, so integers would gain little.
    double least_entries = 12;
    /// Where few entries have a neighbour, as in one-hot columns, pairing them saves nothing.
    double most_pairs_per_entry = 0.8;
  } lattice;

  /// None of these changes a bit of the result.
  struct Batches {
    /// From this work for each value, rows are computed in batches, and K's symmetry is used.
    double expensive_work = 5;
    /// A batch's values among its own points are computed twice, so it is small beside a problem.
    int largest = 384;
    /// Loading a point costs as much as this many of its values.
    double loading_values = 32;
    /// Dense rows go in groups, so their values come this many times as fast in a batch.
    double dense_gain = 2;
  } batches;

  struct Sample {
    /// A sample of fewer rows than this says too little about the rest.
    int least_rows = 1000;
    /// It takes one row in this many.
    int stride = 7;
    /// Its own error as a sample is about this large, in units of f, so it is solved no further.
    double tol = 0.1;
    /// The band on each side of its margin has these rows, and so many for each free variable of the sample
    /// and for each variable that is put at its bound.
    double band_rows = 200;
    double band_per_free = 2.5;
    double band_per_bounded = 0.12;
  } sample;

  struct Shrinking {
    /// A subproblem takes the free variables and this share of the rows, or at least this many others.
    double fresh_share = 0.25;
    int least_fresh = 1024;
    /// It has at most this share of the rows, so that the recursion ends.
    double largest_share = 0.75;
    /// To price the pass that follows it: the share of its bounded variables that move.
    double moving_share = 0.1;
  } shrinking;

  struct WorkingSet {
    /// The most variables in a set. SMO can number no more.
    int largest = 2048;
    /// The fewest that a set takes in beside the free ones.
    int least_fresh = 96;
    /// From a cold start, choosing among all variables at each step wastes the fewest kernel rows. That
    /// holds up to this many variables.
    int whole_first_size = 1500;
    /// The share of the gap that a set or a subproblem leaves, since the variables outside it will move too.
    double forcing = 0.07;
    /// It aims at this share of the goal, so that rounding does not leave it just short.
    double goal_share = 0.95;
    /// Steps for each variable, after which the set is stale.
    int steps_per_variable = 8;
    /// Rounds without progress before it gives up: towards the goal, and in an exact finish.
    int patience = 200;
    int exact_patience = 4;

    /// While free variables wait outside too, a close answer is wasted.
    [[nodiscard]] double share_left(bool is_crowded) const {
      return is_crowded ? std::sqrt(forcing) : forcing;
    }
  } working_set;

  struct Race {
    /// SMO is doing well while it takes no more than this many steps for each change of bound.
    double useful_steps = 5;
    /// This share of the work that it spends beyond that is earned for trials of the active-set method.
    double trial_share = 0.25;
    /// Up to this many variables a factor is seldom too costly, so all of it is.
    int small_size = 1300;
    /// The work of the first trial. Each may take this many times as long as the last.
    double first_trial_work = 1e5;
    double trial_growth = 2;
    /// The active-set method's gains count this many times, since they also settle which variables are free.
    double active_set_bias = 2;
    /// It may go this many times over its allowance to be sure of a factor.
    double factor_overrun = 4;
    /// Its steps may take the allowance, or this many times the factor's work.
    double steps_per_factor = 5;
  } race;

  struct Audit {
    /// Errors measure up to this many times their estimate, or the worst that a check has found.
    double error_safety = 4;
    /// Gradients are checked in double precision unless a typical error is this many times below the goal.
    double typical_safety = 100;
    /// The check takes this many free variables and as many others.
    int checked_variables = 8;
    /// The estimate in double precision must be this many times below the goal.
    double noise_safety = 2;
    /// Moving variables onto their bounds may change f by this share of the goal.
    double negligible_share = 0.01;
    /// The gradient is worked out afresh once its drift could pass this share of the goal. That costs a pass,
    /// so single precision allows more and relies on the check.
    double double_drift = 0.001;
    double single_drift = 0.1;
    /// Once the rounding is this many times `tol`, no descent can help.
    double hopeless_tols = 1000;
    /// A margin is lost in rounding when f cannot be had to this accuracy, however strict `tol` may be.
    double margin_tol = 1e-3;
  } audit;

  struct Refinement {
    /// The objective keeps the rounding of single precision, so that may be only this many times the goal.
    double most_goals = 8;
    /// The bound on a rough gradient's error is this many times its estimate.
    double estimate_safety = 16;
    /// Rows are refined out to this many bounds, so that the next descent seldom unsettles others.
    double reach = 4;
  } refinement;

  /// Where ν is too small for the overlap, K has a margin only along its least eigenvectors. That takes very
  /// long to find, and stands for a C so large that f follows the noise.
  struct ThinMargin {
    /// ν-SVC is refused if its two hulls are within this share of the distance between rows.
    double least_distance = 1e-4;
    /// The refusal names a ν that keeps them this far apart, if any does: that is quicker, and of more use.
    double clear_distance = 2e-3;
  } thin_margin;

  struct LinearKernel {
    /// Past this C × ‖x‖², SMO and coordinate descent zigzag.
    double most_conditioning = 100;
    /// Classes that lie well apart need fewer SMO steps than one Newton step costs, so SMO first gets these.
    int trial_steps = 1000;
    /// From this relative duality gap, the dual methods settle the last bounds sooner than Newton's does.
    double newton_tol = 1e-6;
    /// The interior-point method first tries to finish at this relative duality gap, then each time that it
    /// has fallen to this share of the last. If this many Newton steps fail, that was not near enough.
    double first_finishing_gap = 1e-6;
    double finishing_gap_share = 0.03;
    int finishing_steps = 25;
    /// Two hulls touch when they are this share of each column's own size apart. A witness from the dual
    /// methods, which has the fewest rows, stands if it is within the second.
    double touching_distance = 1e-7;
    double confirming_distance = 1e-5;
  } linear_kernel;

  // The primal methods.

  struct Linear {
    /// From this share of non-zeros, rows are stored densely: a vector of four costs less than one index.
    double dense_share = 0.25;
    /// To save memory, scaled rows of this many cells are rounded to single precision, if `tol` is at least
    /// this. A kink passes rounding on in proportion to C, so without a square it is `tol` ÷ 10 C that
    /// counts.
    double rounded_cells = 1 << 20;
    double rounded_tol = 1e-5;
    /// Up to this many columns, a Newton step costs little more than a sweep, and far fewer are needed.
    int newton_columns = 48;
    /// Factoring a Hessian of this order takes about a second.
    int most_factored_columns = 2048;
  } linear;

  struct Coordinates {
    /// Neighbouring rows go together, to spare the cache, while that leaves this many blocks to shuffle.
    int least_blocks = 2048;
    /// Damping leaves this share of a row's squared length along the axis, and no less than this ÷ the rows
    /// of what was there, so that the lag is made up in a sweep or two.
    double axis_share = 0.03;
    double axis_response_rows = 30;
    /// Shrunk rows are checked whenever the gap of the others has fallen to this share of the last full gap.
    double check_share = 0.02;
    /// After this many sweeps, w is worked out afresh from β before a check.
    int drifting_sweeps = 32;
    /// What Newton's method is expected to cost, in sweeps over every row, with and without a factor.
    double factored_newton_sweeps = 100;
    double unfactored_newton_sweeps = 2000;
  } coordinates;

  struct Newton {
    /// Smaller samples save no time, and say too little. Each keeps about this many rows of a rare class.
    int least_sample_rows = 2000;
    int least_class_rows = 50;
    /// A sample, of the problem or its Hessian, has at least this many rows a feature, and errs by 1/√this.
    int rows_per_feature = 4;
    /// Each sample of the problem is this many times the last, and is solved to this share of its own error.
    double sample_growth = 8;
    double sample_accuracy = 0.1;
    /// Nor is it smoothed less than this share of a typical error, which the next would be slow to leave.
    double least_sample_width = 0.1;

    /// Conjugate gradients reduce the preconditioned residual by this factor.
    double forcing = 0.2;
    /// And by this in an exact finish, or after steps that add up to one as short as this.
    double tight_forcing = 1e-6;
    double stiff_step = 1e-3;
    /// The diagonal's share in the preconditioner without a factor (Hsia, Chiang and Lin, 2018).
    double diagonal_share = 0.01;
    /// Work that is not worth saving.
    double negligible_work = 2e4;
    /// A line search ends when the slope has fallen to this share.
    double slope_share = 0.05;

    /// The smoothing narrows by this factor once x could gain only this share of the multipliers' movement.
    double narrowing = 0.3;
    double settled_share = 0.3;
    /// It stays as it is after a round of more steps than this.
    int easy_steps = 3;
    /// The first smoothing of a warm start, as a share of a typical error at w = 0.
    double warm_width = 0.1;

    /// A row is set aside if it is this many of the last step's moves from any change in its β.
    double reach = 5;
    /// That pays for the pass that checks them only if this share of the rows go.
    double set_aside_share = 0.25;

    /// Where the loss falls to this share of its start, the rounding that f has gathered could show.
    double drifting_share = 1e-3;
    /// Rounding is reached after so many steps in a row that promise under this share of the goal.
    int idle_steps = 3;
    double idle_share = 1e-6;
    /// Past this many steps that do not halve it, double precision is taken to be too coarse.
    int patience = 500;
    /// If time is up within this many steps, x is of no use yet.
    int sketch_steps = 5;
  } newton;

  struct Lasso {
    /// The working set gains as many violating columns as it has non-zeros, and at least this many.
    int least_new_columns = 64;
    /// The heaviest columns, which are the ones that tend to be collinear, are solved for together.
    int most_block_columns = 512;
    int most_sweeps = 300;
    /// The damping falls by this factor after a whole step, and a short one may raise it by half as much.
    double damping_factor = 8;
  } lasso;

  /// Under a budget of support vectors.
  struct Basis {
    /// A pilot, the exact fit of a sample, rules the exact solution out with this many budgets of support
    /// vectors. More rows only raise the dual objective, which is between Σa/2 and Σa, so they cannot halve
    /// the number at the bound.
    double pilot_excess = 2;
    /// The most vectors in one greedy run, whose work grows with their cube, and the most candidates.
    int greedy_vectors = 400;
    int greedy_candidates = 3000;
    /// A basis of up to this many is also judged by f at this many rows, which then counts this many times
    /// as much as w. A larger one gains nothing by it.
    int probed_vectors = 200;
    int probes = 500;
    double probe_weight = 1000;
    /// A vector is left out if it could move f by less than this, and its squared distance from the span is
    /// below this share of that between two rows.
    double least_effect = 1e-3;
    double least_distance = 1e-5;
    /// So is one under this share of the mean distance: a run of small pivots would leave K singular.
    double pivot_share = 0.1;
    /// With several classes, a machine takes this many vectors for each of its pilot's, within limits. At
    /// the upper one, its matrices take about 300 MB.
    double vectors_per_pilot_vector = 1.5;
    int least_machine_vectors = 100;
    int most_machine_vectors = 4096;
    /// A machine is weak if its objective is over this share of a constant's. A basis that is small enough
    /// for probes misses more, and is cheaper to try again, so it gets the second.
    double weak_share = 0.5;
    double small_weak_share = 0.15;
    /// If the pilots have this share of their rows as support vectors, all are taken to be weak.
    double crowded_share = 0.95;
    /// A weak machine's errors are counted on about this many of its rows.
    int compared_rows = 8000;
    /// Once time is up, it takes this many.
    int sketch_vectors = 32;
    /// Kernel values are kept up to this many bytes, or as many as the rows take.
    double cache_bytes = 64e6;
  } basis;
};

}  // namespace widemargin
