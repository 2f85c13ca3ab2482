package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code XTRIM ACKED} keeps pending entries, so it can remove entries in mid-stream. */
@ParameterizedClass
@MethodSource(NodeCombination.RESUMING)
class AckedTrimIT extends NodeFixture {
  /** Adds m1 to m9, acknowledges m1 to m7 in another program's group, and trims with ACKED. */
  private static final String ADD_AND_TRIM_THE_MIDDLE =
      """
      local ids = {}
      for i = 1, 9 do ids[i] = redis.call('XADD', KEYS[1], '*', 'data', 'm' .. i) end
      redis.call('XREADGROUP', 'GROUP', 'audit', 'auditor', 'STREAMS', KEYS[1], '>')
      redis.call('XACK', KEYS[1], 'audit', unpack(ids, 1, 7))
      redis.call('XTRIM', KEYS[1], 'MAXLEN', 0, 'ACKED')
      """;

  @Parameter NodeCombination combination;

  @BeforeEach
  void createAnotherProgramsGroup() {
    redis.call("XGROUP", "CREATE", key, "audit", "0", "MKSTREAM");
    assumeThat(redis.server().call("XTRIM", key, "MAXLEN", 0, "ACKED").succeeded())
        .as("a Redis that has XTRIM ACKED")
        .isTrue();
  }

  @Test
  void resumingFromAPendingEntryThatSurvivedTheTrimGetsAGap() throws Exception {
    String cursor = redis.add(room, "seen");
    atomically(ADD_AND_TRIM_THE_MIDDLE);
    assertThat(redis.texts(room)).containsExactly("seen", "m8", "m9");

    assertThat(resume(start(combination), cursor).take(3))
        .containsExactly("<gap trimmed>", "m8", "m9");
  }

  @Test
  void aConnectedClientIsToldOfEntriesThatTheNodeNeverSaw() throws Exception {
    redis.add(room, "seen");
    TestClient client = join(start(combination));

    atomically(ADD_AND_TRIM_THE_MIDDLE);

    assertThat(client.take(3)).containsExactlyInAnyOrder("<gap trimmed>", "m8", "m9");
  }

  @Test
  void aPendingCursorGetsNoGapUnlessLaterEntriesWereTrimmed() throws Exception {
    redis.add(room, "old");
    String cursor = redis.add(room, "seen");
    redis.add(room, "next");
    redis.call("XREADGROUP", "GROUP", "audit", "auditor", "STREAMS", key, ">");
    var node = start(combination);
    assertThat(resume(node, cursor).next()).isEqualTo("next");

    redis.call("XTRIM", key, "MAXLEN", 2);

    assertThat(resume(node, cursor).next()).isEqualTo("next");
  }
}
