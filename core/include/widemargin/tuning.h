// Every threshold by which the solver chooses its path, grouped by the step that uses it. None changes what
// "optimal" promises. Tests shrink them, so that small problems reach every path.
//
// "Rows" are those of one problem, such as a pair of classes. A unit of "work" is very roughly a nanosecond.
#pragma once

namespace widemargin {

struct Tuning {
  struct Plan {
    /// Problems of up to this many rows are finished exactly, so that they agree with a solution by hand.
    int exact_rows = 100;
    /// That needs double precision throughout, which is too dear for the pairs of a larger set than this.
    int exact_set_rows = 300;
    /// Single precision has the range for kernel values of these magnitudes: typical, and largest.
    double least_single_magnitude = 1e-6;
    double largest_single_magnitude = 1e9;
    /// Descents before a refusal. All but the first are in double precision, from a fresh gradient.
    int attempts = 5;
    /// As C grows along a path, multipliers at the bound tend to follow it, and free ones to stay. They all
    /// start larger if this share is at the bound.
    double growing_share = 0.3;
  } plan;

  struct Cache {
    /// Kernel rows are stored for up to this many rows × √(the work of a value). In a larger problem,
    /// computing a value again is as quick as fetching it.
    double rows_at_unit_cost = 5000;
    /// Past this many, even the rows of the free variables take too much room.
    int most_rows = 12000;
    /// Along a path of C each kernel row is used again, so up to this many are always worth storing.
    int path_rows = 9000;
    /// The linear kernel passes the other rows by w alone, which is cheap. So its two limits are lower.
    int linear_rows = 600;
    int most_linear_rows = 2000;
    /// Every round needs the rows of the free variables. From this share of them, the higher limit applies.
    double free_share = 0.1;
  } cache;

  struct Lattice {
    /// Shorter rows spend more of their time on φ than on the dot product, so integers would gain little.
    double least_entries = 12;
    /// Where few entries have a neighbour, as in one-hot columns, pairing them saves nothing.
    double most_pairs_per_entry = 0.8;
    /// With fewer entries in a row, unpacking the counts of 0/1 columns costs what they save.
    double least_indicators = 3;
  } lattice;

  /// None of these changes a bit of the result.
  struct Batches {
    /// The work of copying a value out of another point's row.
    double mirror_work = 2;
    /// From this work for each value, rows are computed in batches, and K's symmetry is used.
    double dear_work = 5;
    /// A batch's values among its own points are computed twice, so it is small beside a problem.
    int largest = 384;
    /// Loading a point costs as much as this many of its values.
    double loading_values = 32;
    /// A value costs this many times as much in a lone row as in a batch.
    double lone_factor = 1.5;
    /// With a larger share of the points waiting, a whole row costs little more than their part of it.
    double most_waiting_share = 0.3;
    /// Neighbouring rows are mirrored far more quickly than scattered ones, so the rest of K is computed in
    /// order if nearly all of it will be needed. That shows once this share of the points are support
    /// vectors:
    double telling_share = 0.2;
    /// with those that violate by this share of the gap, which mostly join them, they make the last share.
    double telling_violation = 0.15;
    double whole_share = 0.75;
  } batches;

  struct Sample {
    /// A sample of fewer rows than this says too little about the rest.
    int least_rows = 1000;
    /// It takes one row in this many.
    int stride = 7;
    /// Its own error as a sample is about this large, in units of f, so it is solved no further.
    double tol = 0.1;
    /// The rows in doubt on each side of the margin: these, and so many for each free variable of the sample
    /// and for each variable that is put at its bound.
    double doubtful_rows = 200;
    double doubtful_per_free = 2.5;
    double doubtful_per_bounded = 0.12;
    /// A limit returns the sample's machine while the whole has this many times its gap.
    double incumbent_gaps = 10;
  } sample;

