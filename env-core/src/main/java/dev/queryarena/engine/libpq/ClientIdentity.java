package dev.queryarena.engine.libpq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.queryarena.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcePEMDecryptorProviderBuilder;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.postgresql.ssl.BaseX509KeyManager;
import org.postgresql.util.PSQLException;

/** The client's certificate and its key, in OpenSSL's formats or the JDBC driver's. */
final class ClientIdentity {
  private ClientIdentity() {}

  static KeyManager[] keyManagers(ConnectionSettings settings) {
    Optional<Path> certificate = settings.existingFile(ConnectionKeyword.SSLCERT);
    Path key = Path.of(settings.get(ConnectionKeyword.SSLKEY));
    boolean isKeyStore = key.toString().matches("(?i).*\\.(p12|pfx)");
    if (settings.get(ConnectionKeyword.SSLCERTMODE).equals("disable")
        || (certificate.isEmpty() && !isKeyStore)) {
      return new KeyManager[0];
    }
    if (!Files.isRegularFile(key)) {
      throw new InputException("sslkey: there is no file " + key + " with the certificate's key");
    }
    char[] password = settings.get(ConnectionKeyword.SSLPASSWORD).toCharArray();
    List<? extends Certificate> chain =
        isKeyStore ? List.of() : TlsSockets.certificates("sslcert", certificate.orElseThrow());
    try {
      BaseX509KeyManager.validateKeyFilePermissions(key);
      byte[] bytes = Files.readAllBytes(key);
      KeyStore store = KeyStore.getInstance(isKeyStore ? "PKCS12" : "JKS");
      store.load(isKeyStore ? new ByteArrayInputStream(bytes) : null, password);
      if (!isKeyStore) {
        store.setKeyEntry(
            "user", Keys.decode(bytes, password), password, chain.toArray(Certificate[]::new));
      }
      KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
      factory.init(store, password);
      return factory.getKeyManagers();
    } catch (PSQLException e) {
      throw new InputException("sslkey: " + e.getMessage());
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new InputException(
          "sslkey: " + key + " holds no private key, or sslpassword does not open it");
    }
  }

  /** A class apart, so that only those who have a key wait for Bouncy Castle to load. */
  private static final class Keys {
    private static final Provider CIPHERS = new BouncyCastleProvider();

    static PrivateKey decode(byte[] bytes, char[] password) throws IOException {
      String text = new String(bytes, ISO_8859_1);
      if (!text.contains("-----BEGIN ")) {
        boolean isPlain = ASN1Sequence.getInstance(bytes).getObjectAt(0) instanceof ASN1Integer;
        return convert(
                isPlain
                    ? PrivateKeyInfo.getInstance(bytes)
                    : new PKCS8EncryptedPrivateKeyInfo(bytes),
                password)
            .orElseThrow();
      }
      try (PEMParser parser = new PEMParser(new StringReader(text))) {
        // A curve's parameters or a certificate may come first.
        for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
          Optional<PrivateKey> key = convert(item, password);
          if (key.isPresent()) {
            return key.get();
          }
        }
      }
      throw new IOException("no key");
    }

    private static Optional<PrivateKey> convert(Object item, char[] password) throws IOException {
      if (item instanceof PEMEncryptedKeyPair locked) {
        var opener = new JcePEMDecryptorProviderBuilder().setProvider(CIPHERS).build(password);
        return convert(locked.decryptKeyPair(opener), password);
      } else if (item instanceof PKCS8EncryptedPrivateKeyInfo locked) {
        var opener =
            new JcePKCSPBEInputDecryptorProviderBuilder().setProvider(CIPHERS).build(password);
        try {
          return convert(locked.decryptPrivateKeyInfo(opener), password);
        } catch (PKCSException e) {
          throw new IOException(e);
        }
      } else if (item instanceof PEMKeyPair pair) {
        return convert(pair.getPrivateKeyInfo(), password);
      }
      return item instanceof PrivateKeyInfo key
          ? Optional.of(new JcaPEMKeyConverter().getPrivateKey(key))
          : Optional.empty();
    }
  }
}
