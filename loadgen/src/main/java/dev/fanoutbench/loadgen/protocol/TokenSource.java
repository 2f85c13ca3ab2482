package dev.fanoutbench.loadgen.protocol;

import com.auth0.jwt.JWT;
import com.auth0.jwt.algorithms.Algorithm;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where each client's {@code {token}} comes from. */
public sealed interface TokenSource {
  /** Returns the token of a client, given the values of its other placeholders. */
  String tokenOf(int client, Map<String, String> placeholders);

  /** Whether a token tells the server which room its client is in. */
  default boolean namesRoom() {
    return false;
  }

  /** JSON Web Tokens, signed with HS256. */
  record Signed(Template secret, JsonTemplate claims) implements TokenSource {
    @Override
    public String tokenOf(int client, Map<String, String> placeholders) {
      return JWT.create()
          .withPayload(claims.fill(claim -> claim.fill(placeholders)).toString())
          .sign(Algorithm.HMAC256(secret.fill()));
    }

    @Override
    public boolean namesRoom() {
      return claims.uses(Placeholders.ROOM);
    }

    @Override
    public String toString() {
      return "signed tokens with " + claims;
    }
  }

  /** Tokens from a file, in the order of the clients' numbers. */
  record Listed(Path file, List<String> tokens) implements TokenSource {
    @Override
    public String tokenOf(int client, Map<String, String> placeholders) {
      // The file may end before the publishers' numbers if they use no token.
      return client < tokens.size() ? tokens.get(client) : "";
    }

    @Override
    public String toString() {
      return "the tokens of " + file;
    }
  }
}