  struct Newton {
    /// Each step factors a matrix of this order at most.
    int most_columns = 1000;
    /// A step costs the square of the columns, which SMO beats unless there are this many rows for each.
    double rows_per_column = 8;
    /// Classes that lie well apart need fewer SMO steps than one Newton step costs. So SMO goes first, for
    /// this many steps and no more than this many for each row, unless C × ‖x‖² is so large that it zigzags.
    double trial_steps = 1000;
    double trial_steps_per_row = 0.5;
    double trial_conditioning = 1000;
    /// A guard against cycling. A start takes tens.
    int most_steps = 300;
    /// The proximal term is weakened by this factor once no more than this share of the free variables
    /// changes.
    double narrowing = 5;
    double settled_share = 0.1;
    /// A step is short if it goes less than this share of the way, with fewer free variables than this for
    /// each unknown. It then only reaches the next bound, as a dual method's does for less.
    double short_length = 0.3;
    double short_free_per_unknown = 10;
    /// It stops after steps × (1 + cheap_rows / rows) × (1 + (columns / dear_columns)²) short ones: sooner
    /// with many rows, which slow its steps, and later with many columns, which slow the dual methods.
    double short_steps = 3;
    double cheap_rows = 2000;
    double dear_columns = 200;
    /// Steps to meet the bounds exactly, from near the optimum. If they fail, that was not near enough.
    int finishing_steps = 25;
  } newton;

  struct InteriorPoint {
    /// Each step factors a matrix of this order at most, which takes about a second.
    int most_columns = 2000;
    /// A guard. Unscaled columns take a few dozen.
    int most_steps = 200;
    /// Newton steps first try to finish at this relative duality gap, then each time that it has fallen to
    /// this share of the last, down to where double precision ends.
    double first_finishing_gap = 1e-6;
    double finishing_gap_share = 0.03;
    double last_finishing_gap = 1e-18;
    /// Two hulls touch when they are this share of each column's own size apart. A witness from the dual
    /// methods, which has the fewest rows, stands if it is within the second.
    double touching_distance = 1e-7;
    double confirming_distance = 1e-5;
  } interior_point;
  struct Coordinates {
    /// With this many columns and rows, a linear problem starts by coordinate descent, unless C × ‖x‖² is so
    /// large that it would zigzag.
    int least_columns = 100;
    int least_rows = 200;
    /// Kernel values of sparse rows are cheap, so SMO stays the quicker for longer.
    int least_wide_rows = 600;
    double most_conditioning = 100;
    /// It has this many visits for each variable, in up to this many rounds, before the other methods go on.
    double visits = 300;
    int rounds = 4;
    /// A gap is the sum of two violations, so each aims at this share of it.
    double goal_share = 0.4;
    /// η, over the mean of ‖x‖²: enough for this many rows to move the intercept all the way, and at least
    /// this.
    double response_rows = 30;
    double least_eta = 0.03;
    /// Neighbouring variables are visited together while that leaves this many runs to shuffle.
    int least_runs = 1024;
    int longest_run = 8;
    /// A variable is shrunk at this many typical violations from moving. All are reviewed once the typical
    /// one is down to this many goals.
    double shrinking_steps = 2;
    double review_goals = 10;
    /// Variables with this many typical violations get further visits, up to this share of a sweep.
    double hot_steps = 1.5;
    double hot_share = 1;
  } coordinates;

  struct Shrinking {
    /// A subproblem takes the free variables and this share of the rows, or at least this many others.
    double fresh_share = 0.25;
    int least_fresh = 1024;
    int least_linear_fresh = 300;
    /// It has at most this share of the rows, so that the recursion ends.
    double largest_share = 0.75;
    /// It aims at this share of the whole's goal, to leave room for the rows outside it.
    double goal_share = 0.8;
    /// Once its steps have cost as much as a pass over those rows, it may stop at this share of their gap.
    double forcing = 0.06;
    /// The gap after a start from a sample is mostly noise, so that subproblem stops at this many goals.
    double first_goals = 200;
    /// To price the pass: the work of a step, and the share of a subproblem's bounded variables that move.
    double step_work = 1000;
    double moving_share = 0.1;
    /// Under the linear kernel, passing a row costs as much as this many kernel values.
    double linear_pass_values = 30;
    /// Rounds without progress before it gives up.
    int patience = 50;
  } shrinking;

