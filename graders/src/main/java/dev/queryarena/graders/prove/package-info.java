/**
 * Proves two queries equivalent. It reads the model alone, and knows no rewrite rule.
 *
 * <p>The translators turn a query into {@code Summand}s: rows of tables, a condition, a key and
 * values. A summand has one result row for each distinct key among the choices of rows that meet
 * its condition. That one form holds joins (the key has each row's identity), DISTINCT and GROUP BY
 * (it has the grouped values) and semi-joins (it leaves rows out). An aggregate or a subquery is a
 * fold over further summands. {@code Containment} shows that each of two bags fits into the other,
 * and {@code Reasoner} decides the conditions that this takes.
 *
 * <p>The method follows Cohen's combined bag and set semantics, and QED's way of comparing nested
 * queries under the conditions around them.
 */
@NullMarked
package dev.queryarena.graders.prove;

import org.jspecify.annotations.NullMarked;
