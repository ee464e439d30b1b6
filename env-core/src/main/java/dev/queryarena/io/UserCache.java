package dev.queryarena.io;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;

/** Where imported datasets and other things that can be made again are kept. */
public final class UserCache {
  private static final FileAttribute<Set<PosixFilePermission>> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private UserCache() {}

  /** {@code $QUERYARENA_CACHE}, else {@code $XDG_CACHE_HOME/queryarena}, else under the home. */
  public static Path directory() {
    String own = System.getenv("QUERYARENA_CACHE");
    if (own != null && !own.isBlank()) {
      return Path.of(own);
    }
    String shared = System.getenv("XDG_CACHE_HOME");
    if (shared != null && !shared.isBlank()) {
      return Path.of(shared, "queryarena");
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Path.of(home, ".cache", "queryarena");
  }

  /**
   * A folder for files that the program cannot run without. Where the cache is read-only, as a
   * container's home may be, it lies among the temporary files.
   */
  public static Path writable(String name) throws IOException {
    try {
      Path cached = Files.createDirectories(directory().resolve(name), OWNER_ONLY);
      if (Files.isWritable(cached)) {
        return cached;
      }
    } catch (IOException readOnly) {
      // Handled below.
    }
    return Files.createDirectories(temporaryFolder().resolve(name));
  }

  /** The same on every run, unless another user has taken its name and could plant programs. */
  private static Path temporaryFolder() throws IOException {
    Path fresh = Files.createTempDirectory("queryarena-cache");
    UserPrincipal user = Files.getOwner(fresh);
    Path lasting = fresh.resolveSibling("queryarena-cache-" + user.getName());
    try {
      Files.createDirectory(lasting, OWNER_ONLY);
    } catch (FileAlreadyExistsException e) {
      PosixFileAttributes found =
          Files.readAttributes(lasting, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!found.isDirectory()
          || !found.owner().equals(user)
          || !found.permissions().equals(OWNER_ONLY.value())) {
        return fresh;
      }
    }
    Files.delete(fresh);
    return lasting;
  }
}
