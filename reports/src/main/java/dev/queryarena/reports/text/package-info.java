/** Numbers and tables as text. */
@NullMarked
package dev.queryarena.reports.text;

import org.jspecify.annotations.NullMarked;
