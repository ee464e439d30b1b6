/** What the {@code train} command asks of the module that has PyTorch. */
@NullMarked
package dev.queryarena.commands.train;

import org.jspecify.annotations.NullMarked;
