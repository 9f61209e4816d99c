// From one row's f under every machine to a score for each class. All are NaN unless every f is finite.
#pragma once

#include <span>

#include "widemargin/prediction.h"

namespace widemargin {

/// Votes, plus each class's summed f squeezed into (−⅓, ⅓) to break ties.
void vote(std::span<const double> values, std::span<double> scores);

/// Probabilities from each pair's sigmoid, by the second method of Wu, Lin and Weng (2004).
void couple(std::span<const double> values, std::span<const double> sigmoids,
            std::span<double> probabilities);

/// By `couple`; or, one against the rest, each class's sigmoid over their sum (Zadrozny and Elkan, 2002).
void estimate_probabilities(const DecisionRule& rule, std::span<const double> values,
                            std::span<double> probabilities);

/// As `Predictor::class_scores`.
void score_classes(const DecisionRule& rule, std::span<const double> values, std::span<double> scores);

/// Writes the `first_largest` of `score_classes` for each of some rows, and returns where it stopped.
double* classify_rows(const DecisionRule& rule, int machines, std::span<const double> values,
                      double* classes);

/// The class of the first largest score, or NaN.
double first_largest(std::span<const double> scores);

}  // namespace widemargin
