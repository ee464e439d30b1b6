package dev.queryarena.graders.consistency;

import dev.queryarena.sql.model.Relation;

/**
 * Two queries that a correct engine answers alike, whatever the data.
 *
 * @param claim what their agreement shows, in words
 * @param merges whether rows with equal values become one, which either of them may stand for
 */
record Identity(Relation whole, Relation recombined, String claim, boolean merges) {}
