/** What every command shares: options, output, progress and exit status. */
@NullMarked
package dev.queryarena.commands;

import org.jspecify.annotations.NullMarked;
