/** Readers of the CSV, JSON and YAML that users write. */
@NullMarked
package dev.queryarena.datasets.records;

import org.jspecify.annotations.NullMarked;
