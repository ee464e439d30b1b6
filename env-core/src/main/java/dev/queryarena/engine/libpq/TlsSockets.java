package dev.queryarena.engine.libpq;

import dev.queryarena.InputException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertStore;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.WrappedFactory;

/**
 * TLS by libpq's rules, apart from the check of the host's name, which the driver makes. It is
 * public for the driver, which makes it by name once a server has agreed to TLS.
 */
public final class TlsSockets extends WrappedFactory {
  private interface Decoder<T> {
    Collection<? extends T> decode(CertificateFactory factory, InputStream bytes)
        throws GeneralSecurityException;
  }

  private final ConnectionSettings settings;

  public TlsSockets(Properties properties) throws GeneralSecurityException {
    settings = ConnectionSettings.storedIn(properties);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(ClientIdentity.keyManagers(settings), trustManagers(settings), null);
    factory = context.getSocketFactory();
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    SSLSocket socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setProtocols(versions(settings));
    if (settings.get(ConnectionKeyword.SSLSNI).equals("0")) {
      parameters.setServerNames(List.of());
    }
    socket.setSSLParameters(parameters);
    return socket;
  }

  /** Java has given up those before 1.2. */
  static String[] versions(ConnectionSettings settings) {
    String min = settings.get(ConnectionKeyword.SSL_MIN_PROTOCOL_VERSION);
    String max = settings.get(ConnectionKeyword.SSL_MAX_PROTOCOL_VERSION);
    List<String> versions = new ArrayList<>(List.of("TLSv1.3", "TLSv1.2"));
    versions.removeIf(
        version ->
            version.compareToIgnoreCase(min) < 0
                || (!max.isEmpty() && version.compareToIgnoreCase(max) > 0));
    if (versions.isEmpty()) {
      throw ConnectionText.refused(
          "ssl_min_protocol_version and ssl_max_protocol_version must admit TLSv1.2 or TLSv1.3");
    }
    return versions.toArray(String[]::new);
  }

  /** Whatever the mode, a certificate is verified if there are authorities to verify it by. */
  private static TrustManager[] trustManagers(ConnectionSettings settings)
      throws GeneralSecurityException {
    String named = settings.get(ConnectionKeyword.SSLROOTCERT);
    if (named.equals("system")) {
      return trusting(systemAuthorities(settings), List.of());
    }
    Optional<Path> file = settings.existingFile(ConnectionKeyword.SSLROOTCERT);
    if (file.isPresent()) {
      List<Path> revocations =
          new ArrayList<>(hashed(settings.get(ConnectionKeyword.SSLCRLDIR), "r"));
      settings.existingFile(ConnectionKeyword.SSLCRL).ifPresent(revocations::add);
      if (revocations.isEmpty() && settings.has(ConnectionKeyword.SSLCRLDIR)) {
        throw ConnectionText.refused("sslcrldir holds no list that `openssl rehash` has named");
      }
      return trusting(certificates("sslrootcert", file.get()), revocations);
    }
    if (settings.get(ConnectionKeyword.SSLMODE).startsWith("verify")) {
      throw new InputException(
          "sslmode=%s needs the authority's certificate%s; name its file with sslrootcert, or trust the system's with sslrootcert=system"
              .formatted(
                  settings.get(ConnectionKeyword.SSLMODE),
                  named.isEmpty() ? "" : ", and there is no " + named));
    }
    return new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
  }

  /** OpenSSL trusts a file and a folder. Java's authorities stand for whichever is not named. */
  private static List<X509Certificate> systemAuthorities(ConnectionSettings settings)
      throws GeneralSecurityException {
    List<X509Certificate> authorities = new ArrayList<>();
    settings
        .existingFile(ConnectionKeyword.SSL_CERT_FILE)
        .ifPresent(file -> authorities.addAll(certificates("SSL_CERT_FILE", file)));
    for (String folder : settings.get(ConnectionKeyword.SSL_CERT_DIR).split(":", -1)) {
      hashed(folder, "").forEach(file -> authorities.addAll(certificates("SSL_CERT_DIR", file)));
    }
    if (!settings.has(ConnectionKeyword.SSL_CERT_FILE)
        || !settings.has(ConnectionKeyword.SSL_CERT_DIR)) {
      TrustManagerFactory java = TrustManagerFactory.getInstance("PKIX");
      java.init((KeyStore) null);
      authorities.addAll(
          List.of(((X509TrustManager) java.getTrustManagers()[0]).getAcceptedIssuers()));
    }
    return authorities;
  }

  private static TrustManager[] trusting(List<X509Certificate> authorities, List<Path> revocations)
      throws GeneralSecurityException {
    Set<TrustAnchor> anchors = new HashSet<>();
    authorities.forEach(authority -> anchors.add(new TrustAnchor(authority, null)));
    PKIXBuilderParameters parameters = new PKIXBuilderParameters(anchors, null);
    parameters.setRevocationEnabled(!revocations.isEmpty());
    for (Path file : revocations) {
      var lists = read("sslcrl", file, CertificateFactory::generateCRLs);
      parameters.addCertStore(
          CertStore.getInstance("Collection", new CollectionCertStoreParameters(lists)));
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(new CertPathTrustManagerParameters(parameters));
    return factory.getTrustManagers();
  }

  /** The files of a folder that {@code openssl rehash} has prepared. */
  private static List<Path> hashed(String folder, String kind) {
    File[] files =
        new File(folder).listFiles((in, name) -> name.matches("\\w{8}\\." + kind + "\\d+"));
    return files == null || folder.isEmpty()
        ? List.of()
        : Arrays.stream(files).filter(File::exists).map(File::toPath).toList();
  }

  static List<X509Certificate> certificates(String parameter, Path file) {
    return read(parameter, file, CertificateFactory::generateCertificates).stream()
        .map(X509Certificate.class::cast)
        .toList();
  }

  private static <T> List<T> read(String parameter, Path file, Decoder<T> decoder) {
    String cause = "it is empty";
    try (InputStream bytes = Files.newInputStream(file)) {
      List<T> items = List.copyOf(decoder.decode(CertificateFactory.getInstance("X.509"), bytes));
      if (!items.isEmpty()) {
        return items;
      }
    } catch (IOException | GeneralSecurityException e) {
      cause = e.toString();
    }
    throw new InputException("%s: cannot read %s (%s)".formatted(parameter, file, cause));
  }
}
