package dev.queryarena.server;

import com.google.common.io.Resources;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Header;
import io.javalin.http.staticfiles.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.Set;

/** The playground and the API browser, with everything they load. */
final class Pages {
  private static final String POLICY =
      "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'";

  private Pages() {}

  static void register(JavalinConfig config) {
    config.routes.before(
        context ->
            context
                .header(Header.CONTENT_SECURITY_POLICY, POLICY)
                .header(Header.X_CONTENT_TYPE_OPTIONS, "nosniff"));
    serve(config, "/", "/dev/queryarena/server/pages");
    serve(config, "/shared", "/dev/queryarena/pages");
    serve(config, "/codemirror", webJar("org.webjars.npm", "codemirror"));
    serve(config, "/swagger", webJar("org.webjars", "swagger-ui"));
    // Where `openenv push` points a Space's page.
    config.routes.get("/web", context -> context.redirect("/"), Access.Role.OPEN);
    config.routes.get(
        "/docs",
        context ->
            context
                .result(
                    Resources.toByteArray(Resources.getResource(Pages.class, "pages/docs.html")))
                .contentType("text/html"),
        Access.Role.OPEN);
  }

  private static void serve(JavalinConfig config, String path, String folder) {
    config.staticFiles.add(
        files -> {
          files.hostedPath = path;
          files.directory = folder;
          files.location = Location.CLASSPATH;
          files.roles = Set.of(Access.Role.OPEN);
        });
  }

  /** The folder of its files, which is named for its version. */
  private static String webJar(String group, String name) {
    Properties artifact = new Properties();
    try (InputStream in =
        Resources.getResource("META-INF/maven/" + group + "/" + name + "/pom.properties")
            .openStream()) {
      artifact.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "/META-INF/resources/webjars/" + name + "/" + artifact.getProperty("version");
  }
}
