package dev.queryarena.commands.train;

/**
 * A point on a learning curve: cost multiples on the validation split.
 *
 * @param progress the share of the run that is done
 * @param cpuSeconds of all threads since training began, summed over resumptions; likewise the wall
 *     seconds
 * @param upstreamMean JoinGym's own metric
 * @param trainGeometricMean on about as many training queries, to show overfitting
 */
public record Evaluation(
    long steps,
    float progress,
    double cpuSeconds,
    double wallSeconds,
    double median,
    double geometricMean,
    double p90,
    double upstreamMean,
    double trainGeometricMean) {}
