package dev.queryarena.reports.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The Git checkout that the running classes were built in, if there is one. */
final class GitCheckout {
  private GitCheckout() {}

  /** The commit, with {@code -dirty} after it if tracked files have changed since. */
  static Optional<String> commit() {
    return fromGit().or(GitCheckout::packaged);
  }

  /** The build of the archive leaves Git's answer in the jar, which may be a complaint. */
  private static Optional<String> packaged() {
    try (InputStream in = GitCheckout.class.getResourceAsStream("commit")) {
      String answer = in == null ? "" : new String(in.readAllBytes(), UTF_8).strip();
      return Optional.of(answer).filter(text -> text.matches("\\p{XDigit}+(-dirty)?"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<String> fromGit() {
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
