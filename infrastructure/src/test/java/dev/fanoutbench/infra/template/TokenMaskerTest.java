package dev.fanoutbench.infra.template;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenMaskerTest {
  private static final List<String> TOKENS =
      List.of("alpha+bravo/charlie=", "9b1deb4d-4401-4bad", "delta%2Bfoxtrot");
  private static final SecretMasker LISTED =
      SecretMasker.NONE.withTokens(TOKENS).plus(List.of("s3cret"));

  @ParameterizedTest
  @CsvSource({
    "?t=alpha+bravo/charlie=, ?t=***+***/***=",
    "?t=alpha%2Bbravo%2Fcharlie%3D, ?t=***%2B***%2F***%3D",
    "alpha\\u002bbravo\\/charlie, ***\\u002b***\\/***",
    "access_token_9b1deb4d-4401-4bad s3cret, access_token_*** ***",
    "delta+foxtrot, ***+***",
    "code 4401 alphabet, code 4401 alphabet"
  })
  void aListedTokenIsMaskedInAnyEncoding(String text, String masked) {
    assertThat(LISTED.mask(text)).isEqualTo(masked);
  }

  @Test
  void aColonInAStompHeaderDoesNotUnmaskASecret() {
    assertThat(SecretMasker.NONE.plus(List.of("id:secret")).mask("id\\csecret id\\\\csecret"))
        .isEqualTo("*** ***");
  }

  @Test
  void aJwtIsMaskedWhole() {
    assertThat(
            SecretMasker.NONE
                .withJwts()
                .mask("Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.a-b_c, bye"))
        .isEqualTo("Bearer ***, bye");
  }

  @Test
  void outputIsNeverCutWithinAToken() {
    String output = "user 9b1deb4d-4401-4bad and alpha%2Bbravo s3cret\n";
    for (int read = 0; read <= output.length(); read++) {
      int cut = LISTED.safeCut(output.substring(0, read));
      assertThat(
              LISTED.maskBytes(output.substring(0, cut)) + LISTED.maskBytes(output.substring(cut)))
          .isEqualTo("user *** and ***%2B*** ***\n");
    }
    assertThat(LISTED.safeCut(output)).isEqualTo(output.length());
  }
}
