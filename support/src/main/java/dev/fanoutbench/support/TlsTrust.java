package dev.fanoutbench.support;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Loads the certificates that a TLS client trusts. */
public final class TlsTrust {
  private TlsTrust() {}

  /** Trusts the certificates in a PEM file or, if the file is null, the JVM's default ones. */
  public static TrustManagerFactory of(@Nullable String pemFile) {
    try {
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(pemFile == null ? null : certificates(Path.of(pemFile)));
      return trust;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException("cannot read PEM certificates from " + pemFile, e);
    }
  }

  private static KeyStore certificates(Path pemFile) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream pem = Files.newInputStream(pemFile)) {
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("ca-" + store.size(), each);
      }
    }
    return store;
  }
}
