package dev.queryarena.agents.rules.edit;

import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.model.Node;
import org.jspecify.annotations.Nullable;

/**
 * What the rest of a query makes of one of its relations.
 *
 * @param reader the subquery, source or set operation that holds it; null for the whole query
 * @param ignoresDuplicates only which rows it has matters, and not how often
 * @param seesOrder the order of its rows may show in the result
 */
public record Surroundings(
    Facts facts, @Nullable Node reader, boolean ignoresDuplicates, boolean seesOrder) {}
