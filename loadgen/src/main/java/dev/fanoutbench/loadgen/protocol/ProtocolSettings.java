package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import java.util.Map;
import java.util.Optional;

/**
 * The keys of a target file, as a protocol reads them. A dot leads into a mapping, as in {@code
 * publish.to}. Each method throws if the key has a value of the wrong kind.
 */
public interface ProtocolSettings {
  boolean has(String key);

  boolean flag(String key);

  Optional<Template> text(String key);

  /** Reads a mapping of texts, which is empty if the key is absent. */
  Map<String, Template> texts(String key);

  /** Reads a mapping as a JSON object. */
  Optional<JsonTemplate> object(String key);

  /** Reads a list as a JSON array. */
  Optional<JsonTemplate> array(String key);

  /** Reads the keys under {@code resume}. */
  MessageReader messages();

  /** Reads {@code handshake}, {@code heartbeat}, {@code replies} and {@code leave}. */
  FrameScript script();

  boolean publishesOnSocket();

  /** Returns the error for a key's value, or for its mapping if the key is absent. */
  RuntimeException error(String key, String cause);

  /** Throws if publishers on a socket have no body that starts as the protocol needs. */
  default void requireBodyStart(String start, String cause) {
    if (publishesOnSocket()
        && text("publish.body").filter(body -> body.text().startsWith(start)).isEmpty()) {
      throw error("publish.body", cause);
    }
  }

  default RuntimeException missing(String key, String example) {
    String name = key.substring(key.indexOf('.') + 1);
    return error(key, "\"%s\" is missing, as in %s: %s".formatted(name, name, example));
  }
}
