package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.TokenSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Parses a target file's {@code token}. */
final class TokenParser {
  private static final int MAX_FILE_BYTES = 64 << 20;
  private static final List<String> CLAIM_PLACEHOLDERS =
      List.of(Placeholders.CLIENT, Placeholders.ROOM);

  private TokenParser() {}

  static TokenSource read(ConfigNode node, Path folder, TemplateParser templates) {
    if (!(node instanceof ConfigNode.Mapping)) {
      throw node.error(
          "token takes {secret: \"${SECRET}\", claims: {sub: \"user-{client}\"}} or {file: tokens.txt}; for one token for all clients, write ${TOKEN} where it goes");
    }
    MappingFields fields = MappingFields.of(node, List.of("secret", "claims", "file"));
    Optional<ConfigNode> file = fields.find("file");
    if (file.isPresent()) {
      fields.reject("is for signed tokens, and cannot go with file", "secret", "claims");
      return listed(file.get(), folder);
    }
    Template secret = templates.read(fields.require("secret", "\"${SECRET}\""), List.of());
    templates.addSecret(secret.fill());
    ConfigNode claims = fields.require("claims", "{sub: \"user-{client}\"}");
    return new TokenSource.Signed(
        secret,
        templates.json(
            new ConfigNode.Mapping(claims.place(), claims.entries()), CLAIM_PLACEHOLDERS));
  }

  /** Returns a masker that also hides the tokens of a source. */
  static SecretMasker masking(TokenSource source, SecretMasker secrets) {
    return source instanceof TokenSource.Listed listed
        ? secrets.withTokens(listed.tokens())
        : secrets.withJwts();
  }

  private static TokenSource listed(ConfigNode node, Path folder) {
    Path file = folder.resolve(node.text());
    List<String> lines;
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_FILE_BYTES) {
        throw node.error("there is no file " + file + " of up to 64 MB");
      }
      lines = YamlFile.text(file).lines().map(String::strip).toList();
    } catch (IOException e) {
      throw node.error(file + " cannot be read as UTF-8");
    }
    for (int i = 0; i < lines.size(); i++) {
      if (!lines.get(i).chars().allMatch(character -> character >= ' ' && character <= '~')) {
        throw new BadInputException(file + ":" + (i + 1), "a token must be printable ASCII");
      }
    }
    List<String> tokens = lines.stream().filter(line -> !line.isEmpty()).toList();
    if (tokens.isEmpty()) {
      throw node.error(file + " holds no token; write one on each line");
    }
    return new TokenSource.Listed(file, tokens);
  }
}
