package dev.queryarena.reports.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The Git checkout that the running classes were built in, if there is one. */
final class GitCheckout {
  private GitCheckout() {}

  /** The commit, with {@code -dirty} after it if tracked files have changed since. */
  static Optional<String> commit() {
    try {
      Path code =
          Path.of(GitCheckout.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      // From reports/target/classes. A jar in someone else's repository must not report their
      // commit.
      Path root = code.resolve("../../..").normalize();
      if (!Files.exists(root.resolve(".git")) || !code.startsWith(root.resolve("reports"))) {
        return Optional.empty();
      }
      Process git =
          new ProcessBuilder("git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*")
              .directory(root.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String commit = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
      return commit.isEmpty() ? Optional.empty() : Optional.of(commit);
    } catch (IOException | URISyntaxException noGit) {
      return Optional.empty();
    }
  }
}
