package dev.queryarena.reports.leaderboard;

import org.jspecify.annotations.Nullable;

/**
 * Two agents of one rewrite leaderboard, the better first.
 *
 * @param difference the agent's mean total less the other's
 * @param interval of the difference, paired by family; null with fewer than three families
 * @param ahead the families where the agent scores more, of those that both means cover
 */
record AgentPair(
    String engine,
    String difficulty,
    String agent,
    String other,
    double difference,
    @Nullable ConfidenceInterval interval,
    int ahead,
    int behind,
    int level) {}
