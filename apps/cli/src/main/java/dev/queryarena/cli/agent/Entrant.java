package dev.queryarena.cli.agent;

import dev.queryarena.agents.play.Player;
import dev.queryarena.engine.Engine;
import java.util.Map;
import java.util.function.Function;

/**
 * An agent, and how it plays.
 *
 * @param settings what its answers depend on
 * @param samples episodes for each instance of a task
 * @param turns the most steps in an episode
 * @param toolCalls the most in an episode
 * @param concurrency episodes under way at once
 */
record Entrant(
    String name,
    Map<String, String> settings,
    Function<Engine, Player> player,
    int samples,
    int turns,
    int toolCalls,
    int concurrency) {}