  struct WorkingSet {
    /// The most variables in a set. SMO can number no more.
    int largest = 2048;
    /// The fewest that a set takes in beside the free ones.
    int least_fresh = 96;
    /// From a cold start, choosing among all variables at each step wastes the fewest kernel rows. That
    /// holds up to this many variables, with no more than this many free.
    int whole_first_size = 1500;
    int whole_first_free = 20;
    /// A whole problem of up to this many variables has no gradient outside the set to wait for, so a round
    /// leaves only this share of its gap.
    int one_round_size = 400;
    double one_round_forcing = 1e-4;
    /// The share of the gap that other rounds leave: at first, then in proportion to the share that the last
    /// round left, within limits. While rounds gain little, an exact answer to one is wasted (Eisenstat and
    /// Walker, 1996).
    double first_forcing = 0.07;
    double forcing_factor = 0.15;
    double least_forcing = 0.01;
    double most_forcing = 0.25;
    /// A round that would stop within this many goals goes all the way, which saves another.
    double near_goals = 8;
    /// It aims at this share of the goal, so that rounding does not leave it just short.
    double goal_share = 0.95;
    /// Steps for each variable, after which the set is stale.
    int smo_steps = 8;
    int active_set_steps = 4;
    int least_active_set_steps = 50;
    /// Under double precision, SMO still chooses its steps in single on more variables than this, until what
    /// it gains differs by this share from what it expects.
    int least_rounded_size = 100;
    double rounded_gain_error = 0.1;
    /// Rounds without progress before it gives up: towards the goal, and in an exact finish.
    int patience = 200;
    int exact_patience = 4;
  } working_set;

  struct Selection {
    /// The worst violators tend to be neighbours, which one step mends together. So they get this share of
    /// the places, and the rest go to a systematic sample of up to this many violators for each place.
    double certain_share = 0.2;
    int reach = 8;
  } selection;

  struct Race {
    /// SMO is doing well while it takes no more than this many steps for each change of bound.
    double useful_steps = 5;
    /// This share of the work that it spends beyond that is earned for trials of the active-set method.
    double trial_share = 0.25;
    /// Up to this many variables a trial's factor is seldom too dear, so more is earned.
    int small_size = 1300;
    double small_trial_share = 1.2;
    /// The work of the first trial. Each may take this many times as long as the last.
    double first_trial_work = 1e5;
    double trial_growth = 2;
    /// The active-set method's gains count this many times, since they also settle which variables are free.
    double active_set_bias = 4;
    /// Where it led on the last subproblem, it starts the next with this share of a trial earned.
    double carried_credit = 0.7;
    /// It may go this many times over its allowance to be sure of a factor.
    double factor_overrun = 4;
    /// Its steps may take this share of the allowance, or this many times the factor's work.
    double step_share = 0.75;
    double steps_per_factor = 5;
  } race;

  struct Audit {
    /// Errors measure a few times their estimates. So gradients are checked in double precision unless the
    /// typical and the worst estimates are this many times below the goal.
    double typical_safety = 100;
    double worst_safety = 4;
    /// The check takes this many free variables and as many others.
    int checked_variables = 8;
    /// The error found must be this many times below the goal, and the estimate in double precision this
    /// many.
    double error_safety = 4;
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
    /// Below this many rows, a whole pass in double precision is a small part of the fit.
    int least_rows = 1000;
    /// The objective keeps the rounding of single precision, so that may be only this many times the goal.
    double most_goals = 8;
    /// The bound on a rough gradient's error is this many times its estimate, and this many times the worst
    /// that has been measured.
    double estimate_safety = 16;
    double measure_safety = 4;
    /// Rows are refined out to this many bounds, so that the next descent seldom brings others into doubt.
    double reach = 4;
    /// With a larger share of the rows in doubt, a whole pass costs little more.
    double largest_share = 0.5;
  } refinement;

  /// Where ν is too small for the overlap, K has a margin only along its least eigenvectors. That takes very
  /// long to find, and stands for a C so large that f follows the noise.
  struct ThinMargin {
    /// ν-SVC is refused once ‖w‖² is below both of these shares of the data's spread: for each unit of Σβ²,
    /// which is about 1 / C, and in all.
    double rayleigh_quotient = 1e-4;
    double distance_squared = 1e-6;
    /// It first gets this much work for each pair of rows, about what C = 1 takes, and at least this much.
    double work_per_pair = 1;
    double least_work = 4e7;
    /// The refusal names the ν of the C-SVC fit with this C × spread, solved to this `tol`. In w any C is
    /// cheap, so the linear kernel gets the second, at which no column is too small to count.
    double probing_c = 10;
    double linear_probing_c = 1e12;
    double probing_tol = 0.05;
  } thin_margin;

  /// Under a budget of support vectors.
  struct Reduced {
    /// Smaller samples save no time, and give a worse basis. Each keeps about this many rows of a rare class.
    int least_sample_rows = 2000;
    int least_class_rows = 50;

    /// A pilot, the exact fit of a sample, rules the exact solution out with this many budgets of support
    /// vectors. More rows only raise the dual objective, which is between Σa/2 and Σa, so they cannot halve
    /// the number at the bound.
    double pilot_excess = 2;
    /// Short of that, the next sample aims at this many budgets, within these factors of the last.
    double pilot_aim = 2.5;
    double least_pilot_growth = 1.5;
    double most_pilot_growth = 8;

    /// The most vectors in one greedy run, whose work grows with their cube, and the most candidates.
    int greedy_vectors = 400;
    int greedy_candidates = 3000;
    /// A basis of up to this many is also judged by f at this many rows, which then counts this many times
    /// as much as w. A larger one gains nothing by it.
    int probed_vectors = 200;
    int probes = 500;
    double probe_weight = 1000;
    /// A candidate is nearly in the span at this share of the mean squared distance.
    double near_share = 0.02;
    /// A vector is left out if it could move f by less than this, and its squared distance from the span is
    /// below this share of that between two rows.
    double least_effect = 1e-3;
    double least_distance = 1e-5;

    /// With several classes, a machine takes this many vectors for each of its pilot's, within limits. At
    /// the upper one, its matrices take about 300 MB.
    double vectors_per_pilot_vector = 1.5;
    int least_machine_vectors = 100;
    int most_machine_vectors = 4096;

    /// The solver's first sample has at least this many rows for each vector, and each is this many times
    /// the last.
    int least_rows_per_vector = 6;
    double sample_growth = 4;
    /// A sample's optimum is off by about vectors/rows of the objective. It is solved to this share of that.
    double sample_accuracy = 0.1;
    /// The first smoothing is so wide that a row's curvature is at most this many times that of ‖w‖².
    double first_stiffness = 10;
    /// It narrows, within these factors, once Newton's decrement is below this share of its error.
    double least_narrowing = 1.5;
    double most_narrowing = 3;
    double narrowing_decrement = 0.1;
    /// A line search ends at this share of the first derivative, or after this many trials.
    double line_accuracy = 0.01;
    int line_trials = 60;

    /// Rows in the first sampled Hessian for each vector: with 4, a step leaves about a quarter of the error.
    /// Each later sample is this many times as large.
    double hessian_rows = 4;
    double hessian_growth = 1.5;
    /// It is renewed once steps have wasted this share of a renewal's work. Each wastes at least this share.
    double renewal_waste = 0.35;
    double least_waste = 0.1;
    /// A row is set aside if it is this many moves from any change in its α. A move is the last step's, plus
    /// this share of the smoothing's width for the steps that narrowing brings.
    double reach = 5;
    double least_move = 0.2;
    /// That pays for the pass that checks them only if this share of the rows go, and this many.
    double set_aside_share = 0.25;
    double set_aside_rows = 200;
    /// One row in this many always stays.
    int witness_stride = 64;
    /// Kernel values are kept up to this many bytes, or as many as the rows take.
    double cache_bytes = 64e6;

    /// The gap is measured against what f saves of a constant's loss, but at least this share of the
    /// objective. It need never be below this share, where rounding lies.
    double least_saving = 1e-6;
    double least_gap = 1e-11;
    /// It aims at this share of `tol`, to leave room for single precision.
    double goal_share = 0.8;
    /// Errors of single precision measure up to this many times their estimate.
    double noise_safety = 4;
    /// Renewals without a narrower gap before it gives up.
    int patience = 100;

    /// If time is up within this many steps, a machine is fitted in a hurry: on this many vectors and rows,
    /// in this many steps, which is about this much work.
    int least_useful_steps = 3;
    int hurried_vectors = 32;
    double hurried_rows = 500;
    double hurried_steps = 20;
    double hurried_work = 1e6;
  } reduced;
};

}  // namespace widemargin
